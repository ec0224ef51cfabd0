import json

import pandas as pd
import pytest

from rummylab.errors import CardError, RummyError
from rummylab.records.dtypes import TEXT
from rummylab.records.export import export
from rummylab.records.spreadsheets.hand_lists import read_hands
from tests.records.spreadsheets.sheets import offered, pasted, text_file, workbook

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

CLEAN = ["7c 8c Th", "As Kd X"]


@pytest.mark.parametrize(
    "text",
    [
        "hand\n7c 8c Th\nAs Kd X",
        "7c 8c Th\nAs Kd X",
        "Hands as dealt\n\n CARDS \n7C 8C 10H\n\nas kd joker\n",
        "Hands\nplayer,deal\nAsha,7♣ 8♣ 10♥\nBen,A♠️ K♦️ 🃏",
        "hand\n7c, 8c, Th\nAs, Kd, X",
        "player,hand\nAsha,7c,8c,Th\nBen,As,Kd,X",
        'hand\n"7c, 8c, Th"\n"As, Kd, X"',
        "player;hand\nAsha;7c,8c,Th\nBen;As,Kd,X",
        "hand\tcards\n1\t7c8c10h\n2\tAs Kd X",
        "Card 1,Card 2,Card 3,upcard\n7c,8c,Th,2d\nAs,Kd,X,3d",
        "hand\n\"['7c', '8c', 'Th']\"\n\"[As, Kd, X]\"",
        "c1,c2,c3,n\n,,,-\n7c,8c,Th,1\nAs,Kd,X,2",
        "7c,8c,Th\nAs,Kd,X",
        "Asha,7c 8c Th\nBen,As Kd X",
        "player,hand,score\nAsha,7c 8c Th,25\nBen,As Kd X,11\nTotal,,36",
        "hand,score\n7c 8c Th,25\nAs Kd X,11\nTotal,36",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_lists_that_people_keep_give_the_standard_notation(tmp_path, text, encoding):
    assert list(read_hands(text_file(tmp_path, text, encoding)).hand) == CLEAN


def test_groups_and_other_columns_are_kept(tmp_path):
    rows = "Hand,Player,Cards,Open joker,Date,Won\n1,Asha,7c 8c 9c|2D,10,14 Mar 2026,TRUE"
    assert read_hands(workbook(tmp_path, Notes="none", Deals=rows)).to_dict("records") == [
        {"hand": "7c 8c 9c / 2d", "hand_number": 1, "wild": "T",
         "date": pd.Timestamp("2026-03-14"), "player": "Asha", "won": True}
    ]  # fmt: skip


@pytest.mark.parametrize(("mark", "score"), [(",", '"1,250"'), (";", "1.250"), (";", "1\xa0250")])
def test_other_columns_may_part_their_thousands(mark, score):
    frame = read_hands(pasted(f"hand{mark}score|7c 8c 9c{mark}{score}|2d 3d 4d{mark}11"))
    assert list(frame.score) == [1250, 11]


def test_a_column_for_each_group_makes_one_hand(tmp_path):
    file = text_file(tmp_path, "Meld 1,Meld 2,Leftover\n7c 8c 9c,,2d\nKs Kh Kd,As 2s 3s,")
    assert list(read_hands(file).hand) == ["7c 8c 9c / 2d", "Ks Kh Kd / As 2s 3s"]


def test_two_columns_of_hands_need_a_choice(tmp_path):
    file = text_file(tmp_path, "knocker,defender\n7c 8c 9c,2d 5h 9s")
    with pytest.raises(RummyError, match="column='knocker'"):
        read_hands(file)
    assert list(read_hands(file, column="Defender").hand) == ["2d 5h 9s"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hand\nzz yy 9c\n7c 8c 9c", "row 2, column 'hand': 'zz' is not a card"),
        ("7c 8c 1c\n7c 8c 9c", "row 1.*'1c' is not a card"),
        ("hand\n7? 8? 9?", "row 2.*UTF-8"),
        ("player,hand\nAsha,7c 8c 9c\nBen,", "row 3.*no cards"),
        ("hand,score\n7c 8c 9c,5\n7c 8c 9c,5\nTotal,11", "row 4.*add up to 10"),
        ("hand,wild\n7c 8c 9c,14", "row 2, column 'wild'"),
        ("hand,player\n7c,8c,9c,Asha", "row 2.*quotes"),
        ("hand\n", "no hands"),
        ("name,age\nAsha,9", "no hands"),
    ],
)
def test_a_fault_is_refused_and_placed(tmp_path, text, message):
    with pytest.raises(RummyError, match=message):
        read_hands(text_file(tmp_path, text))


THIRTEEN = ["AS", "2S", "3S", "4H", "5H", "6H", "7D", "8D", "9D", "KC", "KD", "KH", "2C"]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "data",
    [
        [{"cards": THIRTEEN, "joker": "5D"}],
        {"hands": [THIRTEEN]},
        [THIRTEEN, THIRTEEN],
        [" ".join(THIRTEEN)] * 2,
    ],
)
def test_json_is_refused_and_not_cut_at_its_commas(data, indent):
    with pytest.raises(RummyError, match="is JSON"):
        read_hands(pasted(json.dumps(data, indent=indent)))


@pytest.mark.parametrize("text", ["Asha: AS,2S,3S,4H,5H", "cards:AS,2S,3S,4H", "AS,2S,3S,4H (won)"])
def test_a_card_that_is_stuck_to_other_text_is_not_lost(text):
    with pytest.raises(RummyError, match=r"row 1, column [AD]"):
        read_hands(pasted(text))


