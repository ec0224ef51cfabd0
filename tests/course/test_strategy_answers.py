"""What the lessons say of strategy, checked against playouts and the stored measurements."""

import re
import runpy
from base64 import b64decode
from pathlib import Path

import pytest

import rummylab as rl
from rummylab.analysis.rules_of_thumb import STUDIES, asked, cost_of, read_rule
from rummylab.course.lessons import decisions

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def best(game, playouts=300):
    return rl.analyse(game, playouts=playouts, seed=1, jobs=1).best.action


@pytest.mark.parametrize(
    ("hand", "action"), [(decisions.ONE_LOOSE, "discard"), (decisions.FOUR_LOOSE, "knock")]
)
def test_only_the_hand_that_is_far_from_gin_knocks(hand, action):
    assert best(rl.position("gin", [f"{hand} Qh", None], phase="play", seed=1), 600) == action


def test_one_joker_is_too_little_at_a_table_of_six():
    hands = [decisions.NO_PURE_RUN, *[None] * 5]
    game = rl.position("indian", hands, wild="7", discards="Ac", phase="deal", seed=1)
    assert best(game, 60) == "drop"


@pytest.mark.parametrize("study", STUDIES)
def test_each_rule_that_is_taught_costs_less_than_its_rivals(study):
    question, players, _, rules, _ = STUDIES[study]
    for gain in "gain", "true_gain":
        *rivals, taught = (cost_of(rule, question, players, gain).value for rule in rules.values())
        assert taught < min(rivals)


def test_a_drop_at_six_seats_is_measured_in_the_chips_that_the_winner_collects():
    """By penalty points alone, playing on could never gain more than the drop would have cost."""
    gains = asked("drop", 6).query("pure_run + jokers > 2")["gain"]
    assert gains.mean() < -2 * rl.VARIANTS["indian"].scoring.first_drop


@pytest.mark.parametrize(
    ("typed", "rule"),
    [
        ("deadwood = 10", "deadwood == 10"),
        ("Deadwood is 10.", "deadwood == 10"),
        ("knock if deadwood of 5 or less", "deadwood <= 5"),
        ("turn =< 6 & loose => 2", "turn <= 6 and loose >= 2"),
        ("turn is under 7, loose cards at least 2", "turn < 7 and loose >= 2"),
        ("turns ≤ 6 unless loose=1", "turn <= 6 and not ( loose == 1)"),
        ("I knock on turn 3 if I have 2 or more loose cards", "turn == 3 and loose >= 2"),
        (
            "in my first 6 turns, unless I have only 1 loose card",
            "turn <= 6 and not ( loose == 1 )",
        ),
        ("with more than 7 deadwood or at least 3 loose", "deadwood > 7 or loose >= 3"),
        ("turn<=3, OR deadwood>8.5", "turn <= 3 or deadwood > 8.5"),
    ],
)
def test_your_own_rule_is_read_as_people_type_it(typed, rule):
    assert read_rule(typed) == rule
    assert "costs" in rl.course.exercise("decisions/own-rule").check(typed).reason


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("dedwood < 3", "Did you mean 'deadwood'"),
        ("gain > 0", "do not know the word 'gain'"),
        *((typed, "must compare") for typed in ["turn = 1 or 2", "10", "deadwood", "turn <"]),
    ],
)
def test_a_rule_that_cannot_be_read_is_answered_in_words(typed, says):
    assert says in rl.course.exercise("decisions/own-rule").check(typed).reason


def test_the_card_to_print_has_each_rule_with_its_cost():
    link = re.search('base64,(.+?)"', rl.course.show("decisions/card").data)
    rows = b64decode(link[1]).decode().split("<tr>")[1:]
    for row, (question, players, _, rules, advice) in zip(rows, STUDIES.values(), strict=True):
        assert advice in row and f"Costs {cost_of([*rules.values()][-1], question, players)}" in row


def test_in_every_variant_one_hand_has_more_luck_than_skill():
    skill = rl.sample("skill")
    assert sorted(skill["variant"]) == sorted(rl.VARIANTS)
    assert (skill["edge"].abs() < skill["spread"]).all()


def test_the_scripts_give_the_columns_that_are_stored():
    thumb = runpy.run_path(str(BENCHMARKS / "rules_of_thumb.py"))
    rows = [next(thumb["decisions"](*study[:-1], seed=1)) for study in thumb["STUDIES"]]
    assert {column for row in rows for column in row} == set(rl.sample("decisions"))
    skill = runpy.run_path(str(BENCHMARKS / "skill.py"))
    assert list(skill["measure"]("gin", 0.001, seed=1)) == list(rl.sample("skill"))
