"""Deadwood for one pack with no wild cards, as in Gin.

A hand is a mask. A table gives what each of a suit's 8,192 holdings leaves after its best runs,
so only the sets need a search, and most hands have none or one.
"""

from functools import lru_cache
from typing import Annotated, Any, TypeAlias

import numpy as np

from rummylab.machine_code import (
    Array,
    Numbers,
    Row,
    Rows,
    compiled,
    count_bits,
    inlined,
    inner,
    lowest_bit,
)
from rummylab.optimiser.mask import ACES, HOLDING, PACK, run_holdings, set_ranks
from rummylab.rules import Rules

CostTable: TypeAlias = Annotated[Any, Array(np.int16)]


@lru_cache(maxsize=32)
def suit_table(rules: Rules) -> CostTable:
    """For each holding of one suit, a bit a rank, the points left over after its best runs."""
    holdings = np.arange(HOLDING + 1)
    table = sum((holdings >> rank & 1) * rules.values[rank] for rank in range(13))
    table = np.asarray(table, np.int16)
    for size in range(rules.melds.min_run, 14):
        for run in run_holdings(size, rules):
            with_run = holdings[holdings & run == run]
            table[with_run] = np.minimum(table[with_run], table[with_run ^ run])
    return table


def room_for_ways(size: int) -> Numbers:
    """A four of a kind can be used in six ways, and a three in two."""
    return np.empty(2 * 6 ** (size // 4), np.int64)


@inlined
def after_runs(hand: int, table: CostTable) -> int:
    low = table[hand & HOLDING] + table[hand >> 13 & HOLDING]
    return int(low + table[hand >> 26 & HOLDING] + table[hand >> 39 & HOLDING])


@inner
def _after_any_sets(hand: int, sets: int, table: CostTable, ways: Numbers) -> int:
    """List what each choice of sets leaves in `ways`, and take the best."""
    ways[0], count, best = hand, 1, after_runs(hand, table)
    while sets:
        whole = hand & (ACES << lowest_bit(sets))
        sets &= sets - 1
        spares, spare, before = whole if count_bits(whole) == 4 else 0, 0, count
        while True:  # the whole set, and then each three of a four
            for way in range(before):
                ways[count] = ways[way] - whole + spare
                best = min(best, after_runs(ways[count], table))
                count += 1
            if not spares:
                break
            spare, spares = spares & -spares, spares & (spares - 1)
    return best


@inlined
def deadwood(hand: int, table: CostTable, ways: Numbers) -> int:
    sets, fours = set_ranks(hand), hand & hand >> 13 & hand >> 26 & hand >> 39
    if (sets & (sets - 1)) | fours:  # two sets, or a set that could spare a card
        return _after_any_sets(hand, sets, table, ways)
    # With no set both are the same, which costs less than a branch that cannot be foreseen.
    return min(after_runs(hand, table), after_runs(hand & ~(sets * ACES), table))


@inlined
def _mask_of(cards: Row, size: int) -> int:
    hand = 0
    for index in range(size):
        hand |= 1 << cards[index]
    return hand


@compiled
def _score_rows(hands: Rows, scores: Numbers, table: CostTable, ways: Numbers) -> None:
    size = hands.shape[1]
    for row in range(len(hands)):
        # With the usual size spelled out, the compiler unrolls the loop.
        hand = _mask_of(hands[row], 10) if size == 10 else _mask_of(hands[row], size)
        # Counting the bits is a free check: a card twice, or a joker, leaves one too few.
        legal = count_bits(hand & PACK) == size
        scores[row] = deadwood(hand, table, ways) if legal else -1


def score_rows(hands: Rows, scores: Numbers, rules: Rules) -> None:
    """Fill in each hand's score, or -1 for cards that one pack does not hold."""
    _score_rows(hands, scores, suit_table(rules), room_for_ways(hands.shape[1]))
