"""A small simulated class. benchmarks/classroom.py takes thirty through the same steps."""

import json
from contextlib import chdir
from pathlib import Path

import pytest

import rummylab as rl
from benchmarks import classroom
from benchmarks.classroom import EMPTY, LOOP, SLIP, STUDENTS, SYNTAX
from rummylab.arena.apart import matches

FOUR = STUDENTS[:4]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_class_gets_the_marks_that_it_earned():
    with pytest.warns(UserWarning, match="problems column"):
        book, earned = classroom.homework(FOUR, seconds=0.5)
    assert book["score"].to_dict() == earned
    for student, says in {EMPTY: "is empty", SYNTAX: "syntax", LOOP: "still thinking"}.items():
        assert says in book.loc[student, "problems"]


def test_a_class_gets_its_standings(monkeypatch):
    monkeypatch.setattr(matches, "STRIKES", 1)
    with pytest.warns(UserWarning, match="Left out"):
        entries, event = classroom.tournament(FOUR, seconds=0.3)
    assert list(entries.problems) == [f"{EMPTY}.py", f"{SYNTAX}.py"]
    assert event.standings.set_index("bot")["forfeits"].to_dict() == {FOUR[0]: 0, LOOP: 2}


def nbgrader_in_this_process(course, command, *arguments, check=True):
    """Each new Python would spend seconds importing it."""
    from nbgrader import apps

    app = getattr(apps, f"{command.title().replace('_', '')}App")()
    with chdir(course):
        app.initialize(list(arguments))
        app.start()


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # nbgrader's own
def test_the_assignment_is_released_autograded_and_exported(tmp_path, monkeypatch):
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    # No cell may fail because the machine is busy.
    config = rl.course.copy_assignment("course") / "nbgrader_config.py"
    config.write_text(f"{config.read_text()}c.Execute.timeout = c.Execute.startup_timeout = 600\n")
    monkeypatch.setattr(classroom, "nbgrader", nbgrader_in_this_process)
    assert classroom.coding_work([SLIP]).loc[SLIP].tolist() == [8, 10]
    released = json.dumps(json.loads(Path("course/release/gin-bot/gin-bot.ipynb").read_bytes()))
    assert released.count("NotImplementedError") == 3
    assert "deadwood_without" not in released and "game.results" not in released
    assert "600" in config.read_text()
