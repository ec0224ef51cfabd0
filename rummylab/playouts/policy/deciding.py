"""The move for any decision, written into the plan."""

from __future__ import annotations

from rummylab.machine_code import inlined, inner
from rummylab.playouts.knock import best_defence
from rummylab.playouts.policy import contracts, knocking, melding, showing, simple
from rummylab.playouts.policy.styles import forget, in_style, moves_at_random
from rummylab.playouts.show import ExactSearch, least_score
from rummylab.playouts.state import (
    NO_CARD,
    UNFORGOTTEN,
    Ask,
    Playout,
    Step,
    Way,
    restore,
    save,
    say,
)
from rummylab.playouts.turns import exact_cut, stock_is_spent, top_card, top_is_free


@inner
def _depth_to_take(game: Playout, seat: int) -> int:
    if game.pile_closed:
        return NO_CARD
    if game.way == Way.GOING_OUT and not game.has_contracts:
        return melding.depth_to_take(game, seat)
    if not top_is_free(game):
        return NO_CARD
    if game.way == Way.KNOCK:
        return 1 if knocking.wants(game, seat, top_card(game)) else NO_CARD
    return 1 if contracts.wants(game, seat, top_card(game), False) else NO_CARD


@inlined
def _leave_the_discard(game: Playout, decision: int) -> None:
    say(
        game,
        Step.DRAW if decision == Ask.TO_DRAW and not stock_is_spent(game) else Step.PASS,
        NO_CARD,
        0,
        0,
    )


@inner
def _by_the_nets(game: Playout, search: ExactSearch, decision: int, seat: int) -> None:
    if decision == Ask.TO_PLAY:
        if game.way == Way.KNOCK:
            knocking.play(game, seat)
        elif game.way == Way.SHOW:
            showing.play(game, search, seat)
        elif game.has_contracts:
            contracts.play(game, seat)
        else:
            melding.play(game, seat)
    elif decision in (Ask.TO_DRAW, Ask.TO_TAKE) and game.way == Way.SHOW:
        showing.draw(game, search, seat, decision == Ask.TO_DRAW)
    elif decision in (Ask.TO_DRAW, Ask.TO_TAKE):
        depth = _depth_to_take(game, seat)
        if depth != NO_CARD:
            say(game, Step.TAKE, NO_CARD, depth, 0)
        else:
            _leave_the_discard(game, decision)
    elif decision == Ask.TO_BUY:
        buys = game.has_contracts and contracts.wants(game, seat, top_card(game), True)
        say(game, Step.BUY if buys else Step.PASS, NO_CARD, 0, 0)
    elif decision == Ask.TO_GIVE:
        card = contracts.gift(game, seat)
        say(game, Step.PASS if card == NO_CARD else Step.GIVE, card, 0, 0)
    elif decision == Ask.TO_CALL:
        say(game, Step.CALL, NO_CARD, 0, 0)
    elif decision == Ask.TO_CUT:
        say(game, Step.CUT, NO_CARD, exact_cut(game), 0)
    elif game.way == Way.KNOCK:
        say(game, Step.ANSWER, NO_CARD, best_defence(game, game.held[seat], 0), 0)
    else:
        say(game, Step.ANSWER, NO_CARD, least_score(game, search, seat, NO_CARD, False), 0)


@inner
def decide(game: Playout, search: ExactSearch, decision: int, seat: int) -> None:
    """With no steps planned, the playout fails."""
    game.steps = 0
    # Before a draw, the policy tries the discard in the hand.
    if game.count[seat] + (decision != Ask.TO_PLAY) > game.most_held:
        return
    if game.random and moves_at_random(game, decision, seat):
        return
    in_turn = decision in (Ask.TO_PLAY, Ask.TO_DRAW, Ask.TO_TAKE)
    if not (in_turn and in_style(game, game.simple, seat)):
        forgets = in_style(game, game.casual, seat)
        if forgets:
            save(game, UNFORGOTTEN)
            forget(game, seat)
        _by_the_nets(game, search, decision, seat)
        if forgets:
            restore(game, UNFORGOTTEN)
    elif decision == Ask.TO_PLAY:
        simple.play(game, search, seat)
    elif simple.takes(game, seat):
        say(game, Step.TAKE, NO_CARD, 1, 0)
    else:
        _leave_the_discard(game, decision)
