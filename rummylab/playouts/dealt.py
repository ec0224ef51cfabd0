"""A hand that the engine has dealt, played by simple bots up to its knock or its show."""

from __future__ import annotations

from typing import Annotated, Any, TypeAlias

from rummylab.machine_code import Array, Row, compiled, count_bits, inner
from rummylab.playouts import turns
from rummylab.playouts.policy import simple
from rummylab.playouts.show import ExactSearch
from rummylab.playouts.state import (
    JOKER,
    MOST_STEPS,
    NO_CARD,
    PLAYOUT,
    Ask,
    Playout,
    Step,
    give_card,
)

#: An array of one playout. A bare record takes longer to pass from Python than this takes to run.
InArray: TypeAlias = Annotated[Any, Array(PLAYOUT)]


@inner
def _deal(game: Playout, cards: Row) -> None:
    """The cards are each seat's hand in turn, any open joker, the upcard, and the stock."""
    seat, dealt = game.seats - 1, game.hand_size * count_bits(game.playing)
    if game.open_joker:
        turns.make_wild(game, 0 if cards[dealt] == JOKER else cards[dealt] % 13)
    for slot in range(dealt):
        if slot % game.hand_size == 0:
            seat = turns.left_of(game, seat)
        give_card(game, seat, int(cards[slot]))
    upcard = dealt + game.open_joker
    turns.onto_the_pile(game, int(cards[upcard]))
    game.knock_limit = game.limit_by_upcard[cards[upcard]]
    for slot in range(upcard + 1, len(cards)):
        game.stock[slot - upcard - 1] = cards[slot]
    turns.set_stock(game, len(cards) - upcard - 1, False)
    turns.first_turn(game)


@compiled
def play(games: InArray, search: ExactSearch, cards: Row, mover: int, dice: int) -> int:
    """Write each move into the trace as its turn, seat, step and card, and return how many.

    It returns 0 if the stock or the turns run out before anyone knocks or shows.
    """
    game = games[0]
    game.mover, game.dice = mover, dice
    _deal(game, cards)
    for move in range(MOST_STEPS):
        if game.ending:
            break
        decision, seat = game.decisions[game.asked], game.deciders[game.asked]
        row, game.steps = game.trace[move], 0
        row[0], row[1] = game.turn, seat
        game.asked += 1
        if decision == Ask.TO_PLAY:
            simple.play(game, search, seat)
            row[2], row[3] = game.plan[game.steps - 1, 0], game.plan[game.steps - 1, 1]
            if row[2] != Step.DISCARD:
                return 0 if game.ending else move + 1
            turns.throw(game, seat, row[3])
            turns.next_turn(game, True)
        elif simple.takes(game, seat):
            row[2], row[3] = Step.TAKE, turns.top_card(game)
            turns.take(game, seat, 1)
        elif decision == Ask.TO_TAKE:
            row[2], row[3] = Step.PASS, NO_CARD
            turns.pass_up(game, seat, decision)
        elif game.stock_size:
            turns.draw(game, seat)
            row[2], row[3] = Step.DRAW, game.last_drawn[seat & 1]
        else:
            break
        game.dice += 8
    return 0
