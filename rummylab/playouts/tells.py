"""What a seat's play tells of its hidden cards, for `worlds.py`.

A small convolutional net reads the pack as a grid of suits and ranks. It is told what is known of
each card, such as that the seat threw it two turns ago, and of the seat, such as its style. It
gives each card's share of the units that deal a hand. `fitting/worlds.py` fits both nets by maximum
likelihood to the true hands of simulated play, with all, some or none of the past remembered.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from rummylab.engine.knowledge import Knowledge
from rummylab.playouts import packing
from rummylab.playouts.state import BURIED

_CARDS = np.arange(53)
_RANK, _SUIT = _CARDS % 13, _CARDS // 13
_ALIKE = (_RANK[:, None] == _RANK) & (_SUIT[:, None] != _SUIT) & (_SUIT[:, None] < 4) & (_SUIT < 4)
_APART = np.where(_SUIT[:, None] == _SUIT, abs(_RANK[:, None] - _RANK), 9)
#: By card and card: of one rank, next to each other, one apart, and the two ends of a suit.
LINKS = np.array([_ALIKE, _APART == 1, _APART == 2, _APART >= 11], np.float32)
#: With each turn of a seat, the weight of what it did before is multiplied by this.
DECAY = 0.75
#: A playout's fields that the net reads: masks of seats, numbers by seat, and those of the table.
_MASKS = ("simple", "hasty", "stubborn", "casual", "down", "playing", "has_drawn")
_BY_SEAT = (
    "count", "hidden", "early_places", "to_go", "played", "buys_left", "whole_hand",
    "throwing", "lowest_thrown", "patience", "hands_won", "total",
)  # fmt: skip
_OF_TABLE = (
    "seats", "packs", "hand_size", "turn", "stock_size", "pile_size", "refills", "melds",
    "knock_limit", "doubled", "last_place", "survival", "one_deal", "extra_card",
)  # fmt: skip


def _among(*masks: int) -> Any:
    return np.array(masks)[:, None] >> _CARDS & 1


def _history(view: Knowledge) -> tuple[Any, Any]:
    """By seat: its turns, and by card how lately it threw, passed and took it, and then threw it
    after taking another, and on which turn it threw it."""
    start, turns = view.start.position, np.array(packing.turns_before(view), float)
    when, top = np.full((len(turns), 4, 53), -np.inf), list(start.discards[-1:])
    for seat, threw in enumerate(start.threw):  # taken to be its latest discards
        when[seat, 0, list(threw)] = turns[seat] + np.arange(1 - len(threw), 1)
    took = False
    for _, seat, move, cards, *_ in view.history:
        turns[seat] += move.action in ("draw", "take", "buy")
        if move.action in ("draw", "pass"):
            when[seat, 1, top], took = turns[seat], False
        elif move.action in ("take", "buy"):
            when[seat, 2, list(cards[:1])], top, took = turns[seat], [], True
        elif move.action == "discard":
            when[seat, [0, 3] if took else 0, cards[0]], top = turns[seat], list(cards)
    lately = DECAY ** (turns[:, None, None] - when)
    return turns, np.hstack([lately, when[:, :3] > -np.inf, np.log1p(when[:, :1].clip(0))])


def features(game: Any, view: Knowledge) -> tuple[Any, Any]:
    """By seat, those of each card and those of the seat. The viewer's row is for the buried."""
    seats, start, (turns, history) = game["seats"], view.start.position, _history(view)
    unseen = np.r_[game["pool"][: game["pool_size"]], game["early"][: game["early_size"]]]
    own, public = game["copies"][view.seat], game["known_copies"][:seats]
    shared = [np.log1p(game["values"][:53]), _RANK, abs(_RANK - 6), _RANK == 0, _SUIT == 4, own]
    shared += [np.bincount(unseen, minlength=53), public[view.seat], public.sum(axis=0)]
    shared += [*_among(*game[["wild_mask", "fits", "frees", "pile_mask"]].item())]
    shared += [history[view.seat, 0], history[view.seat, 4]]
    masks = [_among(*game[name][:seats]) for name in ("held", "thrown")]
    by_seat = np.stack([*masks, public, np.roll(public, -1, axis=0)], axis=1)
    of_cards = np.hstack([np.tile(shared, (seats, 1, 1)), by_seat, history])

    each, old = np.arange(seats), np.array(packing.turns_before(view))
    recalled = [len(cards) for cards in start.threw or [()] * seats]
    is_run, played = game["part_is_run"][:seats], game["first_played"][:seats]
    parts = game["part_size"][:seats] * [1 - is_run, is_run]
    of_seats = [game[name] >> each & 1 for name in _MASKS] + [game[n][:seats] for n in _BY_SEAT]
    of_seats += [turns, old, old - recalled, public.sum(axis=1), each == view.seat]
    of_seats += [*parts.sum(axis=2), *parts.max(axis=2), *game["stakes"][:seats].T]
    of_seats += [(game["turn"] - played) * (played >= 0), (view.mover - each) % seats]
    of_table = [*game[list(_OF_TABLE)].item(), sum(view.playing), sum(view.down), min(view.counts)]
    of_table += [len(start.buried), any(start.threw), any(start.picked_up), start.turns is None]
    of_table += [game[name][view.seat] for name in ("count", "to_go", "lowest_thrown", "patience")]
    of_table += [view.down[view.seat], view.decision == "play", old.any()]
    of_seats += [np.full(seats, number) for number in of_table]
    return of_cards.transpose(0, 2, 1), np.arcsinh(np.transpose(of_seats))


