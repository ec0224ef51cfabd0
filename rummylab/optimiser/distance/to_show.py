"""The fewest cards to replace for a valid show.

Iterative deepening: ask whether none would do, then one, then two. To replace two cards is to
discard two and put two new ones in holes. With so few to spend, most outlines are ruled out.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import count
from operator import itemgetter

from rummylab.cards import CARDS, Card
from rummylab.melds.meld import can_be_natural
from rummylab.optimiser.distance.outlines import (
    Outline,
    run_lows,
    run_outline,
    set_outline,
)
from rummylab.optimiser.search.candidates import cards_by_place, run_naturals, set_naturals
from rummylab.optimiser.search.goals import (
    Pattern,
    goal_of,
    plain_cards,
    split_wilds,
    wilds_are_limited,
)
from rummylab.optimiser.tally import ONE, RANK, SUIT, Tally, cards_in, tally, top_card
from rummylab.rules import Rules

MOST_REMEMBERED = 50_000

#: What is still to be decided: the cards; how many pure runs and other runs are wanted; how many
#: holes can be filled, by wild cards and new ones together; how many of those cards are new; how
#: many cards may be discarded; and the room for more cards in the outlines so far.
Remainder = tuple[Tally, int, int, int, int, int, int]
#: What to do with the top card: the fewest holes and discards that this and the rest could spend
#: together; what it is; its holes, new cards and room; the cards that it takes; and for a pure
#: run, a mask of the cards that could go in its holes.
Step = tuple[int, int, int, int, int, Tally, int]
PURE_RUN, RUN, SET, DISCARD, STAND_IN = range(5)


@lru_cache(maxsize=20_000)
def cards_to_replace(hand: Tally, wilds: int, held: int, discards: int, rules: Rules) -> int:
    """A hand too small for any show counts the cards that it must gain as well."""
    search = _search_for(_size_of_show(held - discards, rules), rules)
    if len(search.known) > MOST_REMEMBERED:
        search.forget()
    return next(
        new
        for new in count(max(0, search.size - held + discards))
        if search.can_show(search.start(hand, wilds + new, new, new + held - search.size))
    )


def outs_for_a_show(cards: Sequence[Card], rules: Rules) -> set[Card]:
    """The cards that would leave one fewer to replace, once drawn and followed by a discard."""
    hand, wilds = split_wilds(cards, rules)
    new = cards_to_replace(hand, wilds, len(cards), 0, rules)
    search = _search_for(_size_of_show(len(cards), rules), rules)
    discards = new + len(cards) - search.size
    if not discards:
        return set()
    natural = search.new_cards(search.start(hand, wilds + new, new, discards))
    outs = {card for card in CARDS if natural >> card & 1}
    if search.can_show(search.start(hand, wilds + new, new - 1, discards)):
        outs |= {card for card in CARDS if rules.wild[card]}
    return outs


@lru_cache(maxsize=4)
def _search_for(size: int, rules: Rules) -> "_ShowSearch":
    """One hand follows another much like it, so what is learnt is kept from call to call."""
    return _ShowSearch(size, rules)


@lru_cache(maxsize=1024)
def _size_of_show(least: int, rules: Rules) -> int:
    search = _ShowSearch(least, rules)
    possible = search.can_show(search.start(0, least, least, 0))
    return least if possible else _size_of_show(least + 1, rules)


class _ShowSearch:
    """Looks for outlines that make a show of `size` cards."""

    def __init__(self, size: int, rules: Rules) -> None:
        goal = goal_of(rules)
        self.rules, self.size, self.plain = rules, size, plain_cards(rules)
        self.run, self.set = goal.extras
        self.with_a_new_card = cache(self.list_with_a_new_card)
        self.pure_runs = sum(pattern.pure for pattern in goal.wanted)
        self.other_runs = len(goal.wanted) - self.pure_runs
        # Outside a pure run, only an outline with no card needs a new one, if wilds are unlimited.
        self.holes_for_new = 1 if wilds_are_limited(rules) else min(self.run.least, self.set.least)
        self.forget()

    def forget(self) -> None:
        self.known: dict[Remainder, bool] = {}
        self.steps_from = cache(self.list_steps)
        self.known_new: dict[Remainder, int] = {}
        self.floors: dict[Tally, int] = {0: 0}

    def start(self, hand: Tally, holes: int, new: int, discards: int) -> Remainder:
        return hand, self.pure_runs, self.other_runs, holes, new, discards, 0

    def can_show(self, remainder: Remainder) -> bool:
        hand, pure_runs, runs, holes, _, discards, room = remainder
        # Each discard that was not needed leaves one card fewer to find a place for.
        if not (hand or pure_runs or runs) and 0 <= holes - discards <= room:
            return True
        known = self.known.get(remainder)
        if known is None:
            afters = map(itemgetter(1), self.choices(remainder))
            known = self.known[remainder] = any(map(self.can_show, afters))
        return known

    def choices(self, remainder: Remainder) -> Iterator[tuple[Step, Remainder]]:
        """The steps that can be afforded, each with what then remains."""
        hand, pure_runs, runs, holes, new, discards, room = remainder
        for step in self.steps_from(hand):
            floor, kind, its_holes, its_new, its_room, cards, _ = step
            if floor > holes + discards:
                return
            if its_holes > holes or its_new > new:
                continue
            rest, left, new_left = hand - cards, holes - its_holes, new - its_new
            more = room + its_room if room + its_room < left else left
            if self.holes_for_new > 1 and pure_runs <= (kind == PURE_RUN):
                # New cards beyond any that could be needed only make remainders look different.
                new_left = min(new_left, left // self.holes_for_new + 1)
            if kind == PURE_RUN:
                if pure_runs:
                    yield step, (rest, pure_runs - 1, runs, left, new_left, discards, more)
            elif kind == DISCARD:
                if discards:
                    yield step, (rest, pure_runs, runs, holes, new, discards - 1, room)
            else:
                runs_left = runs - 1 if runs and kind == RUN else runs
                yield step, (rest, pure_runs, runs_left, left, new_left, discards, more)

    def list_steps(self, hand: Tally) -> list[Step]:
        """Take the top card. Either it is in an outline, or it is not."""
        card = top_card(hand) if hand else None
        near = hand & (SUIT[card.suit] | RANK[card.rank]) if card else 0
        return sorted(
            (spent + self.floor((hand - cards) & self.plain), kind, holes, new, room, cards, fill)
            for spent, kind, holes, new, room, cards, fill in _steps(near, self.size, self.rules)
        )

    def floor(self, hand: Tally) -> int:
        """The fewest holes and discards together with which the cards make melds of any kind."""
        best = self.floors.get(hand)
        if best is None:
            card = top_card(hand)
            best = 1 + self.floor(hand - ONE[card])
            near = hand & (SUIT[card.suit] | RANK[card.rank])
            for holes, cards in _worth_keeping(card, near, self.rules):
                if holes < best:
                    best = min(best, holes + self.floor(hand - cards))
            self.floors[hand] = best
        return best

    def new_cards(self, remainder: Remainder) -> int:
        """A mask of each card that is new, and natural, in some show that can be made from here."""
        found = self.known_new.get(remainder)
        if found is not None:
            return found
        _, _, _, holes, new, discards, room = remainder
        found = 0
        for step, after in self.choices(remainder) if new else ():
            if not self.can_show(after):
                continue
            _, kind, _, _, _, held, fill = step
            found |= self.new_cards(after) | fill
            for each, more, cards in self.with_a_new_card(held, kind) if kind in (RUN, SET) else ():
                if cards & ~found and each.holes <= holes and each.new <= new:
                    left = holes - each.holes
                    spent = left, new - each.new, discards, min(left, room + more)
                    found |= cards if self.can_show(after[:3] + spent) else 0
        self.known_new[remainder] = found
        return found

    def list_with_a_new_card(self, held: Tally, kind: int) -> list[tuple[Outline, int, int]]:
        """The outlines of the held cards and one more, with their room and the cards that would do.

        That card still counts as a hole, and as one that needs a new card.
        """
        rules, pattern = self.rules, self.run if kind == RUN else self.set
        found: Counter[tuple[Outline, int]] = Counter()
        for card in CARDS[:52]:
            if held & pattern.near(card) == held and can_be_natural(card, rules):
                for each, room in _outlines_of(held + ONE[card], pattern, self.size, rules):
                    holes = each.holes if rules.wild[card] else each.holes + 1
                    found[Outline(holes, each.new + 1, held), room] |= 1 << card
        return [(*key, cards) for key, cards in found.items()]


@lru_cache(maxsize=20_000)
def _steps(near: Tally, hand_size: int, rules: Rules) -> list[Step]:
    """The steps for the top card, or for no card. Their floors count only their own spending."""
    card, steps = top_card(near) if near else None, list[Step]()
    for kind, pattern in zip((RUN, SET), goal_of(rules).extras, strict=True):
        held = near & pattern.near(card) if card else 0
        for (holes, new, cards, _), room in _outlines_with(card, held, pattern, hand_size, rules):
            steps.append((holes, kind, holes, new, room, cards, 0))
    if rules.finish.pure_runs_needed:
        steps += _pure_steps(near & SUIT[card.suit] if card else 0, rules)
    if card and rules.wild[card]:
        steps.append((0, STAND_IN, 0, 0, 0, ONE[card], 0))  # it is among those that fill holes
    elif card:
        steps.append((1, DISCARD, 0, 0, 0, ONE[card], 0))
    return steps


@lru_cache(maxsize=10_000)
def _pure_steps(held: Tally, rules: Rules) -> list[Step]:
    """The pure runs with the top card of one suit, or no card. Each takes all that fits it."""
    have = list(cards_in(held))
    found: Counter[tuple[int, int, Tally]] = Counter()
    for card in have[:1] or CARDS[:52]:
        for run in _short_runs_with(card, rules):
            cards = [each for each in run if each in have]
            new = len(run) - len(cards)
            fill = [each for each in run if each not in have and can_be_natural(each, rules)]
            holes = new + sum(rules.wild[each] for each in cards)
            found[holes, new, tally(cards)] |= sum(1 << each for each in fill)
    return [(h, PURE_RUN, h, new, 0, cards, fill) for (h, new, cards), fill in found.items()]


@lru_cache(maxsize=1024)
def _short_runs_with(card: Card, rules: Rules) -> list[list[Card]]:
    """Any longer run is two of these."""
    belongs, least = cards_by_place(card.suit, rules), rules.melds.min_run
    places = (
        range(n, n + size) for size in range(least, 2 * least) for n in rules.run_starts(size)
    )
    return [run for each in places if card in (run := [belongs[place] for place in each])]


@lru_cache(maxsize=20_000)
def _worth_keeping(card: Card, near: Tally, rules: Rules) -> list[tuple[int, Tally]]:
    """(holes, cards) of the outlines that have fewer holes than cards."""
    least = rules.melds.min_run
    found = [(rules.melds.min_set - len(cards), cards) for cards in set_naturals(card, near, rules)]
    pattern = goal_of(rules).extras[0]._replace(reach=2 * least - 1)
    for run in run_naturals(card, near, pattern, rules, least, least, False):
        found.append((max(least, max(run) - min(run) + 1) - len(run), [*run.values()]))
    return sorted({(max(0, holes), tally(cards)) for holes, cards in found if holes < len(cards)})


@lru_cache(maxsize=20_000)
def _outlines_with(
    card: Card | None, held: Tally, pattern: Pattern, hand_size: int, rules: Rules
) -> list[tuple[Outline, int]]:
    """The outlines that hold the top card, or no card at all, each with its room."""
    if not card:
        selections = {0}
    elif pattern.kind == "set":
        selections = {tally(cards) for cards in set_naturals(card, held, rules)}
    else:
        runs = run_naturals(card, held, pattern, rules, hand_size, hand_size, False)
        selections = {tally(run.values()) for run in runs}
    return sorted(
        each for cards in selections for each in _outlines_of(cards, pattern, hand_size, rules)
    )


@lru_cache(maxsize=50_000)
def _outlines_of(
    held: Tally, pattern: Pattern, hand_size: int, rules: Rules
) -> set[tuple[Outline, int]]:
    """The outlines that take just these cards, each with its room."""
    limited, most = wilds_are_limited(rules), min(pattern.most, hand_size)
    cards = list(cards_in(held))

    def sizes(smallest: int) -> list[tuple[int, int]]:
        # Unless wild cards are limited, a longer meld only has more holes that any card can fill.
        if limited:
            return [(size, 0) for size in range(smallest, most + 1)]
        return [(smallest, most - smallest)] if smallest <= most else []

    found = []
    if pattern.kind == "set":
        if rules.melds.repeat_suits or len(set(cards)) == len(cards):
            for size, room in sizes(max(pattern.least, len(cards))):
                found.append((set_outline(cards, size, rules), room))
    elif not cards:
        for size, room in sizes(pattern.least):
            found.append((run_outline([None] * size, 0, 0, False, rules), room))
    elif limited or len(cards) == 1 or not held & ~plain_cards(rules):
        # Otherwise a wild card does as well here as an ordinary one.
        runs = run_naturals(cards[0], held, pattern, rules, hand_size, hand_size, True)
        for run in [run for run in runs if len(run) == len(cards)]:
            first, last = min(run), max(run)
            for size, room in sizes(max(pattern.least, last - first + 1)):
                allowed = run_lows(size, pattern, rules)
                covering = range(last - size + 1, first + 1)
                lows = [low for low in covering if rules.turns_corner or low in allowed]
                for low in lows if limited else lows[:1]:
                    placed = [run.get(place) for place in range(low, low + size)]
                    found.append((run_outline(placed, cards[0].suit, low, False, rules), room))
    return {(Outline(*outline[:3]), room) for outline, room in found}
