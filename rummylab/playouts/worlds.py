"""Dealing the unseen cards so that each hand fits how its seat has played.

A hand that has had eight turns is far better than a random one, and is made of other cards. So a
net deals it, one choice at a time: its wild cards, then its melds as threes, then the odd cards.
That is an autoregressive model. `tells.py` has worked out what the seat's play adds to the net's
units, card by card. Here they also learn how each card is tied to those that are dealt already.

Small errors add up from choice to choice, so its hands come out too ragged. A critic, which has
learned to tell them from true ones, sends some back to be dealt again. That is rejection sampling.
"""

from __future__ import annotations

from math import exp, log

import numpy as np

from rummylab.machine_code import (
    Numbers,
    compiled,
    count_bits,
    dense_layer,
    inlined,
    inner,
    lowest_bit,
)
from rummylab.optimiser.mask import ACES, HOLDING, PACK, set_ranks
from rummylab.playouts.knock import deadwood
from rummylab.playouts.policy.cards import odds
from rummylab.playouts.policy.net import KINGS, melding_cards, same_rank
from rummylab.playouts.policy.plans import WHOLE_HAND, weigh_contract
from rummylab.playouts.state import (
    BURIED,
    CHOICES,
    FIRST_RUN,
    FIRST_SET,
    ROLES,
    SO_FAR,
    TIES,
    UNITS,
    WORLD,
    Playout,
    Way,
    give_card,
    has,
    random_below,
    random_fraction,
    restore,
    save,
    turn_up,
    value_of,
)
from rummylab.playouts.turns import set_stock

#: How far the dealing of a hand has got.
WILD_CARDS, THREES, ODD_CARDS = range(3)
ALL_UNITS, MOST_TRIES = ROLES * UNITS, 40


@compiled
def fill_bag(game: Playout, early: int) -> None:
    game.bag_size, game.bag_mask = game.early_size if early else game.pool_size, 0
    for slot in range(game.bag_size):
        card = game.early[slot] if early else game.pool[slot]
        game.bag[card] += 1
        game.bag_mask |= 1 << card


@inlined
def _out_of_bag(game: Playout, card: int) -> None:
    game.bag[card] -= 1
    game.bag_size -= 1
    game.bag_mask &= ~(int(not game.bag[card]) << card)


@inner
def _at_random(game: Playout, choices: int) -> int:
    """One of the first so many choices, in proportion to its `odds`."""
    total = 0.0
    for choice in range(choices):
        total += game.odds[choice]
    left, choice = random_fraction(game) * total, 0
    while left >= game.odds[choice]:
        left, choice = left - game.odds[choice], choice + 1
    return choice


@inner
def _likely_card(game: Playout, row: int) -> int:
    """A card from the bag, where it does not matter what goes with it."""
    for card in range(53):
        game.odds[card] = game.bag[card] * game.likelihood[row, card]
    card = _at_random(game, 53)
    _out_of_bag(game, card)
    return card


@inlined
def _up(game: Playout, cards: int) -> int:
    """Neighbours in the suit. Unlike the end of a run, a loose ace may have one on each side."""
    return (cards & PACK & ~KINGS) << 1 | ((cards & KINGS) >> 12 if game.last_place > 13 else 0)


@inlined
def _down(game: Playout, cards: int) -> int:
    return (cards & PACK & ~ACES) >> 1 | ((cards & ACES) << 12 if game.last_place > 13 else 0)


@inner
def _pairs_wanting(game: Playout, loose: int, outs: int) -> int:
    """The cards that would make part of a run with a loose one, which these outs would finish."""
    over, under = _up(game, loose), _down(game, loose)
    above, below = _up(game, outs), _down(game, outs)
    by_the_top = over & (_up(game, above) | below) | _up(game, over) & above
    return by_the_top | under & (_down(game, below) | above) | _down(game, under) & below


@inner
def _find_ties(game: Playout, seat: int, held: int, melded: int) -> None:
    """For each way in which a card may go with those `held`, a mask of the cards that do: by its
    rank, by its place in the suit, and by whether the pair's outs are thrown, unseen or ours."""
    ties, loose, twice = game.ties, held & ~melded, game.twice[seat] & held
    over, under = _up(game, loose), _down(game, loose)
    c, d, h, s = held, held >> 13, held >> 26, held >> 39
    pairs = ((c & d | h & s | (c | d) & (h | s)) & HOLDING) * ACES
    ties[0], ties[1], ties[2] = game.held[seat], same_rank(loose), pairs | same_rank(twice)
    ties[3], ties[4] = set_ranks(held) * ACES | pairs & same_rank(twice), same_rank(melded)
    ties[5], ties[6] = over | under, _up(game, over) | _down(game, under)
    ties[7] = _up(game, _up(game, over)) | _down(game, _down(game, under))
    ties[8], ties[9] = melding_cards(game, loose), melding_cards(game, melded)
    over, under = _up(game, held), _down(game, held)
    ties[10], ties[11] = over | under, _up(game, over) | _down(game, under)
    ties[12], ties[13] = over & under, _up(game, over & held) | _down(game, under & held)
    ties[14] = over & _up(game, _up(game, over)) | under & _down(game, _down(game, under))
    ties[15] = _up(game, _up(game, over & held)) | _down(game, _down(game, under & held))
    ties[16] = over & _down(game, under) | under & _up(game, over)
    ties[17] = _pairs_wanting(game, loose, game.thrown[seat])
    ties[18] = _pairs_wanting(game, loose, game.bag_mask)
    ties[19] = _pairs_wanting(game, loose, game.held[game.viewer])


