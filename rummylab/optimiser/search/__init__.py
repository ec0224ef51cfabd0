"""The search for the cheapest way to arrange a hand.

Take the top card. Either it is in one of a few melds, or it is left over. Each choice leaves a
smaller remainder, which is the same problem again. `cheapest` is that loop, and `choices` lists
what can be done with the card. Two ideas make it quick. Memoisation remembers every remainder
already solved. Branch and bound gives up a choice once it must cost as much as the best so far.

One wild card can do another's job, so the search only counts them, and they get their places
afterwards. Cards are tallies: `hand - cards` takes some out, and `ONE[card]` is a single card.

The other words, such as candidate, pattern and floor, are in the glossary in ../__init__.py.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rummylab.cards import Card
from rummylab.melds.meld import Meld, Span, runs_join
from rummylab.optimiser.search.candidates import Candidate, TableMeld, all_wild, candidates_with
from rummylab.optimiser.search.floors import IMPOSSIBLE, card_costs, floor_of, plain_cost
from rummylab.optimiser.search.goals import Goal, Patterns, next_patterns, plain_cards, split_wilds
from rummylab.optimiser.tally import ONE, Tally, cards_in, top_card
from rummylab.rules import Rules


class Remainder(NamedTuple):
    """What is still to be decided."""

    hand: Tally  # the cards that could still be natural
    wilds: int  # how many wild cards are not yet used
    room: int  # for spare wild cards, in the melds made so far
    wanted: Patterns  # the melds that must still be made
    table: tuple[int, ...]  # which of the table's melds may still be added to
    runs: frozenset[Span]  # the runs so far, if the rules forbid another to join them
    discards: int  # how many cards are still to be thrown away
    wild_costs: tuple[int, ...]  # of the wild cards that could be left over, cheapest first


class Choice(NamedTuple):
    """One thing to do with the top card."""

    cost: int
    after: Remainder
    candidate: Candidate | None = None  # the meld that it goes in, if any
    onto: int | None = None  # which of the table's melds that is laid off on, if any


#: A candidate, the melds that would still be wanted after it, and any table meld that it goes on.
Fit = tuple[Candidate, Patterns, int | None]


class Search:
    """What it learns from one hand holds for the next, so similar hands should share a Search."""

    def __init__(self, goal: Goal, rules: Rules, table: Sequence[Meld] = ()) -> None:
        self.goal, self.rules = goal, rules
        self.table = [TableMeld(meld, rules) for meld in table]
        self.costs = (IMPOSSIBLE,) * 53 if goal.whole_hand else card_costs(rules)
        self.solved: dict[Remainder, tuple[int, Choice | None]] = {}  # least cost, first choice
        self.floors: dict[Remainder, int] = {}  # for those given up: what they must cost at least

    def start(self, cards: Sequence[Card], discards: int = 0) -> Remainder:
        """The remainder before any choice is made."""
        hand, wilds = split_wilds(cards, self.rules)
        table = tuple(range(len(self.table)))
        wild_costs = tuple(sorted(self.costs[card] for card in cards if self.rules.wild[card]))
        return Remainder(hand, wilds, 0, self.goal.wanted, table, frozenset(), discards, wild_costs)

    def best_choices(self, cards: Sequence[Card]) -> list[Choice] | None:
        """The choices that make a cheapest arrangement, or None if the goal is out of reach."""
        remainder = self.start(cards)
        if self.cheapest(remainder) >= IMPOSSIBLE:
            return None
        choices = []
        while choice := self.solved[remainder][1]:
            choices.append(choice)
            remainder = choice.after
        return choices

    def cheapest(self, remainder: Remainder, limit: int = IMPOSSIBLE) -> int:
        """The least cost from here. An answer of `limit` or more only means "no less"."""
        if known := self.solved.get(remainder):
            return known[0]
        floor = self.floors.get(remainder) or floor_of(remainder, self.goal, self.rules)
        if floor >= limit:
            return floor

        best, best_choice = self.cost_of_stopping(remainder), None
        for choice in self.choices(remainder):
            cost = choice.cost
            if cost < min(best, limit):
                cost += self.cheapest(choice.after, min(best, limit) - cost)
            if cost < best:
                best, best_choice = cost, choice
            if best <= floor:
                break

        if best < limit:
            self.solved[remainder] = best, best_choice
        else:
            self.floors[remainder] = best
        return best

    def cost_of_stopping(self, remainder: Remainder) -> int:
        """Once only wild cards remain, they go wherever there is room, and the cheapest count."""
        wilds = remainder.wilds - remainder.discards
        if remainder.hand or remainder.wanted or remainder.table or wilds < 0:
            return IMPOSSIBLE
        return sum(remainder.wild_costs[: max(0, wilds - remainder.room)])

    def choices(self, remainder: Remainder) -> Iterator[Choice]:
        """Everything that could be done with the top card, the most promising first."""
        hand, wilds, room, wanted, table, runs, discards, wild_costs = remainder
        if table and (closed := [n for n in table if not self.table[n].candidates(hand, wilds)]):
            # A meld on the table that no natural card can join is only room for wild ones.
            # Forgetting which meld it was lets more remainders turn out the same.
            room = min(wilds, room + sum(self.table[n].room for n in closed))
            table = tuple(n for n in table if n not in closed)
            yield Choice(0, remainder._replace(room=room, table=table))
            return

        # Either it is in a meld...
        card = top_card(hand) if hand else None
        for candidate, still_wanted, onto in self.fits(card, remainder):
            yield Choice(0, self.after(remainder, candidate, still_wanted, onto), candidate, onto)

        # ...or it is not.
        if card:
            hand -= ONE[card]
            after = Remainder(hand, wilds, room, wanted, table, runs, discards, wild_costs)
            if self.rules.wild[card]:
                yield Choice(0, after)  # it is not natural, but is still among the wild cards
                return
            if discards:
                yield Choice(0, after._replace(discards=discards - 1))
            yield Choice(self.costs[card], after)

    def after(
        self, remainder: Remainder, candidate: Candidate, wanted: Patterns, onto: int | None = None
    ) -> Remainder:
        """What remains once the candidate is made, or is laid off `onto` a meld of the table."""
        hand, wilds, room, _, table, runs, discards, costs = remainder
        wilds -= candidate.wilds
        # Where all wild cards cost the same, it does not matter which are left.
        wilds_differ = costs and costs[0] != costs[-1]
        return Remainder(
            hand - candidate.cards,
            wilds,
            min(wilds, room + candidate.room),
            wanted,
            table if onto is None else tuple(n for n in table if n != onto),
            runs | {candidate.span} if candidate.apart else runs,
            discards,
            self.without_naturals(costs, candidate) if wilds_differ else costs[:wilds],
        )

    def fits(self, card: Card | None, remainder: Remainder) -> list[Fit]:
        """The new melds and lay-offs that hold the card. With no card, the melds of wild cards."""
        hand, wilds, _, wanted, table, runs, discards, _ = remainder
        goal, rules = self.goal, self.rules
        fits: list[Fit] = []
        for pattern, still_wanted in next_patterns(wanted, goal.extras):
            if goal.whole_hand and not (still_wanted or discards or table):
                pattern = pattern._replace(takes_all=True)
            if card:
                found = candidates_with(card, hand & pattern.near(card), wilds, pattern, rules)
            else:
                found = all_wild(wilds, pattern, rules)
            fits += [(candidate, still_wanted, None) for candidate in found]
        if runs:
            fits = [fit for fit in fits if not self.joins_a_run(fit[0], remainder)]
        for n in table:
            # Only a tally that holds the top card can be as large as that card's own.
            found = self.table[n].candidates(hand, wilds)
            fits += [(each, wanted, n) for each in found if card and each.cards >= ONE[card]]

        if goal.extras or table:  # wild cards may be needed later, so spend them last
            fits.sort(key=lambda fit: fit[0].wilds)
        elif not goal.whole_hand:  # melds are few, so fill them with the highest cards
            fits.sort(key=lambda fit: -plain_cost(fit[0].cards, rules))
        return fits

    def joins_a_run(self, candidate: Candidate, remainder: Remainder) -> bool:
        """Whether the candidate would lie end to end with a run that it must stay apart from."""
        corner = self.rules.turns_corner
        return any(runs_join(candidate.span, run, corner) for run in remainder.runs)

    def without_naturals(self, costs: tuple[int, ...], candidate: Candidate) -> tuple[int, ...]:
        """A wild card that is natural in a meld cannot be left over in place of a costlier one."""
        left = list(costs)
        for card in cards_in(candidate.cards & ~plain_cards(self.rules)):
            left.remove(self.costs[card])
        return tuple(left)
