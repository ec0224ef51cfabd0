import math

import pytest
from scipy import stats

from rummylab.intervals import (
    Estimate,
    mean,
    mean_difference,
    mean_within,
    proportion,
    student_t,
)


@pytest.mark.parametrize(("successes", "trials"), [(0, 10), (1, 1), (3, 7), (465, 611), (9, 10**6)])
def test_a_proportion_has_wilsons_corrected_interval(successes, trials):
    expected = stats.binomtest(successes, trials).proportion_ci(method="wilsoncc")
    assert proportion(successes, trials) == pytest.approx((successes / trials, *expected))


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 9, 30, 299, 300, 301, 10**6])
def test_students_t_agrees_with_scipy(freedom):
    assert student_t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-6)


def test_a_mean_has_students_interval_from_values_or_from_counts():
    values = [3, 3, 3, 10, 25, 25]
    expected = (11.5, *stats.ttest_1samp(values, 0).confidence_interval())
    assert mean(values) == pytest.approx(expected)
    assert mean([3, 10, 25], counts=[3, 1, 2]) == pytest.approx(expected)


def test_too_little_data_rules_nothing_out():
    assert proportion(0, 0)[1:] == (0, 1)
    assert mean([4]) == (4, -math.inf, math.inf)
    assert math.isnan(mean([]).value)


def test_values_that_all_agree_do_not_make_an_interval_of_no_width():
    assert mean_difference([0] * 50) == (0, -math.inf, math.inf)
    same = mean_difference([20] * 50)
    assert 0 < same.low < 20 < same.high
    capped = mean_within(0, 80, [80], counts=[50])
    assert 70 < capped.low < capped.value == capped.high == 80


def test_with_many_values_the_allowance_for_a_missed_one_fades():
    values, counts = [3, 10, 25], [30_000, 10_000, 20_000]
    assert mean_within(0, 100, values, counts) == pytest.approx(mean(values, counts), abs=0.005)


def test_a_format_applies_to_the_whole_estimate():
    assert f"{Estimate(0.5, 0.25, 0.75):.0%}" == "50% (25% to 75%)"
