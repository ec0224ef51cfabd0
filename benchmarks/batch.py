"""The compiled batch path beside OpenSpiel, an integer program and our other searches, in CPU time.

Needs the `peers` and `dev` dependency groups. Exits with 1 if any row is not met.
"""

import math
import os
import subprocess
import sys
import time
from collections import Counter
from itertools import combinations_with_replacement

import numpy as np
import pyspiel
from scipy.optimize import Bounds, LinearConstraint, milp

import rummylab as rl
from rummylab import odds
from rummylab.cards import CARDS
from rummylab.optimiser import least_score

OPEN_SPIEL = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
TEN_STEP = rl.VARIANTS["ten-step"]


def cpu_seconds(work, repeats=3):
    """The least CPU time, all threads together, and the result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def seconds_a_hand(hands, *rules, **options):
    rl.score_hands(hands[:10], *rules, **options)  # compiles
    seconds, scores = cpu_seconds(lambda: rl.score_hands(hands, *rules, **options))
    return seconds / len(hands), scores


def open_spiel(hands):
    """Seconds a hand, and the scores. Its suits run scdh, but no score depends on their order."""
    lists, deadwood = hands.tolist(), OPEN_SPIEL.min_deadwood
    seconds, scores = cpu_seconds(lambda: [deadwood(hand) for hand in lists])
    return seconds / len(hands), np.array(scores)


def meld_dense(count, rng):
    """Ten cards from four to six neighbouring ranks."""
    width = rng.integers(4, 7, (count, 1))
    above_lowest = np.arange(52) % 13 - rng.integers(0, 14 - width)
    outside = (above_lowest < 0) | (above_lowest >= width)
    return np.argsort(rng.random((count, 52)) + outside)[:, :10].astype(np.uint8)


def homes(part, plain):
    """Where a Ten Step meld could lie: the plain cards that it may take, and its least length."""
    yield [], part.size  # all wild
    if part.kind == "set":
        for rank in {card.rank for card in plain}:
            yield [card for card in plain if card.rank == rank], part.size
        return
    for suit in range(4):
        places = {card.rank or 13: card for card in plain if card.suit == suit}
        for low, high in combinations_with_replacement(sorted(places), 2):
            between = [card for place, card in places.items() if low <= place <= high]
            yield between, max(high - low + 1, part.size)


def integer_program(hand, contract):
    """A Ten Step score by HiGHS, and the solver's own time, without that of stating the problem.

    Each part picks one home, so many copies of each card that fits there, and some wild cards.
    """
    cards = [CARDS[card] for card in hand]
    plain = Counter(card for card in cards if not TEN_STEP.wild[card])
    wilds, parts = len(cards) - plain.total(), range(len(contract.parts))
    gain = {(n, card): TEN_STEP.values[card] for n in parts for card in plain}
    gain |= {(n, "wild"): TEN_STEP.scoring.wild_value for n in parts}
    rows = [({(n, card): 1 for n in parts}, 0, held) for card, held in plain.items()]
    rows.append(({(n, "wild"): 1 for n in parts}, 0, wilds))
    for n, part in enumerate(contract.parts):
        choices = {(n, "home", k): home for k, home in enumerate(homes(part, plain))}
        gain |= dict.fromkeys(choices, 0)
        rows.append((dict.fromkeys(choices, 1), 1, 1))
        lengths = {key: -length for key, (_, length) in choices.items()}
        rows.append((lengths | {(n, card): 1 for card in [*plain, "wild"]}, 0, np.inf))
        for card, held in plain.items():
            room = held if part.kind == "set" else 1
            fits = {key: room for key, (between, _) in choices.items() if card in between}
            rows.append((fits | {(n, card): -1}, 0, np.inf))
    terms, lows, highs = zip(*rows, strict=True)
    limits = LinearConstraint([[row.get(key, 0) for key in gain] for row in terms], lows, highs)
    cost = -np.array(list(gain.values()))
    exact = {"integrality": 1, "bounds": Bounds(0, len(cards)), "options": {"mip_rel_gap": 0}}
    seconds, found = cpu_seconds(lambda: milp(cost, constraints=limits, **exact), repeats=1)
    return seconds, TEN_STEP.value(cards) + (round(found.fun) if found.success else 0)


def against_open_spiel():
    gin = rl.deal_hands("gin", 4_000_000, seed=1)
    theirs, _ = open_spiel(gin[:200_000])
    ours, _ = seconds_a_hand(gin, "gin")
    figures = f"{theirs / ours:.0f}x ({ours * 1e9:.1f} ns against {theirs * 1e9:,.0f} ns)"
    yield "Gin, random hands", "30x OpenSpiel; the aim is 100x", figures, theirs / ours >= 30

    ours, _ = seconds_a_hand(rl.deal_hands("indian", 500_000, seed=1), "indian", wild="3")
    figures = f"{ours / theirs:.2f}x ({ours * 1e9:,.0f} ns)"
    yield "Indian, random hands", "at most 5x OpenSpiel's gin time", figures, ours <= 5 * theirs

    hands = np.vstack([gin[:50_000], meld_dense(50_000, np.random.default_rng(1))])
    same = int((open_spiel(hands)[1] == rl.score_hands(hands, "gin")).sum())
    yield "Gin scores, half meld-dense", "100,000 as OpenSpiel's", f"{same:,}", same == len(hands)


def against_highs(solved=60):
    same = 0
    for step, contract in enumerate(TEN_STEP.contracts, 1):
        hands = rl.deal_hands(TEN_STEP, 50_000, seed=step, cards=17, players=4)
        ours, scores = seconds_a_hand(hands, TEN_STEP, step=step)
        found = [integer_program(hand, contract) for hand in hands[:solved]]
        theirs = sum(seconds for seconds, _ in found) / solved
        # Random hands seldom make the late contracts, so check some that do as well.
        laid = np.flatnonzero(scores < np.array(TEN_STEP.values)[hands].sum(axis=1))[:10]
        found += [integer_program(hand, contract) for hand in hands[laid]]
        same += sum(np.equal([score for _, score in found], [*scores[:solved], *scores[laid]]))
        figures = f"{theirs / ours:,.0f}x ({ours * 1e6:.1f} µs against {theirs * 1e3:.1f} ms)"
        yield f"Ten Step, 17 cards, step {step}", "100x HiGHS", figures, theirs / ours >= 100
    checked = len(TEN_STEP.contracts) * (solved + 10)
    yield "Ten Step scores", f"{checked} as HiGHS's", str(same), same == checked


def against_other_searches():
    """Each compiled search beside the one that would do its work if it were gone."""
    # Rules that allow a second pack send the same hands to the search for any melds.
    gin, no_table = rl.deal_hands("gin", 500_000, seed=1), rl.variant("gin", packs=2)
    (ours, scores), (theirs, same) = seconds_a_hand(gin, "gin"), seconds_a_hand(gin, no_table)
    met = theirs > 10 * ours and np.array_equal(scores, same)
    yield "`one_pack.py`, Gin", "10x `any_melds.py`", f"{theirs / ours:.0f}x", met

    for work, rules, step in [
        ("`any_melds.py`, Indian", rl.VARIANTS["indian"].with_wild("3"), None),
        ("`contracts.py`, Ten Step 2", TEN_STEP, 2),
    ]:
        hands = rl.deal_hands(rules, 100_000, seed=1)
        ours, scores = seconds_a_hand(hands, rules, step=step)
        some = [[CARDS[card] for card in hand] for hand in hands[:3000]]
        contract, start = step and rules.contract(step), time.process_time()
        same = [least_score(hand, rules, contract) for hand in some]
        theirs = (time.process_time() - start) / len(some)
        met = theirs > 10 * ours and np.array_equal(scores[: len(some)], same)
        yield work, "10x the readable search", f"{theirs / ours:.0f}x", met


def every_gin_hand():
    odds.exact_deadwood(cards=3)  # compiles
    start = time.perf_counter()
    seconds, found = cpu_seconds(lambda: odds.exact_deadwood(jobs=2), repeats=1)
    figures = f"{seconds:.1f} s of CPU, {time.perf_counter() - start:.1f} s on the clock"
    right = (found.hands, found.count(0), found.count(10)) == (
        math.comb(52, 10),
        136_694,
        10_212_276,
    )
    yield "The exact gin distribution", "under 30 s on two cores", figures, right and seconds < 30


MEMORY = """
import sys, rummylab as rl
def peak():  # in MB. Unlike ru_maxrss, this is not inherited from the parent
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
name, wild = sys.argv[1], sys.argv[2]
rl.score_hands(rl.deal_hands(name, 10, seed=1), name, wild)
loaded = peak()
hands = rl.deal_hands(name, 10**7, seed=1)
arrays = (hands.nbytes + rl.score_hands(hands, name, wild).nbytes) / 1e6
print(peak() - arrays - loaded, loaded)
"""


def ten_million():
    for name, wild in [("gin", ""), ("indian", "3")]:
        dealing, hands = cpu_seconds(lambda name=name: rl.deal_hands(name, 10**7, seed=1), 1)
        few, _ = seconds_a_hand(hands[: 10**6], name, wild)
        many, _ = seconds_a_hand(hands, name, wild)
        figures = (
            f"{many / few:.2f}x the time a hand of 1 million (dealing: {dealing * 100:.0f} ns)"
        )
        yield f"10 million hands, {name}", "linear time", figures, many / few < 1.5
        if sys.platform == "linux":
            printed = subprocess.check_output([sys.executable, "-c", MEMORY, name, wild])
            extra, loaded = map(float, printed.split())
            figures = f"{max(extra, 0):.0f} MB, beside {loaded:.0f} MB for Python and numba"
            yield (
                f"10 million hands, {name}",
                "under 200 MB beyond the arrays",
                figures,
                extra < 200,
            )


def main():
    # HiGHS prints stray lines from C, so the table keeps standard output to itself.
    table = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    print("| Work | Target | Measured | Met |\n|---|---|---|---|", file=table)
    all_met = True
    peers = [against_open_spiel, against_highs, against_other_searches]
    for section in [*peers, every_gin_hand, ten_million]:
        for *cells, met in section():
            print(
                "|", " | ".join([*cells, "yes" if met else "**no**"]), "|", file=table, flush=True
            )
            all_met &= bool(met)
    return int(not all_met)


if __name__ == "__main__":
    sys.exit(main())
