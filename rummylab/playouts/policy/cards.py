"""The features about one card, for games other than Gin."""

from __future__ import annotations

from math import log

from rummylab.machine_code import count_bits, inlined, inner, lowest_bit
from rummylab.optimiser.mask import ACES
from rummylab.playouts.policy.net import (
    KINGS,
    danger,
    decision,
    feature,
    flag,
    needs,
    note_outs,
    option,
    outs_with,
    sum_up,
)
from rummylab.playouts.policy.plans import WHOLE_HAND, prospect_without
from rummylab.playouts.state import (
    FIFTH_KIND,
    JOKER,
    NO_CARD,
    Playout,
    Way,
    has,
    live_among,
    mask_of,
    value_of,
)
from rummylab.playouts.turns import left_of


@inlined
def next_up(game: Playout, cards: int) -> int:
    """The cards that follow these at the top of a run."""
    aces = (cards & KINGS) >> 12 if game.last_place > 13 else 0
    return (cards & ~(KINGS | ACES)) << 1 | aces


@inlined
def next_down(game: Playout, cards: int) -> int:
    return (cards & ~ACES) >> 1 & ~(ACES if game.first_place > 1 else 0)


@inlined
def odds(prospect: float) -> float:
    return log(max(prospect, 0) + 1e-7)


@inner
def related(game: Playout, seat: int, card: int) -> int:
    """A mask of the cards that could be in a meld with this one, of a kind that the seat needs."""
    if card == JOKER:
        return 0
    parts = game.parts[seat]  # a contract's runs are listed first
    sets, runs = (
        not parts or not game.part_is_run[seat, parts - 1],
        not parts or game.part_is_run[seat, 0],
    )
    mates = ACES << card % 13 & ~(0 if game.repeat_suits else 1 << card)
    return (mates if sets else 0) | (game.near[card] & ~(ACES << card % 13) if runs else 0)


@inner
def describe_card(game: Playout, seat: int, card: int, company: int) -> None:
    feature(game, game.values[card] / 10)
    flag(game, has(game.wild_mask, card))
    flag(game, game.copies[seat, card] > 1)
    near, company = related(game, seat, card), company & ~game.wild_mask
    mates = near & ACES << card % 13
    alike = count_bits(mates & company & ~(1 << card))
    in_a_row = outs_with(game, card, company) & near
    feature(game, alike / 2)
    feature(game, live_among(game, seat, mates & ~company if alike else 0) / game.packs / 2)
    feature(game, live_among(game, seat, in_a_row) / game.packs / 2)
    feature(game, live_among(game, seat, near) / game.packs / 7)
    feature(game, count_bits(in_a_row & game.pile_mask) + (alike and mates & game.pile_mask != 0))
    flag(game, has(game.fits, card))
    flag(
        game, has(next_up(game, game.fits_high) | next_down(game, game.fits_low) | game.frees, card)
    )
    danger(game, seat, card)


@inner
def fewest_cards(game: Playout, seat: int) -> int:
    """That any rival holds."""
    fewest = 99
    for other in range(game.seats):
        if other != seat and has(game.playing, other):
            fewest = min(fewest, game.count[other])
    return fewest


@inner
def describe_table(game: Playout, seat: int) -> None:
    """Features for a game in which melds go on the table."""
    decision(game, seat)
    threat, down = 0.0, 0
    for other in range(game.seats):
        if other != seat and has(game.playing & game.down, other):
            threat, down = threat + 1 / (1 + game.count[other]), down + 1
    feature(game, 2 * threat)
    feature(game, 2 / (1 + fewest_cards(game, seat)))
    feature(game, down / 2)
    flag(game, has(game.down, left_of(game, seat)))
    feature(game, 3 / (1 + game.count[seat]))
    feature(game, game.wilds[seat] / 2)
    feature(game, live_among(game, seat, game.fits) / game.packs / 4)


@inner
def describe_prospect(game: Playout, seat: int) -> None:
    """Features from the plans that were weighed last."""
    feature(game, odds(game.prospect) / 4)
    feature(game, min(game.fewest_gaps - game.wilds[seat], 8) / 3)
    feature(game, odds(game.one_wild_more) - odds(game.prospect))
    gaps, spared = min(game.fewest_gaps - game.wilds[seat], 8), value_of(game, game.spared)
    sum_up(game, seat, 1 + odds(game.prospect) / 4, gaps / 3, spared / 40, 0.0)
    note_outs(game, seat, game.outs_without[WHOLE_HAND], gaps)


@inner
def _a_run(game: Playout, cards: int) -> int:
    """Any three of these cards that are in a row, or 0."""
    rest = cards
    while rest:
        card, rest = lowest_bit(rest), rest & (rest - 1)
        for index in range(4):
            pair = game.run_pairs[card, index]
            if pair and pair & cards == pair:
                return int(pair | 1 << card)
    return 0


