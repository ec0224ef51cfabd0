"""Scoring the options of a decision, and the features that every game shares."""

from __future__ import annotations

from math import log

import numpy as np

from rummylab.machine_code import count_bits, dense_layer, inlined, inner, lowest_bit
from rummylab.optimiser.mask import ACES, HOLDING
from rummylab.playouts.policy.styles import CASUAL_TEMPERATURE, in_style
from rummylab.playouts.state import (
    FEATURES,
    FIFTH_KIND,
    FINISHING,
    FOURTH_KIND,
    HEADS,
    HELPING,
    HIDDEN,
    JOKER,
    MOST_SAMPLE_OPTIONS,
    MOST_SAMPLES,
    NEARING,
    NO_CARD,
    STAKES,
    SUMMARY,
    Playout,
    Task,
    has,
    splitmix,
)
from rummylab.playouts.turns import left_of

#: The heads: a net for each kind of decision. DARING is knocking, dropping or holding cards back,
#: and WAITING is holding back a contract.
DISCARDING, TAKING, BUYING, DARING, SHEDDING, GIVING, WAITING = range(HEADS)
#: After so many turns each, choices grow random, or the same cards could go round for ever.
LONG_HAND = 25
INPUTS = FEATURES + STAKES
KINGS = ACES << 12


@inlined
def feature(game: Playout, value: float) -> None:
    """Add a feature about the latest option, or about the decision if it has none yet."""
    game.inputs[game.options, game.features] = value
    game.features += 1


@inlined
def flag(game: Playout, value: bool) -> None:
    feature(game, 1.0 if value else 0.0)


@inlined
def _start_row(game: Playout) -> None:
    game.features = 0
    for index in range(FEATURES):
        game.inputs[game.options, index] = 0


@inlined
def option(game: Playout, card: int, rule_of_thumb: float) -> None:
    game.option_card[game.options] = card
    game.options += 1
    _start_row(game)
    feature(game, rule_of_thumb)


@inner
def decision(game: Playout, seat: int) -> None:
    """Begin a decision with what matters in every game: the time, the table and the match."""
    game.options = 0
    _start_row(game)
    rivals, nearest, following = count_bits(game.playing) - 1, 0.0, left_of(game, seat)
    for other in range(game.seats):
        if other != seat and has(game.playing, other):
            nearest = max(nearest, 25 / (25 + game.to_go[other]))
    feature(game, 1.0)
    feature(game, min(game.turn / (rivals + 1) / 8, 3))
    feature(game, 1 / rivals)
    feature(game, 4 / (4 + max(game.stock_size - game.dead_stock, 0)))
    feature(game, 2 * 25 / (25 + game.to_go[seat]))
    feature(game, 2 * nearest)
    flag(game, game.survival != 0)
    flag(game, game.one_deal != 0)
    feature(game, count_bits(game.known[following]) / 3)
    feature(game, game.throwing[following] / 100)
    for index in range(STAKES):
        game.inputs[0, FEATURES + index] = game.stakes[seat, index]


@inlined
def outs_with(game: Playout, card: int, company: int) -> int:
    """A mask of the cards that would make three in a row with this one and one of its company."""
    outs = 0
    for index in range(4):
        pair = game.run_pairs[card, index]
        if pair & company:
            outs |= pair & ~company
    return outs


@inlined
def same_rank(cards: int) -> int:
    return ((cards | cards >> 13 | cards >> 26 | cards >> 39) & HOLDING) * ACES


@inlined
def melding_cards(game: Playout, hand: int) -> int:
    """The cards outside the hand that would make a set, or three in a row, with two of it."""
    a, b, c, d = hand & HOLDING, hand >> 13 & HOLDING, hand >> 26 & HOLDING, hand >> 39
    outs = (a & b | c & d | (a | b) & (c | d)) * ACES
    above, below = (hand & ~KINGS) << 1, (hand & ~ACES) >> 1
    outs |= above & below | (hand & above & ~KINGS) << 1 | (hand & below & ~ACES) >> 1
    if game.last_place > 13:  # the ace may be high
        ends = hand & (ACES | KINGS)
        while ends:
            outs, ends = outs | outs_with(game, lowest_bit(ends), hand), ends & (ends - 1)
    return outs & ~hand


@inlined
def needs(game: Playout, seat: int, runs: bool) -> bool:
    """Whether the seat has a use for new runs, or else for new sets."""
    parts = game.parts[seat]  # a contract's runs are listed first
    if not parts or has(game.down, seat):
        return not parts
    return bool(game.part_is_run[seat, 0] if runs else not game.part_is_run[seat, parts - 1])


@inlined
def sum_up(game: Playout, seat: int, a: float, b: float, c: float, d: float) -> None:
    """How the seat's hand stands. No choice reads this."""
    summary = game.summary[seat]
    summary[0], summary[1], summary[2], summary[3] = a, b, c, d


@inlined
def note_outs(game: Playout, seat: int, outs: int, short: int) -> None:
    """The cards that would help a hand that is so many short. No choice reads these either."""
    for kind in FINISHING, NEARING, HELPING:
        game.outs[seat, kind] = outs | game.wild_mask if kind == min(max(short - 1, 0), 2) else 0
    game.outs[seat, FOURTH_KIND], game.outs[seat, FIFTH_KIND] = game.wild_mask, game.fits


