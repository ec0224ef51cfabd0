"""Sets and runs, with each card in its place."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from rummylab.cards import (
    JOKER,
    RANKS,
    Card,
    card_at,
    rank_label,
)
from rummylab.display import Drawn
from rummylab.errors import IllegalMove
from rummylab.rules import Rules
from rummylab.rules.contracts import Kind

#: Where a run lies: its suit, and the places of its first and last cards. A set's suit is -1.
Span = tuple[int, int, int]


@dataclass(frozen=True, slots=True, repr=False)
class Meld(Sequence[Card], Drawn):
    """A set or a run, with each card in its place. Make one with `set_of` or `run_from`."""

    cards: tuple[Card, ...]
    kind: Kind
    low: int  # a set's rank, or the place of a run's first card (see `Rules.places`)
    suit: int  # a run's suit, or -1 for a set
    wild: tuple[bool, ...]  # whether each card stands for another
    meanings: tuple[str, ...]  # what it stands for: "5h", "K" in a set, "" for nothing else

    @property
    def high(self) -> int:
        """The place of a run's last card."""
        return self.low + len(self.cards) - 1

    @property
    def span(self) -> Span:
        return self.suit, self.low, self.high

    @property
    def pure(self) -> bool:
        return not any(self.wild)

    @property
    def label(self) -> str:
        if self.kind == "set":
            return "pair" if len(self.cards) == 2 else "set"
        return "pure run" if self.pure else "run"

    @property
    def group(self) -> Group:
        """The meld as a player would state it, leaving no doubt about its wild cards."""
        if self.pure:
            return Group(self.cards)
        nameless = sum(self.wild) > sum(map(bool, self.meanings))
        meanings = self.meanings if any(self.meanings) else ()
        return Group(self.cards, meanings, self.kind if nameless else None)

    def __getitem__(self, index: Any) -> Any:
        return self.cards[index]

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def __len__(self) -> int:
        return len(self.cards)

    def __str__(self) -> str:
        return " ".join(map(str, self.cards))

    def __repr__(self) -> str:
        return str(self.group)


class Group(NamedTuple):
    """Cards that a player holds together, with whatever the player says of them."""

    cards: tuple[Card, ...]
    meanings: tuple[str, ...] = ()  # for each card, what it is named as, or ""
    kind: Kind | None = None

    def __str__(self) -> str:
        meanings = self.meanings or ("",) * len(self.cards)
        named = [f"{c}={m}" if m else str(c) for c, m in zip(self.cards, meanings, strict=True)]
        return " ".join([self.kind, *named] if self.kind else named)

    def __repr__(self) -> str:
        return f"[{self}]"


def natural_at(place: int, suit: int, rules: Rules) -> Card | None:
    """The card that belongs at a place in a run. Past either end there is none.

    Runs that turn the corner have no ends: the ranks repeat every 13 places, in both directions.
    """
    return card_at((place - 1) % 13, suit) if place in rules.places or rules.turns_corner else None


def first_places(size: int, rules: Rules) -> range:
    """Where a run of so many cards could start, with any wild cards past its ends."""
    starts, overhang = rules.run_starts(size), size - 1 if rules.melds.wilds_past_ends else 0
    return range(starts.start - overhang, starts.stop + overhang)


def runs_join(a: Span, b: Span, turns_corner: bool = False) -> bool:
    """Whether one run carries straight on from the other.

    Nothing follows a high ace, unless the rules have `turns_corner`.
    """
    (suit, low, high), (other_suit, other_low, other_high) = a, b
    if turns_corner:
        follows = (other_low - high) % 13 == 1 or (low - other_high) % 13 == 1
        return suit == other_suit >= 0 and follows
    return suit == other_suit >= 0 and (high + 1 == other_low or other_high + 1 == low)


def can_be_natural(card: Card, rules: Rules) -> bool:
    return not rules.wild[card] or (card is not JOKER and rules.melds.wilds_can_be_natural)


def set_of(cards: Sequence[Card], rank: int, rules: Rules) -> Meld:
    """The cards as a set of this rank, or IllegalMove."""
    melds = rules.melds
    suits: set[int] = set()
    wild = []
    for card in cards:
        repeated = card.suit in suits and not melds.repeat_suits
        natural = card.rank == rank and can_be_natural(card, rules) and not repeated
        if natural:
            suits.add(card.suit)
        elif not rules.wild[card]:
            if card.rank == rank:
                raise IllegalMove(f"A set may not hold {card.label} twice.", "repeat_suits")
            raise IllegalMove(f"{card.label} does not belong in a set of {rank_label(rank)}s.")
        wild.append(not natural)
    if len(cards) < rules.smallest_set:
        raise IllegalMove(f"A set needs at least {melds.min_set} cards.", "min_set")
    if melds.max_set and len(cards) > melds.max_set:
        raise IllegalMove(f"A set holds at most {melds.max_set} cards.", "max_set")
    _check_wild_count(wild, rules)
    meanings = tuple(RANKS[rank] if stands_in else "" for stands_in in wild)
    return Meld(tuple(cards), "set", rank, -1, tuple(wild), meanings)


def run_from(cards: Sequence[Card], low: int, suit: int, rules: Rules) -> Meld:
    """The cards, in this order, as a run that starts at place `low`, or IllegalMove."""
    melds = rules.melds
    if len(cards) > rules.longest_run and not melds.wilds_past_ends:
        raise too_long(rules)
    if rules.turns_corner:
        low = (low - 1) % 13 + 1
    wild, meanings = [], []
    for place, card in enumerate(cards, low):
        belongs = natural_at(place, suit, rules)
        natural = card is belongs and can_be_natural(card, rules)
        if not natural and not rules.wild[card]:
            if card is card_at((place - 1) % 13, suit):
                raise round_the_corner(rules)
            raise IllegalMove(f"{card.label} does not carry on the run.")
        if not belongs and not melds.wilds_past_ends:
            raise IllegalMove("A wild card may not go past the end of a run.", "wilds_past_ends")
        wild.append(not natural)
        meanings.append(str(belongs) if belongs and not natural else "")
    if len(cards) < melds.min_run:
        raise IllegalMove(f"A run needs at least {melds.min_run} cards.", "min_run")
    if not melds.adjacent_wilds and any(a and b for a, b in pairwise(wild)):
        raise IllegalMove("Two wild cards may not be side by side in a run.", "adjacent_wilds")
    _check_wild_count(wild, rules)
    return Meld(tuple(cards), "run", low, suit, tuple(wild), tuple(meanings))


def _check_wild_count(wild: list[bool], rules: Rules) -> None:
    if all(wild) and not rules.melds.all_wild_melds:
        raise IllegalMove("A meld needs a card that stands for itself.", "all_wild_melds")
    if 2 * sum(wild) > len(wild) and not rules.melds.wilds_may_outnumber:
        reason = "Wild cards may not outnumber the natural cards in a meld."
        raise IllegalMove(reason, "wilds_may_outnumber")


def too_long(rules: Rules) -> IllegalMove:
    one_ace = rules.melds.ace == "both" and rules.longest_run < len(rules.places)
    reason = f"A run holds at most {rules.longest_run} cards."
    return IllegalMove(reason, "ace_at_both_ends" if one_ace else None)


def round_the_corner(rules: Rules) -> IllegalMove:
    if rules.melds.ace == "both":
        return IllegalMove("A run may not turn the corner, as K-A-2 does.", "ace")
    return IllegalMove(f"Aces are {rules.melds.ace}, and no run turns the corner.", "ace")
