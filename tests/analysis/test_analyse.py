"""The figures of an analysis, in positions whose answer is beyond doubt."""

from random import Random

import pytest

import rummylab as rl
from tests.bots.test_every_game import positions
from tests.effort import EFFORT
from tests.engine.hidden import rearranged
from tests.engine.test_random_play import house_rules

COLUMNS = "move points lead low high loss loss_low loss_high wins_hand wins_match playouts"
COLUMNS += " value value_low value_high"
POOL = rl.variant("indian", pool_limit=101)
POOR = "Ac 5c 9c Kc 2d 6d Td 3h 8h Qh 4s 4s Js"
FOUR_WILDS = "8c 9s 9d Qs X As 2c 2d 2s 2d 3c 6h 6h"


def row(analysis, action):
    return next(each for each in analysis.figures if each.move.action == action)


def one_of_each_decision(rules, players, seed):
    seen = set()
    for game in positions(rl.variant(rules, hand_limit=2, turn_limit=24), players, seed):
        view = game.view()
        if (kind := (view.decision, view.down[view.seat])) not in seen and view.turn != 1:
            seen.add(kind)
            yield game


def check(analysis):
    moves, view = analysis.moves, analysis.view
    assert list(moves.columns) == COLUMNS.split()
    assert str(analysis.best) == moves["move"][0]
    assert all(view.check(move) for move in moves["move"])
    assert moves["move"].is_unique
    assert moves.notna().all().all()
    assert ((moves["low"] <= moves["lead"]) & (moves["lead"] <= moves["high"])).all()
    assert moves["loss"].to_numpy() == pytest.approx(moves["value"][0] - moves["value"], abs=1e-6)
    assert moves[["wins_hand", "wins_match"]].stack().between(0, 1).all()
    assert (moves["loss"] >= 0).all() and (moves["loss_high"] >= 0).all()
    assert moves["value"].between(moves["value_low"], moves["value_high"]).all()
    assert analysis.reason.endswith(".")


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_every_decision_has_figures_that_rest_on_the_view_alone(name):
    seats = min(4, rl.VARIANTS[name].deal.max_players)
    for game in one_of_each_decision(name, seats, seed=3):
        analysis = rl.analyse(game, playouts=12, seed=1)
        check(analysis)
        assert analysis.moves["playouts"].max() == 12
        twin = rl.analyse(rearranged(game, game.decider, Random(1)), playouts=12, seed=1, jobs=1)
        assert twin.moves.equals(analysis.moves)


@pytest.mark.parametrize("seed", range(8 * EFFORT))
def test_any_house_rules_get_an_answer(seed):
    for game in one_of_each_decision(house_rules(seed), None, seed):
        check(rl.analyse(game, playouts=3, seed=1))


def test_a_first_chance_to_knock_is_worth_what_playing_it_out_gives():
    hand = "Ks Kc Kd 5s 6s 7s 9c Tc Jc 8d Qh"
    view = rl.position("gin", [hand], discards="2c Qs 9h Jd Kh 7d Ts 4h", phase="play").view()
    analysis = rl.analyse(view, playouts=3000, seed=1)
    for each in (row(analysis, "knock"), row(analysis, "discard")):
        points = rl.play_out(view, 4000, move=each.move, seed=2).groupby("seat")["points"].mean()
        assert each.low - 1.2 < points[0] - points[1] < each.high + 1.2


def test_a_hand_with_three_wild_cards_is_played_and_the_score_counts():
    def at(total):
        deal = {"wild": "9", "discards": "Kd", "phase": "deal", "players": 6}
        game = rl.position(POOL, [FOUR_WILDS], totals=[total, 0, 0, 0, 0, 0], **deal)
        assert rl.bots.expert(game.view()).action != "drop"
        return rl.analyse(game, playouts=400, seed=1)

    fresh, late = at(0), at(80)
    assert fresh.best.action != "drop"
    assert row(fresh, "draw").wins_hand > 0.25
    assert row(fresh, "drop")[1:2] == (20,)
    assert row(late, "draw").wins_match < row(fresh, "draw").wins_match / 2


def test_no_drop_is_advised_that_would_put_its_player_out():
    deal = {"wild": "7", "discards": "Kd", "phase": "deal", "players": 3}
    game = rl.position(POOL, [POOR], totals=[85, 85, 85], **deal)
    analysis = rl.analyse(game, playouts=600, seed=1)
    assert row(analysis, "drop").wins_match == 0
    assert analysis.best.action != "drop"


def test_against_a_floating_opponent_the_dearest_card_goes_and_nothing_is_bought():
    table = {"melds": ["", "4c 4d 4h / Qc Qd Qs"], "discards": "3s"}
    game = rl.position(
        "ten-step", ["X X 3h 5c 7d 8h 6s Tc Jh 9s Ks 5d", ""], step=3, phase="play", **table
    )
    assert str(rl.bots.advise(game.view()).move) == "discard X"
    game.play("discard X")
    game.play("pass")
    assert str(rl.bots.advise(game.view()).move) == "pass"


