"""How the styles stand between `simple` and `expert`: the share of matches that each wins."""

import argparse

import rummylab as rl

#: Indian Rummy's match is one deal, which says little, so it is played as a pool.
VARIANTS = [*(name for name in rl.VARIANTS if name != "indian"), "pool-101"]
PAIRS = [("casual", "simple"), ("casual", "expert"), ("hasty", "expert"), ("stubborn", "expert")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=VARIANTS, help="default: all")
    parser.add_argument("--matches", type=int, default=600)
    parser.add_argument("--slow", type=int, default=200, help="matches that the engine must play")
    parser.add_argument("--seed", type=int, default=51)
    asked = parser.parse_args()
    print("| Variant |", " | ".join(f"{a} against {b}" for a, b in PAIRS), "|")
    print("|---|" + "--:|" * len(PAIRS))
    for name in asked.variants:
        rules, cells = rl.variant(name), []
        for pair in PAIRS:
            # The engine plays these for the simple bot, far more slowly.
            slow = "simple" in pair and rules.finish.ending == "out"
            count = asked.slow if slow else asked.matches
            event = rl.tournament(rules, pair, matches=count, seed=asked.seed)
            row = event.standings.set_index("bot").loc[pair[0]]
            cells.append(f"{row.win_rate:.0%} ({row.low:.0%} to {row.high:.0%})")
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
