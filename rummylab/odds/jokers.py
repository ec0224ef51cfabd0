"""What a wild card is worth, in points off a dealt hand's score."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rummylab import intervals
from rummylab.errors import RulesError
from rummylab.intervals import Estimate
from rummylab.odds.batch import pack_and_hand_size, score_hands
from rummylab.odds.result import Odds, error_bars
from rummylab.odds.samples import Sample, hands_of
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_WILDS = 4
_SCORE, _SAVING = ["score", "low", "high"], ["saving", "saving_low", "saving_high"]


@dataclass(frozen=True, eq=False, repr=False)
class JokerWorth(Odds):
    """`frame` has a row for each number of wild cards: the mean score, and what the last saved."""

    @property
    def first(self) -> Estimate:
        """The points that one wild card saves a hand that had none."""
        return self._estimates(_SAVING)[1]

    def _estimates(self, columns: list[str]) -> list[Estimate]:
        return [Estimate(*row) for row in self.frame[columns].to_numpy().tolist()]

    def _summary(self) -> pd.DataFrame:
        savings = [f"{saving:.1f}" for saving in self._estimates(_SAVING)[1:]]
        scores = [f"{score:.1f}" for score in self._estimates(_SCORE)]
        return pd.DataFrame(
            {"wild cards": self.frame.index, "mean score": scores, "last one saves": ["", *savings]}
        )

    def _draw(self, axes: Axes) -> None:
        frame = self.frame
        bars = axes.bar(frame.index, frame["score"], 0.6, yerr=error_bars(frame, "score"))
        changes = [f"{-saving:+.1f}".replace("-", "−") for saving in frame["saving"].iloc[1:]]
        axes.bar_label(bars, ["", *changes], padding=3)
        axes.margins(y=0.1)
        axes.set_xticks(frame.index)
        axes.set(xlabel="Wild cards in the hand", ylabel="Mean score of the best arrangement")


def joker_worth(
    variant: str | Rules = "indian",
    hands: int = 50_000,
    seed: int | None = None,
    *,
    wild: object = None,
    step: int | None = None,
    cards: int | None = None,
    players: int | None = None,
) -> JokerWorth:
    """Deal hands with no wild card, and swap their cards for wild ones, one at a time.

    Each saving compares a hand with itself before the swap, which keeps its interval narrow.

    `variant` is a name or a `Rules`. `hands` is how many deals to simulate, and the same `seed`
    gives the same ones. `wild` fixes the open joker, which each deal otherwise turns for itself.
    `step` picks the contract. `players` sets the pack and the hand size, by default for the
    smallest table, and `cards` sets another hand size.
    """
    rules = rules_of(variant).with_wild(wild)
    pack, size = pack_and_hand_size(rules, players, step, cards)
    sample = Sample(rules, pack, hands, seed)
    wilds = min(sum(deal.wild[card] for card in rest) for deal, rest, _ in sample.open_jokers())
    if not wilds:
        raise RulesError(
            f"{rules.title} has no wild cards. To try some, use "
            f"variant({rules.base!r}, jokers_per_pack=2)."
        )
    most = min(wilds, size, MOST_WILDS)
    scores: dict[int, Counter[int]] = defaultdict(Counter)
    savings: dict[int, Counter[int]] = defaultdict(Counter)
    for batch in sample:
        is_wild = batch.rules.wild
        plain = batch.deal(size, [card for card in batch.pack if not is_wild[card]])
        jokers = batch.deal(most, [card for card in batch.pack if is_wild[card]])
        before = None
        for held in range(most + 1):
            after = score_hands(
                np.hstack([jokers[:, :held], plain[:, held:]]), batch.rules, step=step
            )
            scores[held].update(after.tolist())
            if before is not None:
                savings[held].update((before - after).tolist())
            before = after
    top = sample.highest_score(size)
    rows = [(*_mean(scores[n], 0, top), *_mean(savings[n], -top, top)) for n in range(most + 1)]
    frame = pd.DataFrame(rows, columns=_SCORE + _SAVING).rename_axis("wilds")
    title = f"What a wild card is worth: {hands_of(rules, size, step)}"
    return JokerWorth(title, str(sample), frame)


def _mean(counts: Counter[int], least: int, most: int) -> Estimate:
    if not counts:
        return Estimate(math.nan, math.nan, math.nan)
    return intervals.mean_within(least, most, list(counts), list(counts.values()))
