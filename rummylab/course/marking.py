"""A gradebook from handed-in answers. Each is marked afresh, since anyone can edit a verdict."""

from __future__ import annotations

import math
import pickle
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from rummylab.course import catalogue
from rummylab.course.cells import made_again
from rummylab.course.exercise_widget import Exercise
from rummylab.course.hand_ins import HandIn, hand_ins
from rummylab.course.homework import Homework
from rummylab.course.journal import Entry
from rummylab.course.names import read_students, whose, words_of
from rummylab.course.puzzles import puzzle_called
from rummylab.errors import RummyError, one_or_many
from rummylab.records.files import PathLike, path_of
from rummylab.ui.lesson_folder import cells_of

if TYPE_CHECKING:
    import pandas as pd

    from rummylab.arena.apart.worker import Worker

#: Each attempt at a function may take seconds, so only this many are run.
MOST_ATTEMPTS = 3


@dataclass
class _Student:
    name: str
    handed_in: list[HandIn] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    marks: dict[str, float] = field(default_factory=dict)
    solutions_seen: set[str] = field(default_factory=set)

    def tasks(self) -> dict[str, list[Entry]]:
        """Each task's entries, from all the hand-ins, oldest first."""
        found: dict[str, list[Entry]] = {}
        entries = (entry for each in self.handed_in for entry in each.entries)
        for entry in sorted(entries, key=lambda entry: str(entry.get("at"))):
            found.setdefault(entry["name"], []).append(entry)
        return found


def mark(
    folder: PathLike,
    exercises: Homework | Iterable[str] | str | None = None,
    *,
    students: Iterable[str] | None = None,
    seconds: float = 30,
) -> pd.DataFrame:
    """Mark what is handed in to a `folder`, and return a gradebook with a row for each student.

    A hand-in is a file of answers, a lessons' folder or a zip, with its student's name in its own.
    `exercises` is a Homework, or names of the course's lessons or exercises. By default it is
    every exercise and puzzle of the course that anyone answered. With a list of `students`, files
    are matched to those names, and whoever handed nothing in has a row too.

    Each exercise has a column: 1 if any answer is right, 0 if none is, and NaN with no answer.
    Then come `score`, `out_of`, `solutions_seen`, and `problems`, which reports any bad file.
    An answer that is a function is run in another process, for at most so many `seconds`. That is
    no sandbox: it has all your rights.
    """
    import pandas as pd

    from rummylab.arena.apart.worker import Worker, read_seconds
    from rummylab.long_work.progress import progress

    limit, roll = (
        read_seconds(seconds, "seconds"),
        [] if students is None else read_students(students),
    )
    homework = exercises if isinstance(exercises, Homework) else None
    columns = _columns(exercises)
    group = _group(hand_ins(path_of(folder)), roll)
    names = roll or [student.name for student in group]
    with progress(len(group), "Marking", unit="students") as advance:
        for student in group:
            with Worker() as worker:  # one student's code must not touch another's marks
                for task, entries in student.tasks().items():
                    if columns and not homework and task not in columns:
                        continue
                    if found := _exercise_for(task, homework, student, names):
                        _mark_task(student, *found, entries, worker, limit)
            advance(1)
    if not columns:
        answered = {column for student in group for column in student.marks}
        columns = [name for name in catalogue.in_order() if name in answered]
        columns += sorted(answered.difference(columns))
    rows = [_row(student, columns) for student in group]
    # A DataFrame cuts long text short when it is displayed, so the problems are said in full here.
    if said := [f"{s.name}: {row[-1]}" for s, row in zip(group, rows, strict=True) if row[-1]]:
        warnings.warn("\n".join(["See the problems column.", *said]), stacklevel=2)
    index = pd.Index([student.name for student in group], name="student")
    return pd.DataFrame(rows, index, [*columns, "score", "out_of", "solutions_seen", "problems"])


def _columns(exercises: Homework | Iterable[str] | str | None) -> list[str]:
    if exercises is None:
        return []
    if isinstance(exercises, Homework):
        return [f"{exercises.name}/{key}" for key in exercises.for_student("anybody")]
    columns: list[str] = []
    for name in map(str, one_or_many(exercises)):
        if name in catalogue.lesson_names():
            columns += catalogue.listed("EXERCISES", name)
        else:
            catalogue.look_up("EXERCISES", name)
            columns.append(name)
    if not columns:
        raise RummyError("Name at least one exercise, or leave exercises out to mark them all.")
    return list(dict.fromkeys(columns))


def _group(handed_in: Sequence[HandIn], roll: Sequence[str]) -> list[_Student]:
    """The students on the `roll`, and then anybody else whom a file names."""
    group = {tuple(words_of(name)): _Student(name) for name in roll}
    for each in handed_in:
        known = whose(each.name, roll) or whose(each.stem, roll)
        name = known or each.name or each.file
        student = group.setdefault(tuple(words_of(name)), _Student(name))
        student.handed_in.append(each)
        student.problems += each.problems
        if not known and (roll or not each.name):
            student.problems.append(f"Whose is {each.file}? Put one student's name in its name.")
    for student in group.values():
        if not student.handed_in:
            student.problems.append("Nothing was handed in.")
        elif len(student.handed_in) > 1:
            files = " and ".join(each.file for each in student.handed_in)
            student.problems.append(f"{files} were marked together.")
    return list(group.values())


