"""The loop that plays hands: deal or imagine one, and make each move until it ends."""

from __future__ import annotations

from typing import Annotated, Any, TypeAlias

import numpy as np

from rummylab.machine_code import Array, Numbers, compiled, inlined, inner
from rummylab.playouts import go_out, knock, luck, show, turns
from rummylab.playouts.policy.deciding import decide
from rummylab.playouts.show import ExactSearch
from rummylab.playouts.state import (
    DOWN,
    ENDING,
    FED,
    FIRST,
    LUCK,
    NO_CARD,
    START,
    TURNS,
    WINNER,
    WORLD,
    Ending,
    Playout,
    Step,
    Task,
    Way,
    random_below,
    restore,
    save,
    say,
    splitmix,
    trace,
)
from rummylab.playouts.worlds import imagine

Steps: TypeAlias = Annotated[Any, Array(np.int16, 2)]
Results: TypeAlias = Annotated[Any, Array(np.int32, 3)]


@inner
def _do_rarer(game: Playout, seat: int, step: int, card: int, a: int, b: int) -> None:
    if step == Step.CALL:
        go_out.call(game, seat)
    elif step == Step.GIVE:
        go_out.give(game, seat, card)
    elif step == Step.BUY:
        turns.buy(game, seat)
    elif step == Step.CUT:
        turns.cut(game, seat, a)
    elif step == Step.KNOCK:
        knock.knock(game, seat, card, a)
    elif step == Step.DROP:
        show.drop(game, seat)
    elif step == Step.SHOW:
        show.show(game, seat, card, a != 0)
    elif game.way == Way.KNOCK:
        knock.defend(game, seat, a)
    else:
        show.arrange(game, seat, a)


@inlined
def _do(game: Playout, decision: int, seat: int, step: int, card: int, a: int, b: int) -> None:
    if step == Step.DRAW:
        if game.task == Task.PLAY_IMAGINED and game.stock_size and game.stock_is_shuffled:
            luck.count_draw(game, seat)
        turns.draw(game, seat)
    elif step == Step.TAKE:
        turns.take(game, seat, a)
    elif step == Step.PASS:
        turns.pass_up(game, seat, decision)
    elif card == NO_CARD and step in (Step.DISCARD, Step.PUT):
        game.ending = Ending.FAILED
    elif step == Step.DISCARD and game.way == Way.GOING_OUT:
        go_out.discard(game, seat, card)
    elif step == Step.DISCARD:
        turns.throw(game, seat, card)
        turns.next_turn(game, True)
    elif Step.OPEN <= step <= Step.SWAP:
        go_out.put_down(game, seat, step, card, a, b)
    else:
        _do_rarer(game, seat, step, card, a, b)


@inner
def _make_move(game: Playout, decision: int, seat: int) -> None:
    game.asked += 1
    if not game.steps:
        game.ending = Ending.FAILED
    for row in range(game.steps):
        step, card, a, b = (
            game.plan[row, 0],
            game.plan[row, 1],
            game.plan[row, 2],
            game.plan[row, 3],
        )
        if not game.ending:
            trace(game, step, card, a, b)
            _do(game, decision, seat, step, card, a, b)
    game.dice += 8


@inner
def _deal_at_random(game: Playout, number: int) -> None:
    if game.rotating:
        game.mover = number % game.seats
    size = game.pack_size
    for slot in range(size):
        game.stock[slot] = game.pack[slot]
    if game.open_joker:
        slot, size = random_below(game, size), size - 1
        card, game.stock[slot] = game.stock[slot], game.stock[size]
        turns.turn_open_joker(game, card)
    game.stock_size = size
    turns.deal(game)


@inner
def _play_on(game: Playout, search: ExactSearch) -> bool:
    """Play to the end. Returns whether the next player took the discard that lay there at first."""
    fed, turn = False, game.turn
    while not game.ending:
        decision, seat = game.decisions[game.asked], game.deciders[game.asked]
        decide(game, search, decision, seat)
        fed = fed or (game.plan[0, 0] == Step.TAKE and game.turn == turn)
        _make_move(game, decision, seat)
    if game.ending in (Ending.OUT, Ending.RUMMY, Ending.STOCK):
        go_out.score(game)
    return fed


# fmt: off
@compiled
def run(
    game: Playout, search: ExactSearch, moves: Steps, starts: Numbers,
    key: int, first: int, results: Results,
) -> None:
    """Fill in `results[playout, move]`, giving each of the moves the same world and luck.

    Move n is the steps from `starts[n]` up to `starts[n + 1]`. With no steps, the policy makes it.
    """
    save(game, START)
    for row in range(len(results)):
        restore(game, START)
        game.luck = splitmix(key + first + row) << 29 ^ splitmix(key - first - row - 1)
        game.hand_number, game.traced = first + row, 0
        if game.task not in (Task.DECIDE, Task.PLAY_DEALT):
            game.dice = random_below(game, 1 << 30) << 20
        if game.longest_in_style:
            game.styled_until = random_below(game, game.longest_in_style)
        if game.task == Task.PLAY_NEW_DEALS:
            _deal_at_random(game, first + row)
        elif game.task == Task.PLAY_DEALT:
            turns.deal(game)
        elif game.task == Task.DECIDE:
            decide(game, search, game.decisions[0], game.deciders[0])
            return
        else:
            imagine(game)
            if game.task == Task.IMAGINE:
                continue
        if results.shape[1] > 1:
            save(game, WORLD)
        for move in range(results.shape[1]):
            if move:
                restore(game, WORLD)
            result, game.steps = results[row, move], 0
            result[FIRST] = game.mover
            if game.task == Task.PLAY_IMAGINED:
                luck.start_counting(game)
            for step in range(starts[move], starts[move + 1]):
                say(game, moves[step, 0], moves[step, 1], moves[step, 2], moves[step, 3])
                if moves[step, 0] not in (Step.OPEN, Step.PUT) and not game.ending:
                    _make_move(game, game.decisions[game.asked], game.deciders[game.asked])
                    game.steps = 0
            result[FED] = _play_on(game, search)
            scored = game.ending not in (Ending.VOID, Ending.STALLED, Ending.REPLAYED)
            for seat in range(game.seats):
                result[seat] = game.points[seat] if scored else 0
            result[WINNER], result[ENDING] = game.winner, game.ending
            result[TURNS], result[DOWN] = game.turn - game.late, game.down
            result[LUCK] = luck.luck_of(game, game.viewer) if game.task == Task.PLAY_IMAGINED else 0
# fmt: on
