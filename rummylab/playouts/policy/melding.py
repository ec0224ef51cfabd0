"""Choosing moves where any melds may be laid: the race of Basic Rummy, and 500's points."""

from __future__ import annotations

from rummylab.machine_code import count_bits, inlined, inner, lowest_bit
from rummylab.optimiser.mask import ACES
from rummylab.playouts.go_out import MELDS_SCORE, may_lay_off
from rummylab.playouts.policy.cards import (
    best_prospect,
    describe_card,
    describe_prospect,
    describe_table,
    list_by_prospect,
    next_down,
    next_up,
    odds,
)
from rummylab.playouts.policy.contracts import say_pieces, say_placed, say_swap
from rummylab.playouts.policy.net import (
    DARING,
    DISCARDING,
    LONG_HAND,
    TAKING,
    choose,
    feature,
    flag,
    melding_cards,
    note_outs,
    option,
    outs_with,
    sum_up,
)
from rummylab.playouts.policy.plans import add_piece, prospect_without, weigh_melding
from rummylab.playouts.policy.styles import in_style
from rummylab.playouts.policy.way_out import goes_out_by_taking, says_a_way_out
from rummylab.playouts.state import (
    A_SET,
    HIGH,
    JOKER,
    LOW,
    NO_CARD,
    Playout,
    Step,
    give_card,
    has,
    live_among,
    mask_of,
    natural_at,
    say,
    stretch,
    take_card,
    value_held,
    value_of,
)
from rummylab.playouts.table import place_for
from rummylab.playouts.turns import left_of

MOST_VISITS, DEEPEST = 60, 20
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
def _plan_plays(game: Playout, seat: int, owed: int) -> None:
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
def _may_do_more(game: Playout, seat: int) -> bool:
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
def _say_melds(game: Playout, seat: int, going_out: bool) -> bool:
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
def _say_lay_off(game: Playout, seat: int) -> bool:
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


@inner
def _outs(game: Playout, seat: int, loose: int) -> float:
    """About the points that these loose cards stand to meld, given a few more cards."""
    total, cards = 0.0, loose
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        mates = ACES << card % 13 & ~(1 << card)
        outs = outs_with(game, card, loose) | (mates & ~loose if mates & loose else 0)
        count = (
            live_among(game, seat, outs) / game.packs
            + 2 * count_bits(outs & game.pile_mask) * game.deep_draw
        )
        total += game.values[card] * count / (3 + count)
    return total


@inner
def _left_lying(game: Playout, seat: int, size: int) -> float:
    """About the points that the next player could meld from the oldest so many discards."""
    cards = game.known[left_of(game, seat)]
    for slot in range(size):
        cards |= 1 << game.pile[slot]
    cards &= ~game.wild_mask
    return _outs(game, seat, cards) + value_of(game, cards & game.fits)


