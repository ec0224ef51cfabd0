"""A function that a notebook is told is right is marked right, from the source that was saved."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell

from rummylab import course

pytestmark = pytest.mark.filterwarnings("ignore:See the problems column")

FORMULA = "Z * (hits / n * (1 - hits / n) / n) ** 0.5"
MARGIN = f"def margin(hits, n):\n    return {FORMULA}\n"
WRONG = "def margin(hits, n):\n    return 0.1\n"
CHECK = "verdict = ask.check(margin)"
WAYS = {
    "timed cell": [f"%%time\n{MARGIN}{CHECK}"],
    "timed and redone": [f"%%time\n{WRONG}", f"%%time\n\n{MARGIN}", CHECK],
    "timed helper": [
        f"%%time\nfrom math import sqrt\n{MARGIN.replace('margin', 'inner')}",
        "Z = %time 1.96",
        f"def margin(*given): return sqrt(inner(*given) ** 2)\n%time {CHECK}",
    ],
    "captured": [f"%%capture\n%%time\n{MARGIN}%pwd\n{CHECK}"],
    "constant mended later": [f"Z = 1\n{MARGIN}", "Z = 1\nZ += 0.96", CHECK],
    "spoilt after the check": [f"{MARGIN}{CHECK}\n{WRONG}"],
    "later cell failed": [MARGIN, f"1 / 0\n{WRONG}", CHECK],
    "older version": [MARGIN, f"old = margin\n{WRONG}", "verdict = ask.check(old)"],
    "partial": [
        f"from functools import partial\ndef general(Z, hits, n): return {FORMULA}",
        f"margin = partial(general, 1.96)\n{CHECK}",
    ],
    "object": [f"class M:\n  def __call__(self, hits, n): return {FORMULA}\nmargin = M()", CHECK],
    "closure": [
        f"def make(Z): return lambda hits, n: {FORMULA}",
        "verdict = ask.check(make(1.96))",
    ],
    "lambdas": [
        "Z = {}\nZ[95] = 1.96\nhits = open('ran', 'w').close()",
        f"verdict = ask.check(lambda hits, n: {FORMULA.replace('Z', 'Z[95]')})\n"
        "ask.check(lambda hits, n: 0.1)",
    ],
    "own module": [f"%%writefile mine.py\nZ = 1.96\n{MARGIN}", "from mine import margin", CHECK],
}


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    """Runs cells in a new IPython, in a lessons' folder, and gives its names."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    Path(".rummylab-copies.json").touch()
    shell = InteractiveShell.instance()

    def run(*cells):
        for cell in ["Z = 1.96\nfrom rummylab import course", *cells]:
            shell.run_cell(cell, store_history=True)
        return shell.user_ns

    yield run
    InteractiveShell.clear_instance()
    sys.modules.pop("mine", None)


@pytest.mark.parametrize("cells", WAYS.values(), ids=WAYS)
def test_a_function_that_was_right_is_marked_right(notebook, cells, monkeypatch):
    # Starting a process for each would take seconds.
    monkeypatch.setattr("rummylab.arena.apart.worker.Worker.call", lambda _, f, *a, seconds: f(*a))
    verdict = notebook("ask = course.exercise('odds/margin')", *cells)["verdict"]
    assert verdict and "cannot" not in verdict.reason
    sys.modules.pop("mine", None)
    for left in ("ran", "mine.py"):
        Path(left).unlink(missing_ok=True)
    shutil.copytree("progress", "in/Asha/progress")
    assert course.mark("in").loc["Asha", ["score", "problems"]].tolist() == [1, ""]
    assert not Path("ran").exists()


@pytest.mark.parametrize("magic", ["", "%%time\n"])
@pytest.mark.parametrize("body", ["...", "pass", '"""Soon."""\n    ...', "# Soon.\n    return"])
def test_an_untouched_exercise_is_no_attempt(notebook, magic, body):
    names = notebook(
        f"{magic}from functools import cache\n@cache\ndef least(hand):\n    {body}",
        "first = course.exercise('optimiser/top-card').check(least)",
        "second = course.check_optimiser(lambda cards: least(frozenset(cards)))",
    )
    assert "no answer yet" in names["first"].reason and "no answer yet" in names["second"].reason
    assert not Path("progress").exists()


def test_a_function_with_no_source_says_so_and_gets_no_mark(notebook):
    names = notebook(f"exec({MARGIN!r})", "verdict = course.exercise('odds/margin').check(margin)")
    assert names["verdict"] and "source cannot be found" in names["verdict"].reason
    shutil.copytree("progress", "in/Asha/progress")
    row = course.mark("in", "odds/margin").loc["Asha"]
    assert row.isna()["odds/margin"] and "source was not saved" in row["problems"]


def test_code_is_run_apart_with_the_lessons_own_names(tmp_path):
    def save(student, name, answer, function):
        entry = {"format": 1, "name": name, "did": "answer", "right": True}
        text = json.dumps(entry | {"answer": answer, "function": function})
        (tmp_path / f"{student}.jsonl").write_text(text)

    save("Asha", "optimiser/greedy", course.exercise("optimiser/greedy").worked.code, "greedy")
    save("Ben", "odds/margin", "def margin(*_):\n import os; os._exit(0)", "margin")
    book = course.mark(tmp_path)
    assert book["score"].tolist() == [1, 0] and "exited with code 0" in book.loc["Ben", "problems"]
