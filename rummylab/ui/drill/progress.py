"""What a learner has done in drills, and so what is next. docs/formats.md has the format."""

import warnings
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec

from rummylab.errors import RummyError
from rummylab.records.growing_file import GrowingFile

FORMAT = 1
#: A missed puzzle comes back after so many others.
COMES_BACK_AFTER = 3
_OPENING = b'{"drill": '

Did = Literal["solved", "missed", "cleared", "reset", "reviewed"]
Fault = tuple[int, str, float]  # the move's number, the kind of fault, and the points lost


class _Line(msgspec.Struct, omit_defaults=True, kw_only=True):
    drill: int  # the format
    at: str = ""
    did: Did
    name: str
    faults: list[Fault] | None = None


class _AnyFormat(msgspec.Struct):
    drill: int


class Progress:
    """The lines of a file, of which each says that something was done to a puzzle or a hand."""

    def __init__(self, path: Path | None) -> None:
        self._file = GrowingFile(path)
        #: By puzzle, oldest first, the last thing done to it: "solved", "missed" or "cleared".
        self.last: dict[str, str] = {}
        #: The faults of each hand that was reviewed.
        self.faults: dict[str, list[Fault]] = {}
        self._tries: list[str] = []
        lines = {number: text for number, text in enumerate(self._file.lines(), 1) if text.strip()}
        damaged = {}
        for number, text in lines.items():
            try:
                if msgspec.json.decode(text, type=_AnyFormat).drill == FORMAT:
                    self._note(msgspec.json.decode(text, type=_Line))
            except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
                damaged[number] = f"{path}, line {number}, is damaged and left out: {error}."
        begun = (_OPENING.startswith(text[: len(_OPENING)]) for text in lines.values())
        if lines and len(damaged) == len(lines) and not any(begun):
            raise RummyError(f"{path} is no file of drills, so it was left alone. Name another.")
        if damaged:
            warnings.warn("\n".join(damaged.values()), stacklevel=2)

    @property
    def trouble(self) -> str:
        """Why the last line is not saved."""
        return self._file.trouble

    def add(self, did: Did, name: str, faults: list[Fault] | None = None) -> None:
        at = datetime.now(UTC).isoformat(timespec="seconds")
        line = _Line(drill=FORMAT, at=at, did=did, name=name, faults=faults)
        self._note(line)
        self._file.add(msgspec.json.format(msgspec.json.encode(line, enc_hook=float), indent=0))

    def _note(self, line: _Line) -> None:
        if line.did == "reviewed":
            self.faults[line.name] = line.faults or []
            return
        self.last.pop(line.name, None)
        if line.did != "reset":
            self.last[line.name] = line.did
        if line.did in ("solved", "missed"):
            self._tries.append(line.name)

    def those(self, did: str, among: Collection[str]) -> list[str]:
        """The puzzles to which this was the last thing done, the longest ago first."""
        return [name for name, last in self.last.items() if last == did and name in among]

    def next_of(self, met: Collection[str], new: Iterable[str]) -> str | None:
        """A missed puzzle whose time has come, or else a `new` one, or else any that was missed."""
        missed = self.those("missed", met)
        recent = [name for name in self._tries if name in met][-COMES_BACK_AFTER:]
        due = (name for name in missed if name not in recent)
        return next(due, None) or next(iter(new), None) or next(iter(missed), None)
