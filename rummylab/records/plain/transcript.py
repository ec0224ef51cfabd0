"""A followed match as its entries, each with the match that it left."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from rummylab.engine import HandRecord, Match, Record
from rummylab.engine.hidden.followed import OutOfTurn
from rummylab.errors import IllegalMove, RummyError, blaming
from rummylab.records.plain.awaiting import prompt
from rummylab.records.plain.entering import as_meant, enter, in_short
from rummylab.records.plain.entries import Deal, Entry, Said, entries_of
from rummylab.records.plain.heading import (
    check_agrees,
    heading,
    new_seats,
    read_heading,
    start_of,
    under_heading,
)
from rummylab.records.plain.reading import Clause, is_comment, read_lines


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

    def then_lines(self, lines: Iterable[tuple[str, str]]) -> Transcript:
        """With these lines added. Each comes after the words in which a refusal names it."""
        last = [e for e in self.entries[-1:] if isinstance(e, Said) and e.move.startswith("d")]
        longer, clauses = self, read_lines(lines, self.match, last)
        if last and clauses[0].entry == last[0]:
            del clauses[0]
        elif last:  # it was a discard, which a knock has now followed
            longer = self.first(-1)
        while clauses:
            seats = (c.entry.seat if isinstance(c.entry, Said) else None for c in clauses)
            where, entry, count = clauses.pop(_next(seats, longer.match))
            with blaming(where):
                if meant := as_meant(longer.match, entry, clauses[0].entry if clauses else None):
                    longer = longer.then(meant)
            if count and isinstance(made := longer.entries[-1], Said):
                clauses.insert(0, Clause(where, Said(made.seat, f"count {count}")))
        return longer

    def then_text(self, text: Iterable[str]) -> Transcript:
        """With these lines added. A heading sets the match up, or must agree with one begun."""
        lines = [(f"Line {n}, {line.strip()[:200]!r}:", line) for n, line in enumerate(text, 1)]
        asked: dict[str, Any] = {}
        while lines:
            with blaming(lines[0][0]):
                asked |= (setting := read_heading(lines[0][1], self.start.players))
            if not setting and not is_comment(lines[0][1], self.start.players):
                break
            del lines[0]
        if asked and not self.entries:
            return Transcript(under_heading(self.start, asked)).then_lines(lines)
        with blaming("Leave out this heading: it is for another game, table or score than yours."):
            check_agrees(self.match, asked)
        return self.then_lines(lines)

    def from_start(self, start: Match) -> Transcript:
        """The same entries by the same people, in a match that was set up in another way."""
        return Transcript(start).then_rest_of(self, 0)

    def then_rest_of(
        self,
        old: Transcript,
        skipped: int,
        readings: Callable[[Match, Entry], list[Entry]] = lambda _, entry: [entry],
    ) -> Transcript:
        """With the entries of `old` after the `skipped` ones. One of each's `readings` must fit."""
        longer, seats = self, new_seats(old.start, self.start)
        rest = list(enumerate(old.entries))[skipped:]
        while rest:
            movers = (seats.get(e.seat or 0) if isinstance(e, Said) else None for _, e in rest)
            index, entry = rest.pop(_next(movers, longer.match))
            with suppress(RummyError):
                if not readings(longer.match, seated := _reseated(entry, seats))[1:]:
                    longer = longer.then(seated)
                    continue
            # The cards that the referee filled in are not the player's word.
            short = in_short(old.first(index).match, entry) or entry
            with blaming(f"That does not fit line {index + 1}, {entry.line(old.start.players)!r}:"):
                longer = longer.then_one_of(readings(longer.match, _reseated(short, seats)))
        return longer

    def then_one_of(self, entries: Sequence[Entry]) -> Transcript:
        for entry in entries[:-1]:
            with suppress(RummyError):
                return self.then(entry)
        return self.then(entries[-1])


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


def _next(movers: Iterable[int | None], match: Match) -> int:
    """Which entry comes next, given who makes each. A hand's last answers come in any order."""
    if match.in_play and match.hand.pending[0][0] in ("count", "arrange", "rejoin"):
        for index, seat in enumerate(takewhile(lambda seat: seat is not None, movers)):
            if seat == match.hand.pending[0][1]:
                return index
    return 0