def test_an_upcard_that_allows_a_knock_is_praised_for_that():
    game = rl.position("gin", ["Ks Kc Kd 5s 6s 7s 9c Tc Ad Qh"], discards="Jc", totals=[95, 0])
    advice = rl.bots.advise(game.view())
    assert str(advice.move) == "take Jc"
    assert "knock at once" in advice.reason


def test_invented_discards_are_not_taken_as_seen():
    game = rl.position("gin", ["Ks Kc Kd 5s 6s 7s 9c Tc Ad Qh"], discards="2d", stock_size=12)
    invented = [str(card) for card in game.view().discards[:-1]]
    chances = rl.analyse(game, playouts=2, seed=1).holdings.set_index("card")["chance"]
    assert len(invented) > 10
    assert (chances[invented] > 0).all()
    assert chances[["2d", "Ks"]].eq(0).all()
    assert chances.sum() == pytest.approx(10)


def test_a_typed_hand_is_told_that_its_drop_is_a_middle_one():
    typed, dealt = (
        rl.position("indian", [POOR], wild="7", phase=phase) for phase in (None, "deal")
    )
    assert "middle drop" in repr(rl.analyse(typed, 4))
    assert "middle drop" not in repr(rl.analyse(dealt, 4))


def test_a_pick_up_is_held_for_sure_and_makes_its_neighbours_likely():
    game = rl.position(
        "gin", ["Qd Qc 2c 3d 5h 7s 9c 4s 6d 8c", "2h 3h 4h 9s 9d 6c 7d Ac Qs Td"], discards="Jh"
    )
    for move in ["take", "discard 8c"]:
        game.play(move)
    chances = rl.analyse(game, playouts=2, seed=1).holdings.set_index("card")["chance"]
    assert chances["Jh"] == 1
    assert chances[["Th", "Qh", "Js", "Jc"]].min() > 1.3 * chances[["Kc", "Kd"]].max()


def test_equal_moves_are_too_close_to_call():
    game = rl.position("gin", ["Kd Kh 5s 6s 7s 2d 2h 3d 3h 4c 4s"], discards="Ac", phase="play")
    analysis = rl.analyse(game, playouts=300, seed=1)
    assert analysis.too_close
    assert analysis.reason.startswith("Discard either")


def test_rejoining_is_worth_a_chance_of_the_match():
    game = rl.position(rl.variant("pool-101"), [POOR], wild="7", players=3, totals=[90, 10, 10])
    while game.view().decision != "rejoin":
        game.play("drop")
    analysis = rl.analyse(game)
    assert str(analysis.best) == "rejoin"
    assert analysis.moves["wins_match"].tolist() == [pytest.approx(0.25, abs=0.15), 0]
    check(analysis)
    game.play("pass")
    assert rl.review(game, 0).verdict.iloc[-1] == "mistake"


def test_the_others_may_be_played_by_another_bot():
    game = rl.Game("gin", seed=1)
    strong, weak = (rl.analyse(game, 1500, against, 1) for against in ("expert", "simple"))
    assert weak.moves["lead"][0] > strong.moves["lead"][0]


def test_only_a_position_can_be_analysed():
    with pytest.raises(rl.RummyError, match="a view, a game, a table or cards"):
        rl.analyse(rl.variant("gin"))
    with pytest.raises(rl.RummyError, match="playouts"):
        rl.analyse(rl.Game("gin"), playouts=0)


def test_no_hidden_card_is_taken_for_certain_when_few_are_unseen():
    mine, unseen = "As 2s 3s 4h 5h 6h 7c 8c Td Jd", "Kc Kd Kh Qc Qd Qh 9s Ts Js 2c 3d 5c 7d"
    seen = {*mine.split(), *unseen.split()}
    pile = [str(card) for card in map(rl.Card, range(52)) if str(card) not in seen]
    game = rl.position("gin", [mine, 10], discards=pile)
    chances = rl.analyse(game, playouts=2, seed=1).holdings.set_index("card")["chance"]
    assert chances[unseen.split()].between(0.002, 0.998).all()


def test_an_analysis_says_what_it_measures_and_whom_it_assumes():
    hand = "Ks Kc Kd 5s 6s 7s 9c Tc Ad Qh"
    usual, wild = (
        rl.analyse(rl.position(rl.variant("gin", jokers_per_pack=jokers), [hand]), 4)
        for jokers in (0, 2)
    )
    for text in repr(usual), usual._repr_html_():
        assert "closer look" in text and "winning the match" in text and "thumb" not in text
    assert "rules of thumb" in wild.reason and "rules of thumb" in rl.bots.advise(wild.view).reason
    assert "chips" in repr(rl.analyse(rl.position("indian", [POOR], wild="7"), 4))


def test_a_plain_choice_takes_few_playouts():
    game = rl.position("gin", ["Ks Kc Kd 5s 6s 7s 9c Tc Qc Qh"], discards="Jc", totals=[0, 0])
    assert rl.analyse(game).moves["playouts"].max() <= 1200
