"""Every number on a score sheet is a score, a known column or a checked total, or a question."""

import random
import sys
from types import SimpleNamespace

import pandas as pd
import pytest

from rummylab import RummyError, read_scores, variant
from tests.records.spreadsheets.random_sheets import play
from tests.records.spreadsheets.sheets import book_of, offered, pasted, workbook

TWO = {"Asha": [0, 31, 14], "Ben": [25, 0, 0]}
WIDE = "Hand,Asha,Ben|1,0,25|2,31,0|3,14,0"
DROPS = "Round,A,B,C|1,Game,Drop,Middle Drop|2,Full Count,12,game"


def points(source, **answers):
    frame = read_scores(pasted(source) if isinstance(source, str) else source, **answers)
    return frame.groupby("player").points.agg(list).to_dict()


def question(source, **answers):
    with pytest.raises(RummyError) as caught:
        points(source, **answers)
    return caught.value


@pytest.mark.parametrize(
    "text",
    [
        "Hand Asha Ben|1 0 25|2 31 0|3 14 0",
        "Friday 13 March|Hand Asha Ben|---- ---- ---|1 0 25|2 31 0|3 14 0|Total 45 25",
        "Hand Asha Ben|Round 1 0 25|Round 2 31 0|Round 3 14 0",
        "hand  Asha  Ben|   1         25|   2    31|   3    14",
        "hand player points|1 Asha 0|1 Ben 25|2 Asha 31|2 Ben 0|3 Asha 14|3 Ben 0",
        "Team Round 1 Round 2 Round 3|Asha 0 31 14|Ben 25 0 0",
        pd.DataFrame(TWO).to_string(),
        pd.DataFrame(TWO).to_csv(),
        "Unnamed: 0,Hand,Asha,Ben|7,1,0,25|3,2,31,0|5,3,14,0",
        "Hand,Name,Points,Name,Points|1,Asha,0,Ben,25|2,Ben,0,Asha,31|3,Asha,14,Ben,0",
        "Hand,Who,Pts,Who,Pts|1,Asha,0,Ben,25|2,,31,,0|3,,14,,0|Total,,45,,25",
        "Name,Points,Name.1,Points.1|Asha,0,Ben,25|Asha,31,Ben,0|Asha,14,Ben,0",
        "Player 1,Player 2,Score 1,Score 2|Asha,Ben,0,25|Asha,Ben,31,0|Asha,Ben,14,0",
        "Winner,Loser,Loser score,Winner score|Ben,Asha,0,25|Asha,Ben,0,31|Asha,Ben,0,14",
        "Player,Opponent,Score,Opponent score|Asha,Ben,0,25|Ben,Asha,25,0|Asha,Ben,31,0|"
        "Ben,Asha,0,31|Asha,Ben,14,0|Ben,Asha,0,14",
        "Team,Round 1,Round 2,Round 3|Asha,0,31,14|Ben,25,0,0",
        "Crew,Week 1,Week 2,Week 3,Points|Asha,0,31,14,45|Ben,25,0,0,25",
        "#,Player,Club,R1,R2,R3,Total|1,Asha,N,0,31,14,45|2,Ben,S,25,0,0,25|,Total,,25,31,14,70",
        "Hand,Knock card,Asha,Ben,Cards left,Time (min)|1,7,0,25,3,9|2,K,31,0,1,4|3,10,14,0,2,5",
        "Hand,Asha,Ben,Asha deadwood,Ben won|1,0,25,4,1|2,31,0,5,0|3,14,0,2,0",
        "Asha,Ben,Ante,Room|0,25,50,101|31,0,100,204|14,0,50,101",
        "Hand,Asha,,Ben,|1,0,0,25,25|2,31,31,0,25|3,14,45,0,25",
        "Hand,Asha,Ben|1,0,25|2,31,0|,31,25|3,14,0|Night 2,14,0|,45,25",
        "Dealer,Asha,Ben|Max,0,25|Min,31,0|Max,14,0",
        "Hand,Asha,Ben|1,0,25|Hand,Ben,Asha|2,0,31|3,0,14",
        "Asha Ben|0 (0) 25 (25)|31 (31) 0 (25)|14 (45) 0 (25)",
        "Asha,Ben|45,25|0,25|31,0|14,0|45,25",
        "Hand,Asha,Ben|1,Game,25|2,31,won|3,14,Game",
    ],
)
@pytest.mark.filterwarnings("error::UserWarning")
def test_ordinary_sheets_need_no_answer(text):
    assert points(text) == TWO


