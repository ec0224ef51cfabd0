"""A depth-first search of one turn's swaps, melds and lay-offs, for a way to go out.

They involve no luck, so a turn that can go out should. The search makes real moves and takes them
back, so what it finds obeys every house rule. The plainer plans of `melding.py` and `contracts.py`
miss only ways that need wild or repeated cards, so only such hands are searched.
"""

from __future__ import annotations

from rummylab.machine_code import count_bits, inlined, inner, lowest_bit
from rummylab.optimiser.mask import ACES
from rummylab.playouts import go_out, table, turns
from rummylab.playouts.state import (
    A_SET,
    FIRST_FREE_SLOT,
    HIGH,
    LOW,
    NO_CARD,
    SLOTS,
    Ending,
    Playout,
    Step,
    has,
    mask_of,
    natural_at,
    restore,
    save,
    say,
    stretch,
    value_of,
)

MOST_POSITIONS = 60
#: A move's number: a swap or a lay-off by card, meld and end, or else a new meld by rank or place.
_SWAP, _MELD, _LAY = range(3)


@inlined
def _wilds_to_hand(game: Playout, seat: int) -> int:
    swaps = game.free_wilds in (table.FROM_OPPONENT, table.FROM_RUN)
    return int(game.wilds[seat] + (count_bits(game.held[seat] & game.frees) if swaps else 0))


@inlined
def _may_meld(game: Playout, seat: int) -> bool:
    if game.has_contracts:
        return bool(game.extra_melds and has(game.down, seat) and not game.melds_laid)
    return has(game.down, seat) or not game.opening_meld


@inner
def _stranded(game: Playout, seat: int) -> int:
    """How many cards could have no place, however the wild cards were spent."""
    wilds, plain = _wilds_to_hand(game, seat), game.held[seat] & ~game.wild_mask
    placed = game.fits | game.frees
    for meld in range(game.melds):
        suit, low = game.meld_suit[meld], game.meld_low[meld]
        for way in (1, -1) if suit != A_SET else (0, 0):
            place, spare = low + game.meld_size[meld] if way > 0 else low - 1, wilds
            spare += count_bits(game.meld_wilds[meld]) * (game.free_wilds == table.SLIDE)
            for _ in range(13 * abs(way)):
                card = natural_at(game, place, suit)
                if card == NO_CARD or spare < 0:
                    break
                placed |= 1 << card
                place, spare = place + way, spare - (not has(plain, card))
    if _may_meld(game, seat):
        for rank in range(13):
            alike = count_bits(plain & ACES << rank) + count_bits(game.twice[seat] & ACES << rank)
            placed |= ACES << rank if alike + wilds >= game.min_set else 0
        for low in range(game.first_place, min(game.last_place - game.min_run + 1, 13) + 1):
            for suit in range(4):
                run = stretch(suit, low, game.min_run)
                placed |= run if count_bits(run & ~plain) <= wilds else 0
    return count_bits(plain & ~placed) + count_bits(game.twice[seat] & plain & ~placed)


@inner
def _say_meld(game: Playout, seat: int, suit: int, low: int) -> bool:
    """The shortest meld of this rank or from this place, with wild cards for what it lacks."""
    size, held = game.min_set if suit == A_SET else game.min_run, game.held[seat]
    own = held & (ACES << low if suit == A_SET else stretch(suit, low, size))
    twins = count_bits(game.twice[seat] & own) * (suit == A_SET and game.repeat_suits)
    if not own or count_bits(own) + twins + game.wilds[seat] < size:
        return False
    for card in range(53):
        game.spare[card] = game.copies[seat, card]
    say(game, Step.OPEN, NO_CARD, suit, low)
    for place in range(low, low + size):
        fitting = own & (own if suit == A_SET else mask_of(natural_at(game, place, suit)))
        card = lowest_bit(fitting or held & game.wild_mask)
        if card == 64:
            return False
        say(game, Step.PUT, card, 0, 0)
        game.spare[card] -= 1
        held &= ~(0 if game.spare[card] else 1 << card)
        own &= held & ~(0 if game.repeat_suits else 1 << card)
    say(game, Step.MELD, NO_CARD, 0, 0)
    return True


