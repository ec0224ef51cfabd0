"""The way in from Python: a `Runner` holds one starting point, and plays hands from it."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Any, Self

import numpy as np

from rummylab.cards import CARDS, Cards
from rummylab.engine.hand import Hand
from rummylab.engine.hidden import imagining
from rummylab.engine.knowledge import Knowledge
from rummylab.engine.luck import Luck
from rummylab.engine.match import Match
from rummylab.engine.moves import Move
from rummylab.engine.position import Position, left_of
from rummylab.engine.seats import read_players
from rummylab.engine.standings import Standings
from rummylab.errors import IllegalMove
from rummylab.optimiser.compiled import FIRST_LIST, any_melds, records
from rummylab.playouts import hands, packing, tells, turns
from rummylab.playouts.state import (
    ENDING,
    FIRST,
    MOST_STEPS,
    PLAYOUT,
    RESULT_SIZE,
    Ending,
    Step,
    Task,
)
from rummylab.playouts.steps import StepRow, replay, to_move
from rummylab.playouts.value import NO_HAND, PLAIN_STAKES, MatchModel, Stakes
from rummylab.rules import Rules

#: All of the record that describes a starting point. The rest is room to work in.
_START_WORDS = dict(PLAYOUT.fields or {})["steps"][1] // 8
#: By the way to win, how many hands show how a match goes.
SAMPLE_HANDS = {"knock": 600, "show": 200, "out": 150}
_NO_STEPS, _NO_MOVE = np.zeros((1, 4), np.int16), np.zeros(2, np.int64)


class _Memory(threading.local):
    """A thread's memory, which each call fills again."""

    def __init__(self) -> None:
        self.words = np.zeros(PLAYOUT.itemsize // 8, np.int64)
        self.game = self.words.view(PLAYOUT)[0]
        self.room = (
            np.zeros(1, records.HAND),
            np.zeros(FIRST_LIST, records.CANDIDATE),
            np.zeros(1 << any_melds.SEEN_BITS, any_melds.REMAINDER),
        )


_MEMORY = _Memory()


@lru_cache(maxsize=64)
def _before_any_hand(rules: Rules, seats: int) -> Any:
    _MEMORY.words[:_START_WORDS] = 0
    packing.write_rules(_MEMORY.game, rules, seats)
    return _MEMORY.words[:_START_WORDS].copy()


def _sample(rules: Rules, seats: int, model: MatchModel | None) -> Any:
    """Experts' hands, by number and step: played for a `model`'s match, or for points."""
    steps, blocks = range(1, len(rules.contracts) + 1) or [1], []
    for step in steps:
        before = Standings.start(seats)._replace(steps=(step,) * seats)
        stakes = Stakes(model, before).features if model else PLAIN_STAKES
        _MEMORY.words[:_START_WORDS] = _before_the_deal(rules, before, rules.packs(seats), False)
        _MEMORY.game["rotating"], _MEMORY.game["stakes"][:seats] = True, stakes
        count = max(SAMPLE_HANDS[rules.finish.ending] // len(steps) // 2, 1)
        runner = Runner(rules, Task.PLAY_NEW_DEALS, step)
        blocks.append(runner.play(count if model else 0, count)[:, 0])
    sample = np.stack(blocks, axis=1)
    sample[sample[..., ENDING] == Ending.FAILED] = NO_HAND
    return sample


@lru_cache(maxsize=64)
def match_model(rules: Rules, seats: int) -> MatchModel:
    """How hands go depends on the stakes, and the stakes on how hands go, so it goes round twice.

    For points alone, two experts at Basic Rummy always try to go rummy. For the match, the one who
    is behind melds in time to stay in it.
    """
    plain = _sample(rules, seats, None)
    played = _sample(rules, seats, MatchModel(rules, seats, plain))
    return MatchModel(rules, seats, np.stack([plain, played], axis=1))


@lru_cache(maxsize=64)
def stakes_of(rules: Rules, before: Standings) -> Stakes:
    """For rules that the playouts can play."""
    return Stakes(match_model(rules, len(before.totals)), before)


@lru_cache(maxsize=16)
def _before_the_deal(rules: Rules, before: Standings, packs: int, with_stakes: bool = True) -> Any:
    seats = len(before.totals)
    stakes = stakes_of(rules, before).features if with_stakes else 0  # first: it may play hands
    _MEMORY.words[:_START_WORDS] = _before_any_hand(rules, seats)
    packing.write_standings(_MEMORY.game, rules, before, packs)
    _MEMORY.game["stakes"][:seats] = stakes
    return _MEMORY.words[:_START_WORDS].copy()


def _load_view(view: Knowledge, unknown: imagining.Unknowns, by_sight: bool = False) -> Any:
    start = view.start
    _MEMORY.words[:_START_WORDS] = _before_the_deal(start.rules, start.before, view.packs)
    packing.write_view(_MEMORY.game, view, unknown, by_sight)
    return _MEMORY.game


def load_unknowns(view: Knowledge, world: Hand, styles: Sequence[str]) -> Any:
    """This thread's record, with the view and what is left to deal. Any `world` of it will do."""
    unknown = imagining.unknowns(view)
    packing.write_unknowns(_load_view(view, unknown), view, unknown, world)
    packing.write_styles(_MEMORY.game, styles)
    return _MEMORY.game


def policy_move(view: Knowledge, style: str = "expert") -> Move | None:
    """What the policy would do, if it has a move. The referee has yet to see it."""
    if not in_reach(view):
        return None
    game = _load_view(view, imagining.unknowns(view), by_sight=True)
    game["count"][: len(view.counts)] = view.counts  # with no world, the others hold too few
    packing.write_styles(game, ["expert"] * view.seat + [style])
    _run(view.start.rules, Task.DECIDE, 0, 0, np.zeros((1, 1, RESULT_SIZE), np.int32))
    return to_move(game["plan"][: game["steps"]].tolist(), view) if game["steps"] else None


def play_dealt(
    rules: Rules, before: Standings, position: Position, luck: Luck, styles: Sequence[str]
) -> tuple[list[int], Any] | None:
    """The result and the steps of the engine's own deal, played with the engine's own luck.

    `styles` names the bot in each seat. It gives None if the playout fails.
    """
    seats, game = len(before.totals), _MEMORY.game
    hands = [position.hands[seat] for seat in left_of(position.dealer, before.playing)]
    turned = [*hands[0][len(hands[-1]) :], *filter(None, [position.upcard])]
    shuffled = bytearray(chain(*zip(*hands, strict=False), turned, position.stock))
    dealt, result = len(shuffled), np.empty((1, 1, RESULT_SIZE), np.int32)
    # The simple bot takes no notice of the stakes.
    start = _before_the_deal(rules, before, rules.packs(seats), set(styles) != {"simple"})
    if rules.deal.cut_bonus:
        exact = len(hands) * len(hands[-1]) + 1
        game["lifted"] = luck.cut(exact, rules.deal.cut_error, len(rules.pack(seats)))
    while len(shuffled) <= len(game["shuffled"]):
        _MEMORY.words[:_START_WORDS] = start
        if position.open_joker:
            turns.turn_open_joker(game, position.open_joker)
        game["mover"], game["dice"] = position.mover, luck.dice()
        packing.write_styles(game, styles)
        game["shuffled"][: len(shuffled)], game["stock_size"] = shuffled, dealt
        game["shuffled_size"], game["shuffled_used"] = len(shuffled), 0
        game["tracing"], game["learning"] = True, False
        _run(rules, Task.PLAY_DEALT, 0, 0, result)
        if game["shuffled_used"] <= len(shuffled):
            if result[0, 0, ENDING] == Ending.FAILED or game["traced"] == MOST_STEPS:
                break
            steps = game["trace"][: game["traced"]]
            return result[0, 0].tolist(), steps[steps[:, 0] < Step.GOT]
        discards = [CARDS[card] for card in game["stock"][: game["stock_size"]]]
        shuffled.extend(luck.new_stock(discards, int(game["refills"]) - 1))
    return None


def _run(
    rules: Rules,
    task: int,
    key: int,
    first: int,
    results: Any,
    moves: Any = _NO_STEPS,
    starts: Any = _NO_MOVE,
) -> None:
    _MEMORY.game["task"] = task
    search = (packing.search_rules(rules), *_MEMORY.room)
    hands.run(_MEMORY.game, search, moves, starts, key, first, results)


class Runner:
    """A starting point: fresh deals, or the worlds of a view. Threads may share it.

    A playout's number and the key fix its cards and its luck, however the work is divided.
    """

    def __init__(self, rules: Rules, task: int, key: int, styles: Sequence[str] = ()) -> None:
        packing.write_styles(_MEMORY.game, styles)
        self.rules, self.task, self.key = rules, task, key
        self.start = _MEMORY.words[:_START_WORDS].copy()

    @classmethod
    def new_deals(
        cls, rules: Rules, before: Standings, key: int, styles: Sequence[str] = ()
    ) -> Self:
        """Fresh deals, in which each seat plays first in turn."""
        _MEMORY.words[:_START_WORDS] = _before_the_deal(
            rules, before, rules.packs(len(before.totals))
        )
        _MEMORY.game["rotating"] = True
        return cls(rules, Task.PLAY_NEW_DEALS, key, styles)

    @classmethod
    def from_view(cls, view: Knowledge, key: int, styles: Sequence[str] = ()) -> Self:
        rules = view.start.rules
        if view.decision == "cut":  # no card has been seen
            _MEMORY.words[:_START_WORDS] = _before_the_deal(rules, view.start.before, view.packs)
            _MEMORY.game["mover"] = left_of(view.dealer, view.playing)[0]
            return cls(rules, Task.PLAY_NEW_DEALS, key, styles)
        tells.write(load_unknowns(view, imagining.imagine(view, 0).hand, styles), view)
        return cls(rules, Task.PLAY_IMAGINED, key)

    def load(self) -> Any:
        """This thread's record, set to the starting point."""
        _MEMORY.words[:_START_WORDS] = self.start
        for name in "times_held", "tracing", "learning":
            _MEMORY.game[name] = 0
        return _MEMORY.game

    def play(self, first: int, count: int, moves: Sequence[Sequence[StepRow]] = ((),)) -> Any:
        """The results of so many playouts, by playout and then by the move that begins it."""
        self.load()
        return self.play_loaded(first, count, moves)

    def play_loaded(
        self, first: int, count: int, moves: Sequence[Sequence[StepRow]] = ((),)
    ) -> Any:
        results = np.empty((count, len(moves), RESULT_SIZE), np.int32)
        steps = np.array([step for move in moves for step in move] or _NO_STEPS, np.int16)
        starts = np.cumsum([0, *map(len, moves)], dtype=np.int64)
        _run(self.rules, self.task, self.key, first, results, steps, starts)
        return results

    def traced(self, number: int) -> tuple[Any, list[StepRow]]:
        """One playout's result, and every step and card of it."""
        game = self.load()
        game["tracing"] = True
        return self.play_loaded(number, 1)[0, 0], game["trace"][: game["traced"]].tolist()

    def replayed(self, number: int, before: Standings) -> tuple[Any, Match | None]:
        """A fresh playout's result, and the match in which the referee has seen its moves."""
        result, trace = self.traced(number)
        if result[ENDING] == Ending.FAILED or len(trace) == MOST_STEPS:
            return result, None
        match = Match(
            self.rules, read_players(len(before.totals), self.rules), number, start=before
        )
        replay(trace, match, int(result[FIRST]))
        return result, match

    def holdings(self, first: int, count: int) -> Any:
        """By seat and card, the share of these worlds in which the seat holds it."""
        game = self.load()
        _run(self.rules, Task.IMAGINE, self.key, first, np.empty((count, 1, RESULT_SIZE), np.int32))
        return game["times_held"][: game["seats"]] / count

    def world(self, number: int) -> tuple[list[Cards], Cards]:
        """The hands and the stock of one world."""
        self.holdings(number, 1)
        game = _MEMORY.game
        held = [np.repeat(np.arange(53), copies) for copies in game["copies"][: game["seats"]]]
        *hands, stock = (
            Cards(CARDS[n] for n in each) for each in (*held, game["stock"][: game["stock_size"]])
        )
        return hands, stock


def likely_world(view: Knowledge, seed: int) -> Match:
    """A match that fits the view, with hidden hands like those that its history would leave."""
    if in_reach(view) and view.decision not in (None, "cut", "rejoin"):
        with suppress(IllegalMove):  # a seat in mid-turn may need particular cards
            return imagining.world(view, *Runner.from_view(view, key_of(seed)).world(0), seed)
    return imagining.imagine(view, seed)


def in_reach(view: Knowledge) -> bool:
    return packing.can_play(view.start.rules, len(view.players)) and packing.has_room(view)


def key_of(seed: int) -> int:
    return Luck(seed, 0, 0).stream("playouts").getrandbits(60)
