"""A user's files: naming one, reading it, and replacing it so that nothing is lost."""

import filecmp
import os
import secrets
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO, TypeAlias
from zipfile import BadZipFile, ZipFile

from rummylab.errors import RummyError

PathLike: TypeAlias = str | os.PathLike[str]


def path_of(path: object) -> Path:
    """The path that a user named, with `~` for their home folder."""
    if isinstance(path, str | os.PathLike):
        text = os.fsdecode(path)
        if text.strip() and "\0" not in text:
            with suppress(RuntimeError):  # "~$book.xlsx" names no one's home
                return Path(text).expanduser()
            return Path(text)
    raise RummyError(f"Give the name of a file, as text or a Path, not {path!r:.60}.")


@contextmanager
def read_errors(path: Path) -> Iterator[None]:
    """Turn whatever keeps a file from being read into a RummyError."""
    try:
        yield
    except FileNotFoundError:
        raise RummyError(f"There is no file or folder {path}.") from None
    except OSError as error:
        raise RummyError(f"Could not read {path}: {error.strerror or error}.") from error


def size_of(path: Path) -> int:
    """The file's size in bytes. A missing file counts as empty."""
    with read_errors(path):
        return path.stat().st_size if path.is_file() else 0


@contextmanager
def saving(path: PathLike) -> Iterator[BinaryIO]:
    """As `replacing`, but an old file that holds anything else is kept beside the new one."""
    named = path_of(path)
    with replacing(named) as stream:
        yield stream
        if not only_adds(stream, named) and not _same_workbook(stream, named):
            keep_beside(named, "something else")


def only_adds(draft: BinaryIO, path: Path) -> bool:
    """Whether the `draft` from `replacing` starts with all that the file holds."""
    if not path.exists():
        return True
    draft.seek(0)
    with path.open("rb") as old:
        return all(block == draft.read(len(block)) for block in iter(lambda: old.read(2**16), b""))


def _same_workbook(draft: BinaryIO, path: Path) -> bool:
    """A workbook is a zip file, and one of its parts says when it was written."""

    def parts(file: BinaryIO | Path) -> dict[str, int]:
        with ZipFile(file) as book:
            return {p.filename: p.CRC for p in book.infolist() if p.filename != "docProps/core.xml"}

    with suppress(BadZipFile):
        return parts(draft) == parts(path)
    return False


def keep_beside(path: Path, what: str) -> None:
    """Copy night.jsonl to night-earlier-1.jsonl, and warn that it held `what`."""
    copy = next(
        name
        for name in numbered_names(path, "earlier")
        if not os.path.lexists(name) or (name.exists() and filecmp.cmp(name, path, shallow=False))
    )
    if not copy.exists():
        with replacing(copy) as stream, path.open("rb") as old:
            shutil.copyfileobj(old, stream)
            with suppress(OSError):  # a disk that keeps no modes
                shutil.copymode(path, stream.name)
    warnings.warn(
        f"{path} held {what}, so it is kept as {copy.name}. Delete that if you do not want it.",
        stacklevel=4,
    )


def numbered_names(path: Path, word: str) -> Iterator[Path]:
    """night-word-1.jsonl, night-word-2.jsonl and so on."""
    return (path.with_name(f"{path.stem}-{word}-{number}{path.suffix}") for number in count(1))


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A stream that takes the file's place when the block ends. Any failure keeps the old file."""
    named = path_of(path)
    try:
        target = Path(os.path.realpath(named))  # write through a link, not over it
        check_place(named)
        if target.exists() and not os.access(target, os.W_OK):
            raise RummyError(f"{named} is read-only. Choose another name, or allow writing to it.")
        draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
        try:
            with draft.open("x+b") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            with suppress(OSError):  # a new file, or a disk that keeps no modes
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        hint = " Is it open in another program?" if isinstance(error, PermissionError) else ""
        raise RummyError(
            f"Could not write {named}: {error.strerror or error}. Any earlier file of that name "
            f"is unchanged.{hint}"
        ) from error


def check_place(path: Path) -> None:
    """Refuse a name under which no file can be saved."""
    if not Path(os.path.realpath(path)).parent.is_dir():
        raise RummyError(f"There is no folder {path.parent}. Make it first, or choose another.")
    if path.exists() and not path.is_file():
        raise RummyError(f"{path} is a folder or a device. Give the name of a file.")
