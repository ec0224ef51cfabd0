"""Hints and the expert at a table."""

import pytest

import rummylab as rl
from rummylab.bots import advise, simple
from rummylab.engine.knowledge import Decision
from tests.ui.sitter import Sitter


def sit(bots="simple"):
    game = rl.position("gin", ["Ks Kc Kd 5s 6s 7s 9c 9d 4h 2d Qh", None], seed=1)
    return Sitter(rl.play(game, bots=[bots]), paced=True)


def test_a_hint_gives_the_advice_and_offers_to_play_it():
    sitter = sit()
    sitter.press("hint")
    assert advise(sitter.table.game.view()).reason in sitter.notices
    assert "play-hint" in sitter.offered


def test_python_finds_a_person_to_move_when_the_expert_plays_first():
    assert rl.play(rl.position("basic", players=["expert", "You"], seed=1)).game.decider == 1


def test_the_table_says_how_the_expert_plays_under_rules_that_are_not_compiled():
    for jokers, bot, told in (2, "expert", True), (2, "simple", False), (0, "expert", False):
        table = rl.play(rl.variant("gin", jokers_per_pack=jokers), bots=bot, seed=1)
        assert ("rules of thumb" in Sitter(table).notices) == told


def first_of_each_decision():
    found = {}
    tables = [("gin", 2), ("pool-61", 4), ("ten-step", 4), ("liverpool", 4), ("500", 3)]
    for seed in range(20):
        for variant, players in tables:
            game = rl.Game(variant, players, seed=seed)
            while not game.over and len(game.results) < (4 if variant == "pool-61" else 1):
                view = game.view()
                if view.decision not in found:
                    found[view.decision] = game.copy()
                careless = view.decision == "play" and view.down[view.seat] and view.turn % 2
                discards = (move for move in view.options() if move.action == "discard")
                game.play((careless and next(discards, None)) or simple(view))
            if set(found) == set(Decision.__args__) - {"count"}:  # only a followed match asks that
                return found
    pytest.fail(f"Only {list(found)} came up.")


def test_a_hint_has_a_reason_and_can_be_played_at_every_kind_of_decision():
    for decision, game in first_of_each_decision().items():
        view = game.view()
        sitter = Sitter(rl.play(game, players=[game.players[view.seat]]), paced=True)
        sitter.press("hint")
        (hint,) = (each["text"] for each in sitter.scene["notices"] if each["tone"] == "hint")
        assert hint.partition(". ")[2], decision
        moves = len(game.log.moves)
        sitter.press("play-hint")
        assert len(game.log.moves) == moves + 1, decision
