"""Finding the object file for this processor and this source, and loading it.

A file is named after a digest of the source that it was built from, so stale code is never found.
A wheel holds its files. A checkout whose source has changed builds another.
"""

import ctypes
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from rummylab.errors import RummyError

PACKAGE = Path(__file__).parents[1]
BUILT = PACKAGE / "machine_code" / "built"
#: What an entry returns if its code raised an error.
FAILED = -(2**63)
#: Compiled code also reads constants and calls functions from these, which know nothing of that.
SHARED = ("melds/meld.py", "optimiser/mask.py", "rules/settings.py")
_V3 = ("avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe")
_V4 = (*_V3, "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl")
#: Processors, the best first, and the features by which to know them. All give the same results.
PROCESSORS = {"x86_64": {"x86-64-v4": _V4, "x86-64-v3": _V3, "x86-64": ()}}
SYSTEMS = {"linux": "unknown-linux-gnu", "darwin": "apple-darwin", "win32": "pc-windows-msvc"}
_ONE_THREAD = threading.Lock()


class Target(NamedTuple):
    system: str  # as in sys.platform
    architecture: str  # as LLVM names it
    processor: str
    checks_bounds: bool = False

    @property
    def file_name(self) -> str:
        return "_".join([EDITION, *self[:3], *["checked"] * self.checks_bounds]) + ".o"

    def machine(self) -> Any:
        """With the settings of numba's own JIT, which are known to load on every system."""
        import llvmlite.binding as llvm

        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        triple = f"{self.architecture}-{SYSTEMS.get(self.system, self.system)}"
        if self.system == "win32" != sys.platform:
            triple += "-elf"  # as llvmlite does on Windows itself, where its JIT loads only ELF
        return llvm.Target.from_triple(triple).create_target_machine(
            cpu=self.processor,
            opt=3,
            reloc="static" if self.architecture == "x86_64" else "default",
            jit=True,
        )


def targets(system: str, architecture: str) -> list[Target]:
    """What a wheel for one platform holds."""
    return [
        Target(system, architecture, each) for each in PROCESSORS.get(architecture, ["generic"])
    ]


@cache
def this_machine() -> Target:
    import llvmlite.binding as llvm

    architecture = llvm.get_process_triple().partition("-")[0].replace("arm64", "aarch64")
    needs = PROCESSORS.get(architecture, {"generic": ()})
    best = next(
        processor
        for processor, features in needs.items()
        if all(llvm.get_host_cpu_features().get(feature) for feature in features)
    )
    return Target(sys.platform, architecture, best, bool(os.environ.get("RUMMYLAB_CHECK_BOUNDS")))


def sources() -> list[Path]:
    """The files that declare compiled functions or their records."""
    found = [*PACKAGE.glob("optimiser/compiled/*.py"), *PACKAGE.glob("playouts/**/*.py")]
    declaring = [file for file in found if b"from rummylab.machine_code " in file.read_bytes()]
    return sorted(declaring, key=Path.as_posix)


def _digest() -> str:
    own = sorted(Path(__file__).parent.glob("*.py"), key=Path.as_posix)
    files = [*sources(), *own, *(PACKAGE / name for name in SHARED)]
    return sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:16]


#: Taken on import, since it must describe the records that this process has laid out.
EDITION = _digest()


def object_files(wanted: Sequence[Target]) -> list[Path]:
    """The file for each target. They are built first if the source has changed."""
    if all((BUILT / target.file_name).exists() for target in wanted):
        return [BUILT / target.file_name for target in wanted]

    from filelock import FileLock
    from platformdirs import user_cache_path

    writable = os.access(BUILT if BUILT.exists() else BUILT.parent, os.W_OK)
    folder = BUILT if writable else user_cache_path("rummylab") / EDITION
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".build.lock"):
            if missing := [each for each in wanted if not (folder / each.file_name).exists()]:
                _build(folder, missing)
    except OSError as error:
        raise RummyError(f"Cannot compile rummylab into {folder}: {error.strerror}.") from error
    return [folder / target.file_name for target in wanted]


def object_file() -> Path:
    return object_files([this_machine()])[0]


def _build(folder: Path, wanted: Sequence[Target]) -> None:
    _refuse_other_source()
    print("Compiling rummylab's source. It takes about half a minute.", file=sys.stderr, flush=True)
    # The build alters numba and our modules, so it has a process of its own.
    built = subprocess.run(
        [sys.executable, "-P", "-m", "rummylab.machine_code.building", folder, json.dumps(wanted)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(PACKAGE.parent), *sys.path])},
        capture_output=True,
        text=True,
    )
    if built.returncode:
        raise RummyError(f"rummylab's source does not compile.\n{built.stderr[-4000:]}")
    _refuse_other_source()


def _refuse_other_source() -> None:
    if _digest() != EDITION:
        raise RummyError("rummylab has changed since it was imported. Restart the kernel.")


@cache
def engine() -> Any:
    """LLVM's linker, which holds the loaded code for as long as the process lasts."""
    import llvmlite.binding as llvm

    code = llvm.ObjectFileRef.from_data(object_file().read_bytes())
    linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), this_machine().machine())
    linker.add_object_file(code)
    linker.finalize_object()
    return linker


def entry(symbol: str) -> Callable[..., int]:
    """A compiled function, which takes whole numbers."""
    _refuse_other_source()  # or a module that was imported since could disagree with the code
    with _ONE_THREAD:
        address = engine().get_function_address(symbol)
    function = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(address)

    def call(*words: int) -> int:
        result: int = function((ctypes.c_int64 * len(words))(*words))
        if result == FAILED:
            raise IndexError(f"{symbol} went out of bounds.")
        return result

    return call
