"""What each decision cost, measured so that the costs can be added up.

A review's losses cannot be. It sets a move beside the best of several noisy figures, which is
partly the luckiest, and it clips the result at zero. Here one look chooses the advised move, and
a second, on fresh worlds, measures the gap. That may come out below zero, and it is left so: the
noise then cancels over many decisions.
"""

from __future__ import annotations

from typing import NamedTuple

from rummylab.analysis.report.leads import by_experts, dice_for, lead_of
from rummylab.analysis.review.kinds import kind_of
from rummylab.analysis.review.measuring import first_look
from rummylab.analysis.review.verdicts import COUNTED, by_counting
from rummylab.bots import expert
from rummylab.bots.lineup import BOTS
from rummylab.engine.hidden.inference import CardTracker
from rummylab.engine.moves import Move
from rummylab.engine.referee import judge
from rummylab.engine.view import View
from rummylab.playouts import state

#: For each move, in the look that measures.
PLAYOUTS = 160


class Cost(NamedTuple):
    kind: str
    loss: float
    bots: dict[str, float]  # what each built-in bot's move would have lost in its place


def cost_of(view: View, move: Move) -> Cost:
    """The cost of a `move` that the referee has accepted and filled in."""
    theirs = {name: judge(view, bot(view)) for name, bot in BOTS.items()}
    moves = list(dict.fromkeys([move, *theirs.values()]))
    counted = {each: found for each in moves if (found := by_counting(view, each))}
    losses = {each: float(found.exact_loss) for each, found in counted.items()}
    kind = counted[move].kind if move in counted else ""
    if view.decision not in COUNTED:
        advised = _advised(view, move)
        tried = list(dict.fromkeys([advised, *moves]))
        results = by_experts(view, tried, PLAYOUTS, dice_for(view, "cost"))
        leads = lead_of(results, view.seat, view).mean(axis=0)
        feeds = results[:, :, state.FED].mean(axis=0)
        losses = dict(zip(tried, (leads[0] - leads).tolist(), strict=True)) | losses
        kind = kind or kind_of(view, move, advised, feeds[tried.index(move)] - feeds[0])
    return Cost(kind, losses[move], {name: losses[each] for name, each in theirs.items()})


def _advised(view: View, played: Move) -> Move:
    """The expert's move, unless another is clearly better. A short look alone chooses worse."""
    usual = judge(view, expert(view))
    if _can_foresee(view):  # one missed win would be charged again at every turn
        return usual
    figures = first_look(view, played).figures
    outdone = any(each.move == usual and each.loss_low > 0 for each in figures)
    return figures[0].move if outdone else usual


def _can_foresee(view: View) -> bool:
    """Whether the draws to come are known, from a pile that is turned over or soon will be."""
    draw = view.rules.draw
    in_order = draw.empty_stock == "turn" and not draw.shuffle_turned_pile
    return in_order and (view.stock < len(view.hand) or CardTracker(view).stock is not None)
