"""How likely a hand is to reach its goal, and how much each card matters to that.

piece     A meld that the hand has begun: a stretch of a suit, or a rank. It may have gaps.
plan      Pieces that would reach the goal: a contract, or melding every card.
prospect  The sum, over the plans, of the chance that each is finished within a few turns. A gap is
          filled if its card comes, or else by a wild card. The sum rewards having several ways.

The arrays named `..._without` give, for each card, the best of the plans that can spare it: its
chance, its gaps, and the cards that would fill one. `WHOLE_HAND` in a card's place spares none.
`unfilled[depth, k]` is the chance that k gaps of the plan so far get no card of their own.
`impure` is the part of that in which no pure run has been made.
"""

from __future__ import annotations

from math import exp

from rummylab.machine_code import count_bits, inlined, inner, lowest_bit
from rummylab.melds.meld import runs_join
from rummylab.optimiser.mask import ACES
from rummylab.playouts.state import (
    A_SET,
    JOKER,
    MOST_GAPS,
    MOST_PIECES,
    MOST_PLACES,
    NO_CARD,
    Playout,
    has,
    live,
    mask_of,
    natural_at,
    stretch,
    value_of,
)

#: How many draws it looks ahead, and how many more cards come by on the discards in that time.
DRAWS, OFFERS = 3.0, 1.5
#: How many cards of a pack would start a meld with a loose card, finish it, or lengthen a meld.
STARTS, FINISHES, LENGTHENS = 8.0, 2.0, 3.5
MOST_VISITS = 600
WHOLE_HAND = JOKER


@inlined
def _add_gap(game: Playout, before: int, after: int, expected: float) -> None:
    comes = expected / (1 + expected)
    for index in range(MOST_GAPS + 1):
        now, short = game.enough[before, index], game.enough[before, index + 1]
        game.enough[after, index] = comes * now + (1 - comes) * short


@inner
def _look_ahead(game: Playout, seat: int, places: int) -> None:
    """The chance of each card, and `enough[n, k + 1]`: that the wild cards cover k gaps and
    whatever melds are needed for n places that no piece fills."""
    unseen = wilds = 0
    for rank in range(13):
        game.set_comes[rank] = 0
    for card in range(53):
        copies = live(game, seat, card)
        unseen += copies
        wilds += copies * has(game.wild_mask, card)
        game.comes[card], game.lost[card] = copies * (not has(game.wild_mask, card)), 0
        game.likeliest_without[card] = game.outs_without[card] = 0
        game.gaps_without[card] = 99
    rate = (DRAWS + OFFERS) / max(unseen, 20)
    for card in range(52):
        game.set_comes[card % 13] += game.comes[card] * rate
        game.comes[card] = game.comes[card] * rate + 0.002
    expected = wilds * DRAWS / max(unseen, 20)
    chance, more = exp(-expected), 1.0
    for index in range(MOST_GAPS + 2):
        short = index - 1 - game.wilds[seat]
        if short > 0:
            more, chance = more - chance, chance * expected / short
        game.enough[0, index] = max(more, 0)
    least = game.min_run
    for count in range(1, places + 1):
        if count % least:
            _add_gap(game, count - 1, count, LENGTHENS * game.packs * rate)
        else:
            _add_gap(game, count - least, count, STARTS * game.packs * rate)
            for _ in range(least - 2):
                _add_gap(game, count, count, FINISHES * game.packs * rate)
    game.seat, game.places, game.pieces, game.visits = seat, places, 0, 0
    game.prospect = game.one_wild_less = game.one_wild_more = 0
    game.fewest_gaps, game.best_worth, game.spared, game.placed = 99, -1, 0, 0
    for index in range(MOST_GAPS):
        game.unfilled[0, index] = game.impure[0, index] = 0 if index else 1


