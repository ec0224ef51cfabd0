"""A process that makes calls for us, and is stopped if one takes too much time or memory.

It is a pebble pool of one, started in loky's way, which never runs the user's script again. Only
the limits are kept here: pebble weighs no memory, and its timeout would count the time spent
waiting for a busy processor.
"""

from __future__ import annotations

import math
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from multiprocessing.synchronize import Semaphore
from numbers import Real
from typing import Any, Self, TypeVar

import psutil
from joblib.externals.loky.backend import get_context
from joblib.externals.loky.backend.reduction import dumps
from pebble import ProcessExpired, ProcessPool

from rummylab.arena.apart import serving
from rummylab.errors import RummyError
from rummylab.long_work.memory import left_in_container

T = TypeVar("T")

#: The memory that a worker may use, unless it is told otherwise.
MEGABYTES = 1000
#: Seconds that one call may spend on imports, beside its own time.
IMPORT_SECONDS = 30.0
#: Seconds between looks at a call that has not returned.
TICK = 0.05
#: However busy the machine seems, this share of the time counts, so that every call ends.
_LEAST_SHARE = 0.02
_LOKY, _STARTING = get_context("loky"), threading.Lock()


class Failed(Exception):
    """The call raised an error, or was stopped. If it was stopped, the worker is not `running`."""


class CalledOff(BaseException):
    """The call is no longer wanted. It is no Exception, so that nobody is blamed for it."""


def read_seconds(seconds: object, what: str) -> float:
    number = float(seconds) if isinstance(seconds, Real) else math.nan
    if 0 < number < math.inf and not isinstance(seconds, bool):
        return number
    raise RummyError(f"{what} is a time in seconds, above 0, not {seconds!r:.40}.")


def packed(thing: object) -> bytes:
    """As bytes for `pickle.loads`, even if it is a lambda or was defined in a notebook."""
    return bytes(dumps(thing))


class Worker:
    """It may use so many `megabytes`. Setting `called_off` ends a call from another thread."""

    def __init__(
        self, megabytes: int = MEGABYTES, called_off: threading.Event | None = None
    ) -> None:
        self._megabytes, self._called_off = megabytes, called_off or threading.Event()
        self._pool: Any = None
        self._process: Any = None

    @property
    def running(self) -> bool:
        return self._pool is not None

    def start(self) -> None:
        """Start the process, unless it is running. This has no time limit."""
        if self.running:
            return
        path = [entry or os.getcwd() for entry in sys.path]  # noqa: PTH109
        try:
            with _STARTING:
                self._under_way = {name: _LOKY.Semaphore(0) for name in ("importing", "thinking")}
                arguments = os.getpid(), path, self._under_way
                self._pool = ProcessPool(1, 0, serving.prepare, arguments, _LOKY)
                loading = self._pool.schedule(serving.load_the_expert)
            self._process = psutil.Process(loading.result())
            self._empty_size = self._process.memory_info().rss
        except (OSError, BrokenExecutor, psutil.Error) as error:
            self.stop()
            raise RummyError(f"Could not start another process: {error!r}") from error
        # Stop a leak before it fills the container, which could then end this process too.
        self._most = min(self._megabytes * 10**6, left_in_container() * 3 // 4)

    def call(self, function: Callable[..., T], *arguments: object, seconds: float) -> T:
        """What `function` returns in the worker, within so many `seconds`, or else Failed."""
        self.start()
        call: Future[Any] = Future()
        try:
            call = self._pool.schedule(serving.attempt, (function, *arguments))
            self._keep_limits(call, seconds)
            reply: tuple[T, str] = call.result()
        except (psutil.NoSuchProcess, ProcessExpired, RuntimeError):
            how = self._ending(call)
            self.stop()
            raise Failed(f"ProcessEnded: its process {how}.") from None
        except BaseException:
            self.stop()
            raise
        result, error = reply
        if error:
            raise Failed(error)
        return result

    def stop(self) -> None:
        """End the process, and any that it started."""
        pool, process, self._pool, self._process = self._pool, self._process, None, None
        if pool:
            pool.stop()
            if process:
                _kill_family(process)
            pool.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _keep_limits(self, call: Future[Any], seconds: float) -> None:
        """Wait for the call to end, or raise Failed."""
        limits = {"thinking": seconds, "importing": IMPORT_SECONDS}
        laps, spent = _laps(self._process), dict.fromkeys(limits, 0.0)
        while not wait([call], min(TICK, max(seconds / 5, 0.01))).done:
            self._check_on_it()
            activity = next((name for name, count in self._under_way.items() if _any(count)), None)
            # With nothing under way, the worker is waiting for us, which is no fault of its own.
            lap, activity = next(laps) * (1 if activity else _LEAST_SHARE), activity or "thinking"
            spent[activity] += lap
            if spent[activity] > (limit := limits[activity]):
                after = f"{limit:g} second{'' if limit == 1 else 's'}"
                raise Failed(f"TimeoutError: it was still {activity} after {after}.")
        self._check_on_it()  # quick calls can fill the memory too

    def _ending(self, call: Future[Any]) -> str:
        """How the process ended. pebble fails the call with the exit code, unless that is 0."""
        code = getattr(call.exception(), "exitcode", 0) if wait([call], 0.3).done else 0
        if not self._pool.active:
            return "ended between two calls"
        return f"was ended by signal {-code}" if code < 0 else f"exited with code {code}"

    def _check_on_it(self) -> None:
        if self._called_off.is_set():
            raise CalledOff
        if self._process.memory_info().rss - self._empty_size > self._most:
            raise Failed(f"MemoryError: it used more than {self._most // 10**6:,} MB.")


def _laps(process: psutil.Process) -> Iterator[float]:
    """The seconds since the last look, less any that it spent waiting for a processor."""
    then, worked = time.monotonic(), sum(process.cpu_times()[:2])
    while True:
        passed, used = time.monotonic() - then, sum(process.cpu_times()[:2]) - worked
        then, worked = then + passed, worked + used
        # Only Linux tells a process that sleeps from one that waits for its turn.
        asleep = process.status() == psutil.STATUS_SLEEPING if psutil.LINUX else not used
        # If we are late in looking, it may have been asleep for only the end of that time.
        yield min(passed, max(used, _LEAST_SHARE * passed, 2 * TICK if asleep else 0))


def _any(count: Semaphore) -> bool:
    if above_zero := count.acquire(False):  # macOS cannot simply read its value
        count.release()
    return above_zero


def _kill_family(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    if sys.platform != "win32":
        with suppress(OSError):  # those that it left behind by exiting
            os.killpg(process.pid, signal.SIGKILL)
