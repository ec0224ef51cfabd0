"""Train the expert's nets by self-play: python fitting/policy.py FAMILY STEPS [--from-scratch]

Each step plays a batch of hands with every choice drawn from the softmax of its scores, from
random tables and random standings. Choices that did better than a critic expected are then made
likelier (an actor-critic policy gradient). The reward is the change in the chance of winning the
match, plus a little for the points. In Gin, `simple` often takes one seat.
The nets go in rummylab/playouts/fitted.npz.
"""

import argparse
import time
from functools import cache

import numpy as np
from filelock import FileLock
from learning import HAND, HEAD, SEAT, Critic, PolicyHead, Soap, random_weights

import rummylab as rl
from rummylab.analysis.play_out import later_hands
from rummylab.engine.standings import Standings
from rummylab.playouts import packing
from rummylab.playouts.chances import match_chances
from rummylab.playouts.policy.net import DARING
from rummylab.playouts.runner import Runner
from rummylab.playouts.state import ENDING, FEATURES, HEADS, HIDDEN, Ending

#: For each family: the rules and table sizes that it trains on. A repeat counts twice.
TABLES = {
    "knock": [("gin", {}, [2]), ("gin", {}, [2]), ("oklahoma", {}, [2])],
    "show": [
        ("indian", {}, [2, 2, 3, 6]),
        ("indian", {"pool_limit": 101}, [2, 3, 4, 5, 6, 6]),
        ("indian", {"pool_limit": 101}, [2, 3, 4, 5, 6, 6]),
        ("indian", {"pool_limit": 201}, [2, 4, 6]),
    ],
    "contracts": [("ten-step", {}, [2, 2, 3, 4, 4, 6]), ("liverpool", {}, [3, 3, 4, 6])],
    "no buying": [("twelve-step", {}, [2, 2, 2, 3, 4, 6])],
    "points": [("500", {}, [2, 2, 2, 3, 4, 6])],
    "race": [("basic", {}, [2, 2, 2, 3, 4, 6])],
}
#: A batch has so many starting points, and from each so many hands, shared among the seats.
STARTS, HANDS = 4, {"knock": 200, "show": 280, "race": 200}
USUAL_HANDS = 120
#: The weight of the policy's entropy, in units of the reward: at first, and by the end.
ENTROPY_BONUS = 0.012, 0.003


def untrained(family, rng):
    """Nets that follow each option's first feature, the rule of thumb."""
    direct = np.zeros((HEADS, FEATURES), np.float32)
    direct[:, 0] = 1
    if family == "race":  # going rummy takes many turns of holding back, which chance would not try
        direct[DARING, 1] = 5
    from_option = random_weights(rng, HEADS, FEATURES, HIDDEN)
    from_option[:, 0] *= 0.3
    return [
        random_weights(rng, HEADS, FEATURES, HIDDEN),
        from_option,
        np.zeros((HEADS, HIDDEN), np.float32),
        direct,
    ]


def random_standings(rules, seats, rng):
    start, match = Standings.start(seats), rules.match
    if rules.contracts:
        step = rng.integers(1, len(rules.contracts) + 1)
        lag = rng.integers(0, 3, seats) if match.format == "own-steps" else np.zeros(seats, int)
        return start._replace(steps=tuple(np.maximum(step - lag, 1).tolist()))
    if match.format not in ("target", "pool") or rng.random() < 0.2:
        return start
    goal = match.target if match.format == "target" else match.pool_limit
    return start._replace(totals=tuple(rng.integers(0, goal, seats).tolist()))


def rewards(rules, before, results, rng):
    """By hand and seat, in units that make one hand's spread about 1 in every game."""
    seats, match = len(before.totals), rules.match
    points = results[:, :seats] * (-1 if rules.lowest_wins else 1)
    lead = (points - points.mean(axis=1, keepdims=True)) * seats / (seats - 1)
    spread = {"knock": 30, "show": 40}.get(
        rules.finish.ending, 70 if rules.contracts or rules.draw.deep_draw else 25
    )
    if match.format == "steps":
        return lead / spread
    later, luck = later_hands(rules, before), int(rng.integers(2**30))
    chances = match_chances(rules, before, results, later, luck, repeats=32, same_luck=True)
    chances -= chances.mean(axis=0)
    if match.format == "points":  # a single deal is played for its points, and a little for the win
        return 0.3 * lead / spread + 2 * chances if seats == 2 else lead / spread + chances / 2
    if rules.draw.deep_draw:  # in so long a match, the points say nearly all
        return 0.7 * lead / spread + chances * 0.8 * seats
    return 0.2 * lead / spread + chances * 2.5 * seats


@cache
def rules_of(family, number):
    name, house, _ = TABLES[family][number]
    return rl.variant(name, **house) if house else rl.VARIANTS[name]


def random_table(family, rng):
    number = rng.integers(len(TABLES[family]))
    rules = rules_of(family, number)
    return rules, random_standings(rules, int(rng.choice(TABLES[family][number][2])), rng)


