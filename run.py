"""Runs a command in this project's own environment, which it makes on first use.

    python3 run.py rummylab
    python3 run.py pytest

It is `uv run` for those who have no uv. It puts uv in .tools and the packages in .venv, and leaves
your own Python as it is, which Debian's and Homebrew's insist on.
"""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".tools"


def find_uv():
    return shutil.which("uv", path=os.pathsep.join(str(TOOLS / f) for f in ("bin", "Scripts")))


def install_uv():
    """Debian ships pip and venv apart from Python. Either of them will do."""
    if find_spec("pip"):
        # --no-user overrules a setting that would clash with --target.
        pip = [sys.executable, "-m", "pip", "install", "--no-user", "--upgrade", "--target", TOOLS]
    elif find_spec("ensurepip"):
        import venv

        venv.create(TOOLS, with_pip=True, symlinks=os.name != "nt")
        pip = [TOOLS / ("Scripts" if os.name == "nt" else "bin") / "python", "-m", "pip", "install"]
    else:
        sys.exit("This Python has no pip. On Debian or Ubuntu: sudo apt install python3-pip")
    if subprocess.call([*pip, "--quiet", "uv"]):
        sys.exit("Could not install uv. The first run needs the internet.")


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if not find_uv():
        install_uv()
    if not (ROOT / ".venv").exists():
        print(
            "The first run installs what rummylab needs, and compiles it: about a minute.",
            flush=True,
        )
    # Given a Python that is too old, uv looks for a newer one.
    python = ["--python", sys.executable] if sys.version_info >= (3, 11) else []
    extras = ["--extra", "envs"]  # a lesson trains an agent
    command = [find_uv(), "run", "--project", str(ROOT), *extras, *python, *sys.argv[1:]]
    if os.name == "nt":  # where exec would hand the console back too soon
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
