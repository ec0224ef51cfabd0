"""How a hand stands for one seat, whoever must decide, if experts play on."""

from __future__ import annotations

import numpy as np

from rummylab.analysis.moves.weighing import BUDGETS, SLOW_BUDGET, Weighed, measured, weighed
from rummylab.analysis.play_out import Playouts
from rummylab.bots import expert
from rummylab.engine.moves import PASS
from rummylab.engine.view import View
from rummylab.long_work.progress import progress
from rummylab.long_work.threads import thread_count

_FEWEST = 6


def outlook(view: View, share: float) -> Weighed:
    """The figures of making no choice, from a `share` of the playouts that one move may have."""
    hands, blocks = _playouts(view), []
    usual = BUDGETS[view.rules.finish.ending][0] if hands.compiled else SLOW_BUDGET
    count = max(round(share * usual), _FEWEST)
    with progress(count, "Playing out") as advance:
        for block in hands.blocks(range(count), [None], thread_count(-1)):
            blocks.append(block[:, 0])
            advance(len(block))
    measures = measured(view, np.concatenate(blocks))
    return weighed(PASS, measures, measures, count)


def holdings(view: View) -> list[list[float]]:
    """By seat and card, the chance that the seat holds one or more."""
    return [[float(chance) for chance in seat] for seat in _playouts(view).holdings()]


def _playouts(view: View) -> Playouts:
    return Playouts(view, [expert] * len(view.players), view.dice)
