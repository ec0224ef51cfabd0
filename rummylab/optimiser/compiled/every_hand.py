"""The deadwood of every hand that one pack can deal.

A hand is four holdings, one in each suit. Swapping suits changes no score, so only hands whose
holdings are in order are scored, and each counts for all the ways to give them out to the suits.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from rummylab.machine_code import Numbers, compiled, count_bits
from rummylab.optimiser.compiled.one_pack import CostTable, deadwood, room_for_ways, suit_table
from rummylab.optimiser.mask import HOLDING
from rummylab.rules import Rules

#: Every holding of one suit, the shortest first, and where those of each length start.
HOLDINGS = np.array(sorted(range(HOLDING + 1), key=int.bit_count), np.int64)
STARTS = np.searchsorted(np.bitwise_count(HOLDINGS), np.arange(15)).astype(np.int64)
SECOND_HOLDINGS_A_TASK = 32


@compiled
def _count(
    size: int, first: int, low: int, high: int, table: CostTable, ways: Numbers, counts: Numbers
) -> None:
    """Count the hands with this first holding, and a second from `low` up to `high`."""
    for second in range(low, high):
        for third in range(second, len(HOLDINGS)):
            three = HOLDINGS[first] | HOLDINGS[second] << 13 | HOLDINGS[third] << 26
            rest = size - count_bits(three)
            if rest < count_bits(HOLDINGS[third]):
                break
            # Four suits have 24 orders, but swapping equal holdings makes no new hand.
            equal = 2 if second == first else 1
            orders = 24 // equal
            equal = equal + 1 if third == second else 1
            orders //= equal
            for fourth in range(max(third, STARTS[rest]), STARTS[rest + 1]):
                score = deadwood(three | HOLDINGS[fourth] << 39, table, ways)
                counts[score] += orders // (equal + 1) if fourth == third else orders


def counting_tasks(rules: Rules, size: int) -> Iterator[Callable[[], Numbers]]:
    """Tasks whose results add up to the number of hands with each score. `size` is 13 at most."""
    table = suit_table(rules)

    def count(first: int, low: int, high: int) -> Numbers:
        counts = np.zeros(size * max(rules.values) + 1, np.int64)
        _count(size, first, low, high, table, room_for_ways(size), counts)
        return counts

    for first in range(STARTS[size // 4 + 1]):
        stop = STARTS[(size - int(HOLDINGS[first]).bit_count()) // 3 + 1]
        for low in range(first, stop, SECOND_HOLDINGS_A_TASK):
            yield partial(count, first, low, min(low + SECOND_HOLDINGS_A_TASK, stop))
