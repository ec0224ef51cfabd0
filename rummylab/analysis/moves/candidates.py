"""The moves that are worth playing out, and those that plainly waste something."""

from collections.abc import Sequence

from rummylab.bots.expert import expert
from rummylab.engine import Move, View
from rummylab.engine.melding import melds_freely
from rummylab.optimiser import MAX_CARDS, arrange, as_grouped


def usual_move(view: View) -> Move:
    """The expert's. It lays three cards and then adds to them, where a person lays all at once."""
    own = expert(view)
    if len(own.groups) != 1 or own.action != "meld":
        return own
    longer = (move for move in view.options() if move.action == "meld" and len(move.groups) == 1)
    longer = (move for move in longer if {*own.cards} < {*move.cards})
    natural = (m for m in longer if not any(view.rules.wild[c] for c in {*m.cards} - {*own.cards}))
    return max(natural, key=lambda move: len(move.cards), default=own)


def sensible_moves(view: View) -> list[Move]:
    """The usual move first, and then the other options, without those that only repeat."""
    options, own = view.options()[: 1 if view.decision == "cut" else None], usual_move(view)
    moves = [own, *(move for move in options if not alike(move, own))]
    # Needless deadwood is a loss that can be counted, and one valid show is as good as another.
    knocks = {
        move: (as_grouped(move.groups, view.rules).score, bool(move.card))
        for move in moves
        if move.action == "knock"
    }
    poorer = [move for move in knocks if knocks[move] > min(knocks.values())]
    shows = [move for move in moves if move.action == "show"][1:]
    return [move for move in moves if move not in poorer + shows]


def alike(a: Move, b: Move) -> bool:
    """Whether they are one move, stated in two ways."""
    if a.action != b.action or a.card != b.card:
        return False
    if a.action == "knock":  # the order of its melds and cards makes no difference
        return {frozenset(g.cards) for g in a.groups} == {frozenset(g.cards) for g in b.groups}
    return a == b or (a.action == "meld" and sorted(a.cards) == sorted(b.cards))


def wasteful(view: View, moves: Sequence[Move]) -> set[Move]:
    """Those that give up a wild card, or a card from a meld."""
    partings = {move: move.cards[0] for move in moves if move.action in ("discard", "give")}
    spare, down = view.hand, view.down[view.seat]
    if partings and (not down or melds_freely(view)) and len(view.hand) <= MAX_CARDS:
        spare = arrange(view.hand, view.rules, None if down else view.contract).leftover
    return {move for move, card in partings.items() if view.rules.wild[card] or card not in spare}
