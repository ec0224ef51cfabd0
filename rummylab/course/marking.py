"""A gradebook from handed-in answers. Each is marked afresh, since anyone can edit a verdict."""

from __future__ import annotations

import math
import pickle
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from rummylab.course import catalogue
from rummylab.course.authors import Student, sort_out
from rummylab.course.cells import made_again
from rummylab.course.exercise_widget import Exercise, Unanswered
from rummylab.course.hand_ins import files_in
from rummylab.course.homework import Answered, Homework, answered
from rummylab.course.journal import Entry, since_cleared
from rummylab.course.names import read_students, unpadded, words_of
from rummylab.course.puzzles import puzzle_called
from rummylab.course.source import given_in
from rummylab.errors import RummyError, one_or_many
from rummylab.records.files import PathLike, path_of
from rummylab.ui.lesson_folder import cells_of

if TYPE_CHECKING:
    import pandas as pd

    from rummylab.arena.apart.worker import Worker

#: Each attempt at a function may take seconds, so only this many are run.
MOST_ATTEMPTS = 3


def mark(
    folder: PathLike,
    exercises: Homework | Iterable[str] | str | None = None,
    *,
    students: Iterable[str] | None = None,
    seconds: float = 30,
) -> pd.DataFrame:
    """Mark what is handed in to a `folder`, and return a gradebook with a row for each student.

    Hand-ins may be in any folders and zips. A Homework's answers say whose they are. Others go to
    the student whose whole name is on the hand-in, and get no marks if that is in any doubt.
    `exercises` is a Homework, or names of the course's lessons or exercises. By default it is
    every exercise and puzzle of the course that anyone answered. With a list of `students`, files
    are matched to those names, and whoever handed nothing in has a row too.

    Each exercise has a column: 1 if any answer is right, 0 if none is, and NaN with no answer.
    Then come `score`, `out_of`, `solutions_seen`, and `problems`, which says what was not marked.
    An answer that is a function is run in another process, for at most so many `seconds`. That is
    no sandbox: it has all your rights.
    """
    import pandas as pd

    from rummylab.arena.apart.worker import read_seconds
    from rummylab.formulas.frames import TextFrame
    from rummylab.long_work.progress import progress

    limit = read_seconds(seconds, "seconds")
    roll = [] if students is None else read_students(students)
    homework = exercises if isinstance(exercises, Homework) else None
    columns = _columns(exercises)
    subjects = {column.partition("/")[0] for column in columns}
    group = sort_out(
        files_in(path_of(folder)),
        roll,
        wanted=lambda subject: subject in subjects or not subjects,
        homework=homework.name if homework else "",
    )
    puzzles, marks = {} if columns else _personal_puzzles(group), []
    with progress(len(group), "Marking", unit="students") as advance:
        for student in group:
            marks.append(_marks(student, homework, columns, puzzles, limit))
            advance(1)
    if not columns:
        found = {column for own in marks for column in own}
        columns = [name for name in catalogue.in_order() if name in found]
        columns += sorted(found.difference(columns))
    lessons = {column: column for column in columns}
    if homework:  # the Solution of a borrowed exercise is in its lesson
        journals = (each.journal for each in homework.for_student("anybody").values())
        lessons |= {
            j.in_lesson.name: c for c, j in zip(columns, journals, strict=True) if j.in_lesson
        }
    rows = [_row(student, own, columns, lessons) for student, own in zip(group, marks, strict=True)]
    # A DataFrame cuts long text short when it is displayed, so the problems are said in full here.
    if said := [f"{s.name}: {row[-1]}" for s, row in zip(group, rows, strict=True) if row[-1]]:
        warnings.warn("\n".join(["See the problems column.", *said]), stacklevel=2)
    index = pd.Index([student.name for student in group], name="student")
    return TextFrame(rows, index, [*columns, "score", "out_of", "solutions_seen", "problems"])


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


def _marks(
    student: Student,
    homework: Homework | None,
    columns: Sequence[str],
    puzzles: dict[str, dict[str, str]],
    seconds: float,
) -> dict[str, float]:
    from rummylab.arena.apart.worker import Worker

    subjects = {column.partition("/")[0] for column in columns}
    tasks: dict[tuple[str, str], list[Entry]] = {}
    kept = (entry for work in student.work for entry in since_cleared(work.entries))
    for entry in sorted(kept, key=lambda entry: entry["at"]):
        if entry["did"] == "answer":
            tasks.setdefault((entry["name"], entry["question"]), []).append(entry)
    marks: dict[str, float] = {}
    others = set()
    with Worker() as worker:  # one student's code must not touch another's marks
        for (task, question), answers in tasks.items():
            subject = task.partition("/")[0]
            if columns and subject not in subjects:
                others.add(subject)
                continue
            try:
                if homework:
                    target = _in_homework(task, question, homework, student)
                else:
                    target = _in_course(task, puzzles.get(task, {}), student)
            except RummyError as error:
                student.problems.append(str(error))
                continue
            if columns and target.column not in columns:
                others.add(task)
            elif (mark := _mark(target, answers, student, worker, seconds)) is not None:
                marks[target.column] = max(marks.get(target.column, 0.0), mark)
    if student.work and not marks and not student.problems:
        only = f", but only to {', '.join(sorted(others))}" if others else ""
        files = " and ".join(dict.fromkeys(student.came_in)) or "What was handed in"
        student.problems.append(f"{files} holds no answers to these exercises{only}.")
    return marks