@inlined
def add_piece(game: Playout, cards: int, size: int, suit: int, low: int, gaps: int) -> None:
    piece = game.pieces
    if piece < MOST_PIECES:
        game.piece_cards[piece], game.piece_size[piece], game.piece_gaps[piece] = cards, size, gaps
        game.piece_suit[piece], game.piece_low[piece] = suit, low
        if suit == A_SET:
            game.piece_ends[piece] = cards if size < game.max_set else 0
        else:
            ends = natural_at(game, low - 1, suit), natural_at(game, low + size, suit)
            game.piece_ends[piece] = mask_of(ends[0]) | mask_of(ends[1])
        game.pieces += 1


@inlined
def _of_rank(game: Playout, rank: int, once: int, twice: int, thrice: int) -> int:
    cards = ACES << rank
    more = count_bits(twice & cards) + count_bits(thrice & cards) if game.repeat_suits else 0
    return count_bits(once & cards) + more


@inlined
def _gap(game: Playout, depth: int, gaps: int, comes: float, wild_will_do: bool) -> None:
    """The plan at this depth, with so many gaps so far, has one more."""
    misses = 1 - comes if wild_will_do else 0.0
    for k in range(min(gaps + 1, MOST_GAPS - 1), 0, -1):
        game.unfilled[depth, k] = (
            comes * game.unfilled[depth, k] + misses * game.unfilled[depth, k - 1]
        )
    game.unfilled[depth, 0] *= comes


@inlined
def _impure_gap(game: Playout, depth: int, gaps: int, stays: float, misses: float) -> None:
    for k in range(min(gaps + 1, MOST_GAPS - 1), 0, -1):
        game.impure[depth, k] = stays * game.impure[depth, k] + misses * game.impure[depth, k - 1]
    game.impure[depth, 0] *= stays


@inlined
def _count_plan(
    game: Playout, depth: int, gaps: int, places: int, impure: float, weight: float
) -> float:
    """Add the plan to the prospect. Returns its own chance."""
    before = game.prospect
    for k in range(min(gaps + 1, MOST_GAPS - 1)):
        chance = weight * (game.unfilled[depth, k] - impure * game.impure[depth, k])
        game.one_wild_more += chance * game.enough[places, k]
        game.prospect += chance * game.enough[places, k + 1]
        game.one_wild_less += chance * game.enough[places, k + 2]
    return float(game.prospect - before)


@inlined
def _spare(game: Playout, cards: int, chance: float, gaps: int, outs: int, ends: int) -> None:
    """Any of these cards could go, and leave a plan with this chance, gaps, outs and open ends."""
    if chance > game.likeliest_without[WHOLE_HAND]:
        game.spared, game.placed = cards, cards & ends
    cards |= 1 << WHOLE_HAND
    while cards and gaps <= game.fewest_gaps + 1:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        game.likeliest_without[card] = max(game.likeliest_without[card], chance)
        if gaps < game.gaps_without[card]:
            game.gaps_without[card], game.outs_without[card] = gaps, outs
        elif gaps == game.gaps_without[card]:
            game.outs_without[card] |= outs


@inlined
def _charge(game: Playout, cards: int, before: float) -> None:
    """Without one of these cards, each plan counted since `before` would have one more gap."""
    lost = game.prospect - game.one_wild_less - before
    while cards:
        game.lost[lowest_bit(cards)] += lost
        cards &= cards - 1