def test_a_number_that_shrinks_beside_a_winners_0_is_no_total():
    assert points("A,B|25,0|11,0") == {"A": [25, 11], "B": [0, 0]}


def test_totals_do_not_fall_for_everyone_who_has_scored():
    assert points("A,B,C|0,45,62|0,23,17") == {"A": [0, 0], "B": [45, 23], "C": [62, 17]}


def test_a_column_that_is_taken_for_the_hands_numbers_is_named():
    assert "Took 'Wk' for" in read_scores(pasted("Wk,A,B|1,0,45|2,35,0")).attrs["reading"]


def test_a_row_of_words_and_dashes_is_no_row_of_headings():
    assert points("A,B|-,79|Drop,-|-,2", variant="indian") == {"A": [0, 20, 0], "B": [79, 0, 2]}
    remarks = "Notes,A,B,Dealer|slow,35,-,A|close,Drop,-,B|,79,Game,B|,-,57,A"
    assert points(remarks, variant="indian", blanks="zero")["A"] == [35, 20, 79, 0]


def test_a_year_that_is_centred_over_the_headings_is_a_title(tmp_path):
    assert points(book_of(tmp_path / "a.xlsx", {"May": f"2026|{WIDE}"}, merged=["A1:C1"])) == TWO


def test_totals_that_leave_out_a_column_are_still_noticed():
    text = "Tbl,Asha,Ben|,45,25|7,-,25|7,31,-|7,14,0"
    assert ("totals_row", True) in offered(question(text))
    assert ("players", ["Asha", "Ben"]) in offered(question(text, totals_row=True, blanks="zero"))


def test_a_markdown_table_is_read(tmp_path):
    (tmp_path / "a.md").write_text("| Asha | Ben |\n|--:|--:|\n| 0 | 25 |\n| 31 | 0 |\n| 14 | 0 |")
    assert points(tmp_path / "a.md") == TWO


def test_a_comma_in_the_thousands_parts_no_columns():
    assert points("Hand A B|1 0 1,200|2 1,031 0") == {"A": [0, 1031], "B": [1200, 0]}


def test_a_player_with_only_words_is_not_lost():
    assert "column 'A': 'OUT'" in str(question("A,B,C|M-Drop,0,20|OUT,0,5", variant="indian"))


def test_spaces_that_cannot_place_a_score_are_refused():
    assert "row 2: '1 0 25' does not line up" in str(question("Hand A B C|1 0 25|2 31 0 4"))


@pytest.mark.parametrize("index", [[5, 2, 9], [0, 1, 0], ["x", "y", "z"]])
def test_the_index_that_pandas_saves_is_no_player(tmp_path, index):
    pd.DataFrame(TWO, index=index).to_parquet(tmp_path / "a.parquet")
    assert points(tmp_path / "a.parquet") == TWO


def test_an_index_of_names_gives_the_players(tmp_path):
    pd.DataFrame(TWO, index=["R1", "R2", "R3"]).T.to_parquet(tmp_path / "a.parquet")
    assert points(tmp_path / "a.parquet") == TWO


