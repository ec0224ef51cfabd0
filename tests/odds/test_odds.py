from itertools import combinations
from math import comb

import nbformat
import numpy as np
import pytest
from matplotlib.figure import Figure

import rummylab as rl
from rummylab import odds
from rummylab.records.samples import bundled


def agrees(estimate, value):
    """Within twice the interval's reach, which chance alone almost never exceeds."""
    return abs(estimate.value - value) <= estimate.high - estimate.low


def test_every_gin_hand_is_counted():
    """The count takes long, so only the lesson makes it, and nbval holds it to what is stored."""
    cells = nbformat.read(bundled("notebooks") / "13-odds.ipynb", 4).cells
    (cell,) = (cell for cell in cells if 'exact = rl.odds.exact_deadwood("gin")' in cell.source)
    assert not cell.metadata.get("tags")
    counted = cell.outputs[-1].data["text/plain"].split()
    assert {"15,820,024,220", "56.5694", "136,694", "10,212,276", "2,161,978,658"} <= set(counted)
    simulated = odds.score_distribution("gin", seed=1)
    assert agrees(simulated.mean, 56.5694)
    assert agrees(simulated.chance(40), 2_161_978_658 / comb(52, 10))


def test_counting_by_suit_symmetry_is_counting_every_hand():
    rules = rl.variant("basic", ace="both", ace_value=15)
    scores = rl.score_hands(np.array(list(combinations(range(52), 4))), rules)
    expected = dict(zip(*np.unique(scores, return_counts=True), strict=True))
    assert odds.exact_deadwood(rules, cards=4).frame["hands"].to_dict() == expected


def test_each_deal_turns_its_own_open_joker_out_of_the_pack():
    # One card scores 0 if it is wild: the other 7 of its rank and 2 jokers, or 8 aces and a joker.
    assert agrees(odds.score_distribution("indian", 200_000, 1, cards=1).chance(0), 9 / 105)
    fives = odds.score_distribution("indian", 1000, 1, wild="5", cards=1)
    assert fives.hands == 1000
    assert 5 not in fives.frame.index


def test_the_chance_of_a_pure_run_in_indian_rummy():
    assert odds.pure_run_chance(hands=2).exact == pytest.approx(0.36599, abs=5e-6)
    assert odds.pure_run_chance("gin", 2, cards=3).exact == pytest.approx(44 / comb(52, 3))


@pytest.mark.parametrize(
    "rules", ["indian", "ten-step", "twelve-step", rl.variant("indian", wilds_can_be_natural=False)]
)
def test_the_counted_and_the_simulated_chance_of_a_pure_run_agree(rules):
    found = odds.pure_run_chance(rules, seed=1)
    assert agrees(found.simulated, found.exact)


def test_a_pure_run_is_what_the_optimiser_takes_for_one():
    rules = rl.variant("indian", runs_needed=1, cap=None)
    hands = rl.deal_hands(rules, 50_000, seed=1)
    held = rl.score_hands(hands, rules) < np.array(rules.values)[hands].sum(axis=1)
    assert held.mean() == pytest.approx(odds.pure_run_chance(rules, 2).exact, abs=0.008)


def test_a_contracts_chance_is_that_of_missing_no_card():
    frame = odds.contract_chances("ten-step", 2000, seed=1).frame
    assert list(frame.query("step == 10")["cards"]) == [11, 13, 15, 17, 19]
    assert (frame.groupby("step")["chance"].diff().dropna() >= 0).all()
    assert list(frame.query("step == 10 and cards < 15")["chance"]) == [0, 0]
    hands = rl.deal_hands("ten-step", 300, seed=2, cards=13)
    met = np.mean([rl.optimise(hand, "ten-step", step=1).missing == 0 for hand in hands])
    assert frame.query("step == 1 and buys == 1")["chance"].item() == pytest.approx(met, abs=0.09)


def test_a_contract_of_worthless_cards_still_counts():
    free = rl.variant("liverpool", pip_value=0, wild_value=0, card_values={"A": 0, "K": 0})
    chances = [odds.contract_chances(rules, 300, seed=1).frame for rules in (free, "liverpool")]
    assert chances[0].equals(chances[1])


def test_a_joker_in_a_hand_of_one_card_saves_that_cards_value():
    worth = odds.joker_worth("indian", 20_000, seed=1, wild="K", cards=1)
    assert agrees(worth.first, (sum(range(2, 10)) + 40) / 12)
    assert worth.frame["score"][1] == 0


def test_each_wild_cards_saving_is_the_fall_in_the_mean_score():
    frame = odds.joker_worth("ten-step", 500, seed=1, step=2).frame
    assert list(frame["saving"][1:]) == pytest.approx(list(-frame["score"].diff()[1:]))


@pytest.mark.parametrize(
    "ask",
    [
        lambda: odds.exact_deadwood(cards=5),
        lambda: odds.score_distribution("indian", 500, seed=1),
        lambda: odds.pure_run_chance(hands=500, seed=1),
        lambda: odds.contract_chances("twelve-step", 100, seed=1, draws=1),
        lambda: odds.joker_worth("500", 100, seed=1),
    ],
)
def test_a_seeded_result_prints_the_same_each_time_and_plots(ask):
    first, second = ask(), ask()
    assert (repr(first), first._repr_html_()) == (repr(second), second._repr_html_())
    axes = first.plot(Figure().subplots())
    assert first.title in axes.get_title("left")
    assert axes.has_data()


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: odds.exact_deadwood("indian"), "use score_distribution"),
        (lambda: odds.exact_deadwood(cards=14), "up to 13 cards"),
        (lambda: odds.contract_chances("gin"), "These have: ten-step"),
        (lambda: odds.contract_chances(draws=12), "31 cards"),
        (lambda: odds.joker_worth("gin"), "no wild cards"),
        (lambda: odds.score_distribution("gin", 0), "hands must be"),
    ],
)
def test_a_question_with_no_answer_is_refused(ask, message):
    with pytest.raises(rl.RummyError, match=message):
        ask()
