"""12-Step and Liverpool."""

from rummylab.course.choices import varied
from rummylab.course.exercise_widget import Exercise
from rummylab.course.questions import choice, number, picture
from rummylab.rules.variants import rules_of

_MELDS = "8c 8d 8s 8s / 3h 4h 5h 6h 7h"


def _who_moves_on(down: int, step: int) -> Exercise:
    ben, chitra = ("is down with cards left" if down > n else "is not down" for n in (0, 1))
    choices = "Only Asha", "Asha and Ben", "All three"
    return choice(
        f"In 12-Step, everyone is on step {step}. Asha goes out. Ben {ben}, and Chitra {chitra}. "
        "Who moves on?",
        dict.fromkeys(choices, "Count everyone who went down.")
        | {choices[down]: "Going down is enough. Anyone else repeats the step."},
        answer=choices[down],
        hint="What matters is who went down, not who went out.",
    )


EXERCISES = {
    "next-step": varied(_who_moves_on, [1, 0, 2], [5, 2, 7, 9]),
    "going-down": number(
        "In Liverpool's second deal (a set of three and a run of four) you hold these cards. "
        "How many can you put on the table in this turn?",
        answer=rules_of("liverpool").contract(2).size,
        why="Exactly the contract. The extra eight and the extra heart must wait a turn.",
        hint="May a meld be longer than the contract asks? And when may you lay off?",
        slips={
            len(_MELDS.replace("/", "").split()): "In Ten Step, yes. In Liverpool "
            "no meld may be longer, and lay-offs wait."
        },
        cards=picture(f"{_MELDS} / Kd Qc", "liverpool"),
    ),
}
