"""Indian Rummy."""

from rummylab.course.questions import choice, cost, grouping, number, picture
from rummylab.rules.variants import rules_of

_POOL = rules_of("pool-101")
_SCORING, _TOTAL = _POOL.scoring, 75
_ROOM = _POOL.match.pool_limit - 1 - _TOTAL
_MELDED, _LOOSE = "4s 4h 4c / 4d 5d Qd", "3s 7s 8s / Qd Kd / Tc 9c"
_HAND = f"{_MELDED} / {_LOOSE}"

EXERCISES = {
    "pure-run": choice(
        "Nines are wild. Which of these is a pure run?",
        {
            "The first": "9♣ stands for 5♥ there, so the run is not pure.",
            "The second": "9♠ is wild, but here it stands for itself, so the run is pure.",
            "The third": "Three kings have no wild card, but they are a set, not a run.",
        },
        answer="The second",
        hint="In a pure run no card stands for another. A wild card may stand for itself.",
        cards=picture(
            "4h 9c 6h / 8s 9s Ts / Kc Kd Kh", "indian", wild="9", captions="first / second / third"
        ),
    ),
    "no-pure-run": number(
        "Queens are wild, and another player has shown. What does this hand cost, as grouped?",
        answer=cost(_HAND, "indian", "Q"),
        why=f"There is no pure run, so every card counts. Wild queens count {_SCORING.wild_value}.",
        hint="Before you leave any meld out of the count, look for a pure run.",
        slips={
            cost(_LOOSE, "indian", "Q"): "That leaves out the set and the run, but without "
            "a pure run they count too.",
            _POOL.settings["cap"]: f"{_SCORING.cap} is only the cap. These cards add up to less.",
            cost(_HAND, "indian"): f"Wild cards count {_SCORING.wild_value}, so "
            "leave out the queens.",
        },
        cards=picture(_HAND, "indian", wild="Q"),
    ),
    "arrange": grouping(
        "2s 3s 4s 5s 5d 5h Jh Kh X 8c 9d Qc Ac",
        "indian",
        wild="7",
        hint="Make the pure run first, then a second run with the joker. Can 5♠ be spared?",
    ),
    "pool": choice(
        f"In a pool to {_POOL.match.pool_limit} you have {_TOTAL} points, and are dealt "
        "a hopeless hand. What keeps you in?",
        {
            "Dropping before I draw": f"That costs {_SCORING.first_drop}, and leaves you on "
            f"{_TOTAL + _SCORING.first_drop}.",
            "Drawing once, then dropping": f"After a draw, a drop costs {_SCORING.middle_drop}, "
            f"and {_TOTAL + _SCORING.middle_drop} is out.",
            "Playing on": f"A hopeless hand may cost {_SCORING.cap}, and even {_ROOM + 1} would "
            "put you out.",
        },
        answer="Dropping before I draw",
        hint=f"You can afford {_ROOM} points.",
    ),
}