@inner
def _nearest_pieces(game: Playout, part: int) -> int:
    """The cards of the likeliest ways to make one part of the contract that was weighed last."""
    cards, first = 0, game.part_start[part]
    for piece in range(first, game.part_stop[part]):
        cards |= game.piece_cards[piece] * (game.piece_gaps[piece] == game.piece_gaps[first])
    return cards


@inner
def _tell_of_contract(game: Playout, seat: int, places: int) -> None:
    """Hands gather a card or two short of their contract, and a long run needs distant cards."""
    ties, told = game.ties, game.so_far
    ties[20] = ties[21] = ties[22] = told[16] = told[17] = told[18] = told[19] = told[20] = 0
    if game.parts[seat] and not has(game.down, seat):
        weigh_contract(game, seat, game.count[seat] + places)
        ties[20], short = game.outs_without[WHOLE_HAND], game.fewest_gaps - game.wilds[seat]
        ties[21], ties[22] = _nearest_pieces(game, 0), _nearest_pieces(game, game.parts[seat] - 1)
        told[16], told[17], told[18] = min(short, 8) / 3, short <= 0, short <= 1
        told[19], told[20] = min(short - places, 4) / 3, odds(game.prospect) / 6


@compiled
def list_choices(game: Playout, seat: int, places: int, stage: int) -> None:
    """Write in how many ways each choice could come out of the bag, and what the net is told."""
    held, melded, in_runs = game.held[seat] & ~game.wild_mask, 0, 0
    for choice in range(FIRST_RUN, CHOICES):
        three = game.choices[choice] if held & game.choices[choice] == game.choices[choice] else 0
        melded, in_runs = melded | three, in_runs | (three if choice < FIRST_SET else 0)
    _find_ties(game, seat, held, melded)
    _tell_of_contract(game, seat, places)
    for choice in range(CHOICES):
        game.ways_to[choice] = game.bag[choice] if choice < FIRST_RUN else 0
    usable = (held | game.bag_mask) & ~(melded | game.wild_mask)
    for choice in range(FIRST_RUN, CHOICES if stage < ODD_CARDS else 0):
        cards = game.choices[choice] & ~held
        if cards and not game.choices[choice] & ~usable and count_bits(cards) <= places:
            game.ways_to[choice] = 1
            while cards:
                game.ways_to[choice] *= game.bag[lowest_bit(cards)]
                cards &= cards - 1
    told, loose, outs = game.so_far, held & ~melded, melding_cards(game, held)
    left = max(places, 1)
    told[0], told[1], told[2] = places / 6, 1 / left, log(max(game.bag_size, 1) / left) / 2
    told[3], told[4], told[5] = stage >= THREES, stage == ODD_CARDS, game.wilds[seat] / 2
    told[6], told[7] = game.count[seat] / 6, count_bits(melded) / 4
    told[8] = count_bits(in_runs) / 4
    told[9], told[10] = count_bits(loose) / 4, value_of(game, loose) / 30
    told[11], told[12] = min(value_of(game, loose), 15) / 10, count_bits(outs & game.bag_mask) / 6
    told[13] = count_bits(game.ties[8] & game.out_mask) / 4
    told[14], told[15] = count_bits(loose & ~game.ties[10]) / 4, count_bits(game.twice[seat]) / 2
    for tie in range(TIES):
        told[SO_FAR - TIES + tie] = count_bits(game.ties[tie] & game.held[seat]) / 4


@inner
def _tie_in(game: Playout) -> None:
    """Bring each card's units up to date. Few ties change from one choice to the next."""
    for tie in range(TIES):
        cards, weights = game.ties[tie] ^ game.ties_before[tie], game.from_tie[tie : tie + 1]
        game.ties_before[tie] = game.ties[tie]
        while cards:
            card, cards = lowest_bit(cards), cards & (cards - 1)
            game.sign[0], units = 1 if has(game.ties[tie], card) else -1, game.tied[card]
            dense_layer(units, units, game.sign[:], weights, 1, ALL_UNITS)


