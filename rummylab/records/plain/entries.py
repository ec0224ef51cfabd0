"""What one seat saw of a match, as entries: a deal, or a move. Each is one line of text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

from rummylab.cards import RANKS, Card, Cards
from rummylab.engine import PASS, Event, HandRecord, Move, Position, Record
from rummylab.engine.events import as_others_see
from rummylab.engine.hidden.followed import TELLING, to_be_counted
from rummylab.errors import RummyError
from rummylab.melds.meld import Group

#: The moves that lay a whole hand out.
LAYING_OUT = ("knock", "defend", "show", "arrange")


class Deal(NamedTuple):
    cards: Cards = Cards()
    upcard: Card | None = None  # or the knock card that is turned in its place
    wild: Card | int | None = None  # the open joker, or only its rank
    first: int | None = None  # None leaves it to the rules

    def line(self, players: Sequence[str]) -> str:
        parts = [f"deal {self.cards}".strip()]
        parts += [f"upcard {self.upcard}"] if self.upcard else []
        parts += [] if self.wild is None else [f"wild {wild_text(self.wild)}"]
        parts += [] if self.first is None else [f"first {as_written(players[self.first])}"]
        return ", ".join(parts)


class Said(NamedTuple):
    seat: int | None  # None is whoever must decide
    move: str

    def line(self, players: Sequence[str]) -> str:
        return self.move if self.seat is None else f"{as_written(players[self.seat])}: {self.move}"


Entry = Deal | Said


def as_written(name: str) -> str:
    """A name as a line can hold it, with its accents composed however they were typed."""
    return " ".join(normalize("NFC", name).split())


def wild_text(wild: Card | int) -> str:
    return str(wild) if isinstance(wild, Card) else RANKS[wild]


def deal_of(position: Position, seat: int) -> Deal:
    joker = position.open_joker
    wild = max(joker.rank, 0) if joker and position.wild_only else joker
    return Deal(position.hands[seat], position.upcard, wild, position.mover)


def move_text(event: Event) -> str:
    """A move with the cards and the luck that were seen of it."""
    move, outcome = event.move, event.outcome
    if move.action == "cut" and outcome.lifted not in (None, move.number):
        return f"{move} lifted {outcome.lifted}"
    if move.action in ("draw", "buy"):
        upcard = f" upcard {outcome.upcard}" if outcome.shuffled and outcome.upcard else ""
        return f"{move.action} {Cards(event.cards or move.cards)}".strip() + upcard
    if move.action == "win":
        return "wins"
    if outcome.wrong_show and not move.groups:
        return f"wrong {move}"
    if move.action in LAYING_OUT and len(move.groups) == 1 and not move.lay_offs:
        return f"{move} /"  # or it would be read as cards for the referee to arrange
    return str(move)


def entries_of(record: Record, seat: int, hands: Sequence[HandRecord]) -> list[Entry]:
    """All that the seat saw of these hands, but for the passes that later moves imply."""
    entries: list[Entry] = []
    for hand in hands:
        if hand.position.phase != "deal" or hand.position.melds or len(hand.position.discards) > 1:
            raise RummyError(
                "This hand was set up part of the way through, and lines begin at a deal."
            )
        if record.rules.deal.cut_bonus and hand.standing_cut is None and not hand.events:
            break  # nothing is dealt until the cut
        entries.append(deal_of(hand.position, seat))
        events = hand.events if record.known_seat is not None else _seen(record, hand, seat)
        passes: list[Entry] = []
        for event in events:
            if event.move == PASS:
                passes.append(Said(event.seat, "pass"))
            elif event.move != Move("cut"):
                entries += passes if event.move.action in (*TELLING, "rejoin") else []
                entries.append(Said(event.seat, move_text(event)))
                passes = []
        entries += passes
    return entries


def _seen(record: Record, hand: HandRecord, seat: int) -> Iterator[Event]:
    """The events of a game with every card known, as a follower at this seat would have them."""
    rules, result, events = record.rules, hand.result, hand.events
    # Those who are asked to rejoin answer after the hands have been shown.
    asked = hand.before.after(result, rules).may_rejoin if result else ()
    still_to_say = record.standings.may_rejoin if hand is record.hands[-1] else ()
    played = len(events) - len(asked) + len(still_to_say)
    for event in events[:played]:
        in_full = seat in (event.seat, event.outcome.receiver) or event.move.action == "arrange"
        yield event if in_full else as_others_see(event)
    if result:
        for other in to_be_counted(result, rules, seat):
            yield Event(0, other, Move("holds", groups=(Group(tuple(result.hands[other])),)))
    yield from events[played:]
