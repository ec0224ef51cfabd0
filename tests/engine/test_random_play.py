"""One suite for every variant, table size and mix of house rules."""

from collections import Counter
from random import Random

import pytest

import rummylab as rl
from rummylab.cards import without
from rummylab.engine.match import Match
from rummylab.engine.moves import Move, read_move
from rummylab.engine.seats import read_players
from rummylab.optimiser import cards_missing, least_score
from rummylab.rules import SETTINGS
from rummylab.rules.settings import OneOf, flag
from rummylab.rules.variants import RECIPES
from tests.effort import EFFORT
from tests.engine.hidden import cards_of, rearranged

NUMBERS = {
    "packs": [1, 2, 3],
    "jokers_per_pack": [0, 1, 2],
    "hand_size": [5, 7, 13],
    "cut_bonus": [0, 30],
    "cut_error": [0, 1],
    "min_run": [3, 4],
    "min_set": [3, 4],
    "max_set": [3, 5, None],
    "wild_ranks": ["", "2", "7K"],
    "buys": [0, 1, 5, None],
    "penalty_cards": [2, 3],
    "opening_meld": [15, 30],
    "blind_bonus": [25],
    "pure_blind_bonus": [50],
    "melds_per_turn": [1, 2, None],
    "contracts": [["S3"], ["R4", "S3 S3"], ["R4 R4"], ["S2 R4", "S2 S2"]],
    "knock_limit": [0, 30, 60],
    "runs_needed": [0, 1, 3],
    "cap": [None, 30],
    "pip_value": [5],
    "deals": [2],
    "pool_limit": [41, 101, 201],
}


def house_rules(seed):
    """A variant with many settings changed at random."""
    rng = Random(seed)
    rules = rl.variant(rng.choice([*rl.VARIANTS, *RECIPES]))
    for name in rng.sample(list(SETTINGS), 30):
        read = SETTINGS[name].read
        values = read.choices if isinstance(read, OneOf) else NUMBERS.get(name)
        if values := [not rules.settings[name]] if read is flag else values:
            try:
                rules = rl.variant(rules, **{name: rng.choice(values)})
            except rl.RulesError:
                continue
    return rules


def pick(view, rng):
    """A random move, leaning toward those that bring a game to its rarer corners."""
    options = view.options()
    assert options, "a legal move always exists"
    rare = [
        move for move in options if move.action not in ("discard", "drop", "draw", "pass", "take")
    ]
    if rare and rng.random() < 0.8:
        return rng.choice(rare)
    discards = [move for move in options if move.action == "discard"]
    rules, contract = view.rules, None if view.down[view.seat] else view.contract
    if discards and rules.finish.ending == "show" and rng.random() < 0.01:
        return Move("show", discards[0].card)  # almost surely a wrong one
    if discards and (contract or (rules.finish.ending != "out" and view.hand_number % 3 != 2)):

        def distance(move):
            kept = without(view.hand, [move.card])
            return cards_missing(kept, rules, contract) if contract else least_score(kept, rules)

        return min(rng.sample(discards, min(3 if contract else 6, len(discards))), key=distance)
    staying = [move for move in options if move.action != "drop" or rng.random() < 0.1]
    return rng.choice(staying)


def play_and_check(rules, players, seed, tmp_path):
    rng = Random(seed)
    match = Match(rules, read_players(players, rules), seed)
    game = rl.Game.from_match(match)
    while not game.over:
        view = game.view()
        pack = rules.pack(players, view.packs - rules.packs(players))
        assert cards_of(match.hand) == Counter(pack)
        move = pick(view, rng)
        assert read_move(str(move)) == move
        if rng.random() < 0.02:
            seat = rng.randrange(players)
            assert rearranged(game, seat, rng).view(seat) == game.view(seat)
            before, twin = game.record, game.copy()
            twin.play(move)
            after = twin.record
            assert (game.record, game.view()) == (before, view)
            twin.undo()
            assert (twin.record, twin.view()) == (before, view)
            game.play(str(move))
            assert game.record == after
        else:
            game.play(move)
    assert game.options() == []
    assert game.winners
    game.log.save(tmp_path / "game.jsonl")
    assert rl.read_log(tmp_path / "game.jsonl").records == (game.record,)
    (tmp_path / "game.jsonl").unlink()  # or the next game would keep it beside its own
    return game