@inner
def danger(game: Playout, seat: int, card: int) -> None:
    """Features on whether the next player could use a card."""
    if card == JOKER:
        game.features += 4
        return
    other = left_of(game, seat)
    known = game.known[other] | (game.pile_mask if game.deep_draw else 0)
    could_hold = game.out_mask & ~(game.held[seat] if game.packs == 1 else 0) | known
    mates, thrown = ACES << card % 13 & ~(1 << card), game.thrown[other]
    count = count_bits(mates & could_hold)
    sets = count * (count - 1) / 2 * (0.3 if thrown & ACES << card % 13 else 1.0)
    runs, seen_runs = 0.0, 0
    for index in range(4):
        pair = game.run_pairs[card, index]
        if pair and pair & could_hold == pair:
            runs += 0.3 if thrown & (pair | 1 << card) else 1.0
            seen_runs += count_bits(pair & known) ** 2
    for_sets, for_runs = needs(game, other, False), needs(game, other, True)
    feature(game, for_sets * sets / 3)
    feature(game, for_runs * runs / 3)
    feature(game, for_sets * count_bits(mates & known) ** 2 / 2 if count > 1 else 0.0)
    feature(game, for_runs * seen_runs / 2)


@inner
def _add_sample(game: Playout, seat: int, head: int, chosen: int) -> None:
    """Keep the decision for fitting, with each seat's summary from the left."""
    row, first = game.sample_count, game.sample_options
    if row == MOST_SAMPLES or first + game.options > MOST_SAMPLE_OPTIONS:
        return
    samples = game.samples[row]
    samples[0], samples[1], samples[2] = game.hand_number, seat, head
    samples[3], samples[4], samples[5] = game.options, chosen, game.exit_points
    for index in range(FEATURES + STAKES):
        game.sample_features[row, index] = game.inputs[0, index]
    for each in range(game.options):
        for index in range(FEATURES):
            game.sample_option_features[first + each, index] = game.inputs[each + 1, index]
    other = left_of(game, seat)
    for place in range(game.seats):
        for index in range(SUMMARY):
            game.sample_summaries[row, place, index] = game.summary[other, index] * (other != seat)
        other = left_of(game, other) if other != seat else seat
    game.sample_count += 1
    game.sample_options += game.options


@inlined
def _score(game: Playout, head: int, row: int) -> float:
    weights = game.from_option[head]
    dense_layer(game.units[:], game.shared[:], game.inputs[row], weights, FEATURES, HIDDEN)
    plain = even = odd = zero = np.float32(0)  # three sums, so that none waits for another
    for index in range(FEATURES):
        plain += game.inputs[row, index] * game.direct[head, index]
    for unit in range(0, HIDDEN, 2):
        even += max(game.units[unit], zero) * game.from_hidden[head, unit]
        odd += max(game.units[unit + 1], zero) * game.from_hidden[head, unit + 1]
    return float(plain + even + odd)


@inlined
def _begin_scoring(game: Playout, seat: int, head: int) -> int:
    """Work out the decision's share of the hidden units. Returns which net it used."""
    net = head + HEADS * has(game.sparring, seat)
    weights = game.from_decision[net]
    dense_layer(game.shared[:], game.no_units[:], game.inputs[0], weights, INPUTS, HIDDEN)
    return net


@inlined
def learns(game: Playout, seat: int) -> bool:
    styled = game.simple | game.hasty | game.stubborn | game.casual | game.random
    return bool(game.learning) and not in_style(game, styled, seat) and not has(game.sparring, seat)


@inner
def choose(game: Playout, seat: int, head: int, for_real: bool) -> int:
    """The card of the best option. A choice is not `for_real` when the policy only looks ahead."""
    if game.options <= 1:
        return int(game.option_card[0]) if game.options else NO_CARD
    net, learning = _begin_scoring(game, seat, head), for_real and learns(game, seat)
    temperature = 1.0 if learning else max(game.turn / (LONG_HAND * game.seats) - 1, 0) * 8
    # To hold cards back is asked at every turn, so slips would never let it last.
    slips = in_style(game, game.casual, seat) and head not in (DARING, WAITING)
    temperature += CASUAL_TEMPERATURE * slips
    best = 0
    for each in range(game.options):
        score = _score(game, net, each + 1)
        if temperature and for_real:  # with Gumbel noise, the best is a draw from the softmax
            uniform = (splitmix(game.dice + seat + (each << 40)) + 0.5) / 2**32
            score -= temperature * log(-log(uniform))
        game.scores[each] = score
        if game.scores[each] > game.scores[best]:
            best = each
    if learning:
        _add_sample(game, seat, head, best)
    return int(game.option_card[best])


@inner
def stops(game: Playout, seat: int, head_start: float) -> bool:
    """Whether to drop or knock, which is the second of two options and has a `head_start`.

    Their scores differ by what stopping is expected to gain in value over playing on. That is
    fitted to what came of playing on, so in training one seat of each hand often plays on anyway.
    """
    net = _begin_scoring(game, seat, DARING)
    stopping = _score(game, net, 2) + head_start > _score(game, net, 1)
    if learns(game, seat):
        explores = (
            splitmix(game.hand_number) % game.seats == seat or game.task == Task.PLAY_IMAGINED
        )
        stopping = stopping and not (explores and splitmix(game.dice + seat) % 2)
        _add_sample(game, seat, DARING, int(stopping))
    return stopping
