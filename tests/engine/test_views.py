"""What a seat sees must not depend on cards that it has not seen."""

import pickle

from rummylab.engine.match import Match
from tests.engine.scenes import at, play

DOWN = "9c 9d 9s / 5c 5d 5s"
VALID = "Kh Kc Kd / 9h Th Jh / 6d 7d 8d 9d / 2d 2s X"
TUTORIAL = "7c 8c 9c / 6c 3d 8c / Ts 8s 7s 5h 7h 4c 4s"
BYSTANDER = "Ac Ad As Qc Qd Qh Js Jd Jc Ks Ts 5c 5d"


def who_can_tell(game, twin):
    return [seat for seat in range(len(game.players)) if game.view(seat) != twin.view(seat)]


def test_only_its_player_sees_a_card_from_the_stock():
    games = [at("basic", "2c", "3c", "4c", discards="5c", stock=card) for card in ("Kh", "Qh")]
    assert who_can_tell(*games) == []
    assert who_can_tell(*(play(game, "draw") for game in games)) == [0]


def test_only_the_buyer_sees_the_card_that_comes_with_a_buy():
    games = [at("ten-step", "3c", "4c", "5c", discards="7h", stock=card) for card in ("Kh", "Qh")]
    assert who_can_tell(*(play(game, "pass", "buy") for game in games)) == [1]
    assert [str(card) for card in games[0].view(2).history[-1].cards] == ["7h"]


def test_only_the_giver_and_the_offender_see_a_gift():
    def gift(card):
        game = at("ten-step", "9h Kd", "Ac Qd 3c 4c", "3d 4d", melds=[DOWN], phase="play")
        return play(game, "discard 9h", "call", f"give {card}", "pass")

    assert who_can_tell(gift("Ac"), gift("Qd")) == [0, 1]


def test_a_seat_is_asked_whatever_it_holds():
    def offence(hand):
        return at("ten-step", "9h Kd", hand, "3d 4d", melds=[DOWN], discards="Js", phase="play")

    games = offence("9c 9d X"), offence("3c 7d Qs")
    for move in ("discard 9h", "call", "pass", "pass", "pass", "pass", "pass"):
        assert who_can_tell(*(play(game, move) for game in games)) == [1]


def test_a_valid_show_is_open_but_its_closed_card_is_not():
    def show(card):
        game = at("indian", f"{VALID} {card}", TUTORIAL, wild="3h", discards="Qs")
        return play(game, f"show {card}: {VALID}")

    assert who_can_tell(show("5s"), show("6s")) == [0]
    assert len(show("5s").view(1).history[-1].cards) == 13


def test_a_wrong_show_reveals_only_its_discard():
    def show(card):
        hand = VALID.replace("Kh", card)
        game = at("indian", f"{hand} 5s", TUTORIAL, BYSTANDER, wild="3h", discards="Qs")
        return play(game, f"show 5s: {hand}")

    assert who_can_tell(show("6s"), show("4h")) == [0]


def test_a_loser_does_not_see_how_another_arranged():
    def arranged(groups):
        game = at("indian", f"{VALID} 5s", TUTORIAL, BYSTANDER, wild="3h", discards="Qs")
        return play(game, "show 5s", f"arrange {groups}")

    assert who_can_tell(arranged(TUTORIAL), arranged("")) == [1]


def test_the_cutter_sees_no_card():
    def before_the_cut(hand, wild):
        return at("indian", hand, wild=wild, discards=wild + "h", phase="deal", cut_bonus=10)

    assert who_can_tell(before_the_cut(VALID, "4"), before_the_cut(TUTORIAL, "5")) == []


def test_nobody_sees_the_order_of_a_reshuffled_stock():
    game = play(at("indian", stock_size=0), "draw")
    assert game.record.hands[0].events[0].luck
    assert [game.view(seat).history[0].luck for seat in range(2)] == [None, None]


def test_what_came_of_a_move_is_a_fact_as_well_as_a_note():
    game = at("gin", "Ks Kc Kd 5s 6s 7s 9c Tc Jc 4d Qh", None, phase="play")
    knock = play(game, "knock Qh").view().history[-1]
    assert (knock.outcome.deadwood, str(knock.outcome)) == (4, "deadwood 4")
    game = at("indian", f"{TUTORIAL} 5s", VALID, BYSTANDER, wild="3h", discards="Qs")
    show = play(game, "show 5s").view().history[-1]
    assert (show.outcome.wrong_show, str(show.outcome)) == (True, "wrong show")
    assert pickle.loads(pickle.dumps(show)).outcome.wrong_show


def test_a_copied_hand_shares_nothing_that_can_change():
    hand = Match.resume(play(at("ten-step", None, None), "take").record).hand
    twin = vars(hand.copy())
    changing = [name for name, value in vars(hand).items() if isinstance(value, list | dict | set)]
    assert "stock" in changing
    assert [name for name in changing if twin[name] is vars(hand)[name]] == []
