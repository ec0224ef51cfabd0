from collections import Counter
from math import comb

import numpy as np
import pytest

import rummylab as rl
from rummylab.playouts.runner import Runner

LATE = "As Ah Js Jc Tc 2h Ac Ad Qs 3h Ks"
MINE = "3c 4c 5c 7d 8d 9d Js Jh 2h Kc"
INDIAN = "2h 3h 4h Td Th Ts 6h Jh 3c 4c 9c Qc Kc"


def rivals(game, style="expert", worlds=150, seat=1):
    """The deadwood of one rival's imagined hands."""
    view = game.view()
    runner = Runner.from_view(view, 1, ["expert"] + [style] * (len(view.players) - 1))
    return np.array(
        [rl.optimise(runner.world(n)[0][seat], view.rules).score for n in range(worlds)]
    )


def test_a_late_knock_is_no_sure_thing_when_the_past_is_forgotten():
    game = rl.position("gin", [LATE, None], discards="7h", stock_size=17, phase="play")
    moves = rl.analyse(game, 1500).moves
    assert 0.4 < moves[moves.move.str.startswith("knock")].wins_hand.max() < 0.75


@pytest.mark.parametrize("past", ["stock_size", "turns", "discards"])
def test_hidden_hands_are_as_old_as_the_position_implies(past):
    pile = ["Kd", "Qs", "Qh", "Td", "Ks", "9h", "8s", "6h", "Qc", "9s", "7h", "5s", "Ts", "6d"]
    ages = {"stock_size": (30, 25, 17), "turns": (1, 4, 9), "discards": (pile[:2], pile[:7], pile)}
    early, midway, late = (
        rivals(rl.position("gin", [MINE, None], **{past: age})).mean() for age in ages[past]
    )
    assert early > midway + 4 and midway > late + 4 and late < 20


def test_hands_are_old_after_a_reshuffle_too():
    fresh, old = (rl.position("indian", [INDIAN], players=6, wild="5", turns=n) for n in (1, 8))
    assert old.view().start.position.refills
    assert rivals(old, worlds=60).mean() < rivals(fresh, worlds=60).mean() - 8


@pytest.mark.parametrize("style", ["simple", "hasty"])
def test_one_who_knocks_at_once_and_has_not_holds_over_the_limit(style):
    game = rl.position("gin", [MINE, None], turns=9, picked_up=[None, "5s 5d"])
    assert rivals(game, style).min() > 10
    assert (rivals(game, "stubborn") <= 10).mean() > 0.25


def test_a_random_players_hand_does_not_improve():
    game = rl.position("gin", [MINE, None], turns=9)
    assert rivals(game, "random").mean() > 50


def test_what_a_player_threw_and_picked_up_tells_of_the_rest():
    def chances(**past):
        game = rl.position("gin", [MINE, None], turns=4, **past)
        return rl.analyse(game, 2).holdings.set_index("card").chance

    usual, took, threw = chances(), chances(picked_up=[None, "6s"]), chances(threw=[None, "6s"])
    assert took["6s"] == 1 and threw["6s"] == 0
    assert took["6h"] > usual["6h"] > threw["6h"]


def test_a_seat_that_has_not_moved_has_the_chances_that_counting_gives():
    view = rl.position("indian", [INDIAN], wild="7", discards="Kd", phase="deal").view()
    unseen = view.stock + 13
    copies = [2 - [*view.hand, view.top, view.open_joker].count(card) for card in range(52)]
    expected = [1 - comb(unseen - n, 13) / comb(unseen, 13) for n in copies]
    found = Runner.from_view(view, 1).holdings(0, 20_000)
    assert found[1, :52].tolist() == pytest.approx(expected, abs=0.012)


def test_a_late_hand_is_gathered_round_its_contracts_long_run():
    def in_best_suit(turns):
        game = rl.position(
            "twelve-step", ["2h 5h 9h Td Th 9s 6s 3c 4c Qc", None], step=12, turns=turns
        )
        runner = Runner.from_view(game.view(), 1)
        hands = (runner.world(n)[0][1] for n in range(100))
        return np.mean([max(Counter(card.suit for card in hand).values()) for hand in hands])

    # Those are the means of the true hands, in experts' play.
    assert [in_best_suit(1), in_best_suit(12)] == pytest.approx([5.1, 7.4], abs=0.5)


def test_one_who_melds_at_once_is_not_left_holding_a_meld():
    mine = "2h 3h 7h Td Th 9s 6s Jh 3c 4c 9c Qc Kd"
    view = rl.position("500", [mine, 10], melds=[None, "8c 8d 8s"], turns=1).view()
    runner = Runner.from_view(view, 1, ["expert", "hasty"])
    melded = [bool(rl.optimise(runner.world(n)[0][1], "500").melds) for n in range(100)]
    assert np.mean(melded) < 0.1
