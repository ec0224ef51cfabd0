"""The compiled searches give the readable optimiser's scores, in any process."""

import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rummylab as rl
from rummylab.cards import CARDS, Cards, read_cards
from rummylab.optimiser import MAX_CARDS, arrange, compiled, least_score
from tests.effort import EFFORT
from tests.optimiser.random_hands import dense_pack, house_rules, turns_corner

CASES = Path(__file__).parents[1] / "cases" / "scores.csv"

#: Settings that matter at sizes beyond a brute-force search, or that choose the compiled path.
FURTHER_SETTINGS = {
    "packs": [1, 2, 3],
    "jokers_per_pack": [0, 1, 3],
    "min_run": [3, 5],
    "max_set": [4, None],
    "ace_value": [0, 11],
    "pip_value": [None, 0, 5],
    "runs_needed": [2, 3],
    "contracts": ["S4 R5", "R5 R5", "S4 S4", "R5 R3 R3", "S3 S3 R4", "R7", "R3 R3 R3", "S2 S2 R4"],
}


def any_rules(rng):
    rules = house_rules(rng.choice([*rl.VARIANTS, "indian"]), rng)
    for name in rng.sample(list(FURTHER_SETTINGS), rng.randint(0, 4)):
        with suppress(rl.RulesError):
            rules = rl.variant(rules, **{name: rng.choice(FURTHER_SETTINGS[name])})
    return rules


def dense_hand(rng, rules, size):
    """Cards from a few suits and neighbouring ranks, so that melds compete for them."""
    pack = rules.pack(rules.deal.max_players)
    low, ranks, suits = rng.randrange(13), rng.choice([4, 6, 9, 13]), rng.randint(1, 4)
    wilds = [card for card in pack if rules.wild[card]]
    wilds = rng.sample(wilds, min(rng.choice([0, 1, 2, 3, 4, 6]), len(wilds), size))
    plain = [card for card in pack if not rules.wild[card]]
    plain.sort(key=lambda c: (c.suit >= suits or (c.rank - low) % 13 >= ranks, rng.random()))
    return Cards(wilds + plain[: size - len(wilds)])


def assert_agrees(rng, rules, step, sizes):
    wild = rng.choice("A23789K") if rules.deal.open_joker else None
    deal, contract = rules.with_wild(wild), step and rules.contract(step)
    hands = [dense_hand(rng, deal, size) for size in sizes]
    found = rl.score_hands(hands, rules, wild, step)
    for hand, score in zip(hands, found, strict=True):
        assert score == least_score(hand, deal, contract), (hand, wild, step, rules.settings)


@pytest.mark.parametrize(
    ("name", "step"),
    [
        (name, step or None)
        for name, rules in rl.VARIANTS.items()
        for step in range(len(rules.contracts) + 1)
    ],
)
def test_every_variant_and_step_agrees_with_the_readable_optimiser(name, step):
    assert_agrees(random.Random(f"{name}{step}"), rl.VARIANTS[name], step, [*range(19)] * 2)


@settings(max_examples=150 * EFFORT)
@given(st.integers(0, 2**32))
def test_house_rules_agree_with_the_readable_optimiser(seed):
    rng = random.Random(seed)
    rules = any_rules(rng)
    step = rng.choice([None, *range(1, len(rules.contracts) + 1), len(rules.contracts) or None])
    assert_agrees(rng, rules, step, [rng.randint(5, 15) for _ in range(8)])


@pytest.mark.parametrize(
    ("name", "step"), [("gin", None), ("500", None), ("indian", None), ("twelve-step", 5)]
)
def test_the_largest_hands_agree_with_the_readable_optimiser(name, step):
    sizes = [compiled.TABLE_CARDS, compiled.TABLE_CARDS + 1, MAX_CARDS]
    assert_agrees(random.Random(name), rl.VARIANTS[name], step, sizes)


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_corners_and_pairs_agree_with_the_readable_optimiser(name):
    melds = []
    for seed in range(40 * EFFORT):
        rng = random.Random(f"{name} {seed}")
        rules, contract = house_rules(name, rng, ace="round"), None
        if rules.contracts:
            parts = rng.choice(["S2 R4", "S2 S2 R5", "R4 R4", "S2 S4", "R12"])
            rules = rules.changed({"contracts": [parts, parts]})
            contract = rules.contract(rng.randint(1, 2))
        pack = dense_pack(rules, rng)
        hands = np.array([rng.sample(pack, min(len(pack), 13)) for _ in range(3)], np.uint8)
        scores = np.empty(3, np.int64)
        compiled.search_for(rules, contract, compiled.TABLE_CARDS + 1).fill(hands, scores)
        for hand, score in zip(hands, scores, strict=True):
            best = arrange(read_cards(hand), rules, contract)
            assert score == best.score, (best, contract, rules.settings)
            melds += best.melds
    assert sum(map(turns_corner, melds)) >= 10
    assert sum(len(meld) == 2 for meld in melds) >= (5 if rules.contracts else 0)


