import pickle
from random import Random

import pytest

import rummylab as rl
from rummylab import optimiser
from rummylab.cards import read_cards
from rummylab.optimiser import MAX_CARDS, arrange, cards_missing, least_score, scores_by_discard
from rummylab.optimiser.arranging import SharedSearch
from tests.optimiser.random_hands import dense_pack, house_rules, with_small_contract


def test_a_worthless_wild_is_still_melded_to_complete_the_show():
    best = rl.optimise("2c 3c 4c 5h 6h 7h Kc Kd Kh 9s 9d 9c X", "indian")
    assert (best.complete, best.missing) == (True, 0)


def test_a_long_run_is_shown_whole_unless_two_runs_are_needed():
    hand = "3h 4h 5h 6h 7h 8h"
    assert len(rl.optimise(hand, "500").melds) == len(rl.optimise(hand + " X", "500").melds) == 1
    assert len(rl.optimise(hand, "indian").melds) == 2


def test_a_run_can_hold_both_aces():
    rules = rl.variant("twelve-step", contracts=["R14"], hand_size=15)
    hand = "Ah 2h 3h 4h 5h 6h 7h 8h 9h Th Jh Qh Kh"
    assert rl.optimise(hand, rules, step=1).missing == 1
    assert rl.optimise(hand + " Ah", rules, step=1).complete


def test_a_hand_over_the_cap_keeps_its_pure_run():
    best = rl.optimise("Jh Qh Kh Kc Kd Ts Td Tc 9c 9d 7s 5d 2c", "indian")
    assert (best.score, best.uncapped, best.lacking) == (80, 112, "another run")
    assert str(best.melds[0]) == "Jh Qh Kh"
    assert all(map(best.counts_against, best.melds))


@pytest.mark.parametrize(
    ("hand", "runs_short", "lacking"),
    [
        ("Kc Kd Kh", (2, 2), "2 pure runs and 2 more runs"),
        ("2c 3c X", (2, 1), "2 pure runs and another run"),
        ("2c 3c 4c", (1, 2), "another pure run and 2 more runs"),
        ("2c 3c 4c / 2d 3d 4d / 2h 3h 4h / 2s 3s X", (0, 0), ""),
    ],
)
def test_the_runs_that_a_show_lacks_are_counted_and_named(hand, runs_short, lacking):
    shown = rl.score(hand, rl.variant("indian", runs_needed=4, pure_runs_needed=2))
    assert (shown.runs_short, shown.lacking) == (runs_short, lacking)
    assert shown.qualifies == (runs_short == (0, 0))


def test_the_glossarys_hand_goes_as_it_says():
    hand = "Ks Qh Th 9h 5c 5d 5s X"
    assert hand in optimiser.__doc__
    best = rl.optimise(hand, "ten-step", step=2)
    assert (best.score, str(best)) == (10, "9h Th X Qh / 5c 5d 5s / Ks")
    assert rl.optimise(hand.removesuffix("X"), "ten-step", step=2).missing == 1


def test_a_lone_pure_run_is_exempt_only_by_house_rule():
    hand = "Jh Qh Kh 4c 4d 4s"
    assert rl.optimise(hand, "indian").score == 42
    assert rl.optimise(hand, rl.variant("indian", pure_run_exempt=True)).score == 12


def test_a_contract_that_cannot_be_laid_leaves_every_card():
    best = rl.optimise("5c 5d 5h 9s 9d Kc", "ten-step", step=1, table="Kd Kh Ks")
    assert (best.melds, best.lay_offs, best.score, best.missing) == ((), (), 43, 1)


def test_without_a_step_any_melds_count():
    best = rl.optimise("5c 5d 5h 9s 9d Kc", "ten-step")
    assert (best.score, best.missing) == (28, None)


def test_a_contract_allows_no_extra_meld():
    hand = "5c 5d 5h / 9s 9d 9c / Kc Kd Kh"
    assert rl.score(hand, "ten-step", step=1).score == 15
    assert rl.optimise(hand, "ten-step", step=1).score == 15


def test_liverpool_lays_off_only_from_the_next_turn():
    hand, table = "5c 5d 5h 9s 9d 9c Kc", "Kd Kh Ks"
    assert rl.optimise(hand, "liverpool", step=1, table=table).score == 10
    assert rl.optimise(hand, "ten-step", step=1, table=table).score == 0


