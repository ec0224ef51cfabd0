"""One seat's view as a vector. Nothing else goes into it, so it can hold nothing hidden."""

from functools import cache, lru_cache
from operator import itemgetter
from struct import pack_into
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rummylab.cards import CARDS, Card
from rummylab.engine import Event, View
from rummylab.melds.laying import lay_offs
from rummylab.melds.meld import Meld
from rummylab.rules import Rules

Observation = NDArray[np.float32]
PLANE = len(CARDS)
DECISIONS = ("offer", "buy", "draw", "play", "call", "give", "rejoin")


class Part(NamedTuple):
    name: str
    size: int = 1
    unit: int = 1  # what 1.0 stands for, chosen so that most numbers are near it
    by_seat: bool = False  # once for each seat: the viewer's first, and then to the left


# docs/formats.md says what each holds. The planes have a number for each card.
_PLANES = (
    *(Part(name, PLANE) for name in ("hand", "drawn", "owed", "top", "discards")),
    Part("depth", PLANE, unit=10),
    *(Part(name, PLANE) for name in ("sets", "runs", "fits", "open_joker", "wild")),
    Part("value", PLANE, unit=10),
    Part("picked_up", PLANE, by_seat=True),
    Part("thrown", PLANE, by_seat=True),
)
_NUMBERS = (
    Part("decision", len(DECISIONS)),
    *(Part(name, unit=10) for name in ("stock", "knock_limit", "hand_number")),
    Part("turn", unit=100),
    *(Part(name) for name in ("packs", "doubled", "melds_laid")),
    Part("contract", 4, unit=10),
    *(Part(name, by_seat=True) for name in ("dealer", "mover", "playing", "has_drawn", "down")),
    *(Part(name, unit=10, by_seat=True) for name in ("counts", "steps", "buys_left")),
    *(Part(name, unit=100, by_seat=True) for name in ("played", "totals")),
)
_HAND, _DRAWN, _OWED, _TOP, _DISCARDS, _DEPTH, _SETS, _RUNS, _FITS, _OPEN_JOKER, _WILD, _VALUE = (
    range(0, 12 * PLANE, PLANE)
)
_PICKED_UP = _VALUE + PLANE
_DECISION_FLAGS = {asked: tuple(asked == other for other in DECISIONS) for asked in DECISIONS}
_NO_DECISION = (False,) * len(DECISIONS)
_MOST_BUYS = 10  # stands for no limit
_FULL = 255  # the most that a byte holds


def parts_of(players: int) -> dict[str, slice]:
    """Where each part lies in an observation at a table of so many `players`."""
    parts, start = {}, 0
    for name, size, _, by_seat in _PLANES + _NUMBERS:
        parts[name] = slice(start, start := start + size * (players if by_seat else 1))
    return parts


@cache
def _units(players: int) -> Observation:
    sizes = [place.stop - place.start for place in parts_of(players).values()]
    return np.repeat([part.unit for part in _PLANES + _NUMBERS], sizes).astype(np.float32)


def bounds(rules: Rules, players: int, hands: int) -> tuple[Observation, Observation]:
    """The least and the most that each number can be, in an episode of up to so many `hands`."""
    pack = rules.pack(players, (hands - 1) * (rules.draw.second_empty_stock == "replay"))
    packs = pack.count(CARDS[0])
    copies = min(packs * max(1, rules.deal.jokers_per_pack), _FULL)
    value = max(*rules.values, rules.scoring.wild_value, rules.scoring.low_ace_value)
    worth = len(pack) * value
    # No hand scores more than every card, and every bonus and charge for each seat, doubled.
    extras = (n for name, n in rules.settings.items() if name.endswith(("bonus", "drop", "show")))
    hand, match = 2 * (worth + players * sum(extras)), rules.match
    deals = {"points": match.deals, "deals": match.deals, "steps": len(rules.contracts)}
    total = behind = hand * min(hands, deals.get(match.format, hands))
    if limit := {"target": match.target, "pool": match.pool_limit}.get(match.format):
        total = min(total, limit + hand + hands * match.hand_bonus)
    counted = ("hand", "drawn", "owed", "discards", "sets", "runs", "picked_up")
    most = dict.fromkeys(counted, copies) | {
        "depth": min(len(pack), _FULL), "value": value, "thrown": _FULL,
        "stock": len(pack), "counts": len(pack), "melds_laid": len(pack) // 2, "packs": packs,
        "knock_limit": max(rules.finish.knock_limit, rules.finish.ace_upcard_limit, value),
        "hand_number": hands, "turn": rules.finish.turn_limit,
        "contract": max((contract.size for contract in rules.contracts), default=1),
        "steps": len(rules.contracts) or 1, "buys_left": _MOST_BUYS,
        "played": worth, "totals": total * (3 if rules.scores_three_games else 1),
    }  # fmt: skip
    least = {"played": -worth, "totals": 0 if rules.finish.ending == "knock" else -behind}
    low, high = np.zeros_like(_units(players)), np.ones_like(_units(players))
    for name, place in parts_of(players).items():
        high[place] = most.get(name) or 1  # the rest are flags
        low[place] = least.get(name, 0)
    return low / _units(players), high / _units(players)


