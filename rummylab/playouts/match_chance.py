"""The chance of winning a match from its standings.

It is exact where a result ends the match. Elsewhere it is a multinomial logistic regression on the
standings, fitted to simulated score sheets under the same rules. So it is smooth, and every format
and house rule has one, though its players do not adapt to the score.
"""

from __future__ import annotations

from math import exp, log, sqrt
from typing import Annotated, Any, TypeAlias

import numpy as np

from rummylab.engine.standings import Standings, lowest_total_wins
from rummylab.machine_code import Array, Numbers, compiled, count_bits, inlined, inner
from rummylab.playouts.state import (
    DOWN,
    ENDING,
    NOBODY,
    RESULT_SIZE,
    SEATS,
    WINNER,
    Ending,
    has,
    nth_bit,
    numbered,
    splitmix,
)
from rummylab.rules import Rules

TARGET, POINTS, POOL, DEALS, STEPS, OWN_STEPS = numbered(
    "format", "target", "points", "pool", "deals", "steps", "own-steps"
)
#: How many features describe a seat's standing.
TERMS = 6
#: The fit: so many matches of at most so many hands, and about so many standings from each.
MATCHES, MOST_HANDS, FROM_EACH = 1500, 200, 5

# `goal` is the target, a pool's limit or the last step. `sign` is 1 if high totals win.
# `playing` and `may_rejoin` are masks of seats. `to_score` and `to_deal` count the hands left.
_NUMBERS = "format seats goal sign rejoin_limit playing may_rejoin to_score to_deal"
SHEET = np.dtype(
    [(name, np.int64) for name in _NUMBERS.split()]
    + [(name, np.int64, SEATS) for name in ("totals", "steps")]
    + [("spread", np.float64), ("weights", np.float64, TERMS), ("terms", np.float64, TERMS)]
)
Sheet: TypeAlias = Annotated[Any, Array(SHEET, 0)]
ResultRow: TypeAlias = Annotated[Any, Array(np.int32)]
ResultRows: TypeAlias = Annotated[Any, Array(np.int32, 2)]
Chances: TypeAlias = Annotated[Any, Array(np.float64, 2)]
Terms: TypeAlias = Annotated[Any, Array(np.float64, 3)]


@inner
def _go_back(start: Sheet, sheet: Sheet) -> None:
    sheet.playing, sheet.may_rejoin = start.playing, start.may_rejoin
    sheet.to_score, sheet.to_deal = start.to_score, start.to_deal
    for seat in range(start.seats):
        sheet.totals[seat], sheet.steps[seat] = start.totals[seat], start.steps[seat]


@inner
def _leaders(sheet: Sheet, among: int) -> int:
    best, leaders = -(1 << 60), 0
    for seat in range(sheet.seats):
        rank = (sheet.steps[seat] << 32) + sheet.sign * sheet.totals[seat]
        if has(among, seat) and rank >= best:
            best, leaders = rank, (leaders if rank == best else 0) | 1 << seat
    return leaders


@inner
def _add_hand(sheet: Sheet, result: ResultRow) -> int:
    """As `Standings.after`, and everyone rejoins who may. Returns a mask of the match's winners."""
    were_in, finished = sheet.playing, 0
    sheet.to_deal -= 1
    if result[ENDING] in (Ending.VOID, Ending.STALLED, Ending.REPLAYED):
        return 0 if sheet.to_deal > 0 else _leaders(sheet, were_in)
    sheet.to_score -= 1
    highest = 0
    for seat in range(sheet.seats):
        sheet.totals[seat] += -result[seat] if sheet.format == DEALS else result[seat]
        if sheet.format == DEALS and result[WINNER] != NOBODY:
            sheet.totals[result[WINNER]] += result[seat]
        if sheet.format == POOL and sheet.totals[seat] >= sheet.goal:
            sheet.playing &= ~(1 << seat)
        elif sheet.format == POOL:
            highest = max(highest, sheet.totals[seat])
        elif sheet.format == TARGET and sheet.totals[seat] >= sheet.goal:
            finished = were_in
        elif sheet.format == OWN_STEPS:
            sheet.steps[seat] += has(result[DOWN], seat)
            finished |= int(sheet.steps[seat] > sheet.goal) << seat
    if finished or count_bits(sheet.playing) < 2:
        return _leaders(sheet, finished or were_in)
    if min(sheet.to_score, sheet.to_deal) <= 0:
        return _leaders(sheet, sheet.playing)
    back = were_in & ~sheet.playing & sheet.may_rejoin if highest <= sheet.rejoin_limit else 0
    for seat in range(sheet.seats):
        sheet.totals[seat] = highest + 1 if has(back, seat) else sheet.totals[seat]
    sheet.playing |= back
    sheet.may_rejoin &= ~back
    return 0


