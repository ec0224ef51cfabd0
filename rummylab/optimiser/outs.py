"""What the next draw could do for a hand."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rummylab.cards import Card, Cards, without
from rummylab.errors import whole_number
from rummylab.optimiser.arrangement import in_order
from rummylab.optimiser.distance import cards_missing
from rummylab.optimiser.distance.to_knock import cards_to_knock
from rummylab.optimiser.distance.to_show import outs_for_a_show
from rummylab.rules import Rules
from rummylab.rules.contracts import Contract


def unseen_cards(known: Sequence[Card], rules: Rules, players: int | None = None) -> Cards:
    """The packs less the `known` cards, at a table of `players` or else the smallest possible."""
    sizes = range(rules.deal.min_players, rules.deal.max_players + 1)
    if players is None:
        enough = (size for size in sizes if Counter(known) <= Counter(rules.pack(size)))
        players = next(enough, sizes[-1])
    players = whole_number(players, "players", sizes[0], sizes[-1])
    rules.check_copies(known, rules.packs(players))
    return in_order(without(rules.pack(players), known))


@dataclass(frozen=True)
class DrawOutlook:
    """A hand that is about to draw an unseen card. Each figure is worked out if asked."""

    cards: Cards
    unseen: Cards
    rules: Rules
    contract: Contract | None = None
    upcard: Card | None = None  # the hand's first, where that sets the knock limit
    #: Some cards' score with each draw. Shared, as two discards in either order leave the same.
    with_draws: dict[bytes, list[int]] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def score(self) -> int:
        return _least_scores([bytes(self.cards)], self.rules, self.contract)[0]

    @cached_property
    def missing(self) -> int | None:
        """The cards short of a knock, a show or the contract, or None if there is no such aim."""
        rules, contract = self.rules, self.contract
        if rules.finish.ending == "knock":
            return cards_to_knock(self.cards, self.unseen, rules.knock_limit(self.upcard), rules)
        if contract or rules.finish.ending == "show":
            return cards_missing(self.cards, rules, contract)
        return None

    @cached_property
    def scores_after(self) -> Mapping[Card, int]:
        """For each unseen card, the least score after drawing it and making the best discard."""
        draws, known = list(dict.fromkeys(self.unseen)), self.with_draws
        hands = self._one_fewer if self.score else []
        new, drawn = [hand for hand in hands if hand not in known], [bytes([c]) for c in draws]
        found = _least_scores([hand + d for hand in new for d in drawn], self.rules, self.contract)
        known.update({h: found[n * len(draws) : (n + 1) * len(draws)] for n, h in enumerate(new)})
        # The draw itself may be discarded, which leaves the score as it is.
        rows = zip(draws, [self.score] * len(draws), *(known[hand] for hand in hands), strict=True)
        return {card: 0 if self._ends_the_hand(card) else min(after) for card, *after in rows}

    @property
    def expected(self) -> float:
        """The mean of those scores, with every unseen card as likely as another."""
        after = list(map(self.scores_after.__getitem__, self.unseen))
        return sum(after) / len(after) if after else float(self.score)

    @cached_property
    def outs(self) -> Cards:
        """The unseen cards that would help, every copy of each.

        Short of a show or a contract, an out leaves a card fewer missing. Otherwise it lowers the
        score by making or joining a meld, and not merely by being a low card.
        """
        cards, rules, contract = self.cards, self.rules, self.contract
        if contract and (missing := self.missing):
            # A contract may need more cards than are held, and a buy brings no discard.
            discards = 1 if contract.whole_hand else 0
            helpful = {
                card
                for card in set(self.unseen)
                if cards_missing((*cards, card), rules, contract, discards=discards) < missing
            }
        elif rules.finish.ending == "show" and self.missing:
            helpful = outs_for_a_show(cards, rules)
        else:
            one_fewer = min(_least_scores(self._one_fewer, rules, contract), default=0)
            helpful = {
                card
                for card, score in self.scores_after.items()
                if score < min(self.score, one_fewer + rules.values[card])
                or self._ends_the_hand(card)
            }
        return Cards(card for card in self.unseen if card in helpful)

    @property
    def _one_fewer(self) -> list[bytes]:
        """The hand after each different discard."""
        return [bytes(sorted(without(self.cards, [card]))) for card in set(self.cards)]

    def _ends_the_hand(self, card: Card) -> bool:
        """Whether the card completes a contract that takes the whole hand, with no discard."""
        near = self.contract is not None and self.contract.whole_hand and self.missing in (0, 1)
        return near and not cards_missing((*self.cards, card), self.rules, self.contract)


def outlooks_by_discard(
    cards: Sequence[Card],
    unseen: Sequence[Card],
    rules: Rules,
    contract: Contract | None = None,
    *,
    upcard: Card | None = None,
) -> dict[Card, DrawOutlook]:
    """The outlook after each different discard from `cards`. `upcard` may set a knock limit."""
    shared: dict[bytes, list[int]] = {}
    return {
        card: DrawOutlook(without(cards, [card]), Cards(unseen), rules, contract, upcard, shared)
        for card in dict.fromkeys(in_order(cards))
    }


def _least_scores(hands: list[bytes], rules: Rules, contract: Contract | None) -> list[int]:
    """By the compiled search, for hands of one size with a byte for each card."""
    import numpy as np  # late, as it is slow to load

    from rummylab.optimiser.compiled import search_for

    size, scores = len(hands[0]) if hands else 0, np.empty(len(hands), np.int64)
    rows = np.frombuffer(bytearray().join(hands), np.uint8).reshape(len(hands), size)
    search_for(rules, contract, size).fill(rows, scores)
    return list(scores.tolist())
