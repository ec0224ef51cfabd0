"""The verdict on one decision. It is given the player's view, and so knows no hidden card.

What can be counted from that view is counted, and the standard look measures the rest.
"""

from __future__ import annotations

from typing import NamedTuple

from rummylab.analysis.moves import reasons
from rummylab.analysis.moves.standard import standard_look
from rummylab.analysis.moves.weighing import Weighed
from rummylab.analysis.review.kinds import kind_of
from rummylab.bots.simple import simple
from rummylab.cards import Card, labels
from rummylab.engine.match import Match, Record
from rummylab.engine.moves import Move
from rummylab.engine.options import endings
from rummylab.engine.referee import judge
from rummylab.engine.view import View
from rummylab.engine.ways_to_win import knock
from rummylab.optimiser import as_grouped

#: From the best to the worst. "differs" is a poorer cut, whose cost is not measured.
VERDICTS = ("best", "close", "differs", "doubtful", "mistake", "loss")
SOUND, FAULTS = VERDICTS[:2], VERDICTS[3:]
#: The decisions that have one right answer, whatever the other seats hold.
COUNTED = ("cut", "defend", "arrange")
#: The loss, in points, from which a fault is a mistake.
MISTAKE = 5.0


class Judgement(NamedTuple):
    view: View
    move: Move
    advised: Move
    verdict: str
    reason: str
    exact_loss: int = 0
    estimated_loss: float | None = 0.0
    loss_low: float | None = 0.0
    loss_high: float | None = 0.0
    feeds: float = 0.0  # how much more often the next player takes this discard than the advised

    @property
    def kind(self) -> str:
        return kind_of(self.view, self.move, self.advised, self.feeds)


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


def judge_move(view: View, move: Move) -> Judgement:
    """The verdict on a move that the referee has accepted and filled in."""
    counted = by_counting(view, move)
    if counted and view.decision in COUNTED:
        return counted
    look = standard_look(view)
    if counted:
        return counted._replace(advised=look.best.move)
    if move == look.best.move:
        return Judgement(view, move, move, "best", reasons.in_praise(view, look.best))
    return verdict_on(view, *look.pairs([move])[0])


def verdict_on(view: View, best: Weighed, own: Weighed) -> Judgement:
    reason, feeds = reasons.compared(view, best, own), own.feeds - best.feeds
    if own.loss_high <= 0:
        return Judgement(view, own.move, best.move, "best", reason)
    verdict = "close" if own.loss_low <= 0 else "doubtful" if own.loss < MISTAKE else "mistake"
    losses = max(own.loss, 0.0), own.loss_low, own.loss_high
    return Judgement(view, own.move, best.move, verdict, reason, 0, *losses, feeds)


def by_counting(view: View, move: Move) -> Judgement | None:
    """The verdict, if the loss needs no playouts."""
    if view.decision == "cut":
        exact, reason = judge(view, simple(view)), "Aim for the exact cut: a miss costs nothing."
        if move == exact:
            return Judgement(view, move, exact, "best", reason)
        return Judgement(view, move, exact, "differs", reason, 0, None, None, None)
    if view.decision in COUNTED:
        best = judge(view, Move(move.action))
        sound = Judgement(view, move, best, "best", "No way to lay these cards out costs less.")
        return _poor_lay_out(view, move, best) or sound
    if move.action == "knock":
        return _poor_lay_out(view, move, endings(view)[0])
    if _is_wrong_show(view, move):
        return _wrong_show(view, move, next(iter(endings(view)), move))
    return None


def _lost(view: View, move: Move, better: Move, points: int, reason: str) -> Judgement:
    return Judgement(view, move, better, "loss", reason, points, None, points, points)


def _poor_lay_out(view: View, move: Move, best: Move) -> Judgement | None:
    """What a knock, or an answer to a knock or show, lost by the way its cards were grouped."""
    shown, least = (as_grouped(each.groups, view.rules).score for each in (move, best))
    points, more = shown - least, ""
    if move.action == "defend":
        points = _knocker_scores(view, shown) - _knocker_scores(view, least)
        if missed := [lay.card for lay in best.lay_offs if lay.card not in _laid_off(move)]:
            more = f" You could have laid off {labels(missed)}."
        if points > shown - least:
            more += " That cost you the undercut."
    elif move.action == "knock" and not least:
        scoring = view.rules.scoring
        bonus = scoring.gin_bonus if best.card else scoring.big_gin_bonus
        earned = 0 if shown else scoring.gin_bonus if move.card else scoring.big_gin_bonus
        points, more = points + bonus - earned, f" You had {'gin' if best.card else 'big gin'}."
    if points <= 0:
        return None
    compared = f"You showed {shown}; {least} was possible." if shown > least else ""
    points = 2 * points if view.doubled else points
    return _lost(view, move, best, points, (compared + more).strip())


def _laid_off(move: Move) -> list[Card]:
    return [lay.card for lay in move.lay_offs]


def _knocker_scores(view: View, deadwood: int) -> int:
    _, knocker, _, _, outcome, _ = knocked = view.history[-1]
    assert outcome.deadwood is not None
    big_gin = knock.is_big_gin(knocked, view.hand)
    score = knock.score(view.rules, knocker, outcome.deadwood, deadwood, big_gin=big_gin)
    return sum(line.points if line.seat == knocker else -line.points for line in score.lines)


def _is_wrong_show(view: View, move: Move) -> bool:
    return move.action == "show" and not as_grouped(move.groups, view.rules).complete


def _wrong_show(view: View, move: Move, better: Move) -> Judgement:
    shown = as_grouped(move.groups, view.rules)
    fault = f"left {labels(shown.leftover)} over" if shown.qualifies else f"lacked {shown.lacking}"
    more = " The same cards made a valid one." if better != move else ""
    reason = f"A wrong show: it {fault}.{more}"
    return _lost(view, move, better, view.rules.scoring.wrong_show, reason)
