"""A hand as one number, so that a search can subtract cards and remember hands cheaply.

Each card has a hexadecimal digit that counts its copies. The twos come lowest and the aces
highest, so `5c 5c 6c` is 0x1_0002_0000_0000_0000.
"""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import TypeAlias

from rummylab.cards import CARDS, Card

Tally: TypeAlias = int

_BY_DIGIT = sorted(CARDS[:52], key=lambda card: ((card.rank - 1) % 13, card.suit))

#: The tally of one copy of each card, by the card's number.
ONE: tuple[Tally, ...] = tuple(16 ** _BY_DIGIT.index(card) for card in CARDS[:52])
#: `hand & SUIT[s]` is the hand's cards of one suit, and `hand & RANK[r]` those of one rank.
SUIT = tuple(sum(15 * ONE[c] for c in _BY_DIGIT if c.suit == suit) for suit in range(4))
RANK = tuple(sum(15 * ONE[c] for c in _BY_DIGIT if c.rank == rank) for rank in range(13))
_UNITS = sum(ONE) + 16**52


def tally(cards: Iterable[Card]) -> Tally:
    return sum(map(ONE.__getitem__, cards))


def copies(hand: Tally, card: Card) -> int:
    return hand // ONE[card] & 15


def holds(hand: Tally, cards: Tally) -> bool:
    """Whether the hand has all these cards: subtracting must borrow from no card's neighbour."""
    return not (hand ^ cards ^ (hand - cards)) & _UNITS


def count_cards(hand: Tally) -> int:
    return sum(map(int, f"{hand:x}".replace("0", ""), repeat(16)))


def top_card(hand: Tally) -> Card:
    return _BY_DIGIT[(hand.bit_length() - 1) >> 2]


def cards_in(hand: Tally) -> Iterator[Card]:
    """The cards of a tally, from the top."""
    while hand:
        card = top_card(hand)
        yield card
        hand -= ONE[card]
