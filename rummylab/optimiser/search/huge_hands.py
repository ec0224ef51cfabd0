"""The best melds in a hand of dozens of cards, such as a deep draw in 500 can bring.

So many cards can meld in countless ways, and the main search has no floor to rule them out. Here
the floor comes from allowing fractions of melds, which makes a linear programme. Its answer is
usually whole already. If not, one of its melds is either made or forbidden (branch and bound).
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rummylab.cards import Card, Cards
from rummylab.melds.meld import Meld
from rummylab.optimiser.search import Search
from rummylab.optimiser.search.candidates import (
    Candidate,
    Placed,
    all_wild,
    candidates_with,
    cards_beyond,
)
from rummylab.optimiser.search.floors import IMPOSSIBLE, POINT, plain_cost
from rummylab.optimiser.search.goals import Goal, split_wilds
from rummylab.optimiser.tally import ONE, SUIT, Tally, cards_in, copies, tally
from rummylab.rules import Rules

Numbers: TypeAlias = NDArray[np.float64]
#: Anything less is a rounding error.
TINY = 1e-4


@lru_cache(maxsize=8)  # the referee, a bot and the table may each ask about the same hand
def best_melds(cards: Cards, goal: Goal, rules: Rules, table: tuple[Meld, ...]) -> list[Placed]:
    """Melds and lay-offs with the least score. No meld is wanted, and wild cards cost alike."""
    return _cheapest(cards, Search(goal, rules, table), [])


def last_discard(cards: Sequence[Card], search: Search, discards: Sequence[Card]) -> list[Card]:
    """One of the `discards` without which every card has a place, or none."""
    # A discard is like a lay-off of one card, on one more meld of the table.
    wild, pile = search.rules.wild, len(search.table)
    ways = {(Candidate(0 if wild[c] else ONE[c], int(wild[c]), 0), pile): c for c in discards}
    found = _cheapest(cards, search, [*ways]) if ways else []
    return [ways[each] for each in found if each in ways]


def _cheapest(cards: Sequence[Card], search: Search, discards: list[Placed]) -> list[Placed]:
    """If there are `discards`, one of them must be made and no card may be left over."""
    rules = search.rules
    hand, wilds = split_wilds(cards, rules)
    wild_cost = max((search.costs[card] for card in cards if rules.wild[card]), default=0)
    melds = [*discards, *_every_candidate(hand, wilds, search)]
    held, table = list(dict.fromkeys(cards_in(hand))), range(len(search.table) + 1)

    # A column for each meld, and a last one for a spare wild card. A row for each thing that they
    # use up: each card, each meld of the table, the wild cards, and the room for spare ones.
    row_of = {card: row for row, card in enumerate(held)}
    have = np.array([*(copies(hand, card) for card in held), *(1 for _ in table), wilds, 0], float)
    uses, saves = np.zeros((len(have), len(melds) + 1)), np.full(len(melds) + 1, float(wild_cost))
    for column, (candidate, onto) in enumerate(melds):
        for card in cards_in(candidate.cards):
            uses[row_of[card], column] += 1
        if onto is not None:
            uses[len(held) + onto, column] = 1
        uses[-2:, column] = candidate.wilds, -min(candidate.room, wilds)
        saves[column] = plain_cost(candidate.cards, rules) + candidate.wilds * wild_cost
    uses[-2:, -1] = 1
    saves[: len(discards)] += 1  # to make no discard costs as much as a card left over

    best_cost, best = 1 if discards else IMPOSSIBLE, list[int]()
    everything = sum(search.costs[card] for card in cards) + bool(discards)

    def could_be_better(floor: int) -> bool:
        # Scores are whole points. The number of cards left matters only where they score nothing.
        points = ceil((floor - len(cards)) / POINT)
        return floor < best_cost and not points >= best_cost // POINT > 0

    # (a floor, the melds made, those still allowed)
    waiting = [(0, list[int](), np.ones(len(saves), bool))]
    while waiting:
        floor, made, allowed = waiting.pop()
        if not could_be_better(floor):
            continue
        left = have - uses[:, made].sum(axis=1)
        columns = np.append(np.flatnonzero((allowed & (left >= uses.T).all(axis=1))[:-1]), -1)
        amounts = _simplex(uses[:, columns], left, saves[columns])
        floor = round(everything - saves[made].sum() - (saves[columns] * amounts).sum())
        if not could_be_better(floor):
            continue
        whole = np.floor(amounts[:-1] + TINY).astype(int)
        fractions = amounts[:-1] - whole
        if (fractions < TINY).all():
            best_cost, best = floor, made + np.repeat(columns[:-1], whole).tolist()
        else:
            column = int(columns[fractions.argmax()])
            waiting.append((floor, made, allowed & (np.arange(len(saves)) != column)))
            waiting.append((floor, [*made, column], allowed))
    return [melds[column] for column in best if melds[column][0].cards or melds[column][0].wilds]


def _every_candidate(hand: Tally, wilds: int, search: Search) -> Iterator[Placed]:
    for pattern in search.goal.passing_cards().extras:
        yield from ((each, None) for each in all_wild(wilds, pattern, search.rules))
        left = hand
        for card in dict.fromkeys(cards_in(hand)):
            found = candidates_with(card, left & pattern.near(card), wilds, pattern, search.rules)
            yield from ((each, None) for each in found)
            left -= ONE[card] * copies(left, card)
    for onto, meld in enumerate(search.table):
        yield Candidate(0, 0, meld.room), onto
        near = _worth_laying_off(meld.meld, search)
        yield from ((each, onto) for each in meld.candidates(hand & near, wilds))


def _worth_laying_off(meld: Meld, search: Search) -> Tally:
    """A chain of lay-offs that is as long as a run does as well as a run of its own."""
    rules = search.rules
    splits = search.goal.extras and rules.melds.wilds_may_outnumber
    if meld.kind == "set" or not splits or rules.laying.free_wilds == "slide":
        return sum(SUIT)
    ends = cards_beyond(meld, rules).values()
    return 15 * tally({card for end in ends for card in end[: rules.melds.min_run - 1]})


def _simplex(uses: Numbers, have: Numbers, saves: Numbers) -> Numbers:
    """The linear relaxation: how much to make of each column, in fractions, so as to save most."""
    rows, columns = uses.shape
    # The perturbation method: a slightly different amount of each thing prevents cycling.
    have = have + 1e-9 * np.sqrt(np.arange(2, rows + 2))
    table = np.block([[uses, np.eye(rows), have[:, None]], [-saves, np.zeros(rows + 1)]])
    basis = np.arange(columns, columns + rows)
    while table[-1, (column := table[-1, :-1].argmin())] < -TINY:
        limiting = np.flatnonzero(table[:-1, column] > 1e-7)
        row = limiting[(table[limiting, -1] / table[limiting, column]).argmin()]
        pivot, changing = table[row] / table[row, column], np.flatnonzero(table[:, column])
        table[changing] -= table[changing, column, None] * pivot
        table[row], basis[row] = pivot, column
    amounts = np.zeros(columns + rows)
    amounts[basis] = table[:-1, -1]
    return amounts[:columns]
