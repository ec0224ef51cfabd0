"""What the cards gave, as in GNU Backgammon.

The luck of a deal or a draw is the value of the position that it brought, less the mean value of
the positions that it could have brought. All are valued in the same way, and the real outcome is
one of the possible ones. So luck averages zero, however rough the values are.

That needs the true stock. A followed hand lacks it, and the unseen cards will not do, since the
others hold the better of those. So only its deal is measured.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil, nan
from random import Random
from typing import Any, NamedTuple

import numpy as np

from rummylab.analysis.play_out import Playouts
from rummylab.bots import expert
from rummylab.cards import Cards
from rummylab.engine import Event, Match, Move, Record, View
from rummylab.engine.hidden.imagining import imagine, unknowns
from rummylab.engine.position import deal, left_of
from rummylab.long_work.threads import thread_count
from rummylab.playouts import packing
from rummylab.playouts.value import leads

#: A real outcome is set beside so many others, and each pair gets so many playouts.
OTHER_OUTCOMES, FOR_A_DRAW, FOR_A_DEAL = 12, 4, 16
#: A figure is damped as if so many more playouts had shown nothing, so that a few count for little.
DAMPING = 16
#: Before any hand is seen, players are taken to score half of their luck. That counts as 5 hands.
USUAL_SHARE, AS_HANDS = 0.5, 5
#: The engine is hundreds of times slower than a compiled playout, so it gets this share of them.
THROUGH_THE_ENGINE = 1 / 16


class HandLuck(NamedTuple):
    """In points of the seat's lead. A part that cannot be known is NaN."""

    deal: float
    draws: float
    others: float  # from the other seats' deals, and from the draws of a sole opponent


def luck_in(record: Record, hand: int, seat: int) -> HandLuck:
    """The luck of `seat` in this `hand` of a match, from 1."""
    played, match = record.hands[hand - 1], Match.resume(record, hand, 0)
    events = list(played.events)
    if events and events[0].move.action == "cut":
        cut = events.pop(0)
        match.replay(cut.move, cut.luck)
    view = match.hand.view(seat)
    rng = dice_for(view, "luck")
    if record.known_seat is not None:
        # In a whole match with this view, a cut that nobody counted has a size.
        return HandLuck(_of_own_deal(imagine(view, 0).hand.view(seat), rng), nan, nan)

    dealt = draws = others = 0.0
    if played.position.phase == "deal":  # else it was set up in mid-hand
        dealt = _of_own_deal(view, rng)
        others = _beside(match, _other_hands(match, seat, rng), view, seat, FOR_A_DEAL, rng)
    for event in events:
        before = match.copy()
        match.replay(event.move, event.luck)
        if not _is_chance(event, match):
            continue
        if event.seat == seat:
            draws += _of_draw(before, match, event, seat, rng)
        elif sum(played.before.playing) == 2:  # with more, their draws add more noise than news
            others += _of_draw(before, match, event, seat, rng)
    return HandLuck(dealt, draws, others)


def share_scored(lucks: Any, results: Any) -> float:
    """How much of their luck these players turn into points, from its slope over their hands.

    The values are for experts, and weaker players make less of the same cards. Taking all of their
    luck off would overshoot, and leave the result noisier than it was.
    """
    if len(lucks) < 2 or not np.var(lucks):
        return USUAL_SHARE
    slope, seen = (
        np.clip(np.cov(lucks, results)[0, 1] / np.var(lucks, ddof=1), 0, 1),
        len(lucks) - 1,
    )
    return float((seen * slope + AS_HANDS * USUAL_SHARE) / (seen + AS_HANDS))


def _of_own_deal(view: View, rng: Random) -> float:
    def played(dealt: View, count: int) -> Any:
        return lead_of(by_experts(dealt, [None], count, rng), view.seat, view)

    usual = np.mean([played(other, FOR_A_DEAL) for other in _other_deals(view, rng)])
    return _steadied(played(view, OTHER_OUTCOMES * FOR_A_DEAL) - usual)


def _of_draw(before: Match, after: Match, event: Event, seat: int, rng: Random) -> float:
    onlooker = after.hand.view(left_of(event.seat, after.hand.playing)[0])
    return _beside(after, _other_draws(before, event, rng), onlooker, seat, FOR_A_DRAW, rng)


