"""A player's own grouping beside the best, and the other good ways to arrange the hand."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count, product
from typing import NamedTuple

from rummylab.cards import JOKER, Card, labels
from rummylab.display import Drawn
from rummylab.melds.laying import fits
from rummylab.melds.meld import Group, Meld
from rummylab.optimiser.arrangement import Arrangement, as_grouped, in_order
from rummylab.optimiser.arranging import arrange, laid_out, melds_of, with_runs_joined
from rummylab.optimiser.search import Choice, Remainder, Search
from rummylab.optimiser.search.floors import IMPOSSIBLE
from rummylab.optimiser.search.goals import any_melds, goal_of
from rummylab.rules import Rules
from rummylab.rules.contracts import Contract

MOST_LISTED = 3
#: Wild cards can make the arrangements countless, so stop looking after this many steps.
MOST_STEPS = 3000


class CardMove(NamedTuple):
    card: Card
    to: Meld | None  # a meld of the best arrangement, or None for its leftover


@dataclass(frozen=True, repr=False)
class Explanation(Drawn):
    own: Arrangement
    best: Arrangement  # of those found equally good, the nearest to the player's own
    moves: tuple[CardMove, ...]
    equally_good: tuple[Arrangement, ...]
    next_best: tuple[Arrangement, ...]

    @property
    def points_lost(self) -> int:
        return self.own.score - self.best.score

    @property
    def summary(self) -> str:
        own, best, lost = self.own.score, self.best.score, self.points_lost
        if not lost:
            return f"Your grouping scores {own}, and none scores less."
        points = f"{lost} points" if lost > 1 else f"{lost} point"
        return f"Your grouping scores {own} and the best {best}: {points} lost."

    @property
    def advice(self) -> tuple[str, ...]:
        """The moves as sentences, one for each place that cards go to."""
        sentences = []
        for place in dict.fromkeys(move.to for move in self.moves):
            cards = [move.card for move in self.moves if move.to == place]
            if place is None:
                sentences.append(f"Leave {_in_words(cards)} out of the melds.")
            elif len(cards) == len(place):
                sentences.append(f"Make the {place.kind} {labels(place)}.")
            else:
                sentences.append(f"Move {_in_words(cards)} to make {labels(place)}.")
        return tuple(sentences)

    def __repr__(self) -> str:
        return "\n".join([self.summary, *self.advice])


def _in_words(cards: Sequence[Card]) -> str:
    """Cards as a sentence names them: 7♦ 8♦ and the joker."""
    ranked, jokers = labels([card for card in cards if card is not JOKER]), cards.count(JOKER)
    named = {0: "", 1: "the joker"}.get(jokers, f"{jokers} jokers")
    return " and ".join(filter(None, [ranked, named]))


def explain_groups(
    groups: Sequence[Group], rules: Rules, contract: Contract | None = None
) -> Explanation:
    """As `explain`, for a hand of any size that needs no reading or checking."""
    own = as_grouped(groups, rules, contract)
    best = arrange(own.cards, rules, contract)
    equal, worse = {_likeness(best): best}, list[Arrangement]()
    # While a contract or a show's runs are lacking, every card counts however it lies.
    for other in _alternatives(best) if best.qualifies else ():
        if other.uncapped > best.uncapped:
            worse.append(other)
        else:
            equal.setdefault(_likeness(other), other)
        if len(worse) == MOST_LISTED:
            break

    if _standing(own) == _standing(best):
        best, moves = own, tuple[CardMove, ...]()
    else:
        best = min(equal.values(), key=lambda a: (len(a.leftover), len(_moves(groups, a))))
        moves = _moves(groups, best)
    others = [other for key, other in equal.items() if key != _likeness(best)]
    return Explanation(own, best, moves, tuple(others[:MOST_LISTED]), tuple(worse))


def _standing(found: Arrangement) -> tuple[object, ...]:
    """The same for two arrangements when a player has no reason to prefer either."""
    left_over = found.rules.value(found.leftover)
    return found.uncapped, found.complete, found.qualifies, found.runs_short, left_over


def _likeness(found: Arrangement) -> tuple[tuple[int, ...], ...]:
    """The same for two arrangements that differ only in where the wild cards lie."""
    melds = sorted(
        tuple(sorted(c for c in meld if not found.rules.wild[c])) for meld in found.melds
    )
    return (*filter(None, melds), (found.uncapped,))


def _moves(groups: Sequence[Group], best: Arrangement) -> tuple[CardMove, ...]:
    """Each meld grows from the group that is most like it. Any other card in it has moved."""
    held = [Counter(group.cards) for group in groups]
    melds = [Counter(meld) for meld in best.melds]
    loose = Counter(best.leftover)

    def gain(pair: tuple[int, int]) -> int:
        group, meld = held[pair[0]], melds[pair[1]]
        return (group & meld).total() - ((group - meld) & loose).total()

    grown_from: dict[int, int] = {}
    for g, m in sorted(product(range(len(held)), range(len(melds))), key=gain, reverse=True):
        if gain((g, m)) > 0 and m not in grown_from and g not in grown_from.values():
            grown_from[m] = g

    moves = []
    for m, meld in enumerate(best.melds):
        arrivals = melds[m] - held[grown_from[m]] if m in grown_from else melds[m]
        moves += [CardMove(card, meld) for card in arrivals.elements()]
    for g, group in enumerate(held):
        if g not in grown_from.values():
            loose -= group
    return (*moves, *(CardMove(card, None) for card in loose.elements()))


def _alternatives(best: Arrangement) -> Iterator[Arrangement]:
    """Different arrangements of the same cards, from the best down. None overlooks a meld."""
    start = Arrangement((), in_order(best.cards), best.rules, best.contract)
    search = Search(goal_of(best.rules, best.contract), best.rules)
    seen = set()
    for choices in _cheapest_first(search, search.start(start.leftover)):
        found = laid_out(melds_of(choices), start)
        found = found if found.contract else with_runs_joined(found)
        if (key := _likeness(found)) not in seen:
            seen.add(key)
            if not _overlooks_a_meld(found):
                yield found


def _cheapest_first(search: Search, start: Remainder) -> Iterator[tuple[Choice, ...]]:
    """Whole arrangements by best-first search, which extends the one with the lowest floor."""
    latest_first = count(0, -1)
    # (its floor, a tie-break, its cost so far, its choices, its remainder or None if it is whole)
    queue: list[tuple[int, int, int, tuple[Choice, ...], Remainder | None]] = [(0, 1, 0, (), start)]
    for _ in range(MOST_STEPS):
        if not queue or queue[0][0] >= IMPOSSIBLE:
            return
        floor, _, spent, made, remainder = heappop(queue)
        if remainder is None:
            yield made
        elif (least := spent + search.cheapest(remainder, floor - spent + 1)) > floor:
            heappush(queue, (least, next(latest_first), spent, made, remainder))
        else:
            for choice in reversed(list(search.choices(remainder))):
                cost = spent + choice.cost
                entry = (max(floor, cost), next(latest_first), cost, (*made, choice), choice.after)
                heappush(queue, entry)
            cost = spent + search.cost_of_stopping(remainder)
            heappush(queue, (cost, next(latest_first), cost, made, None))


def _overlooks_a_meld(found: Arrangement) -> bool:
    """Whether a leftover card fits one of the melds, or the leftover cards make another."""
    rules, left = found.rules, found.leftover
    if found.contract and not found.contract.longer:
        return False
    for card, meld in product(set(left), found.melds):
        spoils = rules.wild[card] and meld.pure and rules.finish.ending == "show"
        if not spoils and fits(card, meld, rules):
            return True
    if found.contract:
        return False
    return any(each.candidate for each in Search(any_melds(rules), rules).best_choices(left) or ())
