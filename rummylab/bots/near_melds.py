"""How near a card is to a meld, judged at a glance and with no search."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations

from rummylab.cards import CARDS, Card, card_at
from rummylab.melds.meld import Span
from rummylab.rules import Rules


@lru_cache(maxsize=256)
def stretches(size: int, rules: Rules) -> dict[tuple[Card, ...], Span]:
    """Every run of this many natural cards, and where it lies. One longer than a suit is cut."""
    size = min(size, rules.longest_run)
    return {
        tuple(card_at((n - 1) % 13, suit) for n in places): (suit, places[0], places[-1])
        for suit in range(4)
        for places in (range(low, low + size) for low in rules.run_starts(size))
    }


@lru_cache(maxsize=64)
def partners(rules: Rules) -> tuple[tuple[frozenset[Card], ...], ...]:
    """By a card's number, each smallest group of different cards that melds with it."""
    sets = [s for rank in range(13) for s in combinations(CARDS[rank:52:13], rules.melds.min_set)]
    melds = [frozenset(meld) for meld in (*sets, *stretches(rules.melds.min_run, rules))]
    return tuple(tuple(meld - {card} for meld in melds if card in meld) for card in CARDS)


def makes_a_meld(card: Card, hand: Sequence[Card], rules: Rules) -> bool:
    """Whether the card would be in any meld with cards from the hand."""
    wild = rules.wild
    if wild[card]:
        return True
    naturals = [other for other in hand if not wild[other]] if rules.has_wilds else hand
    held, wilds = set(naturals), len(hand) - len(naturals)
    if rules.melds.repeat_suits:
        alike = sum(other.rank == card.rank for other in naturals)
        if 1 + alike + wilds >= rules.melds.min_set:
            return True
    ways = partners(rules)[card]
    if wilds:
        return any(len(needed - held) <= wilds for needed in ways)
    return any(map(held.issuperset, ways))


def links(card: Card, hand: Iterable[Card], rules: Rules) -> int:
    """In how many ways the card is part of the way to a meld with others in the hand."""
    held = set(hand)
    return sum(len(needed & held) for needed in partners(rules)[card])
