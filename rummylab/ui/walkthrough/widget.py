"""`walkthrough`: set positions on the live table, each with a task and feedback."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from rummylab.bots.lineup import BOTS
from rummylab.engine.moves import Move
from rummylab.engine.referee import judge
from rummylab.engine.view import View
from rummylab.errors import IllegalMove, RummyError, whole_number
from rummylab.game import Game
from rummylab.melds.groups import read_groups
from rummylab.records.files import PathLike
from rummylab.ui.board.narration import order_words
from rummylab.ui.drawing.cards import div, text_html
from rummylab.ui.drawing.views import result_html, view_html
from rummylab.ui.shell import Action, Notice, Scene, Shell
from rummylab.ui.table.guide import Guide, RefusedMove
from rummylab.ui.table.widget import Table
from rummylab.ui.walkthrough.script import Script, Step, read_script


def walkthrough(source: Mapping[str, Any] | PathLike) -> Walkthrough:
    """A guided lesson on the live table, with a task at each step.

    `source` is the path of a TOML file, or a dict with the same keys: see docs/formats.md.
    """
    return Walkthrough(read_script(source))


def still_html(heading: str, picture: str) -> str:
    style = "border-left:4px solid #17724f;padding:4px 12px"
    return div(div(heading) + picture, style)


class Place(NamedTuple):
    """How far a reader has got."""

    step: int  # from 1
    move: str  # the right move that was made there, or "" until then
    shown: bool  # by Show me
    groups: str  # the reader's hand, as it is laid out


class Walkthrough(Shell):
    """Make one with `walkthrough`, and display it. It is a table, led by a guide for each step."""

    def __init__(
        self,
        script: Script,
        place: Place | None = None,
        keep: Callable[[Place], str] = lambda _: "",
    ) -> None:
        """The `script` opens at `place`. `keep` saves each new place, and returns any trouble."""
        super().__init__("rl-walkthrough")
        self._script, self._keep = script, keep
        self._kept: Place | None = None  # until the table is set
        self._trouble = ""
        #: The table on which the steps are played.
        self.table = Table()
        self._lay_out(self.table.widget)
        self._begin(0)
        if place and 1 <= place.step <= len(script.steps):
            self._return_to(place)
        self._kept, self.table.on_drawn = self._place, self._note_place

    @property
    def step(self) -> int:
        """The step on the table, from 1."""
        return self._guide.index + 1

    @property
    def finished(self) -> bool:
        """Whether the last step has been done."""
        return self._guide.finished

    def go(self, step: int) -> None:
        """Begin the `step` with this number, from 1."""
        with self._changing():
            self._begin(whole_number(step, "step", 1, len(self._script.steps)) - 1)

    def close(self) -> None:
        """Take the walkthrough off the screen."""
        self.table.close()
        super().close()

    def __repr__(self) -> str:
        return f"<Walkthrough: {self._script.title}, step {self.step} of {len(self._script.steps)}>"

    def _still(self) -> str:
        title, steps = self._script
        if self.step > 1 or self._guide.move:
            step, game = steps[self.step - 1], self.table.game
            note = "Finished." if self.finished else f"Task {self.step} of {len(steps)}."
            picture = view_html(game.view(step.seat))
            if len(game.results) > len(Game.from_record(step.start).results):
                picture = result_html(game.results[-1], game.players)
            picture += f"<p>{text_html(step.done if self._guide.move else step.task)}</p>"
        else:
            note = "<i>Run this cell to play it.</i>"
            views = [Game.from_record(step.start).view(step.seat) for step in steps]
            pictured = next((view for view in views if view.hand), views[0])  # a cut has no cards
            tasks = "".join(f"<li>{text_html(step.task)}</li>" for step in steps)
            picture = f"{view_html(pictured)}<ol>{tasks}</ol>"
        return still_html(f"<b>Walkthrough: {text_html(title)}.</b> {note}", picture)

    @property
    def _place(self) -> Place:
        groups = " / ".join(str(group) for group in self.table.held.groups)
        return Place(self.step, str(self._guide.move or ""), self._guide.shown, groups)

    def _note_place(self) -> None:
        if self._kept and not self._closed and self._place != self._kept:
            self._kept = self._place
            self._trouble = self._guide.trouble = self._keep(self._kept)
        self._leave_still()

    def _return_to(self, place: Place) -> None:
        """A place that does not fit, as after the lesson was edited, is the start of its step."""
        index, steps = place.step - 1, self._script.steps
        self._begin(index, steps[index - 1].done if index and steps[index].carries_on else "")
        with suppress(RummyError):
            self.table.held.regroup(group.cards for group in steps[index].groups)
            if place.move:
                self._guide.play_again(place.move, shown=place.shown)
            self.table.held.regroup(group.cards for group in read_groups(place.groups))
        self.table.tell(Notice(""))  # to draw the groups

    def _draw(self) -> None:
        """The table draws itself."""

    def _show_notices(self) -> None:
        for notice in self._notices:
            self.table.tell(notice)

    def _begin(self, index: int, praise: str = "") -> None:
        """Each step starts from its rehearsed position, so no choice can strand a reader."""
        step = self._script.steps[index]
        groups = self.table.held.groups if praise else step.groups
        game = Game.from_record(step.start)
        # The guide makes every move for these seats.
        bots = {seat: BOTS["simple"] for seat in range(len(game.players)) if seat != step.seat}
        self._guide = self._new_guide(
            self.table, self._script.steps, index, praise, self._begin, self._note_place
        )
        self._guide.trouble, self._guide.last_actions = self._trouble, self._last_actions
        self.table.lead(game, bots, self._guide, groups)

    def _new_guide(self, *arguments: Any) -> StepGuide:
        return StepGuide(*arguments)

    def _last_actions(self) -> list[Action]:
        """The buttons once the last step is done."""
        return []


class StepGuide(Guide):
    """One step: it lets only a right move through, plays the replies, and then goes on."""

    last_actions: Callable[[], list[Action]]

    def __init__(
        self,
        table: Table,
        steps: tuple[Step, ...],
        index: int,
        praise: str,
        begin: Callable[..., None],
        on_right_move: Callable[[], None],
    ) -> None:
        self._table, self._steps, self._step = table, steps, steps[index]
        self.index, self._praise, self._begin = index, praise, begin
        self._replies: list[tuple[int, Move]] | None = None  # until the task is done
        self._as_rehearsed, self._shown, self._on_right_move = True, "", on_right_move
        self.move: Move | None = None  # the reader's right move
        self.shown, self.trouble = False, ""

    @property
    def finished(self) -> bool:
        return self.paused and self.index + 1 == len(self._steps)

    def objection(self, view: View, move: Move) -> str | None:
        step = self._step
        if any(right.matches(view, move) for right in step.right):
            return None
        self._unselect()
        wrong = sorted(step.wrong, key=lambda each: each.any_cards)
        return next((w.feedback for w in wrong if w.matches(view, move)), "") or step.otherwise

    def refused(self, view: View, refusal: IllegalMove) -> str:
        self._unselect()
        if not isinstance(refusal, RefusedMove):
            return str(refusal)
        more = (wrong.feedback for wrong in self._step.wrong if wrong.foresees(refusal))
        return f"{refusal} {next(more, '')}".strip()

    def _unselect(self) -> None:
        """Cards left selected by a wrong try would join the next one's, and hide its button."""
        self._table.held.selected = set()

    def played(self, view: View, move: Move) -> None:
        if self._replies is None:
            self._accept(view, move)
            self._on_right_move()
        else:
            del self._replies[0]
        if not self._reply_is_due():
            self._end_step()

    def play_again(self, written: str, *, shown: bool) -> None:
        """Make the right move that was made on an earlier visit, and its replies, all at once."""
        game = self._table.game
        view = game.view()
        move = judge(view, written)
        if self.objection(view, move) is None:
            self.paused, self.shown = True, shown  # so that the table moves for nobody
            replies = self._accept(view, move)
            game.play(move)
            while self._reply_is_due():
                game.play(replies.pop(0)[1])
            self._end_step()

    def _accept(self, view: View, move: Move) -> list[tuple[int, Move]]:
        first = self._step.right[0]
        self.move, self._as_rehearsed = move, first.matches(view, move)
        self._replies = list(self._step.replies) if move.action == first.move.action else []
        words = (self.shown and self._step.explanation) or self._step.done
        self._praise = f"{self._shown}{words}"
        return self._replies

    def _reply_is_due(self) -> bool:
        if not self._replies:
            return False
        now, (seat, reply) = self._table.game.view(), self._replies[0]
        return seat == now.decider and bool(now.check(reply))

    def _end_step(self) -> None:
        self.paused = True
        following = self._steps[self.index + 1 :]
        if following and following[0].carries_on and self._as_rehearsed:
            self._begin(self.index + 1, self._praise or "Good.")

    def move_for(self, view: View) -> Move | None:
        return self._replies[0][1] if self._replies else None

    def actions(self, usual: list[Action]) -> list[Action]:
        if self._replies is None:
            own = [action for action in usual if action.name not in ("pass-turn", "pass-hand")]
            if len(own) > 1:  # the usual choice, in green, is often the wrong answer to a task
                own = [action._replace(primary=False) for action in own]
            return [*own, Action("show-me", "Show me", self._show_me, "h")]
        if not self.paused:
            return []
        if self.finished:
            return self.last_actions()
        return [Action("next", "Next", partial(self._begin, self.index + 1), "n", True)]

    def tools(self, usual: list[Action]) -> list[Action]:
        begin, tried = self._begin, self._replies is not None
        moved, back = tried or self.index > 0, self.index if tried else self.index - 1
        return [
            Action("back", "Back", partial(begin, back), "u", enabled=moved),
            Action("restart", "Start again", partial(begin, 0), enabled=moved),
            *(action for action in usual if action.name in ("rules", "colours")),
        ]

    def _show_me(self) -> Move:
        move = self._step.right[0].move
        draws = any(seat == self._step.seat for seat, _ in self._step.replies)
        contract = bool(self._step.start.rules.contracts)
        words = order_words(Move("draw") if draws else move, contract=contract)
        self._shown, self.shown = f"The move: {words}. ", True
        return move

    def scene(self, usual: Scene) -> Scene:
        # What the table says of a variant at its start is said once, not at every step.
        others = [n for n in usual["notices"] if n["tone"] != "plain" or not self.index]
        refused = any(notice["tone"] == "refusal" for notice in others)
        said = [{"text": self._praise, "tone": "good"}] if self._praise and not refused else []
        if self._replies is None:
            count = f"Task {self.index + 1} of {len(self._steps)}. " if len(self._steps) > 1 else ""
            said.append({"text": count + self._step.task, "tone": "task"})
        elif self.finished and len(self._steps) > 1:
            said.append({"text": "That is the end of this walkthrough.", "tone": "task"})
        if self.trouble:
            others.append({"text": self.trouble, "tone": "trouble"})
        if usual.get("asking"):
            return usual | {"notices": said[-1:]}
        return usual | {"prompt": "", "notices": said + others}
