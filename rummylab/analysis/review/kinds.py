"""The kind of a decision, in the words that a player would use of a weakness."""

from rummylab.analysis.moves.candidates import wasteful
from rummylab.engine import Move, View

# fmt: off
KINDS = (
    "drawing", "discarding", "feeding", "knocking", "dropping", "buying", "going down", "arranging",
    "other",
)
# fmt: on
#: A discard feeds the next player if they take it this much more often than the advised one.
FEEDING = 0.15
#: The first of these that either move belongs to names the decision.
_BY_ACTION = {
    "dropping": ("drop",),
    "knocking": ("knock", "show"),
    "going down": ("meld", "lay", "swap"),
    "buying": ("buy",),
    "drawing": ("draw", "take"),
    "discarding": ("discard", "give"),
    "arranging": ("defend", "arrange"),
}
_BY_DECISION = {"offer": "drawing", "buy": "buying"}


def kind_of(view: View, move: Move, advised: Move, feeds: float = 0.0) -> str:
    """What the choice between the two moves was about.

    `feeds` is how much more often the next player takes this discard than the advised one.
    """
    actions = {move.action, advised.action}
    if actions in ({"knock"}, {"show"}) and move != advised and move.card == advised.card:
        return "arranging"
    if actions == {"discard"} and feeds >= FEEDING and not wasteful(view, [move]):
        return "feeding"  # a card from one's own meld is a poor discard, whoever wants it
    named = (kind for kind, its in _BY_ACTION.items() if actions.intersection(its))
    return next(named, _BY_DECISION.get(view.decision or "", "other"))
