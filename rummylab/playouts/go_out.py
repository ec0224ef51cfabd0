"""Going out in a playout: melds, lay-offs, swaps, calling rummy, and the score."""

from __future__ import annotations

from rummylab.machine_code import count_bits, inlined, inner, lowest_bit
from rummylab.playouts.state import (
    NO_CARD,
    NOBODY,
    TRIAL,
    Ask,
    Ending,
    Playout,
    Step,
    give_card,
    has,
    lose_sight,
    numbered,
    pick_up,
    play_card,
    take_card,
    value_held,
)
from rummylab.playouts.table import (
    copy_meld,
    is_meld,
    look_over_table,
    meld_value,
    open_meld,
    place_for,
    put_in_meld,
    try_lay_off,
    try_swap,
)
from rummylab.playouts.turns import (
    ask,
    ask_only,
    ask_others,
    left_of,
    next_turn,
    start_turn,
    take,
    throw,
    top_card,
    top_is_free,
)

WINNINGS, PENALTIES, MELDS_SCORE = numbered("score_by", "winnings", "penalties", "melds")


@inner
def score(game: Playout) -> None:
    """Once someone has gone out, or the stock has ended the hand."""
    for seat in range(game.seats):
        held = value_held(game, seat)
        if game.score_by == PENALTIES:
            game.points[seat] += held
        elif game.score_by == MELDS_SCORE:
            game.points[seat] += game.played[seat] - held
        elif game.winner != NOBODY:
            game.points[game.winner] += 2 * held if game.ending == Ending.RUMMY else held


@inlined
def _go_out(game: Playout, seat: int) -> None:
    doubles = game.going_rummy_doubles and game.score_by == WINNINGS
    game.ending = Ending.RUMMY if doubles and game.first_played[seat] == game.turn else Ending.OUT
    game.winner = seat
    if game.first_played[seat] == game.turn:
        pure = game.pure_blind_bonus and not has(game.used_wild, seat)
        game.points[seat] += game.bonus_sign * (game.pure_blind_bonus if pure else game.blind_bonus)


@inlined
def may_lay_off(game: Playout, seat: int) -> bool:
    if not has(game.down, seat):
        return not (game.has_contracts or game.meld_before_lay_off or game.opening_meld)
    return not (game.has_contracts and game.melds_laid and not game.lay_off_at_once)


@inner
def _put_down(game: Playout, seat: int, card: int) -> None:
    play_card(game, seat, card)
    for index in range(game.owes):
        if game.owed[index] == card:
            game.owes -= 1
            game.owed[index] = game.owed[game.owes]
            return
    game.barred &= ~(1 << card)


@inner
def _after_putting_down(game: Playout, seat: int) -> None:
    look_over_table(game)
    if game.first_played[seat] < 0:
        game.first_played[seat] = game.turn
    if game.count[seat]:
        ask_only(game, Ask.TO_PLAY, seat)
    elif game.must_discard and not game.whole_hand[seat]:
        game.ending = Ending.FAILED
    elif game.floats and not game.whole_hand[seat]:
        next_turn(game, False)
    else:
        _go_out(game, seat)


@inner
def lay_melds(game: Playout, seat: int) -> None:
    for meld in range(game.melds, game.melds + game.opened):
        if not is_meld(game, meld):
            game.ending = Ending.FAILED
            return
        game.played[seat] += meld_value(game, meld)
        game.used_wild |= int(game.meld_wilds[meld] != 0) << seat
        for index in range(game.meld_size[meld]):
            _put_down(game, seat, game.meld_cards[meld, index])
    game.melds += game.opened
    if not (game.has_contracts and has(game.down, seat)):
        game.melds_laid += 1 if game.opening_meld and not has(game.down, seat) else game.opened
    game.opened = 0
    game.down |= 1 << seat
    _after_putting_down(game, seat)


@inner
def _change_meld(game: Playout, seat: int, card: int, meld: int) -> None:
    game.played[seat] += meld_value(game, TRIAL) - meld_value(game, meld)
    game.used_wild |= (
        int(count_bits(game.meld_wilds[TRIAL]) > count_bits(game.meld_wilds[meld])) << seat
    )
    copy_meld(game, TRIAL, meld, 0)
    _put_down(game, seat, card)


@inner
def lay_off(game: Playout, seat: int, card: int, meld: int, end: int) -> None:
    if try_lay_off(game, card, meld, end):
        _change_meld(game, seat, card, meld)
        _after_putting_down(game, seat)
    else:
        game.ending = Ending.FAILED


@inner
def swap(game: Playout, seat: int, card: int, meld: int) -> None:
    freed = try_swap(game, seat, card, meld)
    if freed == NO_CARD or game.owes == len(game.owed):
        game.ending = Ending.FAILED
        return
    _change_meld(game, seat, card, meld)
    pick_up(game, seat, freed)
    game.owed[game.owes] = freed
    game.owes += 1
    _after_putting_down(game, seat)


@inner
def discard(game: Playout, seat: int, card: int) -> None:
    """A turn that ends against the rules fails, so each move before it was legal."""
    too_many = not game.has_contracts and game.melds_laid > game.melds_per_turn
    if game.owes or has(game.barred, card) or (too_many and game.count[seat] > 1):
        game.ending = Ending.FAILED
        return
    throw(game, seat, card)
    if not game.count[seat]:
        _go_out(game, seat)
        return
    game.asked = game.asking = 0
    offence = game.call_rummy and has(game.down, seat)
    if (offence or (game.call_discard and top_is_free(game))) and place_for(game, card) >= 0:
        other, own_first = left_of(game, seat), game.meld_before_lay_off or game.opening_meld
        while other != seat:
            if offence or has(game.down, other) or not own_first:
                ask(game, Ask.TO_CALL, other)
            other = left_of(game, other)
    if game.asking:
        game.claimant, game.barred = seat, 0
    else:
        next_turn(game, True)


@inner
def call(game: Playout, seat: int) -> None:
    if game.call_discard:
        start_turn(game, seat, game.mover, False)
        if not game.ending:
            game.owed[0] = top_card(game)
            take(game, seat, 1)
            game.owes, game.barred = 1, 0
        return
    ask_others(game, Ask.TO_GIVE, game.mover, True)
    if not game.asking:
        next_turn(game, True)


@inner
def give(game: Playout, seat: int, card: int) -> None:
    # It goes face down, so it could have been any card that the giver was seen to take.
    while game.known[seat]:
        known = lowest_bit(game.known[seat])
        for _ in range(game.known_copies[seat, known]):
            lose_sight(game, known)
        game.known_copies[seat, known] = 0
        game.known[seat] &= game.known[seat] - 1
    take_card(game, seat, card)
    give_card(game, game.mover, card)
    if game.asked == game.asking:
        next_turn(game, True)


@inner
def put_down(game: Playout, seat: int, step: int, card: int, a: int, b: int) -> None:
    """Make one of the steps from OPEN to SWAP, which put cards on the table."""
    if step == Step.PUT:
        put_in_meld(game, card)
    elif step == Step.OPEN:
        open_meld(game, seat, a, b)
    elif step == Step.MELD:
        lay_melds(game, seat)
    elif step == Step.SWAP:
        swap(game, seat, card, a)
    else:
        lay_off(game, seat, card, a, b)
