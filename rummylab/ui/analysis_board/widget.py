"""The analysis board, which a followed match shows when it is displayed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

import ipywidgets

from rummylab.cards import CARDS
from rummylab.engine.moves import Move
from rummylab.errors import RummyError
from rummylab.following import Followed
from rummylab.ui.analysis_board.asking import Answer, Asked, Asking
from rummylab.ui.analysis_board.dealing import Dealing
from rummylab.ui.analysis_board.keeping import DefaultFile
from rummylab.ui.analysis_board.lines import Lines, Place
from rummylab.ui.analysis_board.moving import Moving
from rummylab.ui.analysis_board.set_up import SetUp
from rummylab.ui.analysis_panel.jobs import Choice, Subject
from rummylab.ui.board.widget import bar, notice_scenes, title_html
from rummylab.ui.drawing.cards import text_html
from rummylab.ui.drawing.views import view_html
from rummylab.ui.replay.cursor import Cursor
from rummylab.ui.replay.scenes import board_scene, hand_names, lay_out
from rummylab.ui.replay.viewer import Viewer
from rummylab.ui.shell import (
    LOCK,
    Action,
    Gesture,
    Notice,
    Painter,
    Scene,
    offer,
    script,
    style,
    styled,
)
from rummylab.ui.table.gestures import Question
from rummylab.ui.table.prompts import answers_to

_ABOUT_LINES = (
    "The whole match, a line for each deal and move. Change any of it, or paste another in its "
    "place, and press Apply."
)
_GUIDE = """
<div class="rl-side-title">Bring your own game</div>
<ol>
<li><b>Choose the game</b>, and click the cards that you were dealt.
<li><b>Enter each move</b> as you see it. What your choices are worth appears here, with the
others' likely cards.
<li><b>Try other moves</b> and come back, or correct a slip.
<li><b>Review</b> the hand, to find what it cost.
</ol>
<p>The board saves itself as you go.</p>
"""
_OPEN: WeakValueDictionary[Followed, AnalysisBoard] = WeakValueDictionary()


def board_of(match: Followed) -> AnalysisBoard:
    """A match has one board, however often it is displayed."""
    with LOCK:
        return _OPEN.get(match) or _OPEN.setdefault(match, AnalysisBoard(match))


class Pack(Painter):
    _esm = script(Path(__file__).with_name("pack.js"))
    _css = style(Path(__file__).with_name("pack.css"))


class AnalysisBoard(Viewer):
    """Whatever is entered follows the position on show. `Lines` says where it then goes."""

    def __init__(self, match: Followed) -> None:
        super().__init__(_cursor_on(match), four_colour=False, analysis=True)
        self._lines = Lines(match)
        self._text = ""  # of the match that the cursor is on
        self._asking: Asking | None = None
        self._asked_at: tuple[object, bool] | None = None
        self._question: Question | None = None
        self._correcting: int | None = None  # the line's number
        self._dealing = self._setting_up = self._editing = False
        self._moment, self._refusals, self._refused = 0, 0, ""
        self._file = DefaultFile(match)
        self._build()
        with self._changing():
            if self._file.resume():
                self._say("This is the match as you left it. New match begins another.")
            self._catch_up()
        self._unwatch = match.watch(self._on_change)

    def _build(self) -> None:
        controls = self._controls
        # A key presses the first button that has it, in the order of these rows.
        self._actions, self._aside = controls.row("rl-actions"), controls.row()
        self._edits, self._tools = controls.row("rl-quiet", "rl-edits"), controls.row("rl-quiet")
        self._steps, self._faults = controls.row("rl-quiet", "rl-steps"), controls.row("rl-quiet")
        self._applying = controls.row()
        self._title, self._aside_words = styled(ipywidgets.HTML(), "rl-title"), ipywidgets.HTML()
        self._pack = Pack(self._receive, "rl-pack")
        self._set_up = SetUp(controls, self._lines.real)
        hands = ipywidgets.Dropdown(description="Hand")
        self._hands = self._field(hands, "hand", lambda hand: self._cursor.go(None, hand))
        self._typed = styled(ipywidgets.Textarea(), "rl-field", "rl-pick-lines")
        editor = [ipywidgets.HTML(_ABOUT_LINES), self._typed, self._applying.box]
        self._editor = controls.keep(styled(ipywidgets.VBox(editor), "rl-panel"))
        self._fields, self._above = styled(ipywidgets.HBox(), "rl-fields"), ipywidgets.VBox()
        guide = styled(ipywidgets.HTML(_GUIDE), "rl-guide")
        aside = styled(bar(self._aside_words, self._aside.box), "rl-aside")
        entering = styled(bar(self._actions.box), "rl-entering")
        transport = styled(bar(self._steps.box, self._faults.box), "rl-transport")
        self._columns = self._stage(
            [self._board, aside, entering, self._pack, self._edits.box], [guide, transport]
        )
        parts = (
            bar(self._title, self._fields, self._tools.box),
            self._above,
            self._columns,
        )
        classes = "rl-frame", "rl-with-panel", "rl-replay", "rl-analysis-board"
        self._lay_out(styled(ipywidgets.VBox(parts), *classes))

    def close(self) -> None:
        """Take the board off the screen, and stop its playouts. The match stays as it is."""
        with LOCK:
            self._unwatch()
            if _OPEN.get(self._lines.real) is self:
                del _OPEN[self._lines.real]
            super().close()

    def __repr__(self) -> str:
        return repr(self._lines.real)

    def _still(self) -> str:
        match = self._lines.real
        picture = view_html(match.view()) if match.lines else ""
        return f"{picture}<p><i>Run this cell to open the analysis board.</i></p>"

    # The match and the place in it

    @property
    def _place(self) -> Place:
        return (self._cursor.hand, self._cursor.made) if self._cursor.record.hands else (0, 0)

    @property
    def _at_the_end(self) -> bool:
        return self._lines.count_at(self._place) == len(self._lines.shown.lines)

    @property
    def _looking_back(self) -> bool:
        return not self._at_the_end and not self._correcting

    def _catch_up(self, place: Place | None = None) -> None:
        """Put the cursor on the match as it now is: at this place, or else at its end."""
        shown, reviewing = self._lines.shown, self._cursor.reviewing
        self._cursor = cursor = _cursor_on(shown)
        if self._typed.value == self._text:  # or Apply would take back the later moves
            self._typed.value = self._lines.real.text
        self._text, cursor.reviewing = self._lines.real.text, reviewing
        self._correcting, self._dealing = None, False
        if cursor.record.hands:
            cursor.go(hand=len(cursor.record.hands))
            cursor.move = cursor.last
            if place and place < self._place:
                cursor.go(hand=place[0])
                cursor.move = min(place[1], cursor.last)

    def _on_change(self) -> None:
        """After every change to the real match, whether made here or in a cell."""
        from_a_cell = not self._busy
        with self._changing():
            if self._lines.real.text != self._text:
                self._lines.trial = None
                self._catch_up()
            if not from_a_cell:
                self._file.save()

    # Input

    def _ignores(self, gesture: Gesture) -> bool:
        return gesture.get("do") == "press" or super()._ignores(gesture)

    def _obey(self, gesture: Gesture) -> None:
        kind, asking = gesture["do"], self._asking
        if kind == "type":
            self._type(gesture["text"])
        elif kind == "pick" and asking:
            self._act_on(asking.pick(CARDS[gesture["n"]]))
        elif kind == "aim" and asking and gesture.get("moment") == self._moment:
            self._act_on(asking.aim(gesture["target"], gesture.get("ids")))
        elif kind == "select" and isinstance(asking, Dealing):
            asking.take_out(gesture["ids"])
        elif kind == "key" and gesture["key"] == "escape":
            self._held.selected = set()
        elif isinstance(asking, Moving) and self._held.obey(gesture):
            self._question = None
        else:
            super()._obey(gesture)

    def _type(self, text: str) -> None:
        try:
            several = len(text.strip().splitlines()) > 1
            self._act_on(self._asking.typed(text) if self._asking and not several else text)
        except RummyError:
            self._refusals, self._refused = self._refusals + 1, text
            if several:  # there is no room for them in the box
                self._refused, self._editing = "", True
                self._typed.value = self._lines.real.text + text if self._lines.real.lines else text
            raise

    def _try_move(self, moves: int, text: str) -> None:
        """The analysis may be of an earlier decision than the one on show."""
        if moves != self._place[1]:
            self._correcting = None
            self._cursor.go(move=moves)
        self._ask_again_if_moved()
        if isinstance(self._asking, Moving):
            self._act_on(self._asking.advised(text))

    def _press(self, action: Action) -> None:
        self._act_on(action.run())

    def _act_on(self, answer: Answer) -> None:
        self._question = answer if isinstance(answer, Question) else None
        if not isinstance(answer, str | Move):
            return
        if number := self._correcting:
            self._lines.shown.copy(number - 1).play(answer)  # is it the move itself that is wrong?
            self._rewrite(partial(self._lines.correct, number, str(answer)))
        else:
            self._lines.enter(str(answer), self._place)
            self._catch_up()

    def _rewrite(self, change: Callable[..., None]) -> None:
        """Make a change that the later moves may not fit."""

        def made(*, drop_the_rest: bool = False) -> None:
            change(drop_the_rest=drop_the_rest)
            self._catch_up()
            self._say("Corrected. Undo puts it back as it was.", "good")

        try:
            made()
        except RummyError as error:
            answers: list[tuple[str, Callable[[], None]]] = [
                ("Do it, and drop the later moves", partial(made, drop_the_rest=True)),
                ("Edit the lines", self._edit),
            ]
            self._question = Question(str(error), answers, warning=True)

    def _correct(self) -> None:
        """Go back to before the move on show, and ask for it again."""
        lines = self._lines
        number = lines.number_at(self._place)
        before = lines.place_after(number - 1)
        if before[0] == self._cursor.hand:
            self._cursor.go(move=before[1])
        self._correcting, self._asked_at = number, None

    def _leave_correcting(self) -> None:
        self._catch_up(self._lines.place_after(self._correcting or 0))

    def _delete(self) -> None:
        self._rewrite(partial(self._lines.correct, self._correcting or 0, ""))

    def _undo(self) -> None:
        hands = self._cursor.record.hands
        self._lines.undo()
        self._catch_up()
        if len(self._cursor.record.hands) == len(hands) - 1:  # its cards need not be picked again
            self._next_hand()
            self._ask_again_if_moved()
            self._asking = Dealing(self._lines.shown.copy(), hands[-1].position)

    def _begin_trial(self) -> None:
        self._lines.try_from(self._place)
        self._catch_up()

    def _leave_trial(self) -> None:
        self._lines.trial = None
        self._catch_up(self._lines.trial_from)

    def _keep_trial(self) -> None:
        if self._lines.replaced is None:
            self._lines.keep_trial()
        else:
            self._rewrite(self._lines.keep_trial)

    def _edit(self) -> None:
        self._editing, self._typed.value = not self._editing, self._lines.real.text

    def _apply(self) -> None:
        self._lines.retype(self._typed.value)
        self._editing = False
        self._catch_up()

    def _next_hand(self) -> None:
        self._ask_again_if_moved()
        self._dealing = True

    def _review(self) -> None:
        self._cursor.reviewing = True
        self._cursor.go()

    def _new_match(self) -> None:
        self._lines.real.new_match()

    def _ask_about_a_new_match(self) -> None:
        text = "Begin a new match? This one stays in the file, as far as it has gone."
        self._question = Question(text, [("Yes, new match", self._new_match)], warning=True)

    # Output

    def _ask_again_if_moved(self) -> None:
        """A half-made entry, a correction too, lapses when the position on show changes."""
        cursor, lines = self._cursor, self._lines
        if cursor.record.hands and not cursor.move and cursor.views[0].decision == "cut":
            cursor.move = 1  # the cut is entered with the deal
        place = cursor, cursor.hand, cursor.move
        if self._asked_at == (place, self._dealing):
            return
        if self._asked_at and self._asked_at[0] != place:
            self._correcting, self._dealing = None, False
        earlier, self._asked_at = self._asking, (place, self._dealing)
        self._asking, self._question, self._moment = None, None, self._moment + 1
        before = (
            lines.shown.copy(self._correcting - 1) if self._correcting else lines.at(self._place)
        )
        if before.decision == "deal" and self._correcting:
            self._asking = Dealing(before, cursor.played.position)
        elif not before.lines or self._dealing:
            self._asking = Dealing(before)
            if isinstance(earlier, Dealing) and not before.lines and not lines.may_undo:
                self._asking.carry_on(earlier)
        elif before.decision not in ("deal", None):
            self._asking = Moving(before, self._held)
        if cursor.record.hands:
            lay_out(cursor.views[self._place[1]], self._held)

    def _make_scene(self) -> Scene:
        dealt = bool(self._cursor.record.hands)
        reviewing = self._review_on() if dealt else {"notices": []}
        self._ask_again_if_moved()
        asking, cursor = self._asking, self._cursor
        asked = asking.asked() if asking else self._after_the_hand()
        if self._question:
            asked = Asked(*answers_to(self._question))
        if isinstance(asking, Dealing):
            scene = asking.scene()
        else:
            scene = board_scene(cursor, self._held, as_held=True) | {"live": bool(asking)}
        if self._looking_back and isinstance(asking, Moving) and not self._question:
            asked = _only_trying(asked, scene["prompt"]) if asking.untouched else asked
        self._show_head()
        self._show_buttons(asked)
        self._show_pack(asked)
        self._show_analysis()
        trouble = Notice(self._lines.real.trouble or self._file.trouble, "trouble")
        notices = [*scene.get("notices", []), *reviewing["notices"], *notice_scenes([trouble])]
        return {
            **scene,
            **reviewing,
            "prompt": asked.sentence,
            "asking": self._question is not None,
            "targets": list(asked.targets),
            "notices": notices,
            "moment": self._moment,
        }

    def _subject(self) -> Subject:
        """Whether to buy must be known before the others have said that they pass."""
        subject, asking = super()._subject(), self._asking
        if self._at_the_end and isinstance(asking, Moving) and asking.coming:
            return subject._replace(choice=Choice(subject.moves, asking.coming, None))
        return subject

    def _show_analysis(self) -> None:
        """While a deal is entered, a guide stands in its place."""
        dealing = isinstance(self._asking, Dealing)
        mode = "rl-dealing" if dealing else "rl-reviewing" if self._cursor.reviewing else None
        for name in ("rl-dealing", "rl-reviewing"):
            (self._columns.add_class if name == mode else self._columns.remove_class)(name)
        if dealing:
            self._panel.show(None, {}, four_colour=self._four_colour, tries="")
        else:
            self._show_side(tries="Click to play it.")

    def _after_the_hand(self) -> Asked:
        review = Action("review-hand", "Review", self._review, "v")
        if not self._at_the_end:
            return Asked("The hand is over.", [review])
        if self._lines.shown.over:
            again = Action("again", "New match", self._new_match, enabled=not self._lines.trial)
            return Asked(self._lines.shown.prompt, [review._replace(primary=True), again])
        onward = Action("next-hand", "Next hand", self._next_hand, "n", True)
        example = "Or paste the next hand as lines"
        return Asked("Review this hand, or go on to the next.", [onward, review], example=example)

    def _show_head(self) -> None:
        match, record, lines = self._lines.real, self._cursor.record, self._lines
        saved = f"Saved in {match.file.name}" if match.file and not match.trouble else ""
        self._title.value = title_html(match.rules, saved)
        if len(record.hands) > 1:
            offer(self._hands, hand_names(record.hands, record.players), self._cursor.hand)
        self._fields.children = [self._hands] if len(record.hands) > 1 else []
        panels = [self._set_up.box] if self._setting_up or not match.lines else []
        if panels:
            self._set_up.draw()
        self._above.children = [*panels, *([self._editor] if self._editing else [])]
        words, actions = "", []
        if number := self._correcting:
            words = f"<b>Correcting</b> {text_html(lines.shown.lines[number - 1])}"
            if not isinstance(self._asking, Dealing):
                words += ". Enter what really happened."
                actions = [Action("delete", "Delete this move", self._delete)]
            actions.append(Action("leave-correcting", "Leave it", self._leave_correcting, "escape"))
        elif lines.trial:
            words = "<b>Trying other moves.</b> They are not saved."
            keep = "Keep them" if lines.replaced is None else "Keep as a correction"
            actions = [
                Action("keep-trial", keep, self._keep_trial, enabled=bool(lines.tried)),
                Action("leave-trial", "Back to the game", self._leave_trial, "escape"),
            ]
        self._aside_words.value = words
        self._aside.show(actions)

    def _show_buttons(self, asked: Asked) -> None:
        def toggle_set_up() -> None:
            self._setting_up = not self._setting_up

        lines, dealt = self._lines, bool(self._cursor.record.hands)
        self._actions.show(each._replace(run=partial(self._press, each)) for each in asked.actions)
        edits = [Action("undo", "Undo", self._undo, "u", enabled=lines.may_undo)]
        if self._looking_back:
            edits = [Action("latest", "Latest move", self._catch_up, "escape")]
        if dealt and not self._correcting and not isinstance(self._asking, Dealing):
            edits.append(Action("correct", "Correct", self._correct, "e"))
            if self._asking and not lines.trial and self._at_the_end:
                edits.append(Action("try", "Try a move", self._begin_trial, "y"))
        if self._held.selected and len(self._held.selected) > 1:
            group = partial(self._held.group_selected, self._cursor.views[self._place[1]].rules)
            edits.insert(0, Action("group", "Group", group, "g"))
        self._edits.show(edits)
        self._tools.show([
            *(self._switches() if dealt else []),
            Action("lines", "Hide lines" if self._editing else "Lines", self._edit),
            *([Action("set-up", "Set-up", toggle_set_up)] if lines.real.lines else []),
            self._colours(),
            *([Action("new", "New match", self._ask_about_a_new_match)] if dealt else []),
        ])  # fmt: skip
        applying = [
            Action("apply", "Apply", self._apply),
            Action("close-lines", "Close", self._edit),
        ]
        self._applying.show(applying if self._editing else [])
        steps = self._step_actions() if dealt else []
        self._steps.show(each._replace(primary=False) for each in steps)
        self._faults.show(self._fault_actions() if dealt else [])

    def _show_pack(self, asked: Asked) -> None:
        cursor, rules = self._cursor, self._lines.shown.rules
        if isinstance(self._asking, Moving):
            rules = cursor.views[self._place[1]].rules
        self._pack.show({
            **{name: list(map(int, getattr(asked, name))) for name in ("open", "picked", "known")},
            "wild": [int(card) for card in CARDS if rules.wild[card]],
            "jokers": rules.deal.jokers_per_pack > 0,
            "idle": self._asking is None,
            "tray": asked.tray,
            "example": asked.example,
            "typing": asked.typing,
            "refusals": self._refusals,
            "refused": self._refused,
            "four_colour": self._four_colour,
        })  # fmt: skip


def _cursor_on(match: Followed) -> Cursor:
    return Cursor([match.record], 1, match.seat, by_name=False)


def _only_trying(asked: Asked, happened: str) -> Asked:
    """An earlier position is there to be read, though a move can be tried from it."""
    return asked._replace(
        sentence=f"{happened} Enter a move to try it from here.",
        actions=[action._replace(primary=False) for action in asked.actions],
        targets=(),
    )
