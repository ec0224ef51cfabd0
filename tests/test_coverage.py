"""A 95% interval holds the truth 95 times in 100. These are the hardest cases of the full study."""

from functools import partial

import numpy as np
import pytest

from benchmarks.coverage_study import (
    change_interval,
    coverage,
    least_coverage_of_a_chance,
    margin_interval,
)
from rummylab.intervals import mean, mean_within

TRIALS = 300
ENOUGH = 0.93  # 95%, less the luck of so few trials


def rarely(rare, usual, in_1000):
    return np.array([rare] * in_1000 + [usual] * (1000 - in_1000), dtype=float)


def test_the_study_sees_an_interval_that_misses():
    pool = rarely(25, 0, 5)
    assert coverage(mean, pool, pool.mean(), 100, TRIALS)[0] < 0.5


@pytest.mark.parametrize("size", [1, 2, 10, 100, 2000])
def test_every_chance_is_covered(size):
    assert least_coverage_of_a_chance(size) > 0.945


@pytest.mark.parametrize("size", [10, 200])
@pytest.mark.parametrize("in_1000", [2, 20, 50, 500])
def test_an_experiment_covers_a_change_however_rare(in_1000, size):
    pairs = rarely([[200, 10], [231, 10]], [[120, 8], [120, 8]], in_1000)
    (old_top, old_bottom), (new_top, new_bottom) = pairs.sum(axis=0)
    truth = new_top / new_bottom - old_top / old_bottom
    held, given = coverage(change_interval, pairs, truth, size, TRIALS)
    assert held > ENOUGH
    assert given == 1 or in_1000 * size < 20_000  # withholding every interval would not do


@pytest.mark.parametrize("size", [2, 10, 100])
@pytest.mark.parametrize(
    ("pool", "most"),
    [(rarely(1, 0.5, 30), 1), (rarely(0, 1, 100), 1), (rarely(10, 80, 30), 80)],
    ids=["nearly equal bots", "a rare upset", "scores that are mostly the cap"],
)
def test_a_win_rate_and_a_mean_score_are_covered(pool, most, size):
    assert coverage(partial(mean_within, 0, most), pool, pool.mean(), size, TRIALS)[0] > ENOUGH


def test_a_margin_is_covered_when_every_hand_is_won_by_the_same_points():
    hands = np.random.default_rng(1).choice([20.0, -20.0], (1000, 6), p=[0.7, 0.3])
    assert coverage(margin_interval, hands, hands.mean(), 1, TRIALS)[0] > ENOUGH
