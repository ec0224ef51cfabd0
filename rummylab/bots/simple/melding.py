"""Basic Rummy, 500 and their kin: put down whatever melds, as soon as it does."""

from collections.abc import Iterator

from rummylab.bots.habits import discards, give_away, least_useful_first, leave_the_discard
from rummylab.bots.near_melds import links, makes_a_meld
from rummylab.cards import Card
from rummylab.engine import PASS, Move, View
from rummylab.engine.ending_a_turn import going_out, laying_moves, opening_moves, way_to_end
from rummylab.engine.melding import must_open
from rummylab.engine.options import first_legal
from rummylab.melds.laying import lay_offs
from rummylab.melds.meld import Meld
from rummylab.optimiser import Arrangement, arrange

DEEPEST = 8  # how far down a fan of discards it looks
LONG_HAND = 20  # turns each


def choose(view: View) -> Move | None:
    if view.decision in ("draw", "offer"):
        return first_legal(view, takes(view)) or leave_the_discard(view)
    if view.decision == "buy":
        return Move("buy", view.top) if next(takes(view), None) and len(view.hand) > 3 else PASS
    best = arrange(view.hand, view.rules, table=open_melds(view))
    if view.decision == "give":
        return give_away(least_useful_first(best.leftover, best.leftover, view), view)
    if play := first_legal(view, plays(best, view)):
        return play
    if must_open(view) and (move := first_legal(view, discards_before_opening(best, view))):
        return fresh_start(best, view) or move
    return fresh_start(best, view) or first_legal(view, discards(best.leftover, view))


def open_melds(view: View) -> tuple[Meld, ...]:
    """The melds to count on for lay-offs. They are no help towards an opening."""
    return () if must_open(view) else view.melds


def discards_before_opening(best: Arrangement, view: View) -> Iterator[Move]:
    """An opening takes high cards. With too few loose ones to build on, break the cheapest meld."""
    rules, spare = view.rules, list(best.leftover)
    if best.melds and len(spare) < rules.melds.min_set:
        spare += min(best.melds, key=lambda meld: rules.value(meld) / len(meld))

    def promise(card: Card) -> tuple[bool, int]:
        return rules.wild[card], (1 + links(card, spare, rules)) * rules.values[card]

    return (Move("discard", card) for card in sorted(spare, key=promise))


def fresh_start(best: Arrangement, view: View) -> Move | None:
    """When a hand drags on, everyone may hold what another needs, so now and then break a pair."""
    if view.turn < LONG_HAND * len(view.players) or (rng := view.rng()).random() > 0.3:
        return None
    spare = [card for card in best.leftover if not view.rules.wild[card]]
    return first_legal(view, (Move("discard", card) for card in rng.sample(spare, len(spare))))


def takes(view: View) -> Iterator[Move]:
    """Draws from the discards that put more points into melds than they add to the rest."""
    rules, pile, table = view.rules, view.discards, open_melds(view)
    if not view.hand:
        return  # a floating player goes out by drawing from the stock
    for depth in range(min(len(pile), DEEPEST if rules.draw.deep_draw else 1), 0, -1):
        card, *above = pile[-depth:]
        hand = (*view.hand, *above)
        if makes_a_meld(card, hand, rules) or any(lay_offs(card, table, rules)):
            before = arrange(view.hand, rules, table=table)
            after = arrange((*hand, card), rules, table=table)
            if 2 * (after.score - before.score) < rules.value(pile[-depth:]):
                yield Move("take", card, number=depth)


def plays(best: Arrangement, view: View) -> Iterator[Move]:
    """Ways to put cards on the table, the boldest first."""
    if view.rules.floats and len(view.hand) == 1 and way_to_end(view) == ():
        return  # discarding the last card goes out, where laying it off would only float
    if not best.leftover:
        yield from (going_out(view) or ())[:1]
    yield from laying_moves(best)
    if must_open(view):
        yield from opening_moves(view)
    for meld in sorted(best.melds, key=view.rules.value, reverse=True):
        yield Move("meld", groups=(meld.group,))
    yield from (Move("lay", lay_offs=(lay_off,)) for lay_off in best.lay_offs)
    yield from (way_to_end(view) or ())[:1]
