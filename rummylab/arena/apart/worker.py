"""A process that makes calls for us, and is stopped if one takes too much time or memory.

loky, which joblib brings, starts and kills the process and packs what is sent. It starts in the
same way on every system, and never runs the user's script again. A pool (loky's, or pebble's) would
not keep the limits: it weighs no memory, times by the wall clock if at all, and loky's replaces a
process that has grown, along with the bot's state. A call through one also costs six times as much.
"""

from __future__ import annotations

import math
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from numbers import Real
from typing import Any, Self, TypeVar

import psutil
from joblib.externals.loky.backend.process import LokyProcess
from joblib.externals.loky.backend.reduction import dumps
from joblib.externals.loky.backend.utils import kill_process_tree

from rummylab.arena.apart.serving import Activity, Doing, Reply, serve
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
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_STARTING = threading.Lock()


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
        self._process: Any = None

    @property
    def running(self) -> bool:
        return self._process is not None

    def start(self) -> None:
        """Start the process, unless it is running. This has no time limit."""
        if self.running:
            return
        self._pipe, its_end = Pipe()
        path = [entry or os.getcwd() for entry in sys.path]  # noqa: PTH109
        try:
            with _STARTING, its_end:
                arguments = its_end, os.getpid(), path
                self._process = LokyProcess(target=serve, args=arguments, env=_ONE_THREAD)
                self._process.start()
            while not (pid := self._receive(TICK)):
                pass
            self._watched = psutil.Process(pid)
            self._not_its_own = self._watched.memory_info().rss
        except (OSError, EOFError, psutil.Error) as error:
            self.stop()
            raise RummyError(f"Could not start another process: {error!r}") from error
        except BaseException:
            self.stop()
            raise
        # Stop a leak before it fills the container, which could then end this process too.
        self._most = min(self._megabytes * 10**6, left_in_container() * 3 // 4)
        self._weighed = time.monotonic()

    def call(self, function: Callable[..., T], *arguments: object, seconds: float) -> T:
        """What `function` returns in the worker, within so many `seconds`, or else Failed."""
        self.start()
        try:
            self._pipe.send((function, arguments))
            reply = self._await_reply(seconds)
            self._check_memory()  # quick calls can fill it too
        except (EOFError, OSError, psutil.Error):
            self._process.join(0.5)
            code = self._process.exitcode
            self.stop()
            how = (
                f"was ended by signal {-code}" if code and code < 0 else f"exited with code {code}"
            )
            raise Failed(f"ProcessEnded: its process {how}.") from None
        except BaseException:
            self.stop()
            raise
        if reply.error:
            raise Failed(reply.error)
        result: T = reply.result
        return result

    def stop(self) -> None:
        """End the process, and any that it started."""
        if not self.running:
            return
        if self._process.pid is not None:
            if self._process.is_alive():
                kill_process_tree(self._process)
            if sys.platform != "win32":
                with suppress(OSError):  # those that it left behind by exiting
                    os.killpg(self._process.pid, signal.SIGKILL)
        self._pipe.close()
        self._process = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _receive(self, seconds: float) -> Any:
        """The worker's next message, or None if it sends none in so many `seconds`."""
        if self._called_off.is_set():
            raise CalledOff
        if self._pipe.poll(seconds):
            return self._pipe.recv()
        if not self._process.is_alive():  # a process that it started may hold the pipe open
            raise EOFError
        return None

    def _await_reply(self, seconds: float) -> Reply:
        tick = min(TICK, max(seconds / 5, 0.01))
        message = self._receive(tick)
        if isinstance(message, Reply):  # nearly every call is over by now, and costs no measuring
            return message
        limits = {"thinking": seconds, "importing": IMPORT_SECONDS, "loading rummylab": math.inf}
        clock, spent = _Clock(self._watched), dict.fromkeys(limits, 0.0)
        activity: Activity = "thinking"
        while not isinstance(message, Reply):
            if isinstance(message, Doing):
                activity = message.activity
                self._not_its_own += message.loaded
            # With a message waiting, we may be behind the worker, and must not judge it yet.
            if activity == "importing" or not self._pipe.poll():
                if spent[activity] > (limit := limits[activity]):
                    after = f"{limit:g} second{'' if limit == 1 else 's'}"
                    raise Failed(f"TimeoutError: it was still {activity} after {after}.")
                if activity != "loading rummylab":
                    self._check_memory()
            message = self._receive(tick)
            spent[activity] += clock.lap()
        return message

    def _check_memory(self) -> None:
        if time.monotonic() >= self._weighed + TICK:
            self._weighed = time.monotonic()
            if self._watched.memory_info().rss - self._not_its_own > self._most:
                raise Failed(f"MemoryError: it used more than {self._most // 10**6:,} MB.")


class _Clock:
    """The time that a process spends working or asleep, but not waiting for a processor."""

    def __init__(self, process: psutil.Process) -> None:
        self._process = process
        self._then, self._worked = time.monotonic(), sum(process.cpu_times()[:2])

    def lap(self) -> float:
        """The seconds since the last lap."""
        now, worked = time.monotonic(), sum(self._process.cpu_times()[:2])
        passed, used = now - self._then, worked - self._worked
        self._then, self._worked = now, worked
        # Only Linux tells a process that sleeps from one that waits for its turn.
        asleep = self._process.status() == psutil.STATUS_SLEEPING if psutil.LINUX else not used
        return passed if asleep else min(passed, max(used, _LEAST_SHARE * passed))
