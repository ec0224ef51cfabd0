"""Train the expert's nets by self-play: python fitting/policy.py FAMILY STEPS [--from-scratch]

Each step plays a batch of hands at random tables (tables.py), with every choice drawn from the
softmax of its scores. Choices that did better than a critic expected are then made likelier, which
is an actor-critic policy gradient. Knocking and dropping are problems of optimal stopping, and are
fitted by least-squares Monte Carlo. The reward is the hand's value (playouts/value.py).
The nets go in rummylab/playouts/fitted.npz.
"""

import argparse
from functools import partial

import numpy as np
from learning import (
    CHOSEN,
    EXIT_POINTS,
    HAND,
    HEAD,
    SEAT,
    Critic,
    PolicyHead,
    Soap,
    random_weights,
    returns,
)
from tables import TABLES, random_styles, random_table, save, standings_among, weak_position

from rummylab.playouts import packing
from rummylab.playouts.policy.net import DARING
from rummylab.playouts.runner import Runner, match_model, stakes_of
from rummylab.playouts.state import ENDING, FEATURES, HEADS, HIDDEN, STAKES, WINNER, Ending

#: A batch has so many starting points, and from each so many hands, shared among the seats.
STARTS, HANDS = 8, {"knock": 160, "show": 100, "race": 120}
USUAL_HANDS = 80
#: Further starting points are positions from weak play, each played on in so many imagined worlds.
WEAK_STARTS, WORLDS = {"show": 16, "points": 4, "race": 4}, 8
#: The weight of the policy's entropy, in units of the reward: at first, and by the end.
ENTROPY_BONUS = 0.008, 0.002
#: The lead counts for this much too, so that the nets play sensibly in a match that is settled.
LEAD = 0.05
#: The families in which the head DARING decides whether to stop.
STOPPING = ("knock", "show")


def untrained(family, rng):
    """Nets that follow each option's first feature, the rule of thumb."""
    direct = np.zeros((HEADS, FEATURES), np.float32)
    direct[:, 0] = 1
    if family == "race":  # going rummy takes many turns of holding back, which chance would not try
        direct[DARING, 1] = 5
    from_option = random_weights(rng, HEADS, FEATURES, HIDDEN)
    from_option[:, 0] *= 0.3
    return [
        random_weights(rng, HEADS, FEATURES + STAKES, HIDDEN),
        from_option,
        np.zeros((HEADS, HIDDEN), np.float32),
        direct,
    ]


def rewards(rules, before, results):
    """By hand and seat, in units of one hand's standard deviation."""
    stakes, unit = stakes_of(rules, before), match_model(rules, len(before.totals)).unit
    reward = (stakes.values(results) + LEAD * stakes.leads(results)) / unit
    return reward.clip(-12, 12) * (results[:, [ENDING]] != Ending.FAILED)


def had_it_stopped(rules, before, results, samples, rng):
    """The results, had each of these decisions been to knock or to drop."""
    results, rows, seats = results[samples[:, HAND]], np.arange(len(samples)), len(before.totals)
    seat, points = samples[:, SEAT], samples[:, EXIT_POINTS]
    if rules.finish.ending == "knock":
        results[:, :seats], results[:, ENDING] = 0, Ending.KNOCK
        results[:, WINNER] = np.where(points > 0, seat, 1 - seat)
        results[rows, results[:, WINNER]] = abs(points)
        return results
    # The others fare as they did. If this seat won, one who did not drop at once wins instead.
    stayed = results[:, :seats] != rules.scoring.first_drop
    claim = stayed + rng.random(stayed.shape)
    claim[rows, seat] = -1
    lost_its_winner = (results[:, WINNER] == seat) | (results[:, WINNER] < 0)
    results[:, WINNER] = np.where(lost_its_winner, claim.argmax(axis=1), results[:, WINNER])
    results[rows, results[:, WINNER]], results[rows, seat] = 0, points
    results[:, ENDING] = Ending.SHOW
    return results


def seated(rules, before, nets, rivals, rng, view=None):
    key = int(rng.integers(2**40))
    runner = Runner.from_view(view, key) if view else Runner.new_deals(rules, before, key)
    game = runner.load()
    for field, weights, theirs in zip(packing.NET, nets, rivals, strict=True):
        game[field][:HEADS], game[field][HEADS:] = weights, theirs
    return runner, game


def random_starts(family, rng):
    """The rules, the standings, the fields that say who plays, and any view to play on from."""
    for start in range(STARTS + WEAK_STARTS.get(family, 0)):
        rules, before = random_table(family, rng)
        styles = random_styles(family, len(before.totals), rng)
        if family == "knock" and rules.match.format == "target" and rng.random() < 0.85:
            before = standings_among(rules, styles, rng)
        view = weak_position(rules, before, rng) if start >= STARTS else None
        if view:  # only the seat whose view it is learns
            styles = {"sparring": ~(1 << view.seat)}
        elif not styles and rng.random() < 0.3:  # or it could forget how to beat its earlier self
            styles = {"sparring": 0b10101010 >> int(rng.integers(2))}
        yield rules, before, styles, view


