"""Users' text stays text in a spreadsheet, and stays as it was written in a frame."""

import csv
import io
import pickle

import openpyxl
import pandas as pd
import pytest

import rummylab as rl
from rummylab.formulas import unguarded
from rummylab.formulas.frames import TextFrame

NAME = "=1+1"


def fails(view):
    raise ValueError("no")


@pytest.fixture(scope="module")
def event():
    return rl.tournament("gin", {NAME: fails, "Ben": "random"}, matches=2, seed=1)


@pytest.fixture(scope="module")
def log():
    return rl.simulate("basic", {NAME: "simple", "Ben": "simple"}, hands=3, seed=1)


def read_sheet(_, __, folder):
    (folder / "sheet.csv").write_text(f"Hand,'{NAME},Ben\n1,0,25\n2,30,0\n")
    return rl.read_scores(folder / "sheet.csv")


FRAMES = {
    "standings": lambda event, *_: event.standings,
    "results": lambda event, *_: event.results,
    "head to head": lambda event, *_: event.head_to_head,
    "forfeits": lambda event, *_: event.forfeits,
    "moves": lambda _, log, __: log.moves,
    "some columns": lambda _, log, __: log.hands.query("hand == 1")[["player", "points"]].round(),
    "one column": lambda _, log, __: log.matches["player"],
    "grouped": lambda _, log, __: log.hands.groupby(["player", "hand"])["points"].sum(),
    "pivoted": lambda _, log, __: log.hands.pivot_table("points", "hand", "player"),
    "joined": lambda _, log, __: pd.concat([log.hands, log.hands]).merge(log.matches, on="player"),
    "pickled": lambda _, log, __: pickle.loads(pickle.dumps(log.hands)),
    "indexed": lambda _, log, __: log.matches.set_index("player"),
    "season": lambda _, log, __: rl.season.standings(log).frame,
    "score sheet": read_sheet,
    "answer key": lambda *_: rl.course.answer_key("gin", [NAME]),
    "comparison": lambda *_: rl.compare(rl.variant("gin", title=NAME), "basic"),
}


@pytest.mark.parametrize("make", FRAMES.values(), ids=FRAMES)
def test_a_name_is_saved_as_text_and_is_unchanged_in_the_frame(make, event, log, tmp_path):
    frame = make(event, log, tmp_path)
    cells = [cell for row in csv.reader(io.StringIO(frame.to_csv())) for cell in row]
    assert f"'{NAME}" in cells and NAME not in cells
    frame.to_excel(tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert {cell.data_type for row in sheet for cell in row if cell.value == NAME} == {"s"}
    assert NAME in frame.to_string() and f"'{NAME}" not in frame.to_string()


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_only_the_text_differs_from_what_pandas_writes(dtype):
    names = pd.Series(["-x", "@A1", "+1", " =2", "'=3", "Zoë"], dtype=dtype)
    plain = pd.DataFrame({"=a": names, "b": range(-3, 3), "c": [-1.5, "x", None, 1, True, 0]})
    for options in ({}, {"columns": ["c", "=a"], "index": False}):
        written = TextFrame(plain).to_csv(sep=";", **options)
        rows = [[*map(unguarded, line.split(";"))] for line in written.splitlines()]
        assert rows == [line.split(";") for line in plain.to_csv(sep=";", **options).splitlines()]
        assert written.count("'") == 7


def test_an_empty_frame_prints_as_pandas_prints_it(log):
    for empty in (log.moves[:0], log.moves["player"][:0]):
        assert repr(empty) == repr(getattr(pd, "Series" if empty.ndim == 1 else "DataFrame")(empty))
    assert repr(log.moves[:0]).startswith("Empty DataFrame")


def test_a_workbooks_own_formulas_are_left_alone(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx", engine="openpyxl") as writer:
        pd.DataFrame({"sum": ["=2+2"]}).to_excel(writer, sheet_name="marks", index=False)
        TextFrame({"who": [NAME]}).to_excel(writer, sheet_name="marks", startcol=1, index=False)
    row = openpyxl.load_workbook(tmp_path / "a.xlsx")["marks"][2]
    assert [(cell.value, cell.data_type) for cell in row] == [("=2+2", "f"), (NAME, "s")]


def test_a_log_with_ordinary_names_equals_its_own_export(tmp_path):
    hands = rl.simulate("basic", hands=2, seed=1).hands
    hands.to_parquet(tmp_path / "hands.parquet")
    pd.testing.assert_series_equal(pd.Series(list(hands["points"]), name="points"), hands["points"])
    numbers = ["hand", "points"]
    read = pd.read_parquet(tmp_path / "hands.parquet")
    pd.testing.assert_frame_equal(read[numbers], hands[numbers])
