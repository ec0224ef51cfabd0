"""What a hand's result is worth to each seat. The expert and every analysis pursue this `value`.

In a single deal it is the chips won or paid where the winner collects, and otherwise the lead. In
a match it is the chance of winning that match (`match_chance.py`), put on the scale of points: over
typical hands it has the mean and the standard deviation that the lead has.
"""

from __future__ import annotations

from functools import cache, cached_property
from typing import Any

import numpy as np

from rummylab.engine.standings import Standings
from rummylab.playouts.match_chance import fill_chances, fitted_weights, seat_in_turn, sheets_of
from rummylab.playouts.state import (
    DOWN,
    ENDING,
    NOBODY,
    RESULT_SIZE,
    STAKES,
    WINNER,
    Ending,
)
from rummylab.rules import Rules

#: How many typical hands set the scale of a value.
TYPICAL = 64
#: Where a hand moves the match's chance by less than this, its points count for less. The second
#: is for a last hand, in which a rare comeback would otherwise be worth thousands.
LEAST_SWING, LEAST_SWING_AT_THE_END = 0.015, 0.1
#: A small and a large result, as multiples of the usual one.
SMALL, LARGE = 0.35, 2.0
#: `Stakes.features` where every point is worth the same.
PLAIN_STAKES = (0.3, 1.6, -0.3, -1.6, -0.1, -0.7)
#: The result of a hand that scores nothing.
NO_HAND = np.zeros(RESULT_SIZE, np.int32)
NO_HAND[[WINNER, ENDING]] = NOBODY, Ending.VOID


class MatchModel:
    """How matches go under some rules, from a `sample` of whole hands' results, step by step."""

    def __init__(self, rules: Rules, seats: int, sample: Any) -> None:
        sample = np.ascontiguousarray(sample).reshape(-1, RESULT_SIZE)
        self.rules, self.seats, self.sample = rules, seats, sample
        #: The standard deviation of a seat's points in a hand, and of its value.
        self.spread = round(max(float(sample[:, :seats].std()), 1), 3)
        self.unit = round(max(float(in_points(rules, (True,) * seats, sample).std()), 1), 3)
        self.probes = cache(self._probes)

    @cached_property
    def weights(self) -> Any:
        return fitted_weights(self.rules, self.seats, self.spread, self.sample)

    def _probes(self, playing: tuple[bool, ...]) -> tuple[Any, int, Any]:
        """Results to value: first so many typical ones, and then those of the `Stakes.features`.

        The last array says, by seat and feature, how much each result counts towards it.
        """
        rules, seats = self.rules, [seat for seat, still_in in enumerate(playing) if still_in]
        before = Standings.start(self.seats)._replace(playing=playing)
        typical = np.zeros((TYPICAL // len(seats) * len(seats), RESULT_SIZE), np.int32)
        seat_in_turn(sheets_of(rules, before, 1, 0)[0], self.sample, typical)
        won = self.sample[:, WINNER, None] == np.arange(self.seats)
        decided, points = won.any(axis=1), self.sample[:, : self.seats]
        usual = [
            points[each].mean() if each.any() else 0 for each in (won, ~won & decided[:, None])
        ]
        scoring = rules.scoring  # in a show, the large loss is the most that one can pay
        costs = scoring.cap or sum(rules.rank_values) * 2, scoring.first_drop, scoring.middle_drop

        def result(winner: int, times: float, seat: int, pays: int | None = None) -> list[int]:
            row = [0] * RESULT_SIZE
            for each in seats:
                scale = times if each in (seat, winner) or seat == winner else 1
                row[each] = round(usual[each != winner] * scale)
            row[seat] = row[seat] if pays is None else pays
            row[WINNER], row[ENDING] = winner, Ending.OUT
            row[DOWN] = 1 << winner | (1 << seat if times == SMALL else 0)
            return row

        rows, groups = [], []
        for seat in seats:
            others = [other for other in seats if other != seat]
            cases = [[result(seat, times, seat)] for times in (SMALL, LARGE)]
            cases += [[result(other, times, seat) for other in others] for times in (SMALL, LARGE)]
            if rules.finish.ending == "show":
                cases[3:] = [[result(other, 1, seat, cost) for other in others] for cost in costs]
            for feature, case in enumerate(cases):
                rows += case
                groups += [(seat, feature, 1 / len(case))] * len(case)
        shares = np.zeros((self.seats, STAKES, len(rows)))
        for row, (seat, feature, share) in enumerate(groups):
            shares[seat, feature, row] = share
        return np.concatenate([typical, np.array(rows, np.int32)]), len(typical), shares


def leads(rules: Rules, playing: tuple[bool, ...], results: Any) -> Any:
    """By result and seat, how many points better it did than the others, on average."""
    points, count = results[..., : len(playing)], sum(playing)
    others = (points.sum(axis=-1, keepdims=True) - points) / (count - 1)
    return (others - points if rules.lowest_wins else points - others) * np.array(playing)


def is_one_deal(rules: Rules) -> bool:
    return rules.match.format == "points" and rules.match.deals == 1


def in_points(rules: Rules, playing: tuple[bool, ...], results: Any) -> Any:
    """The chips where the winner of a single deal collects them, and otherwise the lead."""
    if not (is_one_deal(rules) and rules.finish.ending == "show"):
        return leads(rules, playing, results)
    paid, won = results[:, : len(playing)], results[:, WINNER, None] == np.arange(len(playing))
    return won * paid.sum(axis=1, keepdims=True) - paid.astype(float)


class Stakes:
    """What one hand is played for. Each method takes rows of results, and answers by seat."""

    def __init__(self, model: MatchModel, before: Standings) -> None:
        self._model, self._before = model, before

    def leads(self, results: Any) -> Any:
        return leads(self._model.rules, self._before.playing, results)

    def chances(self, results: Any) -> Any:
        """Of going on to win the match."""
        chances = np.empty((len(results), self._model.seats))
        fill_chances(
            self._sheets[0], self._sheets.copy()[1], np.ascontiguousarray(results), chances
        )
        return chances

    def values(self, results: Any) -> Any:
        rules = self._model.rules
        if is_one_deal(rules) or rules.scores_three_games:  # Hollywood is won on its games' sum
            return in_points(rules, self._before.playing, results)
        scale, zero = self._scale
        return self.chances(results) * scale + zero

    @property
    def features(self) -> Any:
        """By seat, the value of a small and a large win and loss, and of each drop."""
        results, typical, shares = self._model.probes(self._before.playing)
        values = self.values(results[typical:]).T[:, :, None]
        return (shares @ values / self._model.unit)[:, :, 0].clip(-4, 4).round(3)

    @cached_property
    def _sheets(self) -> Any:
        model = self._model
        return sheets_of(model.rules, self._before, model.spread, model.weights)

    @cached_property
    def _scale(self) -> tuple[Any, Any]:
        results, typical, _ = self._model.probes(self._before.playing)
        chances, sheet = self.chances(results[:typical]), self._sheets[0]
        last = min(sheet["to_score"], sheet["to_deal"]) == 1
        swing = chances.std(axis=0).clip(LEAST_SWING_AT_THE_END if last else LEAST_SWING)
        scale = (self.leads(results[:typical]).std(axis=0) / swing).round(6)
        return scale, (-chances.mean(axis=0) * scale).round(6)
