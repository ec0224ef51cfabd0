"""How often a dealt hand has each score."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from math import comb
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rummylab import intervals
from rummylab.errors import RulesError, whole_number
from rummylab.intervals import Estimate
from rummylab.long_work.progress import progress
from rummylab.long_work.threads import in_threads, thread_count
from rummylab.odds.batch import pack_and_hand_size, score_hands
from rummylab.odds.result import Odds, as_percentages, error_bars
from rummylab.odds.samples import Sample, hands_of
from rummylab.optimiser.compiled import has_table
from rummylab.optimiser.compiled.every_hand import counting_tasks
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: Each further card multiplies the hands to count by three or more.
MOST_COUNTED = 13


@dataclass(frozen=True, eq=False, repr=False)
class ScoreDistribution(Odds):
    """`frame` has a row for each score that occurs: hands, chance, low, high and at_most."""

    exact: bool  # if so, every interval is a single point
    marks: tuple[int, ...]  # the scores that the summary speaks of
    highest: int  # no hand can score more

    @property
    def hands(self) -> int:
        return int(self.frame["hands"].sum())

    @property
    def mean(self) -> Estimate:
        found = intervals.mean_within(0, self.highest, self.frame.index, self.frame["hands"])
        return Estimate(*[found.value] * 3) if self.exact else found

    def count(self, at_most: int) -> int:
        """How many of the hands score `at_most` or less."""
        within = self.frame.index <= whole_number(at_most, "at_most")
        return int(self.frame["hands"][within].sum())

    def chance(self, at_most: int) -> Estimate:
        """The chance of scoring `at_most` or less."""
        return _share(self.count(at_most), self.hands, self.exact)

    def _summary(self) -> pd.DataFrame:
        mean = f"{self.mean.value:.4f}" if self.exact else f"{self.mean:.2f}"
        rows = [("mean", mean, "")]
        for mark in self.marks:
            count, chance = self.count(mark), self.chance(mark)
            decimals = 0 if self.hands > 100 * count else 1
            odds = f"1 in {self.hands / count:,.{decimals}f}" if count else "never"
            name = f"{mark} or less" if mark else "0"
            rows.append((name, odds if self.exact else f"{chance:.3%}", f"{count:,}"))
        return pd.DataFrame(rows, columns=["score", "value", "hands"])

    def _draw(self, axes: Axes) -> None:
        frame, mean = self.frame, self.mean.value
        errors = None if self.exact else error_bars(frame, "chance")
        axes.bar(frame.index, frame["chance"], 1.0, yerr=errors, error_kw={"elinewidth": 0.6})
        axes.axvline(mean, color="C1", linestyle="--", ymax=0.88, label=f"mean {mean:.1f}")
        axes.set_xlabel("Score of the best arrangement")
        as_percentages(axes, "Share of hands")
        tallest, *others = frame["chance"].nlargest(2)
        # One tall bar, as at Indian Rummy's cap, would flatten the rest.
        if others and tallest > 5 * others[0]:
            score, top = frame.index[int(frame["chance"].argmax())], 1.4 * others[0]
            axes.set_ylim(top=top)
            note = f"{tallest:.1%} score {score} (off the chart)"
            axes.annotate(note, (float(score), top), (-8, -14), "data", "offset points", ha="right")
        axes.legend(frameon=False, loc="upper left")


def score_distribution(
    variant: str | Rules,
    hands: int = 100_000,
    seed: int | None = None,
    *,
    wild: object = None,
    step: int | None = None,
    cards: int | None = None,
    players: int | None = None,
) -> ScoreDistribution:
    """The least scores of simulated deals.

    `variant` is a name or a `Rules`. `hands` is how many deals to simulate, and the same `seed`
    gives the same ones. `wild` fixes the open joker, which each deal otherwise turns for itself.
    `step` picks the contract. `players` sets the pack and the hand size, by default for the
    smallest table, and `cards` sets another hand size.
    """
    rules = rules_of(variant).with_wild(wild)
    pack, size = pack_and_hand_size(rules, players, step, cards)
    sample = Sample(rules, pack, hands, seed)
    counts: Counter[int] = Counter()
    for batch in sample:
        counts.update(score_hands(batch.deal(size), batch.rules, step=step).tolist())
    title = f"Scores as dealt: {hands_of(rules, size, step)}"
    frame, highest = _frame(counts, False), sample.highest_score(size)
    return ScoreDistribution(title, str(sample), frame, False, _marks(rules), highest)


def exact_deadwood(
    variant: str | Rules = "gin", *, cards: int | None = None, jobs: int | None = -1
) -> ScoreDistribution:
    """The scores of every hand that can be dealt, for one pack with no wild cards.

    `variant` is a name or a `Rules`. `cards` is the hand size, by default that dealt. `jobs` is
    the number of threads, or -1 for every core.
    """
    rules, threads = rules_of(variant), thread_count(jobs)
    _, size = pack_and_hand_size(rules, None, None, cards)
    if not has_table(rules, size) or rules.deal.open_joker or size > MOST_COUNTED:
        raise RulesError(
            f"Every hand can be counted only as in Gin: one pack, no wild cards, no show, sets of "
            f"three or four, and up to {MOST_COUNTED} cards. For {hands_of(rules, size)}, use "
            "score_distribution."
        )
    counts = np.zeros(size * max(rules.values) + 1, np.int64)
    with progress(comb(52, size), "Counting") as advance:
        for found in in_threads(counting_tasks(rules, size), threads):
            counts += found
            advance(int(found.sum()))
    frame = _frame(+Counter(dict(enumerate(counts.tolist()))), True)
    title, basis = f"Deadwood as dealt: {hands_of(rules, size)}", f"All {counts.sum():,} hands"
    return ScoreDistribution(title, basis, frame, True, _marks(rules), len(counts) - 1)


def _marks(rules: Rules) -> tuple[int, ...]:
    good = rules.finish.knock_limit if rules.finish.ending == "knock" else 20
    return tuple(sorted({0, good, 40}))


def _share(count: int, hands: int, exact: bool) -> Estimate:
    return Estimate(*[count / hands] * 3) if exact else intervals.proportion(count, hands)


def _frame(counts: Counter[int], exact: bool) -> pd.DataFrame:
    hands = counts.total()
    rows = [(score, n, *_share(n, hands, exact)) for score, n in sorted(counts.items())]
    frame = pd.DataFrame(rows, columns=["score", "hands", "chance", "low", "high"])
    return frame.assign(at_most=frame["hands"].cumsum() / hands).set_index("score")