def _beside(
    real: Match, others: Iterator[Match], view: View, seat: int, count: int, rng: Random
) -> float:
    """How much better the `real` cards are for `seat`. `view` cannot tell them from the others."""
    pairs = [(real, other) for other in islice(others, OTHER_OUTCOMES)]
    ahead = lead_of(with_true_cards(view, pairs, count, rng), seat, view)
    return _steadied(ahead[:, 0] - ahead[:, 1])


def _steadied(gains: Sequence[float]) -> float:
    return float(np.sum(gains)) / (len(gains) + DAMPING)


def _is_chance(event: Event, after: Match) -> bool:
    """Whether cards came from a stock that was shuffled at the deal."""
    if event.move.action not in ("draw", "buy") or after.hand.result or after.hand.refills:
        return False
    return not unknowns(after.hand.view(event.seat)).buried


def _other_draws(before: Match, event: Event, rng: Random) -> Iterator[Match]:
    """Only the cards drawn change places, so that the playouts have nearly the same luck."""
    while True:
        world = before.copy()
        stock = world.hand.stock
        for place in range(1, min(len(event.cards), len(stock)) + 1):
            other = rng.randint(place, len(stock))
            stock[-place], stock[-other] = stock[-other], stock[-place]
        world.play(event.move)
        yield world


def _other_hands(match: Match, seat: int, rng: Random) -> Iterator[Match]:
    """The seat keeps its cards, and the rest are dealt again."""
    others = [other for other in range(len(match.players)) if other != seat]
    hidden = [*match.hand.stock, *(card for other in others for card in match.hand.hands[other])]
    while True:
        world, cards = match.copy(), iter(rng.sample(hidden, len(hidden)))
        for other in others:
            world.hand.hands[other] = Cards(islice(cards, len(world.hand.hands[other])))
        world.hand.stock[:] = cards
        yield world


def _other_deals(view: View, rng: Random) -> Iterator[View]:
    rules, before, standing_cut, position = view.start[:4]
    seats = len(view.players)
    pack = rules.pack(seats, view.packs - rules.packs(seats))
    for _ in range(OTHER_OUTCOMES):
        world = Match(rules, view.players, rng.getrandbits(48), start=before)
        world.begin(deal(rules, before, position.dealer, rng.sample(pack, len(pack))), standing_cut)
        for cut in view.history:
            world.replay(cut.move, cut.outcome.lifted)
        yield world.hand.view(view.seat)


def lead_of(points: Any, seat: int, view: View) -> Any:
    """From `points`, whose last axis goes by seat. `view` is any view of the hand."""
    return leads(view.start.rules, view.start.before.playing, points)[..., seat]


def by_experts(view: View, moves: Sequence[Move | None], count: int, rng: Random) -> Any:
    """The results of so many playouts on worlds of their own, by playout and move."""
    hands = Playouts(view, [expert] * len(view.players), rng.getrandbits(48))
    count = count if hands.compiled else ceil(count * THROUGH_THE_ENGINE)
    return np.concatenate(list(hands.blocks(range(count), moves, thread_count(-1))))


def with_true_cards(view: View, pairs: Sequence[Sequence[Match]], count: int, rng: Random) -> Any:
    """The points of so many playouts of each pair of matches that `view` fits, by playout and side.

    The hands are the true ones, and only the stock is shuffled, alike for the two of a pair.
    """
    hands = Playouts(view, [expert] * len(view.players), rng.getrandbits(48))
    if not (runner := hands.runner):
        few = pairs[: ceil(len(pairs) * count * THROUGH_THE_ENGINE)]
        seeded = ((pair, rng.getrandbits(48)) for pair in few)
        return np.array([[_played_on(match, seed) for match in pair] for pair, seed in seeded])

    def played(match: Match, first: int) -> Any:
        packing.write_true_cards(runner.load(), match.hand)
        return runner.play_loaded(first, count)

    blocks = ([played(match, n * count) for match in pair] for n, pair in enumerate(pairs))
    return np.concatenate([np.concatenate(block, axis=1) for block in blocks])


def _played_on(match: Match, seed: int) -> tuple[int, ...]:
    world = match.copy()
    hand = world.hand
    Random(seed).shuffle(hand.stock)
    while not hand.result:
        world.play(expert(hand.view(hand.pending[0][1])))
    return hand.result.points


def dice_for(view: View, use: str) -> Random:
    """The same for the same view, so a log gets the same report every time."""
    return Random(f"{use}/{view.dice}/{view.hand_number}/{view.turn}/{sorted(view.hand)}")
