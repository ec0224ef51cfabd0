"""Going on with the game in a table's file, if it is the game that was asked for."""

from pathlib import Path

from rummylab.engine import Record
from rummylab.errors import RummyError
from rummylab.game import Game
from rummylab.records.autosave import Autosave, Report, keep
from rummylab.records.files import PathLike, path_of, read_errors, size_of
from rummylab.records.jsonl.reading import LogReader, open_log
from rummylab.records.repeats import goes_on_from
from rummylab.rules.variants import as_saved


def game_in(file: PathLike) -> Game | None:
    """The first match in `file` as it began, or None if no game is saved there."""
    path = path_of(file)
    if not size_of(path):
        return None
    with read_errors(path), open_log(path) as stream:
        first = next(iter(LogReader(stream, path)), None)
    return Game.from_record(first, 1, 0) if first else None


def open_game(
    file: PathLike,
    new_game: Game,
    played_by: tuple[str, ...] = (),
    *,
    any_seed: bool = False,
    report: Report | None = None,
) -> Autosave[Game]:
    """Go on with the last game in `file` or, if there is none, start saving `new_game` there.

    One of the file's games must be the one that `new_game` begins: the same rules, players,
    position and, unless `any_seed`, seed. `played_by` is saved with a new game.
    A game in this process that is saving to the file hands it over.
    `report` is told when saving fails or catches up. Without one, a failure is a warning.
    """

    def to_save(records: list[Record], path: Path) -> Game:
        new = new_game.record
        if not records:
            new_game.note_players(played_by, new.moves)
            return new_game
        _check_it_is_among(records, new, any_seed, path)
        if (last := records[-1]) != new:
            return Game.from_record(last)
        new_game.note_players(last.played_by, last.moves_given)
        return new_game

    return keep(file, to_save, report)


def _check_it_is_among(saved: list[Record], new: Record, any_seed: bool, path: Path) -> None:
    """The call that began a file must resume it, whatever matches have followed."""
    differences = [_difference(each, new, any_seed) for each in saved]
    if all(differences):
        raise RummyError(
            f"{path} holds a different game: {differences[-1]}. It is left as it is. Ask for "
            "that game, or give only file=, to go on with it. Or choose another file."
        )


def _difference(saved: Record, new: Record, any_seed: bool) -> str | None:
    settings = saved.rules.settings
    asked = as_saved(new.rules, settings).settings
    if saved.rules.name != new.rules.name:
        return f"{saved.rules.title}, not {new.rules.title}"
    if other := [f"{n}={value!r}" for n, value in settings.items() if value != asked[n]]:
        return f"its rules have {', '.join(other)}"
    if saved.players != new.players:
        return f"its players are {', '.join(saved.players)}"
    if not any_seed and saved.seed != new.seed:
        return f"its seed is {saved.seed}"
    return None if _begins(saved, new) else "it has other cards or moves"


def _begins(saved: Record, new: Record) -> bool:
    """Whether the saved match starts as the new one does."""
    first, fresh = saved.hands[0], Game(new.rules, new.players, new.seed).record
    if new == fresh:
        # Any ordinary deal will do: the same seed may shuffle otherwise in a later Python.
        return first.position.phase == "deal" and first.before == fresh.hands[0].before
    if saved.moves_given == new.moves > 0:  # the player may since have undone those moves
        return (first.before, first.position) == (new.hands[0].before, new.hands[0].position)
    return goes_on_from(saved, new)
