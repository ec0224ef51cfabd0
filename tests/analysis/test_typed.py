"""`analyse` takes cards as text, or a position's line."""

import pytest

import rummylab as rl

INDIAN = "6h 7h 8h Kc Kd 2s 9c Jd 4d As Qh Tc 3c"
GIN = "As Ah Js Jc Tc 2h Ac Ad Qs 3h"


def analyse(typed, **given):
    return rl.analyse(typed, playouts=8, jobs=1, **given)


def test_drop_or_play_is_one_call():
    analysis = analyse(INDIAN, variant="points rummy", wild="5", players=6)
    moves = analysis.moves.set_index("move")
    assert set(moves.index) == {"drop", "draw"}  # no upcard was named, so none can be taken
    assert (moves.points["drop"], len(analysis.view.players)) == (20, 6)
    later = analyse(INDIAN, variant="indian", wild="5", discards="9h", turns=2).moves
    assert dict(zip(later.move, later.points, strict=True))["drop"] == 40
    assert "take 9h" in set(later.move)


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_a_hand_is_the_deal_and_one_card_more_has_been_drawn(name):
    rules = rl.variant(name)
    dealt = rl.position(rules, turns=0, phase="play", discards="4c").view()
    given = {"variant": name, "wild": dealt.open_joker, "discards": "4c"}
    assert analyse(str(dealt.hand), **given).view.decision == "play"
    first = analyse(dealt.hand[1:], **given).view
    assert (first.decision in ("offer", "draw"), first.has_drawn[0]) == (True, False)


def test_with_no_discard_named_the_analysis_asks_for_one():
    analysis = analyse(GIN, variant="gin")
    assert "discards=" in repr(analysis)
    assert "Name the top discard" in analysis._repr_html_()


def test_the_other_players_are_named_where_they_come_up():
    past = {"picked_up": {"Ben": "Qh"}, "threw": {"me": "Kd"}, "totals": {"Ben": 40}}
    view = analyse(GIN, variant="gin", **past).view
    assert (view.players, view.totals, str(view.start.position.threw[0])) == (
        ("me", "Ben"),
        (0, 40),
        "Kd",
    )
    view = analyse("2c 9d", variant="basic", melds={"Me": "5h 6h 7h"}, hands={"Ben": 4}).view
    assert view.counts == (2, 4)


def test_the_cards_are_mine_wherever_i_sit_and_everyone_named_has_a_seat():
    view = analyse(GIN, variant="gin", players=["Ben", "Me"], threw={"Ben": "Kd"}).view
    assert (view.players[view.seat], str(view.hand)) == ("Me", GIN)
    view = analyse(INDIAN, variant="indian", wild=5, picked_up={"Ben": "Qs", "Cy": "2d"}).view
    assert view.players == ("Me", "Ben", "Cy")


def test_an_empty_past_is_the_deal():
    moves = analyse(INDIAN, variant="indian", wild=5, picked_up={}, threw="").moves
    assert moves.set_index("move").points["drop"] == 20


def test_a_line_is_analysed_for_the_seat_whose_cards_it_gives():
    game = rl.position("gin", [GIN], discards="7h", turns=4)
    assert analyse(game.view().line).view.hand == game.view().hand
    with pytest.raises(rl.RummyError, match="does not give their cards"):
        analyse(game.view(1).line)


@pytest.mark.parametrize(
    ("typed", "given", "words"),
    [
        (GIN, {}, "variant='gin'"),
        (GIN[3:], {"variant": "gin"}, "You gave 9 cards"),
        (GIN[3:], {"variant": "basic"}, "You gave 9 cards"),
        (GIN, {"variant": "gin", "phase": "play"}, "You gave 10 cards"),
        (f"{GIN} 5c 6c", {"variant": "gin"}, "must hold 11 cards"),
        (GIN, {"variant": "gin", "discard": "7h"}, "Did you mean 'discards'"),
        (INDIAN, {"variant": "indian"}, "wild="),
        (GIN, {"variant": "oklahoma", "discards": "7h", "turns": 5}, "knock limit"),
        (rl.Game("gin"), {"turns": 3}, "only with cards"),
    ],
)
def test_no_advice_rests_on_a_card_that_was_made_up(typed, given, words):
    with pytest.raises(rl.RummyError, match=words):
        analyse(typed, **given)
