"""Getting the playouts compiled: once, in the background where possible, and never in silence.

Compiling takes a few minutes, and would hold the GIL and numba's lock for much of it. So in the
background it is done by another process, which fills numba's disk cache, and this one only loads
the result. Beside the cache lie a lock, which whoever compiles must hold, and a receipt, which
tells that the cache is full without the cost of importing numba.
"""

from __future__ import annotations

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rummylab.long_work.progress import progress

#: Seconds between tries at a lock.
PAUSE = 0.1
_WAITS = ContextVar("waits", default=True)


class StillCompiling(BaseException):
    """See `without_waiting`. It is no Exception, so that a user's bot does not catch it."""


class CompiledCode:
    """Some `modules` that compile when they are imported, from `sources` that are files or folders.

    numba keeps its cache in the first of the sources, if it may write there.
    """

    def __init__(self, modules: Sequence[str], sources: Sequence[str | Path]) -> None:
        self.modules, self.sources = list(modules), [Path(each) for each in sources]
        #: What went wrong in the background, after which `start` does not try again.
        self.error: Exception | None = None
        self._loaded = False
        self._importing, self._starting = threading.RLock(), threading.Lock()
        self._thread: threading.Thread | None = None
        self._leaving = threading.Event()

    def loaded(self) -> bool:
        """Whether the code is in this process, so that using it means no wait at all."""
        return self._loaded

    def ready(self) -> bool:
        """Whether the code would run without compiling. It may still take a second to load."""
        return self._loaded or self._cached()

    def under_way(self) -> bool:
        """Whether the code is on its way: `start` is at work here, or some process compiles."""
        if self._thread and self._thread.is_alive():
            return True
        with ExitStack() as held:
            return not self._take_lock(held)

    def start(self) -> None:
        """Load the code in the background, after compiling it if need be. Returns at once."""
        with self._starting:
            if self._loaded or self.error or (self._thread and self._thread.is_alive()):
                return
            # Choosing a folder may register its removal, which must come after `_leave`.
            _ = self._receipt
            self._thread = threading.Thread(target=self._in_background, daemon=True)
            self._thread.start()
            atexit.register(self._leave, self._thread)

    def load(self) -> None:
        """Wait until the code is in this process, with a progress bar if it has to be compiled."""
        if self._loaded:
            return
        if not _WAITS.get() and not self.ready():
            self.start()
            raise StillCompiling
        self._load(quietly=False)

    @contextmanager
    def compiling_aside(self) -> Iterator[subprocess.Popen[bytes] | None]:
        """Fill the cache from another process, if it needs filling, while the block lasts."""
        process = None
        if self._receipt and not self._cached():
            task = json.dumps([os.getpid(), self.modules, list(map(str, self.sources))])
            with suppress(OSError):
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__, task],
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,  # interrupting a cell must not interrupt it
                )
        try:
            yield process
        finally:
            if process:
                process.kill()
                process.wait()

    def _in_background(self) -> None:
        with self.compiling_aside() as process:
            while process and process.poll() is None and not self._leaving.wait(PAUSE):
                pass
        try:
            if not self._leaving.is_set():
                self._load(quietly=True)  # if the cache could not be filled, this compiles here
        except Exception as error:
            self.error = error

    def _leave(self, thread: threading.Thread) -> None:
        """Python can crash if it ends while a thread is inside LLVM."""
        self._leaving.set()
        thread.join(5)

    def _load(self, *, quietly: bool) -> None:
        with ExitStack() as held:
            with progress(None, "Compiling, on first use only", unit="functions") as advance:
                self._await_turn(held, (lambda _: None) if quietly else advance)
            if self._loaded:
                return
            from rummylab.long_work.threads import compiling

            edition = self._edition()
            with nullcontext() if quietly else compiling():
                for name in self.modules:
                    import_module(name)
            if not self._cached():
                self._write_receipt(edition)
            self._loaded = True

    def _await_turn(self, held: ExitStack, advance: Callable[[int], None]) -> None:
        """Wait for any other thread that imports, and any other process that compiles."""
        while not self._importing.acquire(timeout=PAUSE):
            if not self._cached():
                advance(0)
        held.callback(self._importing.release)
        while not (self.ready() or self._take_lock(held)):
            advance(0)
            time.sleep(PAUSE)

    def _take_lock(self, held: ExitStack) -> bool:
        """False if another has it. Where no lock can be had at all, each must go ahead alone."""
        from filelock import FileLock, Timeout

        try:
            if self._receipt:
                held.enter_context(FileLock(self._receipt.with_suffix(".lock"), timeout=0))
        except Timeout:
            return False
        except (OSError, NotImplementedError):
            pass
        return True

    @cached_property
    def _receipt(self) -> Path | None:
        """Each installation and processor has its own, since several may share a folder."""
        folder = _cache_folder(self.sources[0])
        owner = f"{self.sources[0]} {sys.prefix} {sys.version} {_processor()}"
        name = zlib.crc32(os.fsencode(owner))
        return folder and folder / f"compiled-{name:x}.json"

    def _edition(self) -> list[str]:
        """What numba goes by: its own release, and each source's time and size."""
        numba = find_spec("numba")
        files = [Path(str(numba and numba.origin))]
        for source in self.sources:
            files += sorted(source.rglob("*.py")) if source.is_dir() else [source]
        return [f"{file.name} {file.stat().st_mtime_ns} {file.stat().st_size}" for file in files]

    def _cached(self) -> bool:
        with suppress(OSError, ValueError, TypeError):
            if self._receipt:
                edition, files = json.loads(self._receipt.read_bytes())
                return edition == self._edition() and all(map(os.path.exists, files))
        return False

    def _write_receipt(self, edition: list[str]) -> None:
        from numba.core.dispatcher import Dispatcher

        packages = tuple(name.rpartition(".")[0] or name for name in self.modules)
        folders: set[Any] = {
            each.stats.cache_path
            for name, module in sys.modules.copy().items()
            if name.startswith(packages)
            for each in list(vars(module).values())
            if isinstance(each, Dispatcher)
        }
        if self._receipt and None not in folders:  # None is a function that numba could not save
            files = [str(file) for folder in folders for file in Path(folder).glob("*.nb[ic]")]
            with suppress(OSError):
                self._receipt.write_text(json.dumps([edition, files]))


