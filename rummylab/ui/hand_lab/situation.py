"""The lab's cards and rules. They are one value, so a change that is refused loses nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from random import Random
from typing import NamedTuple

from rummylab.cards import RANKS, Card, Cards, read_card, without
from rummylab.errors import CardError, RummyError, whole_number
from rummylab.melds.groups import readings
from rummylab.melds.meld import Group
from rummylab.optimiser import check_hand, unseen_cards
from rummylab.rules import Rules
from rummylab.rules.contracts import Contract
from rummylab.ui.board.held_hand import sorted_cards

NO_CARDS = Cards()


class Situation(NamedTuple):
    variant: Rules
    wild: str | None = None  # the open joker's rank
    step: int = 1  # it means nothing without contracts
    players: int | None = None  # None for the smallest table whose packs hold the cards
    groups: tuple[Cards, ...] = ()
    seen: Cards = NO_CARDS

    @property
    def rules(self) -> Rules:
        return self.variant.with_wild(self.wild)

    @property
    def contract(self) -> Contract | None:
        return self.variant.contract(self.step) if self.variant.contracts else None

    @property
    def cards(self) -> Cards:
        return Cards(card for group in self.groups for card in group)

    @property
    def sizes(self) -> range:
        """The tables at which the variant is played."""
        return range(self.variant.deal.min_players, self.variant.deal.max_players + 1)

    @property
    def table_size(self) -> int:
        known = Counter(self.cards + self.seen)
        enough = (size for size in self.sizes if known <= Counter(self.variant.pack(size)))
        return self.players or next(enough, self.sizes[-1])

    @property
    def hand_size(self) -> int:
        return self.variant.hand_size(self.table_size, self.step)

    @property
    def has_drawn(self) -> bool:
        return len(self.cards) > self.hand_size

    @property
    def unseen(self) -> Cards:
        return unseen_cards(self.cards + self.seen, self.rules, self.table_size)

    def checked(self) -> Situation:
        if self.players is not None:
            whole_number(self.players, "players", self.sizes[0], self.sizes[-1])
        check_hand(self.cards, self.rules)
        try:
            self.rules.check_copies(self.cards + self.seen, self.variant.packs(self.table_size))
        except CardError as error:
            counted = f"That counts the hand and the seen cards, at a table of {self.table_size}."
            raise CardError(f"{error} {counted}") from None
        return self

    def dealt(self, rng: Random, seen: Cards = NO_CARDS) -> Situation:
        """A random hand as it is after a draw, with a random wild rank if it lacks one."""
        wild = self.wild or (rng.choice(RANKS) if self.variant.deal.open_joker else None)
        empty = self._replace(wild=wild, groups=(), seen=seen)
        cards = rng.sample(empty.unseen, min(empty.hand_size + 1, len(empty.unseen)))
        return empty._replace(groups=(sorted_cards(cards, empty.rules),))

    def with_open_joker(self, wild: object) -> Situation:
        """If `wild` names the card that was turned, and not only its rank, that card is seen."""
        with suppress(CardError):
            if isinstance(wild, str | Card) and (turned := read_card(wild)) not in self.seen:
                return self._replace(seen=Cards((*self.seen, turned)))
        return self

    def after_a_draw(self, rng: Random) -> Situation:
        if not self.unseen:
            raise RummyError("Every card is in the hand or has been seen, so none can be drawn.")
        return self.with_card(rng.choice(self.unseen))

    def with_card(self, card: Card) -> Situation:
        """The card joins the last group, unless that is a meld."""
        *groups, last = self.groups or (Cards(),)
        is_meld = last and readings(Group(tuple(last)), self.rules)
        groups += [last, Cards([card])] if is_meld else [Cards((*last, card))]
        return self._replace(groups=tuple(groups))

    def without(self, cards: Iterable[Card]) -> Situation:
        """The situation with the last copy of each of the cards out of the hand."""
        groups = list(self.groups)
        for card in cards:
            index = max(n for n, group in enumerate(groups) if card in group)
            groups[index] = without(groups[index], [card])
        return self._replace(groups=tuple(filter(None, groups)))

    def in_variant(self, variant: Rules) -> tuple[Situation, Cards]:
        """The situation under other rules, and the cards that their packs have no room for."""
        wild = self.wild if variant.deal.open_joker else None
        step = min(self.step, len(variant.contracts) or 1)
        situation = self._replace(variant=variant, wild=wild, step=step, players=None)
        room = Counter(variant.pack(situation.sizes[-1]))
        held = Cards((Counter(self.cards) - room).elements())
        seen = Cards((Counter(self.seen) - (room - Counter(self.cards))).elements())
        return situation.without(held)._replace(seen=without(self.seen, seen)), Cards(held + seen)
