import pytest

from tests.engine.scenes import asked, at, holds, idle_turn, outcome, play, refused

MELDS = "Js Qs Ks Td Tc Th 4h 5h 6h"
FORTY = "2c 3c 4c 7d 8d 9d Kd Qc Jh Kh"  # deadwood 40, and nothing to lay off
FIVE = "2c 3c 4c 7d 8d 9d As Ad Ah 5s"  # deadwood 5


def holding(last, defender=FORTY, name="gin", **options):
    """Seat 0 has three melds, one more card, and the K♣ to let go."""
    return at(name, f"{MELDS} {last} Kc", defender, **options)


def knocked(*cards, **options):
    return play(holding(*cards, **options), "knock Kc", "defend")


def test_the_upcard_is_offered_to_the_non_dealer_and_then_the_dealer():
    game = at("gin", phase="deal", discards="7h")
    assert (game.view().dealer, asked(game)) == (1, (0, "offer"))
    refused(game, "draw", "take it or pass")
    assert asked(play(game, "pass")) == (1, "offer")
    play(game, "take 7h", f"discard {game.view(1).hand[0]}")
    assert asked(game) == (0, "draw")
    assert game.check("take")


def test_if_both_pass_the_non_dealer_draws_from_the_stock():
    game = play(at("gin", phase="deal"), "pass", "pass")
    refused(game, "take", "draw from the stock")
    assert asked(play(game, "draw")) == (0, "play")
    assert asked(at("gin", phase="deal", offer_upcard=False)) == (0, "draw")


def test_a_knock_needs_deadwood_of_ten_or_less():
    assert holding("Qd").check("knock Kc")
    game = at("gin", "Js Qs Ks Td Tc Th 4h 5h 4d 2s Kc")
    refused(game, "knock Kc", "10 or less, and this leaves 15", "knock_limit")
    refused(holding("8c", knock_limit=7), "knock Kc", "7 or less", "knock_limit")
    assert at("gin", "Js Qs Ks Td Tc Th 4h 5h 4d 2s Kc", knock_limit=15).check("knock Kc")


def test_the_card_just_taken_is_no_discard_for_a_knock():
    game = play(at("gin", MELDS + " 2d", discards="Kc"), "take")
    refused(game, "knock Kc", "You took K♣")


def test_melds_are_chosen_after_the_discard():
    game = at("gin", "2s 4c 5c 6c 3d 4d 5d 6d 3h 5h 6h")
    assert str(play(game, game.options()[0]).view().history[-1].outcome) == "deadwood 10"


def test_the_knocker_chooses_which_melds_to_show():
    game = at("gin", "Js Qs Ks Td Tc Th 4h 5h 6h 7h Kc", "2c 3c 4c 7d 8d 9d Kd Qc Jh 8h")
    play(game, "knock Kc: Js Qs Ks / Td Tc Th / 4h 5h 6h", "defend")
    assert outcome(game) == ("knock", (38 - 7, 0))


def test_the_knocker_scores_the_difference():
    assert outcome(knocked("8c")) == ("knock", (32, 0))


def test_lay_offs_chain_and_find_the_right_meld():
    game = knocked("8c", "Ts 9s 3h 2h Ah 2c 3c 4c Kd Qc")
    assert outcome(game) == ("knock", (20 - 8, 0))


def test_breaking_ones_own_meld_can_be_right():
    game = knocked("2d", "7h 7c 7d 8h 9h 5c 6c 5d 6d Kd")
    assert game.results[0].shown[1].score == 10


def test_the_defender_is_scored_as_played():
    game = play(holding("8c", "Ts 9s 3h 2h Ah 2c 3c 4c Kd Qc"), "knock Kc")
    refused(game, "defend Kd on 1", "does not")
    assert outcome(play(game, "defend 2c 3c 4c")) == ("knock", (45 - 8, 0))


def test_a_defender_who_names_only_lay_offs_still_melds():
    game = holding("8c", "Ts 9s 3h 2h Ah 2c 3c 4c Kd Qc")
    play(game, "knock Kc: Js Qs Ks / Td Tc Th / 4h 5h 6h", "defend Ts on 1")
    assert game.results[0].shown[1].score == 29


def test_gin_scores_25_and_allows_no_lay_offs():
    game = play(holding("7h", "Ts 2c 3c 4c 7d 8d 9d As Ad Ah"), "knock Kc")
    refused(game, "defend Ts on 1", "against gin")
    assert outcome(play(game, "defend")) == ("gin", (35, 0))
    assert outcome(knocked("7h", gin_bonus=20)) == ("gin", (60, 0))


def test_nothing_is_laid_off_against_a_gin_whose_odd_card_is_worth_nothing():
    game = knocked("Ac", "Ts 2c 3c 4c 7d 8d 9d 2s 2d 2h", ace_value=0)
    assert outcome(game) == ("gin", (35, 0))


