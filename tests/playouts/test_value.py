"""The chance of a match: exact where a hand ends it, and elsewhere near what really happens."""

from random import Random

import numpy as np
import pytest

import rummylab as rl
from rummylab.engine.scoring import Line, Result
from rummylab.engine.standings import Standings
from rummylab.playouts.runner import match_model, stakes_of
from rummylab.playouts.state import DOWN, ENDING, ENDINGS, WINNER
from rummylab.playouts.value import NO_HAND

TABLES = [
    ("gin", {}, 2),
    ("gin", {"hand_limit": 3}, 2),
    ("basic", {"target": 400}, 3),
    ("500", {}, 2),
    ("pool-101", {}, 4),
    ("pool-61", {"rejoin": False}, 3),
    ("indian", {"format": "deals", "deals": 3}, 3),
    ("liverpool", {}, 3),
    ("twelve-step", {}, 2),
]


def sampled_hand(rules, before, rng):
    """A row of the model's own sample, with its seats turned at random among those still in."""
    sample, seats = match_model(rules, len(before.totals)).sample, len(before.totals)
    source, row = sample[rng.randrange(len(sample))], NO_HAND.copy()
    live = rng.sample([seat for seat in range(seats) if before.playing[seat]], sum(before.playing))
    row[ENDING], row[WINNER] = source[ENDING], live[0] if source[WINNER] >= 0 else -1
    for place, seat in enumerate(live):
        theirs = (max(source[WINNER], 0) + place) % seats
        row[seat] = source[theirs]
        row[DOWN] |= (source[DOWN] >> theirs & 1) << seat
    return row


def scored(rules, before, row):
    seats = range(len(before.totals))
    lines = tuple(Line(seat, "", int(row[seat])) for seat in seats)
    winner = None if row[WINNER] < 0 else int(row[WINNER])
    down = tuple(bool(row[DOWN] >> seat & 1) for seat in seats)
    after = before.after(Result(ENDINGS[row[ENDING]], winner, lines, down), rules)
    for seat in after.may_rejoin:
        after = after.after_answer(seat, True)
    return after


@pytest.mark.parametrize(("name", "house", "seats"), TABLES)
def test_chances_come_true_on_the_engines_own_score_sheet(name, house, seats):
    rules, rng, said, came = rl.variant(name, **house), Random(1), [], []
    for _ in range(600):
        standings, chances = Standings.start(seats), []
        while not standings.over:
            row = sampled_hand(rules, standings, rng)
            chances.append(stakes_of(rules, standings).chances(row[None])[0])
            standings = scored(rules, standings, row)
        won = np.isin(range(seats), standings.winners) / len(standings.winners)
        assert chances.pop() == pytest.approx(won)
        said += [each for chance in chances for each in chance]
        came += list(won) * len(chances)
    slope, at_zero = np.polyfit(said, came, 1)
    assert slope == pytest.approx(1, abs=0.2) and abs(at_zero) < 0.1


@pytest.mark.parametrize(("name", "seats", "sign"), [("gin", 2, 1), ("ten-step", 4, -1)])
def test_a_point_is_worth_about_a_point_at_the_start_of_a_match(name, seats, sign):
    rows = np.array([NO_HAND] * 2)
    rows[:, ENDING], rows[:, 0] = ENDINGS.index("out"), (10, 30)
    less, more = stakes_of(rl.variant(name), Standings.start(seats)).values(rows)[:, 0]
    assert sign * (more - less) == pytest.approx(20, rel=0.35)


def test_paying_more_is_never_better_short_of_going_out():
    rows = np.array([NO_HAND] * 60)
    rows[:, [ENDING, WINNER, 2, 3]], rows[:, 0] = (ENDINGS.index("show"), 1, 20, 30), range(60)
    before = Standings.start(4)._replace(totals=(40, 10, 20, 30))
    assert (np.diff(stakes_of(rl.variant("pool-101"), before).values(rows)[:, 0]) < 0).all()


def test_in_points_rummy_the_winner_collects():
    row = NO_HAND.copy()
    row[[0, 1, 2, WINNER, ENDING]] = 20, 0, 55, 1, ENDINGS.index("show")
    stakes = stakes_of(rl.variant("indian"), Standings.start(3))
    assert stakes.values(row[None]).tolist() == [[-20, 75, -55]]


def test_a_lead_counts_in_basic_rummy_though_one_hand_can_win_the_match():
    """Experts who lead by 90 win about three matches in four."""
    before = Standings.start(2)._replace(totals=(90, 0))
    assert 0.65 < stakes_of(rl.variant("basic"), before).chances(NO_HAND[None])[0, 0] < 0.85
