"""What cards cost, and quick floors under a remainder's cost that let the search skip dead ends."""

from functools import lru_cache
from typing import TYPE_CHECKING

from rummylab.cards import ACE
from rummylab.optimiser.search.candidates import all_wild, candidates_with
from rummylab.optimiser.search.goals import Goal, Pattern, Patterns, plain_cards
from rummylab.optimiser.tally import ONE, RANK, SUIT, Tally, cards_in, count_cards, top_card
from rummylab.rules import Rules

if TYPE_CHECKING:
    from rummylab.optimiser.search import Remainder

#: A card left over costs POINT for each point and 1 for itself, so that between equal scores
#: the search prefers fewer cards.
POINT = 1000
IMPOSSIBLE = 10**9


@lru_cache(maxsize=256)
def card_costs(rules: Rules) -> tuple[int, ...]:
    return tuple(POINT * value + 1 for value in rules.values)


@lru_cache(maxsize=20_000)
def plain_cost(hand: Tally, rules: Rules) -> int:
    """What the plain cards would cost, left over."""
    costs, wild = card_costs(rules), rules.wild
    return sum(costs[card] for card in cards_in(hand) if not wild[card])


@lru_cache(maxsize=256)
def _cheapest_wild(rules: Rules) -> int:
    return min(cost for cost, wild in zip(card_costs(rules), rules.wild, strict=True) if wild)


def floor_of(remainder: "Remainder", goal: Goal, rules: Rules) -> int:
    """A cost that the remainder cannot beat."""
    hand, wilds, room, wanted, table, _, discards, _ = remainder
    if goal.extras or table:
        lacks_pure_run = wanted and wanted[0].pure and _saving(hand, wilds, wanted[0], rules) < 0
        return IMPOSSIBLE if lacks_pure_run else 0
    if goal.whole_hand and not discards:
        return 0 if _could_take_all(hand, wilds, room, wanted, rules) else IMPOSSIBLE

    # A contract: suppose that each meld had the whole hand to choose from.
    savings = {pattern: _saving(hand, wilds, pattern, rules) for pattern in set(wanted)}
    if min(savings.values(), default=0) < 0:
        return IMPOSSIBLE
    cost = sum(plain_cost(hand & suit, rules) for suit in SUIT)
    cost -= sum(savings[pattern] for pattern in wanted)
    if wanted and wanted[0].least == wanted[0].most:
        cost += (wilds - room) * _cheapest_wild(rules)
    elif not rules.melds.wilds_may_outnumber:
        # Each natural card makes room for a wild one, and may itself be among the wild cards.
        placed = room + count_cards(hand) + count_cards(hand & ~plain_cards(rules))
        cost = max(0, cost) + max(0, wilds - placed) * _cheapest_wild(rules)
    cost = max(0, cost - discards * max(card_costs(rules)))
    return IMPOSSIBLE if cost and goal.whole_hand else cost


def _could_take_all(hand: Tally, wilds: int, room: int, wanted: Patterns, rules: Rules) -> bool:
    """Whether the wanted melds could take the whole hand, going by numbers alone."""
    plain = hand & plain_cards(rules)
    naturals, cards = count_cards(hand), count_cards(plain) + wilds
    if cards < sum(pattern.least for pattern in wanted):
        return False
    if not rules.melds.wilds_may_outnumber:
        naturals_needed = sum((pattern.least + 1) // 2 for pattern in wanted)
        if naturals < naturals_needed or cards - room > 2 * naturals:
            return False
    if any(pattern.kind == "set" for pattern in wanted):
        return True
    # Each copy of a card needs a run of its own, aces aside. The largest digit is the most copies.
    plain &= ~RANK[ACE]
    return sum(int(max(f"{plain & suit:x}"), 16) for suit in SUIT) <= len(wanted)


def _saving(hand: Tally, wilds: int, pattern: Pattern, rules: Rules) -> int:
    """The most cost that one meld could save, or -IMPOSSIBLE if none fits the pattern.

    Its wild cards count only if its size is fixed. Otherwise, suppose that all find room.
    """
    if pattern.apart:
        pattern = pattern._replace(apart=False)  # and that it joins no other run
    groups = SUIT if pattern.kind == "run" else RANK
    return max([_saving_in(held, wilds, pattern, rules) for held in {hand & g for g in groups}])


@lru_cache(maxsize=50_000)
def _saving_in(held: Tally, wilds: int, pattern: Pattern, rules: Rules) -> int:
    if held:
        card = top_card(held)
        found = candidates_with(card, held, wilds, pattern, rules)
        without_it = _saving_in(held - ONE[card], wilds, pattern, rules)
    else:
        found, without_it = all_wild(wilds, pattern, rules), -IMPOSSIBLE
    each_wild = _cheapest_wild(rules) if pattern.least == pattern.most else 0
    return max([without_it, *(plain_cost(c.cards, rules) + c.wilds * each_wild for c in found)])
