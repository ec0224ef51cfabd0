import datetime as dt
import io
import random
import re
import zipfile

import pandas as pd
import pytest

from rummylab.errors import RummyError
from rummylab.records.dtypes import TEXT
from rummylab.records.export import export
from rummylab.records.spreadsheets.score_sheets import read_scores
from tests.records.spreadsheets.sheets import offered, text_file, workbook

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

WIDE = "hand,Asha,Zoë\n1,0,25\n2,-31,0\n3,14,0\n"
LONG = "hand,player,points\n1,Asha,0\n1,Zoë,25\n2,Asha,-31\n2,Zoë,0\n3,Asha,14\n3,Zoë,0\n"
CLEAN = [
    (1, "Asha", 0),
    (1, "Zoë", 25),
    (2, "Asha", -31),
    (2, "Zoë", 0),
    (3, "Asha", 14),
    (3, "Zoë", 0),
]
RUNNING = "hand,Asha,Ben\n1,25,0\n2,25,31\n3,39,31\n"


@pytest.fixture
def read(tmp_path):
    return lambda text, **options: read_scores(text_file(tmp_path, text), **options)


def scores(frame):
    return sorted(zip(frame.hand, frame.player, frame.points, strict=True))


def test_the_frame_is_tidy_and_typed(read):
    frame = read("Match,Date,Step,Asha,Ben,Notes\nA,2026-03-14,1,0,25,close\n,,2,31,0,\n")
    assert frame.dtypes.to_dict() == {
        "match": TEXT, "hand": "int64", "player": TEXT, "points": "int64",
        "date": "datetime64[us]", "step": "Int64", "notes": TEXT,
    }  # fmt: skip
    assert list(frame.iloc[2][:6]) == ["A", 2, "Asha", 31, dt.datetime(2026, 3, 14), 2]


@pytest.mark.parametrize("sheet", [WIDE, LONG])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_any_separator_and_encoding_under_a_title(tmp_path, sheet, separator, encoding):
    text = "Club night, March\n\n" + sheet.replace(",", f" {separator} ").replace("\n", "\r\n\r\n")
    assert scores(read_scores(text_file(tmp_path, text, encoding))) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "Asha,Zoë\n0,25\n-31,0\n14,0",
        ",Asha,Zoë\n1,0,25\n2,-31,0\n3,14,0",
        "Kierros,Asha,Zoë\n1,0,25\n2,-31,0\n3,14,0",
        "GAME,Asha,Zoë\n1,0,25\n2,(31),0\n3,14.0,0",
        "Round No.,Asha's score,Zoë's score\nR1,0,+25\nR2,−31,0\nR3,14 pts,0",
        "Round,Asha,Zoë\ntwo sets,0,25\nset and run,-31,0\ntwo runs,14,0",
        "Club,Riverside\nSeason,2026\n" + WIDE,
        "Club,Riverside\nSeason,2026\nAsha,Zoë\n0,25\n-31,0\n14,0",
        "sep=;\n" + WIDE.replace(",", ";"),
        WIDE + "4,,\n5,-,-\nTOTAL:,-17,25",
        WIDE + ",-17,25",
        "hand,Asha,Zoë\nTotal,-17,25\n1,0,25\n2,-31,0\n3,14,0",
        "hand,Asha,Zoë\n1,0,25\n2,-31,0\nSubtotal,-31,25\nhand,Asha,Zoë\n3,14,0\nTotal,-17,25",
        "hand,Asha,Zoë\n3,14,0\n2,-31,0\n1,0,25",
        "hand,Asha,Zoë\n1,,25\n2,-31,\n3,14,-",
        "hand,Dealer,Table,Asha,Zoë,Total\n1,Zoë,4,0,25,25\n2,Asha,4,-31,0,-31\n3,Zoë,4,14,0,14",
        "Hand,Asha,,Zoë,\n,Score,Total,Score,Total\n1,0,0,25,25\n2,-31,-31,0,25\n3,14,-17,0,25",
        "Asha,,Zoë,\nScore,Total,Score,Total\n0,0,25,25\n-31,-31,0,25\n14,-17,0,25",
        "Asha,Zoë\nScore,Total,Score,Total\n0,0,25,25\n-31,-31,0,25\n14,-17,0,25",
        ",Asha,,Zoë,\nHand,Total,Pts,Total,Pts\n1,0,0,25,25\n2,-31,-31,25,0\n3,-17,14,25,0",
        "Asha,,Zoë,\nHand,Running,Hand,Running\n0,0,25,25\n-31,-31,0,25\n14,-17,0,25",
        ",R1,,R2,,R3,\nPlayer,Score,Total,Score,Total,Score,Total\n"
        "Asha,0,0,-31,-31,14,-17\nZoë,25,25,0,25,0,25",
        "hand,Asha,Zoë\nno,pts,pts\n1,0,25\n2,-31,0\n3,14,0",
        "Asha,Zoë\n0*,25\n-31,*0\n14 (D),0",
        "Asha,Zoë\n*,25\n-31,-*\n14*,",
        "Asha,Zoë\n0 (0),25 (25)\n-31 (-31),0 (25)\n14* (-17),0(25)",
        "Asha,Zoë\n0,25 (25)\n-31,0\n14 [-17],0",
        "hand,Asha,Zoë\n,-17,25\n1,0,25\n2,-31,0\n3,14,0",
        "Player,1,2,3,Total\nAsha,0,-31,14,-17\nZoë,25,0,0,25",
        "Title\n,Hand 1,Hand 2,Hand 3\nAsha,0,-31,14\nZoë,25,0,0",
        "Name,Score\nAsha,0\nZoë,25\nasha,-31\nZOË,0\nAsha,14\nZoë,0",
        "Deal,Player,Pts\n1,Asha,0\n,Zoë,25\n2,Asha,-31\n,Zoë,0\n3,Asha,14\n,Zoë,0",
        "hand,player,points\n1,Asha,0\n2,Asha,-31\n3,Asha,14\n1,Zoë,25\n2,Zoë,0\n3,Zoë,0",
        LONG + "Total,Asha,-17\nTotal,Zoë,25\n,Total,8",
        LONG + "12,Total,8",
        LONG + ",Asha Total,-17\n,Grand Total,8",
    ],
)
def test_sheets_that_people_keep_give_the_clean_result(read, text):
    assert scores(read(text)) == CLEAN


