"""Whatever the layout, a reader gives the truth, or a question whose answer gives the truth."""

import random

import pytest

from rummylab import RummyError, read_hands, read_scores
from rummylab.cards import read_cards
from tests.effort import EFFORT
from tests.records.spreadsheets.random_sheets import (
    CLUTTER,
    hand_list,
    hollywood_sheet,
    score_sheet,
)
from tests.records.spreadsheets.sheets import offered

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def answered(read, file, answers):
    """The frame, and the arguments that its questions drew from the writer."""
    given = {}
    while True:
        try:
            return read(file, **given), given
        except RummyError as error:
            # The writer knows what the sheet means, and takes the offer to skip a stray number.
            stray = {n: v for n, v in offered(error) if n == "skip" and "'42'" in str(error)}
            new = stray or {name: answers[name] for name, _ in offered(error) if name in answers}
            if not new.keys() - given.keys():
                raise
            given |= new


def hands_of(frame):
    hands = frame.groupby([name for name in ("match", "hand") if name in frame], sort=False)
    return [dict(zip(hand.player, hand.points, strict=True)) for _, hand in hands]


LENGTHS = [2, 3, 4, 5, 6, 9]
WITH_A_WINNERS_0 = ("gin", "indian", "penalty")


@pytest.mark.parametrize("length", LENGTHS)
def test_cluttered_scores_come_back_true(tmp_path, length):
    chance = random.Random(length)
    for first in CLUTTER * 3 * EFFORT:
        sheet = score_sheet(chance, [first, *chance.sample(CLUTTER, chance.randint(0, 3))], length)
        frame, _ = answered(read_scores, sheet.save(tmp_path, chance), sheet.answers)
        assert hands_of(frame) == sheet.truth, sheet.rows


@pytest.mark.parametrize("length", LENGTHS)
def test_hollywood_needs_no_answers(tmp_path, length):
    chance = random.Random(length)
    for _ in range(8 * EFFORT):
        sheet = hollywood_sheet(chance, length)
        assert hands_of(read_scores(sheet.save(tmp_path, chance))) == sheet.truth, sheet.rows


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize(("clutter", "games"), [(["totals"], ["500"]), ([], WITH_A_WINNERS_0)])
def test_ordinary_scores_are_seldom_asked_about(tmp_path, length, clutter, games):
    chance, asked = random.Random(length), 0
    for _ in range(sheets := 20 * EFFORT):
        ordinary = chance.sample(["title", "dates", "extra", "index", "average", "brackets"], 2)
        sheet = score_sheet(chance, [*ordinary, *clutter], length, games)
        frame, given = answered(read_scores, sheet.save(tmp_path, chance), sheet.answers)
        assert hands_of(frame) == sheet.truth, sheet.rows
        asked += bool(given)
    # If one player wins both of two hands, the others' numbers may well be totals.
    assert asked <= sheets / (5 if length == 2 else 10)


@pytest.mark.parametrize("game", [*WITH_A_WINNERS_0, "500"])
def test_a_long_season_needs_no_answers(tmp_path, game):
    chance = random.Random(1)
    sheet = score_sheet(chance, [], 200, [game])
    assert hands_of(read_scores(sheet.save(tmp_path, chance))) == sheet.truth


@pytest.mark.parametrize("clutter", [False, True])
def test_hands_come_back_true(tmp_path, clutter):
    chance = random.Random(3)
    for _ in range(120):
        sheet = hand_list(chance, clutter)
        frame, given = answered(read_hands, sheet.save(tmp_path, chance), sheet.answers)
        assert [list(read_cards(hand)) for hand in frame.hand] == sheet.truth, sheet.rows
        assert clutter or not given or "Bits" in sheet.rows[0]
