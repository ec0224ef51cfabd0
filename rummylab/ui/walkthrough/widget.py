"""`walkthrough`: set positions on the board, each with a task and feedback."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, Self

from rummylab.errors import RummyError, whole_number
from rummylab.game import Game
from rummylab.melds.groups import read_groups
from rummylab.records.files import PathLike
from rummylab.ui.board.played import PlayedLine, bots_beside
from rummylab.ui.board.task import Task
from rummylab.ui.board.widget import Board
from rummylab.ui.drawing.cards import div, text_html
from rummylab.ui.drawing.views import view_html
from rummylab.ui.shell import Action, Notice
from rummylab.ui.walkthrough.script import Script, read_script


def walkthrough(source: Mapping[str, Any] | PathLike) -> Walkthrough:
    """A guided lesson on the live table, with a task at each step.

    `source` is the path of a TOML file, or a dict with the same keys: see docs/formats.md.
    """
    return Walkthrough(read_script(source))


def still_html(heading: str, picture: str) -> str:
    return div(div(heading) + picture, "border-left:4px solid #17724f;padding:4px 12px")


class Place(NamedTuple):
    """How far a reader has got."""

    step: int  # from 1
    move: str  # the right move that was made there, or "" until then
    shown: bool  # by Show me
    groups: str  # the reader's hand, as it is laid out


class Solving(Board):
    """A board on which tasks are set."""

    _task: Task
    _line: PlayedLine

    def __init__(self) -> None:
        super().__init__(False, "rl-solving")

    @property
    def game(self) -> Game:
        """The game in which the task is set."""
        return self._line.game

    def _set(self, task: Task, *, same_groups: bool = False) -> None:
        """Each task starts from its rehearsed position, so no choice can strand a reader."""
        step, game = task.step, Game.from_record(task.step.start)
        groups = self.held.groups if same_groups else step.groups
        self.lead(game, bots_beside(game, step.seat), task, groups)
        assert self._tree.playing is not None
        self._task, self._line = task, self._tree.playing


class Walkthrough(Solving):
    """Make one with `walkthrough`, and display it."""

    _may_play_on = False

    def __init__(
        self,
        script: Script,
        place: Place | None = None,
        keep: Callable[[Place], str] = lambda _: "",
    ) -> None:
        """The `script` opens at `place`. `keep` saves each new place, and returns any trouble."""
        super().__init__()
        self._script, self._keep, self._trouble = script, keep, ""
        with self._changing():
            self._begin(0)
            if place and 1 <= place.step <= len(script.steps):
                self._return_to(place)
            self._carry_on()
            self._kept = self._place

    @property
    def table(self) -> Self:
        """The board on which the steps are played, which is the walkthrough itself."""
        return self

    @property
    def step(self) -> int:
        """The step on the table, from 1."""
        return self._index + 1

    @property
    def finished(self) -> bool:
        """Whether the last step has been done."""
        return self._done and self.step == len(self._script.steps)

    def go(self, step: int) -> None:
        """Begin the `step` with this number, from 1."""
        with self._changing():
            self._begin(whole_number(step, "step", 1, len(self._script.steps)) - 1)

    def __repr__(self) -> str:
        return f"<Walkthrough: {self._script.title}, step {self.step} of {len(self._script.steps)}>"

    def _still(self) -> str:
        (title, steps), step = self._script, self._task.step
        if self._index or self._task.move:
            note = "Finished." if self.finished else f"Task {self.step} of {len(steps)}."
            words = step.done if self._task.move else step.task
            picture = f"{self._picture()}<p>{text_html(words)}</p>"
        else:
            note = "<i>Run this cell to play it.</i>"
            views = [Game.from_record(step.start).view(step.seat) for step in steps]
            pictured = next((view for view in views if view.hand), views[0])  # a cut has no cards
            tasks = "".join(f"<li>{text_html(step.task)}</li>" for step in steps)
            picture = f"{view_html(pictured)}<ol>{tasks}</ol>"
        return still_html(f"<b>Walkthrough: {text_html(title)}.</b> {note}", picture)

    @property
    def _done(self) -> bool:
        return bool(self._task.move) and not self._task.reply(self.game.view())

    @property
    def _place(self) -> Place:
        groups = " / ".join(map(str, self._line.held_by(self._line.seat).groups))
        return Place(self.step, str(self._task.move or ""), self._task.shown, groups)

    def _begin(self, index: int, praise: str = "") -> None:
        steps, self._index = self._script.steps, index
        heading = f"Task {index + 1} of {len(steps)}. " if steps[1:] else ""
        self._set(Task(steps[index], heading, praise), same_groups=bool(praise))

    def _return_to(self, place: Place) -> None:
        """A place that does not fit, as after the lesson was edited, is the start of its step."""
        index, steps = place.step - 1, self._script.steps
        self._begin(index, steps[index - 1].done if index and steps[index].carries_on else "")
        with suppress(RummyError):
            self.held.regroup(group.cards for group in steps[index].groups)
            if place.move:
                self._task.shown = place.shown
                self._play(place.move)
                self._line.settle()
                self._tree.catch_up(self._line)
            self.held.regroup(group.cards for group in read_groups(place.groups))
        self._task.shown = place.shown and bool(self._task.move)

    def _carry_on(self) -> None:
        following = self._script.steps[self.step :]
        if self._done and self._task.as_rehearsed and following and following[0].carries_on:
            self._begin(self.step, self._task.praise or "Good.")

    def _refresh(self) -> None:
        self._note_place()
        super()._refresh()
        self._carry_on()
        super()._refresh()
        self._note_place()

    def _note_place(self) -> None:
        if self._line.task and self._place != self._kept:
            self._kept = self._place
            self._trouble = self._keep(self._kept)

    def _after_the_task(self, line: PlayedLine) -> list[Action]:
        if self.finished:
            return super()._after_the_task(line) if self._may_play_on else []
        return [Action("next", "Next", partial(self._begin, self.step), "n", True)]

    def _quick_actions(self) -> list[Action]:
        back = self._index if self._task.move else self._index - 1
        actions = [
            Action("back", "Back", partial(self._begin, back), "u", enabled=back >= 0),
            Action("restart", "Start again", partial(self._begin, 0), enabled=back >= 0),
        ]
        return actions if self._tree.line.task else super()._quick_actions()

    def _title_html(self) -> str:
        return text_html(self._script.title)

    def _standing_notices(self) -> Iterator[Notice]:
        yield Notice(self._trouble, "trouble")
        if self.finished and self._index:
            yield Notice("That is the end of this walkthrough.", "task")
        if not self._index:  # what is said of a variant is said once, not at every step
            yield from super()._standing_notices()
