import errno
import os

import openpyxl
import pandas as pd
import pytest

from rummylab.errors import RummyError
from rummylab.formulas import unguarded
from rummylab.records.export import EXCEL_ROWS, export

NAMES = ["=1+1", "+A1", "-x", "@SUM(A1)", "'=2", "#N/A", "O'Neil", "Zoë"]
SCORES = pd.DataFrame({"hand": 1, "player": NAMES, "points": range(-3, 5)})


def test_names_stay_text_in_a_workbook(tmp_path):
    export({"hands": SCORES, "more": SCORES[:1]}, tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["hands", "more"]
    assert [(c.value, c.data_type) for c in book["hands"]["B"][1:]] == [(n, "s") for n in NAMES]
    assert book["hands"]["C2"].value == -3


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_names_stay_text_in_csv_and_the_guard_can_be_undone(tmp_path, dtype):
    export({"hands": SCORES.astype({"player": dtype})}, tmp_path / "a.csv")
    back = pd.read_csv(tmp_path / "a.csv", keep_default_na=False)
    assert not back.player.str.match(r"[=+@-]").any()
    assert list(back.player.map(unguarded)) == NAMES
    assert list(back.points) == list(SCORES.points)


def test_several_frames_get_a_file_each_and_parquet_keeps_types(tmp_path):
    typed = SCORES.astype({"player": "category", "points": "Int64"})
    files = export({"hands": typed, "moves": SCORES}, tmp_path / "night.parquet")
    assert [file.name for file in files] == ["night-hands.parquet", "night-moves.parquet"]
    pd.testing.assert_frame_equal(pd.read_parquet(files[0]), typed)


@pytest.mark.parametrize(
    ("suffix", "read"),
    [("xlsx", pd.read_excel), ("csv", pd.read_csv), ("parquet", pd.read_parquet)],
)
def test_gaps_stay_gaps(tmp_path, suffix, read):
    frame = pd.DataFrame({"cards": ["7c X", None], "step": pd.array([None, 2], dtype="Int64")})
    (file,) = export({"hands": frame}, tmp_path / f"a.{suffix}")
    back = read(file)
    assert (back.cards[0], back.step[1]) == ("7c X", 2)
    assert back.isna().sum().sum() == 2


@pytest.mark.parametrize(
    ("frames", "name", "message"),
    [
        ({"a": SCORES}, "old.txt", "End it in .csv"),
        ({"a": SCORES}, "nowhere/old.xlsx", "no folder"),
        ({"a": pd.DataFrame({"player": ["a\x07"]})}, "old.xlsx", "control character"),
        ({"a": pd.DataFrame({"n": range(EXCEL_ROWS)})}, "old.xlsx", "1,048,575"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(tmp_path, frames, name, message):
    (tmp_path / "old.xlsx").write_text("old")
    with pytest.raises(RummyError, match=message):
        export(frames, tmp_path / name)
    assert [(f.name, f.read_text()) for f in tmp_path.iterdir()] == [("old.xlsx", "old")]


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "a.csv").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RummyError, match="No space left"):
        export({"hands": SCORES}, tmp_path / "a.csv")
    assert [f.read_text() for f in tmp_path.iterdir()] == ["old"]
