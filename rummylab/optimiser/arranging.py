"""The best arrangement and its score: which goal to search for, and the melds of what is found."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from rummylab.cards import JOKER, Card, without
from rummylab.melds.groups import best_reading
from rummylab.melds.laying import LayOff, fits, lay_off
from rummylab.melds.meld import Group, Meld, run_from, set_of
from rummylab.optimiser.arrangement import Arrangement, capped, in_order
from rummylab.optimiser.distance import cards_missing
from rummylab.optimiser.search import Choice, Search, one_pack
from rummylab.optimiser.search.candidates import Candidate, Placed, cards_by_place, room_at_ends
from rummylab.optimiser.search.floors import POINT
from rummylab.optimiser.search.goals import Goal, any_melds, goal_of, pure_runs_only
from rummylab.optimiser.search.usual_show import NO_RUN, best_groups
from rummylab.optimiser.tally import cards_in
from rummylab.rules import Rules
from rummylab.rules.contracts import Contract

#: From so many cards, which only play can bring, `search/huge_hands.py` takes over.
HUGE_HAND = 31


def least_score(cards: Sequence[Card], rules: Rules, contract: Contract | None = None) -> int:
    """The score of the best arrangement of `cards`, without the work of laying it out."""
    if contract is None and (quick := one_pack.least_score(cards, rules)) is not None:
        return quick
    if contract is None and (show := best_groups(cards, rules)):
        return capped(show[0] // POINT if show[0] < NO_RUN else rules.value(cards), rules)
    if _is_huge(cards, goal_of(rules, contract), rules):
        return arrange(cards, rules).score
    return SharedSearch(rules, contract).least(cards)


def grouped(cards: Sequence[Card], rules: Rules) -> tuple[Group, ...]:
    """The cards at their best, as a bot lays them out."""
    quick = best_groups(cards, rules)
    return quick[1] if quick else arrange(cards, rules).groups


def scores_by_discard(
    cards: Sequence[Card], rules: Rules, contract: Contract | None = None
) -> dict[Card, int]:
    """The least score of what each discard from `cards` would leave."""
    if contract is None and (quick := one_pack.scores_by_discard(cards, rules)) is not None:
        return quick
    search = SharedSearch(rules, contract)
    return {card: search.least(without(cards, [card])) for card in dict.fromkeys(cards)}


class SharedSearch:
    """Scores many hands that are much alike, sharing the work between them."""

    def __init__(self, rules: Rules, contract: Contract | None = None) -> None:
        self.rules, self.contract = rules, contract
        self.searches = [Search(goal_of(rules, contract), rules)]
        if not contract and _pure_runs_count_alone(rules):
            self.searches.append(Search(pure_runs_only(rules), rules))

    def least(self, cards: Sequence[Card], discards: int = 0) -> int:
        """The least score, after so many discards chosen at their best."""
        rules = self.rules
        score = sum(sorted([rules.values[card] for card in cards])[: len(cards) - discards])
        score = capped(score, rules)
        if not (self.contract and cards_missing(cards, rules, self.contract, discards=discards)):
            for search in self.searches:
                cost = search.cheapest(search.start(cards, discards), limit=score * POINT)
                score = min(score, cost // POINT)
        return score


def _pure_runs_count_alone(rules: Rules) -> bool:
    return rules.scoring.pure_run_exempt and bool(goal_of(rules).wanted)


def arrange(
    cards: Sequence[Card],
    rules: Rules,
    contract: Contract | None = None,
    table: Sequence[Meld] = (),
    *,
    new_melds: bool = True,
) -> Arrangement:
    """The arrangement of `cards` with the least score, and then the fewest cards left over.

    It lays exactly the `contract`, if there is one. Cards may be laid off on `table`. With
    `new_melds=False` that is all they may do, as for a player who is already down.
    """
    cards, table = in_order(cards), tuple(table)
    if new_melds and not contract and (quick := one_pack.arrange(cards, rules, table)):
        return quick
    loose = Arrangement((), cards, rules, contract, table=table)
    if not new_melds:
        return _search(Goal(), replace(loose, contract=None)) or loose
    if contract:
        # Counting what is missing is quicker than a search that must try everything to fail.
        if not table and cards_missing(cards, rules, contract):
            return loose
        start = loose if rules.laying.lay_off_at_once else replace(loose, table=())
        return _search(goal_of(rules, contract), start) or loose

    found = [_search(goal_of(rules), loose)]
    if _pure_runs_count_alone(rules):
        runs = _search(pure_runs_only(rules), replace(loose, table=()))
        found.append(runs and _search(any_melds(rules), replace(runs, table=table)))
    best = min(filter(None, found), key=lambda a: (a.uncapped, not a.qualifies), default=None)
    return with_runs_joined(best or _nearest_to_a_show(loose))


def all_but_a_discard(
    cards: Sequence[Card], rules: Rules, table: Sequence[Meld], discards: Sequence[Card]
) -> Arrangement | None:
    """Melds and lay-offs on `table` that take all the `cards` but one of the `discards`."""
    if _is_huge(cards, goal_of(rules), rules):
        from rummylab.optimiser.search.huge_hands import last_discard

        discards = last_discard(cards, Search(goal_of(rules), rules, table), discards)
    found = (arrange(without(cards, [card]), rules, table=table) for card in discards)
    return next((best for best in found if not best.leftover), None)


def _search(goal: Goal, start: Arrangement) -> Arrangement | None:
    """The best that the leftover cards can do towards the goal, or None if they cannot meet it."""
    if _is_huge(start.leftover, goal, start.rules):
        from rummylab.optimiser.search.huge_hands import best_melds  # numpy is slow to load

        return laid_out(best_melds(start.leftover, goal, start.rules, start.table), start)
    choices = Search(goal, start.rules, start.table).best_choices(start.leftover)
    return None if choices is None else laid_out(melds_of(choices), start)


def _is_huge(cards: Sequence[Card], goal: Goal, rules: Rules) -> bool:
    """Whether `search/huge_hands.py` serves, and is the quicker."""
    if len(cards) < HUGE_HAND or goal.wanted:
        return False
    return len({rules.values[card] for card in cards if rules.wild[card]}) < 2


def melds_of(choices: Sequence[Choice]) -> list[Placed]:
    return [(choice.candidate, choice.onto) for choice in choices if choice.candidate]


def _nearest_to_a_show(start: Arrangement) -> Arrangement:
    """Every card counts however it lies, so keep as many of the needed runs as there are."""
    finish = start.rules.finish
    goals = [
        any_melds(start.rules, pure + others, pure)
        for pure in range(finish.pure_runs_needed, -1, -1)
        for others in range(finish.runs_needed - finish.pure_runs_needed, -1, -1)
    ]
    return next(filter(None, (_search(goal, start) for goal in goals[1:])))


def laid_out(chosen: Sequence[Placed], start: Arrangement) -> Arrangement:
    """The arrangement once its leftover has made these melds, with each wild card placed."""
    rules, cards = start.rules, start.leftover
    rest = without(cards, [card for candidate, _ in chosen for card in cards_in(candidate.cards)])
    wilds = [card for card in rest if rules.wild[card]]
    wilds.sort(key=rules.values.__getitem__)  # taken from the end, so the cheapest are left over
    spare = sum(rules.wild[card] for card in cards) - sum(each.wilds for each, _ in chosen)

    # Spare wild cards go first where there are some already, which keeps pure runs pure.
    melds, new = list(start.melds), [candidate for candidate, onto in chosen if onto is None]
    for candidate in sorted(new, key=lambda each: (not each.wilds, each.span[0] >= 0)):
        extra = min(spare, candidate.room)
        spare -= extra
        melds.append(_meld(candidate, extra, wilds, rules))
    melds.sort(key=lambda meld: (meld.kind, not meld.pure, meld.suit, meld.low))

    table, lay_offs = list(start.table), []
    for candidate, onto in chosen:
        if onto is not None:
            for card, _, end in candidate.lay_offs:
                card = wilds.pop() if card is JOKER else card
                table[onto], end = lay_off(card, table[onto], end, rules)
                lay_offs.append(LayOff(card, onto + 1, end))
    for n in range(len(table)):
        while wilds and (ways := fits(wilds[-1], table[n], rules)):
            table[n], end = ways[0]
            lay_offs.append(LayOff(wilds.pop(), n + 1, end))

    leftover = in_order([card for card in rest if not rules.wild[card]] + wilds)
    return Arrangement(tuple(melds), leftover, rules, start.contract, tuple(lay_offs), start.table)


def _meld(candidate: Candidate, extra: int, wilds: list[Card], rules: Rules) -> Meld:
    """The candidate as a meld. Its wild cards, with `extra` more, are taken out of `wilds`."""
    naturals, (suit, low, high) = sorted(cards_in(candidate.cards)), candidate.span
    stand_ins = candidate.wilds + extra - sum(rules.wild[card] for card in naturals)
    if suit < 0:
        return set_of(naturals + [wilds.pop() for _ in range(stand_ins)], low, rules)
    size = len(naturals) + stand_ins
    added = size - (high - low + 1)
    below, above = room_at_ends(low, high, rules)
    # Wild cards go on top for choice, but on real places before any past an end.
    real_above = min(above, max(0, rules.places[-1] - high))
    real_below = min(below, max(0, low - rules.places.start))
    low -= max(min(added - real_above, real_below), added - above, 0)
    belongs = cards_by_place(suit, rules)
    cards = [belongs[p] if p in candidate.places else wilds.pop() for p in range(low, low + size)]
    return run_from(cards, low, suit, rules)


def with_runs_joined(found: Arrangement) -> Arrangement:
    """The search lays a long run in pieces. Put them together wherever nothing is lost."""
    needs_runs = bool(goal_of(found.rules).wanted)
    for a, b in permutations(found.melds, 2):
        # Pieces may overlap, where a wild card at an end stands for a card of the other piece.
        further = (b.low - a.low) % 13 if found.rules.turns_corner else b.low - a.low
        if a.kind == b.kind == "run" and a.suit == b.suit and 0 <= further <= len(a):
            if needs_runs and a.pure != b.pure:
                continue
            whole = best_reading(Group((*a, *b), kind="run"), found.rules)
            if whole and (whole.pure or not (a.pure and b.pure)):
                melds = tuple(whole if m is a else m for m in found.melds if m is not b)
                if (joined := replace(found, melds=melds)).runs_short == found.runs_short:
                    return with_runs_joined(joined)
    return found
