"""The expert against the expert of an earlier commit, which this takes from the git history.

Each deal is played twice, with the two kinds of bot changing seats, so an even contest gives 50%,
or no chips. Training deals its hands in another way, so it has met none of these.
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

#: By name: the variant, the seats, and the pairs of matches to play.
CONTESTS = {
    "gin": ("gin", 2, 500),
    "oklahoma": ("oklahoma", 2, 150),
    "basic": ("basic", 2, 600),
    "500": ("500", 2, 250),
    "points-2": ("indian", 2, 1500),
    "points-6": ("indian", 6, 1500),
    "pool-6": ("pool-101", 6, 150),
    "ten-step": ("ten-step", 4, 50),
    "twelve-step": ("twelve-step", 2, 60),
    "liverpool": ("liverpool", 3, 40),
}


def unpack(commit):
    """As the package `earlier`, so that it can play in the same process. It is kept, compiled."""
    folder = Path(tempfile.gettempdir(), f"rummylab-{commit}")
    if not folder.exists():
        command = ["git", "archive", commit, "rummylab"]
        archive = subprocess.run(command, capture_output=True, check=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            for member in filter(tarfile.TarInfo.isfile, files):
                path = folder / member.name.replace("rummylab", "earlier")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(files.extractfile(member).read().replace(b"rummylab", b"earlier"))
    return str(folder)


def pair_of_matches(folder, name, seats, seed):
    """The share of the two matches that today's expert wins or, in one deal, its chips a seat."""
    if folder not in sys.path:
        sys.path.append(folder)
    old, gained = import_module("earlier"), 0.0
    for side in (0, 1):
        games = [lab.Game(name, seats, seed) for lab in (rl, old)]
        while not games[0].over:
            theirs = games[0].decider % 2 != side
            move = str((old if theirs else rl).bots.expert(games[theirs].view()))
            for game in games:
                game.play(move)
        if games[0].rules.match.format == "points":
            points, winner = (result := games[0].results[-1]).points, result.winner
            gained += ((winner % 2 == side) * sum(points) - sum(points[side::2])) / seats
        else:
            winners = [games[0].players.index(winner) for winner in games[0].winners]
            ours = sum(seat % 2 == side for seat in winners) / len(winners)
            gained += ours / 2
    return gained


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contests", nargs="*", default=list(CONTESTS), help="default: all")
    parser.add_argument("--commit", default="10e75c3", help="default: release 1.1")
    parser.add_argument("--scale", type=float, default=1, help="scales the number of matches")
    parser.add_argument("--seed", type=int, default=41)
    parser.add_argument("--jobs", type=int, default=2)
    asked = parser.parse_args()
    folder = unpack(asked.commit)
    print("| Variant | Seats | Matches | Won (95% interval) |\n|---|--:|--:|--:|")
    for contest in asked.contests:
        name, seats, pairs = CONTESTS[contest]
        seeds = range(asked.seed * 10**4, asked.seed * 10**4 + round(asked.scale * pairs))
        tasks = (delayed(pair_of_matches)(folder, name, seats, seed) for seed in seeds)
        won = mean(Parallel(asked.jobs)(tasks))
        figure = f"{won:+.1f} chips a deal" if contest.startswith("points") else f"{won:.1%}"
        print(f"| {name} | {seats} | {2 * len(seeds):,} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