def test_the_odds_count_runs_that_turn_the_corner():
    rules = rl.variant("gin", ace="round")
    # Three cards meld as one of 52 sets, or as one of 13 runs in each suit.
    assert rl.odds.exact_deadwood(rules, cards=3).count(0) == 52 + 4 * 13
    assert rl.odds.pure_run_chance(rules, 100, cards=3).exact == pytest.approx(4 * 13 / 22_100)
    assert rl.score_hands(["Kh Ah 2h 9c", "Qh Kh Ah 2h"], rules).tolist() == [9, 0]


def test_a_run_has_an_ace_at_each_end_only_if_two_are_held():
    rules = rl.variant("twelve-step", contracts="R14", hand_size=15)
    suit = CARDS[:13]
    hands = [(*suit, CARDS[0]), (*suit, CARDS[13])]
    assert list(rl.score_hands(hands, rules, step=1)) == [0, rules.value(hands[1])]


@pytest.mark.parametrize(
    ("hand", "laid"),
    [
        ("3s 4s 5s 6s 8s 9s Ts Js Ah 2h 3h 4h X", True),
        ("3s 4s 5s 6s 7s 8s 9s Ts Ah 2h 3h 4h 5h", False),  # the spades would join
        ("3s 4s 5s 6s 8s 9s Ts Js Ah 2h 3h 4h Kd", False),
    ],
)
def test_liverpools_last_deal_takes_the_whole_hand_in_runs_that_do_not_join(hand, laid):
    whole = rl.VARIANTS["liverpool"].value(read_cards(hand))
    assert rl.score_hands([hand], "liverpool", step=7)[0] == (0 if laid else whole)


@pytest.mark.parametrize(
    ("hand", "join"),
    [("Jh Qh Kh Ah / 2h 3h 4h 5h", False), ("Ah 2h 3h 4h / 5h 6h 7h 8h", True)],
)
def test_nothing_follows_a_high_ace_in_either_optimiser(hand, join):
    score = rl.VARIANTS["liverpool"].value(read_cards(hand)) if join else 0
    best = rl.optimise(hand, "liverpool", step=3)
    assert (best.score, best.missing) == (score, 1 if join else 0)
    assert rl.score(hand, "liverpool", step=3).score == score
    assert rl.score_hands([hand], "liverpool", step=3).tolist() == [score]


@pytest.mark.parametrize("values", [{"X": 50, "2": 5}, {"X": 5, "2": 50}])
def test_the_cheapest_wild_card_is_the_one_left_over(values):
    rules = rl.variant("twelve-step", card_values=values, max_set=4, contracts="S3")
    assert rl.score_hands(["9c 9d 9h X 2s"], rules, step=1)[0] == 5


def test_a_cheap_wild_card_that_stands_for_itself_is_not_left_over():
    rules = rl.variant("indian", runs_needed=1, cap=None, wild_ranks="2", card_values={"X": 50})
    # The only pure run needs the two, and a joker beside it would spoil it.
    assert rl.score_hands(["Ac 2c 3c X"], rules)[0] == 50


def test_a_hand_with_more_melds_than_the_list_holds_is_scored_again(monkeypatch):
    monkeypatch.setattr(compiled, "FIRST_LIST", 2)
    hands = ["3c 4c 5c 6c 7c 7d 7h X 2s Kd", "Kd 9c 4h"]
    for step in [None, 2]:
        expected = [rl.optimise(hand, "ten-step", step=step).score for hand in hands]
        assert list(rl.score_hands(hands, "ten-step", step=step)) == expected


def test_known_scores_hold():
    cases = pd.read_csv(CASES, dtype={"variant": str})
    expected = {name: list(rows.score) for name, rows in cases.groupby("variant")}
    for name, rows in cases.groupby("variant"):
        assert list(rl.score_hands(rows, name)) == expected[name]


def test_the_same_hand_twice_running_is_searched_afresh():
    hand = read_cards("3c 4c 5c 6c 7c 8c 3d 4d 5d 6d 8d 9d 3h 4h 6h 8h 9h Jh Kh Ks Qc 3s 5s X")
    expected = least_score(hand, rl.VARIANTS["500"])
    assert list(rl.score_hands(np.array([hand] * 3), "500")) == [expected] * 3
