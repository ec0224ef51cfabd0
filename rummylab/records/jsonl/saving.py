"""Saving a log to its file: whole with `save_whole`, or move by move with a `LiveFile`.

Neither writes over a match or a move that it lacks. A live file is also locked, where the folder
allows, so that two tables do not share it.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from rummylab.engine import Record
from rummylab.errors import RummyError
from rummylab.records.files import check_place, keep_beside, only_adds, read_errors, replacing
from rummylab.records.jsonl.reading import MOST_BYTES, LogReader, open_log
from rummylab.records.jsonl.writing import lines_of
from rummylab.records.repeats import goes_on_from, heading_of

_EXPORTED = (".csv", ".tsv", ".xlsx", ".parquet")


class ChangedElsewhere(RummyError):
    """Another program has put something else in a live file."""


def beside(path: Path, ending: str) -> Path:
    """The hidden file that goes with a log, such as .night.jsonl.lock."""
    real = Path(os.path.realpath(path))
    name = os.fsencode(real.name)
    short = real.name if len(name) < 200 else sha256(name).hexdigest()
    return real.parent / f".{short}.{ending}"


def _lock_of(path: Path) -> BaseFileLock:
    """The lock that a table holds on its file. The system frees it when the process dies."""
    return FileLock(beside(path, "lock"), timeout=0, thread_local=False, fallback_to_soft=False)


def _check_name(path: Path) -> None:
    if path.suffix.lower() in _EXPORTED:
        raise RummyError(
            f"A log is saved as JSON Lines, so name it {path.stem}.jsonl. For a spreadsheet, use "
            f"log.export({path.name!r})."
        )


def save_whole(path: Path, records: Sequence[Record]) -> None:
    """Replace the file, and keep beside it one that holds more. A table's file is left alone."""
    _check_name(path)
    if _is_held(path):
        with suppress(RummyError, OSError), open_log(path) as stream:
            if list(LogReader(stream, path)) == list(records):
                return
        raise RummyError(
            f"A live table is saving its game in {path}. Choose another name, or first shut "
            "down that table's kernel."
        )
    with replacing(path) as stream:
        stream.writelines(lines_of(records))
        if stream.tell() > MOST_BYTES:
            raise RummyError(
                f"A log file holds up to {MOST_BYTES // 10**6:,} MB. Save this one in parts, as "
                "in log.pick(range(1, 1001)).save(...)."
            )
        if only_adds(stream, path):  # the usual case, which needs no replay
            return
        seated = _seated_as_in(path, records)
        if seated is None:
            keep_beside(path, "something that this log lacks")
        elif any(new is not old for new, old in zip(seated, records, strict=True)):
            stream.truncate(stream.seek(0))  # a table wrote it, and said who plays
            stream.writelines(lines_of(seated))


def _seated_as_in(path: Path, records: Sequence[Record]) -> list[Record] | None:
    """The records with what the file says of their seats. None if it holds anything they lack."""
    places = defaultdict(list)
    for place, record in enumerate(records):
        places[heading_of(record)].append(place)
    seated = list(records)
    with suppress(RummyError, OSError), open_log(path) as stream:
        reader = LogReader(stream, path)
        for saved in reader:
            copies = [p for p in places[heading_of(saved)] if goes_on_from(records[p], saved)]
            if not any(saved.rules.notes in records[p].rules.notes for p in copies):
                return None
            for place in copies if saved.played_by else ():
                seated[place] = records[place]._replace(
                    played_by=saved.played_by, moves_given=saved.moves_given
                )
        return None if reader.damage else seated
    return None


def _is_held(path: Path) -> bool:
    lock = _lock_of(path)
    try:
        if Path(lock.lock_file).exists():  # an ordinary save leaves no lock file behind
            lock.acquire()
            lock.release()
    except OSError as error:
        return isinstance(error, Timeout)
    return False


class LiveFile:
    """A locked file that is kept equal to `content`, and catches up after a write has failed."""

    def __init__(self, path: Path, earlier: LiveFile | None = None) -> None:
        """Lock and read the file. If this process has it open as `earlier`, share that lock."""
        _check_name(path)
        self.name, self.path = path, Path(os.path.realpath(path))
        with read_errors(path):
            check_place(path)
        self.lock: BaseFileLock = earlier.lock if earlier else _lock_of(path)
        self._locked = False
        self._take_lock()
        try:
            with read_errors(path):
                self._stamp = self._stamp_now()
                self.content = self._on_disk = self._read()
        except RummyError:
            self.close()
            raise
        self._refused: tuple[int, ...] | None = None  # the stamp of someone else's contents

    def is_ours(self) -> bool:
        """Whether the file holds only moves that we wrote or mean to, however they are spelt."""
        if (stamp := self._stamp_now()) in (self._stamp, self._refused):
            return stamp == self._stamp
        with suppress(RummyError, OSError):
            found, ours = self._read(), (self.content, self._on_disk)
            if any(content.startswith(found) for content in ours):
                return True
            records = [r for log in ours if log for r in LogReader(BytesIO(log), self.name)]
            if _seated_as_in(self.path, records) is not None:
                return True
            self._refused = stamp
        return False

    def flush(self) -> None:
        """Bring the file up to date, or raise RummyError."""
        self._take_lock()
        try:
            if not self.is_ours():
                raise ChangedElsewhere(
                    f"Something else has changed {self.name}, so it is left as it is."
                )
            old, new = self._on_disk, self.content
            untouched = old and self._stamp_now() == self._stamp
            if untouched and (new.startswith(old) or old.startswith(new)):
                self._write_from(min(len(old), len(new)))
            else:
                with replacing(self.path) as stream:
                    stream.write(new)
            self._on_disk, self._stamp = new, self._stamp_now()
        except OSError as error:
            raise RummyError(f"Could not write {self.name}: {error.strerror or error}.") from error

    def close(self) -> None:
        if self._locked:
            self._locked = False
            self.lock.release()

    def _take_lock(self) -> None:
        if self._locked:
            return
        try:
            self.lock.acquire()
        except Timeout:
            raise RummyError(
                f"A table in another notebook or program is saving its game in {self.name}. "
                "Shut that one down, or choose another file."
            ) from None
        except PermissionError as error:
            raise RummyError(f"Could not save in {self.name}: {error.strerror}.") from error
        except OSError:
            return  # a drive with no locks, or a full one: `is_ours` still guards the file
        self._locked = True

    def _stamp_now(self) -> tuple[int, ...]:
        """This changes when the file does, which spares reading it at every move."""
        with suppress(OSError):
            stat = self.path.stat()
            return stat.st_ino, stat.st_size, stat.st_mtime_ns
        return ()

    def _read(self) -> bytes:
        if not self.path.exists():
            return b""
        with open_log(self.path) as stream:
            return stream.read()

    def _write_from(self, start: int) -> None:
        with self.path.open("r+b", buffering=0) as file:
            size = file.truncate(file.seek(start))
            try:
                while size < len(self.content):
                    size += file.write(self.content[size:])
                os.fsync(file.fileno())
            except OSError:
                file.truncate(start)  # half a line would read as damage
                self._on_disk, self._stamp = self.content[:start], self._stamp_now()
                raise
