"""The melds on a playout's table: what makes one, and what may be added to it."""

from __future__ import annotations

from rummylab.machine_code import compiled, count_bits, inlined, inner
from rummylab.playouts.state import (
    A_SET,
    HIGH,
    LONGEST_MELD,
    LOW,
    NO_CARD,
    TRIAL,
    Ending,
    Playout,
    has,
    natural_at,
    numbered,
)

NEVER, SLIDE, FROM_OPPONENT, FROM_RUN = numbered("free_wilds", "never", "slide", "opponent", "run")


@inner
def is_meld(game: Playout, meld: int) -> bool:
    """Whether the cards make the set or run that they lie as. It notes which stand in."""
    suit, low, size = game.meld_suit[meld], game.meld_low[meld], game.meld_size[meld]
    wilds = suits = 0
    for index in range(size):
        card = game.meld_cards[meld, index]
        if suit == A_SET:
            repeated = has(suits, card // 13) and not game.repeat_suits
            natural = card % 13 == low and has(game.natural_mask, card) and not repeated
            suits |= int(natural) << card // 13
        else:
            belongs = natural_at(game, low + index, suit)
            natural = card == belongs and has(game.natural_mask, card)
            if belongs == NO_CARD and not game.wilds_past_ends:
                return False
        if not natural and not has(game.wild_mask, card):
            return False
        wilds |= int(not natural) << index
    game.meld_wilds[meld] = wilds
    if suit == A_SET and size > game.max_set:
        return False
    if suit != A_SET and (
        size > game.longest_run or (wilds & wilds >> 1 and not game.adjacent_wilds)
    ):
        return False
    if count_bits(wilds) == size and not game.all_wild_melds:
        return False
    return bool(2 * count_bits(wilds) <= size or game.wilds_may_outnumber != 0)


@inner
def copy_meld(game: Playout, meld: int, to: int, shift: int) -> None:
    game.meld_suit[to], game.meld_low[to] = game.meld_suit[meld], game.meld_low[meld]
    game.meld_size[to], game.meld_wilds[to] = game.meld_size[meld], game.meld_wilds[meld]
    for index in range(game.meld_size[meld]):
        game.meld_cards[to, index + shift] = game.meld_cards[meld, index]


@inner
def wild_standing_for(game: Playout, card: int, meld: int) -> int:
    """The index in the meld of a wild card that stands for this one, or -1."""
    suit, low = game.meld_suit[meld], game.meld_low[meld]
    if has(game.natural_mask, card):
        for index in range(game.meld_size[meld]):
            means = (
                card % 13 == low if suit == A_SET else natural_at(game, low + index, suit) == card
            )
            if means and has(game.meld_wilds[meld], index):
                return index
    return -1


@inner
def _try_adding(game: Playout, card: int, meld: int, end: int, in_place: int) -> bool:
    """The card goes at an end, or else `in_place` of a wild card, which slides to that end."""
    shift = 1 if end == LOW and game.meld_suit[meld] != A_SET else 0
    copy_meld(game, meld, TRIAL, shift)
    if in_place >= 0:
        game.meld_cards[TRIAL, in_place + shift], card = card, game.meld_cards[meld, in_place]
    game.meld_cards[TRIAL, 0 if shift else game.meld_size[meld]] = card
    game.meld_low[TRIAL] -= shift
    game.meld_size[TRIAL] += 1
    return is_meld(game, TRIAL)


@inner
def try_lay_off(game: Playout, card: int, meld: int, end: int) -> bool:
    """Whether the card fits there. If so, the TRIAL meld is what it would make."""
    if game.meld_size[meld] >= LONGEST_MELD:
        return False
    slides = game.free_wilds == SLIDE and game.meld_suit[meld] != A_SET
    place = wild_standing_for(game, card, meld) if slides else -1
    if place >= 0 and has(game.wild_mask, card) and _try_adding(game, card, meld, end, place):
        return True
    if _try_adding(game, card, meld, end, -1):
        return True
    return place >= 0 and _try_adding(game, card, meld, end, place)


@inner
def try_swap(game: Playout, seat: int, card: int, meld: int) -> int:
    """The wild card that this one would free, with the TRIAL meld as it would be. Or NO_CARD."""
    theirs = game.free_wilds == FROM_OPPONENT and game.meld_owner[meld] != seat
    if not (theirs or (game.free_wilds == FROM_RUN and game.meld_suit[meld] != A_SET)):
        return NO_CARD
    place = wild_standing_for(game, card, meld)
    if place < 0:
        return NO_CARD
    copy_meld(game, meld, TRIAL, 0)
    game.meld_cards[TRIAL, place] = card
    return int(game.meld_cards[meld, place]) if is_meld(game, TRIAL) else NO_CARD


@inner
def meld_value(game: Playout, meld: int) -> int:
    total = 0
    for index in range(game.meld_size[meld]):
        total += game.values[game.meld_cards[meld, index]]
    ace = 1 - game.meld_low[meld]
    low_ace = game.meld_suit[meld] != A_SET and 0 <= ace < game.meld_size[meld]
    if low_ace and not has(game.meld_wilds[meld], ace) and not has(game.wild_mask, 0):
        total -= game.low_ace_discount
    return total


@inlined
def _if_it_fits(game: Playout, card: int, meld: int, end: int) -> int:
    plain = card != NO_CARD and not has(game.wild_mask, card)
    return 1 << card if plain and try_lay_off(game, card, meld, end) else 0


@compiled
def look_over_table(game: Playout) -> None:
    """Note which plain cards could be laid off, and which could free a wild one."""
    game.fits_high = game.fits_low = game.fits_sets = game.fits = game.frees = 0
    for meld in range(game.melds):
        suit, low, size = game.meld_suit[meld], game.meld_low[meld], game.meld_size[meld]
        if suit == A_SET:
            for card in range(low, 52, 13):
                game.fits_sets |= _if_it_fits(game, card, meld, HIGH)
            continue
        game.fits_low |= _if_it_fits(game, natural_at(game, low - 1, suit), meld, LOW)
        game.fits_high |= _if_it_fits(game, natural_at(game, low + size, suit), meld, HIGH)
        for index in range(size):
            card = natural_at(game, low + index, suit)
            if has(game.meld_wilds[meld], index) and card != NO_CARD and game.free_wilds != NEVER:
                game.fits |= _if_it_fits(game, card, meld, LOW) or _if_it_fits(
                    game, card, meld, HIGH
                )
                game.frees |= 1 << card
    game.fits |= game.fits_high | game.fits_low | game.fits_sets


@inner
def place_for(game: Playout, card: int) -> int:
    """Where the card can be laid off, as 2 * meld + end, or -1. Runs come first: they grow on."""
    if not has(game.fits | game.wild_mask, card):
        return -1
    for on_sets in range(2):
        for meld in range(game.melds):
            if (game.meld_suit[meld] == A_SET) == (on_sets == 1):
                for end in (HIGH, LOW):
                    if try_lay_off(game, card, meld, end):
                        return 2 * meld + end
    return -1


@inlined
def open_meld(game: Playout, seat: int, suit: int, low: int) -> None:
    meld = game.melds + game.opened
    if meld >= TRIAL:
        game.ending = Ending.FAILED
        return
    game.meld_suit[meld], game.meld_low[meld] = suit, low
    game.meld_size[meld], game.meld_owner[meld] = 0, seat
    game.opened += 1


@inlined
def put_in_meld(game: Playout, card: int) -> None:
    meld = game.melds + game.opened - 1
    if game.meld_size[meld] == LONGEST_MELD:
        game.ending = Ending.FAILED
        return
    game.meld_cards[meld, game.meld_size[meld]] = card
    game.meld_size[meld] += 1
