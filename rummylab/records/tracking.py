"""Where the cards lay before each move of a hand, from what its events say went where.

A replay before the referee gives the same, and the tests hold the two together. It takes several
times as long, which a frame of a million moves cannot afford.
"""

from collections.abc import Iterator
from functools import lru_cache

from rummylab.cards import CARDS, Card
from rummylab.engine import Event, HandRecord, Match, Record
from rummylab.engine.events import Transfer
from rummylab.optimiser import in_order

_TEXT = tuple(map(str, CARDS))
_PLACE = tuple(map(in_order(CARDS).index, CARDS))


def before_each_move(record: Record, hand: int) -> Iterator[tuple[str | None, str | None, int]]:
    """For each move: its player's cards if known, the top discard, and the size of the stock."""
    return (
        _tracked(record.hands[hand - 1]) if record.known_seat is None else _replayed(record, hand)
    )


def _replayed(record: Record, hand: int) -> Iterator[tuple[str | None, str | None, int]]:
    """A followed hand's moves do not name all of their cards."""
    match = Match.resume(record, hand, 0)
    for event in record.hands[hand - 1].events:
        view = match.hand.view(record.known_seat or 0)
        held = sorted_text(view.hand) if event.seat == view.seat else None
        yield held, str(view.top) if view.top else None, view.stock
        match.replay(event.move, event.luck)


def _tracked(hand: HandRecord) -> Iterator[tuple[str, str | None, int]]:
    position = hand.position
    hands = [list(cards) for cards in position.hands]
    discards, stock = list(position.discards), len(position.stock)
    for event in hand.events:
        if event.move.action == "cut":
            yield "", None, len(position.cards)  # nothing has been dealt
            continue
        yield sorted_text(hands[event.seat]), _TEXT[discards[-1]] if discards else None, stock
        for source, target, cards in _transfers(event):
            if source == "stock":
                stock -= len(cards)
            elif target == "stock":
                stock += len(cards)
                del discards[: len(cards)]
            elif source == "discards":
                del discards[-len(cards) :]
            elif isinstance(source, int):
                for card in cards:
                    hands[source].remove(card)
            if target == "discards":
                discards += cards
            elif isinstance(target, int):
                hands[target] += cards


@lru_cache(maxsize=2**14)
def _transfers(event: Event) -> list[Transfer]:
    """Most events recur in every hand."""
    return event.transfers


def sorted_text(cards: list[Card] | tuple[Card, ...]) -> str:
    return " ".join([_TEXT[card] for card in sorted(cards, key=_PLACE.__getitem__)])
