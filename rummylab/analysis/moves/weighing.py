"""Playing each move out on the same worlds, and spending the playouts where they matter.

First come heats, after each of which the moves that are furthest behind drop out. Then the few
finalists play on fresh worlds, and only those give their figures: a move that was lucky in the
heats gains nothing by it. The best is the most expected finalist that no other clearly beats.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import hypot, inf, sqrt
from typing import Any, NamedTuple

import numpy as np

from rummylab.analysis.moves.candidates import wasteful
from rummylab.analysis.play_out import Playouts, stakes_in
from rummylab.engine import PASS, REJOIN, Move, View
from rummylab.engine.standings import Rejoin
from rummylab.intervals import student_t
from rummylab.long_work.progress import progress
from rummylab.playouts import state
from rummylab.playouts.value import NO_HAND, is_one_deal

#: By the way to win: the most playouts that a move gets, and the interval, in points, on the gap
#: between the top two at which it may stop sooner.
BUDGETS = {"knock": (7000, 0.7), "show": (2000, 1.7), "out": (2000, 4.0)}
#: The playouts for rules or bots that go through the engine, which is hundreds of times slower.
SLOW_BUDGET = 48
#: After each heat: the share of the budget that a move has had, and how many moves may go on.
HEATS = ((0.016, 8), (0.05, 5), (0.15, 3))
#: The share of the final that has been played at each chance to stop.
ROUNDS = (0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0)
#: A gap of so many times its interval's reach is beyond doubt, however often it is looked at.
BEYOND_DOUBT = 1.5
#: The slope of a result on luck is not trusted from fewer playouts than this.
FEWEST_TO_FIT = 16
#: A knock is seldom quite safe from an undercut.
NEARLY_ALWAYS = 0.9
#: The measures of one playout, as columns.
VALUE, POINTS, LEAD, WINS_HAND, WINS_MATCH, UNDERCUT, FEEDS, ENDS_NOW, LUCK = range(9)


class Weighed(NamedTuple):
    """One move's figures. Those up to `value_high` are the columns of `Analysis.moves`."""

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
    value: float
    value_low: float
    value_high: float
    undercut: float  # how often this seat is undercut
    feeds: float  # how often the next player takes the discard
    ends_now: float  # how often this seat wins the hand in this very turn

    @property
    def clearly_worse(self) -> bool:
        return self.loss_low > 0

    @property
    def reach(self) -> float:
        """Half the width of the loss's interval."""
        return self.loss_high - self.loss

    def moved(self, loss: float, value: float) -> Weighed:
        """With other estimates, and intervals widened so as to hold the old ones."""
        reach = self.reach + abs(loss - self.loss)
        span = self.value_high - self.value + abs(value - self.value)
        moved = self._replace(loss=loss, loss_low=loss - reach, loss_high=loss + reach)
        return moved._replace(value=value, value_low=value - span, value_high=value + span)


def usual_budget(hands: Playouts, share: float) -> int:
    usual = BUDGETS[hands.rules.finish.ending][0] if hands.compiled else SLOW_BUDGET
    return max(round(share * usual), 8)


