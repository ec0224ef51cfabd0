"""A game that writes each move to a file as it is made, and can go on from that file."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar
from weakref import WeakValueDictionary

from rummylab.engine.match import Record
from rummylab.errors import RummyError
from rummylab.records.files import PathLike, path_of, replacing, size_of
from rummylab.records.jsonl.reading import read_with_seats
from rummylab.records.jsonl.saving import ChangedElsewhere, LiveFile
from rummylab.records.jsonl.writing import MatchLines, Seats, lines_of, opening
from rummylab.records.log import Log

#: Told when saving fails or stops, in a sentence, and with None when it has caught up.
Report = Callable[[str | None], None]


class Recorded(Protocol):
    """A `Game`, or a match that is followed."""

    @property
    def record(self) -> Record: ...

    def watch(self, watcher: Callable[[], None]) -> Callable[[], None]: ...


G = TypeVar("G", bound=Recorded)
_SAVING: WeakValueDictionary[str, Autosave[Any]] = WeakValueDictionary()


def keep(
    file: PathLike,
    to_save: Callable[[list[Record], list[Seats], Path], G],
    new_seats: Seats | None = None,
    report: Report | None = None,
) -> Autosave[G]:
    """Take `file` over, and save in it the game that `to_save` makes of the matches it has."""
    path = path_of(file)
    earlier = _SAVING.get(os.path.realpath(path))
    if earlier and (earlier.trouble or size_of(path)):  # deleting the file starts afresh
        earlier.flush()  # an editor may have put back an older copy
    live = LiveFile(path, earlier.file if earlier else None)
    try:
        owed = earlier is not None and bool(earlier.trouble) and earlier.file.is_ours()
        content = earlier.file.content if earlier and owed else live.content
        records, seats, torn = (
            read_with_seats(BytesIO(content), path) if content else ([], [], None)
        )
        game = to_save(records, seats, path)
        saved = Autosave(live, records, seats or [new_seats or Seats()], game, report)
        saved.notice = " ".join(filter(None, [torn, _about_rescues(live.path)])) or None
        if saved.notice:
            warnings.warn(saved.notice, stacklevel=3)
    except BaseException:
        live.close()
        raise
    if earlier:
        earlier.stop(f"A newer table has taken over {path}, so this one is no longer saved.")
    _SAVING[str(live.path)] = saved
    if torn or owed or not records:  # only looking at a game leaves its file as it was
        saved.flush()
    return saved


class Autosave(Generic[G]):
    """Keeps a file equal to the games' log, with who plays each seat. Make one with `keep`."""

    game: G
    _unwatch: Callable[[], None]

    def __init__(
        self,
        file: LiveFile,
        found: list[Record],
        seats: list[Seats],
        game: G,
        report: Report | None,
    ) -> None:
        self.notice: str | None = None  # about a last line that was cut short, or a rescued game
        self.trouble: str | None = None  # why the file is behind the game, while it is
        self.resumed, self.saving = bool(found), True
        self.file, self._report = file, report
        self._earlier, self._seats = found[:-1], seats
        self._rescue: Path | None = None
        self._start_afresh(game)

    @property
    def log(self) -> Log:
        """Every match of the file, and any moves that it still lacks."""
        return Log([*self._earlier, self.game.record])

    @property
    def played_by(self) -> tuple[str, ...]:
        """Who plays each seat of the present match, or nothing if the file does not say."""
        return self._seats[-1].played_by

    def reseat(self, played_by: tuple[str, ...]) -> None:
        """Change who plays each seat. The file has it from the next move or `flush`."""
        if self.saving and played_by != self.played_by:
            self._seats[-1] = self._seats[-1]._replace(played_by=played_by)
            self._unwatch()
            self._start_afresh(self.game)

    def next_match(self, game: G, played_by: tuple[str, ...] = ()) -> None:
        """Leave the present match as it stands, and save `game` after it."""
        self._unwatch()
        self._earlier.append(self.game.record)
        self._seats.append(Seats(played_by))
        if self.saving:
            self.file.content += self._follow(game, len(self.file.content))
            self.flush()
        else:
            self.game = game

    def start_again(self, earlier: list[Record]) -> None:
        """The game has new rules or players, or other matches before it. Its next change saves."""
        if self.saving:
            self._earlier = list(earlier)
            self._seats = [*self._seats, *[Seats()] * len(earlier)][: len(earlier) + 1]
            self._unwatch()
            self._start_afresh(self.game)

    def close(self) -> None:
        """Stop saving, after one more try at any moves still owed, and free the file."""
        if self.saving and self.trouble:
            self.flush()
        self.stop(self.trouble)
        self._unwatch()

    def _start_afresh(self, game: G) -> None:
        start = b"".join(lines_of(self._earlier, self._seats))
        self.file.change_to(start + self._follow(game, len(start)))

    def _follow(self, game: G, start: int) -> bytes:
        """Watch the game from now on. Returns its lines so far, which go at byte `start`."""
        rules_before = self._earlier[-1].rules if self._earlier else None
        lines = opening(game.record, rules_before, self._seats[-1])
        self._lines = MatchLines(start + len(lines))
        self.game, self._unwatch = game, game.watch(self._write)
        return lines + self._lines.update(game.record)[1]

    def _write(self) -> None:
        if not self.saving:
            self._unwatch()
            if not self._report:  # running a cell again is no fault, but playing on here may be
                warnings.warn(str(self.trouble), stacklevel=2)
            return
        kept, lines = self._lines.update(self.game.record)
        self.file.cut(kept)
        self.file.content += lines
        self.flush()

    def flush(self) -> None:
        """Bring the file up to date, or report why it is behind."""
        try:
            try:
                self.file.flush()
            except ChangedElsewhere as change:
                self._tell(f"{change} This game is being saved in {self._rescued().name} instead.")
            else:
                self._tell(None)
        except RummyError as error:
            self._tell(
                f"{error} Play goes on, and saving is tried again at every move. Meanwhile "
                "log.save can keep a copy elsewhere."
            )

    def _rescued(self) -> Path:
        """Write the games to a new file beside the one that is no longer ours."""
        path = self.file.path
        names = (path.with_name(f"{path.stem}-rescued-{n}.jsonl") for n in count(1))
        self._rescue = self._rescue or next(name for name in names if not os.path.lexists(name))
        with replacing(self._rescue) as stream:
            stream.write(self.file.content)
        return self._rescue

    def stop(self, why: str | None) -> None:
        """Free the file at once. `why` becomes the trouble that is reported."""
        if self.saving:
            self.saving = False
            self.file.close()
            _SAVING.pop(str(self.file.path), None)
            self._tell(why)

    def _tell(self, trouble: str | None) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            if self._report:
                self._report(trouble)
            elif trouble and self.saving:
                warnings.warn(trouble, stacklevel=2)

    def __repr__(self) -> str:
        return f"<Autosave in {self.file.name.name}: {self.trouble or self.game}>"


def _about_rescues(path: Path) -> str | None:
    rescued = re.compile(rf"{re.escape(path.stem)}-rescued-[0-9]+\.jsonl")
    with suppress(OSError):
        if names := sorted(p.name for p in path.parent.iterdir() if rescued.fullmatch(p.name)):
            return (
                f"Something else changed {path.name} during play, so later moves may be in "
                f"{' or '.join(names)}. Give that as file= to go on from there, or delete it."
            )
    return None
