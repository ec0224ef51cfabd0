"""The whole course at a glance: what is done and what is next, and starting again."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rummylab.course.catalogue import look_up, notebooks
from rummylab.course.exercise_widget import Note
from rummylab.course.journal import Journal, journal_file
from rummylab.errors import RummyError, did_you_mean
from rummylab.records.files import PathLike, path_of
from rummylab.records.growing_file import forget_unsaved
from rummylab.records.log import read_log
from rummylab.ui.drawing.cards import text_html
from rummylab.ui.lesson_folder import (
    PROGRESS,
    cells_of,
    games_folder,
    lesson_in,
    lessons_folder,
    tasks_in,
)

if TYPE_CHECKING:
    import pandas as pd

_WHERE = (
    f"Progress is kept beside the lessons that the rummylab command copies out, in '{PROGRESS}'."
)


class Task(NamedTuple):
    lesson: int
    name: str
    kind: str  # "exercise" or "walkthrough"
    done: bool
    attempts: int  # an exercise's answers, or a walkthrough's right moves
    helped: bool  # by Solution or Show me


class Lesson(NamedTuple):
    number: int
    title: str
    file: str
    tasks: tuple[Task, ...]
    hands: int  # played to the end at its tables

    def tally(self, kind: str) -> str:
        done = [task.done for task in self.tasks if task.kind == kind]
        return f"{sum(done)} of {len(done)}" if done else "–"

    @property
    def state(self) -> str:
        if all(task.done for task in self.tasks):
            return "done"
        return "begun" if self.hands or any(task.attempts for task in self.tasks) else ""


@dataclass(frozen=True, repr=False)
class Progress:
    """Make one with `progress`, and display it."""

    _lessons: tuple[Lesson, ...]

    @property
    def frame(self) -> pd.DataFrame:
        """A row for each task: lesson, name, kind, done, attempts and helped."""
        import pandas as pd

        return pd.DataFrame([task for lesson in self._lessons for task in lesson.tasks])

    @property
    def next(self) -> str | None:
        """The name of the first task still to do, from the furthest lesson that has been begun."""
        return self._to_do[0].name if self._to_do else None

    @property
    def _to_do(self) -> list[Task]:
        # The games may be taken in any order, so what was skipped comes last.
        reached = max((lesson.number for lesson in self._lessons if lesson.state), default=1)
        left = [task for lesson in self._lessons for task in lesson.tasks if not task.done]
        return sorted(left, key=lambda task: task.lesson < reached)

    def _next_words(self) -> str:
        if not self._to_do:
            return "You have done the whole course."
        task = self._to_do[0]
        title = self._lessons[task.lesson - 1].title
        return f"Next: the {task.kind} {task.name}, in lesson {task.lesson}, {title}."

    def __repr__(self) -> str:
        lines = [f"{'Lesson':32}{'Walkthroughs':14}{'Exercises':11}Hands"]
        for lesson in self._lessons:
            tallies = f"{lesson.tally('walkthrough'):14}{lesson.tally('exercise'):11}"
            line = f"{lesson.number:2}. {lesson.title:27} {tallies}{lesson.hands:<7}{lesson.state}"
            lines.append(line.rstrip())
        return "\n".join([*lines, self._next_words()])

    def _repr_html_(self) -> str:
        def row(tag: str, *cells: object) -> str:
            return f"<tr>{''.join(f'<{tag} style=text-align:left>{c}</{tag}>' for c in cells)}</tr>"

        rows = [row("th", "Lesson", "Walkthroughs", "Exercises", "Hands played", "")]
        for lesson in self._lessons:
            link = f'<a href="{lesson.file}">{lesson.number}. {text_html(lesson.title)}</a>'
            tallies = lesson.tally("walkthrough"), lesson.tally("exercise")
            rows.append(row("td", link, *tallies, lesson.hands or "", f"<b>{lesson.state}</b>"))
        return (
            f"<div><p><b>{text_html(self._next_words())}</b></p>"
            f"<table>{''.join(rows)}</table><p><i>{text_html(_WHERE)}</i></p></div>"
        )


def progress(folder: PathLike | None = None) -> Progress:
    """What is done in each lesson, and what is next.

    `folder` is a lessons' folder. By default it is the one that this notebook is in.
    """
    if folder is not None and not path_of(folder).is_dir():
        raise RummyError(f"There is no folder {path_of(folder)}.")
    place, lessons = lessons_folder() if folder is None else path_of(folder).resolve(), []
    for number, notebook in enumerate(notebooks(), 1):
        title = cells_of(notebook, "markdown")[0].splitlines()[0].removeprefix("# ")
        tasks = tuple(
            _task(number, name, kind, Journal(place, name))
            for name, kind in tasks_in(notebook).items()
        )
        hands = _hands_played(games_folder(place, str(lesson_in(notebook)))) if place else 0
        lessons.append(Lesson(number, title, notebook.name, tasks, hands))
    return Progress(tuple(lessons))


def start_again(lesson: int | str) -> Note:
    """Clear a lesson's answers, walkthroughs and games. They move to `progress/earlier`.

    `lesson` is its number, its name (such as "gin"), or "all".
    """
    names = [str(lesson_in(notebook)) for notebook in notebooks()]
    known = {name: [name] for name in (*names, "puzzles")} | {"all": [*names, "puzzles"]}
    known |= {str(number): [name] for number, name in enumerate(names, 1)}
    if str(lesson) not in known:
        raise RummyError(
            f"Give a lesson's number, from 1 to {len(names)}, or 'all', not {lesson!r:.40}."
            + did_you_mean(lesson, names)
        )
    if not (folder := lessons_folder()):
        raise RummyError(f"This is not the lessons' folder, so it has nothing to clear. {_WHERE}")
    journals = [journal_file(folder, name) for name in known[str(lesson)]]
    games = [games_folder(folder, name) for name in known[str(lesson)]]
    places = (folder / PROGRESS / "earlier" / str(number) for number in count(1))
    earlier = next(place for place in places if not place.exists())
    try:
        for path in filter(Path.exists, journals + games):
            moved = earlier / path.relative_to(folder / PROGRESS)
            moved.parent.mkdir(parents=True, exist_ok=True)
            path.rename(moved)
    except OSError as error:
        raise RummyError(f"Could not move {error.filename}: {error.strerror}.") from error
    for path in journals:
        forget_unsaved(path)
    kept = f" What you had done is in {earlier.relative_to(folder)}." if earlier.exists() else ""
    return Note(f"Cleared. Delete this call, and choose Run ▸ Run All Cells to begin afresh.{kept}")


def _task(lesson: int, name: str, kind: str, journal: Journal) -> Task:
    if kind == "walkthrough":
        moves = [entry for entry in journal.of("step") if entry["move"]]
        steps = range(1, len(look_up("WALKTHROUGHS", name)["steps"]) + 1) if moves else [1]
        done = {entry["step"] for entry in moves}.issuperset(steps)
        return Task(lesson, name, kind, done, len(moves), any(entry["shown"] for entry in moves))
    answers = journal.of("answer")
    asked: Any = answers and look_up("EXERCISES", name)  # a lesson not begun is not loaded
    # A typed answer is marked again. Looking at progress must run nobody's code.
    done = any(a["right"] if asked.is_code else asked.mark(a["answer"]) for a in answers)
    return Task(lesson, name, kind, done, len(answers), bool(journal.of("solution")))


def _hands_played(games: Path) -> int:
    hands = 0
    for path in games.glob("*.jsonl"):
        with suppress(RummyError):  # its own table says what is wrong with a damaged game
            hands += sum(h.result is not None for r in read_log(path).records for h in r.hands)
    return hands
