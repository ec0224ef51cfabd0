"""Choosing moves in Indian Rummy and its kin."""

from __future__ import annotations

from rummylab.machine_code import count_bits, inner, lowest_bit
from rummylab.playouts.policy.cards import (
    describe_plans,
    describe_prospect,
    list_by_prospect,
    odds,
    offer_by_prospect,
)
from rummylab.playouts.policy.net import (
    DISCARDING,
    TAKING,
    choose,
    decision,
    feature,
    flag,
    option,
    stops,
)
from rummylab.playouts.policy.plans import WHOLE_HAND, prospect_without, weigh_melding
from rummylab.playouts.policy.styles import in_style
from rummylab.playouts.show import ExactSearch, least_score
from rummylab.playouts.state import (
    FIRST_DROP,
    JOKER,
    LARGE_LOSS,
    MIDDLE_DROP,
    NO_CARD,
    SMALL_WIN,
    Playout,
    Step,
    give_card,
    has,
    say,
    take_card,
    value_held,
)
from rummylab.playouts.turns import top_card, top_is_free


@inner
def _begin(game: Playout, seat: int) -> None:
    decision(game, seat)
    feature(game, game.wilds[seat] / 2)
    feature(game, count_bits(game.playing) / 6)
    feature(game, count_bits(game.playing & game.has_drawn & ~(1 << seat)) / 4)
    describe_prospect(game, seat)
    describe_plans(game, seat, WHOLE_HAND)
    feature(game, value_held(game, seat) / 80)
    feature(game, min(game.to_go[seat], 120) / 60)
    for bar in game.first_drop, game.middle_drop, 2 * game.middle_drop:
        flag(game, game.to_go[seat] <= bar)
    picked_up = 0
    for other in range(game.seats):
        picked_up += count_bits(game.known[other]) * (other != seat and has(game.playing, other))
    feature(game, picked_up / 5)


@inner
def wants(game: Playout, seat: int, card: int) -> bool:
    """It leaves the plans weighed with the card in hand."""
    give_card(game, seat, card)
    weigh_melding(game, seat, 0, game.count[seat] - 1, 0)
    _begin(game, seat)
    offer_by_prospect(game, seat, card, 0.3)
    take_card(game, seat, card)
    return choose(game, seat, TAKING, True) != NO_CARD


@inner
def _drops(game: Playout, search: ExactSearch, seat: int, left: int, taking: bool) -> bool:
    """`left` is a discard that the plans were weighed with, but that the seat would not take."""
    prospect = game.prospect if left == NO_CARD else prospect_without(game, left)
    cost = game.middle_drop if has(game.has_drawn, seat) else game.first_drop
    value = game.stakes[seat, MIDDLE_DROP if has(game.has_drawn, seat) else FIRST_DROP]
    if value <= game.stakes[seat, LARGE_LOSS]:
        return False  # playing on could do no worse
    game.exit_points = cost
    _begin(game, seat)
    option(game, NO_CARD, 0.0)
    option(game, JOKER, 3.6 - odds(prospect) - cost / 6 - 2.5 / (count_bits(game.playing) - 1))
    flag(game, True)
    feature(game, odds(prospect) / 4)
    feature(game, cost / 40)
    feature(game, least_score(game, search, seat, NO_CARD, False) / 40)
    feature(game, value_held(game, seat) / 80)
    flag(game, taking)
    feature(game, min((game.to_go[seat] - cost) / 60, 2))
    flag(game, game.to_go[seat] <= 80)
    describe_plans(game, seat, WHOLE_HAND if left == NO_CARD else left)
    feature(game, value)
    feature(game, value - game.stakes[seat, LARGE_LOSS])
    feature(game, (game.stakes[seat, SMALL_WIN] - value) * prospect / (1 + prospect))
    return stops(game, seat, 0.0)


@inner
def draw(game: Playout, search: ExactSearch, seat: int, may_drop: bool) -> None:
    top, taking = top_card(game), False
    if top_is_free(game) and not game.pile_closed:
        taking = wants(game, seat, top)
    else:
        top = NO_CARD
        weigh_melding(game, seat, 0, game.count[seat], 0)
    may_think = may_drop and not in_style(game, game.stubborn, seat)
    if may_think and _drops(game, search, seat, NO_CARD if taking else top, taking):
        say(game, Step.DROP, NO_CARD, 0, 0)
    else:
        say(game, Step.TAKE if taking else Step.DRAW if may_drop else Step.PASS, NO_CARD, 1, 0)


@inner
def play(game: Playout, search: ExactSearch, seat: int) -> None:
    weigh_melding(game, seat, 0, game.count[seat] - 1, 0)
    near = game.fewest_gaps <= game.wilds[seat] + 2
    if near and least_score(game, search, seat, NO_CARD, True) <= 1:
        cards = game.held[seat] & ~game.barred
        while cards:
            card, cards = lowest_bit(cards), cards & (cards - 1)
            if not least_score(game, search, seat, card, True):
                say(game, Step.SHOW, card, 1, 0)
                return
    _begin(game, seat)
    list_by_prospect(game, seat, 0)
    say(game, Step.DISCARD, choose(game, seat, DISCARDING, True), 0, 0)
