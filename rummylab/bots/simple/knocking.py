"""Gin and its kin, played as the EAAI challenge's simple player plays them."""

from rummylab.bots.habits import claim_the_discard_if
from rummylab.bots.near_melds import makes_a_meld
from rummylab.cards import Card
from rummylab.engine import Move, View
from rummylab.engine.moves import DISCARDS
from rummylab.engine.options import first_legal
from rummylab.optimiser import scores_by_discard


def choose(view: View) -> Move:
    return discard_or_knock(view) if view.decision == "play" else draw(view)


def draw(view: View) -> Move:
    """Take the top discard if it would be in any meld."""
    wanted = view.discards and makes_a_meld(view.discards[-1], view.hand, view.rules)
    return claim_the_discard_if(wanted, view)


def discard_or_knock(view: View) -> Move:
    """Leave the least deadwood, choosing among equals at random, and knock as soon as allowed."""
    deadwood = scores_by_discard(view.hand, view.rules)
    for barred in ({view.duties.taken}, would_repeat(view)):
        deadwood = {card: left for card, left in deadwood.items() if card not in barred} or deadwood
    least = min(deadwood.values())
    best = sorted(card for card, left in deadwood.items() if left == least)
    card = best[view.dice // 8 % len(best)]  # as good as random, and the same when compiled
    if least > view.knock_limit:
        return DISCARDS[card]
    if view.rules.finish.big_gin and (big_gin := first_legal(view, [Move("knock")])):
        return big_gin
    return Move("knock", card)


def would_repeat(view: View) -> set[Card]:
    """The discards that would repeat an earlier turn's pair of cards, either way round."""
    if view.history and view.history[-1].move.action == "draw":
        return set()  # a card from the stock is a new one
    # A seat's moves alternate: the card that it drew, and the card that it let go.
    seat = view.seat
    mine = [event.cards[0] for event in view.history if event.seat == seat and event.cards]
    earlier = mine[-2::-1]
    if not earlier or mine[-1] not in earlier:
        return set()
    turns = zip(earlier[::2], earlier[1::2], strict=False)
    return {a if b is mine[-1] else b for a, b in turns if mine[-1] in (a, b)}
