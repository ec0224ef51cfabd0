"""`play_out`: many hands played to their end, compiled where they can be."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from rummylab.bots import Bot, simple
from rummylab.bots.lineup import bot_of, has_twin, style_of
from rummylab.engine import Match, Move, Result, Standings, View, judge, read_players, read_seed
from rummylab.engine.hidden import imagining
from rummylab.engine.hidden.inference import unseen
from rummylab.engine.luck import Luck
from rummylab.engine.position import deal
from rummylab.errors import IllegalMove, RummyError, is_blank, whole_number
from rummylab.following import Followed
from rummylab.game import Game
from rummylab.long_work.progress import progress
from rummylab.long_work.threads import in_threads, thread_count
from rummylab.playouts import packing, state
from rummylab.playouts.runner import Runner, key_of, stakes_of
from rummylab.playouts.steps import to_steps
from rummylab.playouts.value import MatchModel, Stakes
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of

if TYPE_CHECKING:
    import pandas as pd

#: A frame of more rows than this would not fit in most machines' memory.
MOST_ROWS = 10**8
WORLDS_FOR_HOLDINGS = 2000
#: Under rules that are not compiled, how many hands show how a match goes.
SLOW_SAMPLE = 32


class Playouts:
    """Hands from one starting point: a view, or fresh deals under some rules.

    They are compiled if the rules and the bots allow it, and otherwise go through the engine. A
    result is a row of numbers, laid out in playouts/state.py.
    """

    def __init__(
        self, start: View | tuple[Rules, Standings], bots: Sequence[Bot], seed: int
    ) -> None:
        self.view = start if isinstance(start, View) else None
        self.rules, self.before = start.start[:2] if isinstance(start, View) else start
        self.bots, self.seed, self.seats = bots, seed, len(bots)
        self.runner: Runner | None = None
        styles = [style_of(bot, self.rules) for bot in bots]
        fits = not self.view or (packing.has_room(self.view) and self.view.decision != "rejoin")
        if fits and packing.can_play(self.rules, self.seats):
            key = key_of(seed)
            self.runner = (
                Runner.from_view(self.view, key, styles)
                if self.view
                else Runner.new_deals(self.rules, self.before, key, styles)
            )
        self.compiled = self.runner is not None and all(has_twin(b, self.rules) for b in bots)

    def blocks(self, numbers: range, moves: Sequence[Move | None], threads: int) -> Iterator[Any]:
        """The results by playout and move, a block at a time. With None, the bot makes the move."""
        if not self.compiled:
            return (self._through_engine(n, moves) for n in numbers)
        quick = self.rules.finish.ending == "knock"
        most = (20_000 if set(self.bots) == {simple} else 4000 if quick else 400) // len(moves) + 1
        size = min(most, -(-len(numbers) // (2 * threads - 1))) or 1
        steps = [to_steps(move, self.view) if move and self.view else () for move in moves]
        blocks = (numbers[n : n + size] for n in range(0, len(numbers), size))
        return in_threads((partial(self._compiled, b, moves, steps) for b in blocks), threads)

    def _compiled(self, numbers: range, moves: Sequence[Move | None], steps: Any) -> Any:
        assert self.runner is not None
        results = self.runner.play(numbers.start, len(numbers), steps)
        for row, move in np.argwhere(results[:, :, state.ENDING] == state.Ending.FAILED):
            results[row, move] = self._through_engine(numbers[row], [moves[move]])
        return results

    def holdings(self) -> Any:
        """By seat and card, the chance that the seat holds it."""
        if self.runner and self.view and self.view.decision != "cut":
            return self.runner.holdings(0, WORLDS_FOR_HOLDINGS)
        count, held = WORLDS_FOR_HOLDINGS // 10, np.zeros((self.seats, 53))
        if self.view and self.view.start.last_hands:
            return self._shown(self.view)
        for number in range(count):
            for seat, hand in enumerate(self.world(number).hand.hands):
                held[seat, list(set(hand))] += 1
        return held / count

    def _shown(self, view: View) -> Any:
        """The hands of a scored hand. Any cards that a follower left out are spread evenly."""
        held, copies = np.zeros((self.seats, 53)), np.array(unseen(view))
        for seat, hand in enumerate(view.start.last_hands):
            left_out = view.counts[seat] - len(hand)
            held[seat] = 1 - (1 - left_out / max(copies.sum(), 1)) ** copies
            held[seat, list(hand)] = 1
        return held

    def world(self, number: int) -> Match:
        view, seed = self.view, self.seed * 2**32 + number
        if view is None:
            match = Match(self.rules, read_players(self.seats, self.rules), seed, start=self.before)
            pack = Luck(seed, 1, 1).shuffled(self.rules.pack(self.seats), "deal")
            match.deal(deal(self.rules, self.before, (number - 1) % self.seats, pack))
            return match
        if self.runner and view.decision != "cut":
            with suppress(IllegalMove):  # a seat in mid-turn may need particular cards
                return imagining.world(view, *self.runner.world(number), seed)
        return imagining.imagine(view, seed)

    def _through_engine(self, number: int, moves: Sequence[Move | None]) -> Any:
        world, results = self.world(number), np.zeros((1, len(moves), state.RESULT_SIZE), np.int32)
        for move, row in zip(moves, results[0], strict=True):
            match = world.copy()
            hand = match.hand
            row[state.FIRST] = hand.mover
            if move:
                match.play(move)
            turn = hand.turn
            while not hand.result:
                seat = hand.pending[0][1]
                event = match.play(self.bots[seat](hand.view(seat)))
                row[state.FED] |= event.move.action == "take" and event.turn == turn
            row += row_of(hand.result)
            row[state.TURNS] = hand.turn
        return results


def row_of(result: Result) -> Any:
    """What a score sheet needs of the engine's result, laid out as a playout's."""
    row = np.zeros(state.RESULT_SIZE, np.int32)
    row[: len(result.points)] = result.points
    row[state.WINNER] = state.NOBODY if result.winner is None else result.winner
    row[state.ENDING] = state.ENDINGS.index(result.ending)
    row[state.DOWN] = sum(down << seat for seat, down in enumerate(result.down))
    return row


@lru_cache(maxsize=64)
def stakes_in(rules: Rules, before: Standings) -> Stakes:
    """What a hand is played for, under any rules."""
    if packing.can_play(rules, len(before.totals)):
        return stakes_of(rules, before)
    return Stakes(_slow_model(rules, len(before.totals)), before)


@lru_cache(maxsize=64)
def _slow_model(rules: Rules, seats: int) -> MatchModel:
    steps = range(1, len(rules.contracts) + 1) or [1]
    by_step = []
    for step in steps:
        start = Standings.start(seats)._replace(steps=(step,) * seats)
        hands = Playouts((rules, start), [simple] * seats, seed=0)
        blocks = hands.blocks(range(SLOW_SAMPLE // len(steps) + 1), [None], 1)
        by_step.append(np.concatenate(list(blocks)))
    return MatchModel(rules, seats, np.concatenate(by_step, axis=1))


def view_of(position: object) -> View | None:
    """The decider's view of a game or a table. A view stands for itself."""
    game = getattr(position, "game", position)
    view = game.view() if isinstance(game, Game | Followed) else game
    if not isinstance(view, View):
        return None
    if view.decider is None:
        raise RummyError("The game is over, so there is nothing left to play.")
    return view


