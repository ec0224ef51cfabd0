"""Any position that is accepted saves, and reads back the same."""

from random import Random

import pytest

import rummylab as rl
from rummylab.melds.groups import readings
from rummylab.melds.meld import Group
from tests.engine.test_random_play import house_rules


def reads_back(game, tmp_path):
    (tmp_path / "game.jsonl").unlink(missing_ok=True)
    game.log.save(tmp_path / "game.jsonl")
    return rl.read_log(tmp_path / "game.jsonl").records == (game.record,)


@pytest.mark.parametrize("seed", range(8))
def test_an_open_joker_left_to_chance_spares_the_given_melds(seed, tmp_path):
    rules, melds = rl.variant("ten-step", open_joker=True), ["7s 8s 9s Ts", "Kc Kd X"]
    game = rl.position(rules, [None] * 4, melds=melds, seed=seed)
    assert list(map(repr, game.view().melds)) == ["7s 8s 9s Ts", "Kc Kd X=K"]
    assert reads_back(game, tmp_path)


def some_meld(rules, rng):
    """A run or a set with wild cards strewn in it, read in any of the ways that it could be."""
    rank, suit, size = rng.randrange(13), rng.randrange(4), rng.randint(2, 5)
    run = [13 * suit + (rank + n) % 13 for n in range(size)]
    cards = rng.choice([run, [13 * (n % 4) + rank for n in range(size)]])
    wilds = [card for card in rules.pack(2) if rules.wild[card]]
    cards = [rng.choice(wilds) if wilds and rng.random() < 0.4 else rl.Card(n) for n in cards]
    found = readings(Group(tuple(cards)), rules)
    return [rng.choice(found)] if found and rules.finish.ending == "out" else []


@pytest.mark.parametrize("seed", range(12))
def test_any_position_that_is_accepted_reads_back(seed, tmp_path):
    rng, rules, accepted = Random(seed), house_rules(seed), 0
    for _ in range(40):
        players = rng.randint(rules.deal.min_players, rules.deal.max_players)
        wild = rng.choice([None, "7", "X"]) if rules.deal.open_joker else None
        choices = {
            "melds": [some_meld(rules.with_wild(wild), rng) for _ in range(players)],
            "phase": rng.choice(["deal", "draw", "play"]),
            "step": rng.randint(1, 2) if rules.contracts else None,
            "buys_left": rng.randint(0, 1),
            "totals": [rng.randint(-20, 120) for _ in range(players)],
            "stock_size": rng.randint(0, 3),
            "discards": rng.choice(["", "2c", "Ks 2c"]),
            "turn": rng.randrange(players),
        }
        given = {name: value for name, value in choices.items() if rng.random() < 0.6}
        try:
            game = rl.position(rules, [None] * players, wild=wild, seed=rng.randrange(99), **given)
        except rl.RummyError:
            continue
        assert reads_back(game, tmp_path), given
        accepted += 1
    assert accepted