@pytest.mark.parametrize(
    ("text", "message", "argument", "points"),
    [
        (RUNNING, "row 4: .*keep rising", {"running_totals": True}, [25, 0, 0, 31, 14, 0]),
        (RUNNING, "row 4", {"running_totals": False}, [25, 0, 25, 31, 39, 31]),
        (RUNNING + "Total,39,31", "row 5: .*repeat",
         {"running_totals": True}, [25, 0, 0, 31, 14, 0]),
        (WIDE + "Total,-17,26", "row 5: .*Zoë is 26.* 25",
         {"check_totals": False}, [0, 25, -31, 0, 14, 0]),
        ("A,B\n5,0\n0,7\n5,7", "row 4: .*sum", {"totals_row": True}, [5, 0, 0, 7]),
        ("A,B\n5,0\n0,7\n5,7", "row 4", {"totals_row": False}, [5, 0, 0, 7, 5, 7]),
        ("hand,A,B\n1,5,0\n2,,7", "row 3, column 'A'", {"blanks": "zero"}, [5, 0, 0, 7]),
        ("A,B,C\n-,5,6\n9,-,3\n2,1,-", "row 2", {"blanks": "absent"}, [5, 6, 9, 3, 2, 1]),
        ("hand,A,B\n1,1.200,0", "row 2, column 'A'", {"thousands": "."}, [1200, 0]),
        ("A,B\n80 105,0", "row 2, column 'A'", {"thousands": " "}, [80105, 0]),
        ("A,B\n80 105,0", "row 2, column 'A'", {"words": {"80 105": 80}}, [80, 0]),
        ("A,B\n5 (5),0\n0,7\n9 (15),0", "row 4, column 'A'", {"check_totals": False},
         [5, 0, 0, 7, 9, 0]),
        ("A,B\n5 (5),0\n(5),7 (7)", "row 3, column 'A'", {"check_totals": False,
         "running_totals": False}, [5, 0, -5, 7]),
        ("A,B\n5,10\n8,30", "row 3", {"running_totals": True}, [5, 10, 3, 20]),
        ("A,B\n5,10\n8,30", "row 3", {"running_totals": False}, [5, 10, 8, 30]),
        ("A,B\n25,0\n25,31", "row 3", {"running_totals": True}, [25, 0, 0, 31]),
        ("Nan,Pop\n35,70\n0,45\n35,0\n0,25", "row 2: ", {"totals_row": True},
         [0, 45, 35, 0, 0, 25]),
        ("Nan,Pop\n35,45\n0,45\n35,0", "row 2: ", {"totals_row": True}, [0, 45, 35, 0]),
        ("Wk,Nan,Pop\n1,0,45\n1,35,0\n2,0,25", "row 2, column 'Wk'", {"players": ["Nan", "Pop"]},
         [0, 45, 35, 0, 0, 25]),
        ("Nan,Pop,Yr\n0,45,2026\n35,0,2026", "row 2, column 'Yr'", {"players": ["Nan", "Pop"]},
         [0, 45, 35, 0]),
        ("date,A,B\n3/4/26,5,0", "row 2, column 'date'", {"day_first": True}, [5, 0]),
        ("date,A,B\n14 Mar,5,0", "row 2.*no year", {"year": 2026}, [5, 0]),
        ("A,B,Start\n5,0,7pm", "row 2, column 'Start'", {"players": ["a", "B"]}, [5, 0]),
    ],
)  # fmt: skip
def test_a_doubt_names_its_row_and_the_argument_that_settles_it(
    read, text, message, argument, points
):
    with pytest.raises(RummyError, match=f"{message}.*{next(iter(argument))}="):
        read(text)
    assert list(read(text, **argument).points) == points


