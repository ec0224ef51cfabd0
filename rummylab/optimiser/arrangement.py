"""Some cards laid out as melds and leftovers, and what they then cost."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from rummylab.cards import CARDS, Card, Cards
from rummylab.display import Drawn
from rummylab.errors import IllegalMove
from rummylab.melds.groups import best_reading, readings
from rummylab.melds.laying import LayOff, meet_contract
from rummylab.melds.meld import Group, Meld
from rummylab.optimiser.distance import cards_missing
from rummylab.rules import Rules
from rummylab.rules.contracts import Contract

_ORDER = [4 * (card.rank % 14) + card.suit % 4 for card in CARDS]


@dataclass(frozen=True, repr=False)
class Arrangement(Drawn):
    """Melds, lay-offs on a table's melds, and the cards left over."""

    melds: tuple[Meld, ...]
    leftover: Cards
    rules: Rules
    contract: Contract | None = None
    lay_offs: tuple[LayOff, ...] = ()
    table: tuple[Meld, ...] = field(default=(), compare=False)

    @property
    def cards(self) -> Cards:
        melded = [card for meld in self.melds for card in meld.cards]
        return Cards([*melded, *[move.card for move in self.lay_offs], *self.leftover])

    @cached_property
    def runs_short(self) -> tuple[int, int]:
        """How many pure runs a show still needs, and how many runs of any kind besides."""
        finish = self.rules.finish
        if self.contract or finish.ending != "show":
            return 0, 0
        runs = [meld for meld in self.melds if meld.kind == "run"]
        pure = max(0, finish.pure_runs_needed - sum(run.pure for run in runs))
        return pure, max(0, finish.runs_needed - len(runs) - pure)

    @property
    def qualifies(self) -> bool:
        """Whether the melds count: they make the contract, or hold the runs that a show needs."""
        if self.contract:
            return bool(self.melds)
        return self.rules.finish.ending != "show" or self.runs_short == (0, 0)

    @property
    def lacking(self) -> str:
        """What keeps the melds from counting, such as "a pure run", or "" if nothing does."""
        if self.qualifies:
            return ""
        if self.contract:
            return self.contract.label
        (pure, others), finish = self.runs_short, self.rules.finish
        phrases = [
            _so_many(pure, "pure run", further=pure < finish.pure_runs_needed),
            _so_many(others, "run", further=others < finish.runs_needed),
        ]
        return " and ".join(filter(None, phrases))

    def counts_against(self, meld: Meld) -> bool:
        """Whether the cards of `meld` cost points all the same, because runs are lacking."""
        exempt = self.rules.scoring.pure_run_exempt and meld.kind == "run" and meld.pure
        return not (self.qualifies or exempt)

    @cached_property
    def uncapped(self) -> int:
        """The score, before any cap."""
        if self.qualifies:
            return self.rules.value(self.leftover)
        counted = [card for meld in self.melds if self.counts_against(meld) for card in meld]
        return self.rules.value([*self.leftover, *counted])

    @property
    def score(self) -> int:
        """What the cards cost, arranged like this."""
        return capped(self.uncapped, self.rules)

    @property
    def complete(self) -> bool:
        """Whether every card has a place, and any contract or run requirement is met."""
        return self.qualifies and not self.leftover

    @cached_property
    def missing(self) -> int | None:
        """The fewest cards to add for the contract, or to replace for a show. Otherwise None."""
        if self.contract or self.rules.finish.ending == "show":
            met = self.complete or (self.contract and self.melds)
            return 0 if met else cards_missing(self.cards, self.rules, self.contract)
        return None

    @property
    def groups(self) -> tuple[Group, ...]:
        """The melds and then the leftover, as a player would state them."""
        rest = [Group(tuple(self.leftover))] if self.leftover else []
        return (*[meld.group for meld in self.melds], *rest)

    def __str__(self) -> str:
        return " / ".join(str(group) for group in (*self.melds, self.leftover) if group)

    def __repr__(self) -> str:
        parts = [f"score {self.score}"]
        if self.melds:
            parts.append("melds " + " / ".join(map(repr, self.melds)))
        if self.lay_offs:
            parts.append("lays off " + ", ".join(f"{c} on {n}" for c, n, _ in self.lay_offs))
        if self.leftover:
            parts.append(f"leftover {self.leftover}")
        if not self.qualifies:
            parts.append(f"lacks {self.lacking}")
        return f"<{'; '.join(parts)}>"


def _so_many(count: int, noun: str, further: bool) -> str:
    if count > 1:
        return f"{count} more {noun}s" if further else f"{count} {noun}s"
    return f"{'another' if further else 'a'} {noun}" if count else ""


def capped(points: int, rules: Rules) -> int:
    cap = rules.scoring.cap if rules.finish.ending == "show" else None
    return points if cap is None else min(points, cap)


def in_order(cards: Sequence[Card]) -> Cards:
    """By rank and then suit, with printed jokers last."""
    return Cards(sorted(cards, key=_ORDER.__getitem__))


def as_grouped(
    groups: Sequence[Group], rules: Rules, contract: Contract | None = None
) -> Arrangement:
    """The cards as the player grouped them. A group that is no meld is left over."""
    if contract:
        size = sum(len(group.cards) for group in groups)
        chosen, melds = _best_contract(groups, size, contract, rules)
        rest = list(groups)
        for group in chosen:
            rest.remove(group)
    else:
        read = [best_reading(group, rules) for group in groups]
        melds = tuple([meld for meld in read if meld is not None])
        rest = [group for group, meld in zip(groups, read, strict=True) if meld is None]
    return Arrangement(melds, Cards([c for group in rest for c in group.cards]), rules, contract)


def _best_contract(
    groups: Sequence[Group], size: int, contract: Contract, rules: Rules
) -> tuple[Sequence[Group], tuple[Meld, ...]]:
    """The most valuable groups that make the contract, and the melds that they make."""

    def worth(chosen: Sequence[Group]) -> tuple[int, int]:
        cards = [card for group in chosen for card in group.cards]
        return rules.value(cards), len(cards)

    choices = combinations([g for g in groups if readings(g, rules)], len(contract.parts))
    for chosen in sorted(choices, key=worth, reverse=True):
        if contract.whole_hand and worth(chosen)[1] < size:
            continue
        # In hand, a meld of wild cards alone need not be named: blank names allow any reading.
        named = [g._replace(meanings=g.meanings or ("",) * len(g.cards)) for g in chosen]
        try:
            return chosen, meet_contract(named, contract, rules)
        except IllegalMove:
            continue
    return (), ()
