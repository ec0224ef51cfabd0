"""95% intervals for a proportion and for a mean. benchmarks/coverage_study.py tries them."""

import math
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Estimate(NamedTuple):
    """A value and its 95% interval. A format applies to all three: f"{estimate:.1%}"."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        value, low, high = (format(number, spec or ".4g") for number in self)
        return f"{value} ({low} to {high})"

    def __repr__(self) -> str:
        return format(self)


def proportion(successes: float, trials: float) -> Estimate:
    """Wilson's interval, with each end taken half a success further out.

    Counts move in whole steps. Without the half, a rare event's interval misses one time in six.
    With no trials it is 0 to 1.
    """
    if not trials:
        return Estimate(math.nan, 0.0, 1.0)
    low = _wilson(successes - 0.5, trials, -Z) if successes > 0.5 else 0.0
    high = _wilson(successes + 0.5, trials, Z) if successes < trials - 0.5 else 1.0
    return Estimate(float(successes / trials), low, high)


def _wilson(successes: float, trials: float, z: float) -> float:
    """The chance that lies `z` of its own standard errors from the share that was seen."""
    share, trials = float(successes / trials), float(trials)
    reach = z * math.sqrt(share * (1 - share) / trials + (z / trials) ** 2 / 4)
    return (share + z * z / trials / 2 + reach) / (1 + z * z / trials)


def mean(values: ArrayLike, counts: ArrayLike | None = None) -> Estimate:
    """Student's interval, for values seen once each or `counts` times each.

    One value shows no spread, so its interval has no ends. It suits many values with no rare
    large ones among them. For any others, use `mean_within`.
    """
    sample = np.asarray(values, dtype=float)
    weights = np.ones_like(sample) if counts is None else np.asarray(counts, dtype=float)
    size = int(weights.sum())
    centre = float((sample * weights).sum() / size) if size else math.nan
    if size < 2:
        return Estimate(centre, -math.inf, math.inf)
    variance = float(((sample - centre) ** 2 * weights).sum()) / (size - 1)
    reach = student_t(size - 1) * math.sqrt(variance / size)
    return Estimate(centre, centre - reach, centre + reach)


def mean_within(
    least: float, most: float, values: ArrayLike, counts: ArrayLike | None = None
) -> Estimate:
    """The mean of values that may lie anywhere from `least` to `most`.

    A sample that has missed a rare value looks steadier than it is. So each end is Student's for
    the sample with one value more, as far out on that side as a value can be.
    """
    sample = np.asarray(values, dtype=float)
    weights = np.ones_like(sample) if counts is None else np.asarray(counts, dtype=float)
    low = mean(np.append(sample, least), np.append(weights, 1)).low
    high = mean(np.append(sample, most), np.append(weights, 1)).high
    return Estimate(mean(sample, weights).value, float(max(least, low)), float(min(most, high)))


def mean_difference(differences: ArrayLike) -> Estimate:
    """The mean of differences with no known limit, such as one player's points less another's.

    The next is taken to be as large as the largest so far, in either direction, from zero or from
    the mean. If all are zero, nothing says how large one can be, and the interval has no ends.
    """
    sample = np.asarray(differences, dtype=float)
    centre, largest = mean(sample).value, float(np.abs(sample).max(initial=0))
    if not largest:
        return Estimate(centre, -math.inf, math.inf)
    return mean_within(min(centre, 0) - largest, max(centre, 0) + largest, sample)


@cache
def student_t(freedom: int) -> float:
    """How many standard errors a 95% interval reaches, given its degrees of freedom."""
    if freedom > 300:  # Fisher's expansion in 1 / freedom is by now good to six places
        return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < CONFIDENCE else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _within(angle: float, freedom: int) -> float:
    """The chance that |t| is under sqrt(freedom) * tan(angle), as a finite series."""
    odd = freedom % 2
    term, series = math.cos(angle) ** odd, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (angle + series) * 2 / math.pi if odd else series
