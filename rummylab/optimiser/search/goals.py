"""What a search is asked to make, and how far it can treat wild cards as any other."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rummylab.cards import CARDS, Card
from rummylab.melds.meld import can_be_natural
from rummylab.optimiser.tally import RANK, SUIT, Tally, tally
from rummylab.rules import Rules
from rummylab.rules.contracts import Contract, Kind

NO_LIMIT = 999


class Pattern(NamedTuple):
    """A description of a meld: a run of four or more, say."""

    kind: Kind
    least: int
    most: int
    pure: bool = False
    reach: int = NO_LIMIT  # the most places from a run's first natural card to its last
    apart: bool = False  # it may not join another run end to end
    optional: bool = False  # the goal is met already, so any other meld could be given up
    takes_all: bool = False  # it is the last meld, and no card may be left over
    passes_cards: bool = False  # a wild card may have to stand for a card that is held

    def near(self, card: Card) -> Tally:
        """`hand & pattern.near(card)` is the cards that could share such a meld with the card."""
        return SUIT[card.suit] if self.kind == "run" else RANK[card.rank]


Patterns = tuple[Pattern, ...]


class Goal(NamedTuple):
    wanted: Patterns = ()  # one meld for each of these
    extras: Patterns = ()  # and any number of these
    whole_hand: bool = False  # no card may be left over

    def passing_cards(self) -> "Goal":
        """The same goal, for a hand that has yet to lose a card that is not of its choosing."""
        wanted, extras = (
            tuple(pattern._replace(passes_cards=True) for pattern in patterns)
            for patterns in (self.wanted, self.extras)
        )
        return Goal(wanted, extras, self.whole_hand)


@lru_cache(maxsize=1024)
def any_melds(rules: Rules, runs: int = 0, pure_runs: int = 0) -> Goal:
    """Any melds at all, with at least so many runs, of which so many are pure."""
    melds = rules.melds
    # A run twice the shortest length is as good as its halves, so it need not be tried. That
    # fails only where one half's natural cards make up for the other half's wild ones.
    short = 2 * melds.min_run - 1
    reach = short if melds.wilds_may_outnumber else NO_LIMIT
    run = Pattern("run", melds.min_run, largest("run", rules), reach=reach)
    pure = run._replace(pure=True, reach=short)
    wanted = (pure,) * pure_runs + (run,) * (runs - pure_runs)
    return Goal(wanted, (run, Pattern("set", melds.min_set, largest("set", rules))))


def pure_runs_only(rules: Rules) -> Goal:
    return Goal(extras=any_melds(rules, 1, 1).wanted)


@lru_cache(maxsize=1024)
def goal_of(rules: Rules, contract: Contract | None = None) -> Goal:
    """Exactly the contract. Without one, any melds, among them the runs that a show needs."""
    if contract is None:
        if rules.finish.ending != "show":
            return any_melds(rules)
        return any_melds(rules, rules.finish.runs_needed, rules.finish.pure_runs_needed)
    apart = not rules.laying.runs_may_join and sum(p.kind == "run" for p in contract.parts) > 1
    patterns = []
    for kind, size in contract.parts:
        most = largest(kind, rules) if contract.longer else size
        patterns.append(Pattern(kind, size, most, apart=apart and kind == "run"))
    return Goal(tuple(sorted(patterns)), whole_hand=contract.whole_hand)


def largest(kind: Kind, rules: Rules) -> int:
    if kind == "set":
        return rules.melds.max_set or NO_LIMIT
    return NO_LIMIT if rules.melds.wilds_past_ends else rules.longest_run


@lru_cache(maxsize=1024)
def next_patterns(wanted: Patterns, extras: Patterns) -> list[tuple[Pattern, Patterns]]:
    """The patterns that the next meld could fit, each with those that would still be wanted."""
    if not wanted:
        return [(extra._replace(optional=not extra.passes_cards), ()) for extra in extras]
    others = {pattern: wanted[:n] + wanted[n + 1 :] for n, pattern in enumerate(wanted)}
    return [*others.items(), *((extra, wanted) for extra in extras if extra not in wanted)]


def wilds_are_limited(rules: Rules) -> bool:
    """Whether a wild card's neighbours, or the number of its fellows, can keep it from a meld."""
    return not (rules.melds.adjacent_wilds and rules.melds.wilds_may_outnumber)


@lru_cache(maxsize=1024)
def wilds_go_anywhere(rules: Rules) -> bool:
    """Whether a wild card can do all that a natural card can."""
    needs_pure = rules.finish.ending == "show" and (
        rules.finish.pure_runs_needed or rules.scoring.pure_run_exempt
    )
    return rules.melds.all_wild_melds and not wilds_are_limited(rules) and not needs_pure


@lru_cache(maxsize=1024)
def plain_cards(rules: Rules) -> Tally:
    """`hand & plain_cards(rules)` is the hand without its wild cards."""
    return 15 * tally(card for card in CARDS if not rules.wild[card])


def split_wilds(cards: Sequence[Card], rules: Rules) -> tuple[Tally, int]:
    """The cards that might be natural, and the number of wild cards.

    A wild card with a rank is in both: the search may use it either way, but only once.
    """
    wild = rules.wild
    wilds = [card for card in cards if wild[card]]
    hand = tally([card for card in cards if not wild[card]])
    if wilds and not wilds_go_anywhere(rules):
        hand += tally([card for card in wilds if can_be_natural(card, rules)])
    return hand, len(wilds)
