"""The optimiser's scores for whole arrays of hands, in machine code.

Nothing here checks its input: `score_hands` does.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rummylab.optimiser.compiled import any_melds, contracts, one_pack
from rummylab.optimiser.compiled.records import CANDIDATE, HAND, rules_record
from rummylab.rules import Rules
from rummylab.rules.contracts import Contract

#: The table's ways to choose sets multiply by six with every four cards.
TABLE_CARDS = 20
#: How many candidates a list holds. A hand that has more is scored again with a longer list.
FIRST_LIST = 1 << 12


class CompiledSearch(NamedTuple):
    #: Takes uint8 hands and fills in their int64 scores. Threads may call it at once.
    fill: Callable[[Any, Any], None]
    #: How many hands make a call worth its cost, yet short enough to wait for.
    block: int


def has_table(rules: Rules, size: int) -> bool:
    """Whether hands with no contract can be scored from a table of suits."""
    no_wilds = not rules.deal.jokers_per_pack and not any(rules.wild[:52])
    sets_of_three_or_four = rules.melds.min_set == 3 and rules.melds.max_set != 3
    simple = no_wilds and sets_of_three_or_four and rules.finish.ending != "show"
    return simple and rules.most_packs == 1 and size <= TABLE_CARDS


def search_for(rules: Rules, contract: Contract | None, size: int) -> CompiledSearch:
    """The search that suits these rules and hands of this size."""
    if not contract and has_table(rules, size):
        from_table = partial(one_pack.score_rows, rules=rules)
        return CompiledSearch(from_table, 1 << (17 if size < 15 else 12))

    score_rows = contracts.score_rows if contract else any_melds.score_rows
    record = rules_record(rules, contract)

    def fill(hands: Any, scores: Any, melds: int = FIRST_LIST) -> None:
        score_rows(hands, scores, record, np.zeros(1, HAND)[0], np.empty(melds, CANDIDATE))
        overflowed = np.flatnonzero(scores < 0)
        if len(overflowed):
            again = scores[overflowed]
            fill(hands[overflowed], again, 8 * melds)
            scores[overflowed] = again

    return CompiledSearch(fill, 4096 if size <= 17 else 512 if size <= 22 else 32)
