"""A followed match as a line of the tree. Its text has a line for each deal and move, too."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from rummylab.analysis.review import records_of
from rummylab.cards import Card
from rummylab.engine import Move
from rummylab.errors import RummyError
from rummylab.following import Followed
from rummylab.records.plain.heading import read_heading
from rummylab.ui.board.line import Line, Ply
from rummylab.ui.board.prompts import cards_in


class FollowedLine(Line):
    game: Followed

    def __init__(self, match: Followed) -> None:
        super().__init__((), match.seat)
        self.game = match
        self._rewritten: list[tuple[str, str]] = []  # the text before and after each correction
        self.catch_up()

    def catch_up(self) -> None:
        """Another match may have begun."""
        records = records_of(self.game)
        self.earlier = records[:-1] if self.game.lines else records

    def seat_at(self, ply: Ply) -> int:
        return self.record(ply.match).known_seat or 0

    def ply_after(self, lines: int) -> Ply:
        hands = self.game.copy(lines).record.hands
        return Ply(self.matches, len(hands), len(hands[-1].events) if hands else 0)

    def _before_any_result(self, ply: Ply) -> Ply:
        return ply._replace(move=min(ply.move, len(self.game.record.hands[ply.hand - 1].events)))

    def number_at(self, ply: Ply) -> int:
        """The line of text that made this move, from 1. An implied pass goes with the next move."""
        lines = range(len(self.game.lines))
        return bisect_left(lines, self._before_any_result(ply), key=self.ply_after)

    def at(self, ply: Ply) -> Followed:
        """A copy of the match as it stood there."""
        ply = self._before_any_result(ply)
        count = bisect_right(range(1, len(self.game.lines) + 1), ply, key=self.ply_after)
        then = self.game.copy(count)
        for _ in range(self.ply_after(count).move, ply.move):
            then.play("pass")
        return then

    def copy(self, ply: Ply | None = None) -> Line | None:
        if ply and ply.match < self.matches:
            return None
        return FollowedLine(self.at(ply) if ply else self.game.copy())

    def play(self, move: Move | str) -> None:
        self.game.play(move)

    def take_from(self, tried: Line) -> None:
        assert isinstance(tried, FollowedLine)
        with self.rewriting():
            self.game.retype(tried.game.text)

    def with_card(self, number: int, card: Card) -> str | None:
        """A line of text with this card for its own, if it ends with the only one that it names."""
        start, _, last = self.game.lines[number - 1].rpartition(" ")
        one = start.endswith(("draw", "discard", "give")) and cards_in(last)
        return f"{start} {card}" if one else None

    @contextmanager
    def rewriting(self) -> Iterator[None]:
        """Undo takes back whatever is done inside, all at once."""
        before = self.game.text
        yield
        if before != self.game.text:
            self._rewritten.append((before, self.game.text))

    def retype(self, text: str) -> None:
        """A heading seats you first unless it says otherwise, but the same deal is still yours."""
        match, said = self.game, dict[str, Any]()
        for line in text.splitlines():
            with suppress(RummyError):  # `retype` will say which line it is
                said |= read_heading(line, match.players)
        own, names = match.players[match.seat], said.get("players")
        moved = isinstance(names, list) and own in names[1:] and "seat" not in said
        same_deal = match.lines and match.lines[0].partition(",")[0] in text
        with self.rewriting():
            match.retype(f"seat {own}\n{text}" if moved and same_deal else text)

    @property
    def _was_rewritten(self) -> bool:
        return bool(self._rewritten) and self._rewritten[-1][1] == self.game.text

    @property
    def may_undo(self) -> bool:
        return (
            self.end > self.start if self.parent else bool(self.game.lines) or self._was_rewritten
        )

    def undo(self) -> None:
        """Take back the last correction if nothing has followed it, or else the last line."""
        if self._was_rewritten:
            self.game.retype(self._rewritten.pop()[0])
        else:
            self.game.undo()
