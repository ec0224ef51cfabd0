"""Shows and drops in a playout."""

from __future__ import annotations

from typing import Annotated, Any, TypeAlias

from rummylab.machine_code import Array, count_bits, inner, lowest_bit
from rummylab.optimiser.compiled import any_melds, records
from rummylab.playouts.state import Ask, Ending, Playout, has
from rummylab.playouts.turns import ask_others, next_turn, throw

#: What the exact search needs: the rules by open rank, first as scored and then with every card
#: worth 1, and its room to work in.
ExactSearch: TypeAlias = tuple[
    Annotated[Any, Array(records.RULES)],
    Annotated[Any, Array(records.HAND)],
    records.Candidates,
    any_melds.Seen,
]


@inner
def least_score(game: Playout, search: ExactSearch, seat: int, without: int, in_cards: bool) -> int:
    """What the seat's best arrangement costs, or with `in_cards` how many cards it leaves."""
    size, cards = 0, game.held[seat]
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        for _ in range(game.copies[seat, card] - (1 if card == without else 0)):
            game.listed[size] = card
            size += 1
    rules, hand, candidates, seen = search
    which = 2 * game.open_rank + (1 if in_cards else 0)
    score = any_melds.least_score(game.listed[:size], rules[which], hand[0], candidates, seen)
    if score < 0:
        game.ending = Ending.FAILED
    return score


@inner
def _leave(game: Playout, seat: int, cost: int) -> None:
    game.points[seat] += cost
    game.playing &= ~(1 << seat)
    if count_bits(game.playing) == 1:
        game.ending, game.winner = Ending.LAST_PLAYER, lowest_bit(game.playing)
    else:
        next_turn(game, True)


@inner
def drop(game: Playout, seat: int) -> None:
    _leave(game, seat, game.middle_drop if has(game.has_drawn, seat) else game.first_drop)


@inner
def show(game: Playout, seat: int, card: int, valid: bool) -> None:
    if valid:
        game.claimant = seat
        ask_others(game, Ask.TO_ANSWER, seat, False)
    else:
        throw(game, seat, card)
        _leave(game, seat, game.wrong_show)


@inner
def arrange(game: Playout, seat: int, cost: int) -> None:
    game.points[seat] += cost // 2 if game.deal_show and not has(game.has_drawn, seat) else cost
    if game.asked == game.asking:
        game.ending, game.winner = Ending.SHOW, game.claimant
