"""Hands whose answers were published, or found by a separate exhaustive search."""

import csv
from pathlib import Path

import pytest

import rummylab as rl
from rummylab.optimiser import least_score

CASES = Path(__file__).parents[1] / "cases"


def rows(name):
    with (CASES / name).open(newline="") as lines:
        found = list(csv.DictReader(lines))
    assert found, name
    return found


SCORES = rows("scores.csv")


@pytest.mark.parametrize("name", sorted({row["variant"] for row in SCORES}))
def test_scores(name):
    for row in (row for row in SCORES if row["variant"] == name):
        step = int(row["step"]) if row["step"] else None
        best = rl.optimise(row["hand"], name, wild=row["wild"], step=step)
        assert best.score == int(row["score"]), row
        assert least_score(best.cards, best.rules, best.contract) == best.score, row
        assert rl.score(best, name, wild=row["wild"], step=step).score == best.score, row
        held = [str(card) for group in (*best.melds, best.leftover) for card in group]
        assert sorted(held) == sorted(row["hand"].split()), row
        if row["missing"]:
            assert best.missing == int(row["missing"]), row


def test_knocks():
    for row in rows("knocks.csv"):
        knock = rl.settle_knock(row["knocker"], row["defender"], "gin")
        assert knock.defender_deadwood == int(row["defender_deadwood"]), row
        assert knock.knocker_points == int(row["knocker_points"]), row


@pytest.mark.parametrize(
    ("hand", "wild", "score"),
    [
        ("Kh Kc Kd / 9h Th Jh / 6d 7d 8d 9d / 2d 2s X", "3", 0),
        ("7c 8c 9c / 6c 3d 8c / Ts 8s 7s 5h 7h 4c 4s", "3", 45),
        ("7c 8c 9c / 7s 8s 3d Ts / 6c 8c 5h 7h 4c 4s", "3", 34),
        ("4s 4h 4c / 4d 5d Qd / 3s 7s 8s / Qd Kd / Tc 9c", "Q", 68),
    ],
)
def test_published_shows_as_grouped(hand, wild, score):
    shown = rl.score(hand, "indian", wild=wild)
    assert (shown.score, shown.complete) == (score, score == 0)


def test_the_published_correction_was_not_the_best():
    best = rl.optimise("7c 8c 9c / 7s 8s 3d Ts / 6c 8c 5h 7h 4c 4s", "indian", wild="3")
    assert (best.score, str(best)) == (28, "6c 7c 8c 9c / 7s 8s 3d Ts / 4c 4s 5h 7h 8c")


def test_the_longest_run_is_not_taken_first():
    assert str(rl.optimise("4d 5d 6d 7d 8d 7c 7s", "gin").leftover) == "8d"


def test_no_card_is_in_two_melds():
    assert rl.optimise("7c 7s 7h 8h 9h", "gin").score == 14


def test_lay_offs_chain():
    best = rl.optimise("6s 4s 5s", "gin", table="As 2s 3s", new_melds=False)
    assert [str(move.card) for move in best.lay_offs] == ["4s", "5s", "6s"]


def test_a_lay_off_that_fits_two_melds_goes_where_another_can_follow():
    best = rl.optimise("Ts 9s", "gin", table="Td Tc Th / Js Qs Ks")
    assert (best.score, [move.meld for move in best.lay_offs]) == (0, [2, 2])


@pytest.mark.parametrize("hand", ["Kh Kd Ks Ks", "Ks Ks Kh Kd", "Ks Kh Ks Kd"])
def test_a_repeated_suit_makes_no_set_in_any_order(hand):
    assert not rl.score(hand, "indian").melds
    assert str(rl.optimise(hand, "indian").leftover) == "Ks"


@pytest.mark.parametrize("hand", ["Kc Ac 2c 3c", "Kc Ac 3c 4c"])
def test_no_ten_step_run_turns_the_corner(hand):
    assert not rl.optimise(hand, "ten-step").melds


def test_a_natural_card_slides_the_wild_in_its_place():
    assert rl.optimise("5h 9h", "ten-step", table="4h X 6h 7h", new_melds=False).complete


def test_a_named_joker_keeps_its_meaning():
    assert str(rl.optimise("6h Ah", "500", table="3h 4h X=5h").leftover) == "Ah"


@pytest.mark.parametrize(("second", "missing"), [("7s 8s 9s Ts", 1), ("8s 9s Ts Js", 0)])
def test_liverpool_runs_may_not_join(second, missing):
    hand = f"3s 4s 5s 6s / {second}"
    assert rl.optimise(hand, "liverpool", step=3).missing == missing
    assert rl.score(hand, "liverpool", step=3).complete == (missing == 0)


def test_wild_cards_that_stand_for_themselves_make_room_for_as_many_others():
    house = {"min_run": 3, "ace": "round", "wild_ranks": "A", "wilds_may_outnumber": False}
    rules = rl.variant("twelve-step", contracts=["S2 R4"], **house)
    assert rl.optimise("X 2d X As 3h Kh Ac Ad X X Ah X Kd", rules, step=1).score == 12
