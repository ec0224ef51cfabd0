"""Whether simple bots finish their matches, how fast, and how often the expert beats them."""

import argparse
import time
from collections import Counter

from joblib import Parallel, delayed

import rummylab as rl
from rummylab.arena.simulation import Fixture, play_match
from rummylab.bots import simple
from rummylab.bots.lineup import bot_names

#: Matches of expert against simple. An Indian match is one deal, so it takes many more.
#: gin.py plays the knocking games.
CONTESTS = {
    "basic": 200,
    "indian": 4000,
    "ten-step": 120,
    "twelve-step": 80,
    "liverpool": 96,
    "500": 200,
}


def finishing(name: str, players: int, matches: int, seed: int) -> str:
    """A row for one table of simple bots. The time is one core's, with the record kept."""
    rules, bots = rl.VARIANTS[name], (simple,) * players
    endings: Counter[str] = Counter()
    finished, start = 0, time.process_time()
    for number in range(1, matches + 1):
        record, fault = play_match(Fixture(rules, bot_names(bots), bots, seed, number))
        if fault:
            raise SystemExit(f"{name}, match {number}: {fault.error}")
        finished += len(record.hands) < rules.match.hand_limit
        endings.update(hand.result.ending for hand in record.hands if hand.result)
    hands, seconds = endings.total(), time.process_time() - start
    shares = " | ".join(f"{endings[ending] / hands:.2%}" for ending in ("stalled", "replayed"))
    return (
        f"| {name} | {players} | {finished} of {matches} | {hands:,} | {shares} "
        f"| {hands / seconds:,.0f} |"
    )


def contest(name: str, matches: int, seed: int, jobs: int) -> str:
    """A row for the expert against simple, on duplicate deals with the seats rotated."""
    start = time.perf_counter()
    event = rl.tournament(name, ["expert", "simple"], matches=matches, seed=seed, jobs=jobs)
    seconds = time.perf_counter() - start
    if len(event.forfeits):
        raise SystemExit(f"{name} had forfeits:\n{event.forfeits}")
    row = event.standings.set_index("bot").loc["expert"]
    return (
        f"| {name} | {row.matches:,.0f} | {row.win_rate:.1%} | {row.low:.1%} to {row.high:.1%} "
        f"| {'yes' if row.low > 0.5 else 'no'} | {seconds:.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=list(rl.VARIANTS), help="default: all")
    parser.add_argument("--matches", type=int, default=100, help="at each smallest table")
    parser.add_argument("--largest", type=int, default=20, help="matches at each largest table")
    parser.add_argument("--scale", type=float, default=1, help="scales the expert's matches")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()

    deals = {name: rl.variant(name).deal for name in args.variants}
    tables = [
        (name, players, matches)
        for name, deal in deals.items()
        for players, matches in sorted(
            {deal.max_players: args.largest, deal.min_players: args.matches}.items()
        )
        if matches
    ]
    if tables:
        print("| Simple bots | Players | Matches finished | Hands | Stalled | Replayed | Hands/s |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        rows = Parallel(args.jobs)(delayed(finishing)(*table, args.seed) for table in tables)
        print(*rows, "", sep="\n")
    if args.scale:
        print("| Expert against simple | Matches | Won | 95% interval | Clear of even | Seconds |")
        print("|---|--:|--:|--:|---|--:|")
        for name in filter(CONTESTS.get, deals):
            matches = max(2, round(args.scale * CONTESTS[name]))
            print(contest(name, matches, args.seed, args.jobs), flush=True)


if __name__ == "__main__":
    main()
