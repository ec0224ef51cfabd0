"""Inside a worker: make each call that is sent, and say on request what the time is going on."""

from __future__ import annotations

import ctypes
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from enum import Enum
from multiprocessing.connection import Connection
from traceback import walk_stack

_PR_SET_PDEATHSIG = 1


class Doing(Enum):
    THINKING = "thinking"
    IMPORTING = "importing"
    COMPILING = "compiling"


def serve(calls: Connection, questions: Connection, path: list[str]) -> None:
    """Answer each call with (True, its result) or (False, its error in words)."""
    _leave_the_terminal()
    sys.path[:] = path
    threading.Thread(target=_answer, args=(questions, threading.get_ident()), daemon=True).start()
    with suppress(EOFError, OSError):
        calls.send(os.getpid())
        while True:
            call = calls.recv_bytes()
            try:
                function, arguments = pickle.loads(call)
                reply = pickle.dumps((True, function(*arguments)))
            except BaseException as error:
                reply = pickle.dumps((False, f"{type(error).__name__}: {error}"[:1000]))
            calls.send_bytes(reply)
    os._exit(0)


def _leave_the_terminal() -> None:
    """Only the parent hears Ctrl-C, and a loop that prints must not flood the notebook."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setsid()  # whatever it starts is then in its group, and is stopped with it
    if sys.platform == "linux":  # `_answer` cannot see the parent go while C code holds the GIL
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8")


def _answer(questions: Connection, thread: int) -> None:
    with suppress(EOFError, OSError):
        while True:
            questions.recv_bytes()
            questions.send(_doing(thread))
    os._exit(1)  # the parent has gone


def _doing(thread: int) -> Doing:
    stack = walk_stack(sys._current_frames()[thread])  # noqa: SLF001 (public, for all its name)
    modules = {str(frame.f_globals.get("__name__")) for frame, _ in stack}
    if any(name.startswith(("rummylab.analysis.warming", "numba.core")) for name in modules):
        return Doing.COMPILING
    return Doing.IMPORTING if "importlib._bootstrap" in modules else Doing.THINKING
