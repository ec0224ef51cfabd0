"""The report card. benchmarks/report.py has the same evidence at full size."""

import re

import numpy as np
import pandas as pd
import pytest

import rummylab as rl
from rummylab.analysis.moves.standard import SHARES
from rummylab.analysis.report.costs import costs_in_a_hand
from rummylab.analysis.report.rates import change_between, grade_of, rate_of
from rummylab.analysis.review.habits import habit_of
from rummylab.analysis.review.verdicts import judge_move
from rummylab.engine.referee import judge
from tests.engine.scenes import at, play


@pytest.fixture(autouse=True)
def glance(monkeypatch):
    """Few playouts."""
    monkeypatch.setattr("rummylab.analysis.moves.standard.SHARES", dict.fromkeys(SHARES, 0.03))
    monkeypatch.setattr("rummylab.analysis.report.card.EXAMPLES", 1)
    monkeypatch.setattr("rummylab.analysis.report.luck.OTHER_OUTCOMES", 3)


def against_the_expert(bot, variant, hands):
    return rl.report(rl.simulate(variant, [bot, "expert"], hands=hands, seed=1), 0)


def test_the_three_bots_come_in_their_order():
    cards = [against_the_expert(bot, "gin", 4) for bot in ("expert", "simple", "random")]
    expert, simple, random = (card.error_rate for card in cards)
    assert 0 <= expert < simple < random
    assert [card.grade for card in cards] == ["expert", "simple", "random"]


def test_a_planted_leak_is_named_with_its_cost_and_examples():
    def drops_in_its_second_turn(view):
        return "drop" if view.has_drawn[view.seat] and view.check("drop") else rl.bots.expert(view)

    log = rl.simulate("indian", [drops_in_its_second_turn, "expert"], hands=4, seed=1)
    card = rl.report(log, 0)
    top, worst = card.leaks.iloc[0], card.examples.iloc[0]
    assert (top.kind, worst.kind, worst.move) == ("dropping", "dropping", "drop")
    assert top.low <= top.cost <= top.high and "drop instead of" in top.worst
    assert repr(card).splitlines()[1].startswith("You drop hands that are worth playing: about")
    assert "kind=&#x27;hasty drops&#x27;" in card._repr_html_()
    assert (
        rl.drill(log, 0, kind="hasty drops", file=None).left
        >= (card.examples.habit == "hasty drops").sum()
        > 0
    )
    assert top.cost == pytest.approx(card.decisions.query("kind == 'dropping'").loss.sum() / 4)


def test_a_habit_has_one_figure_on_the_page_and_no_decision_is_charted_twice():
    card = against_the_expert("random", "gin", 2)
    page, shares = card._repr_html_(), card.shares
    told = [re.match(r"(.+): about ([\d.]+) points", words).groups() for words in card.habits.words]
    assert told and all(f"{habit}: {cost} points a hand" in page for habit, cost in told[:3])
    assert shares.decisions.sum() == len(card.decisions)
    assert not shares.share.str.contains("feeding", case=False).any()


def test_a_knock_with_the_wrong_card_is_neither_early_nor_late():
    view = at("gin", "Ks Kc Kd 5s 6s 7s 9c Tc Jc 2d 9h", None, phase="play").view()
    played, advised, waits = (judge(view, m) for m in ("knock 9h", "knock 2d", "discard 9h"))
    found = judge_move(view, played)
    assert "knocks" not in str(habit_of(found._replace(advised=advised)))
    assert habit_of(found._replace(advised=waits)) == "early knocks"


def test_a_chance_that_the_expert_keeps_missing_is_charged_once_a_hand(monkeypatch):
    view = at("gin", "Ks Kc Kd 5s 6s 7s 9c Tc Qc 4h", None, discards="2d Jc", seed=1).view()
    missed = [(view, judge(view, "draw"))] * 3
    first, *later = (losses[0] for _, losses in costs_in_a_hand(missed))
    assert first > 3 and later == [first, first]  # the expert takes the card, so each is a slip
    monkeypatch.setattr("rummylab.analysis.report.costs.YARDSTICKS", {"expert": lambda _: "draw"})
    monkeypatch.setattr("rummylab.analysis.report.costs.usual_move", lambda _: missed[0][1])
    assert [losses for _, losses in costs_in_a_hand(missed)] == [[first] * 2, [0, 0], [0, 0]]


def test_noise_between_equal_moves_adds_up_to_no_loss():
    # Swapping diamonds and hearts changes nothing, so the two kings are exactly as good.
    hand, losses = "2c 3c 4c 5c 5s 6s 7s 8s 9s Kd Kh", []
    gin_only = rl.variant("gin", knock_limit=0)
    for seed in range(20):
        view = at(gin_only, hand, None, phase="play", discards="As", seed=seed).view()
        for king in "Kd", "Kh":
            losses.append(next(costs_in_a_hand([(view, judge(view, f"discard {king}"))]))[1][0])
    noise = np.std(losses)
    assert noise > 0.1 and abs(np.mean(losses)) < 3 * noise / np.sqrt(len(losses))
    assert min(losses) < -noise


