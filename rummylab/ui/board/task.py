"""A move to find: a step of a walkthrough, a puzzle, or a drill's question."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from rummylab.analysis.orders import order_words
from rummylab.engine import DRAW, Move, View, judge, read_move
from rummylab.errors import IllegalMove, RummyError
from rummylab.ui.board.held_hand import HeldHand
from rummylab.ui.board.prompts import Prompt
from rummylab.ui.shell import Action, Notice

if TYPE_CHECKING:
    from rummylab.ui.walkthrough.script import Step


class Task:
    """Lets only a right move through, and then gives the other seats' `replies`.

    `on_try` is told of each legal try, and whether it was right. To be shown counts as wrong.
    """

    def __init__(
        self,
        step: Step,
        heading: str = "",
        praise: str = "",
        on_try: Callable[[bool], None] = lambda _: None,
    ) -> None:
        self.step, self._heading, self.praise, self._on_try = step, heading, praise, on_try
        self.move: Move | None = None  # the right one, once it has been made
        self.replies: list[tuple[int, Move]] = []
        self.shown = self.as_rehearsed = False

    def accept(self, view: View, written: Move | str, held: HeldHand) -> Move:
        """The move in full if it is right. If not, the error has the feedback."""
        step = self.step
        try:
            move = judge(view, written)
            objection = step.objection(view, move)
        except IllegalMove as refusal:
            held.selected = set()  # or these cards would join the next try's
            foreseen = (each for each in step.wrong if each.foresees(read_move(written), refusal))
            more = next((each.feedback for each in foreseen), "")
            raise IllegalMove(f"{refusal} {more}".strip(), refusal.setting) from None
        self._on_try(not objection and not self.shown)
        if objection:
            held.selected = set()
            raise RummyError(objection)
        first = step.right[0]
        self.move, self.as_rehearsed = move, first.matches(view, move)
        self.replies = list(step.replies) if move.action == first.move.action else []
        self.praise = step.praise(view, move)
        if self.shown:
            draws = any(seat == step.seat for seat, _ in step.replies)
            words = order_words(view, DRAW if draws else move)
            said = step.explanation or step.done
            self.praise = f"The move: {said if said.startswith(words) else f'{words}. {said}'}"
        return move

    def reply(self, view: View) -> Move | None:
        """The next reply, if it still fits the game."""
        if self.replies and self.replies[0][0] == view.decider and view.check(self.replies[0][1]):
            return self.replies[0][1]
        return None

    def prompt(self, usual: Prompt) -> Prompt:
        actions: Sequence[Action] = usual.actions
        if self.step.declining:
            label, move = self.step.declining
            actions = [*actions, Action("wait", label, partial(Move, *move), "w")]
        if len(actions) > 1:  # the usual choice, in green, is often the wrong answer to a task
            actions = [action._replace(primary=False) for action in actions]
        show_me = Action("show-me", "Show me", self._show_me, "h")
        return Prompt("", [*actions, show_me], usual.targets)

    def _show_me(self) -> Move:
        self.shown = True
        return self.step.right[0].move

    def notices(self, *, refused: bool) -> list[Notice]:
        praise = Notice("" if refused else self.praise, "good")
        return [praise, Notice("" if self.move else self._heading + self.step.task, "task")]
