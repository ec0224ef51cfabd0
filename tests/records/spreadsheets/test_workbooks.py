"""What a workbook or a Parquet file holds beside its cells: hiding, merging, epochs and indexes."""

import datetime as dt

import pandas as pd
import pytest

from rummylab import RummyError, read_hands, read_scores
from tests.records.spreadsheets.sheets import book_of, offered
from tests.records.spreadsheets.test_accounting import TWO, WIDE, points, question


@pytest.fixture(params=["xlsx", "xls", "ods"])
def book(request, tmp_path):
    def write(rows, more=(), **options):
        return book_of(tmp_path / f"a.{request.param}", {"May": rows, **dict(more)}, **options)

    return write


def test_a_workbook_is_known_by_its_contents(book, tmp_path):
    assert points(book(WIDE).rename(tmp_path / "a.csv")) == TWO


@pytest.mark.parametrize(
    ("rows", "hidden", "cell", "counted"),
    [
        ("Asha,Old,Ben|0,40,25|31,0,0|14,66,0", "B", "row 2, column B", {"Old": [40, 0, 66]}),
        ("Asha,Ben|0,25|9,0|31,0|14,0", 3, "row 3", {"Asha": [0, 9, 31, 14], "Ben": [25, 0, 0, 0]}),
    ],
)
def test_hidden_numbers_are_asked_about(book, rows, hidden, cell, counted):
    file = book(rows, hidden=[hidden])
    assert cell in str(question(file))
    assert offered(question(file)) == [("hidden", False), ("hidden", True)]
    assert points(file, hidden=False) == points(file, skip=hidden) == TWO
    assert points(file, hidden=True) == TWO | counted


def test_a_hidden_column_that_cannot_change_a_total_needs_no_answer(book):
    file = book("Asha,Ben,Notes|0,25,close|31,0|14,0", hidden=["C", "F", 9])
    assert points(file) == TWO
    file = book("Asha,Old,Ben|0,40,25|31,0,0|14,66,0", hidden=["B"])
    assert points(file, players=["Asha", "Ben"]) == TWO


@pytest.mark.parametrize("sheet", [None, "*"])
def test_a_hidden_worksheet_does_not_double_a_season(book, sheet):
    file = book(WIDE, {"Copy": WIDE}, hidden=["Copy"])
    assert "'Copy' is hidden" in str(question(file, sheet=sheet))
    assert points(file, sheet=sheet, hidden=False) == points(file, sheet="Copy") == TWO
    assert points(file, sheet="*", hidden=True)["Ben"] == TWO["Ben"] * 2
    assert points(book(WIDE, {"Lists": "Asha|Ben"}, hidden=["Lists"]), sheet=sheet) == TWO


def test_hidden_hands_are_asked_about(book):
    file = book("Hand|7c 8c 9c|2d 3d 4d", hidden=[3])
    with pytest.raises(RummyError, match=r"row 3.*hidden=False"):
        read_hands(file)
    assert list(read_hands(file, hidden=False).hand) == ["7c 8c 9c"]


@pytest.mark.parametrize(
    ("rows", "merged"),
    [
        ("Player,Hand,Points|Asha,1,0|,2,31|,3,14|Ben,1,25|,2,0|,3,0", ["A2:A4", "A5:A7"]),
        ("Hand,Asha,Ben|1,0,25|2,31,0|3,14,", ["C3:C4"]),
        ("Club night,,|Hand,Asha,Ben|1,0,25|Tea break,,|2,31,0|3,14,0", ["A1:C1", "A4:C4"]),
        ("Asha,Ben|0,25|,|31,0|14,0", ["A2:A3", "B2:B3"]),
        ("Asha,,Ben|0,,25|31,,0|14,,0", ["A1:B1", "A2:B2", "A3:B3", "A4:B4"]),
        ("Asha,,Ben,|0,0,25,25|31,31,0,25|14,45,0,25", ["A1:B1", "C1:D1"]),
        ("Hand,Asha,,Ben,|,Score,Total,Score,Total|1,0,0,25,25|2,31,31,0,25|3,14,45,0,25",
         ["A1:A2", "B1:C1", "D1:E1"]),
        ("Hand,Dealer,Asha,Ben|1,Ben,0,25|2,Asha,31,0|3,Ben,14,0|Total,,45,25", ["A5:B5"]),
    ],
)  # fmt: skip
@pytest.mark.filterwarnings("ignore:.*Tea break")
def test_merged_cells_read_as_they_look(book, rows, merged):
    assert points(book(rows, merged=merged)) == TWO


def test_a_score_merged_over_partners_belongs_to_each(book):
    file = book("A,B,C,D|40,,0,|0,,25,", merged=["A2:B2", "C2:D2", "A3:B3", "C3:D3"])
    assert points(file) == {"A": [40, 0], "B": [40, 0], "C": [0, 25], "D": [0, 25]}


def test_merged_cards_are_held_once_and_a_merged_player_holds_each_hand(book):
    rows = "Player,Run,Set,Left|Asha,7c 8c 9c,,2d|,4h 5h 6h,Ks Kh Kd,3d"
    frame = read_hands(book(rows, merged=["A2:A3", "B2:C2"]))
    assert list(frame.hand) == ["7c 8c 9c / 2d", "4h 5h 6h / Ks Kh Kd / 3d"]
    assert list(frame.player) == ["Asha", "Asha"]


@pytest.mark.parametrize(("from_1904", "days"), [(False, 46095), (True, 44633)])
def test_a_date_counts_from_its_workbooks_first_day(book, from_1904, days):
    rows = [["Date", "A", "B"], [dt.date(2026, 3, 13), 5, 0], [days, 0, 7]]
    frame = read_scores(book(rows, from_1904=from_1904))
    assert list(frame.date[::2]) == [dt.datetime(2026, 3, 13), dt.datetime(2026, 3, 14)]


def test_a_workbook_that_is_cut_short_is_refused(book):
    file = book(WIDE)
    file.write_bytes(file.read_bytes()[:700])
    assert "damaged" in str(question(file))


@pytest.mark.parametrize("index", ["match", ["match", "hand"], ["match", "player"]])
@pytest.mark.parametrize("matches", [pd.RangeIndex(1, 3), [4, 9]])
def test_parquet_keeps_a_named_index(tmp_path, index, matches):
    wide = pd.DataFrame({"match": matches, "hand": 1, "Asha": [0, 31], "Ben": [25, 0]})
    long = wide.melt(["match", "hand"], var_name="player", value_name="points")
    (long if "player" in index else wide).set_index(index).to_parquet(tmp_path / "a.parquet")
    frame = read_scores(tmp_path / "a.parquet")
    assert frame.groupby("match").points.sum().to_dict() == dict(
        zip(matches, [25, 31], strict=True)
    )