def test_totals_that_add_up_or_a_zero_that_moves_about_settle_a_rising_sheet(read):
    assert read(RUNNING + "Total,89,62").points.sum() == 151
    assert read("A,B,C\n25,0,5\n30,31,0\n39,0,40\n0,50,60").points.sum() == 280


def test_running_totals_that_dip_are_still_noticed(read):
    with pytest.raises(RummyError, match="running_totals"):
        read("A,B\n40,25\n95,10\n160,85\n220,170\n305,240\n410,300\n520,345")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_random_sheets_of_hands_pass_and_their_running_totals_do_not(read):
    chance = random.Random(1)
    for _ in range(40):
        hands = [[chance.randint(2, 80) for _ in range(3)] for _ in range(7)]
        for hand in hands:
            hand[chance.randrange(3)] = 0
        sheet = pd.DataFrame(hands, columns=["A", "B", "C"])
        assert read(sheet.to_csv(index=False)).points.sum() == sheet.sum().sum()
        with pytest.raises(RummyError, match="running_totals"):
            read(sheet.cumsum().to_csv(index=False))


def test_a_spreadsheets_no_break_space_parts_thousands(read):
    assert list(read("A;B\n1\u00a0200;0\n0;1\u202f031").points) == [1200, 0, 0, 1031]


HOLLYWOOD = "10,,,,,\n,5,,,,\n28,,18,,,\n40,,30,,12,\n,25,,20,,"


@pytest.mark.parametrize(
    "headings",
    [
        "Nan,Pop,Nan,Pop,Nan,Pop",
        "Game 1,,Game 2,,Game 3,\nNan,Pop,Nan,Pop,Nan,Pop",
        "Nan 1,Pop 1,Nan 2,Pop 2,Nan 3,Pop 3",
        "Game 1 Nan,Game 1 Pop,Game 2 Nan,Game 2 Pop,Game 3 Nan,Game 3 Pop",
        "Nan (G1),Pop (G1),Nan (G2),Pop (G2),Nan (G3),Pop (G3)",
        "Nan,Pop,Nan.1,Pop.1,Nan.2,Pop.2",
    ],
)
@pytest.mark.parametrize("answers", [{}, {"players": ["Nan", "Pop"]}, {"running_totals": True}])
def test_a_hand_of_hollywood_counts_once(read, headings, answers):
    frame = read(f"{headings}\n{HOLLYWOOD}", **answers)
    assert list(frame.player) == ["Nan", "Pop"] * 5
    assert list(frame.points) == [10, 0, 0, 5, 18, 0, 12, 0, 0, 20]


def test_hollywood_may_have_each_players_games_together(read):
    frame = read("Nan,,,Pop,,\n1,2,3,1,2,3\n10,,,0,,\n28,18,,0,0,\n28,18,0,5,0,0")
    assert list(frame.points) == [10, 0, 18, 0, 0, 5]


