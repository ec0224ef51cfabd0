"""Finding the melds and lay-offs that leave least in a hand, where any melds may be laid."""

from __future__ import annotations

from rummylab.machine_code import count_bits, inlined, inner, lowest_bit
from rummylab.optimiser.mask import ACES
from rummylab.playouts.go_out import MELDS_SCORE, may_lay_off
from rummylab.playouts.policy.cards import (
    next_down,
    next_up,
)
from rummylab.playouts.policy.contracts import say_pieces, say_placed, say_swap
from rummylab.playouts.policy.plans import add_piece
from rummylab.playouts.state import (
    A_SET,
    HIGH,
    JOKER,
    LOW,
    NO_CARD,
    Playout,
    has,
    mask_of,
    natural_at,
    stretch,
    value_of,
)
from rummylab.playouts.table import place_for

MOST_VISITS = 60
#: What going out adds to the worth of some plays.
GOES_OUT = 10_000
#: A hand that the plain plan leaves with more loose cards than this is not searched for a way out.
NEARLY_OUT = 3


@inner
def _list_melds(game: Playout, seat: int) -> None:
    """The shortest melds in the hand, with one wild card at most. Lay-offs lengthen them."""
    game.pieces, plain, size = 0, game.held[seat] & ~game.wild_mask, game.min_run
    for gaps in range(2 if game.wilds[seat] else 1):
        for suit in range(4):
            if count_bits(plain >> 13 * suit & 0x1FFF) >= size - gaps:
                for low in range(game.first_place, min(game.last_place - size + 1, 13) + 1):
                    cards = stretch(suit, low, size) & plain
                    if count_bits(cards) == size - gaps:
                        add_piece(game, cards, size, suit, low, gaps)
        for rank in range(13):
            cards = spares = plain & ACES << rank
            if count_bits(cards) == game.min_set - gaps:
                add_piece(game, cards, game.min_set, A_SET, rank, gaps)
            while spares and not gaps and count_bits(cards) == game.min_set + 1:
                add_piece(game, cards - (spares & -spares), game.min_set, A_SET, rank, 0)
                spares &= spares - 1


@inlined
def _after_lay_offs(game: Playout, once: int, wanted: int, way: int) -> int:
    """A mask of the cards that go when those `wanted` are laid off, going up (1) or down (-1)."""
    gone, going = 0, once & wanted
    while going:
        gone |= going
        following = next_up(game, going) if way > 0 else next_down(game, going)
        going = once & ~gone & following if way else 0
    return gone


@inner
def _keep_if_best(
    game: Playout, depth: int, once: int, twice: int, wilds: int, high: int, low: int, sets: int
) -> None:
    """`high`, `low` and `sets` are the cards that the table and the chosen melds would take."""
    for wanted, way in (high, 1), (low, -1), (sets, 0):
        if depth or may_lay_off(game, game.seat):
            gone = _after_lay_offs(game, once, wanted, way)
            once, twice = once & ~gone | twice & gone, twice & ~gone
    stuck = 0 if depth or game.melds else wilds
    count = count_bits(once) + count_bits(twice) + stuck
    value = value_of(game, once) + value_of(game, twice) + stuck * game.values[JOKER]
    worth = 5000 - 4 * value - 3 * count + wilds
    if count <= 1 and not once & game.barred:
        worth += GOES_OUT
    if worth > game.best_worth:
        game.best_worth, game.best_size, game.in_melds = worth, depth, 0
        game.loose, game.loose_count, game.loose_value = once, count, value
        for index in range(depth):
            game.best[index] = game.chosen[index]
            game.in_melds |= game.piece_cards[game.chosen[index]]


# fmt: off
@inner
def _try_melds(
    game: Playout, first: int, depth: int, once: int, twice: int, wilds: int,
    high: int, low: int, sets: int,
) -> None:
    """Weigh the melds chosen so far, and then try each further one from the `first`."""
    game.visits += 1
    owing = game.must_use != 0 and not depth  # then the first meld has to play that card
    if not owing:
        _keep_if_best(game, depth, once, twice, wilds, high, low, sets)
    for piece in range(first, game.pieces):
        cards, gaps = game.piece_cards[piece], game.piece_gaps[piece]
        if cards & ~once or gaps > wilds or game.visits > MOST_VISITS or depth > 8:
            continue
        if owing and not game.must_use & (cards | (game.wild_mask if gaps else 0)):
            continue
        suit, start = game.piece_suit[piece], game.piece_low[piece]
        above = under = alike = 0
        if suit != A_SET:
            above = mask_of(natural_at(game, start + game.piece_size[piece], suit))
            under = mask_of(natural_at(game, start - 1, suit))
        elif game.max_set > game.min_set:
            alike = ACES << start & ~cards
        game.chosen[depth] = piece
        _try_melds(
            game, 0 if owing else piece + 1, depth + 1, once & ~cards | twice & cards,
            twice & ~cards, wilds - gaps, high | above, low | under, sets | alike,
        )
# fmt: on


