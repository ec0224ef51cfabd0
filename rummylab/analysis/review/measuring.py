"""The verdict on a move that has to be played out.

A short look at every move clears most decisions. But the best of a dozen moves, in a few playouts,
is partly the luckiest. So a move that looks doubtful meets its strongest rivals again, for longer
and on fresh worlds, and only that second look can call it a fault.
"""

from __future__ import annotations

from collections.abc import Sequence
from statistics import NormalDist

from rummylab.analysis.moves import reasons
from rummylab.analysis.moves.analysis import Analysis, analysis_of
from rummylab.analysis.moves.weighing import Weighed, weigh
from rummylab.analysis.play_out import Playouts
from rummylab.analysis.review.verdicts import Judgement
from rummylab.bots import expert
from rummylab.engine.moves import Move
from rummylab.engine.view import View
from rummylab.long_work.threads import thread_count

#: The share of a full analysis's playouts that each look gets.
FIRST_LOOK, SECOND_LOOK = 0.03, 0.15
RIVALS = 2
#: The loss, in points, from which a fault is a mistake.
MISTAKE = 5.0
_NONE_BETTER = "No other move did better in the playouts."


def first_look(view: View, played: Move | None = None) -> Analysis:
    return analysis_of(view, share=FIRST_LOOK, played=played)


def by_playouts(view: View, move: Move) -> Judgement:
    figures: Sequence[Weighed] = first_look(view, move).figures
    own = _of(move, figures)
    # Half of the interval's reach is about one standard error.
    if own.clearly_worse or own.loss > (own.loss_high - own.loss) / 2:
        rivals = [each.move for each in figures if each.move != move][:RIVALS]
        hands = Playouts(view, [expert] * len(view.players), view.dice + 1)
        figures = weigh(view, hands, [*rivals, move], None, SECOND_LOOK, thread_count(-1), move)
        own = _widened(_of(move, figures), len(rivals))
    return verdict_on(view, own, figures)


def verdict_on(view: View, own: Weighed, figures: Sequence[Weighed]) -> Judgement:
    """The verdict on one of the moves in `figures`, which has the best first."""
    move, best = own.move, figures[0]
    if move == best.move:
        return Judgement(view, move, move, "best", _praise(view, figures))
    if own.loss_low == own.loss_high == 0 and not own.clearly_worse:
        return Judgement(view, move, move, "best", _NONE_BETTER)
    if own.loss_low > 0:
        verdict = "doubtful" if own.loss < MISTAKE else "mistake"
    else:
        verdict = "differs" if own.clearly_worse else "close"
    loss, high = max(own.loss, 0.0), max(own.loss_high, 0.0)
    reason, feeds = reasons.compared(view, best, own), own.feeds - best.feeds
    return Judgement(view, move, best.move, verdict, reason, 0, loss, own.loss_low, high, feeds)


def _of(move: Move, figures: Sequence[Weighed]) -> Weighed:
    return next(each for each in figures if each.move == move)


def _widened(own: Weighed, rivals: int) -> Weighed:
    """Each rival has its own chance to be lucky, so they share the interval's 5% (Bonferroni)."""
    z = NormalDist().inv_cdf
    reach = (own.loss_high - own.loss) * z(1 - 0.025 / rivals) / z(1 - 0.025)
    return own._replace(loss_low=own.loss - reach, loss_high=own.loss + reach)


def _praise(view: View, figures: Sequence[Weighed]) -> str:
    """Among many cards, the runner-up is one that the player may never have thought of."""
    if view.decision not in ("play", "give"):
        return reasons.for_best(view, figures)
    return _NONE_BETTER
