"""The pad's file. Those in format-1/ were written by release 1.0, and pads.json has its totals."""

import csv
import json
import random
import shutil
from pathlib import Path

import pandas as pd
import pytest

import rummylab as rl
from rummylab.records.score_pad.pad import Pad
from tests.records.score_pad.test_pad import NAMES, entry, pad_with

FOLDER = Path(__file__).with_name("format-1")
SAVED = json.loads((FOLDER / "pads.json").read_text("utf-8"))


def reopened(name, file):
    saved = SAVED[name]
    return Pad(rl.variant(saved["variant"], **saved["house"]), saved["players"], file)


def rows_of(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def save(file, rows, **options):
    with file.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, **options).writerows(rows)


@pytest.fixture
def night(tmp_path):
    hands = [entry(";went out", "12", "K Q"), entry("30", "7", ";went out", cutter=1)]
    return pad_with("ten-step", *hands * 6, file=tmp_path / "night.csv")


@pytest.mark.parametrize("name", SAVED)
def test_a_pad_saved_by_1_0_opens_whole_and_survives_saving(name, tmp_path):
    file = Path(shutil.copy(FOLDER / f"{name}.csv", tmp_path))
    pad, saved = reopened(name, file), SAVED[name]
    assert [len(match.hands) for match in pad.matches] == saved["hands"]
    assert [list(match.standings.totals) for match in pad.matches] == saved["totals"]
    assert [list(match.standings.winners) for match in pad.matches] == saved["winners"]
    if pad.matches:
        assert file.read_bytes() == (FOLDER / file.name).read_bytes()
        assert list(rl.read_scores(file).points) == list(pad.frame().points)
    pad.save_as(file)
    assert "format 2" in rows_of(file)[0][0] and reopened(name, file).matches == pad.matches


def test_500_keeps_the_target_that_it_was_begun_under(tmp_path):
    file = shutil.copy(FOLDER / "500-exactly.csv", tmp_path)
    players = SAVED["500-exactly"]["players"]
    assert (
        "pass target: yes"
        in rl.score_pad("500", players, file=file)._repr_mimebundle_()["text/html"]
    )
    old, new = Pad("500", players, file), Pad("500", players)
    for hand in old.matches[0].hands:
        new.write(hand.entry)
    assert (old.open_places, new.open_places) == ([(1, 3)], [(2, 1)])


def test_a_number_saved_by_1_0_stands_until_its_hand_is_corrected(tmp_path):
    pad = reopened("ten-step-numbers", shutil.copy(FOLDER / "ten-step-numbers.csv", tmp_path))
    assert "no cards make 9999" in pad.matches[0].hands[0].scored.remarks[1]
    pad.write(entry(";went out", "2", "99"), (1, 1))
    assert list(pad.frame().points) == [0, 20, 99, 12, 0, -99]


def test_a_pad_saved_by_1_0_is_not_resumed_under_a_newer_rule(tmp_path):
    with pytest.raises(rl.RummyError, match="differ in hollywood"):
        Pad("hollywood", SAVED["gin"]["players"], shutil.copy(FOLDER / "gin.csv", tmp_path))


@pytest.mark.parametrize("kept_on_top", [2, 1, 0])
def test_sorting_by_any_column_changes_no_score(night, kept_on_top):
    file = night.file.path
    rows = rows_of(file)
    rows[0] += [""] * (len(rows[1]) - 3)
    for column in range(len(rows[1])):
        below = sorted(rows[kept_on_top:], key=lambda row: row[column], reverse=column % 2 == 0)
        save(file, rows[:kept_on_top] + below)
        assert Pad("ten-step", NAMES, file).matches == night.matches


@pytest.mark.parametrize("name", ["liverpool", "indian-pool", "500", "gin-house"])
def test_a_file_from_1_0_may_be_shuffled_and_saved_by_a_spreadsheet(name, tmp_path):
    file, chance = Path(shutil.copy(FOLDER / f"{name}.csv", tmp_path)), random.Random(1)
    matches, rows = reopened(name, file).matches, rows_of(file)
    rows[0] += [""] * (len(rows[1]) - 3)
    order = chance.sample(range(len(rows[1])), len(rows[1]))
    chance.shuffle(rows)
    shouted = {"True": "TRUE", "False": "FALSE"}
    save(file, [[shouted.get(row[n], row[n]) for n in order] for row in rows], delimiter=";")
    assert reopened(name, file).matches == matches


