"""A process that makes calls for us, and is stopped if one takes too much time or memory.

The processes are loky's, which joblib brings. They start in the same way on every system, and
never run the user's script again. The limits are kept here: a pool's timeout would count a busy
machine's delays and the expert's compile against whoever was being called.
"""

from __future__ import annotations

import math
import os
import pickle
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

from rummylab.arena.apart.serving import Doing, serve
from rummylab.errors import RummyError

T = TypeVar("T")

#: The memory that a worker may use, unless it is told otherwise.
MEGABYTES = 1000
#: Seconds that one call may spend on these, beside its own time.
ALLOWED = {Doing.IMPORTING: 30.0, Doing.COMPILING: 900.0}
#: Seconds between looks at a call that has not returned.
TICK = 0.05
#: Seconds for which a library that is loading may keep the worker from saying so.
_SILENCE = 3.0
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
        (self._calls, calls), (self._questions, questions) = Pipe(), Pipe()
        path = [entry or os.getcwd() for entry in sys.path]  # noqa: PTH109
        try:
            with _STARTING, calls, questions:
                self._process = LokyProcess(
                    target=serve, args=(calls, questions, path), env=_ONE_THREAD
                )
                self._process.start()
            while not self._calls.poll(TICK):
                if self._called_off.is_set():
                    raise CalledOff
            self._watched = psutil.Process(self._calls.recv())
            self._weight = self._not_its_own = self._watched.memory_info().rss
        except (OSError, EOFError, psutil.Error) as error:
            self.stop()
            raise RummyError(f"Could not start another process: {error!r}") from error
        except BaseException:
            self.stop()
            raise
        self._asked, self._weighed = False, time.monotonic()

    def call(self, function: Callable[..., T], *arguments: object, seconds: float) -> T:
        """What `function` returns in the worker, within so many `seconds`, or else Failed."""
        self.start()
        try:
            self._calls.send_bytes(pickle.dumps((function, arguments)))
            self._await_reply(seconds)
            succeeded, reply = pickle.loads(self._calls.recv_bytes())
            if time.monotonic() > self._weighed + TICK:  # quick calls can fill the memory too
                self._weigh(Doing.THINKING)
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
        if not succeeded:
            raise Failed(reply)
        result: T = reply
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
        self._calls.close()
        self._questions.close()
        self._process = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _await_reply(self, seconds: float) -> None:
        tick = min(TICK, max(seconds / 5, 0.01))
        if self._called_off.is_set():
            raise CalledOff
        if self._calls.poll(tick):  # nearly every call is over by now, and costs no measuring
            return
        clock, limits = _Clock(self._watched), ALLOWED | {Doing.THINKING: seconds}
        spent, doing, unexplained = dict.fromkeys(Doing, 0.0), Doing.THINKING, 0.0
        while True:
            if not self._asked:
                self._questions.send_bytes(b"?")
                self._asked = True
            if self._calls.poll(tick):
                return
            if self._called_off.is_set():
                raise CalledOff
            if not self._process.is_alive():
                raise EOFError
            unexplained += clock.lap()
            if self._questions.poll():
                doing, self._asked = self._questions.recv(), False
                spent[doing] += unexplained
                unexplained = 0
            elif unexplained > _SILENCE:  # a loop in C code holds the GIL, so no answer will come
                doing = Doing.THINKING
            self._weigh(doing)
            if spent[doing] + unexplained > limits[doing]:
                limit = f"{limits[doing]:g} second{'' if limits[doing] == 1 else 's'}"
                raise Failed(f"TimeoutError: it was still {doing.value} after {limit}.")

    def _weigh(self, doing: Doing) -> None:
        before, self._weight = self._weight, self._watched.memory_info().rss
        self._weighed = time.monotonic()
        if doing is Doing.COMPILING:
            self._not_its_own += self._weight - before
        if self._weight - self._not_its_own > self._megabytes * 10**6:
            raise Failed(f"MemoryError: it used more than {self._megabytes:,} MB.")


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
