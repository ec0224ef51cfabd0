"""The expert against the expert of release 1.0, which this takes from the git history.

Each deal is played twice, with the two kinds of bot changing seats, so an even contest gives 50%.
Training deals its hands in another way, so it has met none of these.
"""

import argparse
import io
import subprocess
import sys
import tarfile
import tempfile
from importlib import import_module
from pathlib import Path

from joblib import Parallel, delayed

import rummylab as rl
from rummylab.intervals import mean

RELEASE = "755f441"
#: By name: the variant, its house rules, the seats, and the pairs of matches to play.
CONTESTS = {
    "gin": ("gin", {}, 2, 600),
    "oklahoma": ("oklahoma", {}, 2, 200),
    "basic": ("basic", {}, 2, 100),
    "500": ("500", {"pass_target": False}, 2, 100),
    "indian": ("indian", {}, 2, 1000),
    "indian-pool": ("indian", {"pool_limit": 101}, 6, 250),
    "ten-step": ("ten-step", {}, 2, 50),
    "ten-step-4": ("ten-step", {}, 4, 500),
    "twelve-step": ("twelve-step", {}, 2, 100),
    "liverpool": ("liverpool", {}, 4, 120),
}


def unpack_release(folder):
    """As the package `released`, so that it can play in the same process."""
    command = ["git", "archive", RELEASE, "rummylab"]
    archive = subprocess.run(command, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        for member in files:
            if member.name.endswith((".py", ".pyi")):
                path = Path(folder, member.name.replace("rummylab", "released"))
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(files.extractfile(member).read().replace(b"rummylab", b"released"))


def pair_of_matches(folder, name, house, seats, seed):
    """The share of the two matches that today's expert wins."""
    if folder not in sys.path:
        sys.path.append(folder)
    old, won = import_module("released"), 0.0
    for side in (0, 1):
        games = [lab.Game(lab.variant(name, **house), seats, seed) for lab in (rl, old)]
        while not games[0].over:
            theirs = games[0].decider % 2 != side
            move = str((old if theirs else rl).bots.expert(games[theirs].view()))
            for game in games:
                game.play(move)
        winners = [games[0].players.index(winner) for winner in games[0].winners]
        won += sum(seat % 2 == side for seat in winners) / len(winners) / 2
    return won


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contests", nargs="*", default=list(CONTESTS), help="default: all")
    parser.add_argument("--scale", type=float, default=1, help="scales the number of matches")
    parser.add_argument("--seed", type=int, default=31)
    parser.add_argument("--jobs", type=int, default=2)
    asked = parser.parse_args()
    print("| Variant | Seats | Matches | Won (95% interval) |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        unpack_release(folder)
        for contest in asked.contests:
            name, house, seats, pairs = CONTESTS[contest]
            seeds = range(asked.seed * 10**4, asked.seed * 10**4 + round(asked.scale * pairs))
            tasks = (delayed(pair_of_matches)(folder, name, house, seats, seed) for seed in seeds)
            won = mean(Parallel(asked.jobs)(tasks))
            print(f"| {contest} | {seats} | {2 * len(seeds):,} | {won:.1%} |", flush=True)


if __name__ == "__main__":
    main()