# fmt: off
@inner
def _melding_plans(
    game: Playout, first: int, depth: int, once: int, twice: int,
    places: int, gaps: int, runs: int, needs_pure: bool, outs: int, ends: int,
) -> None:
    """Count the plan so far, and each that adds a piece from `first` on to fill these places."""
    game.visits += 1
    fresh = max(places, 0) // game.min_run
    short = gaps + max(places, 0) - fresh
    # A plan that lacks its runs is further off than its gaps say, and must not hide the others.
    lacking = 2 * max(runs - fresh, 0) + max(min(runs, fresh), 0) + int(needs_pure)
    game.fewest_gaps = min(game.fewest_gaps, short + lacking)
    if short <= game.fewest_gaps + 2:
        weight = 1.0 if runs <= 0 else 0.5**runs if runs <= fresh else 0.01
        impure = (0.9 if fresh else 1.0) if needs_pure else 0.0
        chance = _count_plan(game, depth, gaps, max(places, 0), impure, weight)
        _spare(game, once, chance, short + lacking, outs | (ends if places > 0 else 0), ends)
    for piece in range(first, game.pieces):
        size, cards = game.piece_size[piece], game.piece_cards[piece]
        # The pieces are listed with the fewest gaps first, and none fills more than five places.
        if game.piece_gaps[piece] and gaps + (places + 3) // 4 > game.fewest_gaps + 1:
            return
        if size > places + game.extra or game.visits > MOST_VISITS:
            continue
        is_run = game.piece_suit[piece] != A_SET
        have = cards & once
        own = cards & game.held[game.seat] & game.wild_mask & game.natural_mask if is_run else 0
        missing = max(size - count_bits(have | own), 0)
        if missing > 1:
            continue
        total, pure = gaps, is_run and not missing
        for k in range(MOST_GAPS):
            game.unfilled[depth + 1, k] = game.unfilled[depth, k]
            game.impure[depth + 1, k] = game.impure[depth, k]
        for _ in range(count_bits(own)):  # a wild card that stands for itself is still spent
            _gap(game, depth + 1, total, 0.0, True)
            _impure_gap(game, depth + 1, total, 0.0, 1.0)
            total += 1
        if missing:
            comes, wanted = 0.0, cards & ~have & ~own
            while wanted:
                comes, wanted = comes + game.comes[lowest_bit(wanted)], wanted & (wanted - 1)
            comes /= 1 + comes
            _gap(game, depth + 1, total, comes, True)
            if needs_pure:
                _impure_gap(game, depth + 1, total, 0.0 if is_run else comes, 1 - comes)
            total += 1
        before, with_wild = game.prospect - game.one_wild_less, game.one_wild_less
        _melding_plans(
            game, piece + 1, depth + 1, once & ~have | twice & have, twice & ~have,
            places - size, total, runs - int(is_run), needs_pure and not pure,
            outs | (cards & ~have & ~own if missing else 0), ends | game.piece_ends[piece] & ~have,
        )
        if pure and needs_pure:  # no wild card could take the place of one of these
            before -= 0.7 * (game.one_wild_less - with_wild)
        if count_bits(have) <= size:
            _charge(game, have & ~twice, before)
# fmt: on


@inner
def weigh_melding(game: Playout, seat: int, gone: int, places: int, extra: int) -> None:
    """The prospect of melding so many `places`, or up to `extra` more, with all but the `gone`."""
    places = min(places, MOST_PLACES)  # a larger hand is planned in part
    _look_ahead(game, seat, places)
    game.extra = extra
    once, twice = game.held[seat] & ~gone | game.twice[seat] & gone, game.twice[seat] & ~gone
    own = once & game.wild_mask & game.natural_mask if game.pure_runs_needed else 0
    once, twice = once & ~game.wild_mask, twice & ~game.wild_mask
    least, held = game.min_run, once | own
    for gaps in range(2):
        for suit in range(4):
            if count_bits(held >> 13 * suit & 0x1FFF) < least - gaps:
                continue
            for low in range(game.first_place, min(game.last_place - least + 1, 13) + 1):
                cards = stretch(suit, low, least - 1)
                if count_bits(cards & held) < least - 1 - gaps:
                    continue
                for size in range(least, min(least + 2, game.last_place - low + 1) + 1):
                    last = 1 << natural_at(game, low + size - 1, suit)
                    cards |= last
                    if size - count_bits(cards & held) != gaps:
                        continue
                    open_below, open_above = (
                        not has(held, natural_at(game, low, suit)),
                        not held & last,
                    )
                    beyond = natural_at(game, low + size if open_below else low - 1, suit)
                    in_a_run = (
                        (open_below or open_above) and beyond != NO_CARD and has(held, beyond)
                    )
                    if not in_a_run and (size == least or not (open_below or open_above)):
                        add_piece(game, cards, size, suit, low, gaps)
        for rank in range(13):
            count = count_bits(once & ACES << rank)
            if count == game.min_set - gaps:
                add_piece(game, ACES << rank, game.min_set, A_SET, rank, gaps)
            elif count > game.min_set and not gaps:
                add_piece(game, ACES << rank, game.min_set, A_SET, rank, 0)
                if count <= game.max_set:
                    add_piece(game, ACES << rank, count, A_SET, rank, 0)
    needs_pure = game.pure_runs_needed > 0
    _melding_plans(game, 0, 0, once, twice, places, 0, game.runs_needed, needs_pure, 0, 0)


