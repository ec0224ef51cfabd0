"""Guessing the rival's hand in Gin, meld by meld.

Each meld that the rival could hold has a weight, which is less if they let a card go that fits it.
A pick-up is shared among the melds that would explain it, and the other melds share what a hand of
that age usually has. The figures are rough guesses: the nets learn how far to trust them.
"""

from __future__ import annotations

from rummylab.machine_code import count_bits, inlined, inner, lowest_bit
from rummylab.optimiser.mask import ACES
from rummylab.playouts.policy.net import KINGS
from rummylab.playouts.state import Playout

#: What a meld's weight is multiplied by, for a card of its rank let go, or one beside its ends.
SET_REFUSED, RUN_REFUSED = 0.15, 0.3
#: The usual length of a meld.
LENGTH = 3.3


@inlined
def beside(cards: int) -> int:
    return (cards & ~KINGS) << 1 | (cards & ~ACES) >> 1


@inner
def _add_meld(game: Playout, cards: int, ends: int, weight: float, known: int) -> None:
    weight *= 1 + 2 * count_bits(cards & known) ** 2
    game.piece_cards[game.pieces], game.piece_ends[game.pieces] = cards, ends
    game.piece_weight[game.pieces] = weight
    game.pieces += 1
    while cards:
        game.in_melds_of[lowest_bit(cards)] += weight
        cards &= cards - 1


@inner
def _list_melds(game: Playout, cards: int, known: int, thrown: int) -> None:
    game.pieces, starts = 0, cards & cards >> 1 & cards >> 2 & ACES * 0x7FF
    while starts:
        run, starts = 7 * (starts & -starts), starts & (starts - 1)
        ends = beside(run) & ~run
        _add_meld(game, run, ends, RUN_REFUSED if ends & thrown else 1.0, known)
    for rank in range(13):
        alike = ACES << rank
        count = count_bits(alike & cards)
        if count >= 3:
            weight = (2 * count - 5) * (SET_REFUSED if alike & thrown else 1.0)
            _add_meld(game, alike & cards, alike & ~cards, weight, known)


@inner
def guess_hand(game: Playout, seat: int) -> None:
    """By card, the chance that the rival `holds` it, that it `lengthens` a meld of theirs, and
    that it `comes_next` from the stock. Also the likely `rival_deadwood`."""
    rival, unseen = 1 - seat, game.out_mask & ~game.held[seat]
    known, age = game.known[rival], min(game.turn / 20, 1)
    for card in range(53):
        game.in_melds_of[card] = game.holds[card] = 0
        game.lengthens[card] = game.comes_next[card] = 0
    _list_melds(game, unseen | known, known, game.thrown[rival])

    unexplained, weights = 0.6 + 3.6 * age / (0.8 + age), 1.5
    for piece in range(game.pieces):
        cards, rivals = game.piece_cards[piece] & known, 0.0
        while cards:  # a low card is often taken for no meld at all
            card, cards = lowest_bit(cards), cards & (cards - 1)
            rivals = max(rivals, game.in_melds_of[card] + 6 / game.values[card])
        if rivals:
            game.piece_weight[piece] /= rivals
            unexplained -= game.piece_weight[piece]
        else:
            weights += game.piece_weight[piece]
    share, places = max(unexplained, 0.2) / weights, 1.0 * game.count[rival] - count_bits(known)
    for piece in range(game.pieces):
        cards, ends = game.piece_cards[piece], game.piece_ends[piece]
        chance = min(game.piece_weight[piece] * (1 if cards & known else share), 0.9)
        each, cards = chance * min(LENGTH / count_bits(cards), 1), cards & unseen
        while cards:
            card, cards = lowest_bit(cards), cards & (cards - 1)
            more = each * (1 - game.holds[card])
            game.holds[card], places = game.holds[card] + more, places - more
        while ends:
            game.lengthens[lowest_bit(ends)] += chance
            ends &= ends - 1

    # The other places hold loose cards: as the hand ages, low ones and those near a meld.
    cards, total = unseen, 1e-9
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        kept = 1 / (1 + 0.1 * age * game.values[card] ** 2) + 0.05 * min(game.in_melds_of[card], 6)
        game.comes_next[card] = kept * (1 - game.holds[card])
        total += game.comes_next[card]
    cards, share, in_stock, loose = unseen, max(places, 0.5) / total, 1e-9, 0.0
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        more = min(game.comes_next[card] * share, 0.8 * (1 - game.holds[card]))
        game.holds[card], loose = game.holds[card] + more, loose + more * game.values[card]
        in_stock += 1 - game.holds[card]
    game.rival_deadwood = int(loose)
    while unseen:
        card, unseen = lowest_bit(unseen), unseen & (unseen - 1)
        game.comes_next[card] = (1 - game.holds[card]) / in_stock
    while known:
        game.holds[lowest_bit(known)] = 1
        known &= known - 1


@inlined
def chance_of(game: Playout, cards: int) -> float:
    """That one of these comes next from the stock."""
    total = 0.0
    while cards:
        total, cards = total + game.comes_next[lowest_bit(cards)], cards & (cards - 1)
    return total


@inlined
def pairs_for(game: Playout, card: int) -> float:
    """About how many pairs the rival holds that would make a meld with this card."""
    rank, total, alike = card % 13, 0.0, 0.0
    for mate in range(rank, 52, 13):
        total, alike = total + alike * game.holds[mate], alike + game.holds[mate]
    for index in range(4):
        pair = game.run_pairs[card, index]
        if pair:
            total += game.holds[lowest_bit(pair)] * game.holds[lowest_bit(pair & (pair - 1))]
    return total
