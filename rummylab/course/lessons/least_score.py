"""The least score."""

from dataclasses import replace
from itertools import groupby
from random import Random

from rummylab.cards import RANK_NAMES, RANKS, Cards
from rummylab.course.exercise_widget import Exercise
from rummylab.course.questions import choice, cost, grouping, number, picture
from rummylab.optimiser import optimise
from rummylab.rules.variants import variant

_INDIAN, _ONE_RUN = variant("indian"), variant("indian", runs_needed=1)
_CAP = _INDIAN.settings["cap"]
_RUN, _SET, _LOOSE = "6c 7c 8c 9c", "4c 4s 3d", "5h 7h 7s 8c 8s Ts"
_HAND = f"{_RUN} / {_SET} / {_LOOSE}"
_ALL = cost(_HAND, "indian", "3")


def _which_runs(rng: Random) -> Exercise:
    hand, rank = sorted(rng.sample(_INDIAN.pack(2), _INDIAN.hand_size(2))), rng.randrange(13)
    pure, both = (optimise(hand, rules, wild=RANKS[rank]) for rules in (_ONE_RUN, _INDIAN))
    choices = "No pure run", "A pure run, but no second run", "Two runs, one of them pure"
    answer = choices[pure.qualifies + both.qualifies]
    suits = (str(Cards(cards)) for _, cards in groupby(hand, lambda card: card.suit))
    return choice(
        f"Every {RANK_NAMES[rank]} is wild. What is the most that this hand can make?",
        dict.fromkeys(choices, "Look along each suit again.")
        | {answer: f"It scores {both.score}."},
        answer=answer,
        hint="Look for a pure run first. A second run may use wild cards.",
        cards=picture(" / ".join(suits), _INDIAN, wild=RANKS[rank]),
    )


EXERCISES = {
    "do-better": grouping(
        "7c 8c 9c 7s 8s 3d Ts 6c 8c 5h 7h 4c 4s",
        "indian",
        wild="3",
        hint="Keep both runs. Could one of the loose cards make either of them longer?",
    ),
    "greedy-set": number(
        "Threes are wild. Someone puts the wild card with the fours instead. What does that score?",
        answer=min(_ALL, _CAP),
        why=f"One run is not enough, so every card counts. They add up to {_ALL}, and the cap is "
        f"{_CAP}.",
        hint="How many runs are there now? Melds are free only once there are two.",
        slips={
            cost(_LOOSE, "indian", "3"): "That leaves out the set and the run, but with only one "
            "run they count too.",
            _ALL - cost(_RUN, "indian"): "The fours do count. So does the pure run, until there "
            "is a second run.",
            _ALL: "That is what the cards add up to, but no hand costs so much.",
            cost(_HAND, "indian"): f"A wild card counts {cost('3d', 'indian', '3')}, so leave out "
            "3♦. Then remember the cap.",
        },
        cards=picture(_HAND, "indian", wild="3"),
    ),
    "why-80": choice(
        f"With kings wild this hand scores {_CAP}, the cap, although it has a pure run. Why?",
        {
            "Its pure run is too short": "Three cards are enough, and the clubs make four.",
            "It has no second run": "3♦ is now an ordinary three, so nothing fills the gap in the "
            "spades or the hearts, and every card counts.",
            "It has no set": "A hand never needs a set. Sets only help once the runs are there.",
        },
        answer="It has no second run",
        hint="What was 3♦ doing while threes were wild?",
        cards=picture("6c 7c 8c 9c / 7s 8s Ts / 5h 7h / 3d 4c 4s 8c", "indian", wild="K"),
    ),
    "break-a-run": grouping(
        "4h 5h 6h 7h 8h 9h Kc Kd Ks 2c 2d Jd 5s",
        "indian",
        wild="A",
        hint="You need two runs, and have no wild card. Must the hearts be one run?",
    ),
}
EXERCISES["why-80"] = replace(EXERCISES["why-80"], another=_which_runs)
