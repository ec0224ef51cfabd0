"""Kalooki's runs have 13 cards at most, wherever a run can be made."""

from pathlib import Path

import pytest

import rummylab as rl
from rummylab.rules.variants import as_saved

MIDDLE = "2h 3h 4h 5h 6h 7h 8h 9h Th Jh Qh Kh"
SAVED = Path(__file__).with_name("kalooki-run-of-14.jsonl")  # by release 1.1; never remake it


@pytest.mark.parametrize("ends", ["Ah Ah", "Ah X", "X X"])
def test_a_run_of_14_is_refused_in_kalooki_alone(ends):
    verdict = rl.check_meld(f"{MIDDLE} {ends}", "kalooki")
    assert (verdict.reason, verdict.setting) == (
        "A run holds at most 13 cards.",
        "ace_at_both_ends",
    )
    assert rl.check_meld(f"{MIDDLE} {ends}", rl.variant("kalooki", ace_at_both_ends=True))
    assert rl.check_meld(f"{MIDDLE} {ends}", "liverpool")
    assert sorted(map(len, rl.optimise(f"{MIDDLE} {ends}", "kalooki").melds))[-1] < 14


@pytest.mark.parametrize("run", [f"Ah {MIDDLE}", f"{MIDDLE} Ah"])
@pytest.mark.parametrize("card", ["Ah", "X"])
def test_nothing_is_laid_off_on_a_run_of_13(run, card):
    game = rl.position("kalooki", [f"{card} 5c 9d", None], melds=[run], phase="play")
    assert "at most 13" in game.check(f"lay {card} on 1").reason
    assert rl.bots.simple(game.view()).action == "discard"


def test_the_playouts_lay_nothing_on_a_run_of_13():
    def ends_at_once(rules):
        game = rl.position(rules, ["Ah 9d", None], melds=[f"Ah {MIDDLE}"], phase="play")
        return set(rl.play_out(game, 20, seed=1)["turns"]) == {1}

    assert ends_at_once(rl.variant("kalooki", ace_at_both_ends=True))
    assert not ends_at_once("kalooki")


def test_a_game_that_was_saved_with_a_run_of_14_opens_under_its_own_rules():
    (record,) = rl.read_log(SAVED).records
    assert [len(meld) for meld in rl.Game.from_record(record).view().melds] == [14]
    assert as_saved(rl.variant("kalooki"), record.rules.settings) == record.rules