def seated(rules, before, nets, rng, simple=()):
    runner = Runner.new_deals(rules, before, int(rng.integers(2**40)), simple)
    game = runner.load()
    for field, weights in zip(packing.NET, nets, strict=True):
        game[field][HEADS:], game[field][:HEADS] = game[field][:HEADS], weights
    return runner, game


def play_batch(family, nets, rng):
    """Every decision of some hands: who made it, its own and its options' features, the reward."""
    parts = []
    for start in range(STARTS):
        rules, before = random_table(family, rng)
        seats = len(before.totals)
        # Against itself alone it learns to wait for gin, and loses to a player who knocks at once.
        hasty = [int(rng.integers(2))] if family == "knock" and rng.random() < 0.4 else []
        runner, game = seated(rules, before, nets, rng, hasty)
        if family == "show" and rng.random() < 0.15:
            # As in a typed position. Otherwise no poor hand would ever face a middle drop.
            game["has_drawn"], game["turn"] = game["playing"], seats
        game["learning"], game["sample_count"], game["sample_options"] = True, 0, 0
        results = runner.play_loaded(0, HANDS.get(family, USUAL_HANDS) // seats)[:, 0]
        count = game["sample_count"]
        samples, about, critic_features = (
            game[name][:count].copy()
            for name in ("samples", "sample_features", "sample_critic_features")
        )
        critic_features[:, seats:] = 0
        options = game["sample_option_features"][: game["sample_options"]].copy()
        reward = rewards(rules, before, results, rng)
        reward[results[:, ENDING] == Ending.FAILED] = 0
        reward = reward[samples[:, HAND], samples[:, SEAT]].astype(np.float32)
        samples[:, HAND] += start * 1000
        parts.append((samples, about, options, critic_features, reward))
    return map(np.concatenate, zip(*parts, strict=True))


def gain(family, nets, starts=40):
    """What the nets earn in every other seat, beside those that were saved before."""
    rng, found = np.random.default_rng(0), []
    for _ in range(starts):
        (rules, before), key = random_table(family, rng), rng.integers(2**40)
        seats, sides = len(before.totals), []
        for side in (0, 1):
            runner, game = seated(rules, before, nets, np.random.default_rng(key))
            game["sparring"] = sum(1 << seat for seat in range(seats) if seat % 2 != side)
            sides.append(runner.play_loaded(0, HANDS.get(family, USUAL_HANDS) // seats)[:, 0])
        first, second = np.split(rewards(rules, before, np.concatenate(sides), rng), 2)
        found.append(((first - second) * (-1) ** np.arange(seats)).mean() / 2)
    return f"{np.mean(found):+.3f} ± {2 * np.std(found) / starts**0.5:.3f}"


def save(family, **arrays):
    """Several families may be fitted at once."""
    with FileLock(packing.FITTED.with_name(".fitted.lock")):
        packing.fitted.cache_clear()
        named = {f"{family}/{name}": array for name, array in arrays.items()}
        np.savez_compressed(packing.FITTED, **packing.fitted() | named)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=TABLES)
    parser.add_argument("steps", type=int)
    parser.add_argument("--from-scratch", action="store_true", help="start from the rules of thumb")
    parser.add_argument("--learning-rate", type=float, default=0.006)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    rng, family, began = np.random.default_rng(asked.seed), asked.family, time.process_time()
    fitted = [packing.fitted()[f"{family}/{name}"].copy() for name in packing.NET]
    nets = untrained(family, rng) if asked.from_scratch else fitted
    average = [weights.copy() for weights in nets]
    optimisers, critic = [Soap(weights) for weights in nets], Critic(rng)
    for step in range(-100, asked.steps):  # the critic trains alone at first
        samples, about, options, critic_features, reward = play_batch(family, nets, rng)
        heads = [
            PolicyHead(nets, head, samples, about, options) for head in np.unique(samples[:, HEAD])
        ]
        advantage = critic.advantages(heads, samples, critic_features, reward)
        if step < 0:
            continue
        done, gradients = (step + 1) / asked.steps, [np.zeros_like(weights) for weights in nets]
        for each in heads:
            each.add_gradients(
                gradients, advantage, ENTROPY_BONUS[0] ** (1 - done) * ENTROPY_BONUS[1] ** done
            )
        for optimiser, gradient, kept, weights in zip(
            optimisers, gradients, average, nets, strict=True
        ):
            optimiser.update(
                gradient, asked.learning_rate * min(1, (step + 1) / 50, 0.1 + 1.5 * (1 - done))
            )
            kept += (weights - kept) * min(1, 12 / (step + 1))  # Polyak averaging
        if (step + 1) % (asked.steps // 4) == 0:
            seconds = time.process_time() - began
            print(
                f"{family}, step {step + 1}, {seconds:.0f} s: {gain(family, average)}", flush=True
            )
    save(family, **dict(zip(packing.NET, average, strict=True)))


if __name__ == "__main__":
    main()