def skewed_decisions(rng, hands):
    """Their true rate is 0.5: a rare blunder, worse in some hands, under the playouts' noise."""
    hand = np.repeat(np.arange(hands), rng.integers(3, 20, hands))
    blunders = (rng.random(len(hand)) < 0.1) * rng.exponential(5, hands)[hand]
    return pd.DataFrame({"match": 1, "hand": hand, "loss": rng.normal(blunders, 1), "random": 5})


@pytest.mark.parametrize("hands", [4, 25])
def test_the_interval_covers_the_true_rate(hands):
    rng = np.random.default_rng(1)
    rates = [rate_of(skewed_decisions(rng, hands)) for _ in range(100)]
    assert np.mean([low <= 0.5 <= high for _, low, high in rates]) >= 0.9
    assert np.median([high for _, _, high in rates]) < 0.5 + 7 / np.sqrt(hands)


def test_a_change_is_told_from_chance():
    rng = np.random.default_rng(1)
    earlier, later = skewed_decisions(rng, 200), skewed_decisions(rng, 200)
    assert change_between(earlier, later).low < 0 < change_between(earlier, later).high
    assert change_between(earlier, later.assign(loss=later.loss / 10)).high < 0


def test_a_higher_error_rate_never_gets_a_better_grade():
    bots = {"expert": 0.1, "simple": 0.5, "random": 4.5}
    grades = [grade_of(rate, bots) for rate in (0, 0.3, 0.5, 1.5, 9)]
    assert grades == ["expert", "above simple", "simple", "below simple", "random"]
    assert grade_of(0, bots | {"simple": 0.0}) == "expert"


def test_luck_averages_zero_and_steadies_the_result():
    card = rl.report(rl.simulate("gin", ["expert"] * 2, hands=20, seed=1), 0)
    hands = card.hands
    assert abs(card.luck) < 3 * hands.luck.sem()
    assert hands.adjusted.std() < 0.98 * hands.result.std()
    assert card.adjusted == pytest.approx(card.result - card.luck)


def test_players_who_make_little_of_their_luck_have_little_taken_off():
    from rummylab.analysis.report.luck import share_scored

    lucks = np.random.default_rng(1).normal(0, 30, 200)
    assert share_scored(lucks, lucks / 5 - 10) == pytest.approx(0.2, abs=0.02)
    assert 0 < share_scored(lucks[:2], -lucks[:2]) < share_scored(lucks[:1], lucks[:1])


def test_the_card_that_makes_gin_is_luck_for_one_and_bad_luck_for_the_other():
    game = at("gin", "Ks Kc Kd 5s 6s 7s 9c Tc Jc 2h", "2c 4d 6h 8d Th Js 3h Ad 9s 7d", stock="Kh")
    play(game, "draw", "knock 2h", "defend")
    mine, theirs = (rl.report(game, seat).hands.iloc[0] for seat in (0, 1))
    assert mine.luck_draws > 0 > theirs.luck_others and mine.luck_deal == theirs.luck_draws == 0


def followed(log, seat=0):
    mine = rl.follow()
    mine.paste(log.lines(seat, 1, 1))
    return mine


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_a_followed_hand_has_only_the_luck_of_its_deal(name):
    log = rl.simulate(name, hands=1, seed=2)
    card, whole = rl.report(followed(log), 0), log.hands.query("match == 1 and hand == 1")
    hand, gap = card.hands.iloc[0], whole.points.iloc[0] - whole.points.iloc[1:].mean()
    assert hand.result == (-gap if rl.variant(name).lowest_wins else gap)
    assert hand.luck == hand.luck_deal != 0 and hand[["luck_draws", "luck_others"]].isna().all()


def test_the_page_has_the_trend_and_says_what_is_not_known():
    logs = [rl.simulate("gin", hands=1, seed=seed) for seed in (1, 2)]
    card = rl.report(followed(logs[0]).log + logs[1], 0)
    page = card._repr_html_()
    assert card.trend["match"].tolist() == [1, 2] and page.count('<img src="data:image/png') == 2
    assert (
        "adjusted result" in page
        and "only the deal's luck" in repr(card)
        and "followed" in repr(card)
    )
    assert card.error_interval[0] <= card.error_rate <= card.error_interval[1]


def test_a_game_with_no_moves_has_an_empty_report():
    card = rl.report(rl.Game("gin", ["<i>Me", "You"]), "<i>Me")
    assert card.grade is None and np.isnan(card.error_rate) and card.leaks.empty
    assert "no decisions" in repr(card) and "<i>" not in card._repr_html_()
    with pytest.raises(rl.RummyError, match="Mee"):
        rl.report(rl.Game("gin", ["Me", "You"]), "Mee")
