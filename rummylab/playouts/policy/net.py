"""Scoring the options of a decision, and the facts that every game shares."""

from __future__ import annotations

from math import log

import numpy as np

from rummylab.machine_code import count_bits, dense_layer, inlined, inner
from rummylab.optimiser.mask import ACES
from rummylab.playouts.state import (
    FACTS,
    HEADS,
    HIDDEN,
    JOKER,
    NO_CARD,
    NOTED_DECISIONS,
    NOTED_OPTIONS,
    SECRETS,
    Playout,
    has,
    scrambled,
)
from rummylab.playouts.turns import left_of

#: The heads: a net for each kind of decision. DARING is knocking, dropping or holding cards back.
DISCARDING, TAKING, BUYING, DARING, SHEDDING, GIVING = range(HEADS)
#: After so many turns each, choices grow random, or the same cards could go round for ever.
LONG_HAND = 25
KINGS = ACES << 12


@inlined
def fact(game: Playout, value: float) -> None:
    """Add a fact about the latest option, or about the decision if it has none yet."""
    game.about[game.options, game.facts] = value
    game.facts += 1


@inlined
def flag(game: Playout, value: bool) -> None:
    fact(game, 1.0 if value else 0.0)


@inlined
def _start_row(game: Playout) -> None:
    game.facts = 0
    for index in range(FACTS):
        game.about[game.options, index] = 0


@inlined
def option(game: Playout, card: int, rule_of_thumb: float) -> None:
    game.option_card[game.options] = card
    game.options += 1
    _start_row(game)
    fact(game, rule_of_thumb)


@inner
def decision(game: Playout, seat: int) -> None:
    """Begin a decision with what matters in every game: the time, the table and the match."""
    game.options = 0
    _start_row(game)
    rivals, nearest, following = count_bits(game.playing) - 1, 0.0, left_of(game, seat)
    for other in range(game.seats):
        if other != seat and has(game.playing, other):
            nearest = max(nearest, 25 / (25 + game.to_go[other]))
    fact(game, 1.0)
    fact(game, min(game.turn / (rivals + 1) / 8, 3))
    fact(game, 1 / rivals)
    fact(game, 4 / (4 + max(game.stock_size - game.dead_stock, 0)))
    fact(game, 2 * 25 / (25 + game.to_go[seat]))
    fact(game, 2 * nearest)
    flag(game, game.survival != 0)
    flag(game, game.one_deal != 0)
    fact(game, count_bits(game.known[following]) / 3)
    fact(game, game.throwing[following] / 100)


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
def needs(game: Playout, seat: int, runs: bool) -> bool:
    """Whether the seat has a use for new runs, or else for new sets."""
    parts = game.parts[seat]  # a contract's runs are listed first
    if not parts or has(game.down, seat):
        return not parts
    return bool(game.part_is_run[seat, 0] if runs else not game.part_is_run[seat, parts - 1])


@inlined
def confide(game: Playout, seat: int, a: float, b: float, c: float, d: float) -> None:
    """How the seat's hand stands. Only the critic reads this, in training."""
    secrets = game.secrets[seat]
    secrets[0], secrets[1], secrets[2], secrets[3] = a, b, c, d


@inner
def danger(game: Playout, seat: int, card: int) -> None:
    """Facts on whether the next player could use a card."""
    if card == JOKER:
        game.facts += 4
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
    fact(game, for_sets * sets / 3)
    fact(game, for_runs * runs / 3)
    fact(game, for_sets * count_bits(mates & known) ** 2 / 2 if count > 1 else 0.0)
    fact(game, for_runs * seen_runs / 2)


@inner
def _note(game: Playout, seat: int, head: int, chosen: int) -> None:
    """Keep the decision for fitting, with each seat's secrets from the left."""
    row, first = game.noted_decisions, game.noted_options
    if row == NOTED_DECISIONS or first + game.options > NOTED_OPTIONS:
        return
    noted = game.noted[row]
    noted[0], noted[1], noted[2] = game.hand_number, seat, head
    noted[3], noted[4] = game.options, chosen
    for index in range(FACTS):
        game.noted_about[row, index] = game.about[0, index]
    for each in range(game.options):
        for index in range(FACTS):
            game.noted_option[first + each, index] = game.about[each + 1, index]
    other = left_of(game, seat)
    for place in range(game.seats):
        for index in range(SECRETS):
            game.noted_secrets[row, place, index] = game.secrets[other, index] * (other != seat)
        other = left_of(game, other) if other != seat else seat
    game.noted_decisions += 1
    game.noted_options += game.options


@inlined
def _score(game: Playout, head: int, row: int) -> float:
    weights = game.from_option[head]
    dense_layer(game.units[:], game.shared[:], game.about[row], weights, FACTS, HIDDEN)
    plain = even = odd = zero = np.float32(0)  # three sums, so that none waits for another
    for index in range(FACTS):
        plain += game.about[row, index] * game.direct[head, index]
    for unit in range(0, HIDDEN, 2):
        even += max(game.units[unit], zero) * game.from_hidden[head, unit]
        odd += max(game.units[unit + 1], zero) * game.from_hidden[head, unit + 1]
    return float(plain + even + odd)


@inner
def choose(game: Playout, seat: int, head: int, for_real: bool) -> int:
    """The card of the best option. A choice is not `for_real` when the policy only looks ahead."""
    if game.options <= 1:
        return int(game.option_card[0]) if game.options else NO_CARD
    spars = has(game.sparring, seat)
    net, learning = head + HEADS * spars, for_real and game.learning != 0 and not spars
    weights = game.from_decision[net]
    dense_layer(game.shared[:], game.no_units[:], game.about[0], weights, FACTS, HIDDEN)
    wander = 1.0 if learning else max(game.turn / (LONG_HAND * game.seats) - 1, 0) * 8
    best = 0
    for each in range(game.options):
        score = _score(game, net, each + 1)
        if wander and for_real:  # with this noise, the best is a draw from the scores' softmax
            score -= wander * log(-log((scrambled(game.dice + seat + (each << 40)) + 0.5) / 2**32))
        game.scores[each] = score
        if game.scores[each] > game.scores[best]:
            best = each
    if learning:
        _note(game, seat, head, best)
    return int(game.option_card[best])
