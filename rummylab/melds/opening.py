"""A first lay-down that must be worth so many points, as in Kalooki.

The optimiser cannot find one: it counts a wild card at its cost in hand, and here a wild card is
worth the card that it stands for. So this lists the melds in a hand, and adds them up.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from rummylab.cards import ACE, JOKER, Card, without
from rummylab.errors import IllegalMove
from rummylab.melds.meld import Meld, can_be_natural, first_places, natural_at, run_from, set_of
from rummylab.rules import Rules


class Sketch(NamedTuple):
    """A meld that a hand could make, with a joker wherever some wild card is to go."""

    worth: int
    naturals: tuple[Card, ...]
    wilds: int  # how many it takes, counting any that are natural in it
    meld: Meld


def worth(melds: Iterable[Meld], rules: Rules) -> int:
    """What `melds` count towards an opening. A wild card past the end of a run counts nothing."""
    values, total = rules.rank_values, 0
    for meld in melds:
        if meld.kind == "set":
            total += len(meld) * values[meld.low]
            continue
        for place in range(meld.low, meld.high + 1):
            if card := natural_at(place, meld.suit, rules):
                total += rules.low_ace_value if place == 1 else values[card.rank]
    return total


def openings(
    hand: Sequence[Card], rules: Rules, preferred: Card | None = None
) -> Iterator[tuple[Meld, ...]]:
    """Melds from `hand` that make an opening, once for each choice of cards, fewest wilds first.

    Nothing is added to melds that are worth enough. Those with the `preferred` card come first.
    """
    held = tuple(sorted(hand))
    for wilds in range(sum(rules.wild[card] for card in hand) + 1):
        sketches = sorted(
            _sketches(held, wilds, rules), key=lambda s: not _plays(s, preferred, rules)
        )
        for chosen in _enough(sketches, Counter(held), wilds, rules):
            yield _with_real_wilds(chosen, held, preferred, rules)


def _plays(sketch: Sketch, card: Card | None, rules: Rules) -> bool:
    return card is not None and (
        card in sketch.naturals or (rules.wild[card] and not sketch.meld.pure)
    )


def _enough(
    sketches: list[Sketch], held: Counter[Card], wilds: int, rules: Rules
) -> Iterator[tuple[Sketch, ...]]:
    """Sketches that share no card, take exactly so many wild cards, and are worth enough."""
    values, needed = rules.rank_values, rules.laying.opening_meld
    highest = max(*values, rules.low_ace_value)
    best_from: dict[tuple[tuple[Card, ...], int], int] = {}

    def add_to(chosen: tuple[Sketch, ...], fitting: list[Sketch]) -> Iterator[tuple[Sketch, ...]]:
        used = sorted(card for sketch in chosen for card in sketch.naturals)
        spare = wilds - sum(sketch.wilds for sketch in chosen)
        total = sum(sketch.worth for sketch in chosen)
        if best_from.get((tuple(used), spare), -1) >= total:
            return  # the same cards were as good in another order
        best_from[tuple(used), spare] = total
        if total >= needed:
            if not spare:
                yield chosen
            return
        left = held - Counter(used)
        fitting = [
            sketch
            for sketch in fitting
            if sketch.wilds <= spare
            and all(sketch.naturals.count(card) <= left[card] for card in sketch.naturals)
        ]
        useful = {card for sketch in fitting for card in sketch.naturals}
        # No more than this can be added. An ace has two values, so it is taken at the highest.
        most = sum(left[c] * (highest if c.rank == ACE else values[c.rank]) for c in useful)
        if total + most + spare * highest >= needed:
            for sketch in fitting:
                yield from add_to((*chosen, sketch), fitting)

    return add_to((), sketches)


@lru_cache(maxsize=256)
def _sketches(hand: tuple[Card, ...], wilds: int, rules: Rules) -> list[Sketch]:
    """The best meld of each choice of cards, with up to so many wild ones, in order of worth."""
    naturals = [card for card in hand if can_be_natural(card, rules)]
    best: dict[tuple[tuple[Card, ...], int], Sketch] = {}
    for meld in (*_sets(naturals, wilds, rules), *_runs(naturals, wilds, rules)):
        cards = tuple(sorted(card for card in meld if card is not JOKER))
        sketch = Sketch(worth([meld], rules), cards, sum(rules.wild[c] for c in meld), meld)
        known = best.get((cards, sketch.wilds))
        if sketch.wilds <= wilds and (known is None or known.worth < sketch.worth):
            best[cards, sketch.wilds] = sketch
    return sorted(best.values(), key=lambda sketch: -sketch.worth)


def _sets(naturals: list[Card], wilds: int, rules: Rules) -> Iterator[Meld]:
    for rank in range(13):
        alike = [card for card in naturals if card.rank == rank]
        if not alike and not (rules.melds.all_wild_melds and can_be_natural(Card(rank), rules)):
            continue
        for count in range(len(alike) + 1):
            for cards in dict.fromkeys(combinations(alike, count)):
                for jokers in range(max(rules.melds.min_set - count, 0), wilds + 1):
                    with suppress(IllegalMove):
                        yield set_of(cards + (JOKER,) * jokers, rank, rules)


def _runs(naturals: list[Card], wilds: int, rules: Rules) -> Iterator[Meld]:
    shortest, longest = rules.melds.min_run, rules.longest_run + wilds * rules.melds.wilds_past_ends

    def grow(cards: tuple[Card, ...], low: int, suit: int) -> Iterator[Meld]:
        if len(cards) >= shortest:
            with suppress(IllegalMove):
                yield run_from(cards, low, suit, rules)
        if len(cards) == longest:
            return
        card = natural_at(low + len(cards), suit, rules)
        if card and naturals.count(card) > cards.count(card):
            yield from grow((*cards, card), low, suit)
        if cards.count(JOKER) < wilds:
            yield from grow((*cards, JOKER), low, suit)

    for suit in range(4):
        for low in first_places(shortest, rules):
            yield from grow((), low, suit)


def _with_real_wilds(
    chosen: Sequence[Sketch], hand: Sequence[Card], preferred: Card | None, rules: Rules
) -> tuple[Meld, ...]:
    """The sketches' melds, with the hand's own wild cards in place of their jokers."""
    rest = without(hand, [card for sketch in chosen for card in sketch.naturals])
    wilds = [card for card in rest if rules.wild[card]]
    wilds.sort(key=lambda card: (card is preferred, rules.values[card]))  # taken from the end
    melds = []
    for *_, meld in chosen:
        cards = [wilds.pop() if card is JOKER else card for card in meld]
        if meld.kind == "set":
            melds.append(set_of(cards, meld.low, rules))
        else:
            melds.append(run_from(cards, meld.low, meld.suit, rules))
    return tuple(melds)
