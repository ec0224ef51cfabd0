"""Choosing moves in Gin and its kin, for one pack with no wild cards."""

from __future__ import annotations

from rummylab.cards import read_card
from rummylab.machine_code import count_bits, inlined, inner, lowest_bit
from rummylab.optimiser.mask import ACES
from rummylab.playouts.knock import best_defence, deadwood, defend, knock, loose_cards, say_knock
from rummylab.playouts.policy.net import (
    DISCARDING,
    TAKING,
    choose,
    danger,
    decision,
    feature,
    flag,
    learns,
    melding_cards,
    option,
    outs_with,
    same_rank,
    stops,
    sum_up,
)
from rummylab.playouts.policy.rival import beside, chance_of, guess_hand, pairs_for
from rummylab.playouts.policy.styles import in_style
from rummylab.playouts.state import (
    FIFTH_KIND,
    FINISHING,
    FIRST_FREE_SLOT,
    FOURTH_KIND,
    HELPING,
    LARGE_WIN,
    NEARING,
    NO_CARD,
    OUTS,
    SMALL_LOSS,
    SMALL_WIN,
    Playout,
    Step,
    has,
    restore,
    save,
    say,
    value_of,
)
from rummylab.playouts.table import open_meld, put_in_meld

#: Where any win takes the match, waiting must score this much more: beyond the net's error.
SETTLES_IT = 2.0
SPADE = int(read_card("2s"))


@inlined
def _costliest(game: Playout, cards: int) -> int:
    most = 0
    while cards:
        most = max(most, game.values[lowest_bit(cards)])
        cards &= cards - 1
    return most


@inlined
def _outs(game: Playout, card: int, company: int) -> int:
    mates = ACES << card % 13 & ~(1 << card)
    return outs_with(game, card, company) | (mates if mates & company else 0)


@inner
def _describe(game: Playout, seat: int, hand: int, unseen: int) -> float:
    """Features on a hand as it waits for a draw. Returns the deadwood that it is likely to keep."""
    loose = cards = loose_cards(game, hand)
    now = value_of(game, loose)
    later = stuck = nearby = lonely = laid_off = 0.0
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        near, outs = count_bits(game.near[card] & unseen), _outs(game, card, loose) & unseen
        stays = 1 / (1 + 9 * chance_of(game, outs) + 0.02 * near)
        later, stuck, nearby = later + stays * game.values[card], stuck + stays, nearby + near
        lonely += 0 if outs else 2 / (2 + near)
        laid_off += game.lengthens[card] * game.values[card]

    # Follow each draw that would meld.
    outs = melding_cards(game, hand) & unseen
    useful, gins, saved, knocks = 0, 0, 0.0, 0.0
    while outs:
        out, outs = outs & -outs, outs & (outs - 1)
        left = loose_cards(game, hand | out)
        if count_bits(left) <= count_bits(loose):
            then = value_of(game, left) - _costliest(game, left)
            comes = game.comes_next[lowest_bit(out)]
            useful, saved = useful | out, saved + (now - then) * comes
            knocks += comes if then <= game.knock_limit else 0
            gins |= 0 if then else out
    share, thrown = 8 / max(count_bits(unseen), 1), game.thrown[1 - seat]
    feature(game, now / 20)
    feature(game, count_bits(loose) / 4)
    feature(game, later / 20)
    feature(game, stuck / 3)
    feature(game, nearby / 15)
    feature(game, 4 * chance_of(game, useful))
    feature(game, 0.4 * saved)
    feature(game, 8 * knocks)
    feature(game, 16 * chance_of(game, gins))
    feature(game, min(now - _costliest(game, loose), 15) / 10)
    feature(game, 5 / (3 + now))
    feature(game, lonely)
    feature(game, count_bits(useful) * share / 2)
    feature(game, count_bits(useful & (same_rank(thrown) | beside(thrown))) * share)
    feature(game, count_bits(gins) * share * 2)
    feature(game, count_bits(gins & (same_rank(thrown) | beside(thrown))) * share * 2)
    feature(game, value_of(game, useful) * share / 12)
    feature(game, count_bits(melding_cards(game, hand & ~loose) & unseen) * share)
    feature(game, laid_off / 5)
    return later + 2 * stuck - saved