def _in_homework(task: str, question: str, homework: Homework, student: Student) -> Answered:
    found = answered(homework, task, question)
    old, new = (name.partition("/")[2].partition("/")[0] for name in (task, found.column))
    if new != old:
        student.problems.append(f"The answer to {old!r} is marked as {new!r}, its new name.")
    return found


def _in_course(task: str, columns: dict[str, str], student: Student) -> Answered:
    """`columns` are by student, if the task is a puzzle of somebody's own."""
    lesson = task.partition("/")[0]
    if lesson == "puzzles":
        if columns and student.name not in columns:
            raise RummyError(f"{task} is {' or '.join(columns)}'s puzzle, so does not count.")
        try:
            return Answered(columns.get(student.name, task), puzzle_called(task))
        except ValueError:
            raise RummyError(f"{task} is not a puzzle that can be dealt again.") from None
    if lesson not in catalogue.lesson_names():
        raise RummyError(f"To mark {lesson!r}, give its Homework as exercises.")
    if not (found := catalogue.listed("EXERCISES", lesson).get(task)):
        raise RummyError(f"The answer to {task} is not marked: the course has no such exercise.")
    return Answered(task, found)


def _personal_puzzles(group: Sequence[Student]) -> dict[str, dict[str, str]]:
    """For each puzzle that was dealt from a name, the students who have that name, with a column.

    A seed has a name in it if it has little else, or if another differs only by another name.
    """
    names = {s.name: {word for word in words_of(s.name) if not word.isdigit()} for s in group}
    tasks = {e["name"] for s in group for w in s.work if w.subject == "puzzles" for e in w.entries}
    found: dict[str, dict[str, str]] = {}
    for task in tasks:
        *kind, seed = task.split("/", 4)
        shared = {name: len(words & set(words_of(seed))) for name, words in names.items()}
        for name in (name for name in names if shared[name] == max(shared.values()) > 0):
            rest = [word for word in words_of(seed) if word not in names[name]]
            found.setdefault(task, {})[name] = "/".join([*kind, " ".join(["NAME", *rest])])
    uses = Counter(column for columns in found.values() for column in set(columns.values()))
    return {
        task: columns
        for task, columns in found.items()
        if any(uses[c] > 1 or unpadded(c.rpartition("/")[2]) == "NAME" for c in columns.values())
    }


def _mark(
    target: Answered, answers: list[Entry], student: Student, worker: Worker, seconds: float
) -> float | None:
    column, exercise, reworded = target
    # A stored verdict decides only what is tried first.
    answers = sorted(answers, key=lambda entry: entry["right"])[::-1]
    said_right, faults = answers[0]["right"], []
    if exercise.is_code and not answers[0]["answer"]:
        answers = [entry for entry in answers if entry["answer"] and entry["right"] == said_right]
        if not answers:
            student.problems.append(f"{column} is not marked: its function's source was not saved.")
    for entry in answers[:MOST_ATTEMPTS] if exercise.is_code else answers:
        if (fault := _fault(exercise, entry, worker, seconds)) is not None:
            faults.append(fault)
            if not fault:
                break
    if not faults:
        return None
    right = not faults[-1]
    if reworded:
        stands = "" if right == said_right else ", and is not marked"
        student.problems.append(f"{column} has changed since it was answered{stands}.")
        return None if stands else float(right)
    if said_right and not right:
        student.problems.append(f"{column} was saved as right, and is not: {faults[0]}")
    return float(right)


def _fault(exercise: Exercise, entry: Entry, worker: Worker, seconds: float) -> str | None:
    """Why the answer is wrong. It is "" if it is right, and None if it is no attempt."""
    from rummylab.arena.apart.worker import Failed, packed

    if not exercise.is_code:
        return _fault_in(exercise.judge, entry["answer"])
    lesson = exercise.journal.name or entry["name"]
    cells = [*_lesson_before(lesson), *reversed(entry["uses"])]
    if entry["answer"] not in entry["uses"]:
        cells.append(entry["answer"])
    try:
        return worker.call(_fault_in_cells, packed(exercise.judge), cells, entry, seconds=seconds)
    except Failed as failure:
        return str(failure)


def _fault_in(judge: Any, answer: object) -> str | None:
    try:
        verdict = judge(answer)
    except Exception as error:  # no answer, however odd, may stop the marking
        return str(error) or type(error).__name__
    if isinstance(verdict, Unanswered):
        return None
    return "" if verdict else verdict.reason or "It is wrong."


def _fault_in_cells(judge: bytes, cells: Sequence[str], entry: Entry) -> str | None:
    """This runs in the worker."""
    given = entry["given"] or given_in(entry["answer"], entry["function"])
    return _fault_in(pickle.loads(judge), made_again(cells, given))


@cache
def _lesson_before(task: str) -> list[str]:
    """The cells that a lesson runs before this exercise, whose names an answer may use."""
    for notebook in catalogue.notebooks():
        cells = cells_of(notebook)
        for place, cell in enumerate(cells):
            if f'exercise("{task}").check(' in cell:
                return cells[:place]
    return []


def _row(
    student: Student, own: dict[str, float], columns: Sequence[str], lessons: dict[str, str]
) -> list[object]:
    """`lessons` gives the column of each task whose Solution would give an answer away."""
    marks = [own.get(column, math.nan) for column in columns]
    seen = {
        lessons.get(entry["name"])
        for work in student.work
        for entry in work.entries
        if entry["did"] == "solution" or entry.get("solution_seen")
    }
    problems = " ".join(dict.fromkeys(student.problems))
    return [*marks, marks.count(1), len(columns), len(seen - {None}), problems]
