"""The lowest score after laying exactly a contract.

Each part of the contract has a section of the candidates, the most valuable first. The search
picks one for each part, and leaves a section once the rest of it cannot beat the best so far.

A candidate's saving is what its natural cards cost. Where melds may be longer, spare wild cards
are supposed to find room. Where they may not, it counts its wild cards too, at their cheapest.
"""

from rummylab.machine_code import Numbers, Row, Rows, compiled, inlined, inner
from rummylab.melds.meld import runs_join
from rummylab.optimiser.compiled.candidates import (
    copies_in,
    cost_of_wilds,
    holds,
    list_runs,
    list_sets,
    make_tally,
    pick_up,
)
from rummylab.optimiser.compiled.records import (
    NO_LIMIT,
    CandidateRecord,
    Candidates,
    HeldCards,
    RulesRecord,
)

#: A shorter section is quicker to go through than to work out a floor for.
LONG_SECTION = 50


@inlined
def _copy(meld: CandidateRecord, to: CandidateRecord) -> None:
    # numba would copy a whole record a byte at a time.
    to.cards, to.value, to.wilds, to.room = meld.cards, meld.value, meld.wilds, meld.room
    to.suit, to.low, to.high, to.saving = meld.suit, meld.low, meld.high, meld.saving


@inner
def _sort(melds: Candidates, start: int, stop: int) -> None:
    """Shell's sort, the greatest saving first. The list's last entry holds a meld aside."""
    gap, aside = stop - start, melds[-1]
    while gap > 1:
        gap = max(gap // 3, 1)
        for index in range(start + gap, stop):
            _copy(melds[index], aside)
            hole = index
            while hole - gap >= start and melds[hole - gap].saving < aside.saving:
                _copy(melds[hole - gap], melds[hole])
                hole -= gap
            _copy(aside, melds[hole])


@inner
def _joins_another(
    rules: RulesRecord, hand: HeldCards, melds: Candidates, part: int, index: int
) -> bool:
    run, corner = melds[index], rules.turns_corner != 0
    for earlier in range(part):
        other = melds[hand.chosen[earlier]]
        if runs_join((run.suit, run.low, run.high), (other.suit, other.low, other.high), corner):
            return True
    return False


@inner
def _floor_after_runs(rules: RulesRecord, hand: HeldCards, held: int, runs: int) -> int:
    """The least cost that so many runs must leave over."""
    cost = 0
    for suit in range(4):
        hand.run_saving[suit] = 0
        for card in range(13 * suit, 13 * suit + 13):
            if hand.copies[card] and not rules.wild[card]:
                copies = copies_in(hand, held, card)
                # A run takes one copy of a card, but may have an ace at each end.
                taken = min(copies, runs if card % 13 else 2 * runs)
                cost += copies * rules.value[card]
                hand.run_saving[suit] += taken * rules.value[card]
    for _ in range(min(runs, 4)):  # and it keeps to one suit
        richest = 0
        for suit in range(4):
            richest = suit if hand.run_saving[suit] > hand.run_saving[richest] else richest
        cost -= hand.run_saving[richest]
        hand.run_saving[richest] = 0
    return cost


@inner
def _first_within(melds: Candidates, start: int, stop: int, saving: int) -> int:
    """The first meld of a section that saves no more than this."""
    while start < stop:
        middle = (start + stop) // 2
        start, stop = (middle + 1, stop) if melds[middle].saving > saving else (start, middle)
    return start


# fmt: off
@inner
def _search(
    rules: RulesRecord, hand: HeldCards, melds: Candidates,
    part: int, held: int, wilds: int, room: int, cost: int,
) -> None:
    """Lower `hand.best` if these cards can make the parts from this one on.

    `wilds` are still unplaced, and the melds so far have `room` for so many. The plain cards
    that are held have this `cost`.
    """
    if part == rules.parts:
        spare = max(wilds - room, 0)
        if not (rules.whole_hand and (spare or held & hand.plain)):
            hand.best = min(hand.best, cost + cost_of_wilds(rules, hand, spare, hand.held - held))
        return
    # Like parts share a section, and take from it in order so that no choice is tried twice.
    start, alike = hand.start[part], 1
    if part and start == hand.start[part - 1]:
        start = hand.chosen[part - 1]
    while part + alike < rules.parts and hand.start[part + alike] == hand.start[part]:
        alike += 1
    at_stake = cost if rules.longer else cost + wilds * rules.least_wild
    floor = 0
    if part < rules.runs and hand.stop[part] - start > LONG_SECTION:
        start = _first_within(melds, start, hand.stop[part], at_stake)
        floor = _floor_after_runs(rules, hand, held, rules.runs - part)
        floor = max(floor - hand.most_saving[rules.runs], 0)
    for index in range(start, hand.stop[part]):
        meld = melds[index]
        if max(at_stake - alike * meld.saving - hand.most_saving[part + alike], floor) >= hand.best:
            return
        if meld.wilds + hand.fewest_wilds[part + 1] > wilds or not holds(hand, held, meld.cards):
            continue
        if meld.suit < 0 or not _joins_another(rules, hand, melds, part, index):
            hand.chosen[part] = index
            _search(
                rules, hand, melds,
                part + 1, held - meld.cards, wilds - meld.wilds, room + meld.room,
                cost - meld.value,
            )
# fmt: on


@inner
def _score(cards: Row, rules: RulesRecord, hand: HeldCards, melds: Candidates) -> int:
    """The hand's score, or -1 if its melds overflow the list."""
    pick_up(cards, rules, hand)
    make_tally(cards, rules, hand)
    for part in range(rules.parts):
        size = rules.part_size[part]
        if part and part != rules.runs and size == rules.part_size[part - 1]:
            hand.start[part], hand.stop[part] = hand.start[part - 1], hand.stop[part - 1]
            continue
        start, most = hand.melds, NO_LIMIT if rules.longer else size
        if part < rules.runs:
            list_runs(rules, hand, melds, size, most, most)
        else:
            list_sets(rules, hand, melds, size, most)
        if hand.melds >= len(melds):
            return -1
        if hand.melds == start:
            return int(hand.value)
        hand.start[part], hand.stop[part] = start, hand.melds
        for index in range(start, hand.melds):
            meld = melds[index]
            meld.saving = meld.value + (0 if rules.longer else meld.wilds * rules.least_wild)
        _sort(melds, start, hand.melds)

    hand.most_saving[rules.parts] = hand.fewest_wilds[rules.parts] = 0
    for part in range(rules.parts - 1, -1, -1):
        fewest_wilds = NO_LIMIT
        for index in range(hand.start[part], hand.stop[part]):
            fewest_wilds = min(fewest_wilds, melds[index].wilds)
        hand.fewest_wilds[part] = hand.fewest_wilds[part + 1] + fewest_wilds
        hand.most_saving[part] = hand.most_saving[part + 1] + melds[hand.start[part]].saving

    hand.best = 1 if rules.whole_hand else hand.value
    cost = hand.value - cost_of_wilds(rules, hand, hand.wilds, 0)
    _search(rules, hand, melds, 0, hand.held, hand.wilds, 0, cost)
    return int(hand.value if rules.whole_hand and hand.best else hand.best)


@compiled
def score_rows(
    hands: Rows, scores: Numbers, rules: RulesRecord, hand: HeldCards, melds: Candidates
) -> None:
    for row in range(len(hands)):
        scores[row] = _score(hands[row], rules, hand, melds)
