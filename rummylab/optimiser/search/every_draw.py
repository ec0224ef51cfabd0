"""The least score after each discard and each draw that follows it, all from one search.

These hands differ by a card or two, so separate searches would repeat nearly all of their work.
This one goes through the choices once, and keeps a table of scores where the main search keeps
one. It cannot turn back early, since a poor choice for one draw is the best for another.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rummylab.cards import Card
from rummylab.optimiser.search import Remainder, Search
from rummylab.optimiser.search.candidates import Candidate, candidates_with
from rummylab.optimiser.search.floors import IMPOSSIBLE, POINT, floor_of
from rummylab.optimiser.search.goals import Goal, Pattern, next_patterns, split_wilds
from rummylab.optimiser.tally import ONE, RANK, SUIT, Tally, copies, holds, top_card
from rummylab.rules import Rules

#: Points, by `[draw, further discards, first discard]`. A further discard is chosen at its best,
#: and there is one or none. The first discard is a card of the hand, or else NO_CARD.
Table: TypeAlias = NDArray[np.int16]
NO_CARD = -1
#: More points than any hand holds.
OUT_OF_REACH = 10_000
#: By the top card that each takes from the hand, candidates with the draws that complete them.
Completions = dict[Card | None, dict[Candidate, list[int]]]
#: A hand with more choices is so thick with melds that searches which turn back are quicker.
MOST_STEPS = 300_000


class TooManyChoices(Exception):
    pass


def scores_by_draw(
    cards: Sequence[Card], draws: Sequence[Card], goals: Sequence[Goal], rules: Rules
) -> dict[Card | None, list[int]] | None:
    """For each discard or none, the least scores that meet any of the `goals`.

    They are the score as it is, after one more discard, and after each draw and a discard.
    A hand with too many choices gives None.
    """
    try:
        tables = [EveryDraw(cards, draws, goal, rules).scores() for goal in goals]
    except TooManyChoices:
        return None
    scores = np.min([np.vstack([before[0], after[:, 1]]) for before, after in tables], axis=0)
    return dict(zip([*dict.fromkeys(cards), None], scores.T.tolist(), strict=True))


class EveryDraw:
    """For a goal that lets cards be left over."""

    def __init__(
        self, cards: Sequence[Card], draws: Sequence[Card], goal: Goal, rules: Rules
    ) -> None:
        self.cards, self.draws, self.rules, self.steps = cards, draws, rules, MOST_STEPS
        self.search = Search(goal.passing_cards(), rules)
        self.column = {card: n for n, card in enumerate(dict.fromkeys(cards))}
        self.hand, self.wilds = split_wilds(cards, rules)
        self.only_wild = [c for c in self.column if not split_wilds([c], rules)[0]]
        self.tables: dict[tuple[Remainder, bool], Table | None] = {}
        self.completions: dict[Pattern, Completions] = {}

    def scores(self) -> tuple[Table, Table]:
        """Two tables: one for no draw, and one for each of the draws."""
        rules, start = self.rules, self.start(self.cards)
        before = self.or_blank(self.table(start, False), False)
        after = self.or_blank(self.table(start, True), True)  # the draw is natural in a meld
        for row, card in zip(after, self.draws, strict=True):
            if rules.wild[card]:  # or it is one more wild card
                more = self.start([*self.cards, card])._replace(hand=self.hand)
                lower(row, self.or_blank(self.table(more, False), False)[0])
            else:  # or it is left over, or discarded
                lower(row, before[0] + rules.values[card])
                lower(row[1], before[0, 0])
        return before, after

    def start(self, cards: Sequence[Card]) -> Remainder:
        start = self.search.start(cards)
        # Where wild cards cost nothing, room for them makes no difference.
        free = all(cost < POINT for cost in start.wild_costs)
        return start._replace(room=start.wilds) if free else start

    def or_blank(self, table: Table | None, drawing: bool) -> Table:
        shape = len(self.draws) if drawing else 1, 2, len(self.column) + 1
        return np.full(shape, OUT_OF_REACH, np.int16) if table is None else table.copy()

    def table(self, remainder: Remainder, drawing: bool) -> Table | None:
        """The least scores from here, or None if the goal is out of reach.

        While `drawing`, one of the melds that are still to be made has to hold the draw.
        """
        key = remainder, drawing
        if key not in self.tables:
            self.tables[key] = self.work_out(remainder, drawing)
        return self.tables[key]

    def work_out(self, remainder: Remainder, drawing: bool) -> Table | None:
        search, rules = self.search, self.rules
        if drawing and not (remainder.wanted or search.goal.extras):
            return None
        if not drawing and self.out_of_reach(remainder):
            return None
        card = top_card(remainder.hand) if remainder.hand else None
        best = self.or_blank(None, drawing)
        if not (card or drawing):
            for discards in 0, 1:
                cost = search.cost_of_stopping(remainder._replace(discards=discards))
                best[0, discards, NO_CARD] = min(cost // POINT, OUT_OF_REACH)

        for cost, after, candidate, _ in search.choices(remainder):
            self.take_a_step()
            if (rest := self.table(after, drawing)) is None:
                continue
            if candidate or not card or rules.wild[card]:
                lower(best, rest)
            else:  # a plain card that is in no meld is left over, or is either of the discards
                lower(best, rest + cost // POINT)
                lower(best[:, 1], rest[:, 0])
                lower(best[:, :, self.column[card]], rest[:, :, NO_CARD])

        for wild, after in self.wild_discards(card, remainder):
            if (rest := self.table(after, drawing)) is not None:
                lower(best[:, :, self.column[wild]], rest[:, :, NO_CARD])

        for draws, after in self.melds_with_a_draw(card, remainder) if drawing else ():
            self.take_a_step()
            if (rest := self.table(after, False)) is not None:
                for draw in draws:
                    lower(best[draw], rest[0])
        return best

    def out_of_reach(self, remainder: Remainder) -> bool:
        return floor_of(remainder, self.search.goal, self.rules) >= IMPOSSIBLE

    def take_a_step(self) -> None:
        self.steps -= 1
        if self.steps < 0:
            raise TooManyChoices

    def wild_discards(self, card: Card | None, left: Remainder) -> Iterator[tuple[Card, Remainder]]:
        """A wild card can go when it is on top, or at the end if it is never natural."""
        on_top = [card] if card and self.rules.wild[card] else []
        for wild in (on_top if card else self.only_wild) if left.wilds else ():
            costs, wilds = list(left.wild_costs), left.wilds - 1
            if (cost := self.search.costs[wild]) in costs:
                costs.remove(cost)
                hand, room = left.hand - ONE[card] if card else 0, min(left.room, wilds)
                yield wild, left._replace(hand=hand, wilds=wilds, room=room, wild_costs=(*costs,))

    def melds_with_a_draw(
        self, card: Card | None, remainder: Remainder
    ) -> Iterator[tuple[list[int], Remainder]]:
        """What remains after each meld of the top card and a draw, with the draws that would do."""
        search, hand, wilds = self.search, remainder.hand, remainder.wilds
        lacks_pure_run = search.goal.extras and self.out_of_reach(remainder)
        for pattern, wanted in next_patterns(remainder.wanted, search.goal.extras):
            if lacks_pure_run and not pattern.pure:
                continue
            if pattern not in self.completions:
                self.completions[pattern] = self.complete(pattern)
            for candidate, draws in self.completions[pattern][card].items():
                fits = candidate.wilds <= wilds and holds(hand, candidate.cards)
                if fits and not search.joins_a_run(candidate, remainder):
                    yield draws, search.after(remainder, candidate, wanted)

    def complete(self, pattern: Pattern) -> Completions:
        """Each candidate that holds a draw, less that draw."""
        rules = self.rules
        found: Completions = defaultdict(lambda: defaultdict(list))
        for n, draw in enumerate(self.draws):
            one, wild = split_wilds([draw], rules)
            near = self.near(draw, pattern) + one if one else 0
            while one and near >= one:
                top = top_card(near)
                for each in candidates_with(top, near, self.wilds + wild, pattern, rules):
                    if copies(each.cards, draw):
                        held, span = each.cards - one, each.span if each.apart else (-1, 0, 0)
                        room = min(each.room, self.wilds)
                        rest = Candidate(held, each.wilds - wild, room, span, apart=each.apart)
                        found[top_card(held) if held else None][rest].append(n)
                        self.take_a_step()
                near -= ONE[top] * copies(near, top)
        return found

    def near(self, draw: Card, pattern: Pattern) -> Tally:
        """The cards of the hand that could share such a meld with the draw."""
        if pattern.kind == "set":
            return self.hand & pattern.near(draw)
        ranks, wilds = {draw.rank}, 0 if pattern.pure else self.wilds
        for step in 1, -1:
            holes = 0
            for further in range(1, min(pattern.reach, 13)):
                rank = (draw.rank + step * further) % 13
                ranks.add(rank)
                holes += not self.hand & SUIT[draw.suit] & RANK[rank]
                if holes > wilds:
                    break
        return self.hand & SUIT[draw.suit] & sum(RANK[rank] for rank in ranks)


def lower(scores: Table, others: Table) -> None:
    np.minimum(scores, others, out=scores)
