"""The verdict on a move that has to be played out."""

from __future__ import annotations

from rummylab.analysis.moves import reasons
from rummylab.analysis.moves.standard import standard_look
from rummylab.analysis.moves.weighing import Weighed
from rummylab.analysis.review.verdicts import Judgement
from rummylab.engine.moves import Move
from rummylab.engine.view import View

#: The loss, in points, from which a fault is a mistake.
MISTAKE = 5.0


def by_playouts(view: View, move: Move) -> Judgement:
    look = standard_look(view)
    if move != look.best.move:
        return verdict_on(view, *look.pairs([move])[0])
    return Judgement(view, move, move, "best", reasons.in_praise(view, look.best))


def verdict_on(view: View, best: Weighed, own: Weighed) -> Judgement:
    reason, feeds = reasons.compared(view, best, own), own.feeds - best.feeds
    if own.loss_high <= 0:
        return Judgement(view, own.move, best.move, "best", reason)
    verdict = "close" if own.loss_low <= 0 else "doubtful" if own.loss < MISTAKE else "mistake"
    losses = max(own.loss, 0.0), own.loss_low, own.loss_high
    return Judgement(view, own.move, best.move, verdict, reason, 0, *losses, feeds)
