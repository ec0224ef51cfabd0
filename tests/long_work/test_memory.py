"""A count that is too large is refused, and never ends in a MemoryError."""

import os
import pickle
import tracemalloc
from types import SimpleNamespace

import numpy as np
import proclimits
import psutil
import pytest

import rummylab as rl
from rummylab.arena.simulation import FIRST_MATCHES, bytes_of
from tests.records.saved_games import kept

SHORT_GIN = rl.variant("gin", target=1)
PAIR = ["simple", "simple"]


@pytest.fixture
def little_memory(monkeypatch):
    """A container with 100 MB left, on a machine that has more."""
    monkeypatch.setattr(proclimits, "get_memory_budget", lambda: SimpleNamespace(available=10**8))


@pytest.mark.parametrize("count", [10**9, 1e12, 10**400], ids=["10**9", "1e12", "10**400"])
@pytest.mark.parametrize(
    "call",
    [
        lambda n: rl.simulate("gin", matches=n),
        lambda n: rl.simulate("gin", hands=n),
        lambda n: rl.tournament("gin", PAIR, matches=n),
        lambda n: rl.tournament("gin", PAIR, players=n),
        lambda n: rl.experiment("gin", "oklahoma", matches=n),
        lambda n: rl.deal_hands("gin", n),
        lambda n: rl.deal_hands("gin", 1, cards=n),
        lambda n: rl.odds.score_distribution("gin", n * 10**4),
        lambda n: rl.odds.contract_chances(draws=n),
        lambda n: rl.odds.exact_deadwood(cards=n),
        lambda n: rl.Game("basic", n),
        lambda n: rl.position("gin", [n, n]),
    ],
)
def test_a_huge_count_is_refused_at_once(call, count, little_memory):
    with pytest.raises(rl.RummyError):
        call(count)


def test_a_tournament_counts_the_matches_of_all_its_pairs():
    with pytest.raises(rl.RummyError, match="435,000,000 matches in all"):
        rl.tournament("gin", ["simple"] * 30, matches=10**6)


@pytest.mark.parametrize(
    "call",
    [
        lambda bots: rl.simulate(SHORT_GIN, bots, matches=10**6, seed=1),
        lambda bots: rl.simulate(SHORT_GIN, bots, hands=10**6, seed=1),
        lambda bots: rl.tournament(SHORT_GIN, bots, matches=10**6, seed=1),
    ],
)
def test_play_that_would_fill_the_memory_is_refused_after_its_first_matches(call, little_memory):
    moves = []

    def counted(view):
        moves.append(1)
        return rl.bots.simple(view)

    with pytest.raises(rl.RummyError, match=r"1,000,000 \w+ do not fit in memory"):
        call([counted, "simple"])
    assert len(moves) < 100 * FIRST_MATCHES


def test_a_small_container_gets_fewer_workers(little_memory):
    processes = set()

    def here(view):
        processes.add(os.getpid())
        return rl.bots.simple(view)

    rl.simulate(SHORT_GIN, [here, "simple"], matches=2, seed=1, jobs=4)
    assert processes == {os.getpid()}


def test_more_scores_than_would_fit_in_the_machine_are_refused(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**8))
    hands = np.broadcast_to(np.arange(10, dtype=np.uint8), (20_000_000, 10))
    with pytest.raises(rl.RummyError, match="do not fit in memory"):
        rl.score_hands(hands, "gin")


def test_the_longest_experiment_starts_at_once_and_an_interrupt_keeps_its_pairs():
    moves = []

    def interrupted(view):
        moves.append(1)
        if len(moves) > 200:
            raise KeyboardInterrupt
        return rl.bots.simple(view)

    with pytest.warns(UserWarning, match="of 20,000,000 matches"):
        table = rl.experiment(SHORT_GIN, SHORT_GIN, [interrupted, "simple"], matches=10**7, seed=1)
    assert 1 < table["pairs"].iloc[0] < 200


@pytest.mark.parametrize("name", rl.VARIANTS)
def test_a_records_size_is_reckoned_within_a_factor_of_two(name):
    sent = pickle.dumps(kept(name).records)  # as from a worker
    tracemalloc.start()
    records = pickle.loads(sent)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 0.5 < bytes_of(records) / size < 2
