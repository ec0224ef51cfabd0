"""Choosing moves where any melds may be laid: the race of Basic Rummy, and 500's points."""

from __future__ import annotations

from rummylab.machine_code import count_bits, inner, lowest_bit
from rummylab.optimiser.mask import ACES
from rummylab.playouts.go_out import MELDS_SCORE
from rummylab.playouts.policy.cards import (
    best_prospect,
    describe_card,
    describe_prospect,
    describe_table,
    fewest_cards,
    list_by_prospect,
    next_down,
    next_up,
    odds,
)
from rummylab.playouts.policy.contracts import say_placed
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
from rummylab.playouts.policy.plans import prospect_without, weigh_melding
from rummylab.playouts.policy.plays import (
    GOES_OUT,
    may_do_more,
    plan_plays,
    say_a_lay_off,
    say_melds,
)
from rummylab.playouts.policy.styles import in_style
from rummylab.playouts.policy.way_out import goes_out_by_taking, says_a_way_out
from rummylab.playouts.state import (
    A_SET,
    JOKER,
    NO_CARD,
    Playout,
    Step,
    give_card,
    has,
    live_among,
    say,
    take_card,
    value_held,
    value_of,
)
from rummylab.playouts.turns import left_of

#: The most discards that it thinks of taking.
DEEPEST = 20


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
def _weigh_race(game: Playout, seat: int) -> int:
    """Weigh the plans for going out. Returns the cards that could be laid off."""
    laid_off = game.held[seat] & ~(game.loose | game.in_melds | game.wild_mask)
    laid_off &= game.fits | next_up(game, game.fits_high) | next_down(game, game.fits_low)
    places = game.count[seat] - count_bits(laid_off) - 1
    weigh_melding(game, seat, laid_off, max(places, 0), 0 if game.must_discard else 1)
    return int(laid_off)


@inner
def _holds_back(game: Playout, seat: int, melds: int, wilds: int, is_run: bool) -> bool:
    """Cards kept in hand stay free to change and take no lay-offs, but may be caught there.

    So many `melds` could be laid. The first takes so many `wilds`, and `is_run` or not.
    """
    fewest, nearest, race = fewest_cards(game, seat), 1000, game.score_by != MELDS_SCORE
    # Only where melds score can a better use of the cards outweigh a rival's last card.
    if fewest <= race or in_style(game, game.hasty | game.stubborn, seat):
        return fewest > 1 and has(game.stubborn, seat) and game.turn < LONG_HAND * game.seats // 2
    for other in range(game.seats):
        if other != seat and has(game.playing, other):
            nearest = min(nearest, game.to_go[other])
    at_risk, natural = value_held(game, seat) - game.loose_value, game.held[seat] & ~game.wild_mask
    # A card that is only laid off might rather make a meld of its own.
    forgone = _outs(game, seat, natural & ~game.in_melds) - _outs(game, seat, game.loose)
    _begin(game, seat)
    if race:
        describe_prospect(game, seat)
        feature(game, game.prospect / (1 + game.prospect) * 3)
    option(game, NO_CARD, 0.0)
    option(game, JOKER, -2.0 if fewest > 1 else -6.0)
    flag(game, True)
    feature(game, at_risk / 30)
    feature(game, melds)
    feature(game, game.melds_laid)
    flag(game, game.first_played[seat] == game.turn)
    feature(game, wilds)
    flag(game, is_run)
    feature(game, forgone / 10)
    feature(game, _outs(game, seat, game.loose) / 15)
    feature(game, at_risk / 30 * 2 / (1 + fewest))
    # Whether being caught would lose the match, with the cards in hand and with them played.
    for caught in game.loose_value, game.loose_value + at_risk:
        feature(game, max(min((caught - nearest) / 15, 1), -1))
        feature(game, max(min((2 * caught - nearest) / 20, 1), -1))
    flag(game, game.going_rummy_doubles != 0 and count_bits(game.down & ~(1 << seat)) == 0)
    beside = next_up(game, game.in_melds) | next_down(game, game.in_melds)
    feature(game, live_among(game, seat, beside & ~game.held[seat]) / game.packs / 4)
    feature(game, count_bits(beside & game.known[left_of(game, seat)]))
    feature(game, _left_lying(game, seat, game.pile_size) / 30 if game.deep_draw else 0.0)
    return choose(game, seat, DARING, True) != NO_CARD


@inner
def _discard(game: Playout, seat: int, laid_off: int) -> int:
    _begin(game, seat)
    if game.score_by != MELDS_SCORE:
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
    plan_plays(game, seat, owed)
    going_out = game.best_worth >= GOES_OUT
    if (game.owes or not going_out) and may_do_more(game, seat) and says_a_way_out(game, seat):
        return
    if game.owes and not game.must_use and not (game.best_size and has(game.in_melds, owed)):
        say_placed(game, seat, owed)
        return
    plays = game.best_worth >= 0 and (say_melds(game, seat, going_out) or say_a_lay_off(game, seat))
    if game.owes:
        if not plays:
            say_placed(game, seat, owed)
        return
    free = (
        not going_out and game.melds_laid <= game.melds_per_turn and game.held[seat] & ~game.barred
    )
    if plays and not free:
        return
    melds, first = game.best_size, game.best[0]
    wilds = game.piece_gaps[first] if melds else game.wilds[seat]
    is_run = melds > 0 and game.piece_suit[first] != A_SET
    laid_off = _weigh_race(game, seat) if game.score_by != MELDS_SCORE else 0
    if not plays or _holds_back(game, seat, melds, wilds, is_run):
        game.steps = 0
        say(game, Step.DISCARD, _discard(game, seat, laid_off), 0, 0)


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
    plan_plays(game, seat, card if owes else NO_CARD)
    if game.best_worth < 0 or (game.must_discard and game.count[seat] < 4 and owes):
        return
    taken = 0
    for index in range(game.pile_size - depth, game.pile_size):
        taken += game.values[game.pile[index]]
    scored, more_outs = taken + value - game.loose_value, _outs(game, seat, game.loose) - outs
    game.nearly_out |= (game.loose_count <= 1 or may_do_more(game, seat)) << depth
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
        feature(game, game.best_size / 2)
        feature(game, game.piece_gaps[game.best[0]] if game.best_size else 0)
        feature(game, value_of(game, game.in_melds) / 40)
        feature(game, taken / 30)


@inner
def depth_to_take(game: Playout, seat: int) -> int:
    """How many of the discards to take, or NO_CARD for none."""
    if not game.count[seat]:
        return NO_CARD  # a floating player goes out by drawing from the stock
    plan_plays(game, seat, NO_CARD)
    count, value, outs = game.loose_count, game.loose_value, _outs(game, seat, game.loose)
    _begin(game, seat)
    feature(game, outs / 15)
    feature(game, _left_lying(game, seat, game.pile_size) / 30 if game.deep_draw else 0.0)
    feature(game, game.best_size / 2)
    feature(game, value_of(game, game.in_melds) / 40)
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
