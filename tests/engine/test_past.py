"""A position with what is remembered of its past."""

from random import Random

import pytest

import rummylab as rl
from rummylab.cards import read_cards
from rummylab.engine.hidden.inference import known_cards
from tests.effort import EFFORT
from tests.engine.scenes import at
from tests.engine.test_positions import reads_back
from tests.engine.test_random_play import house_rules, pick

MINE = "As Ah Js Jc Tc 2h Ac Ad Qs 3h"
STEP = f"{MINE} 9d"


def gin(**past):
    return rl.position("gin", {"Me": MINE, "Ben": None}, **past)


def test_a_picked_up_card_is_in_that_hand_in_every_world(tmp_path):
    game = gin(picked_up={"Ben": "Qh Jh"}, threw={"Ben": "Kd 9s"}, turns=8)
    for seed in range(5):
        assert set(read_cards("Qh Jh")) < set(game.view().imagine(seed).view("Ben").hand)
    chances = rl.analyse(game, playouts=2, jobs=1).holdings.set_index("card").chance
    assert list(chances[["Qh", "Jh", "Kd", "9s"]]) == [1, 1, 0, 0]
    assert reads_back(game, tmp_path)


def test_a_hand_given_in_part_is_filled_up_but_stays_hidden():
    game = rl.position("gin", ["As Ah", "Qh Jh"], phase="play")
    assert game.view().counts == (11, 10)
    assert set(read_cards("Qh Jh")) < set(game.view(1).hand)
    assert known_cards(game.view())[1] == []


def test_where_cards_go_on_the_table_a_hand_is_whole_unless_too_few_can_have_gone():
    assert at("basic", "7c 8c", "Kd 4s").view().counts == (2, 2)
    assert at("basic", "7c 8c", "Kd 4s", turns=3).view().counts == (10, 10)
    assert at("basic", "7c 8c", "Kd 4s", turns=3, melds=["2h 3h 4h"]).view().counts == (2, 10)
    melds = ["2h 3h 4h 5h 6h", "9c 9d 9h"]
    assert at("basic", "7c 8c", "Kd 4s", turns=3, melds=melds).view().counts == (2, 2)


def test_a_hand_of_no_stated_size_allows_for_its_buys_and_lay_offs():
    assert at("ten-step", None, None, turns=4, buys_left=[3, 1]).view().counts == (11, 15)
    view = at("basic", "7c 8c", None, melds=["2h 3h 4h 5h 6h 7h 8h 9h Th Jh"], stock_size=31).view()
    assert (view.counts, view.stock) == ((2, 8), 31)


def test_one_seats_turns_give_the_others_by_the_order_of_play():
    assert gin(turns={"Me": 1}, threw="Kd 9s").view().start.position.turns == (1, 2)
    assert gin(turns={"Ben": 1}, threw="Kd", stock_size=30).view().start.position.turns[1] == 1


def test_the_discards_may_be_bare_after_a_take_or_a_buy():
    assert at("gin", f"{MINE} Ks", taken="Ks", stock_size=31).view().top is None
    assert at("ten-step", None, 13, stock_size=30).view().top is None


def test_a_thrower_may_have_bought_the_card_back():
    view = at("ten-step", STEP, 13, threw="7s", discards="5c", stock_size=29).view()
    assert str(view.discards) == "5c"


def test_a_list_of_cards_is_one_players():
    assert gin(threw=read_cards("Kd 9s")).view().line == gin(threw="Kd 9s").view().line


def test_an_upcard_sets_no_limit_where_nobody_knocks():
    rules = rl.variant("oklahoma", ending="out")
    assert rl.position(rl.position(rules, discards="4h 2s", turns=6).view().line).view().top


def test_thrown_cards_lie_under_the_discards_unless_they_were_picked_up():
    threw = {"Me": "Qh 5c", "Ben": "As Kd 7h"}
    assert (
        str(gin(threw=threw, picked_up={"Ben": "Qh"}, discards="7h").view().discards) == "Kd 5c 7h"
    )
    assert str(gin(threw="Kd 9s").view().top) == "9s"
    assert len(gin(threw="Kd As").view().discards) == 2  # I took the ace, so Ben has thrown since


def test_a_thrown_card_does_not_set_oklahomas_limit():
    view = at("oklahoma", MINE, discards="4s 7h", threw="Kd 9s", turns=5).view()
    assert (view.knock_limit, view.doubled, str(view.top)) == (4, True, "7h")


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_turns_give_the_stock_that_would_imply_them(name):
    fresh, late = (at(name, None, turns=turns).view() for turns in (0, 5))
    seats = len(late.players)
    assert (fresh.start.turns_gone, late.start.turns_gone) == (0, 5 * seats)
    assert 3 * seats <= fresh.stock - late.stock <= 5 * seats
    implied = at(name, None, stock_size=late.stock).view().start.turns_gone
    assert implied == pytest.approx(5 * seats, abs=3)


def test_the_cards_imply_how_late_it_is():
    assert gin(turns=0).view().start.turns_gone == rl.Game("gin").view().start.turns_gone == 0
    assert gin().view().start.turns_gone == 1  # the offer is over, so the upcard was taken
    late = at("gin", f"{MINE} Ks", discards="7h", stock_size=17, phase="play")
    assert late.view().start.turns_gone in range(14, 19)
    assert gin(discards="2c 3c 4c 5c 6c 7c 8c").view().start.turns_gone >= 6
    assert at("ten-step", None, melds=[None, "5c 5d 5h / 9c 9d 9h"]).view().start.turns_gone >= 4


