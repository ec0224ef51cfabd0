"""A move, with the thinking behind it."""

from collections.abc import Mapping
from typing import NamedTuple

from rummylab.engine.moves import Move
from rummylab.engine.view import View


class Advice(NamedTuple):
    """The advised move, and its reason in a sentence or two.

    `weights` holds each move's value beside the advised one, so higher is better. It is
    empty where there is only one move.
    """

    move: Move
    reason: str
    weights: Mapping[Move, float] = {}

    def __repr__(self) -> str:
        return f"{self.move}. {self.reason}"


def advise(view: View) -> Advice:
    """The best move for the seat of `view`, as a review would find it, and the reason."""
    from rummylab.analysis.moves.standard import hint

    return hint(view)
