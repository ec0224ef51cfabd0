"""How often each 95% interval in the package holds the truth.

python benchmarks/coverage_study.py [--trials 1000] [--pool 1000]

A pool of simulated play stands for all play, so its own figure is the truth. Each trial draws a
sample from the pool and asks the package for its interval. Chances need no trials: their coverage
is summed over every count. An interval with no ends claims nothing, so it counts as holding, and
`given` is the share that had ends.
"""

import argparse
import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

import rummylab as rl
from rummylab.arena.experiment import MEASURES, change, tally
from rummylab.intervals import mean_within, proportion
from rummylab.season.pairs import margin_of

Row = tuple[str, str, int, float, float]  # the function, the case, the size, held, given
Interval = Callable[[np.ndarray], tuple[float, ...]]  # from a sample, to a tuple ending low, high
HOUSE_RULES = [{"big_gin": True}, {"undercut_bonus": 10}, {"knock_limit": 5}]


def coverage(interval: Interval, pool, truth: float, size: int, trials: int) -> tuple[float, float]:
    """The share of samples whose interval held the truth, and the share whose interval had ends."""
    samples = np.random.default_rng(size).integers(len(pool), size=(trials, size))
    low, high = np.array([interval(pool[sample])[-2:] for sample in samples]).T
    held = (low - 1e-9 <= truth) & (truth <= high + 1e-9)
    return float(held.mean()), float(np.isfinite(high - low).mean())


def least_coverage_of_a_chance(size: int) -> float:
    """Coverage is at its least just outside some count's interval."""
    _, low, high = np.array([proportion(count, size) for count in range(size + 1)]).T
    chances = np.concatenate([low[1:] - 1e-12, high[:-1] + 1e-12])
    first = np.searchsorted(high, chances)
    last = np.searchsorted(low, chances, "right") - 1
    held = stats.binom.cdf(last, size, chances) - stats.binom.cdf(first - 1, size, chances)
    return float(held.min())


def change_interval(pairs: np.ndarray) -> tuple[float, ...]:
    return change(pairs[:, 0], pairs[:, 1])[3:5]


def margin_interval(matches: np.ndarray) -> tuple[float, ...]:
    """Each of the `matches` is an array of its hands' margins."""
    numbers = np.repeat(np.arange(len(matches)), [len(match) for match in matches])
    return margin_of(pd.DataFrame({"match": numbers, "margin": np.concatenate(list(matches))}))


def experiments(logs: dict[str, rl.Log], trials: int) -> Iterator[Row]:
    old, *others = (np.array([tally(record) for record in log.records]) for log in logs.values())
    for rule, new in zip(list(logs)[1:], others, strict=True):
        for row, measure in enumerate(MEASURES):
            pool = np.stack([old[:, row], new[:, row]], axis=1)
            _, _, truth, _, _, differed = change(old[:, row], new[:, row])
            case = f"{rule}: {measure} ({differed / len(pool):.1%} of pairs differ)"
            for size in (10, 30, 200, 1000) if differed else ():
                yield (
                    "experiment",
                    case,
                    size,
                    *coverage(change_interval, pool, truth, size, trials),
                )


def hasty(view):
    """Plays as `simple` does, but for one slip in two hundred draws."""
    slips = view.decision == "draw" and view.rng().random() < 0.005
    return rl.bots.random(view) if slips else rl.bots.simple(view)


def tournaments(deals: int, trials: int) -> Iterator[Row]:
    one_hand = rl.variant("gin", target=1)
    for name, rival in {"nearly equal": hasty, "expert": "expert", "random": "random"}.items():
        bots = {"rival": rival, "simple": "simple"}
        results = rl.tournament(one_hand, bots, matches=deals, seed=1).results
        pool = results.query("bot == 'rival'").groupby("deal")["won"].mean().to_numpy()
        case = f"{name} against simple (wins {pool.mean():.1%})"
        for size in (2, 10, 50, 500):
            found = coverage(partial(mean_within, 0, 1), pool, pool.mean(), size, trials)
            yield "tournament", case, 2 * size, *found


def margins_by_match(log: rl.Log) -> list[np.ndarray]:
    points = log.hands.query("ending != 'void'").pivot(index=["match", "hand"], columns="seat")
    margins = points["points"][0] - points["points"][1]
    return [match.to_numpy(float) for _, match in margins.groupby("match")]


def seasons(gin: rl.Log, trials: int) -> Iterator[Row]:
    played = margins_by_match(gin)
    indian = rl.simulate(
        rl.variant("indian", format="deals", deals=6), matches=len(gin) // 10, seed=1
    )
    chance = np.random.default_rng(1)
    pools = {
        "gin": played,
        "indian": margins_by_match(indian),
        "small wins, and a rare loss of 80": list(
            chance.choice([10, -80], (2000, 6), p=[0.9, 0.1])
        ),
        "gin, with a night's form of 10 points": [m + chance.normal(0, 10) for m in played],
    }
    for case, matches in pools.items():
        pool, truth = pd.Series(matches).to_numpy(), np.concatenate(matches).mean()
        for size in (1, 2, 3, 5, 30):
            yield "who_is_better", case, size, *coverage(margin_interval, pool, truth, size, trials)


def odds(trials: int) -> Iterator[Row]:
    for size in (2, 10, 100, 20_000):
        yield "a chance", "the worst of all chances", size, least_coverage_of_a_chance(size), 1.0
    for variant, step in (("gin", None), ("indian", None), ("ten-step", 10)):
        found = rl.odds.score_distribution(variant, 50_000, seed=1, step=step)
        pool = np.repeat(found.frame.index.to_numpy(), found.frame["hands"])
        for size in (2, 10, 100, 2000):
            held = coverage(partial(mean_within, 0, found.highest), pool, pool.mean(), size, trials)
            yield "score_distribution", variant, size, *held
    # The whole call, against a run so large that its own error does not count.
    truths = rl.odds.joker_worth("indian", 100_000, seed=0).frame
    for size in (10, 100):
        frames = [rl.odds.joker_worth("indian", size, n + 1).frame for n in range(trials // 10)]
        for column, low, high in (
            ("score", "low", "high"),
            ("saving", "saving_low", "saving_high"),
        ):
            held = [truths[column].between(f[low], f[high])[1:].mean() for f in frames]
            yield "joker_worth", column, size, math.fsum(held) / len(held), 1.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--pool", type=int, default=1000, help="matches in each pool")
    options = parser.parse_args()
    logs = {
        str(rule): rl.simulate(rl.variant("gin", **rule), matches=options.pool, seed=1)
        for rule in [{}, *HOUSE_RULES]
    }
    rows = [
        *experiments(logs, options.trials),
        *tournaments(options.pool, options.trials),
        *seasons(logs["{}"], options.trials),
        *odds(options.trials),
    ]
    table = pd.DataFrame(rows, columns=["function", "case", "size", "held", "given"])
    print(table.to_string(index=False, float_format="{:.1%}".format))
    print(table.groupby("function", sort=False)["held"].agg(["min", "median"]).round(3))


if __name__ == "__main__":
    main()