@inner
def _begin(game: Playout, seat: int) -> None:
    rival = 1 - seat
    decision(game, seat)
    feature(game, game.knock_limit / 10)
    flag(game, game.doubled != 0)
    feature(game, 2 / (2 + game.patience[rival]))
    feature(game, min(game.patience[rival], 12) / 6)
    feature(game, min(game.lowest_thrown[rival], 10) / 5)
    feature(game, min(game.to_go[seat], 100) / 50)
    feature(game, min(game.to_go[rival], 100) / 50)
    feature(game, count_bits(game.known[seat]) / 3)
    feature(game, 8 / (8 + game.rival_deadwood))
    # A rival who has won small knocks early, and one who has won large waits for gin.
    won = game.hands_won[rival]
    usual = game.total[rival] / max(won, 1) / (1.5 if game.doubled_by_upcard[SPADE] else 1)
    feature(game, won / (won + 1))
    feature(game, won / (won + 1) * min(usual - 25, 25) / 10)


@inlined
def _describe_feeding(game: Playout, card: int) -> None:
    pairs, late = min(pairs_for(game, card), 1), 8 / (8 + game.rival_deadwood)
    feature(game, 3 * game.lengthens[card])
    feature(game, 3 * pairs)
    feature(game, 6 * late * (game.lengthens[card] + pairs))
    feature(game, 2 * late / game.values[card])


@inner
def _describe_discard(game: Playout, seat: int, card: int) -> None:
    bit, known, thrown = 1 << card, game.known[1 - seat], game.thrown[1 - seat]
    could_hold = game.out_mask & ~game.held[seat] | known
    danger(game, seat, card)
    flag(game, has(game.known[seat], card))
    flag(game, same_rank(bit) & thrown != 0)
    feature(game, count_bits(beside(bit) & thrown))
    feature(game, max(min(game.values[card] - game.lowest_thrown[1 - seat], 3), -3) / 3)
    flag(game, same_rank(bit) & ~bit & ~could_hold == 0)  # it could be the fourth of a set
    one_away = beside(bit) & could_hold
    two_away = beside(one_away) & could_hold
    three_away = beside(two_away) & could_hold & ~one_away
    feature(game, count_bits(three_away) / 2)  # or lengthen a run
    feature(game, count_bits(three_away & known))
    feature(game, count_bits(one_away & known))
    _describe_feeding(game, card)


@inner
def _best_discard(game: Playout, seat: int, hand: int, barred: int, for_real: bool) -> int:
    unseen, loose = game.out_mask & ~hand, loose_cards(game, hand)
    least = value_of(game, loose)
    _begin(game, seat)
    feature(game, least / 20)
    feature(game, count_bits(loose) / 4)
    cards = hand & ~barred
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        kept = hand - (1 << card)
        # A melded card is worth a thought only if its meld can spare it.
        if has(loose, card) or not loose & ~barred or deadwood(game, kept) <= least:
            option(game, card, 0.0)
            game.inputs[game.options, 0] = (least - _describe(game, seat, kept, unseen)) / 2
            feature(game, game.values[card] / 10)
            _describe_discard(game, seat, card)
    return choose(game, seat, DISCARDING, for_real)


@inner
def summarise(game: Playout, seat: int) -> None:
    """Note how a hand stands as it waits for a draw, and sort its outs."""
    hand = game.held[seat]
    if hand == game.summarised[seat]:
        return
    game.summarised[seat], loose, kinds = hand, loose_cards(game, hand), game.outs[seat]
    for kind in range(OUTS):
        kinds[kind] = 0
    outs, paired, cards = melding_cards(game, hand) & game.out_mask, 0, loose
    while outs:
        out, outs = outs & -outs, outs & (outs - 1)
        left = count_bits(loose_cards(game, hand | out))
        if left <= count_bits(loose):
            kinds[FINISHING if left <= 1 else NEARING if left <= 3 else HELPING] |= out
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        paired |= game.near[card] if not _outs(game, card, loose) else 0
    outs = kinds[FINISHING] | kinds[NEARING] | kinds[HELPING]
    idle, helping = game.out_mask & ~(hand | outs), count_bits(outs & ~game.held[1 - seat])
    kinds[FOURTH_KIND], kinds[FIFTH_KIND] = ACES * 0b111 & idle, paired & idle
    simple = has(game.simple, seat) * 1.0
    sum_up(game, seat, value_of(game, loose) / 20, count_bits(loose) / 4, helping / 6, simple)


