"""Dealing hands from a pack, and finding a hand that no pack could have dealt."""

from typing import Annotated, Any, TypeAlias

import numpy as np

from rummylab.machine_code import Array, Numbers, Rows, compiled

PackArray: TypeAlias = Annotated[Any, Array(np.uint8)]
Hands: TypeAlias = Annotated[Any, Array(np.uint8, 2)]
RandomBits: TypeAlias = Annotated[Any, Array(np.int64, 2)]


@compiled
def deal(pack: PackArray, bits: RandomBits, hands: Hands) -> None:
    """Fisher and Yates's shuffle, stopped after one hand. It is fair from any starting order."""
    for row in range(len(hands)):
        for top in range(hands.shape[1]):
            fraction = bits[row, top] & ((1 << 52) - 1)
            pick = top + (fraction * (len(pack) - top) >> 52)
            pack[top], pack[pick] = pack[pick], pack[top]
            hands[row, top] = pack[top]


@compiled
def first_misdeal(hands: Rows, copies: Numbers) -> int:
    """The first row that holds some card more often than `copies` has it, or -1."""
    for row in range(len(hands)):
        short = 0
        for column in range(hands.shape[1]):
            copies[hands[row, column]] -= 1
            short |= copies[hands[row, column]]
        for column in range(hands.shape[1]):
            copies[hands[row, column]] += 1
        if short < 0:
            return row
    return -1
