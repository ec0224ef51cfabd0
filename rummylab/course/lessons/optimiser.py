"""How the optimiser works."""

import sys
from functools import cache
from itertools import combinations
from numbers import Real
from types import FrameType

from rummylab.cards import CARDS, Card, labels, read_cards
from rummylab.course.coding import ask, code
from rummylab.course.numerals import spelt
from rummylab.course.optimiser_check import check_optimiser
from rummylab.course.questions import cost, number
from rummylab.course.running import Function, watching_calls
from rummylab.errors import RummyError
from rummylab.melds.groups import Verdict
from rummylab.optimiser import least_score
from rummylab.rules.variants import rules_of
from rummylab.ui.drawing.trees import Node, Stepper

Hand = frozenset[Card]
GIN = rules_of("gin")
#: The solution meets about 600 parts of BIG_HAND. A search that goes suit by suit meets about
#: 6,000, and one that tries every meld over 16,000.
FEW_CALLS, MOST_CALLS = 2_000, 12_000
#: Watching slows every call, so after this many of any kind, only the clock judges.
MOST_WATCHED = 500_000
BIG_HAND = frozenset(card for card in CARDS[:52] if card.rank < 5) | {*read_cards("7s 9s Ts Qs Ks")}

_RUNS = [CARDS[low:end] for low in range(52) for end in range(low + 3, low - low % 13 + 14)]
_SETS = [s for rank in range(13) for size in (3, 4) for s in combinations(CARDS[rank:52:13], size)]
# The lesson defines these names too, and its solutions use them.
MELDS = [frozenset(meld) for meld in (*_RUNS, *_SETS)]


def value(card: Card) -> int:
    return GIN.values[card]


def total(cards: Hand) -> int:
    return sum(GIN.values[card] for card in cards)


def melds_in(hand: Hand) -> list[Hand]:
    return [meld for meld in MELDS if meld <= hand]


def top_card(hand: Hand) -> Card:
    return max(hand, key=lambda card: (card.rank, card.suit))


def greedy(hand: Hand) -> int:
    while melds := melds_in(hand):
        hand = hand - max(melds, key=total)
    return total(hand)


def brute_force(hand: Hand) -> int:
    scores = [brute_force(hand - meld) for meld in melds_in(hand)]
    return min(scores, default=total(hand))


@cache
def least(hand: Hand) -> int:
    if not hand:
        return 0
    top = top_card(hand)
    melded = [least(hand - meld) for meld in melds_in(hand) if top in meld]
    left_over = value(top) + least(hand - {top})
    return min([left_over, *melded])


def _search_tree(text: str) -> Stepper:
    """The steps of `least`, as far as each hand that has no meld."""
    cards, said, solved = read_cards(text), list[str](), set[Hand]()
    if not (len(set(cards)) == len(cards) <= 8 and max(cards, default=0) < 52):
        raise RummyError("Give at most eight different cards, and no joker.")

    def visit(hand: Hand, title: str, is_best: bool) -> Node:
        reached, children, score = len(said), [], least(hand)
        if not melds_in(hand):
            said.append(f"{title}. No meld is left, so the remaining cards score {score}.")
        elif hand in solved:
            said.append(f"{title}. We have solved these cards before, so the cache says {score}.")
            title += " (cached)"
        else:
            top = top_card(hand)
            ways = [(f"Meld {labels(sorted(m))}", hand - m, 0) for m in melds_in(hand) if top in m]
            ways.append((f"Pay {value(top)} for {top.label}", hand - {top}, value(top)))
            said.append(f"{title}. The top card is {top.label}. What can be done with it?")
            children = [visit(rest, way, paid + least(rest) == score) for way, rest, paid in ways]
            costs = ", ".join(
                f"{paid} + " * bool(paid) + str(least(rest)) for _, rest, paid in ways
            )
            said.append(f"The choices for {top.label} cost {costs}. Keep the least: {score}.")
            solved.add(hand)
        held = sorted(hand, key=lambda card: (card.rank, card.suit))
        return Node(title, str(score), held, children, is_best, 2, reached, len(said) - 1)

    root = visit(frozenset(cards), "The whole hand", False)
    return Stepper([(words, root) for words in said])


def _worth_more(run: str, set_: str) -> str:
    worth = f"The run is worth {cost(run, GIN)} and the set {cost(set_, GIN)}"
    return f"{worth}, so the {'run' if cost(run, GIN) > cost(set_, GIN) else 'set'} goes first."


