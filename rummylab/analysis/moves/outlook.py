"""How a hand stands for one seat, whoever must decide, if experts play on."""

from __future__ import annotations

from math import sqrt
from typing import NamedTuple

import numpy as np

from rummylab.analysis.moves.weighing import BUDGETS, SLOW_BUDGET
from rummylab.analysis.play_out import Playouts, later_hands
from rummylab.bots import expert
from rummylab.engine.view import View
from rummylab.intervals import student_t
from rummylab.long_work.progress import progress
from rummylab.long_work.threads import thread_count
from rummylab.playouts import state
from rummylab.playouts.chances import match_chances

_FEWEST = 6


class Outlook(NamedTuple):
    """These mean what they do in `Analysis.moves`."""

    lead: float
    low: float
    high: float
    wins_hand: float
    wins_match: float
    playouts: int


def outlook(view: View, share: float) -> Outlook:
    """From a `share` of the playouts that a full analysis may give to one move."""
    hands, (rules, before), blocks = _playouts(view), view.start[:2], []
    usual = BUDGETS[rules.finish.ending][0] if hands.compiled else SLOW_BUDGET
    count = max(round(share * usual), _FEWEST)
    with progress(count, "Playing out") as advance:
        for block in hands.blocks(range(count), [None], thread_count(-1)):
            blocks.append(block[:, 0])
            advance(len(block))
    results, seat = np.concatenate(blocks), view.seat
    others = [other for other, dealt_in in enumerate(before.playing) if dealt_in and other != seat]
    leads = (results[:, seat] - results[:, others].mean(axis=1)) * (-1 if rules.lowest_wins else 1)
    lead, reach = float(leads.mean()), student_t(count - 1) * float(leads.std(ddof=1)) / sqrt(count)
    chances = match_chances(rules, before, results, later_hands(rules, before))
    wins_hand = float((results[:, state.WINNER] == seat).mean())
    return Outlook(
        lead, lead - reach, lead + reach, wins_hand, float(chances[:, seat].mean()), count
    )


def holdings(view: View) -> list[list[float]]:
    """By seat and card, the chance that the seat holds one or more."""
    return [[float(chance) for chance in seat] for seat in _playouts(view).holdings()]


def _playouts(view: View) -> Playouts:
    return Playouts(view, [expert] * len(view.players), view.dice)