@pytest.mark.parametrize(("turns", "cost"), [(0, 20), ([0, 1], 20), (1, 40), (None, 40)])
def test_a_drop_before_any_turn_is_a_first_drop(turns, cost):
    game = at("indian", None, turns=turns)
    game.play("drop")
    assert game.results[0].points == (cost, 0)


def test_with_no_turns_the_cut_is_made_and_the_upcard_is_on_offer():
    for name in ("gin", "ten-step"):
        assert at(name, None, turns=0).view().decision == "offer"


@pytest.mark.parametrize(
    ("past", "reason"),
    [
        ({"picked_up": "Qh Jh Th", "turns": 1}, "Ben cannot have picked up Q♥ J♥ 10♥ in 1 turn"),
        ({"threw": {"Me": "Qh Jh"}, "turns": 1}, "Me cannot have thrown 2 cards in 1 turn"),
        ({"picked_up": "As"}, "As .* appears 2 times"),
        ({"picked_up": "7h", "discards": "7h"}, "7h .* appears 2 times"),
        ({"picked_up": {"Me": "7h"}}, "Me holds 10 cards, which leaves no room for 7h"),
        ({"picked_up": "2c 3c 4c 5c 6c 7c 8c 9c 2d 3d 4d"}, "Ben holds 10 cards"),
        ({"turns": 2, "stock_size": 10}, "After 4 turns in all the stock has at least 27"),
        ({"turns": 1, "discards": "2c 3c 4c 5c 6c 7c"}, "cannot number 6 after 2 turns"),
        ({"turns": 50}, "would have run out"),
        ({"turns": [1, 8]}, "Turns go round"),
        ({"stock_size": 2, "turns": 16}, "would be void"),
        ({"turns": -1}, "turns"),
        ({"turns": "eight"}, "turns"),
        ({"turns": 3, "phase": "deal"}, "At the deal"),
        ({"threw": "Kd", "phase": "deal"}, "At the deal"),
        ({"threw": "Kd", "stock": "Kd"}, "K♦ was thrown"),
        ({"threw": "X"}, "without jokers"),
        ({"threw": "Kd 9s 4c", "discards": "7h", "stock_size": 30}, "no room among them"),
        ({"threw": {"Bne": "Kd"}}, "Nobody is called 'Bne'"),
    ],
)
def test_a_past_that_cannot_be_is_refused_with_the_reason(past, reason):
    with pytest.raises(rl.RummyError, match=reason):
        gin(**past)


def test_with_an_extra_card_the_size_of_the_hand_says_who_plays_first():
    first, second = f"{MINE} Ks", MINE
    assert at("gin", first, turns=0, extra_card=True).view().decision == "play"
    assert at("gin", second, turns=0, discards="7h", extra_card=True).view().start.turns_gone == 1
    assert at("gin", second, turns=0, extra_card=True).view().start.turns_gone == 1
    assert at("gin", first, turns=0, phase="play", extra_card=True).view().stock == 31


def test_a_past_must_fit_the_variant():
    with pytest.raises(rl.RummyError, match="no wild card but the upcard"):
        at("indian", None, wild="5", picked_up="5h 5c")
    with pytest.raises(rl.RummyError, match="melded as it is taken"):
        at("kalooki", None, picked_up="5h")
    with pytest.raises(rl.RummyError, match="cannot have melded"):
        at("basic", None, melds=["5h 6h 7h"], turns=0)


def remembered(game, rng):
    """The arguments that a player might give for this moment, with parts of its past forgotten."""
    view, seats = game.view(), range(len(game.players))
    moves = [[e.move for e in view.history if e.seat == seat] for seat in seats]
    threw = [[move.card for move in made if move.action == "discard"] for made in moves]
    past = {
        "picked_up": [[] if s == view.seat else cards for s, cards in enumerate(known_cards(view))],
        "threw": [[card for card in cards if rng.random() < 0.9] for cards in threw],
        "turns": rng.choice([turns := (view.turn - 1) // len(seats), {view.seat: turns}]),
        "stock_size": view.stock,
        "buys_left": view.buys_left,
    }
    melds = [[m for m, o in zip(view.melds, view.owners, strict=True) if o == s] for s in seats]
    return {name: value for name, value in past.items() if rng.random() < 0.7} | {
        "hands": [view.hand if s == view.seat else view.counts[s] for s in seats],
        "melds": melds,
        "discards": [view.start.position.knock_card or (), view.discards[rng.choice([0, -1]) :]],
        "wild": view.open_joker,
        "step": view.step,
        "turn": view.seat,
        "phase": "play" if view.decision == "play" else "draw",
        "taken": view.duties.taken,
    }


@pytest.mark.parametrize("name", [*rl.VARIANTS, "kalooki", *range(8 * EFFORT)])
def test_no_moment_of_a_real_hand_is_refused(name):
    rules, rng = house_rules(name) if isinstance(name, int) else rl.variant(name), Random(str(name))
    game = rl.Game(rules, rng.randint(rules.deal.min_players, rules.deal.max_players), seed=1)
    while not game.results and len((view := game.view()).history) < 250:
        move = pick(view, rng)
        if move.action in ("drop", "show") or (move.action == "call" and rules.claims.call_discard):
            break  # from here on the players have not had as many turns each
        if view.decision in ("draw", "play") and not view.duties.owed and rng.random() < 0.1:
            arguments = remembered(game, rng)
            again = rl.position(rules, **arguments).view(view.seat)
            assert (again.hand, again.counts) == (view.hand, view.counts)
            assert again.stock == arguments.get("stock_size", again.stock)
            assert rl.position(again.line).view(view.seat).hand == view.hand
        game.play(move)
