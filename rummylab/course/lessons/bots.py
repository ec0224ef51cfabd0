"""Bots and tournaments. A reader's bot is judged in set positions, so luck has no say."""

from collections.abc import Callable
from itertools import accumulate
from math import comb
from typing import Literal, NamedTuple

import rummylab as rl
from rummylab.cards import read_cards
from rummylab.course.coding import ask, code
from rummylab.course.questions import choice
from rummylab.course.running import Function
from rummylab.engine import Move, View
from rummylab.melds.groups import Verdict
from rummylab.optimiser import in_order


class Trial(NamedTuple):
    hand: str
    right: str  # an action, with its card if that matters
    why: str
    top: str = "Qs"
    taken: str | None = None
    passed: bool = False  # both players have passed the first upcard

    def game(self) -> rl.Game:
        phase: Literal["deal", "draw", "play"] = "deal" if self.passed else "draw"
        if len(self.hand.split()) > 10:
            phase = "play"
        game = rl.position(
            "gin", [self.hand, None], discards=self.top, phase=phase, taken=self.taken, seed=1
        )
        for move in ["pass", "pass"] if self.passed else []:
            game.play(move)
        return game


def in_positions(praise: str, *trials: Trial) -> Callable[[Function], Verdict]:
    def judge(bot: Function) -> Verdict:
        for trial in trials:
            game, why = trial.game(), trial.why
            view = game.view()
            move = ask(bot, view, about=f"{trial.hand}, asked to {view.waiting_for},")
            if not (legal := game.check(move)):
                why = f"The referee refuses that. {legal.reason}"
            else:
                game.play(move)
                made = game.record.hands[0].events[-1].move
                if trial.right in (made.action, f"{made.action} {made.card}"):
                    continue
            said = "Your"
            if view.top and view.decision == "draw":
                said = f"With {view.top.label} face up, your"
            return Verdict(False, f"{said} bot said '{move}'. {why}", cards=in_order(view.hand))
        return Verdict(True, praise)

    return judge


def deadwood(cards: set[rl.Card]) -> int:
    return rl.optimise(cards, "gin").score


def picky(view: View) -> Move | str:
    if view.decision != "draw" or not view.top:
        return rl.bots.simple(view)
    best = rl.optimise([*view.hand, view.top], "gin")
    return "draw" if view.top in best.leftover else "take"


def patient(view: View) -> Move | str:
    move = rl.bots.simple(view)
    if move.action == "knock" and deadwood(set(view.hand) - {move.card}) > 5:
        return f"discard {move.card}"
    return move


def careful(view: View) -> Move | str:
    if view.decision == "draw":
        lower = any(card.rank > view.discards[-1].rank for card in view.hand)
        return "take" if lower and view.check("take") else "draw"
    if view.decision != "play":
        return rl.bots.simple(view)
    allowed = [card for card in view.hand if view.check(f"discard {card}")]
    card = max(allowed, key=lambda card: card.rank)
    return f"knock {card}" if view.check(f"knock {card}") else f"discard {card}"


_LOOSE = "2c 3c 4c 7h 8h 9d 9s Jc 5s Ad"
_MELDS = "2c 3c 4c 7h 8h 9h Jc Jd Js"
_STALLS = "Two bots that took such cards would never use up the stock, and their hand would stall."
_PATIENCE = 5  # as in `patient`, whose source is shown as the solution
_TRIES, _MATCHES, _WON = 20, 100, 0.6


def _with_loose(card: str, right: str, so: str) -> Trial:
    left = deadwood(set(read_cards(f"{_MELDS} {card}")))
    return Trial(f"{_MELDS} {card} Kd", right, f"Without K♦ its deadwood is {left}, {so}.")


def _best_by_luck() -> float:
    """The mean share of wins for the best of so many tries, if each match is a coin's toss."""
    at_most = accumulate(comb(_MATCHES, wins) / 2**_MATCHES for wins in range(_MATCHES))
    return sum(1 - chance**_TRIES for chance in at_most) / _MATCHES


