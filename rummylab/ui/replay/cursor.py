"""A place in a log, and whose eyes it is seen through. Only the hand in view is ever replayed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from rummylab.analysis.review.verdicts import (
    COUNTED,
    FAULTS,
    Judgement,
    decisions,
    judge_move,
)
from rummylab.engine.match import HandRecord, Match, Record
from rummylab.engine.moves import PASS
from rummylab.engine.view import View
from rummylab.errors import RummyError, whole_number
from rummylab.ui.shell import Job


class HandReview:
    """One seat's decisions in a hand. Those that need playouts wait until they are asked for."""

    def __init__(self, record: Record, hand: int, seat: int) -> None:
        self.decisions = decisions(record, hand, seat)
        counted = ((n, each) for n, each in self.decisions.items() if each[0].decision in COUNTED)
        self.judgements = {number: judge_move(*each) for number, each in counted}

    @property
    def waiting(self) -> list[int]:
        return [number for number in self.decisions if number not in self.judgements]

    def job(self, number: int) -> Job:
        """What gives the verdict on this move."""
        return Job(judge_move, self.decisions[number])


class Cursor:
    """`match` and `hand` count from 1. `move` is the moves made, or one more for the result."""

    def __init__(self, records: Sequence[Record], match: int, seat: int, *, by_name: bool) -> None:
        self.records, self.match, self.hand, self.move = records, match, 1, 0
        self.reviewing = self.wants_open = False
        self._reviews = lru_cache(maxsize=256)(lambda m, h, s: HandReview(records[m - 1], h, s))
        self._views = lru_cache(maxsize=8)(lambda m, h, s: _views(records[m - 1], h, s))
        self._by_name = by_name
        self.sit(seat)
        self._first = self._choice

    @property
    def record(self) -> Record:
        return self.records[self.match - 1]

    @property
    def played(self) -> HandRecord:
        return self.record.hands[self.hand - 1]

    @property
    def finished(self) -> bool:
        return self.played.result is not None

    @property
    def seat(self) -> int:
        return self._seat_in(self.hand)

    def _seat_in(self, hand: int) -> int:
        if self.record.known_seat is not None:
            return self.record.known_seat
        # Changing seats would open a hand that is still in play, so there the first choice holds.
        name, seat = self._choice if self.record.hands[hand - 1].result else self._first
        players = self.record.players
        return players.index(name) if self._by_name and name in players else seat % len(players)

    @property
    def may_open(self) -> bool:
        return self.finished and self.record.known_seat is None

    @property
    def open(self) -> bool:
        return self.wants_open and self.may_open

    @property
    def last(self) -> int:
        return len(self.played.events) + self.finished

    @property
    def made(self) -> int:
        """How many moves have been made. The result counts as none."""
        return min(self.move, len(self.played.events))

    @property
    def at_result(self) -> bool:
        return self.move > len(self.played.events)

    def review(self, hand: int) -> HandReview:
        return self._reviews(self.match, hand, self._seat_in(hand))

    @property
    def views(self) -> list[View]:
        """What the seat saw in this hand, by the number of moves made."""
        return self._views(self.match, self.hand, self.seat)

    @property
    def judgements(self) -> dict[int, Judgement]:
        """The verdicts that this hand has so far."""
        return self.review(self.hand).judgements if self.reviewing else {}

    @property
    def waiting(self) -> list[int]:
        """This hand's decisions that have no verdict yet, from the move on show onwards."""
        waiting = self.review(self.hand).waiting if self.reviewing else []
        return sorted(waiting, key=lambda number: number < self.move)

    @property
    def stops(self) -> list[int]:
        """The moves worth a step. Where cards can be bought, passes would drown the rest."""
        buying, events = any(self.record.rules.claims.buys), enumerate(self.played.events, 1)
        listed = {number for number, event in events if event.move != PASS or not buying}
        listed |= {number for number, found in self.judgements.items() if found.verdict in FAULTS}
        return sorted({0, self.move, self.last, *listed})

    def position(self, moves: int | None = None) -> Match:
        """The match after so many moves of this hand. By default, as it stands here."""
        return Match.resume(self.record, self.hand, self.made if moves is None else moves)

    def sit(self, seat: int) -> None:
        self._choice = self.record.players[seat], seat

    def go(self, match: Any = None, hand: Any = None, move: Any = None) -> None:
        """Go to a match's first hand, a hand's deal, or a move. A bad number changes nothing."""
        m = self.match if match is None else whole_number(match, "match", 1, len(self.records))
        hands = self.records[m - 1].hands
        h = self.hand if match is None else 1
        h = h if hand is None else whole_number(hand, "hand", 1, len(hands))
        last = len(hands[h - 1].events) + bool(hands[h - 1].result)
        self.move = 0 if move is None else whole_number(move, "move", 0, last)
        self.match, self.hand = m, h

    def step(self, by: int) -> None:
        """One stop forward or back, into the next hand or the last if need be."""
        stops = self.stops
        if 0 <= (index := stops.index(self.move) + by) < len(stops):
            self.move = stops[index]
        elif 1 <= self.hand + by <= len(self.record.hands):
            self.hand += by
            self.move = 0 if by > 0 else self.last

    def possible_fault(self, by: int) -> tuple[int, int] | None:
        """The match's next decision, or the one before, that is a fault or has no verdict yet."""
        for hand in range(self.hand, len(self.record.hands) + 1 if by > 0 else 0, by):
            review = self.review(hand)
            for move in list(review.decisions)[::by]:
                ahead = hand != self.hand or (move - self.move) * by > 0
                found = review.judgements.get(move)
                if ahead and (not found or found.verdict in FAULTS):
                    return hand, move
        return None


def _views(record: Record, hand: int, seat: int) -> list[View]:
    match = Match.resume(record, hand, 0)
    views = [match.hand.view(seat)]
    for event in record.hands[hand - 1].events:
        match.replay(event.move, event.luck)
        views.append(match.hand.view(seat))
    return views


def place_of(row: Any) -> tuple[Any, Any, Any]:
    """The match, the hand and the move's number in a row of a review."""
    names = ("match", "hand", "move_number")
    if getattr(row, "ndim", 1) == 2 and len(row) == 1 and hasattr(row, "iloc"):
        row = row.iloc[0]
    try:
        match, hand, move = (row[n] if hasattr(row, "keys") else getattr(row, n) for n in names)
    except (KeyError, AttributeError):
        match = hand = move = None
    if any(part is None or hasattr(part, "__len__") for part in (match, hand, move)):
        raise RummyError(
            "Give one row of a review, such as review.iloc[0], with its match, hand and "
            "move_number."
        )
    return match, hand, move
