"""Refusing work whose results would not fit in memory, before it is done.

Waiting for a MemoryError will not do: most systems promise the memory, and end the process when
it comes to be used.
"""

import math
from typing import TypeVar

import numpy as np
import psutil
from numpy.typing import NDArray

from rummylab.errors import RummyError

Number = TypeVar("Number", bound=np.generic)
_ADVICE = "Ask for fewer at a time, with a seed for each part."


def must_fit(size: int, what: str) -> None:
    """Refuse `what`, such as "1,000 hands", if its `size` in bytes is more than is free."""
    free = psutil.virtual_memory().available
    if size > free:
        raise RummyError(
            f"{what} do not fit in memory: they need about {size // 10**6:,} MB, and "
            f"{free // 10**6:,} MB is free. {_ADVICE}"
        )


def room_for(shape: tuple[int, ...], kind: type[Number], what: str) -> NDArray[Number]:
    """An empty array to hold `what`, or a refusal."""
    must_fit(math.prod(shape) * np.dtype(kind).itemsize, what)
    try:
        return np.empty(shape, kind)
    except MemoryError:  # this process may have a limit of its own
        raise RummyError(f"{what} do not fit in memory. {_ADVICE}") from None
