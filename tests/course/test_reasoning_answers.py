"""The lessons on counting, inference and search: their answers by other routes, and their slips."""

from itertools import combinations, product
from math import comb, log, sqrt
from statistics import fmean

import pytest

import rummylab as rl
from rummylab.cards import CARDS, read_cards
from rummylab.course import exercise
from tests.course.test_code_exercises import answer_cell, run_after


def test_the_derived_chance_of_a_pure_run_is_the_librarys():
    earlier, _ = answer_cell("counting/combine")
    suit = run_after(earlier, "suit")
    combine = exercise("counting/combine").answer
    runless = combine(combine(suit, suit), combine(suit, suit))
    hands = sum(
        runless[faces] * comb(2, jokers) * comb(faces, doubled) * 2 ** (faces - doubled)
        for faces, jokers, doubled in product(range(14), range(3), range(7))
        if faces + jokers + doubled == 13 and doubled <= faces
    )
    exact = rl.odds.pure_run_chance("indian", 100, seed=1).frame["exact"][13]
    assert 1 - hands / comb(106, 13) == pytest.approx(exact, abs=1e-12)


def test_the_small_counts_are_those_found_by_listing():
    places = list(combinations(range(106), 2))
    assert exercise("counting/either-copy").check(fmean(min(two) < 13 for two in places))
    runless = [three for three in combinations(CARDS[:13], 3) if not rl.check_meld(three, "indian")]
    assert exercise("counting/three-ranks").check(len(runless))
    hands = combinations(read_cards("5h 5h 6h 6h 7h 7h"), 4)
    assert exercise("counting/copies").check(sum(len(set(hand)) == 3 for hand in hands))


def test_the_posteriors_are_those_of_the_hands_on_which_the_simple_bot_takes():
    near, far = read_cards("Qh Jh Kc Kd"), read_cards("Ac 3c 5c 7c 9c 2d 4d 6d 8d Td")
    hands = {True: {}, False: {}}  # by whether it takes: how many hands have just these near cards
    for held in (held for size in range(5) for held in combinations(near, size)):
        game = rl.position("gin", [[*held, *far][:10], None], discards="Kh")
        hands[rl.bots.simple(game.view()).action == "take"][held] = comb(36, 10 - len(held))

    def mean(measure, counts):
        return sum(measure(held) * count for held, count in counts.items()) / sum(counts.values())

    queen = mean(lambda held: near[0] in held, hands[False])
    other = mean(lambda held: (10 - len(held)) / 36, hands[True])
    assert exercise("inference/passed").answer == pytest.approx(queen)
    assert exercise("inference/the-rest").answer == pytest.approx(other)


def test_the_knock_costs_what_the_referee_scores():
    rules = rl.variant("gin", hand_size=3, knock_limit=30)
    results = []
    for theirs in combinations(read_cards("Ah 3c 5h 9c"), 3):
        game = rl.position(rules, ["5d 4c 8s Jd", theirs], phase="play")
        game.play("knock Jd")
        game.play("defend")
        ours, others = game.results[0].points
        results.append(ours - others)
    assert exercise("search/knock").check(fmean(results))


@pytest.mark.parametrize(
    ("name", "wrong", "says"),
    [
        ("counting/hypergeometric", lambda k, s, p, h: comb(s, k) * comb(p - s, h - k), "Divide"),
        (
            "counting/hypergeometric",
            lambda k, s, p, h: comb(h, k) * (s / p) ** k * (1 - s / p) ** (h - k),
            "binomial",
        ),
        ("counting/hypergeometric", lambda k, s, p, h: comb(s, k) / comb(p, h), "The rest"),
        ("counting/combine", lambda a, b: [x * y for x, y in zip(a, b, strict=False)], "one size"),
        ("counting/combine", lambda a, b: [1, 7, 19], "too soon"),
        ("inference/update", lambda prior, so, no: prior * so, "sum of both"),
        ("inference/update", lambda prior, so, no: so / (so + no), "leaves out the prior"),
        ("inference/brier", lambda c, h: fmean(abs(c[n] - h[n]) for n in range(3)), "Square"),
        ("search/best-move", lambda r: max(r, key=lambda m: max(r[m])), "best playout"),
        ("search/best-move", lambda r: max(map(fmean, r.values())), "Return the move"),
        ("search/promise", lambda r, n: fmean(r) + sqrt(log(n) / len(r)), "by 30"),
        ("search/promise", lambda r, n: fmean(r) + 30 * sqrt(log(n) / len(r)) if r else 0, "first"),
    ],
)
def test_a_common_mistake_is_named(name, wrong, says):
    verdict = exercise(name).check(wrong)
    assert not verdict
    assert says in verdict.reason
