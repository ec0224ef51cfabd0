import re
from html import unescape
from math import inf

import pandas as pd
import pytest

import rummylab as rl
from rummylab.engine.moves import DISCARDS, PASS, REJOIN


def weighed(move, loss=0.0, reach=0.0, wins_match=0.5):
    from rummylab.analysis.moves.weighing import Weighed

    lead, losses = 5 - loss, (loss, loss - reach, loss + reach)
    span = lead, lead - 1, lead + 1
    return Weighed(move, 0, *span, *losses, 0.61, wins_match, 100, *span, 0, 0, 0)


def drawn(view, *figures):
    """The picture of an analysis with these figures, so that no test rests on the expert's play."""
    from rummylab.analysis.coach import Why
    from rummylab.analysis.moves.analysis import Analysis
    from rummylab.analysis.play_out import Playouts

    analysis = Analysis(view, figures, Playouts(view, [rl.bots.expert] * len(view.players), 0))
    analysis.why = lambda: Why(view, figures[0].move, None, "Do so.")
    analysis.holdings = pd.DataFrame(columns=["seat", "card", "chance"])
    return analysis._repr_html_()


def words(html):
    return " ".join(unescape(re.sub("<.*?>", " ", html)).split())


def alts(html):
    return [unescape(alt) for alt in re.findall(r'alt="(.*?)"', html)]


@pytest.fixture
def view():
    return rl.Game("gin", seed=1).view()


@pytest.mark.parametrize(("reach", "close"), [(0.5, False), (2.5, True), (inf, True)])
def test_it_is_too_close_to_call_when_the_gaps_interval_holds_zero(view, reach, close):
    html = drawn(view, weighed(DISCARDS[0]), weighed(DISCARDS[1], 2, reach))
    assert ("too close to call" in words(html)) == close
    assert any(alt.startswith("2.0 points behind the best, ±") for alt in alts(html))


def test_all_moves_are_there_and_those_that_break_a_meld_are_folded_away():
    hand = "5s 6s 7s Kc Kd Kh 2d 9c Jh 4h Qs"
    view = rl.position("gin", [hand], phase="play").view()
    moves = [DISCARDS[rl.Card(card)] for card in ["Qs", *hand.split()[:-1]]]
    html = drawn(view, *(weighed(move, n, 0.5) for n, move in enumerate(moves)))
    row = r"Discard (\S+) \S+ \S+ 61% 50% (?:best|\S+ ±)"
    shown, folded = (re.findall(row, words(part)) for part in html.split("6 more moves"))
    assert shown == ["Q♠", "2♦", "9♣", "J♥", "4♥"]
    assert folded == ["5♠", "6♠", "7♠", "K♣", "K♦", "K♥"]


def test_a_rejoin_is_drawn_by_the_chance_of_the_match(view):
    html = drawn(
        view._replace(decision="rejoin"), weighed(REJOIN, 0, 0, 0.2), weighed(PASS, 0, 0, 0)
    )
    assert alts(html) == ["20% to win the match", "0% to win the match"]
    assert "Stay out" in html


def test_each_other_seat_has_a_map_with_the_cards_that_it_took_marked():
    game = rl.Game("indian", ["<b>$a$", *"BCDEF"], seed=1)
    while game.view().mover != 0 or game.view().decision != "draw":
        game.play(rl.bots.simple(game.view()))
    taken = game.view().top
    game.play("take")
    game.play(next(move for move in game.view().options() if move.action == "discard"))
    analysis = rl.analyse(game, playouts=12)
    html = analysis._repr_html_()
    maps = [alt for alt in alts(html) if alt.startswith("The likeliest cards of")]
    assert len(maps) == 5
    assert maps[0].startswith(f"The likeliest cards of <b>$a$: {taken.name} for certain")
    assert "<b>$a$" not in re.sub('alt=".*?"', "", html)
    assert words(analysis.reason) in words(html)


@pytest.mark.parametrize("variant", ["gin", "500", "ten-step"])
def test_every_kind_of_move_is_drawn_with_only_what_an_untrusted_notebook_keeps(variant):
    game, seen = rl.Game(variant, seed=2), set()
    while not game.results:
        view, move = game.view(), rl.bots.simple(game.view())
        if move.action not in seen:
            seen.add(move.action)
            html = rl.analyse(view, playouts=12)._repr_html_()
            assert not re.search(r"<svg|<style|var\(|transform:|class=", html)
            assert len([alt for alt in alts(html) if alt]) == html.count("<img")
        game.play(move)
    assert len(seen) >= 4
