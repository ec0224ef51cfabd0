"""What the players did, in their own words."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from rummylab.cards import JOKER, Card, labels
from rummylab.engine.events import Event
from rummylab.engine.moves import Move
from rummylab.errors import counted

#: For each action: how it is told afterwards.
_WORDS = {
    "cut": "cut the pack",
    "draw": "drew from the stock",
    "take": "took {card}",
    "pass": "passed",
    "buy": "bought {card}",
    "drop": "dropped",
    "meld": "melded {groups}",
    "lay": "laid off {cards}",
    "swap": "swapped {card} for a wild card",
    "discard": "discarded {card}",
    "call": "called rummy",
    "give": "gave {card}",
    "knock": "knocked",
    "defend": "answered the knock",
    "show": "showed",
    "arrange": "arranged the cards",
    "rejoin": "rejoined the pool",
    "holds": "held {cards}",
    "count": "counted {number}",
    "win": "won, after play that was not followed",
}
_WHOSE = {"You": "Your", "Me": "My", "I": "My"}
_UNTOLD = ("pass", "arrange", "defend", "holds", "count")


def doer(name: str) -> str:
    """A name that begins a sentence. A followed seat is called Me, and "Me drew" would jar."""
    return "I" if name == "Me" else name


def does(name: str, verb: str) -> str:
    """Ben draws, but You draw and I draw."""
    ending = "" if name in _WHOSE else "es" if verb.endswith(("s", "o")) else "s"
    return f"{doer(name)} {verb}{ending}"


def whose(name: str) -> str:
    return _WHOSE.get(name, f"{name}'s")


def card_words(cards: Sequence[Card]) -> str:
    """Cards in a sentence: 7♣ 8♣, but "the joker and 2♣"."""
    jokers, others = cards.count(JOKER), labels(card for card in cards if card is not JOKER)
    named = "the joker" if jokers == 1 else counted(jokers, "joker") if jokers else ""
    return " and ".join(filter(None, [named, others]))


def event_words(event: Event, *, private: bool = False) -> str:
    """What a player did, to follow their name. Only `private` words name an unseen card."""
    move = event.move
    if move.action == "give" and not private:
        move = Move("give")
    words = _WORDS[move.action].format(
        card=move.card.subject if move.card else "a card",
        cards=card_words(move.cards),
        groups=" / ".join(labels(group.cards) for group in move.groups),
        number=move.number,
    )
    if private and move.action == "draw" and event.cards:
        words = f"drew {card_words(event.cards)}"
    elif private and move.action == "buy" and event.cards[1:]:
        words += f" and drew {card_words(event.cards[1:])}"
    elif move.action == "take" and event.cards:
        words = f"took {card_words(event.cards)}"
    elif move.action == "call" and event.cards:
        words += f" and took {card_words(event.cards)}"
    return f"{words} ({note})" if (note := str(event.outcome)) else words


def last_turn_words(events: Sequence[Event], players: Sequence[str]) -> str:
    """How a hand came to end, which its score screen would otherwise hide."""
    told = [e for e in events if e.turn == events[-1].turn and e.move.action not in _UNTOLD]
    return " ".join(
        f"{doer(players[seat])} {', '.join(map(event_words, moves))}."
        for seat, moves in groupby(told, key=lambda event: event.seat)
    )
