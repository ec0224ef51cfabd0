"""What a seat's play tells of its hidden cards, for `worlds.py`.

It is a log-linear model. Each card has features, such as "they threw one of its rank", and their
weighted sum gives its likelihood. `fitting/worlds.py` fits the weights for each style by moment
matching, so that imagined hands show each feature as often as true ones do, and fare as well. It
does so with all, some or none of the past remembered.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from rummylab.cards import Card
from rummylab.engine.knowledge import Knowledge
from rummylab.playouts import packing
from rummylab.playouts.state import BURIED, LARGE_WIN, SMALL_WIN
from rummylab.playouts.worlds import MOST_DRAWS

#: The weights of the last are all zero, since a random player's moves tell nothing.
STYLES = ("expert", "simple", "hasty", "stubborn", "casual", "random")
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
    seats, position = len(view.players), view.start.position
    throws, turns = [list(cards) for cards in position.threw or [()] * seats], np.zeros(seats)
    for event in view.history:
        turns[event.seat] += event.move.action in ("draw", "buy")
        throws[event.seat] += event.cards[:1] if event.move.action == "discard" else ()
    turns += packing.turns_before(view)
    of_cards = [_of_cards(game, view, seat, throws[seat], turns[seat]) for seat in range(seats)]
    of_hands = [_of_hand(game, view, seat, turns[seat]) for seat in range(seats)]
    return np.array(of_cards).transpose(0, 2, 1), np.array(of_hands, float)


def _of_cards(game: Any, view: Knowledge, seat: int, throws: list[Card], turns: float) -> Any:
    wild, values, fits = _among(game["wild_mask"]), game["values"][:53] / 10, _among(game["fits"])
    threw, known, down = np.zeros(53), _among(game["known"][seat]) * (1 - wild), view.down[seat]
    threw[throws] = DECAY ** np.arange(len(throws))[::-1]
    passed = _among(game["thrown"][seat]) * (threw == 0)
    sets, runs = _needs(game, seat, down)
    links = np.minimum([_LINKS @ (each * (1 - wild)) for each in (threw, passed, known)], 1)
    links *= np.array([max(sets, runs), sets, runs, runs])[:, None]
    played, vague = min(turns + known.sum(), 6) / 6, min(_buried_each(view), 6) / 6
    above_usual = np.clip(values - game["throwing"][seat] / 100, 0, 0.5) * 2
    above_lowest = values > game["lowest_thrown"][seat] / 10
    # A card whose neighbours are in the viewer's hand finds no meld, and is seldom kept.
    blocked = _LINKS[1:] @ (_among(game["held"][view.seat]) * (1 - wild)) / 2
    natural = [*links.reshape(-1, 53), played * above_usual, played * above_lowest, down * values]
    natural += [fits * down, fits * played, played * values, played * abs(_RANK - 6) / 6]
    natural += [vague * values, *(blocked * played), *(blocked * vague)]
    natural += [share * _melding(game, view.seat) for share in (played, vague)]
    # Wild cards are not thrown, so the unseen cards grow rich in them as the discards mount.
    gathering = np.array([1, min(len(view.discards) / view.packs / 13, 2), _crowd(view)]) * played
    of_wilds = down, *(gathering * (not down)), vague, not view.playing[seat], turns > 0
    return [*(natural * (1 - wild)), *np.outer(of_wilds, wild)]


def _of_hand(game: Any, view: Knowledge, seat: int, turns: float) -> list[Any]:
    stages, down = np.diff(np.minimum(turns, [0, 3, 7, 15, 40])), view.down[seat]
    pick_ups = min(int(game["known"][seat] & ~game["wild_mask"]).bit_count(), 4)
    extra = max(view.counts[seat] - game["hand_size"], 0)  # bought, or taken from the fan
    throwing_low = (
        (80 - game["throwing"][seat]) / 20,
        (10 - game["lowest_thrown"][seat]) / 5,
        min(game["patience"][seat], 9) / 3,
    )
    # Where a larger win would add little, a player does not wait with a good hand.
    gains = min(game["stakes"][seat, LARGE_WIN] - game["stakes"][seat, SMALL_WIN], 2) - 1
    waiting = [*stages, *(stages[:3] * _crowd(view)), *(stages[:3] * gains / 2), turns > 0]
    waiting += [min(turns, 7) * (len(view.players) > 2), extra, game["early_size"] > 0]
    seen = [
        *np.multiply([*waiting, *throwing_low], not down),
        down,
        down * min(turns, 15),
        pick_ups,
    ]
    old, position = packing.turns_before(view)[seat], view.start.position
    forgotten = max(old - len(position.threw[seat] if position.threw else ()), 0)
    # That no pick-up is named may mean that there was none. It does if the rest is told.
    gaps = (not any(position.threw)) + (position.turns is None)
    untold = 0 if any(position.picked_up) else gaps / 2
    # A player whose own hand is good has had more turns, or has had cause not to knock.
    own = _among(game["held"][view.seat])
    melded = own @ _melding(game, view.seat) / max(own.sum(), 1)
    buried = _buried_each(view)
    vague = [forgotten, forgotten > 0, min(buried, 3), buried, *(untold * stages)]
    vague += [buried * pick_ups / 2, buried * (len(view.players) > 2), untold * melded * stages[1]]
    vague += [share * melded**power for share in (forgotten > 0, untold) for power in (1, 2)]
    vague += [*(stages * (buried > 0)), *(stages * untold * (len(view.players) > 2))]
    gathers = not (down and view.rules.contracts)  # once a contract is down, the rest is shed
    return [*seen, *np.multiply([*seen, *np.multiply(vague, gathers)], old > 0)]


def _melding(game: Any, seat: int) -> Any:
    """By card, whether it is in a meld with two that the seat holds, roughly."""
    _, alike, beside, near = _LINKS @ _among(game["held"][seat])
    return np.maximum(alike, beside + near * (beside > 0)) > 1


def _crowd(view: Knowledge) -> float:
    """0 with two players still in, and up to 1.5 with more."""
    return min(sum(view.playing) - 2, 3) / 2


def _buried_each(view: Knowledge) -> float:
    return len(view.start.position.buried) / sum(view.playing)


def buried_features(game: Any) -> Any:
    """By card, what bears on its having been thrown, left lying and forgotten."""
    wild, wanted = _among(game["wild_mask"]), _melding(game, game["viewer"])
    return np.transpose([(1 - wild) * game["values"][:53] / 10, _among(game["fits"]), wild, wanted])


def _needs(game: Any, seat: int, down: bool) -> tuple[bool, bool]:
    """Whether the seat is gathering sets, and runs."""
    kinds = game["part_is_run"][seat, : game["parts"][seat]].tolist()
    return (not down and 0 in kinds, not down and 1 in kinds) if kinds else (True, True)


def styles_in(game: Any) -> list[int]:
    """By seat, the place of its style in STYLES."""
    masks = [game[style] for style in STYLES[1:]]
    return [sum(n * (m >> s & 1) for n, m in enumerate(masks, 1)) for s in range(game["seats"])]


def _likelihood(log_odds: Any) -> Any:
    odds = np.exp(log_odds - log_odds.max(axis=-1, keepdims=True))
    # Rounding keeps the last digits of `exp`, which differ between machines, out of the worlds.
    return odds.clip(LEAST_LIKELIHOOD).round(4)


def weigh(game: Any, of_cards: Any, of_hands: Any, likelihood: Any, growth: Any) -> None:
    """The weights have a row for each style."""
    styles, seats = styles_in(game), len(of_cards)
    game["likelihood"][:seats] = _likelihood((of_cards @ likelihood[styles, :, None])[..., 0])
    game["draws"][:seats] = (of_hands * growth[styles]).sum(axis=1).clip(0, MOST_DRAWS).round(4)


def weigh_buried(game: Any, of_cards: Any, weights: Any) -> None:
    game["likelihood"][BURIED] = _likelihood(of_cards @ weights)


def dealt_evenly(game: Any) -> Any:
    """By seat and card, the chance of holding it if play told nothing."""
    seats, size = game["seats"], game["pool_size"]
    copies, lacks = np.bincount(game["pool"][:size], minlength=53), game["copies"][:seats] == 0
    for copy in range(copies.max()):
        elsewhere = (size - copy - game["hidden"][:seats, None]).clip(0) / (size - copy)
        lacks = lacks * np.where(copy < copies, elsewhere, 1)
    return 1.0 - lacks


def shrinkage_features(game: Any, in_worlds: Any) -> Any:
    """By seat and card, the features that predict how far the worlds overstate its chance."""
    seats = game["seats"]
    grown = np.minimum(game["draws"][:seats] / WELL_GROWN, 1)
    share = game["hidden"][:seats] / max(game["pool_size"], 1)
    by_seat = np.array([grown, grown * _among(game["down"])[:seats], grown * share])
    known = np.array([_among(mask & ~game["wild_mask"]) for mask in game["known"][:seats]])
    by_pick_ups = np.minimum(known @ _LINKS, 1)
    by_card = [*np.repeat(by_seat[..., None], 53, axis=2), *by_pick_ups]
    above_even = (in_worlds - dealt_evenly(game)).clip(0)
    by_card += [above_even, np.tile(_among(game["wild_mask"]), (seats, 1))]
    return np.dstack(by_card) * (game["early_size"] == 0)


def holdings(game: Any, in_worlds: Any, family: str) -> Any:
    """By seat and card, the chance of holding it, from the share of worlds in which it does.

    Hands that grow from the same few cards end more alike than true ones, so the estimate is
    shrunk towards an even deal.
    """
    weights = packing.fitted()[f"{family}/shrinkage"]
    shrinkage = (shrinkage_features(game, in_worlds) @ weights).clip(0, 1)
    chances = in_worlds + shrinkage * (dealt_evenly(game) - in_worlds)
    # A hand keeps its size, so what was taken off goes back on the cards that are in doubt.
    doubt, lost = chances * (1 - chances), (in_worlds - chances).sum(axis=1, keepdims=True)
    return chances + lost * doubt / doubt.sum(axis=1, keepdims=True).clip(1e-9)


def write(game: Any, view: Knowledge) -> None:
    """Write how often each hidden hand draws, and the likelihood of each card to it."""
    fitted, family = packing.fitted(), packing.family(view.rules)
    weigh(game, *features(game, view), fitted[f"{family}/likelihood"], fitted[f"{family}/growth"])
    if view.start.position.buried:
        weigh_buried(game, buried_features(game), fitted[f"{family}/buried"])