def test_numbers_that_pandas_made_decimals_are_read(tmp_path):
    pad = pad_with("basic", entry(";went out", "12"), file=(file := tmp_path / "a.csv"))
    first = file.read_text("utf-8").splitlines()[0]
    table = pd.read_csv(file, skiprows=1).to_csv(index=False)
    file.write_text(f"{first}\n{table}", "utf-8")
    assert "12.0" in table and Pad("basic", NAMES[:2], file).matches == pad.matches


@pytest.mark.parametrize(
    ("plain", "dressed"),
    [("1050", "1.050"), ("1050", "1\xa0050"), ("1050", "1,050"), ("1", "1E+00"), ("K Q", "K\xa0Q")],
)
def test_a_spreadsheet_may_dress_a_cell_in_its_own_way(tmp_path, plain, dressed):
    pad = pad_with("ten-step", *[entry(";went out", "210", "K Q")] * 5, file=tmp_path / "a.csv")
    rows = rows_of(pad.file.path)
    assert plain in rows[-2] + rows[-1]
    save(pad.file.path, [[dressed if cell == plain else cell for cell in row] for row in rows])
    assert Pad("ten-step", NAMES, pad.file.path).matches == pad.matches


def test_a_pad_that_a_polish_spreadsheet_saved_again_is_resumed(tmp_path):
    pad = Pad("basic", ["Łukasz", "Michał"], file := tmp_path / "a.csv")
    pad.write(entry(";went out", "5-6-7c"))
    file.write_bytes(file.read_text("utf-8-sig").encode("cp1250"))
    assert list(Pad("basic", pad.players, file).frame().points) == [18, 0]


def test_an_open_pad_goes_on_saving_after_its_file_is_sorted(night):
    rows = rows_of(night.file.path)
    save(night.file.path, rows[:2] + sorted(rows[2:], key=lambda row: row[2]))
    night.write(entry(";went out", "5", "6"))
    assert not night.unsaved and Pad("ten-step", NAMES, night.file.path).matches == night.matches


def sort_one_column(rows, name):
    place = rows[1].index(name)
    for row, cell in zip(rows[2:], sorted(row[place] for row in rows[2:]), strict=True):
        row[place] = cell
    return rows


def swap_two_names(rows):
    rows[6][2], rows[7][2] = rows[7][2], rows[6][2]
    return rows


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda rows: sort_one_column(rows, "player"), "same hand and player"),
        (lambda rows: sort_one_column(rows, "points"), "what was typed scores"),
        (lambda rows: sort_one_column(rows, "cards_left"), "Ben: type the cards left"),
        (lambda rows: [[c.replace("K Q", "K Z") for c in r] for r in rows], "'Z' is not a card"),
        (swap_two_names, "row 8, column 'total'"),
        (lambda rows: rows[:5] + rows[8:], "none for hand 2 of match 1"),
        (lambda rows: rows[:-3], "whole hands added or lost"),
        (lambda rows: rows[:2], "whole hands added or lost"),
        (lambda rows: rows[1:], "a row of three cells"),
        (lambda rows: [*rows, rows[2]], "row 3 is for the same"),
        (lambda rows: [*rows, ["Total", "", "", "99"]], "not the number of a match"),
        (lambda rows: [*rows, ["999999", "999999", "Ben"]], "rows added or lost"),
        (lambda rows: [*rows[:2], [*rows[2], "a note"], *rows[3:]], "would lose 'a note'"),
        (lambda rows: [rows[0], *(row[:-5] for row in rows[1:])], "lost its column cards_played"),
        (lambda rows: [[c if c != "Cy" else "Di" for c in row] for row in rows], "'Di' is not one"),
    ],
)
def test_a_file_that_was_really_changed_is_refused_and_left_alone(night, edit, message):
    file = night.file.path
    save(file, edit(rows_of(file)))
    edited = file.read_bytes()
    with pytest.raises(rl.RummyError, match=message):
        Pad("ten-step", NAMES, file)
    night.write(entry(";went out", "5", "6"))
    assert night.unsaved and file.read_bytes() == edited
