import copy
import pickle
import unicodedata

import numpy as np
import pandas as pd
import pytest

import rummylab as rl
from rummylab.cards import CARDS, read_cards, read_rank
from rummylab.engine.moves import read_move
from rummylab.melds.groups import read_groups


@pytest.mark.parametrize("text", ["Th", "10H", "10♥", "t♡", " 10 ♥️ ", "TH", 35, np.uint8(35)])
def test_a_card_is_read_as_people_type_it(text):
    assert str(rl.Card(text)) == "Th"


SPELLINGS = [
    "{rank}-{letter}", "{rank}_{letter}", "{rank} {letter}", "{rank} - {letter}", "{rank} {symbol}",
    "{symbol}{rank}", "{symbol} {rank}", "{symbol}\ufe0f{rank}", "{letter}{rank}",
    "{card.name}", "The {card.name}", "{rank} of {suit}", "{rank}_of_{suit}", "{rank} {suit}",
    "{suit}-{rank}", "{letter}-{rank}", "{glyph}",
]  # fmt: skip


def spelled(card, spelling):
    glyph = unicodedata.lookup(f"playing card {card.name}")
    rank, symbol, suit = card.label[:-1], card.label[-1], card.name.split()[-1]
    return spelling.format(letter=suit[0].upper(), **locals())


@pytest.mark.parametrize("spelling", SPELLINGS, ids=range(len(SPELLINGS)))
def test_every_card_reads_in_every_spelling_alone_in_a_row_and_in_a_move(spelling):
    pack = CARDS[:52]
    texts = [spelled(card, spelling) for card in pack]
    assert tuple(map(rl.Card, texts)) == pack
    for between in (" ", ", ", " and ", "\n"):
        assert read_cards(between.join(texts)) == pack
    for card, text in zip(pack, texts, strict=True):
        for move in (
            *("take {}", "take {} (3 cards)", "take {} 10", "discard {}", "swap {} on 2"),
            *("lay {} on 2 low", "lay X={} on 1", "knock {0}: {0} {0} / {0}", "meld {0} X={0} {0}"),
        ):
            assert read_move(move.format(text)) == read_move(move.format(card))


@pytest.mark.parametrize("text", ["♥9♥10♥J", "9♥10♥J♥", "9 ♥10 ♥J ♥", "🂹🂺🂻", "9h ♥10 J-H"])
def test_cards_need_nothing_between_them(text):
    assert str(read_cards(text)) == "9h Th Jh"


@pytest.mark.parametrize(
    "text", ["X", "x", "Joker", "🃏", "🃟", "🂿", "PJ", "jk", "Printed Joker", "the joker", 52]
)
def test_a_joker_has_many_spellings(text):
    assert rl.Card(text) is CARDS[52]


def test_a_card_is_its_number():
    assert [int(rl.Card(text)) for text in ("Ac", "Kc", "Ad", "Ah", "Ks")] == [0, 12, 13, 26, 51]
    assert all(card and rl.Card(str(card)) is rl.Card(card.label) is card for card in CARDS)
    assert (rl.Card("Th").label, rl.Card("Th").name) == ("10♥", "ten of hearts")


@pytest.mark.parametrize(
    "cards",
    [
        "7c 10h X",
        "7C,10H,joker",
        " 7♣; 10 ♥ / X\n",
        "7c10hx",
        "['7c', 'Th', 'X']",
        ["7c", ("Th", 52)],
        np.array([6, 35, 52], dtype=np.uint8),
        pd.Series(["7c", "Th", "X"]),
    ],
    ids=range(8),
)
def test_cards_are_read_from_text_or_any_collection(cards):
    assert str(read_cards(cards)) == "7c Th X"


@pytest.mark.parametrize(
    "word",
    [
        *("1c", "11H", "7x", "Kings", "tens", "7c-9c", "♥", "♥1", "11 ♥", "1♥️", "10-Z", "7C8C1C"),
        *("Asha", "WJ", "🂼", "🂠", "Eleven of Hearts", "ten of cups", "♥AKQ", "35"),
    ],
)
def test_an_unknown_card_is_named_as_it_was_typed(word):
    for read in (read_cards, read_groups, lambda text: read_move(f"meld {text}")):
        with pytest.raises(rl.CardError, match=f"'{word}' is not a card"):
            read(f"2c {word} 3c")


@pytest.mark.parametrize("text", ["♥ 9 10 J", "9 ♥ 10", "9 ♥10", "wild joker", "two six of clubs"])
def test_what_could_be_read_in_two_ways_is_refused(text):
    with pytest.raises(rl.CardError):
        read_cards(text)


@pytest.mark.parametrize("cards", [None, 5, b"7c", {"7c": 1}, [53], [-1], [True], [2.5], [None]])
def test_what_is_not_cards_is_refused(cards):
    with pytest.raises(rl.CardError):
        read_cards(cards)


def test_a_rank_is_read_as_people_type_it():
    assert [read_rank(rank) for rank in ("A", 1, "10", "t", 7.0, "Queen")] == [0, 0, 9, 9, 6, 11]
    with pytest.raises(rl.CardError, match="not a rank"):
        read_rank(14)


def test_a_copy_of_a_card_is_the_same_card():
    card = rl.Card("Ac")
    assert pickle.loads(pickle.dumps(card)) is copy.deepcopy(card) is card


@pytest.mark.parametrize(
    "text",
    ["5c-6c-7c", "5-6-7c", "5C–6C–7C", "5c - 6c - 7c", "♣5-6-7", "5-6-7 ♣", "5-6-7 of clubs",
     "5-6c 7c", "[5-6-7♣]"],
)  # fmt: skip
def test_dashes_part_cards_and_one_suit_serves_a_run(text):
    assert str(read_cards(text)) == "5c 6c 7c"
    assert read_move(f"meld {text}") == read_move("meld 5c 6c 7c")
    assert rl.check_meld(text, "gin")


def test_dashes_keep_groups_wild_cards_and_sets():
    groups = read_groups("10-J-Qh / 5-X-7c / 2d-3d-X=4d / Kh-Kd")
    assert list(map(str, groups)) == ["Th Jh Qh", "5c X 7c", "2d 3d X=4d", "Kh Kd"]


@pytest.mark.parametrize("text", ["5c-9c", "5-7c", "7-7-7c", "5-6-7", "5c-6-7d", "5c 6c - 9d 9h"])
def test_dashes_that_may_mean_a_range_or_leave_a_suit_open_are_refused(text):
    with pytest.raises(rl.CardError):
        read_cards(text)
