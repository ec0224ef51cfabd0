"""Ten Step."""

from math import ceil

from rummylab.course.numerals import spelt
from rummylab.course.questions import grouping, number
from rummylab.rules.variants import rules_of

_RULES, _PLAYERS = rules_of("ten-step"), 5
_DEALT, _LAST, _A_BUY = _RULES.hand_size(_PLAYERS), _RULES.contracts[-1], _RULES.cards_bought(1)
_BUYS, _ALLOWED = ceil((_LAST.size - _DEALT - 1) / _A_BUY), _RULES.buys(len(_RULES.contracts))
_FEWER = f"but each buy brings {spelt(_A_BUY)} cards, so fewer will do."

EXERCISES = {
    "the-cut": number(
        f"{spelt(_PLAYERS).title()} people are playing. How many cards make an exact cut?",
        answer=_PLAYERS * _DEALT + 1,
        why=f"{spelt(_PLAYERS).title()} hands of {_DEALT}, and one card for the upcard.",
        hint="An exact cut lifts just the cards that the dealer needs.",
        slips={_PLAYERS * _DEALT: "That deals the hands, but the dealer needs an upcard too."},
    ),
    "buys-needed": number(
        "Step 10 is three runs of five. At least how many buys do you need to go down?",
        answer=_BUYS,
        why=f"The contract takes {_LAST.size} cards. You hold {_DEALT} and draw one, and each buy "
        f"adds {spelt(_A_BUY)}.",
        hint=f"Count the cards in the contract. You have {_DEALT}, and {_DEALT + 1} after your "
        "draw.",
        slips={
            1: f"One buy and your draw make {_DEALT + 1 + _A_BUY} cards, which is too few.",
            _BUYS + 1: f"{spelt(_BUYS + 1).title()} would do, {_FEWER}",
            _ALLOWED: f"{spelt(_ALLOWED).title()} are allowed, {_FEWER}",
        },
    ),
    "go-down": grouping(
        "4c 4d 4h 7s 8s Ts Js Kd Kh Kh 2c 5h",
        "ten-step",
        step=2,
        hint="Only one set may go down, so choose the higher. Make the run as long as you can.",
    ),
}