def _is_greedy(function: Function) -> Verdict:
    lessons = {
        "Kd 7s 2c": "With no meld, every card counts.",
        "4c 5c 6c Kd": "The run is taken out, and the king is left.",
        "4c 5c 6c 9d 9h 9s 2d": "After one meld, look for another in the cards that remain.",
        "7c 7s 7h 8h 9h": _worth_more("7h 8h 9h", "7c 7s 7h"),
        "7h 8h 9h 9c 9s": _worth_more("7h 8h 9h", "9h 9c 9s"),
        "As 2s 3s 4s 4c 4d": _worth_more("As 2s 3s 4s", "4s 4c 4d"),
        "4d 5d 6d 7d 8d 7c 7s": "Greedy takes all the diamonds, even though that is not the best.",
    }
    for text, lesson in lessons.items():
        hand = frozenset(cards := read_cards(text))
        reply, right = ask(function, hand, about=text), greedy(hand)
        if not isinstance(reply, Real) or reply != right:
            wrong = f"Your function gave {reply!r:.60}, where greedy gives {right}."
            return Verdict(False, f"{wrong} {lesson}", cards=cards)
    return Verdict(True, "That is the greedy method. Now see whether it is right.")


def _is_exact(function: Function) -> Verdict:
    return check_optimiser(lambda cards: function(frozenset(cards)))


class _TooManyCalls(BaseException):
    """No Exception, so that it is not taken for an error in the reader's function."""


def _is_recursive(frame: FrameType) -> bool:
    """Whether this call is to a function that is running already. A comprehension is none."""
    caller = frame.f_back if frame.f_code.co_name.isidentifier() else None
    while caller and caller.f_code is not frame.f_code:
        caller = caller.f_back
    return caller is not None


def _is_exact_and_quick(function: Function) -> Verdict:
    """Work is counted in smaller hands, which unlike seconds are the same on every machine.

    Those are the calls that a function makes to itself. How it uses its helpers is its own affair.
    """
    if not (exact := _is_exact(function)):
        return exact
    calls = watched = 0

    def count(frame: FrameType) -> None:
        nonlocal calls, watched
        calls, watched = calls + _is_recursive(frame), watched + 1
        if watched > MOST_WATCHED:
            sys.setprofile(None)
        if calls > MOST_CALLS:
            raise _TooManyCalls

    big = f"a hand of {len(BIG_HAND)} cards"
    try:
        with watching_calls(count):
            reply = ask(function, BIG_HAND, about=big)
    except _TooManyCalls:
        return Verdict(
            False,
            f"Its answers are right, but on {big} it was stopped after {MOST_CALLS:,} calls "
            "to itself. "
            "Does it try only the melds that hold top_card(hand)? Does it have @cache?",
        )
    if reply != (right := least_score(sorted(BIG_HAND), GIN)):
        return Verdict(False, f"On {big} your function gave {reply!r:.60}, not {right}.")
    if calls > FEW_CALLS:
        more = (
            f"But on {big} it met {calls:,} smaller hands. With top_card it would meet far fewer."
        )
        return Verdict(True, f"{exact.reason} {more}")
    return Verdict(True, f"{exact.reason} It is quick on {big}, too.")


_TWO_MELDS = GIN.melds.min_run + GIN.melds.min_set

FIGURES = {"search": _search_tree}
EXERCISES = {
    "greedy": code(
        "Write greedy(hand). While the hand has a meld, take out the one with the highest total. "
        "Return the total of what is left.",
        _is_greedy,
        answer=greedy,
        slip=lambda hand: total(hand - max(melds_in(hand), key=total, default=frozenset())),
        hint="max(melds, key=total) is the meld with the most points, and "
        "hand - meld is the hand without it.",
        why="Each pass takes the meld with the most points, and never goes back on it.",
    ),
    "smallest-failure": number(
        "What is the fewest cards on which greedy can give the wrong score?",
        answer=_TWO_MELDS,
        why="Greedy always finds the best single meld, so it takes two melds to beat it.",
        hint="If only one meld can be made, can greedy choose the wrong one?",
        slips={
            _TWO_MELDS - 1: f"{spelt(_TWO_MELDS - 1).title()} cards can offer a choice, but only "
            "one meld, and greedy takes the best one.",
            _TWO_MELDS + 1: "The hand above has that many, but greedy fails with fewer. "
            "Try taking a card away.",
        },
    ),
    "brute-force": code(
        "Write brute_force(hand). Try each meld in turn, find the least score of the cards that "
        "it leaves, and return the best of those. An empty hand scores 0.",
        _is_exact,
        answer=brute_force,
        slip=greedy,
        hint="The cards that a meld leaves are a smaller hand, so call brute_force on them. "
        "A hand with no meld scores its total.",
        why="Every arrangement is tried, so the best cannot be missed.",
    ),
    "top-card": code(
        "Write least(hand). Its top_card is either left over or in one of its melds: "
        "return the best of those choices. An empty hand scores 0. It must also cope with a hand "
        f"of {len(BIG_HAND)} cards.",
        _is_exact_and_quick,
        answer=least,
        slip=brute_force,
        hint="Leaving the card over costs value(top) + least(hand - {top}), and melding it costs "
        "least(hand - meld).",
        why="Each arrangement is reached in one order only, and each smaller hand is solved once.",
    ),
}
