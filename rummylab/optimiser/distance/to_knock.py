"""The fewest cards to replace, with cards not yet seen, before a hand can knock."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rummylab.cards import JOKER, Card
from rummylab.optimiser.search.candidates import candidates_with
from rummylab.optimiser.search.goals import any_melds
from rummylab.optimiser.tally import ONE, cards_in, tally
from rummylab.rules import Rules

MeldCards = tuple[Card, ...]


def cards_to_knock(
    cards: Sequence[Card], unseen: Sequence[Card], limit: int, rules: Rules
) -> int | None:
    """None if no exchange would do. Any wild card is taken to be a printed joker."""

    def counted(some: Iterable[Card]) -> Counter[Card]:
        return Counter(JOKER if rules.wild[card] else card for card in some)

    hand, stock = counted(cards), counted(unseen)
    melds = _melds_of(tuple(sorted((hand + stock).elements())), len(cards), rules)
    search = _KnockSearch(hand, stock, melds, rules)
    most = min(len(cards), len(unseen))
    return next((n for n in range(most + 1) if search.can_knock(limit, n, n)), None)


@lru_cache(maxsize=8)
def _melds_of(pool: tuple[Card, ...], longest: int, rules: Rules) -> list[MeldCards]:
    wilds = min(pool.count(JOKER), longest)
    left = tally(card for card in pool if card is not JOKER)
    melds = set()
    for card in cards_in(left):
        for pattern in any_melds(rules).extras:
            for each in candidates_with(card, left & pattern.near(card), wilds, pattern, rules):
                counts = range(each.wilds, min(each.wilds + each.room, wilds) + 1)
                melds |= {(*cards_in(each.cards), *[JOKER] * count) for count in counts}
        left -= ONE[card]
    return sorted(meld for meld in melds if len(meld) <= longest)


class _KnockSearch:
    """Take the highest card held. It is in a meld, or is left over, or is discarded."""

    def __init__(
        self, hand: Counter[Card], stock: Counter[Card], melds: list[MeldCards], rules: Rules
    ) -> None:
        self.hand, self.stock, self.values = hand, stock, rules.values
        self.highest_first = sorted(hand, key=lambda card: -rules.values[card])
        # Each meld with the cards that it lacks, fewest first, under each held card that is in it.
        self.melds = sorted(((Counter(meld) - hand).total(), meld) for meld in melds)
        self.melds_with = {card: [m for m in self.melds if card in m[1]] for card in hand}

    def can_knock(self, points: int, discards: int, new: int) -> bool:
        """Whether so many `discards` and `new` cards can leave no more than `points` over."""
        card = next((card for card in self.highest_first if self.hand[card]), None)
        if card is None:
            new -= discards  # a card that was never discarded is not replaced
            cheapest = sorted(self.values[card] for card in self.stock.elements())[:new]
            if len(cheapest) == new and sum(cheapest) <= points:
                return True
            return self.with_a_meld(self.melds, points, 0, new)

        if self.with_a_meld(self.melds_with[card], points, discards, new):
            return True
        self.hand[card] -= 1
        value = self.values[card]
        done = (value <= points and self.can_knock(points - value, discards, new)) or (
            discards > 0 and self.can_knock(points, discards - 1, new)
        )
        self.hand[card] += 1
        return done

    def with_a_meld(
        self, melds: list[tuple[int, MeldCards]], points: int, discards: int, new: int
    ) -> bool:
        for lacking, meld in melds:
            if lacking > new:
                break
            taken = []
            for card in meld:
                source = self.hand if self.hand[card] else self.stock
                if not source[card]:
                    break
                source[card] -= 1
                taken.append((source, card))
            left = new - sum(source is self.stock for source, _ in taken)
            done = len(taken) == len(meld) and left >= 0 and self.can_knock(points, discards, left)
            for source, card in taken:
                source[card] += 1
            if done:
                return True
        return False