@inner
def _say_move(game: Playout, seat: int, kind: int, which: int, where: int) -> bool:
    if kind == _MELD:
        suit, low = where - 1, which + (game.first_place if where else 0)
        fits = not where or low + game.min_run - 1 <= game.last_place
        return fits and _say_meld(game, seat, suit, low)
    meld, end = where // 2, where % 2
    if kind == _SWAP:
        legal = end == HIGH and table.try_swap(game, seat, which, meld) != NO_CARD
        say(game, Step.SWAP, which, meld, 0)
    else:
        one_way = end == LOW and game.meld_suit[meld] == A_SET
        legal = not one_way and table.try_lay_off(game, which, meld, end)
        say(game, Step.LAY, which, meld, end)
    return legal


@inner
def _make(game: Playout, seat: int, first: int) -> None:
    for row in range(first, game.steps):
        step, card, a, b = (
            game.plan[row, 0],
            game.plan[row, 1],
            game.plan[row, 2],
            game.plan[row, 3],
        )
        if not game.ending:
            go_out.put_down(game, seat, step, card, a, b)


@inner
def _is_new(game: Playout, seat: int) -> bool:
    """Moves in another order reach the same position, which need be searched only once."""
    key = game.held[seat] ^ game.twice[seat] << 1 ^ game.fits << 2 ^ game.frees << 3
    key += game.count[seat] << 56
    for index in range(game.positions):
        if game.position_keys[index] == key:
            return False
    game.position_keys[game.positions] = key
    game.positions += 1
    return True


@inner
def _search(game: Playout, seat: int, slot: int) -> bool:
    """Whether the turn can go out from here. If so, the plan ends with the first move of that."""
    if game.ending or game.mover != seat:
        return bool(game.winner == seat and game.ending != Ending.FAILED)
    if game.count[seat] == 1 and not game.owes and not game.held[seat] & game.barred:
        say(game, Step.DISCARD, lowest_bit(game.held[seat]), 0, 0)
        return True
    room = slot < SLOTS and game.positions < MOST_POSITIONS and game.steps < 100
    if not room or not _is_new(game, seat) or _stranded(game, seat) > 1:
        return False
    save(game, slot)
    first, held = game.steps, game.held[seat] if go_out.may_lay_off(game, seat) else 0
    may_meld = _may_meld(game, seat)
    # Natural cards go first, so that a wild card is spent only where it is needed.
    for kind, choices in (
        (_SWAP, held & game.frees),
        (_MELD, (1 << 13) - 1 if may_meld else 0),
        (_LAY, held & game.fits),
        (_LAY, held & game.wild_mask),
    ):
        while choices:
            which, choices = lowest_bit(choices), choices & (choices - 1)
            for where in range(5 if kind == _MELD else 2 * game.melds):
                if _say_move(game, seat, kind, which, where):
                    last = game.steps
                    _make(game, seat, first)
                    found = _search(game, seat, slot + 1)
                    restore(game, slot)
                    if found:
                        game.steps = last
                        return True
                game.steps = first
    return False


@inner
def says_a_way_out(game: Playout, seat: int) -> bool:
    """Plan the first move of a way to go out, if there is one."""
    game.positions = 0
    return game.count[seat] > 1 and _search(game, seat, FIRST_FREE_SLOT)


@inlined
def _without_a_place(game: Playout, seat: int) -> int:
    """The cards that no meld on the table takes, with their value to settle ties."""
    stuck = ~(game.wild_mask | game.fits)
    held, twins = game.held[seat] & stuck, game.twice[seat] & stuck
    return 100 * (count_bits(held) + count_bits(twins)) + value_of(game, held)


@inner
def says_an_extra_meld(game: Playout, seat: int) -> bool:
    """Plan the meld that leaves fewest cards with no place, if the turn can still end after it."""
    least, best = _without_a_place(game, seat), -1
    if game.owes or not _may_meld(game, seat):
        return False
    save(game, FIRST_FREE_SLOT)
    for choice in range(13 * 5):
        if _say_move(game, seat, _MELD, choice // 5, choice % 5):
            _make(game, seat, 0)
            can_end = game.held[seat] & ~game.barred or not game.count[seat]
            if game.ending != Ending.FAILED and can_end and _without_a_place(game, seat) < least:
                least, best = _without_a_place(game, seat), choice
            restore(game, FIRST_FREE_SLOT)
        game.steps = 0
    return best >= 0 and _say_move(game, seat, _MELD, best // 5, best % 5)


@inner
def goes_out_by_taking(game: Playout, seat: int, depth: int) -> bool:
    save(game, FIRST_FREE_SLOT)
    turns.take(game, seat, depth)
    game.positions, steps = 0, game.steps
    found = _search(game, seat, FIRST_FREE_SLOT + 1)
    restore(game, FIRST_FREE_SLOT)
    game.steps = steps
    return found
