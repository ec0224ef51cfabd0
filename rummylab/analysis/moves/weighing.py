"""Playing each move out on the same worlds, and spending the playouts where they matter.

First come heats, after each of which the moves that are furthest behind drop out. Then the few
finalists play on fresh worlds, and only those give their figures: a move that was lucky in the
heats gains nothing by it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf, sqrt
from typing import Any, NamedTuple

import numpy as np

from rummylab.analysis.play_out import Playouts, later_hands
from rummylab.bots import expert
from rummylab.engine.moves import PASS, REJOIN, Move
from rummylab.engine.referee import judge
from rummylab.engine.view import View
from rummylab.intervals import student_t
from rummylab.long_work.progress import progress
from rummylab.playouts import state
from rummylab.playouts.chances import match_chances

#: By the way to win: the most playouts that a move gets, and the interval, in points, on the gap
#: between the top two at which it may stop sooner.
BUDGETS = {"knock": (12_000, 0.7), "show": (3000, 1.7), "out": (2400, 4.0)}
#: The playouts for rules or bots that go through the engine, which is hundreds of times slower.
SLOW_BUDGET = 48
#: After each heat: the share of the budget that a move has had, and how many moves may go on.
HEATS = ((0.016, 8), (0.05, 5), (0.15, 3))
FINAL_ROUNDS, MOST_KNOCKS = 5, 3
#: A move that gives up points is best if it clearly adds this much to the chance of the match.
MATCH_MATTERS = 0.01


class Weighed(NamedTuple):
    """One move's figures. The first eleven are the columns of `Analysis.moves`."""

    move: Move
    points: float
    lead: float
    low: float
    high: float
    loss: float
    loss_low: float
    loss_high: float
    wins_hand: float
    wins_match: float
    playouts: int
    undercut: float  # how often this seat is undercut
    feeds: float  # how often the next player takes the discard
    ends_now: float  # how often this seat wins the hand in this very turn
    match_low: float  # the low end of the best move's match chance less this one's

    @property
    def clearly_worse(self) -> bool:
        return self.loss_low > 0 or self.match_low > MATCH_MATTERS


#: The measures of one playout, as columns.
POINTS, LEAD, WINS_HAND, WINS_MATCH, UNDERCUT, FEEDS, ENDS_NOW = range(7)


def sensible_moves(view: View) -> list[Move]:
    """The expert's move first, and then the other options, without those that only repeat."""
    options = view.options()[: 1 if view.decision == "cut" else None]
    own = judge(view, expert(view))
    others = [move for move in options if not _alike(move, own)]
    knocks = [move for move in others if move.action == "knock"][MOST_KNOCKS:]
    shows = [move for move in others if move.action == "show"][1:]
    return [own, *(move for move in others if move not in knocks + shows)]


def _alike(a: Move, b: Move) -> bool:
    if a.action != b.action:
        return False
    same_cards = a.card == b.card and sorted(a.cards) == sorted(b.cards)
    return a == b or a.action == "show" or (a.action in ("knock", "meld") and same_cards)


def weigh(
    view: View,
    hands: Playouts,
    moves: Sequence[Move],
    most: int | None,
    share: float,
    threads: int,
    keep: Move | None,
) -> list[Weighed]:
    """Each move's figures, best first. With no `most`, it takes a `share` of the usual budget."""
    if view.decision == "rejoin":
        return _rejoining(view)
    usual, enough = BUDGETS[view.rules.finish.ending]
    budget = most or max(round(share * (usual if hands.compiled else SLOW_BUDGET)), 12)
    with progress(None, "Analysing", unit="playouts") as advance:
        weighing = Weighing(view, hands, moves, threads, keep)
        return weighing.run(budget, 0 if most else enough / sqrt(share), advance)


