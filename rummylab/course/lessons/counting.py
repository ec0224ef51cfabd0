"""Counting."""

from collections.abc import Iterable
from dataclasses import replace
from math import comb
from numbers import Real
from random import Random

from rummylab.cards import RANKS, Cards, card_at
from rummylab.course.coding import agrees_with, ask, code
from rummylab.course.exercise_widget import Exercise
from rummylab.course.questions import chance, choice, number
from rummylab.course.running import Function
from rummylab.melds.groups import Verdict
from rummylab.rules.variants import rules_of


def hypergeometric(k: int, special: int, pack: int, hand: int) -> float:
    return comb(special, k) * comb(pack - special, hand - k) / comb(pack, hand)


def _slips(right: float, k: int, special: int, pack: int, hand: int) -> dict[float, str]:
    share, hands = special / pack, comb(pack, hand)
    return {
        right * hands: "That counts the hands. Divide by the number of all hands.",
        right * 100: "That is a percentage. Return a chance from 0 to 1.",
        comb(special, k) * comb(pack - k, hand - k) / hands: "The rest of the hand must come from "
        "the cards that are not special.",
        comb(hand, k) * share**k * (1 - share) ** (hand - k): "That is the binomial law, for cards "
        "that are put back. A card that has been dealt cannot come again.",
        0: "The rest of the hand must be chosen too. Or did you divide with // in place of /?",
    }


_INDIAN = rules_of("indian")
_PACK, _HAND = len(_INDIAN.pack(2)), _INDIAN.hand_size(2)
_TWO_ACES = 2, 4, 52, 10
_is_hypergeometric = agrees_with(
    hypergeometric,
    [_TWO_ACES, (3, 26, _PACK, _HAND), (1, 2, _PACK, _HAND), (5, 13, 52, 7)],
    _slips,
    f"A Gin hand holds exactly two aces {hypergeometric(*_TWO_ACES):.1%} of the time, for "
    "instance.",
    abs_tol=5e-4,
)


def combine(first: list[int], second: list[int]) -> list[int]:
    ways = [0] * (len(first) + len(second) - 1)
    for i, these in enumerate(first):
        for j, those in enumerate(second):
            ways[i + j] += these * those
    return ways


def _combines(function: Function) -> Verdict:
    for first, second in [([1, 3, 2], [1, 4, 5]), ([1, 2], [1, 13, 78, 274]), ([1, 5, 7], [1])]:
        about, right = f"{first} and {second}", combine(first, second)
        reply = ask(function, list(first), list(second), about=about)
        ways = list(reply) if isinstance(reply, Iterable) else []
        if isinstance(reply, dict) or not ways or not all(isinstance(n, Real) for n in ways):
            return Verdict(False, f"Return a list of counts, not {reply!r:.60}.")
        if ways[: len(right)] == right and not any(ways[len(right) :]):
            continue
        pairs = list(zip(first, second, strict=False))
        if ways in ([a * b for a, b in pairs], [a + b for a, b in pairs]):
            why = "The two parts need not be of one size: i cards and j cards make i + j."
        elif ways == right[: len(ways)]:
            why = f"It stops too soon: the parts can have {len(right) - 1} cards between them."
        else:
            why = "Multiply the ways for i cards and for j cards, and add that to entry i + j."
        gave = ", ".join(map(str, ways))
        return Verdict(False, f"On {about} it gave [{gave:.60}], not {right}. {why}")
    return Verdict(True, "Now two = combine(suit, suit) is two suits, and combine(two, two) four.")


_RUN = 3  # faces
_HOLDINGS, _RUNS = comb(len(RANKS), _RUN), len(_INDIAN.run_starts(_RUN))  # in one suit


def _times_counted(rng: Random) -> Exercise:
    suit, ranks = rng.randrange(4), sorted(rng.sample(range(13), 7))
    count = sum({low, low + 1, (low + 2) % 13} <= set(ranks) for low in range(_RUNS))
    return choice(
        "The shortcut counts a hand once for each run of three. How often does it count these?",
        [str(n) for n in range(len(ranks) - 1)],
        answer=str(count),
        hint="Runs may overlap, and the ace is high or low.",
        cards=str(Cards(card_at(rank, suit) for rank in ranks)),
    )


