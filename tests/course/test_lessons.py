"""What nbval cannot see: it compares only the cells that were executed."""

import re
from itertools import pairwise

import matplotlib.pyplot as plt
import nbformat
import pytest

import rummylab as rl
from rummylab.course.build import WIDGET_VIEW, build
from rummylab.course.catalogue import listed
from rummylab.records.samples import bundled

LESSONS = sorted(bundled("notebooks").glob("*.ipynb"))
assert len(LESSONS) >= 15  # or the tests of each lesson would pass by testing nothing
# Lesson 12 and those from 15 on are about bots. Lesson 13 plays no game, and takes long to count.
WITHOUT_BOTS = [path for path in LESSONS if path.name < "12" or path.name.startswith("14")]
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def sources(path, kind):
    return "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == kind)


@each_lesson
def test_a_lesson_ships_executed_small_and_with_no_dead_widget(path):
    notebook = nbformat.read(path, 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert "widgets" not in notebook.metadata
    assert WIDGET_VIEW not in path.read_text(encoding="utf-8")
    assert path.stat().st_size < 300_000


@each_lesson
def test_a_lesson_states_its_goal_and_has_three_exercises(path):
    assert "**Goal" in nbformat.read(path, 4).cells[0].source
    assert len(set(re.findall(r'exercise\("(.+?)"', sources(path, "code")))) >= 3


def test_each_lesson_links_to_the_next_and_the_first_to_all():
    for path, following in pairwise(LESSONS):
        assert f"({following.name})" in nbformat.read(path, 4).cells[-1].source
        assert f"({following.name})" in sources(LESSONS[0], "markdown")
    for path in LESSONS:
        links = re.findall(r"\]\((?!http|#)(.+?)\)", sources(path, "markdown"))
        assert set(links) <= {lesson.name for lesson in LESSONS}


@pytest.mark.parametrize("kind", ["EXERCISES", "WALKTHROUGHS"])
def test_everything_in_the_catalogue_is_in_a_lesson(kind):
    code = "\n".join(sources(path, "code") for path in LESSONS)
    assert listed(kind)
    assert [name for name in listed(kind) if f'"{name}"' not in code] == []


def run_without_bots(cells, monkeypatch):
    def asked(view):
        import pytest  # this runs among the bot's own globals

        pytest.fail("A bot was asked for a move. Show a saved hand, or set the position.")

    # Swapping the code reaches every name that a bot has been imported under.
    for bot in (rl.bots.simple, rl.bots.expert, rl.bots.advise, rl.bots.random):
        monkeypatch.setattr(bot, "__code__", asked.__code__)
    monkeypatch.setattr("rummylab.playouts.runner._run", lambda *_: asked(None))
    names = {"display": repr}
    for cell in cells:
        exec(cell, names)
    plt.close("all")


@pytest.mark.parametrize("path", WITHOUT_BOTS, ids=lambda path: path.stem)
def test_no_compared_output_depends_on_a_bot(path, monkeypatch, tmp_path):
    """A cell that is meant to show bots at play has the tag nbval-ignore-output."""
    monkeypatch.chdir(tmp_path)
    code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    compared = [c.source for c in code if "nbval-ignore-output" not in c.metadata.get("tags", [])]
    run_without_bots(compared, monkeypatch)


@pytest.mark.parametrize("call", ["simulate('gin')", "review(rl.sample('lesson-hands'), 0)"])
def test_a_cell_that_asks_a_bot_is_caught(call, monkeypatch):
    with pytest.raises(pytest.fail.Exception, match="A bot was asked"):
        run_without_bots(["import rummylab as rl", f"rl.{call}"], monkeypatch)


def test_building_keeps_a_widgets_picture_and_drops_its_view(tmp_path):
    cell = nbformat.v4.new_code_cell("from rummylab import course\ncourse.puzzle('gin', 1)")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "lesson.ipynb")
    build(tmp_path / "lesson.ipynb")
    (output,) = nbformat.read(tmp_path / "lesson.ipynb", 4).cells[0].outputs
    assert set(output.data) == {"text/html", "text/plain"}


def test_the_first_lesson_teaches_the_scoring_before_it_asks_about_it():
    cells = [cell.source for cell in nbformat.read(LESSONS[0], 4).cells]
    before = " ".join(cells[: cells.index('rl.course.walkthrough("start/first-turn")')])
    values = [rl.score(card, "basic").score for card in ("Ac", "Kc")]
    assert "ace is worth {}, a jack, queen or king {},".format(*values) in before
    assert "scores the value of the cards that the others still hold" in before
    assert "perfect" not in before
