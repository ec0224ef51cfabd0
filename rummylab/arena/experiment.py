"""What a house rule does to the game, measured on the same deals."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rummylab.arena.simulation import MOST_MATCHES, Bots, faultless, first_fixture, play_all
from rummylab.engine import DEALT_AGAIN, HandRecord, Record, Result, read_seed
from rummylab.errors import RummyError, whole_number
from rummylab.intervals import mean_difference
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of

#: For each measure, what a hand adds to the top and to the bottom of its ratio.
MEASURES: dict[str, Callable[[HandRecord, Result], tuple[float, float]]] = {
    "hands a match": lambda hand, result: (1, hand.before.hands_dealt == 0),
    "turns a hand": lambda hand, result: (hand.events[-1].turn, 1),
    "points a hand": lambda hand, result: (sum(result.points), 1),
    "share of hands dealt again": lambda hand, result: (result.ending in DEALT_AGAIN, 1),
    "share of wins for the first to play": lambda hand, result: (
        result.winner == hand.position.mover,
        result.winner is not None,
    ),
    "share of wins for the dealer": lambda hand, result: (
        result.winner == hand.position.dealer,
        result.winner is not None,
    ),
}
#: Fewer pairs that differ say too little about how large a difference can be.
FEWEST_DIFFERING = 5


def experiment(
    before: str | Rules,
    after: str | Rules,
    bots: Bots | None = None,
    *,
    matches: int = 200,
    seed: int | None = None,
    jobs: int | None = None,
) -> pd.DataFrame:
    """Hand length, scores and seat advantage under two sets of rules, and the change.

    The same `bots`, by default `simple`, play so many `matches` under the rules `before` and
    `after`, from the same shuffles. `seed` fixes those, and `jobs` is the number of workers, or -1
    for one on each core. The columns `low` and `high` are the change's 95% interval: if it holds
    0, these matches show no difference. `differed` is how many of the `pairs` of matches came out
    differently in that row. With under five, the interval has no ends: play more matches.
    """
    rule_sets, seed = [rules_of(before), rules_of(after)], read_seed(seed)
    if bots is None:
        bots = ["simple"] * max(rules.deal.min_players for rules in rule_sets)
    firsts = [first_fixture(rules, bots, seed) for rules in rule_sets]
    count = whole_number(matches, "matches", 2, MOST_MATCHES)
    fixtures = (first._replace(number=n) for n in range(1, count + 1) for first in firsts)
    tallies = play_all(
        fixtures, 2 * count, jobs, "Experiment", summary=lambda match: tally(*faultless([match]))
    )
    pairs = len(tallies) // 2
    if not pairs:
        raise RummyError("The experiment was stopped before any deal was played both ways.")
    old, new = np.array(tallies[0 : 2 * pairs : 2]), np.array(tallies[1 : 2 * pairs : 2])
    rows = [(*change(old[:, row], new[:, row]), pairs) for row in range(len(MEASURES))]
    columns = ["before", "after", "change", "low", "high", "differed", "pairs"]
    return pd.DataFrame(rows, index=list(MEASURES), columns=columns)


def tally(record: Record) -> NDArray[np.float64]:
    """A row for each measure: what the match adds to the top and to the bottom of its ratio."""
    hands = [(hand, hand.result) for hand in record.hands if hand.result]
    counts = [[count(hand, result) for count in MEASURES.values()] for hand, result in hands]
    return np.array(counts, dtype=float).sum(axis=0)  # type: ignore[no-any-return]


def change(
    old: NDArray[np.float64], new: NDArray[np.float64]
) -> tuple[float, float, float, float, float, int]:
    """One measure's before, after, change, low, high and differed, from each match's tally."""
    (before, old_pulls), (after, new_pulls) = _ratio(old), _ratio(new)
    # Multiplied out, since a bottom may be 0. No hand in five is the same share as none in six.
    differed = int((old[:, 0] * new[:, 1] != new[:, 0] * old[:, 1]).sum())
    low, high = -math.inf, math.inf
    if differed >= FEWEST_DIFFERING:
        _, low, high = mean_difference(after - before + new_pulls - old_pulls)
    return before, after, after - before, low, high, differed


def _ratio(tallies: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
    """The measure over all matches, and how far each match pulls it (the delta method)."""
    top, bottom = tallies.T
    if not bottom.any():
        return math.nan, top
    ratio = float(top.sum() / bottom.sum())
    return ratio, (top - ratio * bottom) / bottom.mean()