class Observer:
    """Observes for one `seat` of so many `players`.

    It keeps what it has read of the history, only to save time: a new one gives the same numbers.
    """

    def __init__(self, seat: int, players: int) -> None:
        seats = [(seat + n) % players for n in range(players)]
        self._seat, self._players, self._units = seat, players, _units(players)
        self._from_here = itemgetter(*seats)
        self._flags = [tuple(one == other for other in seats) for one in range(players)]
        self._first_number = parts_of(players)["decision"].start
        self._format = f"{len(self._units) - self._first_number}f"
        self._rules: Rules | None = None
        self._history: tuple[Event, ...] = ()
        self._remembered = bytearray()

    def __call__(self, view: View) -> Observation:
        self._catch_up(view)
        # Setting single items is several times quicker in a bytearray than in a NumPy array.
        seen = self._remembered[:]
        for card in view.hand:
            seen[_HAND + card] += 1
        for card in view.drawn:
            seen[_DRAWN + card] += 1
        for card in view.duties.owed:
            seen[_OWED + card] += 1
        if view.discards:
            seen[_TOP + view.discards[-1]] = 1
            seen[_DISCARDS:_SETS] = _pile_planes(view.discards)
        if view.melds:
            seen[_SETS:_OPEN_JOKER] = _table_planes(view.melds, view.rules)
        if view.open_joker:
            seen[_OPEN_JOKER + view.open_joker] = 1
        vector = np.frombuffer(seen, np.uint8).astype(np.float32)
        pack_into(self._format, vector.data, self._first_number * 4, *self._numbers(view))
        vector /= self._units
        return vector

    def _numbers(self, view: View) -> tuple[int, ...]:
        turned, asked = self._from_here, view.decision if view.decider == view.seat else None
        buys = view.buys_left
        # fmt: off
        return (
            *_DECISION_FLAGS.get(asked or "", _NO_DECISION),
            view.stock, view.knock_limit, view.hand_number, view.turn,
            view.packs, view.doubled, view.duties.melds_laid, *_contract(view),
            *self._flags[view.dealer], *self._flags[view.mover],
            *turned(view.playing), *turned(view.has_drawn), *turned(view.down),
            *turned(view.counts), *turned(view.steps),
            *turned([min(n, _MOST_BUYS) for n in buys] if any(buys) else buys),
            *turned(view.played), *turned(view.totals),
        )
        # fmt: on

    def _catch_up(self, view: View) -> None:
        """Note the cards that each seat has been seen to pick up and to let go."""
        read = len(self._history)
        if view.rules is not self._rules or view.history[:read] != self._history:
            self._rules, read = view.rules, 0
            self._remembered = bytearray(len(self._units))
            self._remembered[_WILD:_PICKED_UP] = view.rules.wild + view.rules.values
        self._history, seen = view.history, self._remembered
        for _, seat, move, cards, outcome, _ in view.history[read:]:
            action = move.action
            if action == "draw":
                continue
            picked_up = _PICKED_UP + (seat - self._seat) % self._players * PLANE
            if action in ("take", "call", "buy"):
                # A buyer's own history also has the cards that came face down.
                for card in cards[:1] if action == "buy" else cards:
                    _count(seen, picked_up + card)
            elif action in ("discard", "meld", "lay", "swap", "give") or outcome.wrong_show:
                for card in cards[:1] if outcome.wrong_show else cards:
                    if seen[picked_up + card]:
                        seen[picked_up + card] -= 1
                if action == "discard":
                    _count(seen, picked_up + self._players * PLANE + cards[0])


def _count(planes: bytearray, place: int) -> None:
    if planes[place] < _FULL:
        planes[place] += 1


def _pile_planes(pile: tuple[Card, ...]) -> bytearray:
    """The copies of each card in the pile, and how deep the nearest lies."""
    copies, depths, depth = bytearray(PLANE), bytearray(PLANE), len(pile)
    for card in pile:
        copies[card] += 1
        depths[card] = depth if depth < _FULL else _FULL
        depth -= 1
    return copies + depths


def _contract(view: View) -> tuple[int, ...]:
    """How many sets the seat's contract has, and how many cards in them. Then the same for runs."""
    if not (contract := view.contract):
        return 0, 0, 0, 0
    sets = [part.size for part in contract.parts if part.kind == "set"]
    runs = [part.size for part in contract.parts if part.kind == "run"]
    return len(sets), sum(sets), len(runs), sum(runs)


@lru_cache(maxsize=64)
def _table_planes(melds: tuple[Meld, ...], rules: Rules) -> bytes:
    """The cards in sets, those in runs, and those that could be laid off."""
    planes = bytearray(2 * PLANE)
    for meld in melds:
        for card in meld:
            planes[card + (PLANE if meld.kind == "run" else 0)] += 1
    return bytes(planes) + bytes(any(lay_offs(card, melds, rules)) for card in CARDS)