def _exercise_for(
    task: str, homework: Homework | None, student: _Student, names: Sequence[str]
) -> tuple[str, Exercise] | None:
    """The task's column and its exercise, unless it is not one to mark for this student."""
    lesson, _, rest = task.partition("/")
    if homework:
        key, _, typed = rest.partition("/")
        if lesson != homework.name:
            return None
        if typed and whose(typed, [*dict.fromkeys([*names, student.name])]) != student.name:
            student.problems.append(f"{key} was answered as {typed!r}, so does not count.")
            return None
        found = homework.for_student(typed or "anybody").get(key)
        return (f"{lesson}/{key}", found) if found and found.journal.name == task else None
    if lesson == "puzzles":
        return _puzzle_for(task, student, names)
    if lesson not in catalogue.lesson_names():
        student.problems.append(f"To mark {lesson!r}, give its Homework as exercises.")
    found = catalogue.listed("EXERCISES", lesson).get(task)
    return (task, found) if found else None


def _puzzle_for(task: str, student: _Student, names: Sequence[str]) -> tuple[str, Exercise] | None:
    """Puzzles whose seeds differ only by the student's own name share a column."""
    try:
        found = puzzle_called(task)
    except ValueError:
        student.problems.append(f"{task} is not a puzzle that can be dealt again.")
        return None
    *kind, seed = task.split("/", 4)
    words, owner = words_of(seed), whose(seed, names)
    if owner is None or all(word.isdigit() for word in words):
        return task, found
    if owner != student.name:
        student.problems.append(f"{task} is {owner}'s puzzle, so does not count.")
        return None
    others = [word for word in words if word not in words_of(owner)]
    return "/".join([*kind, " ".join(["NAME", *others])]), found


def _mark_task(
    student: _Student,
    column: str,
    exercise: Exercise,
    entries: Sequence[Entry],
    worker: Worker,
    seconds: float,
) -> None:
    if any(entry["did"] == "solution" for entry in entries):
        student.solutions_seen.add(column)
    answers = [entry for entry in reversed(entries) if entry["did"] == "answer"]
    if not answers:
        return
    # A stored verdict decides only what is tried first.
    answers.sort(key=lambda entry: not entry["right"])
    faults = []
    for entry in answers[:MOST_ATTEMPTS] if exercise.is_code else answers:
        faults.append(_fault(exercise, entry, worker, seconds))
        if not faults[-1]:
            break
    student.marks[column] = max(student.marks.get(column, 0.0), float(not faults[-1]))
    if faults[-1] and answers[0]["right"]:
        student.problems.append(f"{column} was saved as right, and is not: {faults[0]}")


def _fault(exercise: Exercise, entry: Entry, worker: Worker, seconds: float) -> str:
    """Why the answer is wrong, or nothing if it is right."""
    from rummylab.arena.apart.worker import Failed, packed

    if not exercise.is_code:
        return _fault_in(exercise.judge, entry["answer"])
    uses = entry.get("uses")
    own = [*map(str, reversed(uses if isinstance(uses, list) else [])), entry["answer"]]
    cells, name = [*_lesson_before(entry["name"]), *own], str(entry.get("function", ""))
    try:
        return worker.call(_fault_in_cells, packed(exercise.judge), cells, name, seconds=seconds)
    except Failed as failure:
        return str(failure)


def _fault_in(judge: Any, answer: object) -> str:
    try:
        verdict = judge(answer)
    except Exception as error:  # no answer, however odd, may stop the marking
        return str(error) or type(error).__name__
    return "" if verdict else verdict.reason or "It is wrong."


def _fault_in_cells(judge: bytes, cells: Sequence[str], name: str) -> str:
    """This runs in the worker."""
    return _fault_in(pickle.loads(judge), made_again(cells, name))


@cache
def _lesson_before(task: str) -> list[str]:
    """The cells that a lesson runs before this exercise, whose names an answer may use."""
    for notebook in catalogue.notebooks():
        cells = cells_of(notebook)
        for place, cell in enumerate(cells):
            if f'exercise("{task}").check(' in cell:
                return cells[:place]
    return []


def _row(student: _Student, columns: Sequence[str]) -> list[object]:
    marks = [student.marks.get(column, math.nan) for column in columns]
    problems = list(dict.fromkeys(student.problems))
    if not problems and not student.marks:
        problems = ["None of these exercises is answered in what was handed in."]
    seen = len(student.solutions_seen.intersection(columns))
    return [*marks, marks.count(1), len(columns), seen, " ".join(problems)]
