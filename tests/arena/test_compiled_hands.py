"""A simulation of simple bots gives the engine's own record, whichever route it takes."""

from collections import Counter
from random import Random

import pytest

import rummylab as rl
from rummylab.engine.hand import Hand
from rummylab.engine.match import Match
from tests.effort import EFFORT
from tests.engine.test_random_play import house_rules


def move_by_move(rules, players, seed, hands):
    game = rl.Game(rules, players, seed)
    while not game.over and game.view().hand_number <= hands:
        game.play(rl.bots.simple(game.view()))
    return game.record.hands[:hands]


@pytest.fixture
def routes(monkeypatch):
    """How many hands were compiled (True), and how many were left to the engine."""
    from rummylab.arena import simple_hands

    taken, play_hand = Counter(), simple_hands.play_hand

    def counted(match):
        taken[compiled := play_hand(match)] += 1
        return compiled

    monkeypatch.setattr(simple_hands, "play_hand", counted)
    return taken


def check(rules, seats, seed, hands):
    record = rl.simulate(rules, ["simple"] * seats, hands=hands, seed=seed).records[0]
    expected = move_by_move(rules, record.players, seed, len(record.hands))
    assert record.hands == expected
    assert repr(record.hands) == repr(expected)  # a tuple equals Cards, but prints otherwise
    assert Match.resume(record).record == record
    return record


@pytest.mark.parametrize(
    ("name", "seats", "seeds", "hands"),
    [
        ("gin", 2, 6, 8),
        ("oklahoma", 2, 4, 8),
        ("hollywood", 2, 2, 15),
        ("round-the-corner", 2, 3, 8),
        ("indian", 2, 25, 1),
        ("indian", 4, 10, 1),
    ],
)
def test_the_usual_games_are_compiled_and_give_the_engines_record(
    name, seats, seeds, hands, routes
):
    for seed in range(seeds):
        check(rl.variant(name), seats, seed, hands)
    assert routes[True] > 4 * routes[False]


def test_a_pool_goes_on_through_rejoins_and_empty_seats(routes):
    records = [check(rl.variant("pool-61"), 4, seed, 8) for seed in range(4)]
    assert any(record.standings.rejoins for record in records)
    assert any(not all(hand.before.playing) for record in records for hand in record.hands)
    assert routes[True] > routes[False] > 0


def test_random_house_rules_give_the_engines_record(routes):
    for seed in range(60 * EFFORT):
        rules = rl.variant(house_rules(seed), turn_limit=40)
        if rules.finish.ending != "out":
            seats = Random(seed).randint(rules.deal.min_players, min(rules.deal.max_players, 3))
            check(rules, seats, seed, 2)
    assert routes[True] > 10 and routes[False] > 2


def test_a_compiled_hand_has_no_work_left_for_later(monkeypatch, routes):
    monkeypatch.delattr(Hand, "play")
    log = rl.simulate("gin", hands=3, seed=1)
    assert {type(hand.events) for hand in log.records[0].hands} == {tuple}
    assert list(log.moves["action"]).count("knock") == routes[True] == 3