@pytest.mark.parametrize(
    ("rows", "argument", "points"),
    [
        ("10,,,,,\n18,,18,,,", {"running_totals": False}, [10, 0, 18, 0]),
        ("60,,,,,\n110,,50,,,\n7,,,,,", {"new_matches": ["4"]}, [60, 0, 50, 0, 7, 0]),
    ],
)
def test_columns_that_break_hollywoods_rule_are_asked_about(read, rows, argument, points):
    text = f"Nan,Pop,Nan,Pop,Nan,Pop\n{rows}"
    with pytest.raises(RummyError, match="not one hand of Hollywood") as caught:
        read(text)
    assert next(iter(argument.items())) in offered(caught.value)
    assert list(read(text, **argument).points) == points


def test_a_name_that_sounds_like_a_heading_is_still_a_player(read):
    frame = read("hand,Total Recall,Ben,Ben's total\n1,0,5,5")
    assert list(frame.player) == ["Total Recall", "Ben"]


def test_game_one_on_two_nights_is_two_matches(read):
    assert list(read("date,game,A,B\n2026-01-02,1,0,5\n2026-01-09,1,3,0").match) == [1, 1, 2, 2]


def test_someone_who_sat_out_has_no_row(read):
    frame = read("hand,A,B,C\n1,0,5,-\n2,7,,0\n3,0,1,2")
    assert frame.groupby("hand").player.sum().tolist() == ["AB", "AC", "ABC"]


@pytest.mark.parametrize(
    "text",
    [
        "hand,A,B\n1,5,0\n2,0,7\nTotal,5,7\n1,9,0\nTotal,9,0\nGrand total,14,7",
        "game,A,B\n1,5,0\n1,0,7\n2,9,0",
        "game,round,A,B\n1,1,5,0\n,2,0,7\n2,1,9,0",
        "step,A,B\n1,5,0\n2,0,7\n1,9,0",
        "hand,player,points\n1,A,5\n1,B,0\n2,A,0\n2,B,7\n1,A,9\n1,B,0",
    ],
)
def test_hands_that_start_again_are_a_new_match(read, text):
    frame = read(text)
    assert list(zip(frame.match, frame.hand, strict=True))[::2] == [(1, 1), (1, 2), (2, 1)]


def test_bonus_rows_count_in_the_totals_but_are_no_hands(read):
    frame = read("hand,A,B\n1,60,0\n2,0,7\n3,45,0\nGame bonus,100,\nBoxes,50,25\nTotal,255,32")
    assert frame.groupby("player")[["points", "bonus"]].sum().values.tolist() == [
        [105, 150],
        [7, 25],
    ]


@pytest.mark.parametrize("row", ["Average,-5.7,8.3", "Kept by Asha,,"])
def test_a_row_that_is_no_hand_is_left_out_aloud(read, row):
    with pytest.warns(UserWarning, match="row 5"):
        assert scores(read(WIDE + row)) == CLEAN


@pytest.mark.parametrize(
    "dates",
    [
        "2026-04-03|2026/04/13", "3/4/2026|13/4/2026", "4/3/26|4/13/26", "03.04.2026|13.04.2026",
        "3 Apr 2026|April 13th 2026", "Fri 03-Apr-26|13-Apr-26", "46115|46125", "20260403|20260413",
    ],
)  # fmt: skip
def test_dates_in_the_usual_spellings(read, dates):
    frame = read("Date,A,B\n{},5,0\n{},0,7".format(*dates.split("|")))
    assert list(frame.date[::2]) == [dt.datetime(2026, 4, 3), dt.datetime(2026, 4, 13)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WIDE.replace("14", "l4"), "row 4, column 'Asha': 'l4' is not a number"),
        (WIDE.replace("14", "14.5"), "row 4.*whole"),
        (WIDE.replace("14", "#REF!"), "row 4"),
        (WIDE.replace("14,0", "14,0,9"), "row 4, column D.*no heading"),
        (WIDE.replace("3,14", "2,14"), "row 4: hand 2 was already scored in row 3"),
        (WIDE.replace("2,-31", ",-31"), "row 3.*no hand number"),
        (WIDE.replace("Zoë", "asha"), "two columns"),
        (LONG + "1,Asha,0", "row 8: hand 1 was already scored in row 2"),
        (LONG.replace("2,Asha", "2,"), "row 4.*no player"),
        ("player,points\nA,1\nA,0\nB,0\nB,5", "row 2: cannot tell which hand"),
        ('hand,A,B,notes\n1,5,0,"oops\n2,0,7,', "row 2.*quote"),
        ("date,A,B\n13/4/2026,5,0\n4/14/2026,0,7", "row 3.*day first"),
        ("date,A,B\nMarch 2026,5,0", "row 2.*not a date"),
        ("winner,loser,points\nA,B,5\nB,A,7", "whose points"),
        ("Player,1,2\nAsha,0,oops\nBen,5,0", "row 2, column C"),
        ("hand,A,B\n1,five,0\n2,nine,3", "row 2, column 'A'"),
        (RUNNING + "Total,89,63", "row 5: the total for Ben is 63"),
        ("1,0,25\n2,31,0", "no headings"),
        ("hand,player,points\n", "no scores"),
        ("\n\n", "empty"),
    ],
)
def test_a_fault_is_refused_and_placed(read, text, message):
    with pytest.raises(RummyError, match=message):
        read(text)


