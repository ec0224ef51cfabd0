"""The habit that a poor move shows, going by the coach's first fact against it."""

from typing import NamedTuple

from rummylab.analysis.coach.reading import Choice, Reading
from rummylab.analysis.coach.why import compared
from rummylab.analysis.review.verdicts import Judgement

#: A card that counts so much is a high one.
HIGH = 9


class Habit(NamedTuple):
    """What was played, what was advised and the first fact: each any of some, or with none, any."""

    words: str
    kind: str  # of the fresh decisions that practise it
    played: tuple[str, ...] = ()
    advised: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()


_THROW, _PUT = ("discard", "give"), ("meld", "lay", "swap")
# fmt: off
#: The first that fits names the habit.
HABITS = {
    "lay-outs": Habit("You group your cards poorly at the end", "arranging", facts=("exact loss",)),
    "early knocks": Habit("You knock when you should wait", "knocking", ("knock",)),
    "late knocks": Habit("You wait when you should knock", "knocking", (), ("knock",)),
    "missed shows": Habit("You play on when you could show", "arranging", (), ("show",)),
    "hasty drops": Habit("You drop hands that are worth playing", "dropping", ("drop",)),
    "missed drops": Habit("You play hands that you should drop", "dropping", (), ("drop",)),
    "idle buys": Habit("You buy cards that are not worth it", "buying", ("buy",)),
    "missed buys": Habit("You pass cards that you should buy", "buying", (), ("buy",)),
    "missed pick-ups": Habit("You leave discards that would help you", "drawing", (), ("take",)),
    "idle pick-ups": Habit("You take discards that do too little for you", "drawing", ("take",)),
    "held melds": Habit("You hold cards that you should put down", "going down", _THROW, _PUT),
    "early melds": Habit("You put cards down too soon", "going down", _PUT, _THROW),
    "wild cards": Habit("You throw wild cards away", "discarding", facts=("wild card lost",)),
    "broken melds": Habit("You break up your own melds", "discarding",
                          facts=("breaks a meld", "short without it")),
    "feeds": Habit("You throw cards that the next player wants", "feeding",
                   facts=("picked up", "fits the table", "fits the discards", "ways to meld it",
                          "threw")),
    "dead outs": Habit("You wait for cards that are gone", "discarding", facts=("dead outs",)),
    "high pairs": Habit("You keep high pairs{when}", "discarding", facts=("high pair",)),
    "high cards": Habit("You keep high cards{when}", "discarding", facts=("points shed",)),
    "live outs": Habit("You throw cards that are near a meld", "discarding",
                       facts=("live outs", "near no meld", "few outs", "second copy")),
}
# fmt: on


def habit_of(found: Judgement) -> str | None:
    if found.move == found.advised or not (found.figures or found.exact_loss):
        return None
    view, figures = found.view, found.figures
    why = compared(view, *figures, costed=False) if figures else found.why()
    facts = {fact.name for _, fact in why.cited[:1]}
    if figures and found.move.action == found.advised.action == "discard":
        kept, values = Choice(Reading(view), figures[0], found.move), view.rules.values
        if values[kept.card] >= max(HIGH, values[found.move.cards[0]] + 1):
            if kept.outs:  # any lower card has more ways to meld, which is no habit of feeding
                facts = facts - {"ways to meld it", "threw"} | {"high pair"}
            else:
                facts.add("points shed")
    # A knock with the wrong card is neither too early nor too late.
    played, advised = {found.move.action}, {found.advised.action}
    shown = played - advised, advised - played, facts
    fits = (
        name
        for name, habit in HABITS.items()
        if all(
            not any_of or set(any_of) & set(its)
            for any_of, its in zip(habit[2:], shown, strict=True)
        )
    )
    return next(fits, None)
