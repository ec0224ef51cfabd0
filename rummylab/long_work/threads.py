"""Sharing blocks of compiled work among threads."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import chain, islice
from typing import TypeVar

from rummylab.errors import RummyError, whole_number

T = TypeVar("T")


@cache
def _cores() -> int:
    from joblib import cpu_count

    share = os.environ.get("OMP_NUM_THREADS", "")  # how joblib tells a worker its share
    return int(min(cpu_count(), int(share)) if share.isdigit() and int(share) else cpu_count())


def thread_count(jobs: object) -> int:
    """As in joblib, None is one, -1 is every core and -2 all but one.

    The cores are those that a container allows or, in one of joblib's workers, its share of them.
    """
    cores = _cores()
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
