"""Knocks in a playout, for one pack with no wild cards. A hand is a mask."""

from __future__ import annotations

from rummylab.machine_code import count_bits, highest_bit, inlined, inner, lowest_bit
from rummylab.optimiser.compiled import one_pack
from rummylab.optimiser.mask import ACES, HOLDING, set_ranks
from rummylab.playouts.state import A_SET, NO_CARD, Ask, Ending, Playout, Step, has, natural_at, say
from rummylab.playouts.turns import ask_others


@inlined
def deadwood(game: Playout, hand: int) -> int:
    return one_pack.deadwood(hand, game.deadwood_of[:], game.ways[:])


@inner
def without_sets(game: Playout, hand: int, ranks: int) -> int:
    """The hand less its best choice of sets among these ranks."""
    if not ranks:
        return hand
    whole, later = hand & ACES << lowest_bit(ranks), ranks & (ranks - 1)
    best = without_sets(game, hand, later)
    spares, spare = whole if count_bits(whole) == 4 else 0, 0
    while True:  # the whole set, and then each three of a four
        rest = without_sets(game, hand - whole + spare, later)
        if one_pack.after_runs(rest, game.deadwood_of[:]) < one_pack.after_runs(
            best, game.deadwood_of[:]
        ):
            best = rest
        if not spares:
            return best
        spare, spares = spares & -spares, spares & (spares - 1)


@inlined
def _without_runs(game: Playout, hand: int) -> int:
    loose = 0
    for shift in range(0, 52, 13):
        loose |= int(game.loose_of[hand >> shift & HOLDING]) << shift
    return loose


@inlined
def loose_cards(game: Playout, hand: int) -> int:
    """The cards that the best melds leave over."""
    ranks = set_ranks(hand)
    return _without_runs(game, without_sets(game, hand, ranks) if ranks else hand)


@inner
def _say_runs(game: Playout, suit: int, cards: int, place: int) -> bool:
    """Lay all these cards of one suit as runs, from this place up."""
    if not cards:
        return True
    while place <= game.last_place and not has(cards, natural_at(game, place, suit)):
        place += 1
    said, run, size = game.steps, 0, 0
    while place + size <= game.last_place and has(
        cards & ~run, natural_at(game, place + size, suit)
    ):
        run |= 1 << natural_at(game, place + size, suit)
        size += 1
    if size >= game.min_run:
        say(game, Step.OPEN, NO_CARD, suit, place)
        for index in range(size):
            say(game, Step.PUT, natural_at(game, place + index, suit), 0, 0)
        if _say_runs(game, suit, cards & ~run, place + size):
            return True
    game.steps = said
    return place < game.last_place and _say_runs(game, suit, cards, place + 1)  # the ace is high


@inner
def _sets_as_the_referee_lays_them(game: Playout, hand: int) -> int:
    """As `without_sets`, but with ties settled as in optimiser/search/one_pack.py."""
    game.ways[0], count, ranks = hand, 1, set_ranks(hand)
    while ranks:
        whole, ranks = hand & ACES << lowest_bit(ranks), ranks & (ranks - 1)
        for way in range(count):
            spares = whole if count_bits(whole) == 4 else 0
            while True:  # each three of a four, and then the whole set
                spare = 1 << highest_bit(spares) if spares else 0
                game.ways[count] = game.ways[way] - whole + spare
                count += 1
                if not spares:
                    break
                spares -= spare
    best, least = hand, 1 << 60
    for rest in game.ways[:count]:
        cost = one_pack.after_runs(rest, game.deadwood_of[:]) << 8
        cost += count_bits(_without_runs(game, rest))
        if cost < least:
            best, least = rest, cost
    return best


@inner
def say_knock(game: Playout, seat: int, card: int) -> None:
    """Knock with the best melds. With NO_CARD it is big gin."""
    hand = game.held[seat] & ~(1 << card) if card != NO_CARD else game.held[seat]
    if has(game.simple, seat):  # it leaves its melds to the referee
        rest = _sets_as_the_referee_lays_them(game, hand)
    else:
        rest = without_sets(game, hand, set_ranks(hand))
    for rank in range(13):
        cards = hand & ~rest & ACES << rank
        if cards:
            say(game, Step.OPEN, NO_CARD, A_SET, rank)
        while cards:
            say(game, Step.PUT, lowest_bit(cards), 0, 0)
            cards &= cards - 1
    in_runs = rest & ~_without_runs(game, rest)
    for suit in range(4):
        _say_runs(game, suit, in_runs & HOLDING << 13 * suit, game.first_place)
    say(game, Step.KNOCK, card, deadwood(game, hand), 0)


@inner
def knock(game: Playout, seat: int, card: int, left: int) -> None:
    game.melds, game.opened = game.opened, 0
    game.claimant, game.knocked_with, game.big_gin_made = seat, left, card == NO_CARD
    ask_others(game, Ask.TO_ANSWER, seat, False)


@inner
def best_defence(game: Playout, hand: int, end: int) -> int:
    """The least deadwood after lay-offs, trying each end of each meld from this one on."""
    meld = end // 2
    if meld == game.melds or not game.knocked_with:
        return deadwood(game, hand)
    suit, low, size = game.meld_suit[meld], game.meld_low[meld], game.meld_size[meld]
    best = best_defence(game, hand, end + 1)
    if suit == A_SET:
        fourth = hand & ACES << low if end % 2 else 0
        return min(best, best_defence(game, hand - fourth, end + 1)) if fourth else best
    place, way = (low + size, 1) if end % 2 else (low - 1, -1)
    while natural_at(game, place, suit) != NO_CARD and has(hand, natural_at(game, place, suit)):
        hand -= 1 << natural_at(game, place, suit)
        best = min(best, best_defence(game, hand, end + 1))
        place += way
    return best


@inner
def defend(game: Playout, seat: int, left: int) -> None:
    knocker, theirs = game.claimant, game.knocked_with
    if game.big_gin_made:
        game.ending, game.winner, bonus = Ending.BIG_GIN, knocker, game.big_gin_bonus
    elif theirs == 0:
        game.ending, game.winner, bonus = Ending.GIN, knocker, game.gin_bonus
    elif theirs < left:
        game.ending, game.winner, bonus = Ending.KNOCK, knocker, 0
    elif theirs > left or game.tie_undercuts:
        game.ending, game.winner, bonus = Ending.UNDERCUT, seat, game.undercut_bonus
    else:
        game.ending = Ending.TIE
        return
    game.points[game.winner] += (abs(left - theirs) + bonus) * (2 if game.doubled else 1)