EXERCISES = {
    "picky": code(
        "Write picky(view). Asked to draw, it takes the top discard if that card would be in a "
        "meld of its best arrangement, and otherwise draws. Leave the rest to the simple bot.",
        in_positions(
            "It takes a card only if its best arrangement has a place for it.",
            Trial(_LOOSE, "take", "6♥ would make a run.", top="6h"),
            Trial(_LOOSE, "draw", "A♠ is low, but it would be in no meld.", top="As"),
            Trial(_LOOSE, "take", "9♣ would make a set.", top="9c"),
            Trial(_LOOSE, "take", "5♣ would make the run longer.", top="5c"),
            Trial(
                "7h 8h 9h 7c 2d 4s Kc Jd As 5c",
                "draw",
                "7♠ could make a set, but only by breaking a run that is worth more.",
                top="7s",
            ),
            Trial(f"{_LOOSE} Kd", "discard", "It has drawn, and should now discard."),
        ),
        answer=picky,
        slip=lambda view: "take",
        hint="Optimise [*view.hand, view.top], and see whether view.top is in the result's "
        "leftover.",
        why="The simple bot takes a card for any meld, even one that it would not keep.",
    ),
    "patient": code(
        "Write patient(view). It plays as the simple bot does, but knocks only with deadwood of "
        f"{_PATIENCE} or less. With more, it discards the same card and plays on.",
        in_positions(
            f"It waits for {_PATIENCE}. Is that wise? Enter it in the tournament and see.",
            _with_loose("2s", "knock", "so it should knock"),
            _with_loose("6s", "discard Kd", "which is too much"),
            _with_loose("5s", "knock", "which is low enough"),
            Trial(_LOOSE, "take", "The simple bot would take it, for a run.", top="6h"),
        ),
        answer=patient,
        slip=lambda view: rl.bots.simple(view),
        hint='Ask the simple bot first. If move.action is "knock", then move.card is its discard: '
        "find the deadwood of the other cards.",
        why="Ask another bot, and change its move only when you disagree.",
    ),
    "forfeit": code(
        "Write careful(view). It takes the top discard only if it holds a card of higher rank. "
        "Of the cards that it may throw, it throws one of the highest rank, and knocks with that "
        "card if it can. And it never breaks a rule: careless has a second way to forfeit, for "
        "you to find.",
        in_positions(
            "It asks the referee before it moves, so it never forfeits, and its hands end.",
            Trial(_LOOSE, "take", "10♠ is lower than its J♣, so it should take it.", top="Ts"),
            Trial(f"{_LOOSE} Kd", "discard Jc", "J♣ is the highest that may go.", taken="Kd"),
            Trial(f"{_LOOSE} 6d", "discard Jc", "J♣ is its highest card.", taken="6d"),
            Trial(f"{_LOOSE} Kd", "discard Kd", "K♦ is its highest, and may go.", taken="Ad"),
            Trial(_LOOSE, "draw", "Both have passed the first upcard.", top="6s", passed=True),
            Trial(_LOOSE, "draw", f"It holds nothing higher than Q♠. {_STALLS}"),
            Trial(_LOOSE, "draw", f"J♠ is no lower than its J♣. {_STALLS}", top="Js"),
            _with_loose("2s", "knock Kd", "so it should knock"),
        ),
        answer=careful,
        slip=lambda view: "take" if view.decision == "draw" else "discard Kd",
        hint='view.check(f"discard {card}") is true for just the cards that may be thrown. '
        'Is "take" always allowed?',
        why="The referee knows every rule, house rules too, so ask it rather than copy it.",
    ),
    "lucky-winner": choice(
        "You try twenty small changes to your bot, all with seed=1, and the best wins "
        f"{_WON:.0%} of {_MATCHES} matches against the original. What next?",
        {
            "Keep it: 60% is a clear win": f"The best of {_TRIES} coin-tossers would win about "
            f"{_best_by_luck():.0%}.",
            "Run it again with seed=1": f"The same seed deals the same cards, for the same "
            f"{_WON:.0%}.",
            "Test that one change with a new seed": "It was picked for doing well on those deals, "
            "so only fresh deals can judge it fairly.",
        },
        answer="Test that one change with a new seed",
        hint="Suppose that none of the changes matters. How would the best of them look?",
    ),
}
