"""From the losses of single decisions to an error rate, its interval and its grade."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Mapping
from itertools import accumulate, pairwise

import pandas as pd

from rummylab.intervals import Estimate, mean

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
    """One hand's decisions share its cards, so the hand is the unit of evidence.

    Most points go in rare blunders, and a log that has missed them looks steadier than it is. So
    each end of the interval allows for one more hand, further out than any so far.
    """
    if decisions.empty:
        return Estimate(math.nan, math.nan, math.nan)
    rate, by_hand = float(decisions[column].mean()), decisions.groupby(HAND)[column]
    hands, largest = by_hand.ngroups, float(decisions[column].abs().max())
    if hands == 1 or not largest:
        return Estimate(rate, -math.inf, math.inf)
    beyond_the_rate = by_hand.sum() - rate * by_hand.size()
    unmet = max(beyond_the_rate.abs().max(), largest) * min(1 + 4 / hands, 2)
    low, high = mean([*beyond_the_rate, -unmet]).low, mean([*beyond_the_rate, unmet]).high
    in_a_hand = len(decisions) / hands
    return Estimate(rate, rate + low / in_a_hand, rate + high / in_a_hand)


def grade_of(error_rate: float, bots: Mapping[str, float]) -> str:
    """The nearest of the three `bots`, by their error rates, or of two steps between them."""
    # In a short log, noise can put the bots out of order.
    expert, simple, random = accumulate((bots["expert"], bots["simple"], bots["random"]), max)
    # The random bot loses many times what the simple one does, so halfway would be too lenient.
    levels = expert, (expert + simple) / 2, simple, simple + (random - simple) / 4, random
    borders = [(better + worse) / 2 for better, worse in pairwise(levels)]
    return GRADES[bisect_left(borders, error_rate)]
