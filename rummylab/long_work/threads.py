"""Running compiled work: saying when the wait is for numba, and sharing blocks among threads."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

import numba
from numba.core import event

from rummylab.errors import RummyError, whole_number
from rummylab.long_work.progress import progress

T = TypeVar("T")


class _Counting(event.Listener):
    def __init__(self, advance: Callable[[int], None]) -> None:
        self.advance = advance

    def on_start(self, event: Any) -> None:
        self.advance(0)

    def on_end(self, event: Any) -> None:
        self.advance(1)


@contextmanager
def compiling() -> Iterator[None]:
    """Goes round the import of compiled code. Loading it from the cache shows nothing."""
    install: Any = event.install_listener
    with (
        progress(None, "Compiling, on first use only", unit="functions") as advance,
        install("numba:compile", _Counting(advance)),
    ):
        yield


def thread_count(jobs: object) -> int:
    """As in joblib, None is one, -1 is every core and -2 all but one.

    In one of joblib's workers, the cores are that process's share of them.
    """
    cores: int = vars(numba.config)["NUMBA_NUM_THREADS"]
    try:
        asked = 1 if jobs is None else whole_number(jobs, "jobs", -64)
    except RummyError:
        asked = 0
    if not asked:
        raise RummyError(f"jobs must be a number of threads, or -1 for every core, not {jobs!r}.")
    return max(1, cores + 1 + asked) if asked < 0 else min(asked, 4 * cores)


def in_threads(tasks: Iterable[Callable[[], T]], threads: int) -> Iterator[T]:
    """Each task's result, in order.

    Few tasks are begun ahead of the reader, so memory stays small and an interrupt is prompt.
    numba's own thread pools are left alone: some of them do not survive a fork.
    """
    tasks = iter(tasks)
    first = list(islice(tasks, 2))
    if threads == 1 or len(first) < 2:
        yield from (task() for task in chain(first, tasks))
        return
    pool = ThreadPoolExecutor(threads)
    begun: deque[Future[T]] = deque()
    try:
        for task in chain(first, tasks):
            begun.append(pool.submit(task))
            if len(begun) > 2 * threads:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
