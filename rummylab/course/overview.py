"""The whole course at a glance: what is done and what is next, and starting again."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Any, NamedTuple

from rummylab.course.catalogue import Lesson, look_up, outline
from rummylab.course.exercise_widget import Note, accepts
from rummylab.course.hand_ins import is_one_learners
from rummylab.course.journal import Entry, Journal, journal_file, since_cleared
from rummylab.errors import RummyError, did_you_mean
from rummylab.records.files import PathLike, path_of, read_errors
from rummylab.records.growing_file import forget_unsaved
from rummylab.records.log import read_log
from rummylab.ui.drawing.cards import div, text_html
from rummylab.ui.lesson_copies import in_use
from rummylab.ui.lesson_folder import PROGRESS, games_folder, lessons_folder, tasks_in

if TYPE_CHECKING:
    import pandas as pd

    from rummylab.course.class_grid import ClassProgress
    from rummylab.course.marking import Exercises, Roll


class Task(NamedTuple):
    lesson: int
    name: str
    kind: str  # "exercise" or "walkthrough"
    done: bool
    attempts: int  # an exercise's answers, or a walkthrough's right moves
    helped: bool  # by Solution or Show me


class Progress:
    """Make one with `progress`, and display it. Among the lessons, it keeps up with your work."""

    def __init__(self, folder: Path | None) -> None:
        self._folder, self._tasks, reached = folder, list[Task](), 1
        self._rows: list[Any] = [("", "Lesson", "Walkthroughs", "Exercises", "Hands", "")]
        self._lacking: set[str] = set()  # from a copy that was kept through an upgrade
        for lesson in outline():
            entries = since_cleared(Journal(folder, lesson.name).whole_file())
            tasks = [task_from(entries, lesson.number, *each) for each in lesson.tasks.items()]
            games = games_folder(folder, lesson.name).glob("*.jsonl") if folder else ()
            hands = sum(_hands_played(game, game.stat().st_mtime_ns) for game in games)
            copy = in_use(folder / lesson.file.name) if folder else lesson.file
            self._lacking |= lesson.tasks.keys() - (tasks_in(copy) or lesson.tasks)
            begun = hands or any(task.attempts for task in tasks)
            reached = lesson.number if begun else reached
            self._tasks += tasks
            self._rows.append((copy.name, *self._row(lesson, tasks, hands, bool(begun))))
        # The games may be taken in any order, so what was skipped comes last.
        left = (task for task in self._tasks if not task.done)
        self._to_do = sorted(left, key=lambda t: (t.name in self._lacking, t.lesson < reached))

    def _row(self, lesson: Lesson, tasks: list[Task], hands: int, begun: bool) -> tuple[str, ...]:
        kinds = ([t.done for t in tasks if t.kind == kind] for kind in ("walkthrough", "exercise"))
        tallies = (f"{sum(done)} of {len(done)}" if done else "–" for done in kinds)
        left = ", ".join(self._called(t, in_words(t.name)) for t in tasks if not t.done)
        state = f"To do: {left}" * begun if left else "Done"
        return f"{lesson.number}. {lesson.title}", *tallies, str(hands or ""), state

    def _called(self, task: Task, words: str) -> str:
        return f"{words} (in the newer version)" if task.name in self._lacking else words

    @property
    def frame(self) -> pd.DataFrame:
        """A row for each task: lesson, name, kind, done, attempts and helped."""
        import pandas as pd

        return pd.DataFrame(self._tasks)

    @property
    def next(self) -> str | None:
        """The name of the first task still to do, from the furthest lesson that has been begun."""
        return self._to_do[0].name if self._to_do else None

    def _next_words(self) -> str:
        if not self._folder:
            return "Run this cell among your lessons, to see what you have done."
        if not (task := next(iter(self._to_do), None)):
            return "You have done the whole course."
        found = look_up(f"{task.kind.upper()}S", task.name)
        words = found["title"] if task.kind == "walkthrough" else shorten(found.question, 150)
        return self._called(task, f"Next, in lesson {task.lesson}: the {task.kind} “{words}”")

    def __repr__(self) -> str:
        rows = ("{1:32}{2:14}{3:11}{4:7}{5}".format(*row).rstrip() for row in self._rows)
        return "\n".join([*rows, self._next_words()])

    def _repr_html_(self) -> str:
        rows = [[cell(text.replace("Walk", "Walk\N{SOFT HYPHEN}")) for text in self._rows[0][1:-1]]]
        for file, title, *counts, state in self._rows[1:]:  # the state goes below, to fit a phone
            link = f'<a href="{file}">{text_html(title)}</a>{state and div(text_html(state))}'
            rows.append([f'<td style="text-align:left">{link}</td>', *map(cell, counts)])
        return div(f"<p><b>{text_html(self._next_words())}</b></p>{table(rows)}")

    def _repr_mimebundle_(self, **options: Any) -> Any:
        from rummylab.course.progress_box import ProgressBox

        if not (own := lessons_folder()) or own != self._folder:
            return {}
        box = ProgressBox(own, lambda: Progress(own)._repr_html_(), "**/*.jsonl", "rummylab")
        return box._repr_mimebundle_(**options)


def progress(
    folder: PathLike | None = None, exercises: Exercises = None, *, students: Roll = None
) -> Progress | ClassProgress:
    """What is done in each lesson, and what is next. For a class, who is stuck, and where.

    `folder` is a lessons' folder, by default this notebook's, or else a folder or zip of a class's
    work. For a class, `exercises` and `students` are as for `mark`, but nobody's code is run.
    """
    place, of_a_class = (
        path_of(folder or ".").resolve(),
        not (exercises is None and students is None),
    )
    with read_errors(place):
        if not of_a_class and (folder is None or is_one_learners(place)):
            return Progress(lessons_folder() if folder is None else place)
    from rummylab.course.class_grid import ClassProgress

    return ClassProgress(place, exercises, students)


def start_again(lesson: int | str) -> Note:
    """Clear a lesson's answers, walkthroughs and games. They move to `progress/earlier`.

    `lesson` is its number, its name (such as "gin"), or "all".
    """
    names = [each.name for each in outline()]
    known = {str(key): [name] for n, name in enumerate(names, 1) for key in (n, name)}
    known |= {"puzzles": ["puzzles"], "all": [*names, "puzzles"]}
    if str(lesson) not in known:
        raise RummyError(
            f"Give a lesson's number, from 1 to {len(names)}, or 'all', not {lesson!r:.40}."
            + did_you_mean(lesson, names)
        )
    if not (folder := lessons_folder()):
        raise RummyError("This is not the lessons' folder, so it has nothing to clear.")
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
    return Note(f"Cleared. Delete this call, and choose Run ▸ Run All Cells to begin again.{kept}")


def task_from(entries: list[Entry], lesson: int, name: str, kind: str) -> Task:
    own = [entry for entry in entries if entry["name"] == name and entry.get("counts", True)]
    if kind == "walkthrough":
        moves = [entry for entry in own if entry.get("move")]
        steps = range(1, len(look_up("WALKTHROUGHS", name)["steps"]) + 1) if moves else [1]
        done = {entry["step"] for entry in moves}.issuperset(steps)
        return Task(lesson, name, kind, done, len(moves), any(entry["shown"] for entry in moves))
    answers = [entry for entry in own if entry["did"] == "answer"]
    done = any(accepts(look_up("EXERCISES", name), entry) for entry in answers)
    return Task(lesson, name, kind, done, len(answers), any(e["did"] == "solution" for e in own))


@lru_cache
def _hands_played(game: Path, changed: int) -> int:
    with suppress(RummyError):  # its own table says what is wrong with a damaged game
        return sum(h.result is not None for r in read_log(game).records for h in r.hands)
    return 0


def in_words(task: str) -> str:
    return task.partition("/")[2].replace("-", " ").replace("/", " ").capitalize()


def cell(text: str, style: str = "", span: int = 1) -> str:
    return (
        f'<td colspan={span} style="text-align:left;padding:3px 6px;{style}">{text_html(text)}</td>'
    )


def table(rows: list[list[str]]) -> str:
    """The first row is in bold."""
    inside = '<tr style="font-weight:bold">' + "<tr>".join(map("".join, rows))
    return div(f'<table style="margin:0 0 1em">{inside}</table>', "overflow-x:auto")