@inner
def _joins_another(game: Playout, part: int, piece: int) -> bool:
    low = game.piece_low[piece]
    span = game.piece_suit[piece], low, low + game.piece_size[piece] - 1
    for earlier in range(part):
        other = game.chosen[earlier]
        low = game.piece_low[other]
        if runs_join(
            span,
            (game.piece_suit[other], low, low + game.piece_size[other] - 1),
            game.turns_corner != 0,
        ):
            return True
    return False


@inner
def _offer_to_go_down(game: Playout, gaps: int, left: int, worth: int) -> None:
    """Keep the plan as the way to go down, if it is legal and the best so far."""
    seat = game.seat
    spare = game.count[seat] - game.places
    keeps_taken = game.barred & left or (game.barred & game.wild_mask and not gaps)
    stranded = (spare == 1 and keeps_taken) or (spare == 0 and game.must_discard)
    if spare < 0 or (stranded and not game.whole_hand[seat]) or (spare and game.whole_hand[seat]):
        return
    worth += 1000 * (30 - gaps)
    if worth > game.best_worth:
        game.best_worth = worth
        for part in range(game.parts[seat]):
            game.best[part] = game.chosen[part]


@inner
def _add_gaps(game: Playout, depth: int, piece: int, have: int, missing: int, gaps: int) -> bool:
    """Add a piece's gaps to the plan, which has so many. Returns whether wilds may fill all."""
    size, suit, low = game.piece_size[piece], game.piece_suit[piece], game.piece_low[piece]
    room = missing if game.wilds_may_outnumber else size // 2
    all_wild, after_wild = True, False
    for index in range(missing if suit == A_SET else size):
        if suit == A_SET:
            comes = game.set_comes[low] / (1 + index) + 0.002
        elif has(have, natural_at(game, low + index, suit)):
            after_wild = False
            continue
        else:
            comes = game.comes[natural_at(game, low + index, suit)]
        wild = room > 0 and (game.adjacent_wilds != 0 or not after_wild)
        _gap(game, depth, gaps, comes / (1 + comes), wild)
        gaps, room = gaps + 1, room - int(wild)
        all_wild, after_wild = all_wild and wild, wild and suit != A_SET
    return all_wild


# fmt: off
@inner
def _contract_plans(
    game: Playout, part: int, once: int, twice: int, thrice: int,
    gaps: int, layable: bool, worth: int, outs: int, ends: int,
) -> None:
    """Count each plan that makes the contract's parts from this one on."""
    game.visits += 1
    if part == game.parts[game.seat]:
        game.fewest_gaps = min(game.fewest_gaps, gaps)
        _spare(game, once, _count_plan(game, part, gaps, 0, 0.0, 1.0), gaps, outs, ends)
        if layable and gaps <= game.wilds[game.seat]:
            _offer_to_go_down(game, gaps, once, worth + 60 * count_bits(once & (ends | game.fits)))
        return
    start, later = game.part_start[part], gaps + game.gaps_after[part + 1]
    if part and start == game.part_start[part - 1]:
        start = game.chosen[part - 1]  # like parts go in order, so no plan is counted twice
    for piece in range(start, game.part_stop[part]):
        if later + game.piece_gaps[piece] > game.fewest_gaps + 1 or game.visits > 4 * MOST_VISITS:
            return
        size, low = game.piece_size[piece], game.piece_low[piece]
        have, is_run = game.piece_cards[piece] & once, game.piece_suit[piece] != A_SET
        count = count_bits(have) if is_run else _of_rank(game, low, once, twice, thrice)
        missing = max(size - count, 0)
        if not count or later + missing > game.fewest_gaps + 1:
            continue
        if is_run and not game.runs_may_join and _joins_another(game, part, piece):
            continue
        for k in range(MOST_GAPS):
            game.unfilled[part + 1, k] = game.unfilled[part, k]
        legal = not missing or _add_gaps(game, part + 1, piece, have, missing, gaps)
        one, two, three, used = once, twice, thrice, 0
        for _ in range(1 if is_run else size - missing):  # a set takes its cards one by one
            rest = one & have & (-1 if game.repeat_suits else ~used)
            cards = have if is_run else rest & game.barred or rest & -rest
            one, two = one & ~cards | two & cards, two & ~cards | three & cards
            three, used = three & ~cards, used | cards
        game.chosen[part] = piece
        before, value = game.prospect - game.one_wild_less, worth + value_of(game, used)
        wanted = game.piece_cards[piece] & ~(have if is_run or not game.repeat_suits else 0)
        _contract_plans(
            game, part + 1, one, two, three, gaps + missing, layable and legal, value,
            outs | (wanted if missing else 0), ends | game.piece_ends[piece],
        )
        _charge(game, have & ~twice if is_run else have if count <= size else 0, before)
