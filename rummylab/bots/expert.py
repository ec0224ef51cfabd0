"""The policy that plays the compiled playouts, asked for one move: the expert, and its styles."""

from contextlib import suppress

from rummylab.bots import by_outs
from rummylab.bots.habits import check_asked
from rummylab.bots.simple import simple
from rummylab.engine import Move, View, judge
from rummylab.errors import IllegalMove
from rummylab.rules import Rules

#: The other decisions need no judgement, and the simple bot gets them right.
_WEIGHED = ("offer", "buy", "draw", "play", "give")


def expert(view: View) -> Move:
    """A strong move for the seat of `view`. It knows the cards seen, the table and the score."""
    return _in_style("expert", view)


def hasty(view: View) -> Move:
    """As the expert for `view`, but it knocks, shows or lays its cards down as soon as it may."""
    return _in_style("hasty", view)


def stubborn(view: View) -> Move:
    """As the expert for `view`, but it holds out for gin, never drops, and keeps its melds back."""
    return _in_style("stubborn", view)


def casual(view: View) -> Move:
    """A fair club player's move for `view`. It forgets cards, and slips now and then."""
    return _in_style("casual", view)


def _in_style(style: str, view: View) -> Move:
    check_asked(view)
    if view.decision in _WEIGHED:
        from rummylab.playouts.runner import in_reach, policy_move  # late, as it brings numpy

        if view.rules.finish.ending == "knock" and not in_reach(view):
            return judge(view, by_outs.choose(view, holds_out=style == "stubborn"))
        # A rare house rule may refuse the policy's move, or leave it with none.
        with suppress(IllegalMove):
            if move := policy_move(view, style):
                return judge(view, move)
    return judge(view, simple(view))


def stand_in(rules: Rules, seats: int) -> str:
    """How the expert plays under rules that its nets cannot, in a sentence. Otherwise nothing."""
    from rummylab.playouts.packing import can_play

    how = "by rules of thumb" if rules.finish.ending == "knock" else "as the simple bot does"
    words = f"Under these rules the expert plays {how}, and advice assumes such players."
    return "" if can_play(rules, seats) else words
