"""The course's exercises, walkthroughs and figures, by names such as "indian/pure-run"."""

from __future__ import annotations

import tomllib
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from rummylab.course import lessons
from rummylab.course.choices import written
from rummylab.course.exercise_widget import Exercise
from rummylab.course.journal import Journal
from rummylab.errors import RummyError, did_you_mean
from rummylab.game import position
from rummylab.records.samples import bundled
from rummylab.ui.lesson_folder import cells_of, lesson_in, lessons_folder, tasks_in

if TYPE_CHECKING:
    import pandas as pd

    from rummylab.ui.walkthrough.widget import Walkthrough


class Lesson(NamedTuple):
    number: int
    name: str
    title: str
    file: Path
    tasks: dict[str, str]  # from each one's name to "exercise" or "walkthrough"


def exercise(name: str) -> Exercise:
    """The lessons' exercise called `name`, such as "house-rules/interval"."""
    found: Exercise = look_up("EXERCISES", name)
    return replace(found, journal=Journal(lessons_folder(), name))


def exercises() -> pd.DataFrame:
    """The lessons' exercises by name, with `lesson`, how each is `answered`, and `question`."""
    import pandas as pd

    found, rows = listed("EXERCISES"), []
    for lesson, name in ((each, n) for each in outline() for n in each.tasks if n in found):
        how = "function" if found[name].is_code else "choice" if found[name].choices else "typed"
        rows.append((name, lesson.number, how, found[name].question))
    return pd.DataFrame(rows, columns=["name", "lesson", "answered", "question"]).set_index("name")


@cache
def outline() -> list[Lesson]:
    return [
        Lesson(number, str(lesson_in(file)), title.removeprefix("# "), file, tasks_in(file))
        for number, file in enumerate(sorted(bundled("notebooks").glob("*.ipynb")), 1)
        for title in cells_of(file, "markdown")[0].splitlines()[:1]
    ]


@cache
def lesson_names() -> tuple[str, ...]:
    return tuple(module.name.replace("_", "-") for module in iter_modules(lessons.__path__))


def walkthrough(name: str) -> Walkthrough:
    """The lessons' walkthrough called `name`: a lesson, a slash and a word, as for exercises."""
    from rummylab.ui.walkthrough.script import read_script
    from rummylab.ui.walkthrough.widget import Place, Walkthrough

    script, journal = read_script(look_up("WALKTHROUGHS", name)), Journal(lessons_folder(), name)

    def keep(place: Place) -> str:
        journal.add("step", **place._asdict())
        return journal.trouble if journal.is_saved else ""

    places = [Place(*(entry[field] for field in Place._fields)) for entry in journal.of("step")]
    return Walkthrough(script, places[-1] if places else None, keep)


def show(name: str, *given: Any) -> Any:
    """The lessons' figure called `name`, such as "decisions/card". Some are `given` their data."""
    return look_up("FIGURES", name)(*given)


@cache
def _choices_of(lesson: str) -> dict[str, Exercise]:
    entries = tomllib.loads(Path(__file__).with_name("choices.toml").read_text("utf-8"))
    return {key: written(each) for key, each in entries.get(lesson, {}).items()}


@cache
def _walkthroughs_of(lesson: ModuleType) -> dict[str, Any]:
    file = Path(str(lesson.__file__)).with_suffix(".toml")
    found = tomllib.loads(file.read_text("utf-8")) if file.exists() else {}
    for step in (step for walk in found.values() for step in walk["steps"]):
        if isinstance(step.get("position"), str):  # only a line can tell of a reshuffle
            step["position"] = position(step["position"])
    return found


def look_up(kind: str, name: str) -> Any:
    found = listed(kind, str(name).partition("/")[0])
    if name not in found:
        hint = did_you_mean(name, listed(kind))
        raise RummyError(f"The course's {kind.lower()} have none called {name!r}.{hint}")
    return found[name]


def listed(kind: str, only: str | None = None) -> dict[str, Any]:
    """Everything of a kind, or only one lesson's, which spares loading the others."""
    found: dict[str, Any] = {}
    for lesson in (name for name in lesson_names() if only in (None, name)):
        loaded = import_module(f"{lessons.__name__}.{lesson.replace('-', '_')}")
        items = _walkthroughs_of(loaded) if kind == "WALKTHROUGHS" else getattr(loaded, kind, {})
        items = items | _choices_of(lesson) if kind == "EXERCISES" else items
        found |= {f"{lesson}/{key}": item for key, item in items.items()}
    return found
