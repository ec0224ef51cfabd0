"""`Log`: matches that were played, as DataFrames and as files."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rummylab.engine import Record, read_seat
from rummylab.errors import RummyError, counted, one_or_many, whole_number
from rummylab.records.files import PathLike, path_of, read_errors
from rummylab.records.jsonl.reading import LogReader, files_named, open_log
from rummylab.records.plain.transcript import text_of
from rummylab.records.repeats import Repeat, repeats_in

if TYPE_CHECKING:
    import pandas as pd

_REPEATS_NAMED = 3


class Log:
    """Some matches, finished or not. A log never changes, even as its game goes on.

    `records` has each match's `game.record`. Most logs come from `game.log` or `read_log`.
    `files` names the file that each match came from, with None for one that came from no file.
    """

    def __init__(
        self, records: Iterable[Record] = (), files: Iterable[str | None] | None = None
    ) -> None:
        self._records = tuple(records) if isinstance(records, Iterable) else (records,)
        self._frames: dict[str, pd.DataFrame] = {}
        for record in self._records:
            if not isinstance(record, Record):
                raise RummyError(
                    f"A Log is made of a list of game.record, not of {type(record).__name__}. "
                    "Use game.log for one game, read_log for a file, and + to join logs."
                )
        given = [None] * len(self) if files is None else one_or_many(files)
        self._files = tuple(str(file) if isinstance(file, str | Path) else None for file in given)
        if len(self._files) != len(self):
            raise RummyError(f"files must have a name for each of the {len(self):,} matches.")

    @cached_property
    def records(self) -> tuple[Record, ...]:
        """All that happened in each match. `Game.from_record` plays on from any point of one."""
        return tuple(record._replace(hands=tuple(record.hands)) for record in self._records)

    @property
    def moves(self) -> pd.DataFrame:
        """A row for each move, with the cards that it moved."""
        return self._frame("moves")

    @property
    def hands(self) -> pd.DataFrame:
        """A row for each finished hand and each seat that was dealt in."""
        return self._frame("hands")

    @property
    def matches(self) -> pd.DataFrame:
        """A row for each match and seat. `finished` is False for a match still in play."""
        return self._frame("matches")

    @property
    def files(self) -> pd.Series[str]:
        """The file that each match was read from, by `match`. It is missing if there was none."""
        import pandas as pd

        from rummylab.formulas.frames import keeping_text
        from rummylab.records.dtypes import TEXT

        matches = pd.RangeIndex(1, len(self) + 1, name="match")
        # A file's name may hold bytes that are not text.
        names = [file and file.encode(errors="replace").decode() for file in self._files]
        return keeping_text(pd.DataFrame({"file": names}, matches, dtype=TEXT))["file"]

    def _frame(self, name: str) -> pd.DataFrame:
        from rummylab.records import frames

        if name not in self._frames:
            self._frames[name] = getattr(frames, f"{name}_frame")(self._records)
        return self._frames[name].copy()

    def pick(self, matches: int | Iterable[int]) -> Log:
        """A log of the chosen matches, each once, renumbered from 1.

        `matches` is a number from the `match` column, or several.
        """
        if not self._records:
            raise RummyError("The log has no matches to pick from.")
        asked = one_or_many(matches)
        numbers = dict.fromkeys(whole_number(n, "A match's number", 1, len(self)) for n in asked)
        return self._only(list(numbers))

    def without_repeats(self) -> Log:
        """A log with each match once, renumbered from 1. Of its copies, the longest is kept."""
        copies = {repeat.match for repeat in repeats_in(self._records) if repeat.whole}
        return self._only([match for match in range(1, len(self) + 1) if match not in copies])

    def _only(self, matches: list[int]) -> Log:
        return Log([self._records[n - 1] for n in matches], [self._files[n - 1] for n in matches])

    def lines(
        self, player: str | int | None = None, match: int | None = None, hand: int | None = None
    ) -> str:
        """What `player`, a name or a seat, saw of a match, as the plain lines that `follow` takes.

        `match` is its number from 1, by default the last. `hand` picks one hand of it. The player
        is by default the one who followed the match, or else the first.
        """
        if not self._records:
            raise RummyError("The log has no matches to write.")
        number = len(self) if match is None else whole_number(match, "match", 1, len(self))
        record = self._records[number - 1]
        seat = (record.known_seat or 0) if player is None else read_seat(player, record.players)
        if record.known_seat not in (None, seat):
            raise only_known(record)
        picked = None if hand is None else whole_number(hand, "hand", 1, len(record.hands))
        return text_of(record, seat, picked)

    def save(self, path: PathLike) -> None:
        """Write the log to `path`, for `read_log`. A failure leaves any old file whole.

        An old file that holds anything this log lacks is kept beside the new one, with a warning.
        """
        from rummylab.records.jsonl.saving import save_whole

        save_whole(path_of(path), self._records)

    def export(self, path: PathLike) -> list[Path]:
        """Write the three frames, and return the files.

        `path` ends in .xlsx for one workbook, or in .csv, .tsv or .parquet for a file a frame.
        """
        from rummylab.records.export import export

        return export({"hands": self.hands, "matches": self.matches, "moves": self.moves}, path)

    def __len__(self) -> int:
        return len(self._records)

    def __add__(self, other: Log) -> Log:
        if not isinstance(other, Log):
            return NotImplemented
        return Log(self._records + other._records, self._files + other._files)

    def __radd__(self, other: object) -> Log:
        return self if isinstance(other, int) and other == 0 else NotImplemented  # for sum()

    def __eq__(self, other: object) -> bool:
        return self.records == other.records if isinstance(other, Log) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._records)

    def __reduce__(self) -> tuple[type[Log], tuple[object, ...]]:
        return Log, (self._records, self._files)

    def __repr__(self) -> str:
        hands = [hand for record in self._records for hand in record.outlines]
        titles = list(dict.fromkeys(record.rules.title for record in self._records))
        games = " and ".join(titles) if len(titles) < 3 else f"{len(titles)} variants"
        name = f"Log of {games}" if games else "Log"
        matches = counted(len(self), "match", "matches")
        if unfinished := sum(not record.standings.over for record in self._records):
            matches += f" ({unfinished:,} unfinished)"
        finished = counted(sum(bool(hand.result) for hand in hands), "hand")
        moves = counted(sum(record.moves for record in self._records), "move")
        return f"<{name}: {matches}, {finished}, {moves}>"


def only_known(record: Record) -> RummyError:
    """The refusal to look at a followed match from another seat."""
    name = record.players[record.known_seat or 0]
    return RummyError(f"This match was followed from the seat of {name}, and no other is known.")


def read_log(
    path: PathLike | Iterable[PathLike], *, drop_repeats: bool = False, skip_bad: bool = False
) -> Log:
    """Saved matches, as one log. `path` is a file, a folder of .jsonl files, or a list of them.

    Every move is replayed before the referee. A fault is reported with its file and line. With
    `skip_bad`, that file is left out with a warning, and the others are read.
    A match that is there twice, whole or in part, gets a warning. With `drop_repeats`, only its
    longest copy is kept.
    """
    files = files_named(path)
    records: list[Record] = []
    sources: list[str] = []
    faults: list[str] = []
    for file in files:
        try:
            with read_errors(file), open_log(file) as stream:
                reader = LogReader(stream, file)
                found = list(reader)
        except RummyError as error:
            if len(files) == 1:
                raise
            if not skip_bad:
                raise RummyError(f"{error} To read the other files, pass skip_bad=True.") from error
            faults.append(str(error))
            continue
        if reader.damage:
            warnings.warn(reader.damage, stacklevel=2)
        records += found
        sources += [str(file)] * len(found)
    if len(faults) == len(files):
        raise RummyError("\n".join([f"None of the {len(files):,} files can be read.", *faults]))
    if faults:
        heading = f"Skipped {len(faults):,} of {len(files):,} files."
        warnings.warn("\n".join([heading, *faults]), stacklevel=2)
    log = Log(records, sources).without_repeats() if drop_repeats else Log(records, sources)
    warn_of_repeats(log, "read_log(..., drop_repeats=True)", stacklevel=2)
    return log


def warn_of_repeats(log: Log, remedy: str, stacklevel: int) -> None:
    """Say which matches count twice, and that the call `remedy` drops the copies."""
    repeats, lines = repeats_in(log.records), []
    if copies := [repeat for repeat in repeats if repeat.whole]:
        lines.append(
            f"{counted(len(copies), 'match is a repeat', 'matches are repeats')}, whole or in "
            f"part: {_named(copies, 'repeats', log)}. Hands that count twice make luck look like "
            f"skill. {remedy} keeps only the longest copy of each."
        )
    if forks := [repeat for repeat in repeats if not repeat.whole]:
        lines.append(
            "Some matches share their first hands, which count twice, and then differ: "
            f"{_named(forks, 'begins as', log)}. Choose between them with log.pick."
        )
    if lines:
        warnings.warn("\n".join(lines), stacklevel=stacklevel + 1)


def _named(repeats: list[Repeat], verb: str, log: Log) -> str:
    files = log.files.dropna()

    def name(match: int) -> str:
        return f"match {match} ({files[match]})" if match in files else f"match {match}"

    named = [f"{name(r.match)} {verb} {name(r.original)}" for r in repeats[:_REPEATS_NAMED]]
    rest = len(repeats) - len(named)
    return "; ".join(named) + (f"; and {rest:,} more" if rest else "")
