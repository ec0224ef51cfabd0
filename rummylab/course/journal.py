"""What a learner did in each task, as lines that are only ever added (see docs/formats.md)."""

from __future__ import annotations

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, TypeAlias

import msgspec

from rummylab.records.growing_file import GrowingFile
from rummylab.ui.lesson_folder import PROGRESS

FORMAT = 1
Entry: TypeAlias = dict[str, Any]


class _Line(msgspec.Struct, tag_field="did", tag=lambda name: name[1:].lower(), kw_only=True):
    format: Literal[1]
    at: str = ""
    name: str
    student: str = ""
    question: str = ""


class _Answer(_Line):
    answer: str
    right: bool
    solution_seen: bool = False
    function: str = ""
    given: str = ""
    uses: list[str] = []


class _Step(_Line):
    step: int
    move: str
    shown: bool
    groups: str


class _Hint(_Line): ...


class _Solution(_Line): ...


class _Clear(_Line): ...


def journal_file(folder: Path, lesson: str) -> Path:
    return folder / PROGRESS / f"{lesson}.jsonl"


class Journal:
    """The entries for the task called `name`, in a lessons' `folder`. Without one, in memory.

    The file is named after the task's lesson, unless it is given a `stem`. Every line carries
    the fields of the `heading`. A task that a homework borrows has another journal, `in_lesson`.
    """

    def __init__(
        self,
        folder: Path | None,
        name: str,
        stem: str = "",
        in_lesson: Journal | None = None,
        **heading: str,
    ) -> None:
        self.name, self.in_lesson, self.heading = name, in_lesson, heading
        self.is_saved = bool(folder and name)
        lesson = stem or name.partition("/")[0]
        self._file = GrowingFile(journal_file(folder, lesson) if folder and name else None)

    @property
    def trouble(self) -> str:
        """Why the last entry is not saved."""
        return self._file.trouble

    @property
    def solution_seen(self) -> bool:
        """Starting again does not take back a solution that was read."""
        return any(entry["did"] == "solution" for entry in self._all())

    def entries(self) -> list[Entry]:
        """Those since the task was last cleared, oldest first."""
        return since_cleared(self._all())

    def of(self, did: str) -> list[Entry]:
        return [entry for entry in self.entries() if entry["did"] == did]

    def add(self, did: str, **facts: object) -> None:
        at = datetime.now(UTC).isoformat(timespec="seconds")
        entry = {"format": FORMAT, "at": at, "name": self.name, **self.heading, "did": did, **facts}
        self._file.add(json.dumps(entry).encode())

    def _all(self) -> list[Entry]:
        entries = filter(None, map(read_entry, self._file.lines()))
        return [entry for entry in entries if entry["name"] == self.name]


def since_cleared(entries: Iterable[Entry]) -> list[Entry]:
    """Each task's entries since it was last cleared."""
    tasks: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry["did"] == "clear":
            tasks.pop(entry["name"], None)
        else:
            tasks.setdefault(entry["name"], []).append(entry)
    return [entry for kept in tasks.values() for entry in kept]


def read_entry(line: bytes | str) -> Entry | None:
    """With every field of its kind. None if the line is damaged, or of a later format."""
    try:
        read = msgspec.convert(json.loads(line), _Answer | _Step | _Hint | _Solution | _Clear)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return None
    entry: Entry = msgspec.to_builtins(read)
    return entry
