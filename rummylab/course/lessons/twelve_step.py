"""12-Step and Liverpool."""

from rummylab.course.empty_stock import stock_empty_again
from rummylab.course.questions import choice, number, picture
from rummylab.rules.variants import rules_of

EMPTY_AGAIN = stock_empty_again(
    "liverpool",
    {
        "You": "5c 5d Jc Jd 2h 3h 4s 6d 7c 8s",
        "Ben": "Kc Kd Qh Qs Ah Td 9c 8d 7s 6h",
        "Chitra": "Ac As Kh Tc Ts 9d 9h 4c 3d 2s",
    },
    turn="Ben",
)
LAST_POSITIONS = {"empty-stock": EMPTY_AGAIN}

_MELDS = "8c 8d 8s 8s / 3h 4h 5h 6h 7h"

EXERCISES = {
    "next-step": choice(
        "In 12-Step, Asha and Ben are both on step 5. Asha goes out, Ben is down with three "
        "cards left, and Chitra, on step 3, is not down. Who moves on?",
        {
            "Only Asha": "Going down is enough. Ben scores his three cards, but he moves on.",
            "Asha and Ben": "Both laid their contract. Chitra plays her step again.",
            "All three": "That is Ten Step's rule. Here Chitra must repeat her step.",
        },
        answer="Asha and Ben",
        hint="What matters is who went down, not who went out.",
    ),
    "wilds-apart": choice(
        "Which of these cannot be laid as a run in 12-Step?",
        {
            "The first": "Its wild cards stand for 6♥ and 8♥, with 7♥ between them.",
            "The second": "The gap needs 6♣ and 7♣, and two wild cards may not be side by side.",
            "The third": "2♠ stands for itself there, so only the joker is wild.",
        },
        answer="The second",
        hint="Work out what each wild card would stand for.",
        cards=picture(
            "5h X 7h 2d / 5c X 2h 8c / As 2s X 4s", "twelve-step", captions="first / second / third"
        ),
    ),
    "going-down": number(
        "In Liverpool's second deal (a set of three and a run of four) you hold these cards. "
        "How many can you put on the table in this turn?",
        answer=rules_of("liverpool").contract(2).size,
        why="Exactly the contract. The spare eight and the spare heart must wait a turn.",
        hint="May a meld be longer than the contract asks? And when may you lay off?",
        slips={
            len(_MELDS.replace("/", "").split()): "In Ten Step, yes. In Liverpool "
            "no meld may be longer, and lay-offs wait."
        },
        cards=picture(f"{_MELDS} / Kd Qc", "liverpool"),
    ),
    "two-runs": choice(
        "In Liverpool's third deal, one of your runs is 3♠ 4♠ 5♠ 6♠. Which may not be the other?",
        {
            "6♠ 7♠ 8♠ 9♠": "With a second 6♠ the runs overlap, and that is allowed.",
            "7♠ 8♠ 9♠ 10♠": "Those two would join end to end, as one long run.",
            "7♥ 8♥ 9♥ 10♥": "Runs of different suits never join.",
        },
        answer="7♠ 8♠ 9♠ 10♠",
        hint="Could the two be pushed together into a single run?",
    ),
}
