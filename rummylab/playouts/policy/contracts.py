"""Choosing moves in a contract game: on the way down, and once down."""

from __future__ import annotations

from rummylab.machine_code import count_bits, inlined, inner, lowest_bit
from rummylab.optimiser.mask import ACES
from rummylab.playouts.go_out import may_lay_off
from rummylab.playouts.policy.cards import (
    describe_card,
    describe_plans,
    describe_prospect,
    describe_table,
    list_by_prospect,
    offer_by_prospect,
    related,
)
from rummylab.playouts.policy.net import (
    BUYING,
    DARING,
    DISCARDING,
    GIVING,
    SHEDDING,
    TAKING,
    WAITING,
    choose,
    feature,
    flag,
    note_outs,
    option,
    sum_up,
)
from rummylab.playouts.policy.plans import WHOLE_HAND, weigh_contract
from rummylab.playouts.policy.styles import in_style
from rummylab.playouts.policy.way_out import goes_out_by_taking, says_a_way_out, says_an_extra_meld
from rummylab.playouts.state import (
    A_SET,
    HIGH,
    JOKER,
    LOW,
    NO_CARD,
    POINTS_A_STEP,
    Playout,
    Step,
    give_card,
    has,
    live_among,
    mask_of,
    natural_at,
    say,
    take_card,
    value_held,
)
from rummylab.playouts.table import place_for, try_lay_off, try_swap
from rummylab.playouts.turns import left_of


@inner
def room(game: Playout, seat: int) -> int:
    """The cards that the seat holds beyond those that its contract takes, with its next draw."""
    size = 0
    for part in range(game.parts[seat]):
        size += game.part_size[seat, part]
    keeps_one = game.must_discard and not game.whole_hand[seat]
    return int(game.count[seat] + (0 if keeps_one else 1) - size)


@inner
def _begin(game: Playout, seat: int, beyond: int) -> None:
    describe_table(game, seat)
    feature(game, min(beyond, 8) / 4)
    feature(game, game.buys_left[seat] / 3)
    feature(game, game.part_is_run[seat, 0] + game.part_is_run[seat, game.parts[seat] - 1])
    flag(game, game.whole_hand[seat] != 0)
    describe_prospect(game, seat)
    describe_plans(game, seat, WHOLE_HAND)
    feature(game, game.parts[seat] / 2)
    feature(game, game.count[seat] / 10)
    feature(game, value_held(game, seat) / 100)
    feature(game, (game.to_go[left_of(game, seat)] - game.to_go[seat]) / 30)
    feature(game, 1 - game.stock_size / game.pack_size)


@inner
def _too_late(game: Playout, seat: int, next_to_move: int) -> bool:
    """Whether a floating rival, who is sure to go out, has a turn before this seat does."""
    other = next_to_move
    while other != seat and game.count[other]:
        other = left_of(game, other)
    return other != seat


@inner
def _costliest(game: Playout, seat: int) -> int:
    costliest, cards = NO_CARD, game.held[seat] & ~game.barred
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        if costliest == NO_CARD or game.values[card] > game.values[costliest]:
            costliest = card
    return costliest


@inner
def _has_a_place(game: Playout, seat: int, card: int) -> bool:
    """Whether a card would leave the hand on going down with the `best` pieces."""
    wanted = game.wild_mask | game.fits
    for part in range(game.parts[seat]):
        piece = game.best[part]
        suit, low = game.piece_suit[piece], game.piece_low[piece]
        wanted |= game.piece_cards[piece]
        if suit != A_SET:
            wanted |= mask_of(natural_at(game, low - 1, suit))
            wanted |= mask_of(natural_at(game, low + game.piece_size[piece], suit))
    return has(wanted, card)


@inlined
def _towards_a_set(game: Playout, seat: int, card: int) -> int:
    """The natural cards of this rank that the seat holds, if it could still lay a set."""
    if not game.extra_melds or game.count[seat] < game.min_set + game.must_discard - 1:
        return 0
    rank = ACES << card % 13 & ~game.wild_mask
    return count_bits(game.held[seat] & rank) + count_bits(game.twice[seat] & rank)


