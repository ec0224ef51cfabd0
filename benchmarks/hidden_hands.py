"""Whether the imagined hands are true, however much is remembered and whoever holds them.

Positions are cut from simulated play. Each is played out in imagined worlds, and again with the
true hands and fresh shuffles of the stock. An error is the true lead less the predicted one.
"""

import argparse
import sys
from itertools import count, islice
from pathlib import Path

import numpy as np
from calibration import SEATS, bias, binned
from joblib import Parallel, delayed

sys.path.append(str(Path(__file__).parents[1] / "fitting"))
from positions import MEMORIES, cuts, remembered

import rummylab as rl
from rummylab.bots.lineup import BOTS, has_twin
from rummylab.engine.standings import Standings
from rummylab.playouts.runner import Runner
from rummylab.playouts.state import WINNER
from rummylab.playouts.value import leads

PLAYOUTS = 8
STYLES = ("simple", "hasty", "stubborn", "casual")


def some_cuts(name, style, weak, positions, seed):
    rules, seats, rng = rl.VARIANTS[name], SEATS.get(name, 2), np.random.default_rng(seed)
    steps = (int(rng.integers(len(rules.contracts) or 1)) + 1 for _ in count())
    tables = (Standings.start(seats)._replace(steps=(step,) * seats) for step in steps)
    hands = (cuts(rules, before, style, weak, rng) for before in tables)
    return list(islice(((n, cut) for n, hand in enumerate(hands) for cut in hand), positions))


def errors(numbered, memory):
    """By position: its hand and turn, the error, two predictions of a win, and the true chance."""
    rows = []
    for number, cut in numbered:
        if view := remembered(cut.view, memory):
            imagined = Runner.from_view(view, len(rows) + cut.hand_number, cut.styles)
            truth = cut.truth(len(rows) - cut.hand_number)
            both = np.array([each.play(0, PLAYOUTS)[:, 0] for each in (imagined, truth)])
            lead = leads(view.rules, view.start.before.playing, both)[..., view.seat].mean(axis=1)
            won = both[..., WINNER] == view.seat
            chances = won[0, ::2].mean(), won[0, 1::2].mean(), won[1].mean()
            rows.append((number, cut.view.turn, lead[1] - lead[0], *chances))
    return np.array(rows).T


def worst_chance(*wins):
    return f"{abs(np.subtract(*binned(*wins, np.arange(1, 5) / 5))).max():.1%}"


def by_memory(name, positions, seed):
    numbered, rows = some_cuts(name, "expert", False, positions, seed), []
    thirds = np.quantile([cut.view.turn for _, cut in numbered], [1 / 3, 2 / 3])
    for memory in MEMORIES:
        hand, turn, error, *wins = errors(numbered, memory)
        stages = (np.digitize(turn, thirds) == stage for stage in range(3))
        rows.append([name, memory, *(bias(hand[s], error[s]) for s in stages), worst_chance(*wins)])
    return rows


def by_style(name, positions, seed):
    cells = [name]
    for style, weak in ("expert", True), *((style, False) for style in STYLES):
        if has_twin(BOTS[style], rl.VARIANTS[name]):
            hand, _, error, *wins = errors(some_cuts(name, style, weak, positions, seed), "history")
            cells.append(f"{bias(hand, error)}; {worst_chance(*wins)}")
        else:
            cells.append("")
    return [cells]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["memory", "styles"])
    parser.add_argument("variants", nargs="*", default=list(rl.VARIANTS), help="default: all")
    parser.add_argument("--positions", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=71)
    parser.add_argument("--jobs", type=int, default=2)
    asked = parser.parse_args()
    study, heading = {
        "memory": (by_memory, ["Remembered", "Early", "Midway", "Late", "`wins_hand`"]),
        "styles": (by_style, ["After weak play", *STYLES]),
    }[asked.part]
    print("| Variant |", " | ".join(heading), "|\n|---|" + "--:|" * len(heading))
    tasks = (delayed(study)(name, asked.positions, asked.seed) for name in asked.variants)
    for rows in Parallel(asked.jobs, return_as="generator")(tasks):
        print("\n".join(f"| {' | '.join(row)} |" for row in rows), flush=True)


if __name__ == "__main__":
    main()