# fmt: on


@inner
def _list_pieces(game: Playout, seat: int, size: int, is_run: bool, most: int) -> None:
    """The pieces for one part of a contract that have the fewest gaps, those first."""
    plain, found = ~game.wild_mask, 0
    once, twice, thrice = (
        game.held[seat] & plain,
        game.twice[seat] & plain,
        game.thrice[seat] & plain,
    )
    lows = min(game.last_place - size + 1, 13) - game.first_place + 1
    for low in range(game.first_place, game.first_place + lows) if is_run else range(13):
        cards = stretch(0, low, size) if is_run else ACES << low
        for suit in range(4 if is_run else 1):
            have = (
                count_bits(cards << 13 * suit & once)
                if is_run
                else _of_rank(game, low, once, twice, thrice)
            )
            if have:
                game.ways[found], game.ways[64 + found] = max(size - have, 0), 16 * suit + low
                game.ways[128 + found] = cards << 13 * suit
                found += 1
    stop = game.pieces + most
    for gaps in range(size):
        for each in range(found):
            if game.ways[each] == gaps and game.pieces < stop:
                suit, low = divmod(game.ways[64 + each], 16)
                add_piece(game, game.ways[128 + each], size, suit if is_run else A_SET, low, gaps)


@inner
def weigh_contract(game: Playout, seat: int, cards: int) -> None:
    """The prospect of the seat's contract. If it takes the whole hand, that is so many `cards`."""
    _look_ahead(game, seat, 0)
    parts, size = game.parts[seat], 0
    for part in range(parts):
        size += game.part_size[seat, part]
    extra = max(cards - size, 0) if game.whole_hand[seat] else 0
    game.places, last_size = size + extra, 0
    for part in range(parts):
        is_run = game.part_is_run[seat, part] != 0
        size = game.part_size[seat, part] + (extra + parts - 1 - part) // parts
        if part and size == last_size and is_run == game.part_is_run[seat, part - 1]:
            game.part_start[part], game.part_stop[part] = (
                game.part_start[part - 1],
                game.part_stop[part - 1],
            )
        else:
            game.part_start[part] = game.pieces
            _list_pieces(game, seat, size, is_run, 5 + 5 * parts if is_run else 4 + 2 * parts)
            game.part_stop[part] = game.pieces
        last_size = size
    game.gaps_after[parts] = 0
    for part in range(parts - 1, -1, -1):
        first = min(game.part_start[part], MOST_PIECES - 1)
        game.gaps_after[part] = game.gaps_after[part + 1] + game.piece_gaps[first]
    plain = ~game.wild_mask
    once, twice, thrice = (
        game.held[seat] & plain,
        game.twice[seat] & plain,
        game.thrice[seat] & plain,
    )
    _contract_plans(game, 0, once, twice, thrice, 0, True, 0, 0, 0)


@inlined
def prospect_without(game: Playout, card: int) -> float:
    if has(game.wild_mask, card):
        return float(game.one_wild_less)
    return float(game.prospect - game.lost[card] * (1 - game.comes[card]))
