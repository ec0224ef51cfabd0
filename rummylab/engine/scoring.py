"""A hand's score, line by line. Each way to win writes its own lines."""

from __future__ import annotations

from typing import NamedTuple

from rummylab.cards import Cards
from rummylab.melds.meld import Meld
from rummylab.optimiser import Arrangement
from rummylab.rules import Rules

#: Endings after which the hand is dealt again, by the same dealer, and nobody scores.
DEALT_AGAIN = ("void", "stalled", "replayed")


class Line(NamedTuple):
    seat: int
    label: str
    points: int


class Score(NamedTuple):
    ending: str
    winner: int | None
    lines: list[Line]


class Result(NamedTuple):
    """How a hand ended. Everything is open now.

    The ending is "out", "rummy", "stock", "knock", "gin", "big gin", "undercut", "tie",
    "show", "last player", or one of DEALT_AGAIN.
    """

    ending: str
    winner: int | None
    lines: tuple[Line, ...]
    down: tuple[bool, ...]
    hands: tuple[Cards, ...] = ()  # the cards that each seat ended with, or knocked or showed with
    shown: tuple[Arrangement | None, ...] = ()  # how each seat arranged them, if it did
    melds: tuple[Meld, ...] = ()  # on the table; after a knock, before any lay-offs
    owners: tuple[int, ...] = ()
    unseen: tuple[int, ...] = ()  # in a followed hand, the seats whose cards were left out

    @property
    def points(self) -> tuple[int, ...]:
        points = [0] * len(self.down)
        for line in self.lines:
            points[line.seat] += line.points
        return tuple(points)


def cut_line(rules: Rules, seat: int) -> Line:
    return bonus_line(rules, seat, "exact cut", rules.deal.cut_bonus)


def bonus_line(rules: Rules, seat: int, label: str, bonus: int) -> Line:
    """Where points are penalties, a bonus comes off."""
    return Line(seat, label, -bonus if rules.lowest_wins else bonus)
