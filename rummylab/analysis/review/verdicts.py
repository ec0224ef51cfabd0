"""The verdict on one decision. It is given the player's view, and so knows no hidden card.

What can be counted from that view is counted, and the standard look measures the rest.
"""

from dataclasses import replace
from typing import NamedTuple

from rummylab.analysis.coach.counting import COUNTED, counted
from rummylab.analysis.coach.why import Why, compared, rival_of
from rummylab.analysis.moves.standard import assumed, assumption, opponents, standard_look
from rummylab.analysis.moves.weighing import Weighed
from rummylab.analysis.review.kinds import kind_of
from rummylab.bots.lineup import PERSON, Against
from rummylab.engine import Match, Move, Record, View

__all__ = ["COUNTED", "FAULTS", "SOUND", "VERDICTS", "Judgement", "decisions", "judge_move"]

#: From the best to the worst. "differs" is a poorer cut, whose cost is not measured.
VERDICTS = ("best", "close", "differs", "doubtful", "mistake", "loss")
SOUND, FAULTS = VERDICTS[:2], VERDICTS[3:]
#: The loss, in points, from which a fault is a mistake.
MISTAKE = 5.0


class Judgement(NamedTuple):
    view: View
    move: Move
    advised: Move
    verdict: str
    exact_loss: int = 0
    estimated_loss: float | None = 0.0
    loss_low: float | None = 0.0
    loss_high: float | None = 0.0
    #: The figures of the advised move, and then of this one or else of its rivals.
    figures: tuple[Weighed, ...] = ()
    against: Against | None = None

    def why(self, move: Move | str | None = None) -> Why:
        """The reason for this verdict, or as `Analysis.why` for another `move`."""
        if move is not None:
            return standard_look(self.view, self.against).why(move)
        if self.figures:
            # To cost the rival of every sound move would make a review half as slow again.
            why = compared(self.view, *self.figures, costed=self.move != self.advised)
            return replace(why, bots=assumed(self.view, self.against))
        return counted(self.view, self.move) or standard_look(self.view, self.against).why()

    @property
    def reason(self) -> str:
        """The words of `why()`. Against any bot but the expert, they say whom they assume."""
        seated = self.view.start.played_by
        others = {name for seat, name in enumerate(seated) if seat != self.view.seat}
        if self.figures and others - {PERSON, "expert"}:
            return f"{self.why()} {assumption(opponents(self.view, self.against))}"
        return str(self.why())

    @property
    def kind(self) -> str:
        feeds = self.figures[1].feeds - self.figures[0].feeds if self.figures else 0.0
        return kind_of(self.view, self.move, self.advised, feeds * (self.move != self.advised))


def decisions(record: Record, hand: int, seat: int) -> dict[int, tuple[View, Move]]:
    """What the seat saw and did whenever it had a choice, by each move's number from 1."""
    match, found = Match.resume(record, hand, 0), {}
    for number, event in enumerate(record.hands[hand - 1].events, 1):
        # A followed hand has entries that tell of no choice: a count, or a cut with no aim.
        chose = event.seat == seat and event.move.action != "count" and event.move != Move("cut")
        if chose and not _is_forced(view := match.hand.view(seat)):
            found[number] = view, event.move
        match.replay(event.move, event.luck)
    return found


def _is_forced(view: View) -> bool:
    # The options list only the best way to lay a hand out, though there are poorer ones.
    if view.decision in COUNTED:
        return False
    return (view.decision != "play" or len(set(view.hand)) < 3) and len(view.options()) == 1


def judge_move(view: View, move: Move, against: Against | None = None) -> Judgement:
    """The verdict on a move that the referee has accepted and filled in."""
    exact = by_counting(view, move)
    if exact and view.decision in COUNTED:
        return exact
    look = standard_look(view, against)
    if exact:
        found = exact._replace(advised=look.best.move)
    elif move != look.best.move:
        found = verdict_on(view, *look.pairs([move])[0])
    else:
        figures = (look.best, rival_of(view, look.rough), *look.rough[1:]) if look.rough[1:] else ()
        found = Judgement(view, move, move, "best", figures=figures)
    return found._replace(against=against)


def verdict_on(view: View, best: Weighed, own: Weighed) -> Judgement:
    if own.loss_high <= 0:
        return Judgement(view, own.move, best.move, "best", figures=(best, own))
    verdict = "close" if own.loss_low <= 0 else "doubtful" if own.loss < MISTAKE else "mistake"
    losses = max(own.loss, 0.0), own.loss_low, own.loss_high
    return Judgement(view, own.move, best.move, verdict, 0, *losses, (best, own))


def by_counting(view: View, move: Move) -> Judgement | None:
    """The verdict, if the loss needs no playouts."""
    if not (why := counted(view, move)):
        return None
    if points := sum(int(fact.value) for _, fact in why.cited if fact.name == "exact loss"):
        return Judgement(view, move, why.advised, "loss", points, None, points, points)
    if view.decision == "cut" and move != why.advised:
        return Judgement(view, move, why.advised, "differs", 0, None, None, None)
    return Judgement(view, move, why.advised, "best")