def with_dice_of(seed: int | None, view: View) -> View:
    """With a `seed`, the bots break ties by it too, whichever game the view is from."""
    if seed is None:
        return view
    dice = Luck(read_seed(seed), 0, 0).stream("bots").getrandbits(62)
    return view._replace(dice=dice + 8 * len(view.history) + view.seat)


def play_out(
    start: Any,
    playouts: int = 1000,
    *,
    bots: str | Bot | Sequence[str | Bot] = "expert",
    players: int | None = None,
    step: int | None = None,
    move: Move | str | None = None,
    seed: int | None = None,
    jobs: int | None = -1,
) -> pd.DataFrame:
    """Play so many `playouts` to the end of the hand, and give a row for each playout and seat.

    `start` is a variant, for whole hands from fresh deals among so many `players` at this `step`.
    Or it is a view, a game or a table, for the rest of its hand in imagined worlds, beginning with
    `move` if one is given. `bots` is one bot for every seat, or a list by seat. The same `seed`
    gives the same playouts, and with different moves the same worlds. `jobs` is the number of
    threads, by default one for each core, and changes no result.
    """
    count, threads = whole_number(playouts, "playouts"), thread_count(jobs)
    listed = [bots] if isinstance(bots, str) or not isinstance(bots, Sequence) else list(bots)
    first: Move | None = None
    if view := view_of(start):
        if players is not None or not is_blank(step):
            raise RummyError("A position has its players and its step, so leave those out.")
        if view.decision == "rejoin":
            raise RummyError("This hand is over. To weigh rejoining, use analyse.")
        first, seats = None if move is None else judge(view, move), len(view.players)
        source: View | tuple[Rules, Standings] = with_dice_of(seed, view)
    else:
        if move is not None:
            raise RummyError("move= needs a position to make it in: give a view or a game.")
        rules = rules_of(start)
        seats = len(
            read_players(len(listed) if players is None and len(listed) > 1 else players, rules)
        )
        at = 1 if is_blank(step) else rules.step_number(step)
        source = rules, Standings.start(seats)._replace(steps=(at,) * seats)
    if len(listed) not in (1, seats):
        raise RummyError(f"Give one bot, or one for each of the {seats} seats, not {len(listed)}.")
    if count * seats > MOST_ROWS:
        raise RummyError(
            f"That is over {MOST_ROWS:,} rows. Play them in parts, each with its own seed."
        )

    hands = Playouts(
        source, [bot_of(bot) for bot in listed] * (seats // len(listed)), read_seed(seed)
    )
    results, done = np.empty((count, state.RESULT_SIZE), np.int32), 0
    with progress(count, "Playing out") as advance:
        for block in hands.blocks(range(count), [first], threads):
            results[done : done + len(block)], done = block[:, 0], done + len(block)
            advance(len(block))
    if view:
        results[:, state.FIRST] = view.start.position.mover
    return _frame(results, seats)


def _frame(results: Any, seats: int) -> pd.DataFrame:
    import pandas as pd

    def each_seat(column: int) -> Any:
        return np.repeat(results[:, column].astype(np.int64), seats)

    seat = np.tile(np.arange(seats), len(results))
    columns = {
        "playout": np.repeat(np.arange(1, len(results) + 1), seats),
        "seat": seat,
        "played_first": each_seat(state.FIRST) == seat,
        "points": results[:, :seats].astype(np.int64).ravel(),
        "won": each_seat(state.WINNER) == seat,
        "ending": pd.Series(state.ENDINGS).array.take(each_seat(state.ENDING)),
        "turns": each_seat(state.TURNS),
    }
    return pd.DataFrame(columns, copy=False)
