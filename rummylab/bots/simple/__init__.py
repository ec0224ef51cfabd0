"""The simple bot: sound habits, no memory of the cards, and no thought for the other players.

Each way to win a hand has a file of its own. They are short, and knocking.py is the shortest.
"""

from rummylab.bots.habits import check_asked
from rummylab.bots.simple import contracts, knocking, melding, showing
from rummylab.engine import Move, View
from rummylab.engine.melding import melds_freely


def simple(view: View) -> Move:
    """A sensible legal move for the seat of `view`, in any variant and under any house rules."""
    check_asked(view)
    if view.decision == "cut":
        return Move("cut", number=view.exact_cut)
    if view.decision == "defend":
        return Move("defend")  # with no cards named, the referee finds the best arrangement
    if view.decision in ("call", "rejoin"):
        return Move(view.decision)  # neither costs anything

    move: Move | None
    ending = view.rules.finish.ending
    if ending == "knock":
        move = knocking.choose(view)
    elif ending == "show":
        move = showing.choose(view)
    elif view.contract and (view.decision == "buy" or not melds_freely(view)):
        move = contracts.choose(view)
    else:
        move = melding.choose(view)
    # A house rule can defeat every plan, but some move is always legal.
    return move or view.options()[0]
