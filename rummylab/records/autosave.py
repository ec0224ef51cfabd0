"""A game that writes each move to a file as it is made, and can go on from that file."""

from __future__ import annotations

import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar
from weakref import WeakValueDictionary

from rummylab.engine import HandRecord, Record
from rummylab.errors import RummyError
from rummylab.records import files
from rummylab.records.jsonl.reading import LogReader
from rummylab.records.jsonl.saving import ChangedElsewhere, LiveFile
from rummylab.records.jsonl.writing import hand_lines, lines_of, opening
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
    file: files.PathLike, to_save: Callable[[list[Record], Path], G], report: Report | None = None
) -> Autosave[G]:
    """Take `file` over, and save in it the game that `to_save` makes of the matches it has."""
    path = files.path_of(file)
    earlier = _SAVING.get(os.path.realpath(path))
    if earlier and (earlier.trouble or files.size_of(path)):  # deleting the file starts a new game
        earlier.flush()  # an editor may have put back an older copy
    live = LiveFile(path, earlier.file if earlier else None)
    try:
        unsaved = earlier is not None and bool(earlier.trouble) and earlier.file.is_ours()
        content = earlier.file.content if earlier and unsaved else live.content
        reader = LogReader(BytesIO(content), path)
        records = list(reader) if content else []
        game = to_save(records, path)
        damage = reader.damage and f"{reader.damage} {_keep_damaged(live.path, content)}"
        saved = Autosave(live, records, game, report)
        saved.notice = " ".join(filter(None, [damage, _about_rescues(live.path)])) or None
        if saved.notice:
            warnings.warn(saved.notice, stacklevel=3)
    except BaseException:
        live.close()
        raise
    if earlier:
        earlier.stop(f"A newer table has taken over {path}, so this one is no longer saved.")
    _SAVING[str(live.path)] = saved
    if damage or unsaved or not records:  # only looking at a game leaves its file as it was
        saved.flush()
    return saved


def _keep_damaged(path: Path, content: bytes) -> str:
    """Play will write over the damage. The copy is no .jsonl, so a folder's logs leave it out."""
    copy = path.with_name(f"{path.stem}-damaged.txt")
    with files.saving(copy) as stream:
        stream.write(content)
    return f"The file as it was found is kept as {copy.name}."


class Autosave(Generic[G]):
    """Keeps a file equal to the games' log. Make one with `keep`."""

    def __init__(self, file: LiveFile, found: list[Record], game: G, report: Report | None) -> None:
        self.notice: str | None = None  # about a damaged line, or a rescued game
        self.trouble: str | None = None  # why the file is behind the game, while it is
        self.resumed, self.saving = bool(found), True
        self.file, self._report = file, report
        self._rescue: tuple[Path, bytes] | None = None  # the other file, and what it was given
        self._on_file = game.record  # as the file last had it
        self._unwatch: Callable[[], None] = lambda: None
        self._follow(game, found[:-1])

    @property
    def log(self) -> Log:
        """Every match of the file, and any moves that it still lacks."""
        return Log([*self._earlier, self.game.record])

    def next_match(self, game: G) -> None:
        """Leave the present match as it stands, and save `game` after it."""
        self._follow(game, [*self._earlier, self.game.record], self.file.content)
        if self.saving:
            self.flush()

    def start_again(self, earlier: Sequence[Record]) -> None:
        """The game has new rules or seats, or other matches before it. Its next change saves."""
        self._follow(self.game, earlier)

    def close(self) -> None:
        """Stop saving, after one more try at any moves still unsaved, and free the file."""
        if self.saving and self.trouble:
            self.flush()
        self.stop(self.trouble)
        self._unwatch()

    def _follow(self, game: G, earlier: Sequence[Record], their_lines: bytes = b"") -> None:
        """Watch the game from now on, and put its lines after those of the `earlier` matches."""
        self._unwatch()
        self._earlier, rules_before = list(earlier), earlier[-1].rules if earlier else None
        self._start = their_lines or b"".join(lines_of(earlier))
        self._start += opening(game.record, rules_before)
        self._hands: list[tuple[HandRecord, bytes]] = []
        self.game, self._unwatch = game, game.watch(self._write)
        self._set_content()

    def _set_content(self) -> None:
        # A match keeps the very objects of its finished hands, so only the last is written again.
        record, known = self.game.record, {id(hand): lines for hand, lines in self._hands}
        self._hands = [
            (hand, known.get(id(hand)) or b"".join(hand_lines(n, hand, after, record.known_seat)))
            for n, hand, after in record.numbered()
        ]
        self.file.content = b"".join([self._start, *(lines for _, lines in self._hands)])

    def _write(self) -> None:
        if not self.saving:
            self._unwatch()
            if not self._report:  # running a cell again is no fault, but playing on here may be
                warnings.warn(str(self.trouble), stacklevel=2)
            return
        self._set_content()
        self.flush()

    def flush(self) -> None:
        """Bring the file up to date, or report why it is behind."""
        try:
            try:
                self._keep_a_match_that_was_typed_over()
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

    def _keep_a_match_that_was_typed_over(self) -> None:
        old, new, path = self._on_file, self.game.record, self.file.path
        if _is_another_match(new, old) and old not in self._earlier and files.size_of(path):
            files.keep_beside(path, "the match that was typed over")
        self._on_file = new

    def _rescued(self) -> Path:
        """Write the games to a new file beside the one that is no longer ours."""
        path, given = self._rescue or (None, b"")
        with files.read_errors(self.file.path):  # the last such file serves, unless it has changed
            if not path or (files.size_of(path) and path.read_bytes() != given):
                names = files.numbered_names(self.file.path.with_suffix(".jsonl"), "rescued")
                path = next(name for name in names if not os.path.lexists(name))
        with files.replacing(path) as stream:
            stream.write(self.file.content)
        self._rescue = path, self.file.content
        return path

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


def _is_another_match(new: Record, old: Record) -> bool:
    """An undo keeps the first deal, and correcting that deal keeps its moves."""
    if not old.hands or not old.hands[0].events:
        return False
    if not new.hands:
        return True
    was, now = old.hands[0], new.hands[0]
    # In any order, since the hands at the end are told by seat, and the seats may have moved.
    lost = Counter(e.move for e in was.events) - Counter(e.move for e in now.events)
    return was.position != now.position and bool(lost)


def _about_rescues(path: Path) -> str | None:
    rescued = re.compile(rf"{re.escape(path.stem)}-rescued-[0-9]+\.jsonl")
    with suppress(OSError):
        if names := sorted(p.name for p in path.parent.iterdir() if rescued.fullmatch(p.name)):
            return (
                f"Something else changed {path.name} during play, so later moves may be in "
                f"{' or '.join(names)}. Give that as file= to go on from there, or delete it."
            )
    return None
