"""Inside a worker: make each call that is sent, and say when it is importing."""

from __future__ import annotations

import ctypes
import importlib
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, Literal, NamedTuple

import psutil

_PR_SET_PDEATHSIG = 1

Activity = Literal["thinking", "importing", "loading rummylab"]


class Doing(NamedTuple):
    """What the worker has turned to, in the course of a call."""

    activity: Activity
    loaded: int = 0  # the bytes that rummylab's own modules have just taken


class Reply(NamedTuple):
    result: Any
    error: str = ""


def serve(parent: Connection, parent_id: int, path: list[str]) -> None:
    _end_with(parent_id)
    _leave_the_terminal()
    sys.path[:] = path
    with suppress(EOFError, OSError):
        parent.send(os.getpid())
        _report_imports(parent)
        while True:
            call = parent.recv_bytes()
            try:
                function, arguments = pickle.loads(call)
                reply = pickle.dumps(Reply(function(*arguments)))
            except BaseException as error:
                reply = pickle.dumps(Reply(None, f"{type(error).__name__}: {error}"[:1000]))
            parent.send_bytes(reply)
    os._exit(0)


def _end_with(parent_id: int) -> None:
    if sys.platform == "linux":  # this works even while C code holds the GIL
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
    else:

        def watch() -> None:
            with suppress(psutil.NoSuchProcess):
                psutil.Process(parent_id).wait()
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()


def _leave_the_terminal() -> None:
    """Only the parent hears Ctrl-C, and a loop that prints must not flood the notebook."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setsid()  # whatever it starts is then in its group, and is stopped with it
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8")


def _report_imports(parent: Connection) -> None:
    """Python has no hook for the end of an import, so this wraps the function behind them all."""
    bootstrap = vars(importlib.import_module("importlib._bootstrap"))
    find_and_load, process, importing = bootstrap["_find_and_load"], psutil.Process(), False
    server = os.getpid(), threading.get_ident()

    def reported(name: str, *more: Any, **named: Any) -> Any:
        nonlocal importing
        if importing or name in sys.modules or (os.getpid(), threading.get_ident()) != server:
            return find_and_load(name, *more, **named)
        importing, ours, size = True, name.startswith("rummylab."), process.memory_info().rss
        parent.send(Doing("loading rummylab" if ours else "importing"))
        try:
            module = find_and_load(name, *more, **named)
            # Left alone, the machine code would load in the expert's first move, on the bot's time.
            if ours and (loading := sys.modules.get("rummylab.machine_code.loading")):
                loading.engine()
            return module
        finally:
            parent.send(Doing("thinking", process.memory_info().rss - size if ours else 0))
            importing = False

    bootstrap["_find_and_load"] = reported
