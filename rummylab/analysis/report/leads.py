"""A seat's lead in a hand: how many points better it does than the others, on average."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from random import Random
from typing import Any

import numpy as np

from rummylab.analysis.play_out import Playouts
from rummylab.bots import expert
from rummylab.engine.match import Match
from rummylab.engine.moves import Move
from rummylab.engine.view import View
from rummylab.long_work.threads import thread_count
from rummylab.playouts import packing
from rummylab.playouts.value import leads

#: The engine is hundreds of times slower than a compiled playout, so it gets this share of them.
THROUGH_THE_ENGINE = 1 / 16


def lead_of(points: Any, seat: int, view: View) -> Any:
    """From `points`, whose last axis goes by seat. `view` is any view of the hand."""
    return leads(view.start.rules, view.start.before.playing, points)[..., seat]


def by_experts(view: View, moves: Sequence[Move | None], count: int, rng: Random) -> Any:
    """The results of so many playouts on worlds of their own, by playout and move."""
    hands = Playouts(view, [expert] * len(view.players), rng.getrandbits(48))
    count = count if hands.compiled else ceil(count * THROUGH_THE_ENGINE)
    return np.concatenate(list(hands.blocks(range(count), moves, thread_count(-1))))


def with_true_cards(view: View, pairs: Sequence[Sequence[Match]], count: int, rng: Random) -> Any:
    """The points of so many playouts of each pair of matches that `view` fits, by playout and side.

    The hands are the true ones, and only the stock is shuffled, alike for the two of a pair.
    """
    hands = Playouts(view, [expert] * len(view.players), rng.getrandbits(48))
    if not (runner := hands.runner):
        few = pairs[: ceil(len(pairs) * count * THROUGH_THE_ENGINE)]
        seeded = ((pair, rng.getrandbits(48)) for pair in few)
        return np.array([[_played_on(match, seed) for match in pair] for pair, seed in seeded])

    def played(match: Match, first: int) -> Any:
        packing.write_true_cards(runner.load(), match.hand)
        return runner.play_loaded(first, count)

    blocks = ([played(match, n * count) for match in pair] for n, pair in enumerate(pairs))
    return np.concatenate([np.concatenate(block, axis=1) for block in blocks])


def _played_on(match: Match, seed: int) -> tuple[int, ...]:
    world = match.copy()
    hand = world.hand
    Random(seed).shuffle(hand.stock)
    while not hand.result:
        world.play(expert(hand.view(hand.pending[0][1])))
    return hand.result.points


def dice_for(view: View, use: str) -> Random:
    """The same for the same view, so a log gets the same report every time."""
    return Random(f"{use}/{view.dice}/{view.hand_number}/{view.turn}/{sorted(view.hand)}")
