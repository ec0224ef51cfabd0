"""Dealing the unseen cards so that each hand fits how its seat has played.

A hand that has had eight turns is far better than a random one. So each hidden hand is dealt at
random, and then grown: it draws as often as the real one has, and discards in its seat's style.
It is also given cards that explain its pick-ups. A hand that would have dropped, knocked or gone
down by now is rejected. `tells.py` says how often it draws, and how likely it is to hold each card.
"""

from __future__ import annotations

from rummylab.machine_code import Numbers, inlined, inner, lowest_bit
from rummylab.playouts.knock import deadwood
from rummylab.playouts.policy.cards import related
from rummylab.playouts.policy.deciding import decide, wants
from rummylab.playouts.show import ExactSearch
from rummylab.playouts.state import (
    BURIED,
    LARGE_WIN,
    NO_CARD,
    SMALL_WIN,
    Ask,
    Playout,
    Step,
    Way,
    give_card,
    has,
    nth_bit,
    random_below,
    random_fraction,
    take_card,
    turn_up,
)
from rummylab.playouts.turns import set_stock

MOST_DRAWS, MOST_EXPLAINING_CARDS, MOST_TRIES = 24, 4, 40
#: How often a hand that does not fit is dealt again. At a large table, most would have dropped.
FRESH_STARTS, FRESH_STARTS_TO_SHOW = 3, 8


@inlined
def _out_of_bag(game: Playout, slot: int) -> int:
    card = int(game.bag[slot])
    game.bag_size -= 1
    game.bag[slot] = game.bag[game.bag_size]
    return card


@inlined
def _throw_back(game: Playout, seat: int, card: int) -> None:
    take_card(game, seat, card)
    game.bag[game.bag_size] = card
    game.bag_size += 1


@inlined
def _hidden_cards(game: Playout, seat: int) -> int:
    hidden, cards = game.held[seat] & ~game.known[seat], game.known[seat]
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        hidden |= int(game.copies[seat, card] > game.known_copies[seat, card]) << card
    return int(hidden)


@inner
def _likely_card(game: Playout, seat: int) -> int:
    """A card from the bag for a seat or the BURIED, by rejection sampling on its likelihood."""
    slot = random_below(game, game.bag_size)
    for _ in range(MOST_TRIES):
        if random_fraction(game) < game.likelihood[seat, game.bag[slot]]:
            break
        slot = random_below(game, game.bag_size)
    return _out_of_bag(game, slot)


@inlined
def _draw(game: Playout, seat: int) -> int:
    card = _likely_card(game, seat)
    give_card(game, seat, card)
    return card


@inner
def _play_a_turn(game: Playout, search: ExactSearch, seat: int, gains: bool) -> bool:
    """Draw, and put back a card that the policy would play. Returns whether it would meld or end
    the hand. If it would only discard, and the hand `gains` nothing, the drawn card goes back."""
    drawn = _draw(game, seat)
    hidden = _hidden_cards(game, seat)
    game.barred = ~hidden & game.held[seat]
    game.dice += 8
    decide(game, search, Ask.TO_PLAY, seat)
    played = bool(game.plan[0, 0] != Step.DISCARD)
    card = drawn
    for step in range(game.steps if (game.way == Way.GOING_OUT if played else gains) else 0):
        named = game.plan[step, 1]
        if named != NO_CARD and has(hidden, named) and (card == drawn or named == drawn):
            card = named
            if named == drawn:
                break
    _throw_back(game, seat, card)
    return played


@inner
def _explain_pick_ups(game: Playout, seat: int) -> None:
    """Bring in cards that go with each pick-up, until the seat would have wanted it."""
    cards, company = game.known[seat] & ~game.wild_mask, game.wild_mask
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        company |= game.near[card]
        for _ in range(MOST_EXPLAINING_CARDS):
            take_card(game, seat, card)
            game.barred = 0
            wanted = wants(game, seat, card)
            give_card(game, seat, card)
            idle = _hidden_cards(game, seat) & ~company
            near, slot, total = related(game, seat, card), -1, 0.0
            for each in range(game.bag_size if idle and not wanted else 0):
                if has(near, game.bag[each]):
                    total += game.likelihood[seat, game.bag[each]]
                    # Reservoir sampling: each card replaces the choice with its share of the total.
                    if random_fraction(game) * total < game.likelihood[seat, game.bag[each]]:
                        slot = each
            if slot < 0:
                break
            give_card(game, seat, _out_of_bag(game, slot))
            # To lose its worst card would make the rest of the hand better too.
            _throw_back(game, seat, nth_bit(idle, random_below(game, 1 << 20)))


@inner
def _would_have_dropped(game: Playout, search: ExactSearch, seat: int) -> bool:
    """At its first turn, when those who have since left were still in."""
    if not has(game.has_drawn, seat):
        return False
    now = game.turn, game.has_drawn, game.playing
    for other in range(game.seats):
        game.playing |= int(game.count[other] > 0) << other
    game.turn, game.has_drawn, game.pile_closed = 1, 0, 1
    decide(game, search, Ask.TO_DRAW, seat)
    game.turn, game.has_drawn, game.playing = now
    game.pile_closed = 0
    return bool(game.plan[0, 0] == Step.DROP)