@pytest.mark.parametrize(
    ("text", "cell", "answer"),
    [
        (WIDE + ",,42", "row 4, column E: '42'", {"skip": ["E4"]}),
        ("Hand,Asha,Ben,,42" + WIDE[13:], "'42'", {"skip": ["E"]}),
        ("7,3,9|" + WIDE, "row 1, column A: '7'", {"skip": ["1"]}),
        (WIDE + "|,9,9", "row 5, column 'Hand'", {"skip": ["5"]}),
        (WIDE + "|3,14,0", "row 5: hand 3", {"skip": ["5"]}),
        ("Asha,Ben|0,25|31,0|14,0||17", "row 6, column 'Ben'", {"skip": ["6"]}),
        ("Asha,Ben|0,25|31,25|45,25", "row 4", {"running_totals": True}),
        ("Asha,Ben,Total|0,25,25|31,0,32|14,0,14", "row 3, column 'Total': '32'",
         {"check_totals": False}),
        ("Wk,Asha,Ben|14,0,25|16,31,0|22,14,0", "row 2, column 'Wk'", {"players": ["Asha", "Ben"]}),
        ("Asha,Ben,At|0,25,1930|31,0,2005|14,0,1910", "column 'At'", {"players": ["Asha", "Ben"]}),
        ("Asha,Ben,Run|0,25,25|31,0,56|14,0,70", "column 'Run'", {"players": ["Asha", "Ben"]}),
        ("Asha,Ben,Gap|0,25,25|31,0,6|14,0,20", "column 'Gap'", {"players": ["Asha", "Ben"]}),
        ("Asha,Ben,A|0,25,0|31,0,31|14,0,45", "column 'A'", {"players": ["Asha", "Ben"]}),
        ("Asha,Ben|46,25|0,25|31,0|14,0", "row 2", {"totals_row": True, "check_totals": False}),
        ("Team,First,Second,Third|Asha,0,31,14|Ben,25,0,0", "row 2", {"players": ["Asha", "Ben"]}),
        ("Crew,Jan,Feb,Mar|Asha,0,31,14|Ben,25,0,0", "row 2", {"players": ["Asha", "Ben"]}),
        ("Hand,Winner,Points|1,Ben,25|2,Asha,31|3,Asha,14", "row 2, column 'Points'",
         {"players": ["Winner", "Points"]}),
        ("Name,Points,Rival,Their points|Asha,0,Ben,25|Asha,31,Ben,0|Asha,14,Ben,0", "'25'",
         {"players": ["Name", "Points", "Rival", "Their points"]}),
        ("Hand,Asha,Ben,,Player,Total|1,0,25,,Asha,45|2,31,0,,Ben,25|3,14,0", "row 2, column",
         {"players": ["Asha", "Ben"]}),
        ("Hand,Asha,Ben,Zork|1,0,25,7|2,31,0,3|3,14,0,9|Total,45,25,", "row 2, column 'Zork'",
         {"players": ["Asha", "Ben"]}),
    ],
)  # fmt: skip
def test_a_question_names_the_cell_and_offers_the_answer(text, cell, answer):
    error = question(text)
    assert cell in str(error)
    assert next(iter(answer.items())) in offered(error)
    assert points(text, **answer) == TWO


def test_a_column_is_judged_by_its_numbers_as_well_as_its_heading():
    ranks = question("A,B,Zork|0,25,7|31,0,3|44,0,10|0,19,2")
    assert offered(ranks) == [("players", ["A", "B"]), ("players", ["A", "B", "Zork"])]
    for name in ("Joker", "Sum"):
        text = f"A,B,{name}|0,25,7|31,9,0|4,0,8"
        assert ("players", ["A", "B", name]) in offered(question(text))
        assert points(text, players=["A", "B", name])[name] == [7, 0, 8]


@pytest.mark.parametrize("name", ["Max", "Min", "Mean", "Rank", "Winner", "Bonus"])
def test_a_name_that_is_a_summary_word_keeps_its_rows(name):
    rows = f"player,points|{name},5|Ben,0|{name},0|Ben,7|{name},9|Ben,0"
    assert points(rows) == {name: [5, 0, 9], "Ben": [0, 7, 0]}
    dealt = f"Dealer,{name},Ben|{name},5,0|Ben,0,7|{name},9,0"
    assert points(dealt, players=[name, "Ben"]) == points(rows)


@pytest.mark.parametrize("name", ["Sum", "Total"])
def test_a_player_who_is_called_total_is_asked_about(name):
    rows = f"player,points|{name},5|Ben,0|{name},0|Ben,7|{name},9|Ben,0"
    assert ("players", [name, "Ben"]) in offered(question(rows))
    assert points(rows, players=[name, "Ben"]) == {name: [5, 0, 9], "Ben": [0, 7, 0]}


def test_a_row_of_the_greatest_scores_may_not_be_dealt_by_max():
    text = "Dealer,Asha,Ben|Max,0,25|Ben,31,0|Max,14,0|Max,31,25"
    assert offered(question(text)) == [("skip", ["5"]), ("totals_row", False)]
    assert points(text, skip=5) == TWO


