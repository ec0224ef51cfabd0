from statistics import mean, stdev

import pytest

import rummylab as rl
from rummylab.engine.moves import read_move
from tests.engine.scenes import asked, at, holds, idle_hand, outcome, play, refused, table

DOWN = "9c 9d 9s / 4h X 6h 7h"


def playing(*hands, **options):
    return at("ten-step", *hands, phase="play", **options)


def down(*hands, run="4h X 6h 7h", **options):
    return playing(*hands, melds=[f"9c 9d 9s / {run}"], **{"step": 2, **options})


def cut(aim, **options):
    return play(at("ten-step", phase="deal", **options), f"cut {aim}")


def lifted(game):
    return game.record.hands[0].events[0].luck


def test_the_ten_contracts():
    assert "; ".join(map(str, rl.VARIANTS["ten-step"].contracts)) == (
        "S3 S3; S3 R4; R4 R4; S3 S3 S3; S3 R7; S3 S3 R5; R4 R4 R4; S3 R10; S3 S3 S3 R5; R5 R5 R5"
    )


def test_the_dealers_right_cuts_before_the_deal():
    game = at("ten-step", players=5, phase="deal")
    assert (game.view().dealer, asked(game), game.view().exact_cut) == (4, (3, "cut"), 56)
    assert not any(game.view(seat).hand or game.view(seat).discards for seat in range(5))
    refused(game, "draw", "cut first")
    refused(game, "cut 162", "1 to 161")
    assert asked(at("ten-step", phase="deal", cut_bonus=0)) == (0, "offer")


@pytest.mark.parametrize(
    ("aim", "house", "points"), [(23, {}, -100), (22, {}, 0), (23, {"cut_bonus": 30}, -30)]
)
def test_an_exact_cut_takes_100_off(aim, house, points):
    game = at("ten-step", "9c 9d 9s 5c 5d 5s", "Kh", phase="deal", cut_error=0, **house)
    play(game, f"cut {aim}", "pass", "pass", "draw", "meld 9c 9d 9s / 5c 5d 5s")
    assert outcome(play(game, f"discard {game.view().hand[0]}")) == ("out", (points, 10))


def test_a_cut_misses_its_aim_by_three_cards_or_so():
    sizes = [lifted(play(rl.Game("ten-step", seed=seed), "cut 23")) for seed in range(300)]
    assert (mean(sizes), stdev(sizes)) == pytest.approx((23, 3), abs=0.5)
    assert {lifted(cut(23, cut_error=0, seed=seed)) for seed in range(5)} == {23}


def test_the_deal_passes_left_or_is_drawn_for():
    def dealers(**house):
        games = [down("Kd", players=3, seed=seed, **house) for seed in range(12)]
        return {play(game, "discard Kd").view().dealer for game in games}

    assert (dealers(), dealers(next_dealer="draw")) == ({0}, {0, 1, 2})


def test_the_whole_contract_goes_down_at_once_and_nothing_more():
    game = playing("9c 9d 9s 9h 5c 5d 5s Kc Kd Ks Qs Js Ts")
    refused(game, "meld 9c 9d 9s", "all of it goes down at once", "contracts")
    refused(game, "meld 9c 9d 9s / 5c 5d 5s / Kc Kd Ks", "no other meld", "contracts")
    refused(game, "meld 9c 9d 9h / Ts Js Qs Ks", "do not make it", "contracts")
    game.play("meld 9c 9d 9s 9h / 5c 5d 5s")
    refused(game, "meld Kc Kd Ks", "no more melds", "contracts")


def test_only_a_player_who_is_down_lays_off_from_that_turn_on():
    game = playing("9h 5c 5d 5s Tc Jc Qc Kc 3d", melds=["", DOWN], step=2)
    refused(game, "lay 9h on 1", "Go down", "contracts")
    assert holds(play(game, "meld 5c 5d 5s / Tc Jc Qc Kc", "lay 9h on 1"), 0, "3d")


def test_a_meld_of_wild_cards_alone_is_named():
    game = playing("2c 2d 2h X 9c 9d 9s Kh 4d", step=2)
    refused(game, "meld 9c 9d 9s / 2c 2d 2h X", "Name what")
    game.play("meld 9c 9d 9s / 2c=9h 2d 2h X")
    assert table(play(game, "lay Kh on 2"))[1] == "2c=9h 2d=Th 2h=Jh X=Qh Kh"