def _processor() -> str:
    """numba compiles for the processor's features. Linux lists them, and has the shared homes."""
    with suppress(OSError), Path("/proc/cpuinfo").open() as lines:
        return next((line for line in lines if line.startswith(("flags", "Features"))), "")
    return ""


def _cache_folder(package: Path) -> Path | None:
    """The first usable place of those that numba tries, or else a temporary one."""
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    # Path.expanduser would raise for a user with no home.
    own = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    usual = [package / "__pycache__", Path(own, "numba")]
    for folder in [Path(chosen), *usual] if chosen else usual:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder.resolve()
    with suppress(OSError):
        # Kernels and workers inherit the setting, so that they still share one compile.
        place = os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(prefix="rummylab-")
        atexit.register(shutil.rmtree, place, ignore_errors=True)
        if "numba" in sys.modules:
            import_module("numba.core.config").reload_config()
        return Path(place)
    return None


_PACKAGE = Path(__file__).parents[1]
PLAYOUTS = CompiledCode(
    ["rummylab.playouts.runner", "rummylab.playouts.chances"],
    [
        _PACKAGE / source
        for source in ("playouts", "optimiser/compiled", "optimiser/mask.py", "melds/meld.py")
    ],
)


def ready() -> bool:
    """Whether a hint would come without compiling."""
    return PLAYOUTS.ready()


def start() -> None:
    """Load the playouts in the background, after compiling them if need be. Returns at once."""
    PLAYOUTS.start()


@contextmanager
def playouts() -> Iterator[None]:
    """Goes round an import from `rummylab.playouts`, so that none compiles unseen or twice."""
    PLAYOUTS.load()
    yield


@contextmanager
def without_waiting() -> Iterator[None]:
    """In this block, a call that would wait for a compile starts it and raises StillCompiling."""
    before = _WAITS.set(False)
    try:
        yield
    finally:
        _WAITS.reset(before)


def _compile_for(parent: int, modules: list[str], sources: list[str]) -> None:
    """The other process. It does not outlive its parent, even one that was killed."""
    import psutil

    def follow() -> None:
        with suppress(psutil.Error):
            psutil.Process(parent).wait()
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
    CompiledCode(modules, sources).load()


if __name__ == "__main__":
    _compile_for(*json.loads(sys.argv[1]))
