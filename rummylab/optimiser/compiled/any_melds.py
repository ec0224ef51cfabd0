"""The lowest score when any number of melds may be made, with a show's runs if it needs them.

The search takes the top card, and tries it in each of its candidates and then left over.
"""

from typing import Annotated, Any, TypeAlias

import numpy as np

from rummylab.machine_code import (
    Array,
    Numbers,
    Row,
    Rows,
    compiled,
    highest_bit,
    inlined,
    inner,
    lowest_bit,
    wrapped,
)
from rummylab.optimiser.compiled.candidates import (
    cost_of_wilds,
    holds,
    list_runs,
    list_sets,
    make_tally,
    pick_up,
)
from rummylab.optimiser.compiled.records import NO_LIMIT, Candidates, HeldCards, RulesRecord

#: A remainder that a search has met, and the least that it had cost to get there.
REMAINDER = np.dtype([(name, np.int64) for name in ("held", "melded", "rest", "cost")])
Seen: TypeAlias = Annotated[Any, Array(REMAINDER)]
SEEN_BITS = 16
#: Most searches end within so many visits, and are quicker without a memory.
SHORT_SEARCH = 200
#: The chain of melds with no natural card, which are tried when no card is held.
ALL_WILD = 64


@inlined
def _top_card(hand: HeldCards, cards: int) -> int:
    """Where the bits of a tally's top card start. Here that card has the lowest bits."""
    return highest_bit(hand.units & (cards ^ (cards - 1))) if cards else ALL_WILD


@inner
def _seen_cheaper(seen: Seen, held: int, melded: int, rest: int, cost: int) -> bool:
    """Whether this remainder was reached before at no more cost. If not, it is noted."""
    scrambled = 0
    for part in (held, melded, rest):
        scrambled = wrapped(scrambled ^ part, 0x5851F42D4C957F2D)
    remainder = seen[(scrambled >> (64 - SEEN_BITS)) & (len(seen) - 1)]
    same = remainder.held == held and remainder.melded == melded and remainder.rest == rest
    if same and remainder.cost <= cost:
        return True
    remainder.held, remainder.melded, remainder.rest, remainder.cost = held, melded, rest, cost
    return False


# fmt: off
@inner
def _search(
    rules: RulesRecord, hand: HeldCards, melds: Candidates, seen: Seen,
    held: int, wilds: int, melded: int, room: int, runs: int, pure: int, cost: int,
) -> None:
    """Lower `hand.best` if these cards allow it.

    `wilds` are still unplaced, and the melds so far have `room` for so many. A show still
    needs `runs` and `pure` runs. The cards left over so far have this `cost`. If wild cards
    differ in value, `melded` is the tally of those that stand for themselves.
    """
    tracked = 0 if rules.least_wild == rules.most_wild else ~hand.plain
    while cost < hand.best:
        room = min(room, wilds) if rules.most_wild else wilds
        if not (held & hand.plain or runs or pure):
            hand.best = min(hand.best, cost + cost_of_wilds(rules, hand, wilds - room, melded))
        hand.visits += 1
        rest = hand.number << 18 | wilds << 12 | room << 6 | runs << 3 | pure
        if hand.visits > SHORT_SEARCH and _seen_cheaper(seen, held, melded, rest, cost):
            return
        top = _top_card(hand, held)
        if (runs and top > hand.last_run) or (pure and top > hand.last_pure):
            return
        index = hand.chain[top]
        while index >= 0 and cost < hand.best:
            meld = melds[index]
            index = meld.next
            if meld.wilds <= wilds and holds(hand, held, meld.cards):
                _search(
                    rules, hand, melds, seen,
                    held - meld.cards, wilds - meld.wilds, melded + (meld.cards & tracked),
                    room + meld.room, max(runs - meld.run, 0), max(pure - meld.pure, 0), cost,
                )
        if not held:
            return
        held -= 1 << top
        cost += hand.bit_cost[top]
# fmt: on


@inner
def _lower_best(
    rules: RulesRecord, hand: HeldCards, melds: Candidates, seen: Seen, pure_runs_only: bool
) -> None:
    """Chain together the listed melds that start with the same card, and search them."""
    for top in range(ALL_WILD + 1):
        hand.chain[top] = -1
    useful, hand.last_run, hand.last_pure = 0, -1, -1
    for index in range(hand.melds):
        meld = melds[index]
        if meld.pure or not pure_runs_only:
            top = _top_card(hand, meld.cards)
            meld.next, hand.chain[top] = hand.chain[top], index
            useful |= meld.cards
            hand.last_run = max(hand.last_run, top if meld.run else -1)
            hand.last_pure = max(hand.last_pure, top if meld.pure else -1)

    # Cards that are in no meld are left over at once, so that the search knows their cost.
    held, cost, units = hand.held, 0, hand.units
    while units & (units - 1):
        top, units = lowest_bit(units), units & (units - 1)
        bits = (1 << lowest_bit(units)) - (1 << top)
        if not useful & bits:
            cost += ((held & bits) >> top) * hand.bit_cost[top]
            held &= ~bits
    hand.number += 1
    hand.visits = 0
    runs, pure = (0, 0) if pure_runs_only else (rules.runs_needed, rules.pure_runs_needed)
    _search(rules, hand, melds, seen, held, hand.wilds, 0, 0, runs, pure, cost)


@inlined
def _has_pure_run(rules: RulesRecord, hand: HeldCards) -> bool:
    # Two suits lie side by side, with a gap between them that no run can cross.
    first, second = hand.places[0] | hand.places[1] << 32, hand.places[2] | hand.places[3] << 32
    for _ in range(rules.min_run - 1):
        first, second = first & first >> 1, second & second >> 1
    return bool(first | second != 0)


@inner
def least_score(
    cards: Row, rules: RulesRecord, hand: HeldCards, melds: Candidates, seen: Seen
) -> int:
    """The hand's score, or -1 if its melds overflow the list."""
    pick_up(cards, rules, hand)
    hand.best = min(hand.value, rules.cap)
    if rules.pure_runs_needed and not _has_pure_run(rules, hand):
        return int(hand.best)
    make_tally(cards, rules, hand)
    # A longer run could be split in two, unless wild cards might then outnumber one half.
    reach = 2 * rules.min_run - 1 if rules.wilds_may_outnumber else 14
    list_runs(rules, hand, melds, rules.min_run, NO_LIMIT, reach)
    list_sets(rules, hand, melds, rules.min_set, NO_LIMIT)
    if hand.melds >= len(melds):
        return -1
    _lower_best(rules, hand, melds, seen, False)
    if rules.pure_run_exempt:
        _lower_best(rules, hand, melds, seen, True)
    return int(hand.best)


@compiled
def _score_rows(
    hands: Rows, scores: Numbers, rules: RulesRecord, hand: HeldCards, melds: Candidates, seen: Seen
) -> None:
    for row in range(len(hands)):
        scores[row] = least_score(hands[row], rules, hand, melds, seen)


def score_rows(
    hands: Rows, scores: Numbers, rules: RulesRecord, hand: HeldCards, melds: Candidates
) -> None:
    _score_rows(hands, scores, rules, hand, melds, np.zeros(1 << SEEN_BITS, REMAINDER))
