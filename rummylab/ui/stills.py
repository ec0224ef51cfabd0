"""Each displayed widget's latest still picture, left where the launcher's server can find it.

A cell's output holds the picture from when the cell ran, and cannot be changed without drawing the
live widget again. So the kernel leaves later pictures here, and `reopening` puts them in.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

#: The server names the folder in this environment variable. Without it, nothing is left.
FOLDER_VARIABLE = "RUMMYLAB_STILLS"
KEPT_DAYS = 30  # saving a notebook copies its pictures into it, for good


def wanted() -> bool:
    return FOLDER_VARIABLE in os.environ


def leave(model_id: str, html: str) -> None:
    if path := _path(model_id):
        with suppress(OSError):  # an older picture is no reason to stop play
            draft = path.with_suffix(".tmp")
            draft.write_text(html, "utf-8")
            draft.replace(path)


def latest(model_id: str) -> str | None:
    try:
        return path.read_text("utf-8") if (path := _path(model_id)) else None
    except (OSError, ValueError):
        return None


def collect_in(folder: Path) -> None:
    """Have this process's kernels leave their pictures in `folder`, and clear out the old ones."""
    os.environ[FOLDER_VARIABLE] = str(folder)
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path in folder.iterdir():
            if path.stat().st_mtime < time.time() - KEPT_DAYS * 24 * 3600:
                path.unlink()


def _path(model_id: str) -> Path | None:
    # The id may come from a stranger's notebook, and must not name a file elsewhere.
    usable = wanted() and model_id.isalnum()
    return Path(os.environ[FOLDER_VARIABLE], f"{model_id}.html") if usable else None
