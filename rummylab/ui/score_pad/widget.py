"""The score pad, for a game played with real cards."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import ipywidgets as widgets

from rummylab.errors import RummyError
from rummylab.records.files import PathLike
from rummylab.records.score_pad.entries import Entry, Scored, Seat
from rummylab.records.score_pad.pad import Pad, Place
from rummylab.rules import Rules
from rummylab.ui.drawing.cards import Tone, text_html
from rummylab.ui.score_pad.form import HandForm, row_of, typed_in, wide
from rummylab.ui.score_pad.sheet import faint_html, heading_html, note_html, result_text, sheet_html
from rummylab.ui.shell import Gesture, Notice, Painter, Shell, offer, script, styled

if TYPE_CHECKING:
    import pandas as pd

#: Any other tone is an error's.
_TONES: dict[str, Tone] = {"plain": "plain", "good": "good", "hint": "plain"}


def score_pad(
    variant: str | Rules, players: Iterable[str] | int, *, file: PathLike | None = None
) -> ScorePad:
    """A pad that scores each hand from the cards left, for a game played with real cards.

    `variant` is a variant's name or house rules. `players` is their names in seat order, or their
    number. With a `file`, every change is saved there as CSV, and a game found there is resumed.
    """
    return ScorePad(Pad(variant, players, file))


class PadTask(NamedTuple):
    """What the boxes are for."""

    kind: Literal["add", "correct", "insert"]
    place: Place
    saved: Entry | None = None  # the hand to be corrected

    @property
    def draft_key(self) -> object:
        """A new hand's typing follows it when an undo or a deletion changes its number."""
        return self if self.kind == "correct" else self.kind


#: For each kind of task: how the list offers it, and the button that does it.
_TASK_WORDS = {
    "add": ("New:", "Add this hand"),
    "correct": ("Correct", "Save correction"),
    "insert": ("Insert before", "Insert this hand"),
}


class Entering(Painter):
    """Shows nothing. It sends each Enter or click together with what is typed."""

    _esm = script(Path(__file__).with_name("entering.js"))


