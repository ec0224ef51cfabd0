"""A followed match as its entries, each with the match that it left."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import Any, NamedTuple

from rummylab.engine.hidden.followed import OutOfTurn
from rummylab.engine.match import HandRecord, Match, Record
from rummylab.errors import IllegalMove, RummyError
from rummylab.records.plain.awaiting import prompt
from rummylab.records.plain.entering import enter, in_short
from rummylab.records.plain.entries import Deal, Entry, Said, entries_of
from rummylab.records.plain.heading import (
    check_agrees,
    heading,
    new_seats,
    read_heading,
    start_of,
    under_heading,
)
from rummylab.records.plain.reading import read_line, tidied


class Transcript(NamedTuple):
    """Neither it nor its matches ever change, so a refusal leaves nothing half done."""

    start: Match
    entries: tuple[Entry, ...] = ()
    matches: tuple[Match, ...] = ()

    @classmethod
    def of(cls, record: Record) -> Transcript:
        whole = cls(start_of(record))
        for entry in entries_of(record, record.known_seat or 0, record.hands):
            whole = whole.then(entry)
        return whole

    @property
    def match(self) -> Match:
        return self.matches[-1] if self.matches else self.start

    def first(self, count: int) -> Transcript:
        return Transcript(self.start, self.entries[:count], self.matches[:count])

    def then(self, entry: Entry) -> Transcript:
        try:
            match, in_full = enter(self.match, entry)
        except OutOfTurn as refusal:
            raise IllegalMove(f"{refusal} {prompt(self.match)}") from None
        return Transcript(self.start, (*self.entries, in_full), (*self.matches, match))

    def then_line(self, line: str) -> Transcript:
        longer = self
        for entry in read_line(line, self.start.players, self.start.known_seat):
            longer = longer.then(entry)
        return longer

    def then_text(self, text: Iterable[str]) -> Transcript:
        """With these lines added. A heading sets the match up, or must agree with one begun."""
        players, asked = self.start.players, dict[str, Any]()
        lines = list(enumerate(text, 1))
        while lines:
            number, line = lines[0]
            with _blaming(f"Line {number}", line):
                setting = read_heading(tidied(line, players), players)
            if tidied(line, players) and not setting:
                break
            asked |= setting
            del lines[0]
        longer = self
        if asked and self.entries:
            try:
                check_agrees(self.match, asked)
            except RummyError as error:
                raise RummyError(
                    f"The heading of these lines is for another game, table or score than this "
                    f"match has. {error} Leave it out, or begin a new match."
                ) from None
        elif asked:
            longer = Transcript(under_heading(self.start, asked))
        while lines:
            movers = (_seats_in(text, longer.match) for _, text in lines)
            number, line = lines.pop(_next(movers, longer.match))
            with _blaming(f"Line {number}", line):
                longer = longer.then_line(line)
        return longer

    def from_start(self, start: Match) -> Transcript:
        """The same entries by the same people, in a match that was set up in another way."""
        return Transcript(start).then_rest_of(self, 0)

    def then_rest_of(self, old: Transcript, skipped: int) -> Transcript:
        """With the entries of `old` that follow the `skipped` ones, which must still fit."""
        longer, seats = self, new_seats(old.start, self.start)
        rest = list(enumerate(old.entries))[skipped:]
        while rest:
            movers = ([seats.get(e.seat or 0)] if isinstance(e, Said) else [None] for _, e in rest)
            index, entry = rest.pop(_next(movers, longer.match))
            with _blaming(f"That does not fit line {index + 1}", entry.line(old.start.players)):
                try:
                    longer = longer.then(_reseated(entry, seats))
                except RummyError:
                    # The cards that the referee filled in are not the player's word.
                    if not (short := in_short(old.first(index).match, entry)):
                        raise
                    longer = longer.then(_reseated(short, seats))
        return longer


def text_of(record: Record, seat: int, hand: int | None = None) -> str:
    """The match, or one hand of it counted from 1, as the seat saw it."""
    hands: Sequence[HandRecord] = record.hands if hand is None else record.hands[hand - 1 : hand]
    before = hands[0].before if hands else record.standings
    if not all(before.playing) or (hands and hands[0].standing_cut is not None):
        raise RummyError(
            "A replayed hand, or one after somebody has left the pool, needs the hands before it. "
            "Leave out hand=."
        )
    lines = [entry.line(record.players) for entry in entries_of(record, seat, hands)]
    return "\n".join([*heading(record.rules, record.players, seat, before), *lines, ""])


def _reseated(entry: Entry, seats: Mapping[int, int]) -> Entry:
    seat = seats.get((entry.first if isinstance(entry, Deal) else entry.seat) or 0)
    if seat is None:
        raise RummyError("That player would not be at the table.")
    return entry._replace(first=seat) if isinstance(entry, Deal) else entry._replace(seat=seat)


def _seats_in(line: str, match: Match) -> list[int | None]:
    """Who moves in this line, with None for anything but a named player's move."""
    try:
        entries = read_line(line, match.players, match.known_seat)
    except RummyError:
        return [None]
    return [entry.seat if isinstance(entry, Said) else None for entry in entries]


def _next(movers: Iterable[Sequence[int | None]], match: Match) -> int:
    """Which line comes next, given who moves in each. A hand's last answers come in any order."""
    if match.in_play and match.hand.pending[0][0] in ("count", "arrange", "rejoin"):
        for index, seats in enumerate(takewhile(lambda seats: None not in seats, movers)):
            if match.hand.pending[0][1] in seats:
                return index
    return 0


@contextmanager
def _blaming(where: str, line: str) -> Iterator[None]:
    try:
        yield
    except RummyError as error:
        reason = f"{where}, {line.strip()[:200]!r}: {error}"
        if isinstance(error, IllegalMove):
            raise IllegalMove(reason, error.setting) from None
        raise type(error)(reason) from None