@inlined
def _score(game: Playout, role: int, cards: int) -> float:
    units, biases = game.units[:], game.hand_units[role * UNITS :]
    while cards:
        added = game.tied[lowest_bit(cards), role * UNITS :]
        dense_layer(units, biases, game.sign[:], added, 1, UNITS)
        biases, cards = units, cards & (cards - 1)
    a = b = c = d = zero = np.float32(0)  # four sums, so that none waits for another
    for unit in range(0, UNITS, 4):
        a += max(units[unit], zero) * game.to_score[role, unit]
        b += max(units[unit + 1], zero) * game.to_score[role, unit + 1]
        c += max(units[unit + 2], zero) * game.to_score[role, unit + 2]
        d += max(units[unit + 3], zero) * game.to_score[role, unit + 3]
    return float(a + b + c + d)


@compiled
def deal_choice(game: Playout, seat: int, choice: int, stage: int) -> int:
    """Returns the stage that the hand has then reached."""
    cards = game.choices[choice] & ~(game.held[seat] if choice >= FIRST_RUN else 0)
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        _out_of_bag(game, card)
        give_card(game, seat, card)
    if choice >= FIRST_RUN:
        return THREES
    return stage if has(game.wild_mask, choice) else ODD_CARDS


@compiled
def deal_by_the_net(game: Playout, seat: int, places: int) -> None:
    game.sign[0], stage, size = 1, WILD_CARDS, game.count[seat] + places
    for card in range(53):
        units = game.card_units[seat, card]
        dense_layer(game.tied[card], game.no_biases[:], game.sign[:], units, 1, ALL_UNITS)
    for tie in range(TIES):
        game.ties_before[tie] = 0
    while game.count[seat] < size:
        list_choices(game, seat, size - game.count[seat], stage)
        _tie_in(game)
        game.sign[0] = 1
        hand = game.units[:]
        dense_layer(hand, game.seat_units[seat], game.so_far[:], game.from_so_far, SO_FAR, UNITS)
        for unit in range(UNITS):
            hand[unit] = max(hand[unit], np.float32(0))
        dense_layer(game.hand_units[:], game.no_biases[:], hand, game.from_hand, UNITS, ALL_UNITS)
        choices = CHOICES if stage < ODD_CARDS else FIRST_RUN
        for choice in range(choices):
            ways, role = game.ways_to[choice], (choice >= FIRST_RUN) + (choice >= FIRST_SET)
            game.odds[choice] = ways * exp(_score(game, role, game.choices[choice])) if ways else 0
        stage = deal_choice(game, seat, _at_random(game, choices), stage)


@compiled
def tell_the_critic(game: Playout, seat: int) -> int:
    """Describe the whole hand. Returns whether it would have knocked: anyone goes gin, and one who
    knocks at once, and has not, is over the limit."""
    list_choices(game, seat, 0, ODD_CARDS)
    if game.way != Way.KNOCK or not has(game.has_drawn, seat):
        return False
    points = deadwood(game, game.held[seat])
    game.so_far[0], game.so_far[1] = log(1 + points) - 2.5, points <= game.knock_limit
    return points <= (game.knock_limit if has(game.simple | game.hasty, seat) else 0)


@inner
def _rings_true(game: Playout, seat: int) -> bool:
    if tell_the_critic(game, seat):
        return False
    units, verdict = game.units[:], 0.0
    dense_layer(units, game.critic_units[seat], game.so_far[:], game.to_critic, SO_FAR, UNITS)
    for unit in range(UNITS):
        verdict += max(units[unit], np.float32(0)) * game.to_verdict[unit]
    return random_fraction(game) * (1 + exp(-verdict)) < 1


@inner
def _deal_hands(game: Playout, places: Numbers) -> None:
    """So many cards to each seat. The first is random, since the last may be left no choice."""
    first = random_below(game, game.seats)
    for place in range(game.seats):
        seat = (first + place) % game.seats
        if not has(game.by_the_net, seat):
            for _ in range(places[seat]):
                give_card(game, seat, _likely_card(game, seat))
        elif places[seat]:
            save(game, WORLD)
            deal_by_the_net(game, seat, places[seat])
            for _ in range(MOST_TRIES):
                if _rings_true(game, seat):
                    break
                luck = game.luck
                restore(game, WORLD)
                game.luck = luck
                deal_by_the_net(game, seat, places[seat])


@inner
def imagine(game: Playout) -> None:
    """Fill the hidden places of the hands, the buried discards and the stock."""
    fill_bag(game, 1)
    _deal_hands(game, game.early_places[:])
    fill_bag(game, 0)
    _deal_hands(game, game.hidden[:])
    for slot in range(game.buried_from, game.buried_to):
        game.pile[slot] = card = _likely_card(game, BURIED)
        # The players saw it at the time, and a rival who had forgotten it would play too badly.
        turn_up(game, card)
        game.pile_mask |= 1 << card
    for seat in range(game.seats):
        cards = game.held[seat]
        while cards:
            game.times_held[seat, lowest_bit(cards)] += 1
            cards &= cards - 1
    if not game.stock_known:
        while game.bag_size > game.stock_size:  # a card was closed
            _likely_card(game, game.viewer)
        for card in range(53):
            for _ in range(game.bag[card]):
                game.bag_size -= 1
                game.stock[game.bag_size] = card
    set_stock(game, game.stock_size, not game.stock_known)
