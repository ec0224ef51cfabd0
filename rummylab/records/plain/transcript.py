"""A followed match as its entries, each with the match that it left."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from rummylab.engine.hidden.followed import OutOfTurn
from rummylab.engine.match import HandRecord, Match, Record
from rummylab.errors import IllegalMove, RummyError
from rummylab.records.plain.awaiting import prompt
from rummylab.records.plain.entering import enter, in_short
from rummylab.records.plain.entries import Deal, Entry, Said, entries_of
from rummylab.records.plain.heading import check_heading, heading, read_heading, under_heading
from rummylab.records.plain.reading import read_line, tidied

Numbered = tuple[int, str]  # a line of a text


class Transcript(NamedTuple):
    """Neither it nor its matches ever change, so a refusal leaves nothing half done."""

    start: Match
    entries: tuple[Entry, ...] = ()
    matches: tuple[Match, ...] = ()

    @classmethod
    def of(cls, record: Record) -> Transcript:
        rules, players, seed, number, hands, standings, seat = record
        before = hands[0].before if hands else standings
        whole = cls(Match(rules, players, seed, number, before, seat))
        for entry in entries_of(record, seat or 0, hands):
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
            check_heading(self.match, asked)
        elif asked:
            longer = Transcript(under_heading(self.start, asked))
        while lines:
            number, line = lines.pop(_next_line(lines, longer.match))
            with _blaming(f"Line {number}", line):
                longer = longer.then_line(line)
        return longer

    def then_rest_of(self, old: Transcript, skipped: int) -> Transcript:
        """With the entries of `old` that follow the `skipped` ones, which must still fit."""
        longer = self
        for index, entry in enumerate(old.entries[skipped:], skipped):
            with _blaming(f"That does not fit line {index + 1}", entry.line(old.start.players)):
                seat = entry.first if isinstance(entry, Deal) else entry.seat
                if (seat or 0) >= len(self.start.players):
                    raise RummyError("That player would not be at the table.")
                try:
                    longer = longer.then(entry)
                except RummyError:
                    # The cards that the referee filled in are not the player's word.
                    if not (short := in_short(old.first(index).match, entry)):
                        raise
                    longer = longer.then(short)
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


def _next_line(lines: Sequence[Numbered], match: Match) -> int:
    """Which line comes next. The hands at the end may be listed in any order."""
    if match.in_play and match.hand.pending[0][0] in ("count", "arrange"):
        for index, (_, line) in enumerate(lines):
            try:
                entries = read_line(line, match.players, match.known_seat)
            except RummyError:
                break
            if not all(isinstance(entry, Said) and entry.seat is not None for entry in entries):
                break
            if any(isinstance(e, Said) and e.seat == match.hand.pending[0][1] for e in entries):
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
