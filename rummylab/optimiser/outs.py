"""What the next draw could do for a hand."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rummylab.cards import Card, Cards, without
from rummylab.errors import whole_number
from rummylab.optimiser.arrangement import capped, in_order
from rummylab.optimiser.arranging import SharedSearch
from rummylab.optimiser.distance import cards_missing
from rummylab.optimiser.distance.to_knock import cards_to_knock
from rummylab.optimiser.distance.to_show import outs_for_a_show
from rummylab.rules import Rules
from rummylab.rules.contracts import Contract

#: The draws after so many discards are quickly searched one by one.
FEW = 3
#: With fewer cards than this, one search for every draw is always quick.
LARGE_HAND = 16


def unseen_cards(known: Sequence[Card], rules: Rules, players: int | None = None) -> Cards:
    """The packs less the `known` cards, at a table of `players` or else the smallest possible."""
    sizes = range(rules.deal.min_players, rules.deal.max_players + 1)
    if players is None:
        enough = (size for size in sizes if Counter(known) <= Counter(rules.pack(size)))
        players = next(enough, sizes[-1])
    players = whole_number(players, "players", sizes[0], sizes[-1])
    rules.check_copies(known, rules.packs(players))
    return in_order(without(rules.pack(players), known))


class DrawScores(NamedTuple):
    """The least scores of a hand that is about to draw."""

    now: int
    one_fewer: int  # without the card that it could best spare
    after: dict[Card, int]  # for each draw, once the best discard is made


class Prospects:
    """Some cards and what they could draw: the work that the outlooks of their discards share."""

    def __init__(
        self, cards: Sequence[Card], unseen: Sequence[Card], rules: Rules, contract: Contract | None
    ) -> None:
        self.cards, self.unseen, self.rules, self.contract = cards, Cards(unseen), rules, contract
        self.draws = list(dict.fromkeys(unseen))
        self.search = SharedSearch(rules, contract)

    def kept(self, discard: Card | None) -> Cards:
        return without(self.cards, [discard] if discard else [])

    def scores(self, discard: Card | None) -> DrawScores:
        """The scores once this card has gone, or no card."""
        kept, rules = self.kept(discard), self.rules
        values = [rules.values[card] for card in kept]
        total, dearest = sum(values), max(values, default=0)
        unmelded = [total - dearest + rules.values[card] for card in self.draws]
        most = capped(total, rules)
        scores = [
            points if points < most else most for points in (total, total - dearest, *unmelded)
        ]
        if not self.contract or cards_missing(kept, rules, self.contract) <= 1:
            tables = self._tables
            found = self._one_by_one(kept) if tables is None else tables[discard]
            scores = list(map(min, scores, found))
        return DrawScores(scores[0], scores[1], dict(zip(self.draws, scores[2:], strict=True)))

    @cached_property
    def _tables(self) -> dict[Card | None, list[int]] | None:
        """For each discard, what `_one_by_one` would find. None if that is the quicker way."""
        from rummylab.optimiser.search.every_draw import scores_by_draw  # numpy is slow to load

        if (self.contract and self.contract.whole_hand) or self._melds_with_ease():
            return None
        goals = [search.goal for search in self.search.searches]
        return scores_by_draw(self.cards, self.draws, goals, self.rules)

    def _melds_with_ease(self) -> bool:
        """Whether nearly any discard leaves no score, so that few draws need a search."""
        if len(self.cards) < LARGE_HAND or self.search.least(self.cards, discards=1):
            return False
        return sum(self.search.least(self.kept(card)) > 0 for card in set(self.cards)) <= FEW

    def _one_by_one(self, kept: Cards) -> list[int]:
        least = self.search.least
        now, one_fewer = least(kept), least(kept, 1) if kept else 0
        after = [
            0 if not now or self.ends_the_hand(kept, card) else least((*kept, card), 1)
            for card in self.draws
        ]
        return [now, one_fewer, *after]

    def ends_the_hand(self, kept: Cards, card: Card) -> bool:
        """Whether the card completes a contract that takes the whole hand, with no discard."""
        whole_hand = self.contract is not None and self.contract.whole_hand
        return whole_hand and not cards_missing((*kept, card), self.rules, self.contract)


@dataclass(frozen=True)
class DrawOutlook:
    """A hand that is about to draw an unseen card. Each figure is worked out if asked."""

    prospects: Prospects
    discard: Card | None = None  # which of their cards it has let go
    upcard: Card | None = None  # the hand's first, where that sets the knock limit

    @cached_property
    def cards(self) -> Cards:
        return self.prospects.kept(self.discard)

    @property
    def unseen(self) -> Cards:
        return self.prospects.unseen

    @cached_property
    def _scores(self) -> DrawScores:
        return self.prospects.scores(self.discard)

    @property
    def score(self) -> int:
        return self._scores.now

    @cached_property
    def missing(self) -> int | None:
        """The cards short of a knock, a show or the contract, or None if there is no such aim."""
        rules, contract = self.prospects.rules, self.prospects.contract
        if rules.finish.ending == "knock":
            return cards_to_knock(self.cards, self.unseen, rules.knock_limit(self.upcard), rules)
        if contract or rules.finish.ending == "show":
            return cards_missing(self.cards, rules, contract)
        return None

    @property
    def scores_after(self) -> Mapping[Card, int]:
        """For each unseen card, the least score after drawing it and making the best discard."""
        return self._scores.after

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
        prospects, cards = self.prospects, self.cards
        rules, contract = prospects.rules, prospects.contract
        if contract and (missing := self.missing):
            # A contract may need more cards than are held, and a buy brings no discard.
            discards = 1 if contract.whole_hand else 0
            helpful = {
                card
                for card in prospects.draws
                if cards_missing((*cards, card), rules, contract, discards=discards) < missing
            }
        elif rules.finish.ending == "show" and self.missing:
            helpful = outs_for_a_show(cards, rules)
        else:
            now, one_fewer, after = self._scores
            helpful = {
                card
                for card, score in after.items()
                if score < min(now, one_fewer + rules.values[card])
                or prospects.ends_the_hand(cards, card)
            }
        return Cards(card for card in self.unseen if card in helpful)


def outlook(
    cards: Sequence[Card], unseen: Sequence[Card], rules: Rules, contract: Contract | None = None
) -> DrawOutlook:
    """The outlook for `cards`, which are about to draw from `unseen`."""
    return DrawOutlook(Prospects(cards, unseen, rules, contract))


def outlooks_by_discard(
    cards: Sequence[Card],
    unseen: Sequence[Card],
    rules: Rules,
    contract: Contract | None = None,
    *,
    upcard: Card | None = None,
) -> dict[Card, DrawOutlook]:
    """The `outlook` after each different discard from `cards`. `upcard` may set a knock limit."""
    prospects = Prospects(cards, unseen, rules, contract)
    return {card: DrawOutlook(prospects, card, upcard) for card in dict.fromkeys(in_order(cards))}