@inner
def _describe_runs(game: Playout, seat: int, gone: int) -> None:
    """How near a show's two runs are, once a card has gone. Without them every card counts."""
    held, twice = game.held[seat] & ~gone | game.twice[seat] & gone, game.twice[seat] & ~gone
    held &= (~game.wild_mask | game.natural_mask) & ~(1 << JOKER)
    pure = _a_run(game, held)
    rest = cards = held & ~pure | twice & pure
    outs = 0
    while cards:
        outs, cards = outs | outs_with(game, lowest_bit(cards), rest), cards & (cards - 1)
    wilds = game.wilds[seat] - count_bits((gone | pure) & game.wild_mask)
    second = pure != 0 and (_a_run(game, rest) != 0 or wilds > (0 if outs else 1))
    coming = live_among(game, seat, outs) / game.packs / 5
    if not gone:
        game.outs[seat, FIFTH_KIND] = 0 if second else outs
        game.summary[seat, 3] = 0.0 if second else 0.5 if pure else 1.0
    flag(game, pure == 0)
    flag(game, pure != 0 and not second)
    feature(game, 0.0 if pure else coming)
    feature(game, coming if pure and not second else 0.0)


@inner
def describe_plans(game: Playout, seat: int, card: int) -> None:
    """Features on the best plans that can spare this card, or else on those of the WHOLE_HAND."""
    further = min(game.gaps_without[card] - game.fewest_gaps, 2)
    outs = live_among(game, seat, game.outs_without[card] & ~game.wild_mask) / game.packs
    likeliest = game.likeliest_without[card] / (game.likeliest_without[WHOLE_HAND] + 1e-12)
    feature(game, further)
    feature(game, 0.0 if further else outs / 6)
    feature(game, 0.0 if further else 3 / (3 + outs))
    if card == WHOLE_HAND:
        feature(game, odds(game.likeliest_without[card]) / 4)
        feature(game, value_of(game, game.spared) / 40)
        feature(game, count_bits(game.spared & ~game.placed & ~game.fits) / 4)
    else:
        feature(game, likeliest)
        flag(game, has(game.spared, card))
        flag(game, has(game.placed, card))
    if game.way == Way.SHOW:
        _describe_runs(game, seat, 0 if card == WHOLE_HAND else mask_of(card))


@inner
def _describe_buyers(game: Playout, seat: int, card: int) -> None:
    """Whether the others, who could buy a card, have picked up any that go with it."""
    alike = in_a_row = 0
    for other in range(game.seats if game.has_contracts and card != JOKER else 0):
        if other != seat and game.buys_left[other]:
            near = game.near[card] & game.known[other] & ~game.wild_mask
            alike += needs(game, other, False) and game.known[other] & ACES << card % 13 != 0
            in_a_row += needs(game, other, True) and near & ~(ACES << card % 13) != 0
    feature(game, alike + in_a_row / 2)


@inner
def best_prospect(game: Playout, seat: int, barred: int) -> float:
    """The prospect after the discard that costs it least."""
    best, cards = 0.0, game.held[seat] & ~barred
    while cards:
        best, cards = max(best, prospect_without(game, lowest_bit(cards))), cards & (cards - 1)
    return best


@inner
def list_by_prospect(game: Playout, seat: int, laid_off: int) -> None:
    """An option for each card that could go without too much harm to the plans."""
    cards = game.held[seat] & ~game.barred
    best = odds(best_prospect(game, seat, game.barred | (laid_off if cards & ~laid_off else 0)))
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        harm = 1.0 if has(laid_off, card) else best - odds(prospect_without(game, card))
        if harm < 1.5 or not (game.options or cards):
            option(game, card, -8 * harm + game.values[card] / 20 - 4 * has(game.wild_mask, card))
            feature(game, 0.05 / (0.05 + max(harm, 0)))
            describe_card(game, seat, card, game.held[seat])
            describe_plans(game, seat, card)
            _describe_buyers(game, seat, card)


@inner
def offer_by_prospect(game: Playout, seat: int, card: int, cost: float) -> None:
    """The options of leaving a card and having it, once the plans are weighed with it in hand."""
    now = odds(prospect_without(game, card))
    gain = odds(best_prospect(game, seat, 1 << card)) - now
    option(game, NO_CARD, 0.0)
    option(game, card, 6 * (gain - cost) + 4 * has(game.wild_mask, card))
    flag(game, True)
    feature(game, now / 4)
    feature(game, min(gain, 0.5) * 2)
    describe_card(game, seat, card, game.held[seat])
    describe_plans(game, seat, card)
    _describe_buyers(game, seat, card)
