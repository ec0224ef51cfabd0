"""Basic Rummy."""

from rummylab.course.questions import choice, cost, number, picture

_HELD = "7c 7d 7h / Kd 9s Ac"
_BEN, _CHITRA = (cost(hand, "basic") for hand in _HELD.split("/"))

EXERCISES = {
    "lay-off": choice(
        "These melds are on the table. Which of your cards can you lay off?",
        {
            "A♣": "The ace is low in this game, so it cannot follow the king.",
            "10♣": "It goes below the jack of clubs.",
            "6♦": "6♦ follows 5♦, but that five is in a set, and melds are never rearranged.",
        },
        answer="10♣",
        hint="A card must make one of the melds longer, and leave it a meld.",
        cards=picture("Jc Qc Kc / 5d 5h 5s", "basic"),
    ),
    "going-rummy": number(
        "You go rummy, and your two opponents are left with these hands. What do you score?",
        answer=2 * (_BEN + _CHITRA),
        why=f"They hold {_BEN} and {_CHITRA}, and going rummy doubles the {_BEN + _CHITRA}.",
        hint="Every card in a hand counts, matched or not. Then remember the bonus.",
        slips={
            _BEN + _CHITRA: "That is what they hold, but going rummy doubles it.",
            2 * _CHITRA: "The sevens count too: they are in a hand, not on the table.",
            _CHITRA: "The sevens count, since they were never melded, and going "
            "rummy doubles it all.",
        },
        cards=picture(_HELD, "basic", captions="Ben / Chitra"),
    ),
    "holding-back": choice(
        "You have a meld in your hand. Why might you keep it there?",
        {
            "It is safe there: matched cards do not count": "In this game they do count. Only "
            "cards on the table are safe.",
            "To go rummy later, and deny lay-offs meanwhile": "The risk is that someone goes out "
            "first, and the whole meld counts against you.",
            "Melds score more later in the hand": "Melds score nothing here, early or late. The "
            "winner scores what the others hold.",
        },
        answer="To go rummy later, and deny lay-offs meanwhile",
        hint="What doubles a score, and what can others do with a meld on the table?",
    ),
}
