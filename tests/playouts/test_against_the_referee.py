"""A compiled playout is the same game as the referee's, and the expert is its policy."""

from collections import Counter

import numpy as np
import pytest

import rummylab as rl
from rummylab.engine.match import Match
from rummylab.engine.standings import Standings
from rummylab.playouts.packing import NET, can_play
from rummylab.playouts.runner import Runner
from rummylab.playouts.state import ENDING, ENDINGS, TURNS, WINNER
from rummylab.rules.variants import RECIPES
from tests.effort import EFFORT
from tests.engine.test_random_play import house_rules


def replays(rules, count, styles=(), key=1, blundering=False):
    """Playouts at each table size and step in turn, each checked against the referee.

    With `blundering` the nets are random, and so make moves that no trained one would.
    """
    sizes = range(rules.deal.min_players, rules.deal.max_players + 1)
    for number in range(count):
        seats, step = sizes[number % len(sizes)], 1 + number % (len(rules.contracts) or 1)
        before = Standings.start(seats)._replace(steps=(step,) * seats)
        runner = Runner.new_deals(rules, before, key, (styles * seats)[:seats])
        game = runner.load()
        if blundering:
            for name in NET:
                game[name] = np.random.default_rng(number).normal(size=game[name].shape)
            runner = Runner(rules, runner.task, key)
        result, match = runner.replayed(number, before)
        if match:
            true = match.hand.result
            assert true, "the referee's hand is over too"
            winner = None if result[WINNER] < 0 else result[WINNER]
            assert (ENDINGS[result[ENDING]], winner) == (true.ending, true.winner)
            assert (tuple(result[:seats]), result[TURNS]) == (true.points, match.hand.turn)
            yield with_dice(match.record, int(game["dice"]) - 8 * len(match.hand.events))


def with_dice(record, dice):
    """The dice settle ties and unsettle long hands, so a bot needs the playout's to match it."""
    (hand,) = record.hands
    return record._replace(hands=(hand._replace(position=hand.position._replace(dice=dice)),))


def actions(records):
    return Counter(event.move.action for record in records for event in record.hands[0].events)


@pytest.mark.parametrize(
    ("name", "count", "moves"),
    [
        ("gin", 600, "take knock defend"),
        ("oklahoma", 300, "take knock defend"),
        ("indian", 60, "take show arrange drop"),
        ("basic", 150, "take meld lay"),
        ("500", 100, "take meld lay"),
        ("ten-step", 70, "cut take buy meld lay"),
        ("twelve-step", 60, "take meld lay swap"),
        ("liverpool", 60, "cut take buy meld lay swap"),
    ],
)
def test_every_variant_replays_to_the_same_score(name, count, moves):
    records = list(replays(rl.VARIANTS[name], count))
    assert len(records) >= 0.98 * count
    assert set(moves.split()) <= set(actions(records))


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_every_style_replays_to_the_same_score(name):
    assert len(list(replays(rl.VARIANTS[name], 12, ["casual", "stubborn", "hasty"]))) >= 11


@pytest.mark.parametrize("name", RECIPES)
def test_every_recipe_replays_to_the_same_score(name):
    assert len(list(replays(rl.variant(name), 20))) >= 19


def test_random_house_rules_replay_to_the_same_score():
    records, asked = [], 0
    for seed in range(120 * EFFORT):
        rules = rl.variant(house_rules(seed), turn_limit=60)
        if can_play(rules, rules.deal.max_players):
            records, asked = records + list(replays(rules, 6, key=seed)), asked + 6
    assert len(records) >= 0.95 * asked > 450
    assert {"buy", "swap", "cut"} <= set(actions(records))
    endings = {record.hands[0].result.ending for record in records}
    assert {"out", "stock", "void", "stalled", "knock", "show"} <= endings


def test_a_call_of_rummy_and_its_gifts_replay_to_the_same_score():
    # Only a blunder allows the call: a discard that could have been laid off.
    rules = rl.variant("ten-step", contracts=["S3 S3", "S3 R4"], turn_limit=40)
    made = actions(replays(rules, 40, blundering=True))
    assert min(made["call"], made["give"]) >= 3, made
    assert actions(replays(rl.variant("500", call_discard=True), 80, blundering=True))["call"]


def same_moves(record, bot):
    """For each move of a replayed playout, whether the bot makes it too."""
    again = Match.resume(record, 1, 0)
    for event in record.hands[0].events:
        own = bot(again.hand.view(event.seat))
        yield own.action == event.move.action and set(own.cards) <= set(event.move.cards)
        again.replay(event.move, event.luck)


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_the_expert_makes_the_moves_of_the_playouts(name):
    records = replays(rl.VARIANTS[name], 14 if name == "500" else 5)  # two packs from five seats
    alike = [same for record in records for same in same_moves(record, rl.bots.expert)]
    assert sum(alike) == len(alike) > 50


def test_the_expert_makes_the_moves_of_the_playouts_once_the_pile_is_turned_over():
    rules = rl.variant("basic", max_players=2, hand_size=20)
    records = list(replays(rules, 80))
    turned = [record for record in records if Match.resume(record).hand.refills]
    assert len(turned) >= 3
    assert all(same for record in turned for same in same_moves(record, rl.bots.expert))


def test_each_playout_has_the_dice_that_exact_arithmetic_gives():
    """A product that overflows can be compiled into a constant, with no error."""

    def splitmix(number):
        for shift, times in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
            number %= 2**64
            number = (number ^ number >> shift) * times
        return number % 2**64 >> 32

    runner = Runner.new_deals(rl.VARIANTS["gin"], Standings.start(2), key=7)
    for number in range(5):
        game = runner.load()
        runner.play_loaded(number, 1)
        luck = splitmix(7 + number) << 29 ^ splitmix(7 - number - 1)
        assert game["dice"] >> 20 == splitmix((luck + 1) * 0x9E3779B97F4A7C15) >> 2


def test_the_compiled_simple_bot_plays_as_the_readable_one():
    records = list(replays(rl.VARIANTS["gin"], 60, styles=["simple"]))
    assert [all(same_moves(record, rl.bots.simple)) for record in records] == [True] * 60