@inner
def _describe(sheet: Sheet, seat: int) -> None:
    """A seat's standing, as terms of which more is better.

    A total is a random walk, so a lead counts against the root of the hands that are left, and
    the root of the distance to a goal has the same variance all the way.
    """
    terms, left = sheet.terms, min(sheet.to_score, sheet.to_deal)
    total, highest, behind = sheet.totals[seat], 0, 0.0
    for other in range(sheet.seats):
        if other != seat and has(sheet.playing, other):
            highest = max(highest, sheet.totals[other])
        if sheet.format == OWN_STEPS:
            left = min(left, sheet.goal + 1 - sheet.steps[other])
    could_rejoin = has(sheet.may_rejoin, seat) and count_bits(sheet.playing) > 2
    if could_rejoin and total > highest:
        # It would come back level with the worst of the others, so the rest counts only in part.
        total, behind = highest, (total - highest) / sheet.spread
    distance, nearer_is_better = 1.0, -1.0 if sheet.format == POOL else 1.0
    if sheet.format in (TARGET, POOL):
        distance = max(sheet.goal - total, 0) / sheet.spread + 0.5
    elif sheet.format == OWN_STEPS:
        distance = sheet.goal + 0.5 - sheet.steps[seat]
    terms[0] = sheet.sign * total / sheet.spread / sqrt(max(left, 1))
    terms[1] = -nearer_is_better * sqrt(distance)
    terms[2] = -nearer_is_better * log(distance)
    terms[3] = -nearer_is_better * distance
    terms[4], terms[5] = -behind / (1 + behind), could_rejoin


@compiled
def fill_chances(start: Sheet, sheet: Sheet, results: ResultRows, chances: Chances) -> None:
    for row in range(len(results)):
        _go_back(start, sheet)
        winners, strongest, total = _add_hand(sheet, results[row]), -1e18, 0.0
        for seat in range(sheet.seats):
            strength = 0.0 if has(winners or sheet.playing, seat) else -1e18
            if not winners and not strength:
                _describe(sheet, seat)
                for term in range(TERMS):
                    strength += sheet.weights[term] * sheet.terms[term]
            chances[row, seat], strongest = strength, max(strongest, strength)
        for seat in range(sheet.seats):
            chances[row, seat] = exp(chances[row, seat] - strongest)
            total += chances[row, seat]
        for seat in range(sheet.seats):
            chances[row, seat] /= total


@inlined
def _seat_a_sample(sheet: Sheet, sample: ResultRow, seat: int, result: ResultRow) -> None:
    """Give a sampled hand to the seats that are still in, with its winner at this one."""
    source = max(sample[WINNER], 0)
    result[ENDING], result[DOWN] = sample[ENDING], 0
    result[WINNER] = NOBODY if sample[WINNER] == NOBODY else seat
    for _ in range(sheet.seats):
        result[seat] = 0
        if has(sheet.playing, seat):
            result[seat] = sample[source]
            result[DOWN] |= has(sample[DOWN], source) << seat
            source = source + 1 if source + 1 < sheet.seats else 0
        seat = seat + 1 if seat + 1 < sheet.seats else 0