def _rejoining(view: View) -> list[Weighed]:
    """The hand is over, so only the match is at stake."""
    rules, seat, count = view.start.rules, view.seat, 2000
    back_on = max(total for total, live in zip(view.totals, view.playing, strict=True) if live) + 1
    then = view.start.before._replace(
        totals=tuple(back_on if s == seat else total for s, total in enumerate(view.totals)),
        playing=tuple(live or s == seat for s, live in enumerate(view.playing)),
    )
    no_hand = np.zeros((count, state.RESULT_SIZE), np.int32)
    no_hand[:, state.ENDING] = state.Ending.VOID
    back, out = np.zeros((2, count, ENDS_NOW + 1))
    back[:, WINS_MATCH] = match_chances(rules, then, no_hand, later_hands(rules, then))[:, seat]
    return [_weighed(REJOIN, back, back, back, count), _weighed(PASS, out, back, back, count)]


class Weighing:
    """The playouts of one decision. `keep` is a move that stays in until it is far behind."""

    def __init__(
        self, view: View, hands: Playouts, moves: Sequence[Move], threads: int, keep: Move | None
    ) -> None:
        self.view, self.hands, self.threads, self.keep = view, hands, threads, keep
        self.measures = {move: np.zeros((0, ENDS_NOW + 1)) for move in moves}

    def run(self, most: int, enough: float, advance: Callable[[int], None]) -> list[Weighed]:
        """Each move's figures, best first. The final stops once its interval is narrow `enough`."""
        moves = list(self.measures)
        for share, places in HEATS:
            if len(moves) > places and most >= 6:
                self._play(moves, max(round(share * most), min(24, most // 3)), advance)
                moves = self._going_on(moves, places)
        heats = self._played(moves[0])
        for turn in range(1, FINAL_ROUNDS + 1):
            played = heats + max((most - heats) * turn // FINAL_ROUNDS, 2)
            self._play(moves, played, advance)
            for move in self._barely_tried(moves, heats):
                self._play([move], heats, advance)
            # A move that dropped out comes back if it did better than the leader in the heats.
            while back := self._overlooked(moves, heats):
                self._play([back], played, advance)
                moves.append(back)
            found = self._figures(moves, heats)
            rivals = [each for each in found[1:] if each.move in moves]
            reach = rivals[0].loss_high - rivals[0].loss if rivals else inf
            if enough and reach <= enough and found[0].high - found[0].lead <= 3 * enough:
                break
        return found

    def _played(self, move: Move) -> int:
        return len(self.measures[move])

    def _play(self, moves: list[Move], until: int, advance: Callable[[int], None]) -> None:
        """Bring these moves, which have all had as many playouts, up to so many."""
        first, blocks = self._played(moves[0]), []
        for block in self.hands.blocks(range(first, until), moves, self.threads):
            blocks.append(block)
            advance(len(block))
        for index, move in enumerate(moves if blocks else ()):
            more = self._measure(np.concatenate([block[:, index] for block in blocks]), first)
            self.measures[move] = np.concatenate([self.measures[move], more])

    def _leader(self, finalists: list[Move], since: int, column: int) -> Move:
        return max(finalists, key=lambda move: self.measures[move][since:, column].sum())

    def _barely_tried(self, finalists: list[Move], heats: int) -> list[Move]:
        """Moves that left the heats early, if only they keep the verdict too close to call."""
        close = [
            each.move for each in self._figures(finalists, heats)[1:] if not each.clearly_worse
        ]
        return close if all(self._played(move) < heats for move in close) else []

    def _overlooked(self, finalists: list[Move], since: int) -> Move | None:
        found = self._beside(self._leader(finalists, since, LEAD), finalists, since)
        return next(
            (each.move for each in found if each.loss < 0 and each.move not in finalists), None
        )

    def _measure(self, results: Any, first: int) -> Any:
        view, (rules, before) = self.view, self.view.start[:2]
        others = [s for s, dealt_in in enumerate(before.playing) if dealt_in and s != view.seat]
        points, won = results[:, view.seat], results[:, state.WINNER] == view.seat
        lead = (points - results[:, others].mean(axis=1)) * (-1 if rules.lowest_wins else 1)
        chances = match_chances(rules, before, results, later_hands(rules, before), first)
        undercut = (results[:, state.ENDING] == state.Ending.UNDERCUT) & ~won
        now = won & (results[:, state.TURNS] == view.turn)
        columns = points, lead, won, chances[:, view.seat], undercut, results[:, state.FED], now
        return np.column_stack(columns).astype(float)

    def _going_on(self, moves: list[Move], places: int) -> list[Move]:
        found = [each for each in self._figures(moves, 0) if each.move in moves]
        if _plays_for_the_match(self.view):
            leaders = found[0], max(found, key=lambda each: each.wins_match)
            found.sort(key=lambda each: each not in leaders)
        favoured = (next(iter(self.measures)), self.keep)  # the expert's move is seldom far out
        close = [each.move for each in found if each.loss_low <= 0 or each.move == found[0].move]
        going = [each.move for each in found[:2]] + close[2:places]
        # If one of those left on a run of bad luck, that luck would be called its fault.
        doubted = [each.move for each in found if each.loss_low <= each.loss_high - each.loss]
        return list(dict.fromkeys(going + [move for move in doubted if move in favoured]))

    def _figures(self, finalists: list[Move], since: int) -> list[Weighed]:
        best = self._leader(finalists, since, LEAD)
        found = self._beside(best, finalists, since)
        if _plays_for_the_match(self.view):
            keenest = self._leader(finalists, since, WINS_MATCH)
            for_the_match = self._beside(keenest, finalists, since)
            if any(each.move == best and each.match_low > MATCH_MATTERS for each in for_the_match):
                return for_the_match
        return found

    def _beside(self, best: Move, finalists: list[Move], since: int) -> list[Weighed]:
        own = self.measures[best]
        found = [
            _weighed(move, measures[since:], own[since:], own[since:], len(measures))
            if move in finalists
            else _weighed(move, measures, own[: len(measures)], own[since:], len(measures))
            for move, measures in self.measures.items()
        ]
        return sorted(found, key=lambda each: (each.move != best, each.loss))


def _plays_for_the_match(view: View) -> bool:
    """A single deal for points is played for those points."""
    match = view.rules.match
    return match.format != "points" or match.deals > 1


def _reach(values: Any) -> float:
    """Half the width of the 95% interval on their mean."""
    count = len(values)
    return student_t(count - 1) * float(values.std(ddof=1)) / sqrt(count) if count > 1 else inf


def _weighed(move: Move, own: Any, best_beside: Any, best: Any, playouts: int) -> Weighed:
    """`best_beside` is the best move on the same worlds as `own`, and `best` gives its figures.

    A move that dropped out early met only a few worlds, which may have been good or bad ones. The
    best move's results there show which, and that luck is taken out by regression.
    """
    spread = best_beside.var(axis=0)
    together = ((own - own.mean(axis=0)) * (best_beside - best_beside.mean(axis=0))).mean(axis=0)
    slope = np.clip(together / np.maximum(spread, 1e-12), 0, 1)
    mean = own.mean(axis=0) + slope * (best.mean(axis=0) - best_beside.mean(axis=0))
    loss = best.mean(axis=0) - mean

    def reaches(column: int) -> tuple[float, float]:
        if len(own) != len(best):
            apart = _reach(own[:, column] - slope[column] * best_beside[:, column])
            shared = _reach(best[:, column]) if len(best) > 1 else 0.0
            return float(np.hypot(apart, slope[column] * shared)), float(
                np.hypot(apart, (1 - slope[column]) * shared)
            )
        return _reach(own[:, column]), _reach(best[:, column] - own[:, column])

    (reach, loss_reach), (_, match_reach) = reaches(LEAD), reaches(WINS_MATCH)
    points, lead, *shares = mean.tolist()
    wins_hand, wins_match, undercut, feeds, ends_now = (
        min(max(share, 0.0), 1.0) for share in shares
    )
    lost = round(float(loss[LEAD]), 9)
    return Weighed(
        move=move,
        points=points,
        lead=lead,
        low=lead - reach,
        high=lead + reach,
        loss=lost,
        loss_low=lost - loss_reach,
        loss_high=lost + loss_reach,
        wins_hand=wins_hand,
        wins_match=wins_match,
        playouts=playouts,
        undercut=undercut,
        feeds=feeds,
        ends_now=ends_now,
        match_low=float(loss[WINS_MATCH]) - match_reach,
    )
