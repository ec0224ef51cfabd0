"""Odds."""

from math import comb, sqrt
from numbers import Real
from statistics import NormalDist

from rummylab.cards import RANKS, Card, read_cards
from rummylab.course.coding import agrees_with, ask, code
from rummylab.course.questions import choice, number
from rummylab.course.running import Function
from rummylab.melds.groups import Verdict
from rummylab.rules.variants import rules_of

_Z = round(NormalDist().inv_cdf(0.975), 2)
_EVEN = 50, 100


def margin(hits: int, trials: int) -> float:
    share = hits / trials
    return 1.96 * sqrt(share * (1 - share) / trials)


_gives_the_margin = agrees_with(
    margin,
    [_EVEN, (434, 100_000), (900, 1000)],
    lambda right, *_: {
        right / _Z: f"That is one standard error, and the margin is {_Z} of them.",
        right * 2: "That is the interval's whole width, and the margin is half of it.",
        right**2 / _Z: "The square root is missing.",
    },
    "For instance, {} hits in {} have a margin of {:.1%}.".format(*_EVEN, margin(*_EVEN)),
    rel_tol=0.025,  # 2 will do for 1.96
)


def has_pure_run(hand: list[Card]) -> bool:
    held = {(card.suit, card.rank) for card in hand}
    held |= {(suit, 13) for suit, rank in held if rank == 0}  # an ace is also above the king
    return any({(suit, rank + 1), (suit, rank + 2)} <= held for suit, rank in held)


def _finds_pure_runs(function: Function) -> Verdict:
    for text, right, why in [
        ("7c Kd 5c 6c", True, "The cards may come in any order."),
        ("5c 6d 7c", False, "A run has one suit."),
        ("9c 9d 9h", False, "A set is no run."),
        ("5c 5c 6c", False, "Two copies of a card fill only one place."),
        ("5c 6c 6c 7c", True, "A second copy of a card does not break the run."),
        ("5c X 7c", False, "A run with a joker is not pure."),
        ("Ah 2h 3h", True, "The ace may be low."),
        ("Qs Ks As", True, "The ace may be high."),
        ("Ks As 2s", False, "No run turns the corner."),
        ("Qc Kc Ad", False, "The ace of diamonds is the next card by number, but not by suit."),
        ("Qs Ks X", False, "The joker is the next card by number, but it is no ace."),
    ]:
        cards = read_cards(text)
        reply = ask(function, list(cards), about=text)
        if not isinstance(reply, Real) and type(reply).__name__ != "bool":  # NumPy's is no Real
            return Verdict(False, f"Return True or False, not {reply!r:.60}.")
        if bool(reply) != right:
            return Verdict(False, f"Your function said {bool(reply)}. {why}", cards=cards)
    return Verdict(True, "It handles aces, jokers and repeated cards.")


_SETS, _RUNS = len(RANKS), len(rules_of("gin").run_starts(4))  # the runs are those of one suit
_DEALS, _MARGIN = 10_000, 0.01

EXERCISES = {
    "four-cards": number(
        "How many hands of four cards are one meld in Gin, where the ace is only low?",
        answer=_SETS + 4 * _RUNS,
        why=f"There are {_SETS} sets, and {_RUNS} runs in each of four suits.",
        hint="Count the sets. Then ask which ranks can be the lowest card of a run of four.",
        slips={
            4 * _RUNS: "Those are the runs. Add the sets.",
            _SETS + 4 * (_RUNS + 1): "That counts J Q K A, but the ace is only low.",
            comb(4, 3) * _SETS + 4 * _RUNS: "A rank has four sets of three, but "
            "only one set of four.",
        },
    ),
    "margin": code(
        "Write margin(hits, trials): how far a 95% interval reaches on each side of hits / trials.",
        _gives_the_margin,
        answer=margin,
        slip=lambda hits, trials: margin(hits, trials) / _Z,
        hint="Work out p = hits / trials first, and then follow the formula. sqrt is imported.",
        why=f"The margin is {_Z} standard errors.",
    ),
    "more-deals": choice(
        f"{_DEALS:,} deals gave a margin of {_MARGIN:.0%}. About how many deals would give a "
        f"margin of {_MARGIN / 10:.1%}?",
        {
            f"{_DEALS * 10:,}": "The margin shrinks only with the square root of the deals, so "
            "that "
            f"gives {_MARGIN / sqrt(10):.2%}.",
            f"{_DEALS * 10**2:,}": "The margin shrinks with the square root, so each further digit "
            f"costs {10**2} times the deals.",
            f"{_DEALS * 10**4:,}": f"That is enough for {_MARGIN / sqrt(10**4):.2%}.",
        },
        answer=f"{_DEALS * 10**2:,}",
        hint="Where is the number of trials in the formula?",
    ),
    "pure-run": code(
        "Write has_pure_run(hand). Given a list of cards, it says whether three of them are in a "
        "row in one suit. The ace is high or low, but K A 2 is no run. A card may be there twice, "
        "and a joker, whose suit and rank are -1, is in no pure run.",
        _finds_pure_runs,
        answer=has_pure_run,
        slip=lambda hand: any({card + 1, card + 2} <= set(hand) for card in hand),
        hint="Make a set of (card.suit, card.rank) pairs, and give each ace a second rank of "
        f"{len(RANKS)}.",
        why="Any longer run holds a run of three, so those are all that we need look for.",
    ),
}
