"""Start here."""

from rummylab.cards import RANKS, read_cards
from rummylab.course.questions import choice, cost, number, picture

_HELD = "Ks Jd 4c Ah"
_KING, _, _FOUR, _ACE = (cost(card, "basic") for card in _HELD.split())

EXERCISES = {
    "a-turn": choice(
        "In which order does a turn go?",
        {
            "Draw, meld, discard": "You must draw and discard, and melding is up to you.",
            "Discard, draw, meld": "The discard comes last, when you know what you drew.",
            "Meld, draw, discard": "The draw comes first, so the new card can join a meld at once.",
        },
        answer="Draw, meld, discard",
        hint="Think of the first thing that you did in the walkthrough.",
    ),
    "which-card": choice(
        "You hold these cards. Which card would give you a meld?",
        {
            "7♠": "6♥ 7♠ 8♥ is in order, but a run needs one suit.",
            "7♥": "It fills the gap in 6♥ 7♥ 8♥.",
            "8♣": "That makes a pair of eights, and a set needs three.",
        },
        answer="7♥",
        hint="Two of your cards have the same suit, and a gap between them.",
        cards=picture("6h 8h Jc 2s", "basic"),
    ),
    "winnings": number(
        "You go out, and your opponent still holds these cards. How many points do you win?",
        answer=cost(_HELD, "basic"),
        why=f"The king and the jack count {_KING} each, the four {_FOUR} and the ace {_ACE}.",
        hint=f"Court cards count {_KING}, an ace {_ACE}, and other cards their number.",
        slips={
            sum(card.rank + 1 for card in read_cards(_HELD)): f"A jack and a king count {_KING} "
            f"each, not {RANKS.index('J') + 1} and {RANKS.index('K') + 1}.",
            len(_HELD.split()): "Add up their values.",
        },
        cards=picture(_HELD, "basic"),
    ),
}
