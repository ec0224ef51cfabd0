"""Players who are not experts, so that training meets the positions that people reach."""

from __future__ import annotations

from rummylab.machine_code import count_bits, inlined, inner, lowest_bit
from rummylab.playouts.state import NO_CARD, Ask, Playout, Step, has, say, splitmix
from rummylab.playouts.turns import stock_is_spent, top_is_free


@inlined
def in_style(game: Playout, seats: int, seat: int) -> bool:
    """Whether the seat is one of these, and has yet to play on as an expert."""
    return has(seats, seat) and game.turn <= game.styled_until


@inner
def slips(game: Playout, decision: int, seat: int) -> bool:
    """Now and then, plan a draw, a buy or a discard at random. Returns whether it did."""
    luck = splitmix(game.dice + seat + (1 << 50))
    if not in_style(game, game.careless, seat) or (luck & 0xFFFF) >= game.slip_chance * 0x10000:
        return False
    luck >>= 16
    if decision == Ask.TO_PLAY:
        cards = game.held[seat] & ~game.barred
        if not cards or game.owes or game.melds_laid > game.melds_per_turn:
            return False
        for _ in range(luck % count_bits(cards)):
            cards &= cards - 1
        say(game, Step.DISCARD, lowest_bit(cards), 0, 0)
    elif decision == Ask.TO_BUY:
        say(game, Step.BUY if luck % 4 == 0 else Step.PASS, NO_CARD, 0, 0)
    elif decision in (Ask.TO_DRAW, Ask.TO_TAKE):
        free = top_is_free(game) and not game.pile_closed and not game.meld_top_discard
        if luck % 2 and free and game.count[seat] > 1:
            say(game, Step.TAKE, NO_CARD, 1, 0)
        elif decision == Ask.TO_DRAW and not stock_is_spent(game):
            say(game, Step.DRAW, NO_CARD, 0, 0)
    return bool(game.steps)
