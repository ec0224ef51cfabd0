"""The analysis board, which a followed match shows when it is displayed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from weakref import WeakValueDictionary

import ipywidgets

from rummylab.cards import Card
from rummylab.engine import Move
from rummylab.errors import RummyError
from rummylab.following import Followed
from rummylab.ui.board.gestures import Question
from rummylab.ui.board.prompts import Entry, Prompt
from rummylab.ui.board.table_form import TableForm
from rummylab.ui.board.toolbar import Panel, title_html
from rummylab.ui.board.widget import Board
from rummylab.ui.following.deal_editor import DealEditor
from rummylab.ui.following.keeping import DefaultFile
from rummylab.ui.following.line import FollowedLine
from rummylab.ui.following.telling import Telling
from rummylab.ui.shell import LOCK, Action, Gesture, Notice

_OPEN: WeakValueDictionary[Followed, AnalysisBoard] = WeakValueDictionary()


def board_of(match: Followed) -> AnalysisBoard:
    """A match has one board, however often it is displayed."""
    with LOCK:
        return _OPEN.get(match) or _OPEN.setdefault(match, AnalysisBoard(match))


class AnalysisBoard(Board):
    _has_pack = True

    def __init__(self, match: Followed) -> None:
        super().__init__()
        self._match, self._file, self._adviser.analysing = match, DefaultFile(match), True
        self._correction: tuple[int, object] = (0, None)  # a line's number, and what asks for it
        with self._changing():
            if self._file.resume():
                self._say("This is the match as you left it. New match begins another.")
            self._real = FollowedLine(match)
            self._plant(self._real)

    def close(self) -> None:
        """Take the board off the screen, and stop its playouts. The match stays as it is."""
        with LOCK:
            if _OPEN.get(self._match) is self:
                del _OPEN[self._match]
            super().close()

    def __repr__(self) -> str:
        return repr(self._match)

    def _still(self) -> str:
        picture = self._picture() if self._tree.ply.hand else ""
        return f"{picture}<p><i>Run this cell to open the analysis board.</i></p>"

    @property
    def _followed(self) -> FollowedLine | None:
        """The line on show, if it is of real cards and the place is in its last match."""
        line, match = self._tree.line, self._tree.ply.match
        return line if isinstance(line, FollowedLine) and match == line.matches else None

    @property
    def _correcting(self) -> int:
        """The number of the line that is being entered again, or 0."""
        number, asking = self._correction
        return number if asking is (self._editor or self._entry) else 0

    def _refresh(self) -> None:
        tree = self._tree
        if self._followed and tree.ply.hand and not tree.ply.move and tree.view.decision == "cut":
            tree.go_to_move(1)  # the cut is entered with the deal
        super()._refresh()
        if not tree.ply.hand and not self._editor:
            self._editor = DealEditor(self._match, self._controls.section("editor"))

    def _new_entry(self) -> Entry | None:
        if not (line := self._followed):
            return super()._new_entry()
        before = line.at(self._tree.ply)
        return None if before.decision in ("deal", None) else Telling(before, self.held)

    # Input

    def _answer(self, work: Callable[[], object]) -> None:
        def work_and_save() -> None:
            text = self._match.text
            self._act_on(work())
            if self._match.text != text:
                self._file.save()
                self._tree.catch_up(self._real)

        super()._answer(work_and_save)

    def _type(self, text: str) -> None:
        try:
            super()._type(text)
        except RummyError:
            if len(text.strip().splitlines()) > 1:  # there is no room for them in the box
                so_far = self._match.text if self._match.lines else ""
                self._panel = self._lines_panel(so_far + text)
            raise

    def _obey(self, gesture: Gesture) -> object:
        """While a line with one card is corrected, any card of the pack may take its place."""
        if gesture["do"] == "pick" and self._correcting and not self._editor:
            line = self._real.with_card(self._correcting, Card(gesture["n"]))
            if line and not (self._entry and self._entry.begun):
                return line
        return super()._obey(gesture)

    def _play(self, move: Move | str) -> None:
        if not self._correcting:
            super()._play(move)
            return
        correct = partial(self._correct, self._correcting, str(move))
        try:
            correct()
        except RummyError as error:
            if move:  # it may be the move itself that is at fault
                self._match.copy(self._correcting - 1).play(move)
            answers: list[tuple[str, Callable[[], object]]] = [
                ("Do it, and drop the later moves", partial(correct, drop_the_rest=True)),
                ("Edit the lines", self._panel_switch("lines", self._lines_panel).run),
            ]
            self._act_on(Question(str(error), answers, warning=True))

    def _correct(self, number: int, text: str, *, drop_the_rest: bool = False) -> None:
        match = self._match
        with self._real.rewriting():
            if drop_the_rest:
                match.retype(match.copy(number - 1).text + text)
            else:
                match.correct(number, text)
        self._tree.catch_up(self._real)
        self._standpoint = None  # so that the asking ends, even if nothing has changed
        self._say("Corrected. Undo puts it back as it was.", "good")

    def _begin_correcting(self) -> None:
        """Go back to before the move on show, and ask for it again."""
        tree, number = self._tree, self._real.number_at(self._tree.ply)
        before = self._match.copy(number - 1)
        if before.decision == "deal":
            self._editor = DealEditor(before, was=tree.played.position)
        else:
            tree.go(self._real.ply_after(number - 1))
            self._refresh()
        self._correction = number, self._editor or self._entry

    def _undo(self) -> None:
        tree, before = self._tree, self._tree.ply
        was = tree.played.position if before.hand else None
        tree.undo()
        if (line := self._followed) and tree.ply[:2] == (before.match, before.hand - 1):
            self._refresh()  # a deal was taken back, and its cards need not be picked again
            controls = None if tree.ply.hand else self._controls.section("editor")
            self._editor = DealEditor(line.game, controls, was)

    def _next_hand(self) -> None:
        if line := self._followed:
            self._editor = DealEditor(line.game)
        super()._next_hand()

    def _next_match(self) -> None:
        self._match.new_match()
        self._real.catch_up()
        self._plant(self._real)

    def _ask_about_a_new_match(self) -> Question:
        text = "Begin a new match? This one stays in the file, as far as it has gone."
        return Question(text, [("Yes, new match", self._next_match)], warning=True)

    def _lines_panel(self, text: str = "") -> Panel:
        box = ipywidgets.Textarea(text or self._match.text)
        self._controls.section("panel").picker(box, "lines")

        def apply() -> None:
            self._real.retype(box.value)
            self._tree.catch_up(self._real)
            self._panel = None

        about = "A line for each deal and move. Change any of it, or paste another match."
        actions = [Action("apply", "Apply", apply, primary=True), self._closing()]
        return Panel("lines", box, lambda: Prompt(about, actions))

    def _set_up_panel(self) -> Panel:
        form = TableForm(self._controls.section("panel"), self._match)
        prompt = Prompt("Each change is made at once.", [self._closing()])
        return Panel("set-up", form.box, lambda: form.draw() and prompt)

    # Output

    def _prompt(self) -> Prompt:
        if not (number := self._correcting) or not self._entry:
            return super()._prompt()
        usual, line = self._entry.prompt(), self._match.lines[number - 1]
        if self._entry.begun:
            return usual
        if self._real.with_card(number, Card(0)):
            usual = usual._replace(pack=usual.pack._replace(open=self._match.rules.pack(2)))
        delete = Action("delete", "Delete this move", partial(self._play, ""))
        leave = Action("cancel", "Leave it", self._leave_correcting, "escape")
        sentence = f"Correcting “{line}”. Enter what really happened."
        return usual._replace(sentence=sentence).with_actions(delete, leave)

    def _leave_correcting(self) -> None:
        self._tree.go(self._real.ply_after(self._correcting))

    def _quick_actions(self) -> list[Action]:
        tree, line = self._tree, self._followed
        if not line or self._correcting:
            return super()._quick_actions()
        undo = Action("undo", "Undo", self._undo, "u", enabled=tree.live and line.may_undo)
        correct = Action("correct", "Correct", self._begin_correcting, "e")
        return [undo] if line.parent else [undo, correct]

    def _tool_actions(self) -> list[Action]:
        tree, lines = self._tree, self._panel_switch("lines", self._lines_panel)
        if not self._match.lines:
            return [lines, *super()._tool_actions()]
        may_try = tree.live and not tree.line.parent and bool(self._entry) and not self._editor
        return [
            Action("try", "Try a move", lambda: tree.add(tree.branch()), "y", enabled=may_try),
            *super()._tool_actions(),
            lines,
            self._panel_switch("set-up", self._set_up_panel),
            Action("new", "New match", self._ask_about_a_new_match),
        ]

    def _title_html(self) -> str:
        match = self._match
        saved = f"Saved in {match.file.name}" if match.file and not match.trouble else ""
        return title_html(self._tree.record.rules, saved)

    def _standing_notices(self) -> Iterator[Notice]:
        yield Notice(self._match.trouble or self._file.trouble, "trouble")
        yield from super()._standing_notices()
