"""A folder of handed-in bots, each tried in a process of its own."""

import warnings
from pathlib import Path

from rummylab.arena.apart.bot_file import BotFile
from rummylab.arena.apart.worker import Failed, Worker, read_seconds
from rummylab.bots import Bot
from rummylab.bots.lineup import numbered
from rummylab.errors import RummyError, counted
from rummylab.long_work.progress import progress
from rummylab.records.files import PathLike, path_of, read_errors


class LoadedBots(dict[str, Bot]):
    """The bots by name, for `tournament`. `problems` says why each other file is left out."""

    problems: dict[str, str]

    def __repr__(self) -> str:
        count = counted(len(self), "bot")
        return f"{count}: {', '.join(self) or 'none loaded'}\n{_in_words(self.problems)}".rstrip()


def load_bots(folder: PathLike, *, seconds: float = 5) -> LoadedBots:
    """The bots in a `folder`, as a dict by name. Each is `NAME.py` or `NAME/bot.py`.

    A file must define `bot(view)`. Each is tried in another process, for at most so many
    `seconds`. One that fails, loops or exits is left out with a warning, and the result's
    `problems` says why. The files run with all your rights: this is no sandbox.
    """
    place, limit = path_of(folder).absolute(), read_seconds(seconds, "seconds")
    with read_errors(place):
        handed_in = sorted(p for p in place.iterdir() if not p.name.startswith((".", "__")))
    if not handed_in:
        raise RummyError(f"There are no files in {place}.")
    bots, names = LoadedBots(), [path.name if path.is_dir() else path.stem for path in handed_in]
    bots.problems, found = {}, []
    with progress(len(handed_in), "Loading", unit="bots") as advance:
        for name, path in zip(names, handed_in, strict=True):
            outcome = _tried(path / "bot.py" if path.is_dir() else path, limit)
            if isinstance(outcome, BotFile):
                found.append((name.encode(errors="replace").decode(), outcome))
            else:
                bots.problems[path.name] = outcome
            advance(1)
    bots.update(zip(numbered([name for name, _ in found]), (bot for _, bot in found), strict=True))
    if bots.problems:
        warnings.warn(_in_words(bots.problems), stacklevel=2)
    return bots


def _in_words(problems: dict[str, str]) -> str:
    return "\n".join(f"Left out {file}. {why}" for file, why in problems.items())


def _tried(path: Path, seconds: float) -> BotFile | str:
    """The bot, or what is wrong with it."""
    if path.suffix.lower() != ".py":
        return "It is not a Python file, whose name ends in .py."
    try:
        file = BotFile(path, path.read_bytes())
    except OSError as error:
        return f"Could not read {path.name}: {error.strerror}."
    if not file.source.strip():
        return "The file is empty."
    with Worker() as worker:
        try:
            return worker.call(file.fault, seconds=seconds) or file
        except Failed as failure:
            return str(failure)