@inner
def plan_plays(game: Playout, seat: int, owed: int) -> None:
    """Find the melds and lay-offs that leave least. `best_worth` is -1 if `owed` cannot go."""
    _list_melds(game, seat)
    lays_off = owed != NO_CARD and may_lay_off(game, seat) and place_for(game, owed) >= 0
    game.must_use = 0 if owed == NO_CARD or lays_off else 1 << owed
    game.seat, game.visits, game.best_worth = seat, 0, -1
    once, twice = game.held[seat] & ~game.wild_mask, game.twice[seat] & ~game.wild_mask
    _try_melds(
        game, 0, 0, once, twice, game.wilds[seat], game.fits_high, game.fits_low, game.fits_sets
    )


@inner
def may_do_more(game: Playout, seat: int) -> bool:
    """Whether a search might go out where the plan does not. It lacks twins, swaps and bridges."""
    if game.repeat_suits and game.twice[seat]:
        return bool(game.loose_count <= 2 * NEARLY_OUT)
    if game.loose_count > NEARLY_OUT:
        return False
    owes_a_wild = game.owes and has(game.wild_mask, game.owed[0])
    spare = game.wilds[seat]
    for index in range(game.best_size):
        spare -= game.piece_gaps[game.best[index]]
    if (spare and game.wilds[seat] > 1) or game.held[seat] & game.frees or owes_a_wild:
        return True
    placed = game.held[seat] & ~game.loose & ~game.wild_mask
    above = next_up(game, game.fits_high | next_up(game, placed)) & game.loose
    under = next_down(game, game.fits_low | next_down(game, placed)) & game.loose
    bridged = above | next_up(game, above) | under | next_down(game, under)
    return bool(spare and bridged and count_bits(game.loose & ~bridged) <= 1)


@inlined
def _leaves_a_discard(game: Playout, seat: int, cards: int, size: int) -> bool:
    """Whether the turn can still end once so many cards are played, these among them."""
    left = game.count[seat] - size
    if left == 1 and game.barred & ~cards:
        return not game.loose_count and not game.must_discard
    return left > 0 or not game.must_discard


@inner
def _say_opening(game: Playout, seat: int) -> bool:
    """All the planned melds at their full length, if they are worth an opening."""
    spare = game.held[seat] & ~game.wild_mask & ~game.in_melds
    cards = size = worth = 0
    for index in range(game.best_size):
        piece = game.best[index]
        suit = game.piece_suit[piece]
        for end in (LOW, HIGH):
            while game.piece_size[piece] < (game.max_set if suit == A_SET else 13):
                low, length = game.piece_low[piece], game.piece_size[piece]
                card = natural_at(game, low + length if end else low - 1, suit)
                more = spare & (
                    ACES << low & ~game.piece_cards[piece] if suit == A_SET else mask_of(card)
                )
                if not more:
                    break
                spare -= more & -more
                game.piece_cards[piece] |= more & -more
                game.piece_size[piece] += 1
                game.piece_low[piece] -= suit != A_SET and end == LOW
        low = game.piece_low[piece]
        for place in range(low, low + game.piece_size[piece]):
            low_ace = suit != A_SET and place == 1 and game.score_by == MELDS_SCORE
            worth += (
                game.rank_values[low if suit == A_SET else (place - 1) % 13]
                - low_ace * game.low_ace_discount
            )
        cards |= game.piece_cards[piece] | (game.wild_mask if game.piece_gaps[piece] else 0)
        size += game.piece_size[piece]
    if worth >= game.opening_meld and _leaves_a_discard(game, seat, cards, size):
        say_pieces(game, seat, game.best_size)
        return True
    return False


@inner
def say_melds(game: Playout, seat: int, going_out: bool) -> bool:
    """The next meld. Those past the limit for a turn go down together, and only to go out."""
    if game.opening_meld and not has(game.down, seat):
        return _say_opening(game, seat)
    count = game.best_size
    if game.melds_laid + count <= game.melds_per_turn or not going_out:
        count = min(count, 1 if game.melds_laid < game.melds_per_turn else 0)
    cards = size = 0
    for index in range(count):
        piece = game.best[index]
        cards |= game.piece_cards[piece] | (game.wild_mask if game.piece_gaps[piece] else 0)
        size += game.piece_size[piece]
    if count and _leaves_a_discard(game, seat, cards, size):
        say_pieces(game, seat, count)
        return True
    return False


@inner
def say_a_lay_off(game: Playout, seat: int) -> bool:
    cards = game.held[seat] & (game.fits & (~game.in_melds | game.twice[seat]) | game.wild_mask)
    if not may_lay_off(game, seat):
        return False
    if game.count[seat] == 1 and game.floats and not game.barred:
        return False
    for group in (cards & game.barred, cards & ~game.wild_mask, cards & game.wild_mask):
        while group:
            card, group = lowest_bit(group), group & (group - 1)
            if _leaves_a_discard(game, seat, 1 << card, 1) and say_placed(game, seat, card):
                return True
    return game.count[seat] > 2 and say_swap(game, seat)
