"""How long the readable optimiser keeps a person waiting, in CPU time, with no compilation.

Each call is one `optimise` with its `missing` read. A second table sets each further search beside
the main one, on the same question; `--searches` prints that alone. `--largest` prints only the
times for the largest hands. Exits with 1 if the target is not met, or if a search does not earn
its place.
"""

import statistics
import sys
import time
from itertools import combinations
from random import Random

import rummylab as rl
from rummylab.cards import without
from rummylab.optimiser import (
    MAX_CARDS,
    cards_missing,
    least_score,
    outlooks_by_discard,
    scores_by_discard,
)
from rummylab.optimiser.arranging import SharedSearch, arrange
from rummylab.optimiser.distance.to_knock import cards_to_knock
from rummylab.optimiser.search import Search
from rummylab.optimiser.search.floors import POINT
from rummylab.optimiser.search.goals import goal_of

TARGET_MS = 50
OPEN_JOKER = "5"
#: A further search must be so many times quicker than the main one.
LEAST_GAIN = 2


def wild_of(rules):
    return OPEN_JOKER if rules.deal.open_joker else None


def steps_of(rules):
    return [None, *range(1, len(rules.contracts) + 1)]


def deal(rules, size, wilds, dense, rng):
    """So many wild cards, or all that there are. A dense hand has few suits or ranks."""
    rules = rules.with_wild(wild_of(rules))
    pack = rules.pack(rules.deal.max_players)
    wild = [card for card in pack if rules.wild[card]]
    hand = rng.sample(wild, min(wilds, len(wild)))
    while True:
        suits = rng.sample(range(4), rng.randint(1, 4) if dense else 4)
        first, width = rng.randrange(13), rng.randint(4, 13) if dense else 13
        near = [c for c in pack if c.suit in suits and (c.rank - first) % 13 < width]
        plain = [card for card in near if not rules.wild[card]]
        if len(hand) + len(plain) >= size:
            return hand + rng.sample(plain, size - len(hand))


def milliseconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - start)


def optimise(hand, rules, step):
    return rl.optimise(hand, rules, wild_of(rules), step).missing


def times_by_step(rules, size, dense, count):
    rng = Random(1)
    return [
        [
            milliseconds(optimise, deal(rules, size, 8, dense, rng), rules, step)
            for _ in range(count)
        ]
        for step in steps_of(rules)
    ]


def worst_99th(times):
    return max(statistics.quantiles(step, n=100, method="inclusive")[-1] for step in times)


def discards_time(rules):
    """The median for a hand of the size dealt, after its draw."""
    rng, times = Random(1), []
    for step in (steps_of(rules)[1:] or [None] * 9)[:9]:
        hand = rng.sample(rules.pack(2 + 2 * bool(step)), rules.hand_size(2, step or 1) + 1)
        times.append(milliseconds(rl.discards, hand, rules, wild_of(rules), step))
    return statistics.median(times)


def after_a_deep_draw(seed):
    """Five-player 500, where everyone has thrown cards at random and one takes the whole pile."""
    game, rng = rl.Game("500", 5, seed=seed), Random(seed)
    while len(game.view().discards) <= 60:
        game.play("draw")
        game.play(f"discard {rng.choice(game.view().hand)}")
    game.play([move for move in game.options() if move.action == "take"][-1])
    return game


def largest_hands():
    print("| Call | Median | Slowest |\n|---|--:|--:|")

    def row(call, times):
        print(f"| {call} | {statistics.median(times):,.0f} ms | {max(times):,.0f} ms |", flush=True)

    games = [after_a_deep_draw(seed) for seed in range(10)]
    row("`options` after a deep draw in 500", [milliseconds(game.options) for game in games])
    for name, rules in rl.VARIANTS.items():
        rng, pack = Random(1), rules.pack(rules.deal.max_players)
        times = [
            milliseconds(rl.discards, rng.sample(pack, MAX_CARDS), rules, wild_of(rules), step)
            for step in steps_of(rules)[1:] or [None] * 5
        ]
        row(f"`discards`, {MAX_CARDS} cards of {name}", times)


def compare(name, question, hands, further, main):
    """Print how much quicker the further search is. Both must give the same answers."""
    ours, theirs = [], []
    quick = milliseconds(ours.extend, map(further, hands))
    slow = milliseconds(theirs.extend, map(main, hands))
    if ours != theirs:
        sys.exit(f"{name} and the main search disagree: {question}.")
    each = f"{1000 * quick / len(hands):,.1f} µs"
    print(f"| `{name}` | {question} | {each} | {slow / quick:,.1f}x |", flush=True)
    return slow / quick


def one_pack_gains(rng):
    gin = rl.VARIANTS["gin"]
    table = rl.optimise("Td Tc Th Js Qs Ks 4h 5h 6h", gin).melds
    pack = without(gin.pack(2), [card for meld in table for card in meld])

    def by_discard(hand):
        search = SharedSearch(gin)
        return {card: search.least(without(hand, [card])) for card in hand}

    def defence(hand):
        search = Search(goal_of(gin), gin, table)
        return search.cheapest(search.start(hand)) // POINT

    for question, size, further, main in [
        ("A gin hand's score", 10, lambda h: least_score(h, gin), SharedSearch(gin).least),
        ("Its score after each discard", 11, lambda h: scores_by_discard(h, gin), by_discard),
        ("Its best defence", 10, lambda h: arrange(h, gin, None, table).score, defence),
    ]:
        hands = [rng.sample(pack, size) for _ in range(3000)]
        yield compare("search/one_pack.py", question, hands, further, main)


