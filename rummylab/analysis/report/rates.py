"""From the losses of single decisions to an error rate, its interval and its grade."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from itertools import accumulate, pairwise

import pandas as pd

from rummylab.intervals import Estimate, Z

GRADES = ("expert", "above simple", "simple", "below simple", "random")
#: The columns that name a hand.
HAND = ["match", "hand"]


def rate_of(decisions: pd.DataFrame, column: str = "loss") -> Estimate:
    """The mean loss of these `decisions`."""
    # No move is better than the best, so a total below zero is noise.
    return Estimate(*(0.0 if end <= 0 else end for end in _signed_rate(decisions, column)))


def change_between(earlier: pd.DataFrame, later: pd.DataFrame) -> Estimate:
    """The error rate of the `later` decisions, less that of the `earlier`."""
    before, after = _signed_rate(earlier, "loss"), _signed_rate(later, "loss")
    gap = after.value - before.value
    down = math.hypot(after.value - after.low, before.high - before.value)
    up = math.hypot(after.high - after.value, before.value - before.low)
    return Estimate(gap, gap - down, gap + up)


def _signed_rate(decisions: pd.DataFrame, column: str) -> Estimate:
    """With a gamma interval, as Fay and Feuer give for a sum of rare events of unequal weight.

    Most points go in rare blunders, and a log that has missed them looks steadier than it is. So
    the high end allows for one more, as large as a random move's mean loss or half the worst seen.
    """
    if decisions.empty:
        return Estimate(math.nan, math.nan, math.nan)
    losses, by_hand = decisions[column], decisions.groupby(HAND)[column]
    rate, count = float(losses.mean()), len(losses)
    if by_hand.ngroups == 1:
        return Estimate(rate, -math.inf, math.inf)
    # One hand's decisions share its cards, which may spread the totals further than chance would.
    totals = by_hand.sum() - rate * by_hand.size()
    variance = max(totals.var() * by_hand.ngroups, losses.var() * count) / count**2
    at_random = decisions["random"][decisions["random"] > 0]
    unmet = max(losses.abs().max() / 2, at_random.mean() if len(at_random) else 1) / count
    low = rate - Z * math.sqrt(variance)
    return Estimate(
        rate,
        _gamma_quantile(rate, variance, -Z) if low > 0 else low,
        _gamma_quantile(max(rate, 0) + unmet, variance + unmet**2, Z),
    )


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """By Wilson and Hilferty's cube root, from the same quantile of the normal distribution."""
    spread = math.sqrt(variance) / (3 * mean)
    if spread > 0.5:  # the formula fails here, where the playouts' own noise is most of it
        return mean + 3 * z * mean * spread
    return float(mean * (1 - spread**2 + z * spread) ** 3)


def hands_to_settle(hands: int, width: float, wanted: float) -> int:
    """How many more hands would narrow an interval to the `wanted` width, rounded up to five."""
    return 5 * max(math.ceil(hands * ((width / wanted) ** 2 - 1) / 5), 1)


def grade_of(error_rate: float, bots: Mapping[str, float]) -> str:
    """The nearest of the three `bots`, by their error rates, or of two steps between them."""
    # In a short log, noise can put the bots out of order.
    expert, simple, random = accumulate((bots["expert"], bots["simple"], bots["random"]), max)
    # The random bot loses many times what the simple one does, so halfway would be too lenient.
    levels = expert, (expert + simple) / 2, simple, simple + (random - simple) / 4, random
    borders = [(better + worse) / 2 for better, worse in pairwise(levels)]
    return GRADES[bisect_left(borders, error_rate)]