EXERCISES = {
    "hypergeometric": code(
        "Write hypergeometric(k, special, pack, hand): the chance of being dealt exactly k special "
        "cards. In the formula, special is K, pack is N and hand is n.",
        _is_hypergeometric,
        answer=hypergeometric,
        slip=lambda k, special, pack, hand: comb(special, k) / comb(pack, hand),
        hint="Follow the cell about hearts. Choose k special cards, and then hand - k of the "
        "pack - special others.",
        why="It is the hands that we want, as a share of all hands.",
    ),
    "either-copy": chance(
        f"The pack of {_PACK} has two copies of 7♥. What is the chance that your {_HAND} cards "
        "include at least one?",
        answer=1 - hypergeometric(0, 2, _PACK, _HAND),
        why=f"Both copies miss you with chance {_PACK - _HAND}/{_PACK} × "
        f"{_PACK - _HAND - 1}/{_PACK - 1}, and this is all the rest.",
        hint="Find the chance of holding neither copy, and take it from 1.",
        slips={
            2 * _HAND / _PACK: f"Adding {_HAND}/{_PACK} for each copy counts the hands with both "
            "copies twice.",
            hypergeometric(1, 2, _PACK, _HAND): "That is exactly one copy. Both will do too.",
            1 - (1 - 2 / _PACK) ** _HAND: "That puts each card back before the next is dealt.",
            hypergeometric(0, 2, _PACK, _HAND): "That is the chance of neither copy.",
            _HAND / _PACK: "That is for one copy, and there are two.",
        },
    ),
    "too-high": choice(
        f"Why is {4 * _RUNS} times the chance of one run more than the chance of a pure run?",
        {
            "Some runs are rarer than others": "Each needs three given cards, so all "
            f"{4 * _RUNS} are equally likely.",
            "A hand with several runs is counted several times": "5♥ 6♥ 7♥ 8♥ is counted once "
            "for 5♥ 6♥ 7♥ and again for 6♥ 7♥ 8♥. Chances add up only if no two can "
            "happen together.",
            "The jokers were left out": f"They are among the {_PACK} cards, and they are in no "
            "pure run.",
        },
        answer="A hand with several runs is counted several times",
        hint=f"How many of the {4 * _RUNS} runs does a hand with 5♥ 6♥ 7♥ 8♥ hold?",
    ),
    "three-ranks": number(
        "In how many ways can you pick three of a suit's 13 ranks so that they are not a run? The "
        "ace is high or low.",
        answer=_HOLDINGS - _RUNS,
        why=f"There are {_HOLDINGS} ways to pick three ranks, and {_RUNS} of them are runs.",
        hint="Count all the ways to pick three ranks, and take away the runs.",
        slips={
            _HOLDINGS: "Those are all the ways. Take away the runs.",
            _HOLDINGS - _RUNS + 1: "Q K A is a run too.",
            _HOLDINGS - _RUNS - 1: "King, ace, two is no run, since none turns the corner.",
            _RUNS: "Those are the runs. We want the others.",
        },
    ),
    "combine": code(
        "Write combine(first, second). Each is a list whose entry n is the ways to pick n cards "
        "from one part of the pack. Return the same kind of list for both parts together. "
        f"For [1, 2] and [1, 3] it is {combine([1, 2], [1, 3])}.",
        _combines,
        answer=combine,
        slip=lambda first, second: [a * b for a, b in zip(first, second, strict=False)],
        hint="Start with a list of zeros. For every i and j, add first[i] * second[j] to entry "
        "i + j.",
        why="This is called convolution. It is also how polynomials are multiplied.",
    ),
    "copies": number(
        "With two packs, how many hands of four cards have 5♥, 6♥ and 7♥ and no other face? "
        "Count the two copies of a face as different cards.",
        answer=_RUN * 2 ** (_RUN - 1),
        why="One of the three faces is there twice, and each of the other two is either copy.",
        hint="One face must be there twice. Which? And which copy of each of the others?",
        slips={
            _RUN: "That chooses the face that is doubled. Each of the others may be either copy.",
            2**_RUN: "That is for three cards. The fourth is a second copy of one of them.",
            _RUN * 2**_RUN: "The doubled face has both of its copies, so "
            "there is no copy to choose for it.",
            comb(2 * _RUN, _RUN + 1): "That is any four of those cards, but some such hands lack "
            "a face.",
        },
    ),
}
EXERCISES["too-high"] = replace(EXERCISES["too-high"], another=_times_counted)