def test_a_variant_checks_the_copies(tmp_path):
    file = text_file(tmp_path, "hand\n7c 7c 9c")
    assert len(read_hands(file, variant="indian")) == 1
    with pytest.raises(CardError, match=r"row 2.*appears 2 times"):
        read_hands(file, variant="gin")


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_an_export_reads_back_as_it_was(tmp_path, suffix):
    frame = pd.DataFrame({"hand": CLEAN, "player": ["=1+1", "+Ben"]}, dtype=TEXT)
    (file,) = export({"hands": frame}, tmp_path / f"hands.{suffix}")
    pd.testing.assert_frame_equal(pd.DataFrame(read_hands(file)), frame)


@pytest.mark.parametrize(
    "text",
    [
        "Pure sequence,Sequence 2,Set 1,Remaining|7c 8c 9c,2d 3d X,Ks Kh Kd,5c",
        "1st life,Sequence with joker,Set,Set,Left over,Discard|7c 8c 9c,2d 3d X,Ks Kh Kd,-,5c,2s",
        "Run,,,Run,,,Set,,,Deadwood|7c,8c,9c,2d,3d,X,Ks,Kh,Kd,5c",
        "Player,Melds,Deadwood,Sets|KC,7c 8c 9c / 2d 3d X / Ks Kh Kd,5c,1",
        "Hand,,,|7c 8c 9c,2d 3d X,Ks Kh Kd,5c",
        "Player  Hand|Mary Ann  7c 8c 9c / 2d 3d X / Ks Kh Kd / 5c",
    ],
)
def test_a_hand_over_several_columns_is_read_whole(text):
    assert list(read_hands(pasted(text)).hand) == ["7c 8c 9c / 2d 3d X / Ks Kh Kd / 5c"]


@pytest.mark.parametrize(
    "text",
    [
        "Hand,Notes|7c 8c Th,as|As Kd X,needed 5d",
        "Initials,Card 1,Card 2,Card 3,Won,Mood|KC,7c,8c,Th,X,ah|AS,As,Kd,X,X,as",
        "KC,7c,8c,Th,good|Ben,As,Kd,X,poor|Jo,7c,8c,Th,fair",
        "Hand,Cards|H2,7c 8c Th|H3,As Kd X",
        "Cards,Deadwood,Upcard|7c 8c Th,Th,2d|As Kd X,Kd,3d",
    ],
)
def test_text_and_cards_beside_the_hand_stay_out_of_it(text):
    assert list(read_hands(pasted(text)).hand)[:2] == CLEAN


@pytest.mark.parametrize(
    ("text", "cell", "without", "whole"),
    [
        ("Hand,|7c 8c 9c,as", "row 2, column B: 'as'", "7c 8c 9c", "7c 8c 9c / As"),
        ("Cards,Remaining|7c 8c 9c,2d", "column 'Remaining'", "7c 8c 9c", "7c 8c 9c / 2d"),
        ("Set,Run,Bits|7c 7d,2d 3d,5S", "'Bits': '5S'", "7c 7d / 2d 3d", "7c 7d / 2d 3d / 5s"),
        ("Set,Run,Joker|7c 7d,2d 3d,X", "'Joker': 'X'", "7c 7d / 2d 3d", "7c 7d / 2d 3d / X"),
        ("7c,8c,9c,X|7c,8c,9c,", "row 1, column D: 'X'", "7c 8c 9c", "7c 8c 9c X"),
    ],
)
def test_cards_that_may_be_in_the_hand_are_asked_about(text, cell, without, whole):
    with pytest.raises(RummyError, match=cell) as caught:
        read_hands(pasted(text))
    answers = [read_hands(pasted(text), column=names) for _, names in offered(caught.value)]
    assert [frame.hand[0] for frame in answers] == [without, whole]


def test_a_misprint_is_quoted_as_typed_and_its_row_can_be_skipped():
    text = "Set 1,Run|7C 7D 7H,2♦ 3♦ 4♦|K K K,2♦ 3♦ 4♦"
    with pytest.raises(CardError, match=r"row 3, column 'Set 1'.*'K K K'") as caught:
        read_hands(pasted(text))
    assert len(read_hands(pasted(text), **dict(offered(caught.value)))) == 1


@pytest.mark.parametrize(
    "text",
    [
        "hand|♥9 ♥10 PJ",
        "9-H 10-H PJ",
        "hand|9h-10h-X",
        "hand|9-10h PJ",
        '["9h", "Th", "X"]',
        "Player,Dealt|Asha,🂹 🂺 🃏",
        'Cards|"nine of hearts, ten of hearts, joker"',
        "Card 1,Card 2,Card 3|nine of hearts,10-H,PJ",
        "nine of hearts,ten of hearts,joker",
    ],
)
def test_a_cell_takes_any_spelling_of_a_card(text):
    assert list(read_hands(pasted(text)).hand) == ["9h Th X"]


@pytest.mark.parametrize("cell", ["[[9c, 9d, 9h], [2s, 5d]]", "[['9c', '9d', '9h'], ['2s', '5d']]"])
def test_brackets_in_a_cell_mark_groups(cell):
    for text in (f'hand|"{cell}"', f"hand|{cell}"):
        assert list(read_hands(pasted(text)).hand) == ["9c 9d 9h / 2s 5d"]