@inner
def _grow(game: Playout, search: ExactSearch, seat: int, last_try: bool) -> bool:
    """Play the hand's past turns. Returns False if it would have dropped, knocked or gone down."""
    down, free_melding = has(game.down, seat), game.way == Way.GOING_OUT and not game.has_contracts
    if game.way == Way.SHOW and not last_try and _would_have_dropped(game, search, seat):
        return False
    if not game.deep_draw and not has(game.random, seat) and (free_melding or not down):
        _explain_pick_ups(game, seat)
    # A hand that drew from the last few cards again and again would end with the best of them.
    draws = min(int(game.draws[seat] + random_fraction(game)), MOST_DRAWS, game.bag_size)
    # Even a hand that does not grow has lost the cards that it would have laid down.
    turns = max(draws, int(has(game.has_drawn, seat) and (down or free_melding)))
    now, made, fits = game.turn, 0, True
    for _ in range(2 * turns + 6):
        if made == turns or not fits:
            break
        game.turn = now * (made + 1) // (turns + 1)  # early on, a player keeps other cards
        if _play_a_turn(game, search, seat, draws > 0):
            fits = down or free_melding or last_try
        else:
            made += 1
    game.turn = now
    return fits


@inner
def _would_have_knocked(game: Playout, seat: int) -> bool:
    """One who knocks at once, and has not, is over the limit."""
    at_once = game.way == Way.KNOCK and has((game.simple | game.hasty) & game.has_drawn, seat)
    return at_once and deadwood(game, game.held[seat]) <= game.knock_limit


@inner
def _may_have_waited(game: Playout, seat: int) -> bool:
    """Whether to wait for gin turns on what has been thrown. If who threw what is forgotten, a coin
    decides. If the cards are too, it may have. But a larger win must add something."""
    gains = game.stakes[seat, LARGE_WIN] - game.stakes[seat, SMALL_WIN] > 0.01
    waited = game.buried_to > game.buried_from or (game.late and random_below(game, 2))
    return bool(game.way == Way.KNOCK and gains and waited)


@inner
def _deal_hands(game: Playout, search: ExactSearch, places: Numbers, growing: bool) -> None:
    """So many cards from the bag to each seat. A hand grows before the next is dealt, since late
    in a deal the other hands hold most of the unseen cards."""
    first, stubborn = random_below(game, game.seats), game.stubborn
    most = FRESH_STARTS_TO_SHOW if game.way == Way.SHOW else FRESH_STARTS
    for seat in range(game.seats):
        game.count[seat] += places[seat]  # the policy reads how many cards the others hold
    for place in range(game.seats):
        seat = (first + place) % game.seats
        game.count[seat] -= places[seat]
        grows = growing and 0 < places[seat] < game.bag_size and has(game.playing, seat)
        for tries in range(MOST_TRIES):
            for _ in range(places[seat] if tries else 0):
                _throw_back(game, seat, lowest_bit(_hidden_cards(game, seat)))
            for _ in range(places[seat]):
                _draw(game, seat)
            game.stubborn |= int(_may_have_waited(game, seat)) << seat
            fits = not grows or _grow(game, search, seat, tries >= most)
            game.stubborn = stubborn
            if fits and not (grows and _would_have_knocked(game, seat)):
                break


@inner
def imagine(game: Playout, search: ExactSearch) -> None:
    """Fill the hidden places of the hands, the buried discards and the stock."""
    # The policy reads these, and they belong to the turn in hand.
    turn = game.barred, game.owes, game.melds_laid, game.pile_closed, game.learning
    game.owes = game.melds_laid = game.pile_closed = game.learning = 0
    for slot in range(game.early_size):
        game.bag[slot] = game.early[slot]
    game.bag_size = game.early_size
    _deal_hands(game, search, game.early_places[:], True)
    for slot in range(game.pool_size):
        game.bag[slot] = game.pool[slot]
    game.bag_size = game.pool_size
    # Cards that missed a reshuffle must not be thrown into the new stock.
    _deal_hands(game, search, game.hidden[:], not game.early_size)
    game.barred, game.owes, game.melds_laid, game.pile_closed, game.learning = turn

    for slot in range(game.buried_from, game.buried_to):
        game.pile[slot] = card = _likely_card(game, BURIED)
        game.times_held[BURIED, card] += 1
        # The players saw it at the time, and a rival who had forgotten it would play too badly.
        turn_up(game, card)
        game.pile_mask |= 1 << card
    for seat in range(game.seats):
        cards = game.held[seat]
        while cards:
            game.times_held[seat, lowest_bit(cards)] += 1
            cards &= cards - 1
    if not game.stock_known:
        for slot in range(game.stock_size):
            game.stock[slot] = _out_of_bag(game, random_below(game, game.bag_size))
    set_stock(game, game.stock_size, not game.stock_known)
