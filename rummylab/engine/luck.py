"""Everything left to chance in one hand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from rummylab.cards import Card, Cards
from rummylab.errors import RummyError


class Luck(NamedTuple):
    """Each use has its own random stream, so that no player's choice changes a later deal."""

    seed: int
    match: int
    hand: int

    def stream(self, use: str) -> Random:
        return Random(f"{self.seed}/{self.match}/{self.hand}/{use}")

    def shuffled(self, cards: Sequence[Card], use: str) -> list[Card]:
        """The Fisher-Yates shuffle, written out so that a seed deals alike in every Python."""
        order, bits = list(cards), self.stream(use).getrandbits
        for last in range(len(order) - 1, 0, -1):
            width = (last + 1).bit_length()
            while (other := bits(width)) > last:
                pass  # rejection sampling: draw again, so that each place is equally likely
            order[last], order[other] = order[other], order[last]
        return order

    def dice(self) -> int:
        """The seed of the bots' random choices in this hand."""
        return self.stream("bots").getrandbits(62)

    def new_stock(self, cards: Sequence[Card], reshuffles: int) -> Cards:
        """The cards reshuffled, top first."""
        return Cards(self.shuffled(cards, f"reshuffle {reshuffles}"))

    def cut(self, aim: int, error: float, pack: int) -> int:
        """How many cards a cut really lifts."""
        return min(max(aim + round(self.stream("cut").gauss(0, error)), 1), pack - 1)


class RecordedLuck(NamedTuple):
    """In a replay the record says what happened, and that is checked instead."""

    happened: int | Cards | None

    def new_stock(self, cards: Sequence[Card], reshuffles: int) -> Cards:
        if not isinstance(self.happened, Cards) or Counter(self.happened) != Counter(cards):
            raise RummyError("The record's new stock is not the discards that were shuffled.")
        return self.happened

    def cut(self, aim: int, error: float, pack: int) -> int:
        if not isinstance(self.happened, int) or not 1 <= self.happened < pack:
            raise RummyError(f"The record must say how many cards, 1 to {pack - 1}, were cut.")
        return self.happened
