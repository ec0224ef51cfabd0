"""A file of progress, to which lines are only ever added.

Adding a whole line at a time needs no lock, so two kernels can share a file, and damage to one
line costs only that line.
"""

import os
from codecs import BOM_UTF8
from pathlib import Path

# By file, the lines that could not be written. They are tried again with the next one.
_UNSAVED: dict[Path, list[bytes]] = {}


def forget_unsaved(path: Path) -> None:
    _UNSAVED.pop(path, None)


class GrowingFile:
    """The lines at `path`. With none, they are kept in memory."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._in_memory: list[bytes] = []
        self.trouble = ""  # why the last line is not saved

    def add(self, line: bytes) -> None:
        if self._path is None:
            self._in_memory.append(line)
            return
        unsaved = _UNSAVED.setdefault(self._path, [])
        unsaved.append(line)
        try:
            _append(self._path, unsaved)
        except OSError as error:
            self.trouble = f"Your progress is not being saved in {self._path}: {error.strerror}."
        else:
            self.trouble = ""
            unsaved.clear()

    def lines(self) -> list[bytes]:
        if self._path is None:
            return self._in_memory
        try:
            saved = self._path.read_bytes().removeprefix(BOM_UTF8).splitlines()
        except OSError:
            saved = []
        return saved + _UNSAVED.get(self._path, [])


def _append(path: Path, lines: list[bytes]) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("a+b") as stream:
        if stream.tell():
            stream.seek(-1, os.SEEK_END)
            if stream.read(1) != b"\n":  # a line that was cut short must not spoil this one
                lines = [b"", *lines]
        stream.write(b"\n".join(lines) + b"\n")
        stream.flush()
        os.fsync(stream.fileno())