def net(weights: Mapping[str, Any], of_cards: Any, of_seats: Any) -> Any:
    """By seat: each card's units, the hand's, and each card's log-likelihood if dealt alone.

    Training calls this too, with another library's arrays. Features are held to the range that it
    met, so that odd house rules cannot throw the net far out.
    """

    def scaled(name: str, given: Any) -> Any:
        low, high, mean, spread = weights[name]
        return (given.clip(low, high) - mean) / spread

    def convolved(name: str, layer: Any, links: Any) -> Any:
        seen = layer, *(link @ layer for link in links)
        return sum(each @ part for each, part in zip(seen, weights[name], strict=True))

    seat = (scaled("seat_range", of_seats) @ weights["seat"] + weights["seat_bias"]).clip(0)
    first = convolved("first", scaled("card_range", of_cards), LINKS)
    first = (first + (seat @ weights["seat_to_first"])[:, None]).clip(0)
    whole = (first.mean(axis=1) @ weights["pack"] + seat @ weights["seat_to_pack"]).clip(0)
    second = convolved("second", first, LINKS[:2]) + (whole @ weights["pack_to_second"])[:, None]
    last = second.clip(0) @ weights["last"]
    return last[..., :-1], whole @ weights["pack_to_hand"], last[..., -1]


@cache
def _weights(family: str) -> dict[str, Any]:
    folder = f"{family}/worlds/"
    found = {name: each for name, each in packing.fitted().items() if name.startswith(folder)}
    return {name.removeprefix(folder): each.astype(float) for name, each in found.items()}


def telling(game: Any) -> list[int]:
    """The other seats whose play tells something. A random player's moves do not."""
    moved = (s for s in range(game["seats"]) if game["has_drawn"] >> s & 1 or game["thrown"][s])
    seats = {*moved, *(s for s in range(game["seats"]) if not game["playing"] >> s & 1)}
    return [s for s in sorted(seats) if s != game["viewer"] and not game["random"] >> s & 1]


def write(game: Any, view: Knowledge) -> None:
    """Write how each hidden hand is to be dealt, and the discards that nobody remembers."""
    weights, seats = _weights(packing.family(view.rules)), telling(game)
    for name in "from_tie", "from_so_far", "from_hand", "to_score", "to_critic", "to_verdict":
        game[name] = weights[name]
    rows = [*seats, view.seat]
    # Rounding keeps the last digits, which differ between machines, out of the worlds.
    found = net(weights, *(each[rows] for each in features(game, view)))
    of_cards, of_hands, alone = (each.round(3) for each in found)
    game["card_units"][seats], game["seat_units"][seats] = of_cards[:-1], of_hands[:-1]
    game["critic_units"][seats] = (of_hands[:-1] @ weights["seat_to_critic"]).round(3)
    game["likelihood"] = 1
    game["likelihood"][[*seats, BURIED]] = np.exp(alone - alone.max(axis=1, keepdims=True))
    game["by_the_net"] = sum(1 << seat for seat in seats if view.playing[seat])
