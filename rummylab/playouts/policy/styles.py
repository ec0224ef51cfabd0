"""Players who are not experts. Each style is a setting of the one policy.

hasty      Knocks, and lays its cards down, as soon as it may.
stubborn   Holds out for gin, never drops, and keeps its melds back to go out in one turn.
casual     Forgets half of the cards that it has seen, and slips where a choice is close.
random     Draws and discards at random. Training and imagined pasts use it, and it is no twin.
"""

from __future__ import annotations

from rummylab.machine_code import inlined, inner, lowest_bit
from rummylab.playouts.state import (
    NO_CARD,
    Ask,
    Playout,
    Step,
    has,
    lose_sight,
    nth_bit,
    say,
    splitmix,
)
from rummylab.playouts.turns import stock_is_spent, top_card, top_is_free

#: The temperature of a casual seat's softmax. benchmarks/styles.py shows how well it then plays.
CASUAL_TEMPERATURE = 4.0


@inlined
def in_style(game: Playout, seats: int, seat: int) -> bool:
    """Whether the seat is one of these, and has yet to play on as an expert."""
    return has(seats, seat) and game.turn <= game.styled_until


@inner
def forget(game: Playout, seat: int) -> None:
    """Hide from the policy half of the covered discards, and of the others' pick-ups and throws."""
    kept = splitmix(game.dice + seat + (1 << 51)) << 21 ^ splitmix(game.dice + seat + (1 << 52))
    kept |= 1 << top_card(game) if game.pile_size else 0
    for other in range(game.seats):
        if other != seat:
            game.known[other] &= kept
            game.thrown[other] &= kept
    cards = 0 if game.deep_draw else game.pile_mask & ~kept  # a spread pile is there to be read
    while cards:
        lose_sight(game, lowest_bit(cards))
        cards &= cards - 1


@inner
def moves_at_random(game: Playout, decision: int, seat: int) -> bool:
    """Plan a draw, a buy or a discard at random, if that is its style. Returns whether it did."""
    luck = splitmix(game.dice + seat + (1 << 50))
    if not in_style(game, game.random, seat) or (luck & 0xFFFF) >= game.slip_chance * 0x10000:
        return False
    luck >>= 16
    if decision == Ask.TO_PLAY:
        cards = game.held[seat] & ~game.barred
        if not cards or game.owes or game.melds_laid > game.melds_per_turn:
            return False
        say(game, Step.DISCARD, nth_bit(cards, luck), 0, 0)
    elif decision == Ask.TO_BUY:
        say(game, Step.BUY if luck % 4 == 0 else Step.PASS, NO_CARD, 0, 0)
    elif decision in (Ask.TO_DRAW, Ask.TO_TAKE):
        free = top_is_free(game) and not game.pile_closed and not game.meld_top_discard
        if luck % 2 and free and game.count[seat] > 1:
            say(game, Step.TAKE, NO_CARD, 1, 0)
        elif decision == Ask.TO_DRAW and not stock_is_spent(game):
            say(game, Step.DRAW, NO_CARD, 0, 0)
    return bool(game.steps)
