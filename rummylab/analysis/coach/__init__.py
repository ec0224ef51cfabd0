"""Why a move is good, in a player's words. Read the files in this order.

reading.py   What a player sees in the cards: melds, outs, and what the others have shown.
words.py     A player's words for cards and outs, and the advice that the facts support.
facts.py     Each thing that a good player would point at.
why.py       The choice of one or two facts, and the reason that they make.
counting.py  Reasons that need no playouts.

loose       A card in no meld.
out         A natural card that would put more cards in melds, or bring a contract a card nearer.
live, dead  An out is live while it may still come, and dead once it is seen to be elsewhere.
short       The cards missing from the contract, or to be replaced for a show.
rival       The move that the advised one is set beside.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rummylab.analysis.coach.counting import counted
from rummylab.analysis.coach.why import Why, compared, rival_of
from rummylab.analysis.moves.candidates import alike
from rummylab.analysis.moves.weighing import Weighed
from rummylab.bots import Bot
from rummylab.engine import Move, View, judge

__all__ = ["Why", "explain"]


def explain(
    view: View,
    move: Move | str | None,
    figures: Sequence[Weighed],
    beside_best: Callable[[Move], tuple[Weighed, Weighed]],
    bots: Sequence[Bot],
) -> Why:
    """Why the first of the `figures` is best, or why it beats any legal `move`, among `bots`."""
    asked = None if move is None else judge(view, move)
    if found := counted(view, asked):
        return replace(found, bots=bots)
    if asked and alike(asked, figures[0].move):
        return explain(view, None, figures, beside_best, bots)
    if not asked and not figures[1:]:  # cards were typed with no discard to take
        words = "Name the top discard, as in discards='7h', to weigh it against a {}."
        return Why(view, figures[0].move, None, words.format(figures[0].move), bots=bots)
    pair = beside_best(asked or rival_of(view, figures).move)
    return replace(compared(view, *pair, *(() if asked else figures[1:])), bots=bots)
