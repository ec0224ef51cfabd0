"""The chance of winning the match after a hand, by playing out the score sheet.

The hands still to come are drawn from a sample of whole hands under the same rules. So every
format and house rule has an answer, though not one in which players adapt to the score.
"""

from __future__ import annotations

from typing import Annotated, Any, TypeAlias

import numpy as np

from rummylab.engine.standings import Standings, lowest_total_wins
from rummylab.machine_code import Array, compiled, count_bits, inlined, inner
from rummylab.playouts.state import (
    DOWN,
    ENDING,
    NOBODY,
    RESULT_SIZE,
    SEATS,
    WINNER,
    Ending,
    has,
    numbered,
    splitmix,
)
from rummylab.rules import Rules

TARGET, POINTS, POOL, DEALS, STEPS, OWN_STEPS = numbered(
    "format", "target", "points", "pool", "deals", "steps", "own-steps"
)
#: `goal` is the target or a pool's limit, or else the last step. `sign` is 1 if high totals win.
SHEET = np.dtype(
    [(name, np.int64) for name in ("format", "seats", "goal", "sign", "playing", "hands_left")]
    + [(name, np.int64, SEATS) for name in ("totals", "steps")]
)
Sheet: TypeAlias = Annotated[Any, Array(SHEET, 0)]
ResultRow: TypeAlias = Annotated[Any, Array(np.int32)]
ResultRows: TypeAlias = Annotated[Any, Array(np.int32, 2)]
Chances: TypeAlias = Annotated[Any, Array(np.float64, 2)]
MOST_HANDS = 100


@inner
def _add_hand(sheet: Sheet, result: ResultRow) -> int:
    """Score a hand. If that ends the match, returns a mask of the seats that could have won."""
    if result[ENDING] in (Ending.VOID, Ending.STALLED, Ending.REPLAYED):
        return 0
    were_in, finished = sheet.playing, 0
    sheet.hands_left -= 1
    for seat in range(sheet.seats):
        sheet.totals[seat] += -result[seat] if sheet.format == DEALS else result[seat]
        if sheet.format == DEALS and result[WINNER] != NOBODY:
            sheet.totals[result[WINNER]] += result[seat]
        if sheet.format == POOL and sheet.totals[seat] >= sheet.goal:
            sheet.playing &= ~(1 << seat)
        elif sheet.format == TARGET and sheet.totals[seat] >= sheet.goal:
            finished = were_in
        elif sheet.format == OWN_STEPS:
            sheet.steps[seat] += has(result[DOWN], seat)
            finished |= int(sheet.steps[seat] > sheet.goal) << seat
    over = sheet.hands_left <= 0 or (sheet.format == POOL and count_bits(sheet.playing) < 2)
    return int(finished or (were_in if over else 0))


@inlined
def _seat_a_sample(sheet: Sheet, sample: ResultRow, luck: int, result: ResultRow) -> None:
    """Give a sampled hand to the seats that are still in, with its winner at a random one."""
    seat, source = luck % sheet.seats, max(sample[WINNER], 0)
    while not has(sheet.playing, seat):
        luck = splitmix(luck + 1)
        seat = luck % sheet.seats
    result[ENDING], result[DOWN] = sample[ENDING], 0
    result[WINNER] = NOBODY if sample[WINNER] == NOBODY else seat
    for _ in range(sheet.seats):
        result[seat] = 0
        if has(sheet.playing, seat):
            result[seat] = sample[source]
            result[DOWN] |= has(sample[DOWN], source) << seat
            source = source + 1 if source + 1 < sheet.seats else 0
        seat = seat + 1 if seat + 1 < sheet.seats else 0


# fmt: off
@compiled
def fill_chances(
    start: Sheet, sheet: Sheet, results: ResultRows, samples: ResultRows, hand: ResultRow,
    first: int, stride: int, repeats: int, chances: Chances,
) -> None:
    """For each result, add each seat's share of the wins. A playout's number fixes its luck."""
    sheet.format, sheet.seats, sheet.goal = start.format, start.seats, start.goal
    for row in range(len(results)):
        for repeat in range(repeats):
            sheet.playing, sheet.hands_left = start.playing, start.hands_left
            for seat in range(start.seats):
                sheet.totals[seat], sheet.steps[seat] = start.totals[seat], start.steps[seat]
            finalists = _add_hand(sheet, results[row])
            for count in range(MOST_HANDS):
                if finalists:
                    break
                luck = splitmix(((first + stride * row) << 20) + (repeat << 8) + count)
                _seat_a_sample(sheet, samples[luck % len(samples)], luck >> 12, hand)
                finalists = _add_hand(sheet, hand)
            finalists, best, winners = finalists or sheet.playing, -(1 << 60), 0
            for seat in range(start.seats):
                total = start.sign * sheet.totals[seat]
                if has(finalists, seat) and total >= best:
                    best, winners = total, (winners if total == best else 0) | 1 << seat
            for seat in range(start.seats):
                chances[row, seat] += has(winners, seat) / count_bits(winners) / repeats
# fmt: on


def match_chances(
    rules: Rules,
    before: Standings,
    results: Any,
    sample: Any,
    first: int = 0,
    repeats: int = 4,
    same_luck: bool = False,
) -> Any:
    """For each result of the next hand and each seat, the chance of going on to win the match.

    `sample` is results of whole hands, and `first` the number of the first result's playout. With
    `same_luck`, every result is followed by the same hands. Under Hollywood scoring, the match is
    the first game still open. Nobody is taken to rejoin a pool.
    """
    match, seats = rules.match, len(before.totals)
    if rules.scores_three_games:
        before = next(game for game in before.three_games if not game.over)
    start, sheet = np.zeros(2, SHEET)
    (start["format"],), start["seats"] = numbered("format", match.format), seats
    goals = {"target": match.target + match.pass_target, "pool": match.pool_limit}
    start["goal"] = goals.get(match.format, len(rules.contracts))
    start["sign"] = -1 if lowest_total_wins(rules) else 1
    start["playing"] = sum(1 << seat for seat in range(seats) if before.playing[seat])
    left = {"steps": len(rules.contracts) - before.steps[0] + 1}
    left |= dict.fromkeys(["points", "deals"], match.deals - before.hands_scored)
    start["hands_left"] = left.get(match.format, match.hand_limit - before.hands_dealt)
    start["totals"][:seats], start["steps"][:seats] = before.totals, before.steps
    chances, hand = np.zeros((len(results), seats)), np.zeros(RESULT_SIZE, np.int32)
    results = np.ascontiguousarray(results)
    fill_chances(start, sheet, results, sample, hand, first, int(not same_luck), repeats, chances)
    return chances
