"""A move, with the thinking behind it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from rummylab.bots.habits import check_asked
from rummylab.bots.lineup import Against
from rummylab.engine import Move, View

if TYPE_CHECKING:
    from rummylab.analysis.coach import Why


class _Advice(NamedTuple):
    move: Move
    reason: str
    weights: Mapping[Move, float] = {}


class Advice(_Advice):
    """The advised `move`, and its `reason` in a few sentences.

    `weights` holds each move's value beside the advised one, so higher is better. It is
    empty where there is only one move.
    """

    view: View
    against: Against | None

    def why(self, move: Move | str | None = None) -> Why:
        """The reason with its facts and its picture, or why `move` is not as good."""
        from rummylab.analysis.coach.counting import counted
        from rummylab.analysis.moves.standard import assumed, standard_look

        if move is None and (forced := counted(self.view, None)):
            return replace(forced, bots=assumed(self.view, self.against))
        return standard_look(self.view, self.against).why(move)

    def __repr__(self) -> str:
        return self.reason


def advise(view: View, against: Against | None = None) -> Advice:
    """The best move for the seat of `view`, as a review would find it, and the reason.

    `against` is the bot in the other seats, or a list by seat. By default they are those that a
    table or a log seated. It takes a person, or a bot that is not compiled, for the expert.
    """
    from rummylab.analysis.coach.counting import counted
    from rummylab.analysis.moves.standard import assumption, opponents, standard_look

    check_asked(view)
    if forced := counted(view, None):
        advice = Advice(forced.advised, str(forced))
    else:
        look = standard_look(view, against)
        figures, reason = look.figures(), f"{look.why()} {assumption(opponents(view, against))}"
        advice = Advice(figures[0].move, reason, {each.move: -each.loss for each in figures})
    advice.view, advice.against = view, against
    return advice