class ScorePad(Shell):
    """Display it to keep score. `scores` gives what is on it as a DataFrame."""

    def __init__(self, pad: Pad) -> None:
        super().__init__("rl-score-pad")
        self._pad = pad
        self._task = self._next_hand
        self._drafts: dict[object, Entry] = {}  # typing that waits while something else is done
        self._handed_back: Entry | None = None  # what Undo last put in the boxes
        self._moment = 0  # it rises whenever the boxes are refilled
        self._pressed: Gesture | None = None  # a press whose typing has yet to arrive
        self._said: list[Notice] = []
        self._named_here = False  # then the cell, run again, would not find the file
        self._sheet, self._message, self._saving = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self._message.layout.min_height = "34px"  # the buttons stay put when a message appears
        self._form = HandForm(self._controls, pad.rules, pad.players, self._typed)
        chooser, button = widgets.Dropdown(layout=wide(344)), self._controls.button
        self._chooser = self._controls.field(chooser, self._choose)
        self._enter = styled(button(self._write, button_style="primary"), "rl-do-write")
        self._delete = button(self._erase, description="Delete this hand")
        self._back = button(self._undo, description="Undo last change")
        name = widgets.Text(placeholder="a name such as friday.csv", layout=wide(344))
        self._new_name = self._controls.field(name, lambda _: self._typed())
        save = styled(button(self._save_as, description="Save as"), "rl-do-save-as")
        self._save_row = styled(row_of(self._new_name, save), "rl-save-as")
        self._entering = Entering(lambda press: self._answer(partial(self._press, press)))
        parts = [widgets.HTML(heading_html(pad)), self._sheet, self._chooser, self._form.box]
        parts += [self._message, row_of(self._enter, self._delete, self._back)]
        self._lay_out(*parts, self._saving, self._save_row, self._entering)
        with self._changing():
            self._go_to(self._task)

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each hand and player, ready for the `season` analyses."""
        return self._pad.frame()

    @property
    def _next_hand(self) -> PadTask:
        return PadTask("add", self._pad.open_places[-1])

    @property
    def _tasks(self) -> list[PadTask]:
        hands = [
            ((m, h), hand)
            for m, match in enumerate(self._pad.matches, 1)
            for h, hand in enumerate(match.hands, 1)
        ][::-1]
        return [
            *(PadTask("add", place) for place in self._pad.open_places[::-1]),
            *(PadTask("correct", place, hand.entry) for place, hand in hands),
            *(PadTask("insert", place) for place, hand in hands if not hand.before.over),
        ]

    # Input

    def _press(self, press: Gesture) -> None:
        if press["moment"] == self._moment:  # or else it is the second of a double press
            self._pressed = press
            self._typed()
        else:
            self._notices += self._said

    def _typed(self) -> None:
        press, for_hand = self._pressed, bool(self._pressed and self._pressed["part"] == "hand")
        if press and press["typed"] == typed_in(self._form.box if for_hand else self._save_row):
            self._pressed = None
            (self._write if for_hand else self._save_as)()
        else:
            self._preview()

    def _preview(self) -> None:
        with suppress(RummyError):  # half-typed is not yet wrong
            scored = self._pad.score(self._form.entry, self._task.place)
            self._say(f"This scores: {result_text(scored.result, self._pad.players)}")
            self._remark_on(scored)

    def _remark_on(self, scored: Scored) -> None:
        for remark in scored.remarks:
            self._say(remark, "hint")

    def _write(self) -> None:
        pad, entry, (kind, place, _) = self._pad, self._form.entry, self._task
        scored = pad.score(entry, place)
        (pad.insert if kind == "insert" else pad.write)(entry, place)
        standings = pad.matches[place[0] - 1].standings
        news = [f"Hand {place[1]}: {result_text(scored.result, pad.players)}"]
        if standings.over:
            news.append("The match is over.")
        news += [f"{pad.players[seat]} is out, and may rejoin." for seat in standings.may_rejoin]
        self._go_to(self._next_hand)
        self._say(" ".join(news), "good")
        self._remark_on(scored)

    def _erase(self) -> None:
        place = self._task.place
        self._pad.erase(place)
        self._keep_typing()
        self._go_to(self._next_hand)
        self._say(f"Hand {place[1]} was deleted. Undo brings it back.", "good")

    def _undo(self) -> None:
        self._keep_typing()
        taken_off, message = self._pad.undo(), "The last change was undone."
        blank = Entry((Seat(),) * len(self._pad.players))
        if taken_off and self._drafts.get("add") in (None, blank, self._handed_back):
            self._drafts["add"] = self._handed_back = taken_off
            message = "The last hand is off the sheet, and back in the boxes for a new hand."
        stays = self._task.kind != "add" and self._task in self._tasks
        self._go_to(self._task if stays else self._next_hand)
        self._say(message, "good")

    def _save_as(self) -> None:
        name = self._new_name.value.strip()
        if not name:
            raise RummyError("Type a name for the file first, such as friday.csv.")
        self._pad.save_as(name if name.lower().endswith(".csv") else f"{name}.csv")
        self._named_here = True

    def _choose(self, task: PadTask) -> None:
        self._keep_typing()
        self._go_to(task)
        self._preview()

    def _keep_typing(self) -> None:
        self._drafts[self._task.draft_key] = self._form.entry

    # Output

    def _go_to(self, task: PadTask) -> None:
        pad, self._task, self._pressed = self._pad, task, None
        self._moment += 1
        self._list_tasks()
        self._sheet.value = sheet_html(pad, task.place)
        typed = self._drafts.pop(task.draft_key, task.saved)
        self._form.show(typed, pad.standings_before(task.place))
        self._enter.description = _TASK_WORDS[task.kind][1]
        self._delete.layout.display = None if task.saved else "none"

    def _draw(self) -> None:
        for row in self._form.rows:
            row.draw()
        self._back.disabled = not self._pad.can_undo
        self._show_saving()
        if self._entering.scene.get("moment") != self._moment:
            self._entering.show({"moment": self._moment})

    def _show_notices(self) -> None:
        notes = (note_html(text, _TONES.get(tone, "bad")) for text, tone in self._notices)
        self._message.value, self._said = "".join(notes), self._notices

    def _list_tasks(self) -> None:
        tasks, options = self._tasks, []
        for task in tasks:
            match, hand = task.place
            where = f" of match {match}" if tasks[0].place[0] > 1 else ""
            options.append((f"{_TASK_WORDS[task.kind][0]} hand {hand}{where}", task))
        offer(self._chooser, options, self._task)

    def _show_saving(self) -> None:
        pad = self._pad
        if pad.unsaved:
            text = (
                f"Not saved. {pad.unsaved} Your hands are still here: save them under a new name."
            )
            self._saving.value = note_html(text, "bad")
        elif pad.file:
            how = "this line" if self._named_here else "this cell again"
            text = f"Every change is saved in {pad.file.path.name}. To resume, run {how}."
            call = text_html(pad.file.resuming_call) if self._named_here else ""
            self._saving.value = faint_html(text) + f'<code style="user-select:all">{call}</code>'
        else:
            self._saving.value = faint_html("This pad is not being saved. To keep it, name a file.")
        self._save_row.layout.display = "none" if pad.file and not pad.unsaved else None

    def __repr__(self) -> str:
        pad, matches = self._pad, self._pad.matches
        totals = matches[-1].standings.totals if matches else [0] * len(pad.players)
        scores = ", ".join(f"{p} {total}" for p, total in zip(pad.players, totals, strict=True))
        return f"<Score pad for {pad.rules.title}: {scores}>"

    def _still(self) -> str:
        picture = heading_html(self._pad) + sheet_html(self._pad, self._task.place)
        picture += faint_html("Run this cell to use the pad.")
        return f"<div>{picture}</div>"