def test_running_totals_that_touch_zero_are_asked_about():
    text = "A,B|40,10|0,30|80,55|170,60|260,90|350,140|440,150"
    assert ("running_totals", True) in offered(question(text))
    assert sum(points(text, running_totals=True)["A"]) == 440


@pytest.mark.parametrize(("length", "most"), [(2, 85), (6, 30), (12, 8)])
def test_totals_that_often_fall_are_told_from_hands_that_often_rise(length, most):
    """Simulated hands of 500 for two. Hands that show no sign of being hands are asked about."""
    chance, asked = random.Random(1), {"hands": 0, "totals": 0}
    for _ in range(100):
        hands = pd.DataFrame([play(chance, "500", "AB") for _ in range(length)])
        for kind, sheet in [("hands", hands), ("totals", hands.cumsum())]:
            try:
                assert points(sheet.to_csv(index=False)) == hands.to_dict("list")
            except RummyError:
                asked[kind] += 1
    assert asked["hands"] <= most and asked["totals"] >= 95


def test_running_totals_that_start_again_need_their_matches_told_apart():
    text = "A,B|40,0|40,30|105,30|0,25|10,25"
    assert ("new_matches", ["5"]) in offered(question(text, running_totals=True))
    frame = read_scores(pasted(text), running_totals=True, new_matches=5)
    assert frame.groupby("match").points.sum().to_dict() == {1: 135, 2: 35}


def test_a_word_among_running_totals_adds_its_points():
    got = points("A,B|0,30|Drop,30|45,30", running_totals=True, variant="indian")
    assert got == {"A": [0, 20, 25], "B": [30, 0, 0]}


@pytest.mark.parametrize(
    ("text", "answers", "drops"),
    [
        (DROPS, {"variant": "indian"}, (20, 40)),
        (DROPS, {"variant": variant("indian", format="pool", pool_limit=201)}, (25, 50)),
        (DROPS, {"variant": "indian", "words": {"drop": 10}}, (10, 40)),
        (DROPS + "|Total,80,32,40", {}, (20, 40)),
        (DROPS + "|Total,80,37,40", {}, (25, 40)),
    ],
)
def test_words_are_worth_what_the_rules_or_the_totals_say(text, answers, drops):
    assert points(text, **answers) == {"A": [0, 80], "B": [drops[0], 12], "C": [drops[1], 0]}


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        (DROPS, {}),
        (DROPS + "|Total,80,29,40", {}),
        (DROPS, {"variant": "gin"}),
        (DROPS, {"variant": variant("indian", cap=None)}),
        ("A,B|Game,0|0,12", {}),
        ("A,B,C|Drop,-30,50|0,12,9", {"variant": "indian"}),
    ],
)
def test_a_word_of_unknown_worth_is_asked_about(text, answers):
    unchecked = {"check_totals": False, "running_totals": False}
    words = dict(offered(question(text, **answers)))["words"]
    assert points(text, **answers, words=words, **unchecked)["A"][0] in words.values()


def test_any_text_can_be_given_points_or_sit_a_player_out():
    text = "A,B,C|0,5,oUT|Oops,0,3"
    assert "row 2, column 'C': 'oUT' is not a number" in str(question(text))
    assert points(text, words={"out": None, "Oops": 80}) == {"A": [0, 80], "B": [5, 0], "C": [3]}


@pytest.mark.parametrize(
    "text",
    [
        "A,B,C|-,5,6|9,-,3|2,1,-|0,4,4",
        "A,B,C|-,5,6|9,0,3|2,1,0|0,4,4",
        "player,points|A,-|B,5|C,6|A,9|B,0|C,3|A,2|B,1|C,0|A,0|B,4|C,4",
    ],
)
def test_a_dash_in_a_hand_that_nobody_won_is_asked_about(text):
    assert "row 2" in str(question(text))
    assert points(text, blanks="zero")["A"] == [0, 9, 2, 0]
    assert points(text, blanks="absent")["A"] == [9, 2, 0]


