"""How likely hands are: counted exactly where that can be done, or else simulated.

Every result has a DataFrame as `.frame`, and a `.plot()`. Intervals are 95%.
"""

from rummylab.odds.contracts import contract_chances
from rummylab.odds.jokers import joker_worth
from rummylab.odds.pure_runs import pure_run_chance
from rummylab.odds.scores import exact_deadwood, score_distribution

__all__ = [
    "contract_chances",
    "exact_deadwood",
    "joker_worth",
    "pure_run_chance",
    "score_distribution",
]