def test_a_joker_may_displace_a_cheap_card_from_an_exact_contract():
    assert str(rl.optimise("3h 4h 5h 6h X Kc Kd Ks", "liverpool", step=2).leftover) == "3h"


def test_the_cheaper_wild_is_the_one_left_over():
    rules = rl.variant("twelve-step", card_values={"X": 50, "2": 1}, longer_melds=False)
    assert str(rl.optimise("5c 5d 5h 9s 9d X 2c", rules, step=1).leftover) == "2c"


@pytest.mark.parametrize("call", [rl.score, rl.optimise, rl.explain, rl.discards])
@pytest.mark.parametrize(
    ("hand", "options", "message"),
    [
        ("7c 7c 8c", {}, "7c .* appears 2 times"),
        ("7c 1z", {}, "'1z' is not a card"),
        (range(MAX_CARDS + 1), {}, f"up to {MAX_CARDS} cards"),
        ("7c", {"step": 1}, "no contracts"),
        ("7c", {"wild": "3"}, "no open joker"),
    ],
)
def test_bad_input_is_refused(call, hand, options, message):
    with pytest.raises(rl.RummyError, match=message):
        call(hand, "gin", **options)


@pytest.mark.parametrize(
    ("table", "message"), [("2c 3c 5c", "not a meld"), ("7c 8c 9c", "appears 2 times")]
)
def test_an_impossible_table_is_refused(table, message):
    with pytest.raises(rl.RummyError, match=message):
        rl.optimise("7c", "gin", table=table)


def test_no_cards_score_nothing():
    assert rl.optimise("", "gin").score == rl.score([], "indian").score == 0
    assert rl.optimise("", "ten-step", step=2).missing == 7


def test_nothing_is_missing_where_there_is_no_aim():
    with pytest.raises(rl.RulesError, match="contract or a show"):
        cards_missing(read_cards("7c"), rl.VARIANTS["basic"])


def test_a_game_may_hold_more_than_the_limit():
    rules = rl.VARIANTS["500"]
    cards = Random(1).sample(rules.pack(8), 45)
    best = arrange(cards, rules)
    assert sorted(best.cards) == sorted(cards)
    assert (
        best.score
        == least_score(cards, rules)
        < least_score(cards[:22], rules) + least_score(cards[22:], rules)
    )


def test_an_arrangement_survives_pickling():
    best = rl.optimise("7c 8c X 2d", "500")
    assert repr(pickle.loads(pickle.dumps(best))) == "<score 2; melds 7c 8c X=9c; leftover 2d>"


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_choosing_the_discard_in_the_search_equals_trying_each(name):
    for seed in range(40):
        rng = Random(seed)
        rules = house_rules(name, rng)
        rules, contract = with_small_contract(rules, rng) if rules.contracts else (rules, None)
        cards = dense_pack(rules, rng)[: rng.randint(7, 14)]
        kept = [cards[:n] + cards[n + 1 :] for n in range(len(cards))]
        best = min(least_score(hand, rules, contract) for hand in kept)
        each = {
            card: least_score(hand, rules, contract) for card, hand in zip(cards, kept, strict=True)
        }
        assert scores_by_discard(cards, rules, contract) == each, seed
        assert SharedSearch(rules, contract).least(cards, discards=1) == best, seed
        if rules.finish.ending == "show" or contract:
            fewest = min(cards_missing(hand, rules, contract) for hand in kept)
            assert cards_missing(cards, rules, contract, discards=1) == fewest, seed


@pytest.mark.parametrize("house", [{}, {"wild_ranks": "2"}, {"wilds_may_outnumber": True}])
def test_the_whole_hand_is_laid_whenever_no_card_is_missing(house):
    rules, rng, laid = rl.variant("liverpool", **house), Random(7), 0
    for _ in range(40):
        hand = rng.sample([f"{rank}h" for rank in "A23456789TJQK"] * 2 + ["X"] * 6, 14)
        best = rl.optimise(hand, rules, step=7)
        assert bool(best.melds) == (not best.leftover) == (best.missing == 0)
        laid += bool(best.melds)
    assert 5 < laid < 40
