"""What runs inside a worker."""

from __future__ import annotations

import builtins
import ctypes
import importlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.synchronize import Semaphore
from typing import Any

import psutil

_PR_SET_PDEATHSIG = 1
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_under_way: dict[str, Semaphore] = {}


def prepare(parent: int, path: list[str], under_way: dict[str, Semaphore]) -> None:
    """Cut the worker loose from the terminal, and have it count the calls and imports under way."""
    _end_with(parent)
    if sys.platform != "win32":
        os.setsid()  # whatever it starts is then in its group, and is stopped with it
    nowhere = os.open(os.devnull, os.O_RDWR)  # a loop that prints must not flood the notebook
    for stream in range(3):
        os.dup2(nowhere, stream)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8")
    sys.path[:] = path
    os.environ.update(_ONE_THREAD)
    _under_way.update(under_way)
    builtins.__import__ = _counted_as("importing")(builtins.__import__)
    importlib.import_module = _counted_as("importing")(importlib.import_module)


@contextmanager
def _counted_as(activity: str) -> Iterator[None]:
    _under_way[activity].release()
    try:
        yield
    finally:
        _under_way[activity].acquire()


def load_the_expert() -> int:
    """This comes before any limit, since a bot may ask the expert. Returns the process's id."""
    importlib.import_module("rummylab.playouts.runner")
    importlib.import_module("rummylab.machine_code.loading").engine()
    return os.getpid()


def attempt(function: Callable[..., Any], *arguments: object) -> tuple[Any, str]:
    """The result, and any error in words: an error of the bot's own class could not be sent."""
    try:
        with _counted_as("thinking"):
            return function(*arguments), ""
    except BaseException as error:
        return None, f"{type(error).__name__}: {error}"[:1000]


def _end_with(parent: int) -> None:
    if sys.platform == "linux":  # this works even while C code holds the GIL
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
    else:

        def watch() -> None:
            with suppress(psutil.NoSuchProcess):
                psutil.Process(parent).wait()
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()