def weigh(
    hands: Playouts, moves: Sequence[Move], most: int | None, share: float, threads: int
) -> list[Weighed]:
    """Each move's figures, best first. With no `most`, it takes a `share` of the usual budget."""
    weighing = Weighing(hands, moves, threads)
    if weighing.view.decision == "rejoin":
        return rejoining(weighing.view)
    budget, enough = most or usual_budget(hands, share), BUDGETS[hands.rules.finish.ending][1]
    finalists, heats, enough = list(moves), 0, enough / sqrt(share)
    for part, places in HEATS:
        if len(finalists) > places and budget >= 6:
            heats = max(round(part * budget), min(24, budget // 3))
            weighing.play(finalists, heats)
            finalists = weighing.going_on(finalists, places)
    for part in ROUNDS:
        count = min(heats + max(round(part * (budget - heats)), 24), budget)
        weighing.play(finalists, count)
        found = weighing.figures(finalists, heats)
        # A verdict should not stay too close to call for want of trying a move.
        close = [each.move for each in found[1:] if not each.clearly_worse]
        if close and close[0] not in finalists:
            finalists.append(close[0])
            weighing.play(finalists, count)
            found = weighing.figures(finalists, heats)
        rivals = [each for each in found[1:] if each.move in finalists]
        settled = all(r.reach <= enough or r.loss > BEYOND_DOUBT * r.reach for r in rivals[:1])
        if not most and settled and found[0].value_high - found[0].value <= 3 * enough:
            break
        # The nearest rival stays, since the gap to it is the one that is told.
        beaten = {each.move for each in rivals[1:] if each.clearly_worse}
        finalists = [move for move in finalists if move not in beaten]
    return found


def rejoining(view: View) -> list[Weighed]:
    """The hand is over, so nothing is played out. To stay out is to lose the match."""
    (rules, before), seat = view.start[:2], view.seat
    back_on = max(total for total, live in zip(view.totals, view.playing, strict=True) if live) + 1
    then = before._replace(
        totals=tuple(back_on if s == seat else total for s, total in enumerate(view.totals)),
        playing=tuple(live or s == seat for s, live in enumerate(view.playing)),
        rejoins=(*before.rejoins, Rejoin(seat, view.hand_number, view.totals[seat], back_on)),
    )
    results, stakes = np.array([NO_HAND, NO_HAND]), stakes_in(rules, then)
    results[1, [seat, state.ENDING]] = rules.match.pool_limit, state.Ending.OUT
    back, out = both = np.zeros((2, 2, LUCK))
    both[..., VALUE] = stakes.values(results)[:, [seat]]
    both[..., WINS_MATCH] = stakes.chances(results)[:, [seat]]
    return [weighed(REJOIN, back, back, 0), weighed(PASS, out, back, 0)]


def played(hands: Playouts, numbers: range, moves: Sequence[Move | None], threads: int) -> Any:
    """The measures of these playouts, by playout and move."""
    assert hands.view is not None
    blocks = []
    with progress(len(numbers), "Analysing", unit="playouts") as advance:
        for block in hands.blocks(numbers, moves, threads):
            blocks.append(block.reshape(-1, state.RESULT_SIZE))
            advance(len(block))
    return measured(hands.view, np.concatenate(blocks)).reshape(len(numbers), len(moves), -1)


def measured(view: View, results: Any) -> Any:
    """By playout, the measures of these results for the seat of `view`."""
    seat, stakes = view.seat, stakes_in(*view.start[:2])
    won = results[:, state.WINNER] == seat
    columns = (
        stakes.values(results)[:, seat],
        results[:, seat],
        stakes.leads(results)[:, seat],
        won,
        stakes.chances(results)[:, seat],
        (results[:, state.ENDING] == state.Ending.UNDERCUT) & ~won,
        results[:, state.FED],
        won & (results[:, state.TURNS] == view.turn),
        results[:, state.LUCK],
    )
    return np.column_stack(columns)


def less_luck(measures: Any) -> Any:
    """One move's measures, less what the luck of the draws explains by regression."""
    luck, steady = measures[:, LUCK], measures[:, :LUCK].copy()
    if len(luck) >= FEWEST_TO_FIT and (spread := luck - luck.mean()).any():
        results = steady[:, :UNDERCUT]
        results -= np.outer(luck, spread @ (results - results[0]) / (spread @ spread))
    return steady


class Weighing:
    """The playouts of one decision. The first of the `moves` is the expert's."""

    def __init__(self, hands: Playouts, moves: Sequence[Move], threads: int) -> None:
        assert hands.view is not None
        self.view, self.hands, self.threads, self.usual = hands.view, hands, threads, moves[0]
        self._raw = {move: np.zeros((0, LUCK + 1)) for move in moves}
        self.measures = {move: np.zeros((0, LUCK)) for move in moves}
        self._wasteful = wasteful(self.view, moves)

    def play(self, moves: Sequence[Move], until: int) -> None:
        """Bring these moves up to so many playouts."""
        while (first := min(len(self.measures[move]) for move in moves)) < until:
            behind = [move for move in moves if len(self.measures[move]) == first]
            more = played(self.hands, range(first, until), behind, self.threads)
            for n, move in enumerate(behind):
                self._raw[move] = np.concatenate([self._raw[move], more[:, n]])
                self.measures[move] = less_luck(self._raw[move])

    def edge(self, move: Move, other: Move, since: int = 0) -> float:
        """How far a move is ahead of another, in reaches of the interval: from 1, clearly."""
        gaps = self.measures[move][since:, VALUE] - self.measures[other][since:, VALUE]
        return round(float(gaps.mean()), 9) / max(_reach(gaps), 1e-9)

    def as_expected(self, moves: Sequence[Move], since: int = 0) -> list[Move]:
        """In the order in which a player would choose among them, if they were level."""

        in_a_match = not is_one_deal(self.hands.rules)
        may_play = any(move.action in ("meld", "lay") for move in self._raw)

        def surprise(move: Move) -> tuple[Any, ...]:
            own, (chances, ends) = self.measures[move], self._raw[move].T[[WINS_MATCH, ENDS_NOW]]
            return (
                (ends * (chances == 1)).mean() < NEARLY_ALWAYS,  # it does not clinch the match
                not ends.all(),
                chances.min() < 1,
                move.action == "drop" and in_a_match and not chances.any(),  # it resigns
                move in self._wasteful,
                may_play and move.action == "discard",  # it holds cards back
                move != self.usual,
                -own[since:, VALUE].mean(),
                -own[since:, LEAD].mean(),
            )

        return sorted(moves, key=surprise)

    def going_on(self, moves: Sequence[Move], places: int) -> list[Move]:
        """The leaders of a heat. The expected move and the expert's stay in unless far behind."""
        ranked = sorted(moves, key=lambda move: -self.measures[move][:, VALUE].mean())
        behind = {move: self.edge(ranked[0], move) for move in ranked}
        favoured = [self.as_expected(moves)[0], self.usual, *ranked[:2]]
        close = [move for move in ranked if behind[move] <= 1][:places]
        return [m for m in ranked if m in close or (m in favoured and behind[m] <= 2)]

    def figures(self, finalists: Sequence[Move], since: int) -> list[Weighed]:
        """Every move's, best first. The finalists' come from the playouts `since` the heats."""

        def beats(rival: Move, move: Move) -> bool:
            odd = rival in self._wasteful and move not in self._wasteful
            return self.edge(rival, move, since) > (BEYOND_DOUBT if odd else 1)

        in_order = self.as_expected(finalists, since)
        best = next(m for m in in_order if not any(beats(rival, m) for rival in finalists))
        own = self.measures[best]
        found = [
            weighed(move, measures[since:], own[since:], len(measures))
            if move in finalists
            else weighed(move, measures, own[since:], len(measures), own[: len(measures)])
            for move, measures in self.measures.items()
        ]
        return _pooled(sorted(found, key=lambda each: (each.move != best, each.loss)))


def _pooled(figures: list[Weighed]) -> list[Weighed]:
    """Moves that are ahead of the best, by noise, share one value with it (isotonic regression)."""
    value, weight = figures[0].value, figures[0].playouts
    for each in figures[1:]:
        if each.value > value:
            weight += each.playouts
            value += (each.value - value) * each.playouts / weight
    moved = [e.moved(max(round(value - e.value, 9), 0.0), min(e.value, value)) for e in figures[1:]]
    return [figures[0].moved(0.0, value), *moved]


def _reach(values: Any) -> float:
    """Half the width of the 95% interval on their mean."""
    count = len(values)
    return student_t(count - 1) * float(values.std(ddof=1)) / sqrt(count) if count > 1 else inf


def weighed(move: Move, own: Any, best: Any, playouts: int, beside: Any = None) -> Weighed:
    """From the measures of a move and of the `best`, on the same worlds.

    A move that dropped out early met other worlds, which may have been good or bad ones. The best
    move's results `beside` it show which, and that luck is taken out by regression.
    """
    mean = own.mean(axis=0)
    if beside is None:
        span, lead_span = _reach(own[:, VALUE]), _reach(own[:, LEAD])
        reach = _reach(best[:, VALUE] - own[:, VALUE])
    else:
        together = ((own - mean) * (beside - beside.mean(axis=0))).mean(axis=0)
        slope = np.clip(together / np.maximum(beside.var(axis=0), 1e-12), 0, 1)
        mean += slope * (best.mean(axis=0) - beside.mean(axis=0))
        apart = own - slope * beside
        span, lead_span, reach = (
            hypot(_reach(apart[:, column]), part * _reach(best[:, column]))
            for column, part in (
                (VALUE, slope[VALUE]),
                (LEAD, slope[LEAD]),
                (VALUE, 1 - slope[VALUE]),
            )
        )
    value, points, lead = mean[:WINS_HAND].tolist()
    wins_hand, wins_match, *facts = mean[WINS_HAND:].clip(0, 1).tolist()
    loss, reach = round(float(best[:, VALUE].mean()) - value, 9), round(reach, 9)
    return Weighed(
        move, points, lead, lead - lead_span, lead + lead_span, loss, loss - reach, loss + reach,
        wins_hand, wins_match, playouts, value, value - span, value + span, *facts,
    )  # fmt: skip