def test_a_dash_can_be_the_winner_while_a_blank_sat_out():
    text = "A,B,C|-,5,6|9,-,3|2,1,-|0,4,"
    assert ("words", {"-": 0}) in offered(question(text))
    assert points(text, words={"-": 0}) == {"A": [0, 9, 2, 0], "B": [5, 0, 1, 4], "C": [6, 3, 0]}


@pytest.mark.parametrize(
    "text",
    [
        "Date,A,B|2026-01-02,5,0|,0,7|,9,0|,14,7|2026-01-09,3,0|,0,8|,3,8",
        "A,B|5,0|0,7|9,0|14,7|3,0|0,8|3,8|17,15",
        "A,B|5,0|0,7|9,0|14,7||3,0|0,8|17,15",
        "Date,Name,Points|2026-01-02,A,5|,B,0|,A,0|,B,7|,A,9|,B,0|,,21|"
        "2026-01-09,A,3|,B,0|,A,0|,B,8|,,11",
    ],
)
def test_unlabelled_subtotals_under_every_night_are_checked_and_left_out(text):
    assert points(text) == {"A": [5, 0, 9, 3, 0], "B": [0, 7, 0, 0, 8]}


def test_an_unlabelled_subtotal_that_is_wrong_is_not_taken_for_a_hand():
    text = "A,B|5,0|0,7|9,0|14,8||3,0|0,8|3,8"
    assert ("totals_row", True) in offered(question(text))
    assert "row 5: the total for B is 8" in str(question(text, totals_row=True))
    assert points(text, totals_row=True, check_totals=False)["A"] == [5, 0, 9, 3, 0]


def test_a_stray_number_does_not_lose_its_worksheet(tmp_path):
    may = WIDE.replace("|", "\n")
    file = workbook(tmp_path, May=may, June=may + ",,42")
    assert ("skip", ["June!E4"]) in offered(question(file, sheet="*"))
    assert points(file, sheet="*", skip="June!E4")["Ben"] == TWO["Ben"] * 2


def test_a_worksheet_of_numbers_with_no_headings_is_asked_about(tmp_path):
    file = workbook(tmp_path, May=WIDE.replace("|", "\n"), June="1,0,25\n2,31,0")
    assert offered(question(file, sheet="*")) == [("sheet", ["May"])]


def test_a_worksheet_that_may_sum_up_the_others_is_not_added_to_them(tmp_path):
    may, sums = WIDE.replace("|", "\n"), "Player,Points\nAsha,45\nBen,25"
    assert points(workbook(tmp_path, May=may, Standings=sums), sheet="*") == TWO
    for other in ({"Sheet2": sums}, {"Totals": "Asha,Ben\n45,25"}):
        file = workbook(tmp_path, May=may, **other)
        assert offered(question(file, sheet="*")) == offered(question(file)) == [("sheet", ["May"])]


def test_a_name_is_one_player_on_every_worksheet(tmp_path):
    file = workbook(
        tmp_path, May="asha,Ben\n5,0", June="Hand,Name,Points\n1,Asha,0\n1,BEN,7\n1,Cy,3"
    )
    assert points(file, sheet="*") == {"Asha": [5, 0], "Ben": [0, 7], "Cy": [3]}


def test_a_notebook_shows_the_reading_only_if_it_took_judgement(monkeypatch, capsys):
    shell = SimpleNamespace(kernel=object())
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    assert not read_scores(pasted(WIDE)).attrs
    assert not capsys.readouterr().out
    frame = read_scores(pasted("Hand,Wild,Asha,Ben|1,7,0,25|2,3,31,0|Total,,31,25|Mean,,15.5,12.5"))
    (line,) = capsys.readouterr().out.splitlines()
    assert line == frame.attrs["reading"]
    assert all(part in line for part in ("2 hands", "Asha and Ben", "'Wild'", "row 4", "'Mean'"))


@pytest.mark.parametrize(
    "answers",
    [{"skip": "Asha"}, {"skip": [1.5]}, {"skip": [1, 2, 3, 4]}, {"words": ["Drop"]},
     {"words": {"Drop": "20"}}, {"new_matches": ""}, {"variant": "snap"}, {"players": ["Cy"]}],
)  # fmt: skip
def test_a_bad_answer_is_refused(answers):
    assert any(word in str(question(WIDE, **answers)) for word in (*answers, "snap", "Cy"))