def corners(game):
    """The actions, notes and endings that a game came to."""
    found = {result.ending for result in game.results}
    for hand in game.record.hands:
        for event in hand.events:
            deep = event.move.action == "take" and event.move.number
            found |= {"deep draw" if deep else event.move.action, str(event.outcome)}
    return found


CONTRACT_CORNERS = {"meld", "lay", "out"}
CORNERS = {
    "basic": {"meld", "lay", "out", "discards turned over"},
    "indian": {"drop", "show", "wrong show", "arrange", "discards shuffled"},
    "ten-step": CONTRACT_CORNERS | {"cut", "buy", "call", "give", "discards shuffled", "replayed"},
    "twelve-step": CONTRACT_CORNERS | {"swap"},
    "liverpool": CONTRACT_CORNERS | {"cut", "buy", "swap"},
    "gin": {"knock", "defend", "void"},
    "oklahoma": {"knock", "defend"},
    "500": {"meld", "lay", "deep draw", "out"},
}


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_every_variant_at_its_smallest_and_largest_table(name, tmp_path):
    rules = rl.variant(name, turn_limit=90, hand_limit=3)
    tables = sorted({rules.deal.min_players, rules.deal.max_players})
    reached, games = set(), 0
    # Play on until the variant's own corners have been reached, so that no seed has to be lucky.
    while games < len(tables) or not CORNERS[name] <= reached:
        assert games < 20, f"never reached: {CORNERS[name] - reached}"
        reached |= corners(play_and_check(rules, tables[games % len(tables)], games, tmp_path))
        games += 1


@pytest.mark.parametrize("seed", range(28 * EFFORT))
def test_random_mixes_of_house_rules(seed, tmp_path):
    rules = rl.variant(house_rules(seed), turn_limit=50, hand_limit=2)
    players = Random(seed).randint(rules.deal.min_players, rules.deal.max_players)
    play_and_check(rules, players, seed, tmp_path)


@pytest.mark.parametrize(
    ("name", "house", "corner"),
    [
        ("kalooki", {}, "lay"),
        ("500", {"opening_meld": 30}, "deep draw"),
        ("500", {"call_discard": True}, "call"),
        ("500", {"ace": "round"}, "lay"),
        ("pool-61", {"deal_show": True}, "rejoin"),
        ("hollywood", {"target": 20}, "knock"),
        ("shanghai", {"buys": None, "penalty_cards": 2, "buy_when_down": False}, "meld"),
        ("ten-step", {"contracts": ["S2 S2", "S2 R4"], "ace": "round"}, "lay"),
    ],
)
def test_house_rules_that_random_mixes_seldom_reach(name, house, corner, tmp_path):
    rules = rl.variant(name, turn_limit=60, hand_limit=3, **house)
    players = min(4, rules.deal.max_players)
    games = (play_and_check(rules, players, seed, tmp_path) for seed in range(10))
    assert any(corner in corners(game) for game in games)


def test_a_ninth_variant_is_settings_alone(tmp_path):
    kalooki = rl.variant(
        "basic",
        title="Kitchen Kalooki",
        packs=2,
        jokers_per_pack=1,
        hand_size=9,
        ace="high",
        ace_value=11,
        wild_value=25,
        melds_per_turn=None,
        free_wilds="run",
        last_card="discard",
        score_by="penalties",
        pool_limit=60,
    )
    game = play_and_check(kalooki, 3, seed=1, tmp_path=tmp_path)
    assert game.rules.name == "Kitchen Kalooki"
    assert {result.ending for result in game.results} == {"out"}
    assert sorted(total >= 60 for total in game.totals.values()) == [False, True, True]


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_a_refused_move_changes_nothing(name):
    rng = Random(3)
    game = rl.Game(name, seed=3)
    verbs = "cut draw take pass buy drop meld lay swap discard call give knock defend show arrange"
    verbs += " rejoin"
    refused = 0
    for _ in range(60):
        view, record = game.view(), game.record
        for _ in range(15):
            pool = [
                *map(str, view.hand),
                "Ks",
                "X",
                "/",
                "on",
                "1",
                "2",
                ":",
                "low",
                "X=5h",
                "run",
                "?",
            ]
            text = " ".join([rng.choice(verbs.split()), *rng.sample(pool, rng.randrange(5))])
            try:
                if game.check(text):
                    continue
            except rl.CardError:
                pass
            with pytest.raises(rl.RummyError, match=r"\.$"):
                game.play(text)
            refused += 1
            assert (game.view(), game.record) == (view, record)
        game.play(rng.choice([move for move in game.options() if move.action != "drop"]))
    assert refused > 500
