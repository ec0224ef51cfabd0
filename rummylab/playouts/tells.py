"""What a seat's play tells of its hidden cards, for `worlds.py`.

It is a log-linear model. Each card has features, such as "they threw one of its rank", and their
weighted sum gives its likelihood. `fitting/worlds.py` fits the weights by moment matching, so that
imagined hands show each feature as often as true ones do, and win as often.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from rummylab.engine.knowledge import Knowledge
from rummylab.playouts import packing

_CARDS = np.arange(53)
_RANK, _SUIT = _CARDS % 13, _CARDS // 13
_ALIKE = (_RANK[:, None] == _RANK) & (_SUIT[:, None] != _SUIT) & (_SUIT[:, None] < 4) & (_SUIT < 4)
_APART = np.where(_SUIT[:, None] == _SUIT, abs(_RANK[:, None] - _RANK), 9)
#: By card and card: the same, of one rank, next to each other, and one apart.
_LINKS = np.array([_APART == 0, _ALIKE, _APART == 1, _APART == 2], float)
#: With each new discard, the weight of a seat's earlier ones is multiplied by this.
DECAY = 0.85
#: However a seat has played, it may hold any card.
LEAST_LIKELIHOOD = 0.02
#: Shrinkage grows with the number of draws, up to this many.
WELL_GROWN = 8


def _among(mask: int) -> Any:
    return (int(mask) >> _CARDS & 1).astype(float)


def features(game: Any, view: Knowledge) -> tuple[Any, Any]:
    """By seat: each card's features, and the features that say how far its hand has grown."""
    seats, wild = len(view.players), _among(game["wild_mask"])
    threw, draws = np.zeros((seats, 53)), np.zeros(seats)
    for event in view.history:
        draws[event.seat] += event.move.action in ("draw", "buy")
        if event.move.action == "discard":
            threw[event.seat] *= DECAY
            threw[event.seat, event.cards[0]] = 1
    draws += game["late"] // seats
    # A card whose neighbours are in the viewer's hand finds no meld, and is seldom kept.
    blocked = _LINKS[1:] @ (_among(game["held"][view.seat]) * (1 - wild)) * (1 - wild) / 2
    of_cards, of_hands = [], []
    for seat in range(seats):
        known, down = _among(game["known"][seat]) * (1 - wild), view.down[seat]
        passed = _among(game["thrown"][seat]) * (threw[seat] == 0)
        linked = [np.minimum(_LINKS @ (each * (1 - wild)), 1) for each in (threw[seat], passed)]
        linked.append(np.minimum(_LINKS @ known, 1))
        sets, runs = _needs(game, seat, down)
        by_links = np.concatenate(linked) * np.tile([max(sets, runs), sets, runs, runs], 3)[:, None]
        played, values = min(draws[seat] + known.sum(), 6) / 6, game["values"][:53]
        costlier = np.clip(values - game["throwing"][seat] / 10, 0, 5) / 5
        fits = _among(game["fits"])
        natural = [*by_links, played * values / 10, played * costlier, fits * down, fits * played]
        natural += [down * values / 10, played * abs(_RANK - 6) / 6]
        by_wilds = wild * down, wild * played * (not down)
        of_cards.append([*(natural * (1 - wild)), *by_wilds, *(blocked * played)])
        turns, waiting = draws[seat], not down
        by_turns = min(turns, 3), max(turns - 3, 0), turns * (seats > 2)
        of_hands.append([*(each * waiting for each in by_turns), known.sum(), turns * down])
    return np.array(of_cards).transpose(0, 2, 1), np.array(of_hands, float)


def _needs(game: Any, seat: int, down: bool) -> tuple[bool, bool]:
    """Whether the seat is gathering sets, and runs."""
    kinds = game["part_is_run"][seat, : game["parts"][seat]].tolist()
    return (not down and 0 in kinds, not down and 1 in kinds) if kinds else (True, True)


def weigh(game: Any, of_cards: Any, of_hands: Any, likelihood: Any, growth: Any) -> None:
    odds, seats = np.exp(of_cards @ likelihood), len(of_cards)
    # Rounding keeps the last digits of `exp`, which differ between machines, out of the worlds.
    game["likelihood"][:seats] = (
        (odds / odds.max(axis=1, keepdims=True)).clip(LEAST_LIKELIHOOD).round(4)
    )
    # A hand that drew from the last few cards again and again would end with the best of them.
    spare = game["pool_size"] - game["hidden"][:seats].sum()
    game["draws"][:seats] = (of_hands @ growth).clip(0, spare).round(4)


def dealt_evenly(game: Any) -> Any:
    """By seat and card, the chance of holding it if play told nothing."""
    seats, size = game["seats"], game["pool_size"]
    copies, lacks = np.bincount(game["pool"][:size], minlength=53), game["copies"][:seats] == 0
    for copy in range(copies.max()):
        elsewhere = (size - copy - game["hidden"][:seats, None]).clip(0) / (size - copy)
        lacks = lacks * np.where(copy < copies, elsewhere, 1)
    return 1.0 - lacks


def shrinkage_features(game: Any) -> Any:
    """By seat, the features that predict how far the worlds overstate its likeliest cards."""
    seats = game["seats"]
    grown = np.minimum(game["draws"][:seats] / WELL_GROWN, 1) * (game["refills"] == 0)
    share = game["hidden"][:seats] / max(game["pool_size"], 1)
    return np.transpose([grown, grown * _among(game["down"])[:seats], grown * share])


def holdings(game: Any, in_worlds: Any, family: str) -> Any:
    """By seat and card, the chance of holding it, from the share of worlds in which it does.

    Hands that grow from the same few cards end more alike than true ones, so the estimate is
    shrunk towards an even deal.
    """
    shrinkage = (shrinkage_features(game) @ packing.fitted()[f"{family}/shrinkage"]).clip(0, 1)
    return in_worlds + shrinkage[:, None] * (dealt_evenly(game) - in_worlds)


def write(game: Any, view: Knowledge) -> None:
    """Write how often each hidden hand draws, and the likelihood of each card to it."""
    fitted, family = packing.fitted(), packing.family(view.rules)
    weigh(game, *features(game, view), fitted[f"{family}/likelihood"], fitted[f"{family}/growth"])