def test_formulas_give_their_saved_results(tmp_path):
    file = workbook(tmp_path, Scores=WIDE + "Total,=SUM(B2:B4),=SUM(C2:C4)")
    assert scores(read_scores(file)) == CLEAN
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(tmp_path / "worked.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"</f><v ?(/>|></v>)", b"</f><v>25</v>", old.read(name)))
    with pytest.raises(RummyError, match=r"Asha is 25, but the scores add up to -17"):
        read_scores(tmp_path / "worked.xlsx")
    with pytest.raises(RummyError, match=r"row 4.*without its result"):
        read_scores(workbook(tmp_path, Scores=WIDE.replace("14", "=7+7")))


def test_several_sheets_are_never_chosen_between_silently(tmp_path):
    assert scores(read_scores(workbook(tmp_path, Notes="Bring cards", May=WIDE))) == CLEAN
    file = workbook(tmp_path, Notes="Bring cards", May=WIDE, June=LONG)
    with pytest.raises(RummyError, match=r"'May', 'June'.*sheet="):
        read_scores(file)
    assert scores(read_scores(file, sheet="june")) == CLEAN
    both = read_scores(file, sheet="*")
    assert both.groupby(["match", "sheet"]).size().to_dict() == {(1, "May"): 6, (2, "June"): 6}


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet"])
def test_an_export_reads_back_as_it_was(tmp_path, suffix):
    names = ["=1+1", "-", "'@x", "NA", "007", "Max", "Ben", "ben", 'a,"b"', "Total Recall"]
    frame = pd.DataFrame({"match": 1, "hand": 1, "player": names, "points": range(10)})
    frame = frame.assign(won=frame.points == 0, lowest_wins=True).astype({"player": TEXT})
    (file,) = export({"hands": frame}, tmp_path / f"night.{suffix}")
    pd.testing.assert_frame_equal(pd.DataFrame(read_scores(file)), frame)


def test_pasted_text_and_uploads_read_as_the_file_does(tmp_path):
    text = "hand,Zoë,Ben\n1,10,0\n2,0,25\n"
    (file := tmp_path / "club.csv").write_text(text, encoding="utf-8")
    for stream in (
        io.StringIO(text),
        io.StringIO("\ufeff" + text),
        io.BytesIO(text.encode("utf-16")),
    ):
        assert read_scores(stream).equals(read_scores(file))
    with (
        file.open(encoding="ascii") as stream,
        pytest.raises(RummyError, match="could not be read"),
    ):
        read_scores(stream)


@pytest.mark.parametrize(
    ("headings", "name"),
    [
        ("Asha,So far,Ben,So far", "so_far"),
        ("Asha,Total,Ben,Total", "total"),
        ("Asha,Asha,Ben,Ben", "total"),
    ],
)
def test_a_total_beside_each_player_is_one_column_of_their_own(read, headings, name):
    frame = read(f"Hand,{headings}\n1,25,25,0,0\n2,0,25,31,31\n3,14,39,0,31")
    assert list(frame) == ["hand", "player", "points", name]
    assert frame[name].tolist() == [25, 0, 25, 31, 39, 31]
