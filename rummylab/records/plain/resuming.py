"""Going on with the followed match in a file, if it is the one that was asked for."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rummylab.engine import Match, Record
from rummylab.errors import RummyError
from rummylab.optimiser import in_order
from rummylab.records.plain.entries import Deal, Entry, entries_of
from rummylab.records.plain.heading import check_agrees, start_of
from rummylab.records.plain.transcript import Transcript

#: Arguments of `set_up`, by name.
Asked = Mapping[str, Any]
#: Makes the caller's own entries, from the start of a match.
Entering = Callable[[Match], Transcript]


def resumed(records: Sequence[Record], path: Path, asked: Asked, entering: Entering) -> Transcript:
    """The file's last match. What is not `asked` is as the file has it.

    Any of its matches may be the one asked for, so that the call that began a file resumes it
    whatever has followed. The caller's own entries are kept only if they carry the last one on.
    """
    reason, ahead = "It has other cards or moves.", None
    for record in records:
        try:
            if record.known_seat is None or records[-1].known_seat is None:
                raise RummyError("It was played at a table, and rl.play goes on with it.")
            check_agrees(start := start_of(record), asked)
            own = entering(start)
        except RummyError as error:
            reason = str(error)
            continue
        saved = _sorted(entries_of(record, record.known_seat, record.hands))
        if saved[: len(own.entries)] == _sorted(own.entries):
            return Transcript.of(records[-1])
        if record is records[-1] and saved == _sorted(own.entries)[: len(saved)]:
            ahead = own
        reason = "It has other cards or moves."
    if ahead is None:
        raise different_game(path, reason)
    return ahead


def different_game(path: Path, reason: str) -> RummyError:
    return RummyError(
        f"{path} holds a different game. {reason} The file is left as it is: give only file= to "
        "go on with it, or choose another."
    )


def _sorted(entries: Sequence[Entry]) -> list[Entry]:
    """A deal is the same in whatever order its cards were given."""
    return [e._replace(cards=in_order(e.cards)) if isinstance(e, Deal) else e for e in entries]