def play_batch(family, starts, nets, rivals, rng):
    """Every decision of some hands, its features, its reward, and the reward for stopping there."""
    parts = []
    for start, (rules, before, styles, view) in enumerate(starts):
        (runner, game), seats = seated(rules, before, nets, rivals, rng, view), len(before.totals)
        for name, value in styles.items():
            game[name] = value
        game["learning"], game["sample_count"], game["sample_options"] = True, 0, 0
        count = WORLDS if view else HANDS.get(family, USUAL_HANDS) // seats
        results = runner.play_loaded(0, count)[:, 0]
        samples, about, summaries = (
            game[name][: game["sample_count"]].copy()
            for name in ("samples", "sample_features", "sample_summaries")
        )
        summaries[:, seats:] = 0
        options = game["sample_option_features"][: game["sample_options"]].copy()
        style = [name in styles for name in ("simple", "random", "longest_in_style")]
        reward = rewards(rules, before, results)[samples[:, HAND], samples[:, SEAT]]
        stopping = np.full(len(samples), np.nan)
        if family in STOPPING:
            rows = np.flatnonzero(samples[:, HEAD] == DARING)
            stopped = had_it_stopped(rules, before, results, samples[rows], rng)
            stopping[rows] = rewards(rules, before, stopped)[range(len(rows)), samples[rows, SEAT]]
        samples[:, HAND] += start * 1000
        numbers = np.tile(style, (len(samples), 1)), reward, stopping
        parts.append((samples, about, options, summaries, *map(np.float32, numbers)))
    return map(np.concatenate, zip(*parts, strict=True))


def gradients_of(family, batch, nets, critic, entropy_bonus):
    samples, about, options, summaries, styles, reward, stopping = batch
    heads = [PolicyHead(nets, n, samples, about, options) for n in np.unique(samples[:, HEAD])]
    stoppers = [each for each in heads if family in STOPPING and each.head == DARING]
    stopped = np.full_like(reward, np.nan)
    for each in stoppers:
        explored = each.rows[(each.stopping_gain > 0) & (samples[each.rows, CHOSEN] == 0)]
        stopped[explored] = stopping[explored]
    advantage = critic.advantages(heads, samples, summaries, styles, reward, stopped)
    gradients = [np.zeros_like(weights) for weights in nets]
    for each in heads:
        if each in stoppers:
            played_on = returns(samples, reward, reward, stopped, 1)
            each.add_regression_gradient(gradients, stopping - played_on)
        else:
            each.add_policy_gradient(gradients, advantage, entropy_bonus)
    return gradients


def gain(family, nets, rivals, starts=120):
    """What the nets earn in every other seat, beside their `rivals`."""
    rng, found = np.random.default_rng(0), []
    for _ in range(starts):
        (rules, before), key = random_table(family, rng), rng.integers(2**40)
        seats, sides = len(before.totals), []
        for side in (0, 1):
            runner, game = seated(rules, before, nets, rivals, np.random.default_rng(key))
            game["sparring"] = sum(1 << seat for seat in range(seats) if seat % 2 != side)
            sides.append(runner.play_loaded(0, HANDS.get(family, USUAL_HANDS) // seats)[:, 0])
        first, second = np.split(rewards(rules, before, np.concatenate(sides)), 2)
        found.append(((first - second) * (-1) ** np.arange(seats)).mean() / 2)
    return f"{np.mean(found):+.3f} ± {2 * np.std(found) / starts**0.5:.3f}"


def train(family, starts, nets, rivals, steps, learning_rate, rng):
    """`starts()` gives each batch's starting points. Returns the average of the later nets."""
    average = [weights.copy() for weights in nets]
    optimisers, critic = [Soap(weights) for weights in nets], Critic(rng)
    for step in range(-100, steps):  # the critic trains alone at first
        done = max(step + 1, 0) / steps
        entropy_bonus = ENTROPY_BONUS[0] ** (1 - done) * ENTROPY_BONUS[1] ** done
        batch = play_batch(family, starts(), nets, rivals, rng)
        gradients = gradients_of(family, batch, nets, critic, entropy_bonus)
        if step < 0:
            continue
        rate = learning_rate * min(1, (step + 1) / 50, 0.1 + 1.5 * (1 - done))
        for optimiser, gradient, kept, weights in zip(
            optimisers, gradients, average, nets, strict=True
        ):
            optimiser.update(gradient, rate)
            kept += (weights - kept) * min(1, 12 / (step + 1))  # Polyak averaging
    return average


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=TABLES)
    parser.add_argument("steps", type=int)
    parser.add_argument("--from-scratch", action="store_true", help="start from the rules of thumb")
    parser.add_argument("--learning-rate", type=float, default=0.006)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    rng, family = np.random.default_rng(asked.seed), asked.family
    rivals = [packing.fitted()[f"{family}/{name}"] for name in packing.NET]
    nets = untrained(family, rng) if asked.from_scratch else [each.copy() for each in rivals]
    starts = partial(random_starts, family, rng)
    nets = train(family, starts, nets, rivals, asked.steps, asked.learning_rate, rng)
    print(f"{family} gains {gain(family, nets, rivals)} standard deviations a hand")
    save(family, **dict(zip(packing.NET, nets, strict=True)))


if __name__ == "__main__":
    main()
