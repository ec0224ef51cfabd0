"""What each decision cost, measured so that the costs can be added up.

A review clips a loss at zero. Here the same gap is left as it came, so that the noise cancels over
many decisions.
"""

from collections.abc import Iterable, Iterator

from rummylab.analysis.moves.candidates import usual_move
from rummylab.analysis.moves.standard import standard_look
from rummylab.analysis.review.verdicts import COUNTED, Judgement, by_counting, judge_move
from rummylab.bots.lineup import YARDSTICKS
from rummylab.engine import Move, View, judge


def costs_in_a_hand(
    choices: Iterable[tuple[View, Move]],
) -> Iterator[tuple[Judgement, list[float]]]:
    """Each decision's verdict, with the player's loss and then each built-in bot's in its place.

    The playouts miss a chance that the expert misses, so it would be charged again at every turn
    that it lasts. That part of a loss counts only by its rise over the most charged so far.
    """
    charged = [0.0] * (1 + len(YARDSTICKS))
    for view, played in choices:
        theirs = {name: judge(view, bot(view)) for name, bot in YARDSTICKS.items()}
        usual = theirs["expert"] = usual_move(view)
        losses = [_loss(view, move, played, usual) for move in (played, *theirs.values())]
        beyond_expert = _loss(view, usual, played, usual)
        for n, loss in enumerate(losses):
            missed = max(min(loss, beyond_expert), 0)
            losses[n], charged[n] = loss - min(missed, charged[n]), max(missed, charged[n])
        yield judge_move(view, played), losses


def _loss(view: View, move: Move, played: Move, usual: Move) -> float:
    if (counted := by_counting(view, move)) or view.decision in COUNTED:
        return float(counted.exact_loss if counted else 0)
    look = standard_look(view)
    if move in (played, usual, look.best.move) or move not in look.behind_usual:
        return look.pairs([move])[0][1].loss
    return look.behind_usual[move] + look.pairs([usual])[0][1].loss
