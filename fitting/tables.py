"""The tables that the nets are fitted on: their rules, standings and players."""

from functools import cache

import numpy as np
from filelock import FileLock

import rummylab as rl
from rummylab.engine.match import Match
from rummylab.engine.standings import Standings
from rummylab.playouts import packing
from rummylab.playouts.runner import Runner, in_reach

#: For each family: the rules and table sizes that it trains on. A repeat counts twice.
TABLES = {
    "knock": [("gin", {}, [2])] * 5
    + [("oklahoma", {}, [2])] * 2
    + [("gin", {"format": "points", "game_bonus": 0, "shutout_bonus": 0, "hand_bonus": 0}, [2])],
    "show": [
        ("indian", {}, [2, 2, 3, 4, 6, 6]),
        ("indian", {}, [2, 2, 3, 5, 6, 6]),
        ("indian", {"pool_limit": 101}, [2, 3, 4, 5, 6, 6]),
        ("indian", {"format": "deals", "deals": 2}, [2, 2, 3, 6]),
        ("pool-61", {}, [2, 3, 4, 6]),
        ("pool-101", {}, [3, 4, 4, 5, 6, 6]),
        ("pool-201", {}, [2, 4, 6]),
    ],
    "contracts": [("ten-step", {}, [2, 2, 3, 4, 4, 6]), ("liverpool", {}, [3, 3, 4, 6])] * 2
    + [("shanghai", {}, [3, 4])],
    "no buying": [("twelve-step", {}, [2, 2, 2, 3, 4, 6])],
    "points": [("500", {}, [2, 2, 2, 3, 4, 6])],
    "race": [("basic", {}, [2, 2, 2, 3, 4, 6])] * 4 + [("kalooki", {}, [2, 3, 4])],
}
#: A style lasts for the whole hand, or for up to so many turns each, and then experts play on.
TURNS_IN_STYLE = 12


@cache
def rules_of(family, number):
    name, house, _ = TABLES[family][number]
    return rl.variant(name, **house)


def random_standings(rules, seats, rng):
    start, match = Standings.start(seats), rules.match
    if rules.contracts:
        step = int(rng.integers(1, len(rules.contracts) + 1))
        lag = rng.integers(0, 3, seats) if match.format == "own-steps" else np.zeros(seats, int)
        totals = np.rint(rng.normal(60 * step, 50 * (step - 1) ** 0.5, seats)).astype(int)
        steps = np.maximum(step - lag, 1)
        return start._replace(steps=tuple(steps.tolist()), totals=tuple(totals.tolist()))
    if match.format == "deals" and rng.random() < 0.5:
        chips = -rng.choice([10, 20, 40, 60, 80], seats)
        chips[rng.integers(seats)] -= chips.sum()
        return start._replace(totals=tuple(chips.tolist()), hands_dealt=1, hands_scored=1)
    first_hands = 0.5 if packing.family(rules) == "race" else 0.15  # its matches are short
    if match.format not in ("target", "pool") or rng.random() < first_hands:
        return start
    goal = match.target if match.format == "target" else match.pool_limit
    # The score matters most near the goal, so a seat is put there more often than play would.
    lowest = np.where(rng.random(seats) < 0.15, goal * 4 // 5, 0)
    return start._replace(totals=tuple(rng.integers(lowest, goal).tolist()))


def random_table(family, rng):
    number = rng.integers(len(TABLES[family]))
    rules = rules_of(family, number)
    return rules, random_standings(rules, int(rng.choice(TABLES[family][number][2])), rng)


def random_styles(family, seats, rng):
    """Fields of a playout that seat players who are not experts, at about half of the tables."""
    some = int(rng.integers(1, 2**seats))
    one_side = some if some < 2**seats - 1 else some - (1 << int(rng.integers(seats)))
    for_a_while = {"longest_in_style": TURNS_IN_STYLE * seats}
    careless = {"random": some, "slip_chance": rng.choice([0.2, 0.5, 1.0])}
    if family == "show":
        # Against weak players it would learn to play on with hands that an analysis, which
        # supposes experts, must drop. `weak_position` brings it their positions instead.
        return {}
    choices = [(0.5, {}), (0.2, for_a_while | careless | {"stubborn": some})]
    choices += [(0.05, {"random": one_side, "slip_chance": 0.15})]
    if family == "knock":
        # Against itself alone it learns to wait for gin, and loses to a player who knocks at once.
        choices += [(0.45, {"simple": one_side}), (0.05, {"hasty": one_side})]
        choices += [(0.03, {"stubborn": one_side}), (0.05, for_a_while | {"stubborn": 3})]
    weights, styles = zip(*choices, strict=True)
    return styles[rng.choice(len(styles), p=np.divide(weights, sum(weights)))]


@cache
def results_among(rules, styles):
    runner = Runner.new_deals(rules, Standings.start(2), 0)
    game = runner.load()
    for name, value in styles:
        game[name] = value
    return runner.play_loaded(0, 1000)[:, 0, :2]


def standings_among(rules, styles, rng):
    """A score that these two players came to, since it tells how each of them plays."""
    points = rng.choice(results_among(rules, tuple(styles.items())), 20)
    totals, won = np.cumsum([points, points > 0], axis=1)
    hand = rng.choice(np.flatnonzero(np.append(totals.max(axis=1) < rules.match.target, True)))
    totals, won = (tuple(each[hand].tolist()) if hand < 20 else (0, 0) for each in (totals, won))
    return Standings.start(2)._replace(totals=totals, hands_won=won)


def weak_position(rules, before, rng):
    """A view from a hand in which nobody drops or knocks, and some play carelessly."""
    seats = len(before.totals)
    while True:
        runner = Runner.new_deals(rules, before, int(rng.integers(2**40)))
        game = runner.load()
        game["stubborn"], game["random"] = 2**seats - 1, rng.integers(2**seats)
        game["slip_chance"] = rng.choice([0, 0.2, 0.5, 1.0])
        game["turn_limit"] = seats + rng.integers(seats * rng.choice([4, 12, 40]))
        _, match = Runner(rules, runner.task, runner.key, ()).replayed(0, before)
        if match:
            back = min(rng.integers(1, 2 * seats), len(match.hand.events))
            hand = Match.resume(match.record, 1, -int(back)).hand
            view = hand.view(hand.pending[0][1])
            if view.decision in ("draw", "play") and in_reach(view):
                return view


def save(family, **arrays):
    """Several families may be fitted at once."""
    with FileLock(packing.FITTED.with_name(".fitted.lock")):
        packing.fitted.cache_clear()
        named = {f"{family}/{name}": array for name, array in arrays.items()}
        unfinished = packing.FITTED.with_name(".unfinished.npz")
        np.savez_compressed(unfinished, **packing.fitted() | named)
        unfinished.replace(packing.FITTED)
        packing.fitted.cache_clear()
