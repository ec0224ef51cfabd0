"""Positions cut from simulated play, each as one seat knows or remembers it, and as it truly is."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import rummylab as rl
from rummylab.cards import Cards
from rummylab.engine.hand import Hand
from rummylab.engine.match import Match
from rummylab.engine.view import View
from rummylab.playouts import packing
from rummylab.playouts.runner import Runner, in_reach, load_unknowns
from rummylab.playouts.state import Task

#: The whole history, as at the table; or typed in with all, some or none of the past. Some is the
#: pick-ups and two throws each, or else the discards. With none there is still the top discard and
#: the stock's size.
MEMORIES = ("history", "all", "some", "discards", "none")
#: The share of a seat's decisions that are kept: few, since those of one hand share its luck. It is
#: a third of that at a large table where nobody drops, or those long hands would outweigh the rest.
KEPT = 0.1
#: Parts of a position's line, and those that each kind of memory leaves out.
TURNS, THREW, PICKED_UP = r", turns \d+", r", threw [^,;]*", r", picked up [^,;]*"
OLD_THROWS, PILE = r"(?<=, threw )[^,;]* (?=\w+ \w+[,;])", "the covered discards"
FORGOTTEN = {
    "all": [],
    "some": [TURNS, OLD_THROWS, PILE],
    "discards": [TURNS, THREW, PICKED_UP],
    "none": [TURNS, THREW, PICKED_UP, PILE],
    # The fit meets these too.
    "pick-ups": [THREW, PILE],
    "throws": [TURNS, PICKED_UP],
    "turns": [THREW, PICKED_UP, PILE],
}


class Cut(NamedTuple):
    hand_number: int
    view: View
    styles: list[str]  # by seat, who plays on
    hand: Hand  # the true one

    def truth(self, key):
        """A runner that plays on with the true hands, and shuffles the stock."""
        packing.write_true_cards(load_unknowns(self.view, self.hand, self.styles), self.hand)
        return Runner(self.view.start.rules, Task.PLAY_IMAGINED, key)

    def forgotten(self, view):
        """The true discards that a remembered `view` lacks."""
        pile, buried = view.discards, view.start.position.buried
        return Counter(self.view.discards) - Counter(pile[: buried.start] + pile[buried.stop :])


def cuts(rules, before, style, weak, rng):
    """From one hand, in which one seat meets rivals of this style.

    A `weak` seat has played at random half of the time, and has never dropped or knocked.
    """
    seats, key = len(before.totals), int(rng.integers(2**40))
    seat = int(rng.integers(seats))
    styles = ["expert" if each == seat else style for each in range(seats)]
    runner = Runner.new_deals(rules, before, key, styles)
    game = runner.load()
    if weak:
        game["stubborn"] |= 1 << seat
        game["random"], game["slip_chance"] = 1 << seat, 0.5
    _, whole = Runner(rules, runner.task, key).replayed(key % seats, before)
    match = whole and Match.resume(whole.record, 1, 0)
    kept = KEPT / 3 if seats > 2 and style in ("simple", "stubborn") else KEPT
    for event in whole.hand.events if whole else ():
        # A stop that depended on the hand's length would tell something about its end.
        if event.seat == seat and rng.random() < kept:
            view = match.hand.view(seat)
            if view.decision in ("draw", "offer", "buy", "play") and in_reach(view):
                yield Cut(key, view, styles, match.copy().hand)
        match.replay(event.move, event.luck)


@lru_cache(maxsize=1)  # it takes longer than all the rest
def line_of(view):
    return view.line


def remembered(view, memory):
    """The view as it would be typed in, or None in the middle of a turn's offers and melds."""
    if memory == "history":
        return view
    line = line_of(view)
    if not line.endswith(("to draw", "to play")):
        return None
    for pattern in FORGOTTEN[memory]:
        line = re.sub(pattern, "", line)
    if PILE in FORGOTTEN[memory] and view.discards and not view.rules.draw.deep_draw:
        thrown = " ".join(re.findall(", threw ([^,;]*)", line)).split()
        named = [card for card in view.discards[:-1] if str(card) in thrown] + [view.top]
        line = re.sub("; discards [^;]*", f"; discards {Cards(named)}", line)
    return rl.position(line).view()