@pytest.mark.parametrize(
    ("end", "run"), [("high", "4h 5h 6h 7h X=8h"), ("low", "X=3h 4h 5h 6h 7h")]
)
def test_a_natural_card_moves_the_wild_to_either_end(end, run):
    assert table(play(down("5h Kd"), f"lay 5h on 2 {end}"))[1] == run


def test_a_wild_never_leaves_its_run():
    refused(down("5h Kd"), "swap 5h on 2", "never leaves", "free_wilds")
    refused(down("5h Kd", free_wilds="never"), "lay 5h on 2", "already stands", "free_wilds")


@pytest.mark.parametrize(
    ("run", "end", "natural"), [("Jh Qh Kh Ah", "high", "4h"), ("3h 4h 5h 6h", "low", "Ah")]
)
def test_only_wilds_go_above_an_ace_or_below_a_three(run, end, natural):
    game = play(down(f"2h X {natural} Kd", run=run), f"lay 2h X on 2 {end}")
    assert len(game.view().melds[1]) == 6
    assert not game.check(f"lay {natural} on 2")
    game = down("X Kd", run=run, wilds_past_ends=False)
    refused(game, f"lay X on 2 {end}", "past the end", "wilds_past_ends")


@pytest.mark.parametrize(("run", "low"), [("Qh Kh Ah 2d", 12), ("2d 3h 4h 5h", 2)])
def test_a_run_laid_past_an_end_reads_back_from_its_text(run, low):
    view = play(playing(f"{run} 9c 9d 9s Kd", step=2), f"meld {run} / 9c 9d 9s").view()
    move = view.history[-1].move
    assert (view.melds[0].low, read_move(str(move))) == (low, move)


def test_a_player_with_no_cards_and_no_discard_floats_and_is_not_out():
    game = play(down("9h", "Kd Qd", stock="3c 3d", buys_left=0), "lay 9h on 1")
    assert (game.results, str(game.view().history[-1].outcome)) == ((), "floating")
    play(game, "draw", "discard Kd")
    refused(game, "take", "only to lay it off", "last_card")
    assert outcome(play(game, "draw", "discard 3d")) == ("out", (0, 13))
    assert outcome(play(down("9h", last_card="any"), "lay 9h on 1"))[0] == "out"


def test_a_floating_player_takes_a_discard_only_to_lay_it_off():
    game = play(at("ten-step", "", melds=[DOWN], discards="9h", step=2), "take")
    refused(game, "discard 9h", "must be melded or laid off", "last_card")
    assert (play(game, "lay 9h on 1").results, game.view().mover) == ((), 1)


def test_the_table_announces_one_card_left():
    assert str(play(down("Kd Qd"), "discard Kd").view().history[-1].outcome) == "one card left"
    assert str(play(down("Kd Qd 3c"), "discard Kd").view().history[-1].outcome) == ""


def test_the_stock_is_shuffled_once_and_then_the_hand_is_replayed_with_one_more_pack():
    game = idle_hand(cut(23, cut_error=0, step=3))
    notes = [str(event.outcome) for event in game.record.hands[0].events]
    assert (notes.count("discards shuffled"), outcome(game)) == (1, ("replayed", (0, 0)))
    view = game.view()
    assert (view.packs, view.stock, view.step, view.dealer) == (2, 108 - 23, 3, 1)
    assert asked(game) == (0, "offer")
    assert [line.points for line in game.record.hands[1].standing_cut] == [-100]


def test_house_goes_on_shuffling():
    game = idle_hand(at("ten-step", second_empty_stock="shuffle", turn_limit=70))
    assert outcome(game)[0] == "stalled"


def test_everyone_else_scores_the_cards_left():
    def points(**house):
        return outcome(play(down("Kd", "As 2c X Qd 3c 8d", **house), "discard Kd"))[1]

    assert (points(), points(pip_value=5)) == ((0, 76), (0, 75))
    assert points(card_values={"X": 50, "A": 20}) == (0, 111)


def test_everyone_moves_to_the_next_step_and_the_lowest_total_wins():
    assert play(down("Kd"), "discard Kd").view().steps == (3, 3)
    game = play(down("Kd", "Qd", step=10, totals=[50, 39]), "discard Kd")
    assert game.winners == ("Player 2",)


def test_house_contracts():
    game = playing("9c 9d 9s Kd", contracts=["S3"])
    assert play(game, "meld 9c 9d 9s", "discard Kd").winners == ("Player 1",)
