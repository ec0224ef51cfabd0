"""The chance of being dealt a run with no wild card standing in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import comb
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rummylab.cards import CARDS, Card
from rummylab.intervals import Estimate, proportion
from rummylab.melds.meld import can_be_natural
from rummylab.odds.batch import pack_and_hand_size
from rummylab.odds.result import Odds, as_percentages, error_bars
from rummylab.odds.samples import Sample, hands_of
from rummylab.optimiser import MAX_CARDS
from rummylab.optimiser.mask import HOLDING, run_holdings
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: The table goes on for so many cards past the deal.
FURTHER_CARDS = 10


@dataclass(frozen=True, eq=False, repr=False)
class PureRunChance(Odds):
    """`frame` has a row for each number of cards: exact, simulated, low and high."""

    cards: int

    @property
    def exact(self) -> float:
        return float(self.frame["exact"][self.cards])

    @property
    def simulated(self) -> Estimate:
        return Estimate(*(float(self.frame[c][self.cards]) for c in ("simulated", "low", "high")))

    def _summary(self) -> pd.DataFrame:
        return pd.DataFrame({"exact": [f"{self.exact:.3%}"], "simulated": f"{self.simulated:.2%}"})

    def _draw(self, axes: Axes) -> None:
        frame = self.frame
        axes.plot(frame.index, frame["exact"], label="exact")
        errors = error_bars(frame, "simulated")
        axes.errorbar(frame.index, frame["simulated"], errors, fmt=".", label="simulated")
        point, label = (self.cards, self.exact), f"{self.cards} cards: {self.exact:.1%}"
        axes.annotate(label, point, (8, -12), textcoords="offset points")
        axes.locator_params(axis="x", integer=True)
        axes.set_xlabel("Cards dealt")
        as_percentages(axes, "Chance of a pure run")
        axes.legend(frameon=False)


def pure_run_chance(
    variant: str | Rules = "indian",
    hands: int = 100_000,
    seed: int | None = None,
    *,
    cards: int | None = None,
    players: int | None = None,
) -> PureRunChance:
    """The chance that a deal holds a pure run, both counted and simulated.

    `variant` is a name or a `Rules`. `hands` is how many deals to simulate, and the same `seed`
    gives the same ones. `players` sets the pack and the hand size, by default for the smallest
    table, and `cards` sets another hand size.
    """
    rules = replace(rules_of(variant), open_rank=None)
    pack, size = pack_and_hand_size(rules, players, None, cards)
    most = min(size + FURTHER_CARDS, MAX_CARDS)
    sample = Sample(rules, pack, hands, seed)
    found = np.zeros(most + 1, np.int64)
    for batch in sample:
        table = _holds_run(batch.rules)
        # Each column is the hand so far, as a mask.
        held = np.bitwise_or.accumulate(np.int64(1) << batch.deal(most), axis=1)
        by_suit = [table[(held >> 13 * suit) & HOLDING] for suit in range(4)]
        found[1:] += np.any(by_suit, axis=0).sum(axis=0)
    exact = np.zeros(most + 1)
    for deal, rest, share in _cases(sample):
        runless = _runless(deal, rest, most)
        exact += [share * (1 - runless[n] / comb(len(rest), n)) for n in range(most + 1)]
    rows = [(n, exact[n], *proportion(found[n], sample.hands)) for n in range(1, most + 1)]
    frame = pd.DataFrame(rows, columns=["cards", "exact", "simulated", "low", "high"])
    title = f"Chance of a pure run: {hands_of(rules, size)}"
    return PureRunChance(title, str(sample), frame.set_index("cards"), size)


def _cases(sample: Sample) -> list[tuple[Rules, Sequence[Card], float]]:
    # An open joker whose rank may stand for itself is just one more card of the same shuffle.
    if sample.rules.melds.wilds_can_be_natural:
        return [(sample.rules, sample.pack, 1.0)]
    return sample.open_jokers()


def _holds_run(rules: Rules) -> NDArray[np.bool_]:
    """For each holding of one suit, a bit a rank, whether it holds a pure run."""
    holdings, found = np.arange(HOLDING + 1), np.zeros(HOLDING + 1, bool)
    natural = sum(1 << card for card in CARDS[:13] if can_be_natural(card, rules))
    for run in run_holdings(rules.melds.min_run, rules):
        found |= holdings & natural & run == run
    return found


def _runless(rules: Rules, pack: Sequence[Card], most: int) -> list[int]:
    """How many hands of each size, up to `most`, hold no pure run.

    In a polynomial, the coefficient of x**n counts the ways to take n cards. Suits are chosen
    apart from one another, so their polynomials multiply. With a huge number for x, Python's
    integers do the algebra exactly, and the coefficients are the digits.
    """
    x = 1 << len(pack)
    natural = [card for card in pack if can_be_natural(card, rules)]
    ranks = sum({1 << card.rank for card in natural})
    holdings = np.flatnonzero(~_holds_run(rules))
    ranks_held = Counter(np.bitwise_count(holdings[holdings & ranks == holdings]).tolist())
    some_copies = (1 + x) ** natural.count(natural[0]) - 1
    one_suit = sum(count * some_copies**held for held, count in ranks_held.items())
    ways = one_suit**4 * (1 + x) ** (len(pack) - len(natural))
    return [ways // x**size % x for size in range(most + 1)]
