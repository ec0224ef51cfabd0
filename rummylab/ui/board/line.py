"""A line of play: some matches, any place in which can be seen from one seat."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from rummylab.analysis.review.verdicts import decisions
from rummylab.engine import Event, Match, Move, Record, View
from rummylab.game import BaseGame

if TYPE_CHECKING:
    from rummylab.ui.board.task import Task


class Ply(NamedTuple):
    """A place in a line. `match` and `hand` count from 1."""

    match: int
    hand: int
    move: int = 0  # how many have been made, or one more for the result

    @classmethod
    def ending(cls, match: int, record: Record, hand: int | None = None) -> Ply:
        """The last place in this `hand`, or by default in the whole match."""
        hand = hand or len(record.hands)
        played = record.hands[hand - 1] if hand else None
        return cls(match, hand, len(played.events) + bool(played.result) if played else 0)


class SeenHand:
    """One hand through one seat's eyes. It is replayed only as far as is asked."""

    def __init__(self, record: Record, number: int, seat: int) -> None:
        self._record, self._number, self.seat = record, number, seat
        self.played = record.hands[number - 1]

    @cached_property
    def views(self) -> list[View]:
        """By the number of moves made."""
        match = Match.resume(self._record, self._number, 0)
        views = [match.hand.view(self.seat)]
        for event in self.played.events:
            match.replay(event.move, event.luck)
            views.append(match.hand.view(self.seat))
        return views

    @cached_property
    def decisions(self) -> dict[int, tuple[View, Move]]:
        return decisions(self._record, self._number, self.seat)


class Line:
    """A log's matches, which never change. In a subclass a live `game` follows them."""

    game: BaseGame | None = None
    task: Task | None = None  # while one is set, there is no advice and no stepping
    trouble = ""

    def __init__(self, earlier: Sequence[Record], seat: int) -> None:
        self.earlier, self.seat = earlier, seat
        #: A line that was tried leaves its `parent` at the `fork`, and goes on from its `start`.
        #: The two differ if its cards were imagined or set up.
        self.parent: Line | None = None
        self.fork = self.start = Ply(0, 0)
        self.shared: object = None  # the parent's hand as far as the fork
        self.name = ""  # for one that is not known by its first move
        self.may_be_kept = False
        self._seen: dict[tuple[int, int, int], SeenHand] = {}

    @property
    def matches(self) -> int:
        return len(self.earlier) + (self.game is not None)

    def record(self, match: int) -> Record:
        return self.game.record if self.game and match >= self.matches else self.earlier[match - 1]

    @property
    def end(self) -> Ply:
        return Ply.ending(self.matches, self.record(self.matches))

    @property
    def covered(self) -> bool:
        """Whether the cards in play are face down until the right person has the screen."""
        return False

    def seat_at(self, ply: Ply) -> int:
        """Whose eyes a hand is seen through. In another match, that is whoever has the name."""
        record, name = self.record(ply.match), self.record(self.matches).players[self.seat]
        return record.players.index(name) if name in record.players else 0

    def seen(self, ply: Ply) -> SeenHand:
        record, seat = self.record(ply.match), self.seat_at(ply)
        key = ply.match, ply.hand, seat
        if key not in self._seen or self._seen[key].played != record.hands[ply.hand - 1]:
            self._seen[key] = SeenHand(record, ply.hand, seat)
        return self._seen[key]

    def view(self, ply: Ply) -> View:
        views = self.seen(ply).views
        return views[min(ply.move, len(views) - 1)]

    def events_after(self, ply: Ply) -> Sequence[Event]:
        """As far as the end of that hand."""
        return self.record(ply.match).hands[ply.hand - 1].events[ply.move :]

    def hand_until(self, ply: Ply) -> object:
        record = self.record(ply.match)
        hands = record.hands[ply.hand - 1 : ply.hand]
        return record.rules, record.players, [(h.position, h.events[: ply.move]) for h in hands]

    def copy(self, ply: Ply | None = None) -> Line | None:
        """The live game in a line of its own, cut short at `ply`. None if there is no such game."""
        return None

    def play(self, move: Move | str) -> None:
        raise NotImplementedError("A log never changes.")

    def undo(self) -> None:
        raise NotImplementedError("A log never changes.")

    def take_from(self, tried: Line) -> None:
        """Put the moves of a `tried` line in the place of all that follows its fork."""
        raise NotImplementedError("A log never changes.")

    def catch_up(self) -> None:
        """Follow a change that a cell has made to the game."""
