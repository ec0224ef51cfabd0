"""What is my opponent holding?"""

from dataclasses import replace
from math import perm
from random import Random

from rummylab.course.coding import agrees_with, code
from rummylab.course.exercise_widget import Exercise
from rummylab.course.questions import chance, choice

# The lesson's deal: they take K♥ with Q♥ J♥ or with K♣ K♦, which are the four near cards.
_HAND, _UNSEEN, _NEAR = 10, 40, 4
_PRIOR, _FAR = _HAND / _UNSEEN, _UNSEEN - _NEAR


def _all_of(wanted: int, hand: int) -> float:
    return perm(hand, wanted) / perm(_UNSEEN - 1, wanted)


_TAKES_WITH = _all_of(1, _HAND - 1) + _all_of(2, _HAND - 1) - _all_of(3, _HAND - 1)
_TAKES_WITHOUT = _all_of(2, _HAND)


def update(prior: float, if_so: float, if_not: float) -> float:
    so, not_so = prior * if_so, (1 - prior) * if_not
    return so / (so + not_so)


_is_bayes_rule = agrees_with(
    update,
    [(0.25, 0.6, 0.1), (0.5, 0.2, 0.9), (0.1, 0.3, 0.3), (0.8, 0.5, 0.05)],
    lambda right, prior, if_so, if_not: {
        prior * if_so: "That is one row's product. Divide it by the sum of both.",
        if_so / (if_so + if_not): "That leaves out the prior.",
        prior * if_so / (prior * if_so + if_not): "Weigh if_not by its prior, 1 - prior.",
        update(prior, if_so, 1 - if_so): "The likelihoods need not add to 1: use if_not.",
        1 - right: "That is the chance that it is not so.",
        100 * right: "That is a percentage. Return a chance from 0 to 1.",
    },
    "That is Bayes' rule. Use it for the next question.",
    abs_tol=1e-3,
)


def brier(chances: list[float], held: list[bool]) -> float:
    errors = [(chance - truth) ** 2 for chance, truth in zip(chances, held, strict=True)]
    return sum(errors) / len(errors)


def _slips(right: float, chances: list[float], held: list[bool]) -> dict[float, str]:
    misses = [chance - truth for chance, truth in zip(chances, held, strict=True)]
    return {
        right * len(held): "That is the sum. Divide by the number of cards.",
        sum(map(abs, misses)) / len(held): "Square each miss.",
        (sum(misses) / len(held)) ** 2: "Square each miss first, or they cancel out.",
        right**0.5: "Take no square root.",
    }


_is_the_brier_score = agrees_with(
    brier,
    [([0.9, 0.2, 0.4], [True, False, True]), ([1.0, 0.25], [False, False])],
    _slips,
    "A perfect forecast scores 0, and a sure one that is wrong scores 1.",
    abs_tol=1e-3,
)
_QUEEN = update(_PRIOR, _TAKES_WITH, _TAKES_WITHOUT)


def _another_opponent(rng: Random) -> Exercise:
    suit, if_so, if_not = rng.choice("♣♦♥"), *rng.choices([0.1, 0.3, 0.6, 0.9], k=2)
    answer = f"{update(_PRIOR, if_so, if_not):.0%}"
    slips = {
        _PRIOR: "That is the prior, but the likelihoods differ, so the move is evidence.",
        if_so: "That is a likelihood: the chance of the move, if they hold the card.",
        if_so / (if_so + if_not): "That leaves out the prior.",
    }
    replies = {f"{slip:.0%}": reply for slip, reply in slips.items()} | {answer: "By Bayes' rule."}
    return choice(
        f"An opponent takes your K{suit} {if_so:.0%} of the time if they hold Q{suit}, and "
        f"{if_not:.0%} if not. They take it. What is the chance that they were dealt Q{suit}?",
        dict(sorted(replies.items())),
        answer=answer,
        hint=f"The prior is still {_PRIOR:.0%}. Multiply each prior by its likelihood.",
    )


EXERCISES = {
    "update": code(
        "Write update(prior, if_so, if_not). It is given the prior that something is so, and the "
        "likelihoods of what you saw if it is so and if it is not. Return the posterior.",
        _is_bayes_rule,
        answer=update,
        slip=lambda prior, if_so, if_not: prior * if_so,
        hint="Follow the table. The priors of its two rows are prior and 1 - prior.",
        why="Multiply each prior by its likelihood, and rescale so that the two add up to 1.",
    ),
    "passed": chance(
        "Suppose that they had left K♥ and drawn from the stock. What would the chance be that "
        "they were dealt Q♥?",
        answer=update(_PRIOR, 1 - _TAKES_WITH, 1 - _TAKES_WITHOUT),
        why="Most hands leave the king, with the queen or without, so leaving it says little.",
        hint="The prior is the same. Each likelihood is now 1 minus the chance of taking.",
        slips={
            0: "They could hold Q♥ without J♥, and would then have no use for the king.",
            _PRIOR: "That is the prior. Leaving the king rules out Q♥ J♥, so it is evidence too.",
            1 - _QUEEN: "That is the chance of no Q♥ after they take the king.",
            (1 - _TAKES_WITH) * _PRIOR: "That is one row's product. Divide it by the sum of both.",
            1 - _TAKES_WITH: "That is the likelihood: the chance of leaving it, if they hold Q♥.",
        },
    ),
    "the-rest": chance(
        f"They took K♥, so Q♥, J♥, K♣ and K♦ each have a chance of {_QUEEN:.1%}. What is the "
        "chance that they were dealt 5♣, which is no use with K♥?",
        answer=(_HAND - _NEAR * _QUEEN) / _FAR,
        or_whole=True,
        why=f"The {_UNSEEN} chances add up to {_HAND} cards, so the other {_FAR} share "
        f"{_HAND} − {_NEAR} × {_QUEEN:.3f}.",
        hint=f"They were dealt {_HAND} cards, so all {_UNSEEN} chances must add up to {_HAND}.",
        slips={
            _PRIOR: "That was the prior. Now at least two of their cards go with K♥.",
            (_HAND - _NEAR) / _FAR: "That gives them all four of those cards, but two are enough.",
            (_HAND - 2) / _FAR: "That gives them just two of those cards, but they may have more.",
        },
    ),
    "takes-anything": choice(
        "Another opponent takes every discard, whatever they hold. They take your K♥. What is the "
        "chance that they were dealt Q♥?",
        {
            f"About {_QUEEN:.0%}": "That came from the likelihoods of "
            "a player who takes only for a meld.",
            f"{_PRIOR:.0%}": "Both likelihoods are 1, so the prior stays. A move tells you "
            "something only if some hands would not have made it.",
            "50%": "The two likelihoods are equal, but the two priors are not.",
        },
        answer=f"{_PRIOR:.0%}",
        hint="What are the two likelihoods now?",
    ),
    "brier": code(
        "Write brier(chances, held). The first list has a chance for each card, and the second "
        "says True or False: whether it was held. Return the mean of the squared misses.",
        _is_the_brier_score,
        answer=brier,
        slip=lambda chances, held: brier(chances, held) * len(held),
        hint="True counts as 1 and False as 0, so a miss is chance - truth. zip pairs the lists.",
        why="Squaring rewards honesty: on average, no forecast beats the true chance.",
    ),
}
EXERCISES["takes-anything"] = replace(EXERCISES["takes-anything"], another=_another_opponent)
