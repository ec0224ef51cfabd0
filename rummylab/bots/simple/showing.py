"""Indian Rummy and its kin: first the runs that a show needs, and then the rest.

playouts/policy/simple.py makes the same moves at compiled speed, so change the two together.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from rummylab.bots.habits import claim_the_discard_if
from rummylab.bots.near_melds import stretches
from rummylab.cards import CARDS, Card, without
from rummylab.engine import Move, View
from rummylab.engine.moves import DISCARDS
from rummylab.engine.options import endings
from rummylab.optimiser import arrange
from rummylab.optimiser.arranging import grouped
from rummylab.optimiser.search.floors import card_costs
from rummylab.optimiser.search.usual_show import best_groups
from rummylab.rules import Rules

Melds = list[frozenset[Card]]


def choose(view: View) -> Move:
    hand, rules, top = view.hand, view.rules, view.top
    if view.decision == "arrange":
        return Move("arrange", groups=grouped(hand, rules))
    if view.decision != "play":
        return claim_the_discard_if(top and helps(top, hand, rules), view)
    if card := card_to_show_with(view):
        return Move("show", card, grouped(without(hand, [card]), rules))
    return DISCARDS[least_useful(view)]


class GreedyMelds:
    """A hand melded greedily: each meld is set aside as it is seen, and never broken up."""

    def __init__(self, hand: Sequence[Card], rules: Rules) -> None:
        runs, sets = every_meld(rules)
        self.wild, self.rest = rules.wild, list(hand)
        pure, needed = rules.finish.pure_runs_needed, rules.finish.runs_needed
        made = self.set_aside(runs, gaps=0)
        if rules.melds.wilds_can_be_natural:
            made += self.set_aside(runs, gaps=0, most=pure - made, wilds_as_themselves=True)
        has_pure_runs = made >= pure  # until it has, no other meld counts
        if has_pure_runs:
            made += self.set_aside(runs, gaps=1, most=needed - made)
        self.in_runs = set(without(hand, self.rest))
        if has_pure_runs:
            self.set_aside(sets, gaps=0)
            self.set_aside(runs, gaps=1)
            self.set_aside(sets, gaps=1)
        self.runs_short = max(needed - made, 0) + (not has_pure_runs)
        self.loose = [card for card in self.rest if not self.wild[card]]
        self.wilds = len(self.rest) - len(self.loose)

    def set_aside(
        self, melds: Melds, gaps: int, most: int = 99, wilds_as_themselves: bool = False
    ) -> int:
        """Make at `most` so many of the melds, with a wild card in any gap. Returns how many."""
        made, rest, wild = 0, self.rest, self.wild
        while made < most and len(wilds := sorted(c for c in rest if wild[c])) >= gaps:
            held = {card for card in rest if wilds_as_themselves or not wild[card]}
            meld = next((meld for meld in melds if len(meld - held) == gaps), None)
            if meld is None:
                break
            for card in (*(meld & held), *wilds[:gaps]):
                rest.remove(card)
            made += 1
        return made


@lru_cache(maxsize=64)
def every_meld(rules: Rules) -> tuple[Melds, Melds]:
    """The runs and the sets, the longest first. A run twice the shortest is seen as two."""
    melds = rules.melds
    lengths = range(2 * melds.min_run - 1, melds.min_run - 1, -1)
    sizes = range(min(melds.max_set or 4, 4), melds.min_set - 1, -1)
    runs = [run for length in lengths for run in stretches(length, rules)]
    sets = [
        s for size in sizes for rank in range(13) for s in combinations(CARDS[rank:52:13], size)
    ]
    return list(map(frozenset, runs)), list(map(frozenset, sets))


def helps(card: Card, hand: Sequence[Card], rules: Rules) -> bool:
    """Whether the card is wild, supplies a run that is lacking, or finds a place in a meld."""
    if rules.wild[card]:
        return True
    before, after = GreedyMelds(hand, rules), GreedyMelds((*hand, card), rules)
    if after.runs_short != before.runs_short:
        return after.runs_short < before.runs_short
    return len(after.loose) - after.wilds <= len(before.loose) - before.wilds


def least_useful(view: View) -> Card:
    """The loose card with the least promise, and then the highest. Failing that, one from a set."""
    rules, held = view.rules, GreedyMelds(view.hand, view.rules)
    loose = set(held.loose)

    def use(card: Card) -> tuple[int, int, int]:
        if card not in loose:
            return 3 if rules.wild[card] else 2 if card in held.in_runs else 1, 0, 0
        promise = 0
        if held.loose.count(card) == 1:  # a second copy adds nothing
            promise = 4 * sum(other.rank == card.rank for other in loose - {card})
            for others in (set(run) - {card} for run in runs_with(rules)[card]):
                promise += 1 + len(others & held.in_runs)
                promise += (6 if held.runs_short else 2) * len(others & loose)
        return 0, promise, -rules.values[card]

    uses = {card: use(card) for card in view.hand if card is not view.duties.taken}
    least = min(uses.values())
    best = sorted(card for card in uses if uses[card] == least)
    return best[view.dice // 8 % len(best)]


@lru_cache(maxsize=64)
def runs_with(rules: Rules) -> list[list[tuple[Card, ...]]]:
    """By a card's number, the shortest runs that it is in."""
    return [[run for run in stretches(rules.melds.min_run, rules) if c in run] for c in CARDS]


def card_to_show_with(view: View) -> Card | None:
    """The lowest card without which the hand is a valid show, if there is one."""
    hand, rules = view.hand, view.rules
    quick = best_groups(hand, rules)
    if not quick:
        return min((show.card for show in endings(view) if show.card), default=None)
    if quick[0] > max(card_costs(rules)):
        return None  # more than one card is left over
    for card in sorted(set(hand)):
        kept = without(hand, [card])
        quick = best_groups(kept, rules)
        valid = quick[0] == 0 if quick else arrange(kept, rules).complete
        if valid and card is not view.duties.taken:
            return card
    return None