@inner
def _begin(game: Playout, seat: int) -> None:
    """Begin a decision, once the plays have been planned."""
    describe_table(game, seat)
    feature(game, game.loose_count / 5)
    feature(game, game.loose_value / 40)
    feature(game, min(game.pile_size, 30) / 10)
    flag(game, game.first_played[seat] < 0)
    played, loose = game.played[seat] / 60, game.loose_value / 40
    sum_up(game, seat, 2 / (1 + game.loose_count), game.count[seat] / 8, loose, played)
    outs = melding_cards(game, game.loose) | game.fits
    note_outs(game, seat, outs, (game.loose_count + 1) // 2)


@inner
def _holds_back(game: Playout, seat: int) -> bool:
    """Cards kept in hand stay free to change and take no lay-offs, but may be caught there."""
    fewest, nearest = 99, 1000
    for other in range(game.seats):
        if other != seat and has(game.playing, other):
            fewest, nearest = min(fewest, game.count[other]), min(nearest, game.to_go[other])
    # Only where melds score can a better use of the cards outweigh a rival's last card.
    no_time = fewest <= (game.score_by != MELDS_SCORE)
    if no_time or in_style(game, game.hasty | game.stubborn, seat):
        return fewest > 1 and has(game.stubborn, seat) and game.turn < LONG_HAND * game.seats // 2
    at_risk, natural = value_held(game, seat) - game.loose_value, game.held[seat] & ~game.wild_mask
    # A card that is only laid off might rather make a meld of its own.
    forgone = _outs(game, seat, natural & ~game.in_melds) - _outs(game, seat, game.loose)
    _begin(game, seat)
    option(game, NO_CARD, 0.0)
    option(game, JOKER, -2.0 if fewest > 1 else -6.0)
    flag(game, True)
    feature(game, at_risk / 30)
    feature(game, game.best_size)
    feature(game, game.melds_laid)
    flag(game, game.first_played[seat] == game.turn)
    feature(game, game.piece_gaps[game.best[0]] if game.best_size else game.wilds[seat])
    flag(game, game.best_size > 0 and game.piece_suit[game.best[0]] != A_SET)
    feature(game, forgone / 10)
    feature(game, _outs(game, seat, game.loose) / 15)
    feature(game, at_risk / 30 * 2 / (1 + fewest))
    # Whether being caught would lose the match, with the cards in hand and with them played.
    for caught in game.loose_value, game.loose_value + at_risk:
        feature(game, max(min((caught - nearest) / 15, 1), -1))
        feature(game, max(min((2 * caught - nearest) / 20, 1), -1))
    flag(game, game.going_rummy_doubles != 0 and count_bits(game.down & ~(1 << seat)) == 0)
    return choose(game, seat, DARING, True) != NO_CARD


@inner
def _weigh_race(game: Playout, seat: int) -> int:
    """Weigh the plans for going out. Returns the cards that could be laid off."""
    laid_off = game.held[seat] & ~(game.loose | game.in_melds | game.wild_mask)
    laid_off &= game.fits | next_up(game, game.fits_high) | next_down(game, game.fits_low)
    places = game.count[seat] - count_bits(laid_off) - 1
    weigh_melding(game, seat, laid_off, max(places, 0), 0 if game.must_discard else 1)
    return int(laid_off)


@inner
def _discard(game: Playout, seat: int) -> int:
    _begin(game, seat)
    if game.score_by != MELDS_SCORE:
        laid_off = _weigh_race(game, seat)
        describe_prospect(game, seat)
        list_by_prospect(game, seat, laid_off)
        return choose(game, seat, DISCARDING, True)
    loose = game.loose & ~game.barred or game.held[seat] & ~game.barred
    cards, outs = loose, _outs(game, seat, game.loose)
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        harm = (
            0.0
            if has(game.twice[seat], card)
            else outs - _outs(game, seat, game.loose & ~(1 << card))
        )
        option(game, card, game.values[card] / 10 - harm / 2 - 5 * has(game.wild_mask, card))
        feature(game, harm / 10)
        describe_card(game, seat, card, game.loose)
        # It lies in the fan, where this seat too may come back for it.
        feature(game, count_bits(game.near[card] & game.pile_mask) / 2)
        flag(game, has(melding_cards(game, game.pile_mask), card))
        flag(game, has(melding_cards(game, game.loose & ~(1 << card)), card))
        flag(game, has(melding_cards(game, game.pile_mask | game.loose & ~(1 << card)), card))
        flag(game, has(game.known[seat], card))
    return choose(game, seat, DISCARDING, True)


@inner
def play(game: Playout, seat: int) -> None:
    owed = game.owed[0] if game.owes else NO_CARD
    _plan_plays(game, seat, owed)
    going_out = game.best_worth >= GOES_OUT
    if (game.owes or not going_out) and _may_do_more(game, seat) and says_a_way_out(game, seat):
        return
    if game.owes and not game.must_use and not (game.best_size and has(game.in_melds, owed)):
        say_placed(game, seat, owed)
        return
    plays = game.best_worth >= 0 and (_say_melds(game, seat, going_out) or _say_lay_off(game, seat))
    if game.owes:
        if not plays:
            say_placed(game, seat, owed)
        return
    free = (
        not going_out and game.melds_laid <= game.melds_per_turn and game.held[seat] & ~game.barred
    )
    if plays and not (free and _holds_back(game, seat)):
        return
    game.steps = 0
    say(game, Step.DISCARD, _discard(game, seat), 0, 0)


@inner
def _offer_depth(game: Playout, seat: int, depth: int, count: int, value: int, outs: float) -> None:
    """An option to take so many discards, which are in the hand for now, if that is allowed."""
    card = game.pile[game.pile_size - depth]
    owes = depth > 1 or game.meld_top_discard
    fits = has(game.fits | game.wild_mask, card)
    if owes and not fits and count_bits(game.near[card] & game.held[seat]) + game.wilds[seat] < 2:
        return
    if owes and game.opening_meld and not has(game.down, seat):
        return
    _plan_plays(game, seat, card if owes else NO_CARD)
    if game.best_worth < 0 or (game.must_discard and game.count[seat] < 4 and owes):
        return
    taken = 0
    for index in range(game.pile_size - depth, game.pile_size):
        taken += game.values[game.pile[index]]
    scored, more_outs = taken + value - game.loose_value, _outs(game, seat, game.loose) - outs
    game.nearly_out |= (game.loose_count <= 1 or _may_do_more(game, seat)) << depth
    option(game, depth, (scored - 0.4 * (game.loose_value - value) + more_outs - 8) / 5)
    flag(game, True)
    feature(game, scored / 30)
    feature(game, (game.loose_value - value) / 30)
    feature(game, (game.loose_count - count) / 4)
    feature(game, more_outs / 15)
    flag(game, game.loose_count <= 1)
    flag(game, depth == 1)
    flag(game, fits)
    if game.deep_draw:
        feature(game, depth / 5)
        feature(game, game.loose_value / 40)
        feature(game, 2 / (1 + game.loose_count))
        feature(game, _outs(game, seat, game.loose) / 15)
        feature(game, _left_lying(game, seat, game.pile_size - depth) / 30)


@inner
def depth_to_take(game: Playout, seat: int) -> int:
    """How many of the discards to take, or NO_CARD for none."""
    if not game.count[seat]:
        return NO_CARD  # a floating player goes out by drawing from the stock
    _plan_plays(game, seat, NO_CARD)
    count, value, outs = game.loose_count, game.loose_value, _outs(game, seat, game.loose)
    _begin(game, seat)
    feature(game, outs / 15)
    feature(game, _left_lying(game, seat, game.pile_size) / 30 if game.deep_draw else 0.0)
    option(game, NO_CARD, 0.0)
    deepest, game.nearly_out = min(game.pile_size, DEEPEST if game.deep_draw else 1), 0
    for depth in range(1, deepest + 1):
        card = game.pile[game.pile_size - depth]
        give_card(game, seat, card)
        if game.take_wild_discards or game.upcard_showing or not has(game.wild_mask, card):
            _offer_depth(game, seat, depth, count, value, outs)
        if game.score_by != MELDS_SCORE and depth == 1 and game.options == 2:
            laid_off = _weigh_race(game, seat)
            now = (
                odds(game.prospect) - 1
                if has(laid_off, card)
                else odds(prospect_without(game, card))
            )
            gain = odds(best_prospect(game, seat, 1 << card | laid_off)) - now
            game.inputs[2, 0] = 6 * (min(gain, 1.5) - 0.4) + 5 * (game.loose_count < count)
            feature(game, max(min(gain, 1.5), -1))
            feature(game, game.values[card] / 10)
    for depth in range(1, deepest + 1):
        take_card(game, seat, game.pile[game.pile_size - depth])
    # Where melds score, a deeper draw or another turn may be worth more than going out.
    for depth in range(1, deepest + 1 if game.score_by != MELDS_SCORE else 0):
        if has(game.nearly_out, depth) and goes_out_by_taking(game, seat, depth):
            return depth
    return choose(game, seat, TAKING, True)