def large_hand_gains(rng):
    rules = rl.VARIANTS["500"]
    pack = rules.pack(5)
    least_score(pack[:55], rules)  # so that the import of numpy is not timed
    draws = list(dict.fromkeys(pack))

    def at_once(hand):
        kept = outlooks_by_discard(hand, draws, rules)
        return {card: list(kept[card].scores_after.values()) for card in kept}

    def one_by_one(hand):
        least = SharedSearch(rules).least
        return {gone: [least((*without(hand, [gone]), c), 1) for c in draws] for gone in hand}

    hands = [rng.sample(pack, 14) for _ in range(8)]
    yield compare("search/every_draw.py", "Each discard and draw", hands, at_once, one_by_one)
    hands = [rng.sample(pack, 55) for _ in range(8)]
    further, main = lambda h: least_score(h, rules), lambda h: SharedSearch(rules).least(h)
    yield compare("search/huge_hands.py", "The score of 55 cards", hands, further, main)


def distance_gain(name, question, rules, contract, missing, rng):
    """The main search can find a distance only by trying draws, so the hands are two cards away."""
    pack = rules.pack(2)
    limit = rules.finish.knock_limit if rules.finish.ending == "knock" else 0

    def two_away():
        hand = rng.sample(pack, rules.hand_size(2))
        while (now := missing(hand)) != 2:
            other = [*rng.sample(hand, len(hand) - 1), rng.choice(without(pack, hand))]
            hand = other if abs(missing(other) - 2) <= abs(now - 2) else hand
        return hand

    def by_trying_draws(hand):
        search = Search(goal_of(rules, contract), rules)
        # A contract needs only to be laid. Otherwise each draw is paid for with a discard.
        enough = POINT * (1000 if contract else limit + 1)
        for new in range(3):
            for drawn in dict.fromkeys(combinations(sorted(without(pack, hand)), new)):
                start = search.start([*hand, *drawn], 0 if contract else new)
                if search.cheapest(start, enough) < enough:
                    return new
        return None

    hands = [two_away() for _ in range(8)]
    forget()
    return compare(name, question, hands, missing, by_trying_draws)


def forget():
    """Empty the optimiser's caches, which hold the answers for hands that it has met."""
    for name, module in list(sys.modules.items()):
        if name.startswith("rummylab.optimiser"):
            for function in vars(module).values():
                if hasattr(function, "cache_clear"):
                    function.cache_clear()


def searches_earn_their_place():
    print("| Search | Question | A hand | Quicker than the main search |\n|---|---|--:|--:|")
    rng, gin, ten_step = Random(1), rl.VARIANTS["gin"], rl.VARIANTS["ten-step"]
    indian, contract = rl.VARIANTS["indian"].with_wild(OPEN_JOKER), ten_step.contract(3)
    gains = [*one_pack_gains(rng), *large_hand_gains(Random(2))]
    for goal, rules, step, missing in [
        ("contract", ten_step, contract, lambda h: cards_missing(h, ten_step, contract)),
        ("show", indian, None, lambda h: cards_missing(h, indian)),
        ("knock", gin, None, lambda h: cards_to_knock(h, without(gin.pack(2), h), 10, gin)),
    ]:
        name, question = f"distance/to_{goal}.py", f"Two cards from a {goal}"
        gains.append(distance_gain(name, question, rules, step, missing, rng))
    return min(gains) >= LEAST_GAIN


def main():
    if "--largest" in sys.argv:
        return largest_hands()
    if "--searches" in sys.argv:
        return 0 if searches_earn_their_place() else 1
    print(
        "| Variant | 20 cards, 8 wilds: median | 99th percentile, worst step | The same, if dense"
        f" | {MAX_CARDS} dense cards: slowest | `discards`: median |\n|---|--:|--:|--:|--:|--:|"
    )
    met = True
    for name, rules in rl.VARIANTS.items():
        usual = times_by_step(rules, 20, False, 300)
        figures = [
            statistics.median(each for step in usual for each in step),
            worst_99th(usual),
            worst_99th(times_by_step(rules, 20, True, 200)),
            max(map(max, times_by_step(rules, MAX_CARDS, True, 20))),
            discards_time(rules),
        ]
        met &= figures[1] <= TARGET_MS
        print(f"| {name} |", " | ".join(f"{ms:.1f} ms" for ms in figures), "|", flush=True)

    gin, rng = rl.VARIANTS["gin"], Random(1)
    hands = [rng.sample(gin.pack(2), 10) for _ in range(100_000)]
    each = milliseconds(lambda: [least_score(hand, gin) for hand in hands]) / len(hands) * 1000
    print(f"\n`least_score` takes {each:.1f} µs for a random gin hand.")
    print(f"The target of {TARGET_MS} ms at the 99th percentile is {'met' if met else 'not met'}.")
    print()
    largest_hands()
    print()
    return 0 if searches_earn_their_place() and met else 1


if __name__ == "__main__":
    sys.exit(main())