@inner
def wants(game: Playout, seat: int, card: int) -> bool:
    hand = game.held[seat]
    melds = has(melding_cards(game, hand), card)
    lowers = game.values[card] < min(_costliest(game, loose_cards(game, hand)), 6)
    if not (melds or lowers or (game.turn <= 2 and game.near[card] & hand)):
        return False
    guess_hand(game, seat)
    if game.learning:
        summarise(game, 1 - seat)
    unseen = game.out_mask & ~hand
    thrown = _best_discard(game, seat, hand | 1 << card, 1 << card, False)
    _begin(game, seat)
    first = game.features - 1
    before = _describe(game, seat, hand, unseen)
    option(game, NO_CARD, 0.0)
    option(game, card, 0.0)
    after = _describe(game, seat, hand ^ 1 << card ^ 1 << thrown, unseen)
    game.inputs[game.options, 0] = (before - after - 6) / 2
    for index in range(1, game.features):  # what changes says more than where it ends
        game.inputs[game.options, index] -= game.inputs[0, first + index]
    flag(game, True)
    flag(game, melds)
    feature(game, game.values[card] / 10)
    danger(game, seat, thrown)
    _describe_feeding(game, thrown)
    flag(game, game.turn <= 1)
    feature(game, game.lengthens[card] + pairs_for(game, card))
    left = game.stock_size - game.dead_stock  # near the end, taking changes who draws last
    feature(game, (2 * (left % 2) - 1) * 2 / (1 + left))
    return choose(game, seat, TAKING, True) != NO_CARD


@inner
def _lead_by_knocking(game: Playout, seat: int, card: int) -> int:
    """With the true hands, so it is only for training."""
    save(game, FIRST_FREE_SLOT)
    say_knock(game, seat, card)
    for row in range(game.steps - 1):
        if game.plan[row, 0] == Step.OPEN:
            open_meld(game, seat, game.plan[row, 2], game.plan[row, 3])
        else:
            put_in_meld(game, game.plan[row, 1])
    knock(game, seat, card, game.plan[game.steps - 1, 2])
    defend(game, 1 - seat, best_defence(game, game.held[1 - seat], 0))
    lead, game.steps = game.points[seat] - game.points[1 - seat], 0
    restore(game, FIRST_FREE_SLOT)
    return int(lead)


@inner
def _knocks(game: Playout, seat: int, card: int, least: int, instead: int) -> bool:
    if in_style(game, game.hasty | game.stubborn, seat):
        return has(game.hasty, seat)
    hand = game.held[seat]
    unseen, melded = game.out_mask & ~hand, hand & ~loose_cards(game, hand - (1 << card))
    _begin(game, seat)
    _describe(game, seat, hand - (1 << instead), unseen)
    option(game, NO_CARD, 0.0)
    option(game, card, 1 - game.turn / 10)
    flag(game, True)
    feature(game, least / 5)
    feature(game, least * game.turn / 50)
    feature(game, (game.to_go[seat] < 25) * (25 - game.to_go[seat]) / 10)
    lay_offs = melding_cards(game, melded & ~(1 << card)) & (unseen | game.known[1 - seat])
    feature(game, count_bits(lay_offs) / 4)
    feature(game, count_bits(lay_offs & game.known[1 - seat]))
    danger(game, seat, instead)
    feature(game, value_of(game, lay_offs) / 25)
    feature(game, max(min(40 - 2 * game.turn - least - game.to_go[seat], 15), -15) / 10)
    # What waiting for a larger win could add, and what it risks.
    stakes, early = game.stakes[seat], 6 / (6 + game.turn)
    more, risk = stakes[LARGE_WIN] - stakes[SMALL_WIN], stakes[SMALL_WIN] - stakes[SMALL_LOSS]
    feature(game, more)
    feature(game, more * early)
    feature(game, risk * early)
    feature(game, 2 * early * (more < 0.01))
    feature(game, 2 * early * (game.to_go[seat] + least < 20))
    _describe_feeding(game, instead)
    feature(
        game, 8 * (count_bits(lay_offs) / max(count_bits(unseen), 1) - chance_of(game, lay_offs))
    )
    feature(game, (2 + least) / (4 + game.rival_deadwood))
    if learns(game, seat):
        game.exit_points = _lead_by_knocking(game, seat, card)
    return stops(game, seat, SETTLES_IT if more < 0.01 else 0.0)


@inner
def play(game: Playout, seat: int) -> None:
    hand = game.held[seat]
    if game.big_gin and not loose_cards(game, hand):
        say_knock(game, seat, NO_CARD)
        return
    least, plain, cards = 1000, NO_CARD, hand & ~game.barred
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        left = deadwood(game, hand - (1 << card))
        if left < least:
            least, plain = left, card
    if least == 0:
        say_knock(game, seat, plain)
        return
    if game.learning:
        summarise(game, 1 - seat)
    guess_hand(game, seat)
    card = _best_discard(game, seat, hand, game.barred, True)
    if least <= game.knock_limit and _knocks(game, seat, plain, least, card):
        say_knock(game, seat, plain)
    else:
        say(game, Step.DISCARD, card, 0, 0)