@compiled
def seat_in_turn(sheet: Sheet, samples: ResultRows, results: ResultRows) -> None:
    """Each sampled hand once for each seat that is in, which wins it."""
    for row in range(len(results)):
        sample = samples[row // count_bits(sheet.playing) % len(samples)]
        _seat_a_sample(sheet, sample, nth_bit(sheet.playing, row), results[row])


@inner
def _of_its_step(sheet: Sheet, number: int) -> int:
    """The sample runs through the steps again and again. A later step's hands swing more."""
    step = sheet.goal - sheet.to_score if sheet.format == STEPS else 0
    for seat in range(sheet.seats if sheet.format == OWN_STEPS else 0):
        step = max(step, sheet.steps[seat] - 1)
    return int(number * sheet.goal + step) if sheet.format in (STEPS, OWN_STEPS) else number


# fmt: off
@compiled
def _simulate(
    start: Sheet, sheet: Sheet, samples: ResultRows, hand: ResultRow, every: int,
    terms: Terms, playing: Numbers, winners: Numbers,
) -> int:
    """Play matches of sampled hands, noting one standing in `every`. Returns how many it noted."""
    row = 0
    for match in range(MATCHES):
        _go_back(start, sheet)
        first, won = row, 0
        for count in range(MOST_HANDS):
            luck = splitmix(match << 16 | count)
            seat = nth_bit(sheet.playing, luck >> 16)
            _seat_a_sample(sheet, samples[_of_its_step(sheet, luck) % len(samples)], seat, hand)
            won = _add_hand(sheet, hand)
            if won:
                break
            if (match + count) % every == 0 and row < len(terms):
                for seat in range(sheet.seats):
                    _describe(sheet, seat)
                    for term in range(TERMS):
                        terms[row, seat, term] = sheet.terms[term]
                playing[row] = sheet.playing
                row += 1
        for noted in range(first, row):
            winners[noted] = won or _leaders(sheet, sheet.playing)
    return row
# fmt: on


def sheets_of(rules: Rules, before: Standings, spread: float, weights: Any) -> Any:
    """Two copies: the standings, and one to score on. Hollywood's is the first game still open."""
    match, seats = rules.match, len(before.totals)
    to_deal = match.hand_limit - before.hands_dealt
    if rules.scores_three_games:
        before = next(game for game in before.three_games if not game.over)
    goals = {"target": match.target + match.pass_target, "pool": match.pool_limit}
    left = {"steps": len(rules.contracts) - before.steps[0] + 1}
    left |= dict.fromkeys(["points", "deals"], match.deals - before.hands_scored)
    came_back = {rejoin.seat for rejoin in before.rejoins}
    padding = (0,) * (SEATS - seats)
    # fmt: off
    fields = (
        *numbered("format", match.format), seats, goals.get(match.format, len(rules.contracts)),
        -1 if lowest_total_wins(rules) else 1, rules.rejoin_limit,
        sum(1 << seat for seat in range(seats) if before.playing[seat]),
        sum(1 << seat for seat in range(seats) if match.rejoin and seat not in came_back),
        left.get(match.format, to_deal), to_deal,
        before.totals + padding, before.steps + padding, spread, weights, 0,
    )
    # fmt: on
    return np.array([fields] * 2, SHEET)


def _logistic_regression(terms: Any, playing: Any, won: Any) -> Any:
    """By Newton's method. A term whose weight falls below zero is left out, so more never hurts."""
    used, weights = terms.any(axis=(0, 1)), np.zeros(TERMS)
    for _ in range(30 if used.any() else 0):
        x = terms[:, :, used]
        strengths = np.where(playing, x @ weights[used], -np.inf)
        chances = np.exp(strengths - strengths.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        x = (x - chances[:, None] @ x).reshape(chances.size, -1)
        # The ridge settles terms that say nearly the same thing.
        gradient = (won - chances).ravel() @ x - weights[used]
        step = np.linalg.solve(x.T @ (x * chances.reshape(-1, 1)) + np.eye(used.sum()), gradient)
        weights[used] += step
        if abs(step).max(initial=0) < 0.02:
            if weights.min() >= 0:
                break
            worst = weights.argmin()
            used[worst], weights[worst] = False, 0
    return weights.clip(0).round(3)  # the same on every machine


def fitted_weights(rules: Rules, seats: int, spread: float, sample: Any) -> Any:
    """From matches made of a `sample` of results, whose points have this `spread`."""
    start = sheets_of(rules, Standings.start(seats), spread, 0)
    size = 2 * MATCHES * FROM_EACH
    terms, masks = np.empty((size, seats, TERMS)), np.empty((2, size), np.int64)
    for every in 1, 2, 4, 8, 16, 32:
        hand = np.zeros(RESULT_SIZE, np.int32)
        count = _simulate(start[0], start[1], sample, hand, every, terms, masks[0], masks[1])
        if count < size:
            break
    playing, won = masks[:, :count, None] >> np.arange(seats) & 1
    return _logistic_regression(terms[:count], playing, won / won.sum(axis=1, keepdims=True))