@inner
def wants(game: Playout, seat: int, card: int, buying: bool) -> bool:
    if has(game.down, seat):
        # A player with no cards goes out by drawing from the stock.
        if buying or not game.count[seat]:
            return False
        if _towards_a_set(game, seat, card) >= game.min_set - 1:
            return True
        may_fit = game.wilds[seat] or has(game.frees, card) or game.held[seat] & game.fits
        may_fit = may_fit or game.extra_melds
        return place_for(game, card) >= 0 or bool(may_fit and goes_out_by_taking(game, seat, 1))
    beyond = room(game, seat)
    useful = has(game.wild_mask | game.fits, card) or related(game, seat, card) & game.held[seat]
    if buying and (_too_late(game, seat, game.mover) or (game.whole_hand[seat] and beyond >= 0)):
        return False
    if not useful and not (buying and beyond < 2):
        return False
    give_card(game, seat, card)
    weigh_contract(game, seat, game.count[seat])
    if game.best_worth >= 0 and not _has_a_place(game, seat, card):
        take_card(game, seat, card)
        return False
    _begin(game, seat, beyond)
    offer_by_prospect(game, seat, card, -0.1 if buying and beyond < 0 else 0.4 if buying else 0.25)
    feature(game, max(1 - beyond, 0) // 2 / max(game.buys_left[seat], 1))
    flag(game, game.best_worth >= 0)
    feature(game, (seat - game.mover) % game.seats / game.seats)
    take_card(game, seat, card)
    return choose(game, seat, BUYING if buying else TAKING, True) != NO_CARD


@inlined
def _spare_one(game: Playout, cards: int) -> int:
    """Take one of these from the spare cards: first the card just taken, which cannot be thrown."""
    found = NO_CARD
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        if game.spare[card] and (found == NO_CARD or has(game.barred, card)):
            found = card
    if found != NO_CARD:
        game.spare[found] -= 1
    return found


@inner
def say_pieces(game: Playout, seat: int, count: int) -> None:
    """Lay the `best` pieces as melds, with wild cards in their gaps."""
    for card in range(53):
        game.spare[card] = game.copies[seat, card]
    for index in range(count):
        piece = game.best[index]
        suit, low, cards = game.piece_suit[piece], game.piece_low[piece], game.piece_cards[piece]
        say(game, Step.OPEN, NO_CARD, suit, low)
        for place in range(low, low + game.piece_size[piece]):
            fitting = cards if suit == A_SET else 1 << natural_at(game, place, suit)
            card = _spare_one(game, fitting & cards & ~game.wild_mask)
            if card == NO_CARD:
                card = _spare_one(game, game.wild_mask & game.held[seat])
            elif suit == A_SET and not game.repeat_suits:
                cards &= ~(1 << card)
            say(game, Step.PUT, card, 0, 0)
    say(game, Step.MELD, NO_CARD, 0, 0)


@inlined
def say_lay_off(game: Playout, card: int, place: int) -> bool:
    if place >= 0:
        say(game, Step.LAY, card, place // 2, place % 2)
    return place >= 0


@inner
def bridge(game: Playout, seat: int, wild: int) -> int:
    """A place for a wild card that would let another card in after it, or -1."""
    for meld in range(game.melds):
        suit, low = game.meld_suit[meld], game.meld_low[meld]
        for end in (LOW, HIGH) if suit != A_SET else (-1, -1):
            beyond = natural_at(game, low + game.meld_size[meld] + 1 if end else low - 2, suit)
            waiting = (
                end >= 0 and beyond != NO_CARD and has(game.held[seat] & ~game.wild_mask, beyond)
            )
            if waiting and try_lay_off(game, wild, meld, end):
                return 2 * meld + end
    return -1


@inner
def say_placed(game: Playout, seat: int, card: int) -> bool:
    place = bridge(game, seat, card) if has(game.wild_mask, card) else -1
    return say_lay_off(game, card, place if place >= 0 else place_for(game, card))


@inner
def say_swap(game: Playout, seat: int) -> bool:
    cards = game.held[seat] & game.frees & ~game.wild_mask
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        for meld in range(game.melds):
            freed = try_swap(game, seat, card, meld)
            if freed != NO_CARD and place_for(game, freed) >= 0:
                say(game, Step.SWAP, card, meld, 0)
                return True
    return False


@inner
def _begin_when_down(game: Playout, seat: int) -> None:
    describe_table(game, seat)
    flag(game, game.call_rummy != 0)
    sum_up(game, seat, 2.0, 0.0, value_held(game, seat) / 40, 3 / (1 + game.count[seat]))
    note_outs(game, seat, game.fits | game.frees, game.count[seat] - 1)


@inner
def list_to_shed(game: Playout, seat: int, bonus: float) -> None:
    cards = game.held[seat] & ~game.barred
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        useful = has(game.wild_mask | game.fits, card)
        paired = game.count[seat] > 2 + game.must_discard and _towards_a_set(game, seat, card) > 1
        option(game, card, bonus + game.values[card] / 5 - 10 * useful - 3 * paired)
        flag(game, True)
        describe_card(game, seat, card, game.held[seat])


@inner
def _lays_off(game: Playout, seat: int) -> bool:
    searches = game.wilds[seat] or game.held[seat] & game.frees or game.extra_melds
    if searches and (says_a_way_out(game, seat) or says_an_extra_meld(game, seat)):
        return True
    if game.owes:
        return say_placed(game, seat, game.owed[0])
    if game.barred and say_placed(game, seat, lowest_bit(game.barred)):
        return True
    if game.count[seat] <= 1 + count_bits(game.barred):
        return False  # the last card that may be discarded goes out best that way
    fitting = game.held[seat] & game.fits
    if fitting and say_placed(game, seat, lowest_bit(fitting)):
        return True
    if say_swap(game, seat):
        return True
    if not game.wilds[seat]:
        return False
    wild = lowest_bit(game.held[seat] & game.wild_mask)
    may_wait = game.count[seat] - game.wilds[seat] > 1 and not in_style(game, game.hasty, seat)
    if may_wait and bridge(game, seat, wild) < 0:
        _begin_when_down(game, seat)  # kept back, a wild card may bridge a gap later
        option(game, NO_CARD, 0.0)
        option(game, wild, 1.0)
        flag(game, True)
        if choose(game, seat, DARING, True) == NO_CARD:
            return False
    return say_placed(game, seat, wild)


@inner
def _waits(game: Playout, seat: int) -> bool:
    """Whether to hold a contract back, so that the others cannot lay off on it yet."""
    ends = 0
    for part in range(game.parts[seat]):
        ends |= game.piece_ends[game.best[part]]
    stuck = count_bits(game.spared & ~(ends | game.fits))
    at_once = game.whole_hand[seat] or game.owes or in_style(game, game.hasty, seat)
    if at_once or not game.lay_off_at_once or stuck <= 1 + game.wilds[seat]:
        return False
    _begin(game, seat, room(game, seat) - 1)
    option(game, NO_CARD, 0.0)
    option(game, JOKER, -3.0)
    flag(game, True)
    feature(game, stuck / 4)
    feature(game, live_among(game, seat, ends & ~game.fits) / game.packs / 4)
    feature(game, count_bits(ends & game.known[left_of(game, seat)]))
    flag(game, game.to_go[seat] <= POINTS_A_STEP)
    return choose(game, seat, WAITING, True) != NO_CARD


@inner
def play(game: Playout, seat: int) -> None:
    if has(game.down, seat):
        if not (may_lay_off(game, seat) and _lays_off(game, seat)):
            _begin_when_down(game, seat)
            list_to_shed(game, seat, 0.0)
            say(game, Step.DISCARD, choose(game, seat, SHEDDING, True), 0, 0)
        return
    weigh_contract(game, seat, game.count[seat])
    too_late = _too_late(game, seat, left_of(game, seat))
    if game.best_worth >= 0 and (too_late or not _waits(game, seat)):
        say_pieces(game, seat, game.parts[seat])
        return
    if too_late:
        say(game, Step.DISCARD, _costliest(game, seat), 0, 0)
        return
    _begin(game, seat, room(game, seat) - 1)
    list_by_prospect(game, seat, 0)
    say(game, Step.DISCARD, choose(game, seat, DISCARDING, True), 0, 0)


@inner
def gift(game: Playout, seat: int) -> int:
    """The card to give to a player on whom rummy was called, or NO_CARD."""
    down = has(game.down, seat)
    if game.count[seat] == 1 and not (down and game.floats):
        return NO_CARD
    if down or not game.has_contracts:
        _begin_when_down(game, seat)
        list_to_shed(game, seat, 0.0)
        return choose(game, seat, SHEDDING, True)
    if room(game, seat) < 1:
        return NO_CARD
    weigh_contract(game, seat, game.count[seat] + 1)
    _begin(game, seat, room(game, seat))
    list_by_prospect(game, seat, 0)
    option(game, NO_CARD, -1.0)
    return choose(game, seat, GIVING, True)
