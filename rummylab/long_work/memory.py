"""Fitting work to the free memory: the machine's, or a container's if that is less.

Waiting for a MemoryError will not do: most systems promise the memory, and end the process when
it comes to be used.
"""

import math
import sys
from typing import TypeVar

import numpy as np
import proclimits
import psutil
from numpy.typing import NDArray

from rummylab.errors import RummyError

Number = TypeVar("Number", bound=np.generic)
_ADVICE = "Ask for fewer at a time, with a seed for each part."
#: About what another Python takes, once it has loaded rummylab.
PROCESS_BYTES = 60 * 10**6


def left_in_container() -> int:
    """The bytes that a cgroup or a Windows job still allows. With no limit, a huge number."""
    budget = proclimits.get_memory_budget()
    return budget.available if budget else sys.maxsize


def workers_that_fit(asked: int) -> int:
    """So many processes, or as many as would take half of what the container has left."""
    return max(1, min(asked, left_in_container() // 2 // PROCESS_BYTES))


def must_fit(size: int, what: str) -> None:
    """Refuse `what`, such as "1,000 hands", if its `size` in bytes is more than is free."""
    free = min(psutil.virtual_memory().available, left_in_container())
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