def test_gin_cannot_be_undercut():
    assert outcome(knocked("7h", "2c 3c 4c 5c 7d 8d 9d As Ad Ah")) == ("gin", (25, 0))


def test_a_lower_or_level_defender_undercuts():
    assert outcome(knocked("8c", FIVE)) == ("undercut", (0, 28))
    assert outcome(knocked("5d", FIVE)) == ("undercut", (0, 25))
    assert outcome(knocked("8c", FIVE, undercut_bonus=10)) == ("undercut", (0, 13))
    assert outcome(knocked("5d", FIVE, tie_undercuts=False)) == ("tie", (0, 0))


def test_house_big_gin():
    hand = MELDS + " 7h 8h"
    refused(at("gin", hand, FORTY), "knock", "needs a discard", "big_gin")
    refused(holding("7h", big_gin=True), "knock", "melds every card", "big_gin")
    game = play(at("gin", hand, FORTY, big_gin=True), "knock", "defend")
    assert outcome(game) == ("big gin", (71, 0))
    game = play(at("gin", hand, FORTY, big_gin_bonus=50), "knock", "defend")
    assert outcome(game) == ("big gin", (90, 0))


def test_two_cards_left_void_the_hand_and_the_same_dealer_deals():
    game = idle_turn(at("gin", stock_size=4))
    assert not game.results
    assert (outcome(idle_turn(game)), game.view().dealer) == (("void", (0, 0)), 1)
    assert not idle_turn(at("gin", stock_size=3, dead_stock=0)).results


def test_a_knock_stands_with_two_cards_left():
    assert outcome(knocked("8c", stock_size=2))[0] == "knock"


def test_the_match_bonuses_are_added_once_100_is_reached():
    assert not knocked("8c", totals=[67, 10]).over
    assert list(knocked("8c", totals=[68, 10]).totals.values()) == [100 + 100 + 25, 10]
    assert list(knocked("8c", totals=[68, 0]).totals.values()) == [100 + 200 + 25, 0]
    house = {"game_bonus": 50, "shutout_bonus": 70, "hand_bonus": 20}
    assert knocked("8c", totals=[68, 10], **house).totals["Player 1"] == 170
    assert knocked("8c", totals=[68, 0], **house).totals["Player 1"] == 190


def test_an_undercut_that_reaches_100_wins_for_the_undercutter():
    game = knocked("8c", FIVE, totals=[99, 72])
    assert (game.winners, game.totals) == (("Player 2",), {"Player 1": 99, "Player 2": 225})


def test_house_who_deals_next():
    dealers = [knocked("8c", next_dealer=rule).view().dealer for rule in ("winner", "loser")]
    assert (knocked("8c", FIVE).view().dealer, dealers) == (0, [0, 1])


def test_the_knocker_sees_nothing_of_the_defenders_hand():
    game, twin = (play(holding("8c", hand), "knock Kc") for hand in (FORTY, FIVE))
    assert game.view(0) == twin.view(0)
    assert holds(game, 0, "8c")


def test_oklahomas_first_upcard_is_the_knock_limit():
    assert holding("6c", name="oklahoma", discards="6d 2d").check("knock Kc")
    game = holding("7c", name="oklahoma", discards="6d Qd")
    refused(game, "knock Kc", "6 or less", "upcard_sets_limit")
    assert holding("7c", name="oklahoma", discards="6d", upcard_sets_limit=False).check("knock Kc")
    assert at("oklahoma", discards="Qd").view().knock_limit == 10


def test_oklahomas_upcard_stays_first_when_the_stock_is_buried():
    for seed in range(3):
        view = at("oklahoma", discards="6s Qd", stock_size=5, seed=seed).view()
        assert (view.knock_limit, view.doubled, str(view.top), view.stock) == (6, True, "Qd", 5)


def test_an_ace_upcard_means_gin_only():
    game = holding("Ac", name="oklahoma", discards="Ad")
    refused(game, "knock Kc", "needs gin", "upcard_sets_limit")
    assert holding("7h", name="oklahoma", discards="Ad").check("knock Kc")
    assert holding("Ac", name="oklahoma", discards="Ad", ace_upcard_limit=1).check("knock Kc")


@pytest.mark.parametrize(
    ("defender", "options", "points"),
    [
        (FORTY, {"discards": "8s"}, (64, 0)),
        (FIVE, {"discards": "8s"}, (0, 56)),
        (FORTY, {"discards": "8h 8s"}, (32, 0)),
        (FORTY, {"discards": "8s", "spade_doubles": False}, (32, 0)),
    ],
)
def test_a_spade_upcard_doubles_the_hand(defender, options, points):
    assert outcome(knocked("8c", defender, name="oklahoma", **options))[1] == points


def test_oklahoma_is_played_to_150():
    overs = [knocked("8c", name="oklahoma", discards="8h", totals=[n, 0]).over for n in (117, 118)]
    assert overs == [False, True]
