"""The board: it follows each input, and then says what is asked for next."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import ipywidgets

from rummylab.bots import Bot
from rummylab.cards import CARDS, Cards
from rummylab.engine import Move
from rummylab.errors import IllegalMove, RummyError
from rummylab.game import Game
from rummylab.melds.meld import Group
from rummylab.ui.board.advice import Adviser, Reason, can_be_played_out, is_to_choose
from rummylab.ui.board.editor import Editor
from rummylab.ui.board.felt import FeltShell, arranging_actions
from rummylab.ui.board.gestures import Question
from rummylab.ui.board.held_hand import HeldHand
from rummylab.ui.board.line import Line
from rummylab.ui.board.played import PlayedLine
from rummylab.ui.board.position_editor import PositionEditor
from rummylab.ui.board.prompts import Entry, Prompt, answers_to
from rummylab.ui.board.table_scene import deal_by_deal, recipe_words
from rummylab.ui.board.task import Task
from rummylab.ui.board.toolbar import Panel, Toolbar, title_html
from rummylab.ui.board.tree import Tree
from rummylab.ui.board.tree_scene import felt_scene, last_move_words, list_scene
from rummylab.ui.drawing.analyses import move_words
from rummylab.ui.drawing.views import result_html, view_html
from rummylab.ui.shell import LOCK, Action, Gesture, Notice, Scene, styled, switch


class Board(FeltShell):
    """A mode gives it a main line with `_plant`, and adds its own buttons and notices.

    Every input comes to an intent, which `_act_on` follows. Then the whole is drawn again.
    `_moment` counts the times that the choices have changed. A click carries the moment that it was
    made in, so that a late one can be ignored.
    """

    _has_pack = False  # from which to name cards, outside the editor too

    def __init__(self, four_colour: bool = False, *classes: str, pace: float = 0.7) -> None:
        super().__init__(four_colour, "rl-stage")
        self._pace, self._moment, self._standpoint = pace, 0, object()
        self._pressed_at: int | None = None  # the moment of the click that is on its way
        self._on_show = HeldHand()  # it lasts from move to move, so that its cards glide
        self._entry: Entry | None = None
        self._editor: Editor | None = None
        self._panel: Panel | None = None
        self._question: Question | None = None
        self._scoring = self._all_open = False
        self._refused = 0, ""  # how often typing has been refused, and the last of it
        self._tree = Tree(self._on_change)
        self._adviser = Adviser(self._tree, self._background)
        self._toolbar = Toolbar(self._controls, self._felt, self._adviser, *classes)
        self._lay_out(self._toolbar.frame)

    def lead(
        self, game: Game, bots: Mapping[int, Bot], guide: Task | None, groups: Sequence[Group] = ()
    ) -> None:
        """Put `game` on the board, with `bots` by seat and perhaps a task as a `guide`.

        The person's cards are laid out in `groups`, as far as they are held.
        """
        with self._changing():
            self._plant(PlayedLine(game, bots, guide))
            if groups:
                self.held.regroup(group.cards for group in groups)

    @property
    def held(self) -> HeldHand:
        """The cards on show, in their player's groups."""
        line = self._tree.playing
        return line.held_by(line.seat) if line and not line.reading else self._on_show

    def close(self) -> None:
        """Take the board off the screen, and stop its playouts. Its games can still be read."""
        with LOCK:
            self._tree.watch([])
            super().close()

    def _picture(self) -> str:
        tree = self._tree
        if result := tree.at_result and tree.played.result:
            return result_html(result, tree.record.players)
        return view_html(tree.view._replace(hand=Cards()) if tree.covered else tree.view)

    # The tree

    def _plant(self, main: Line) -> None:
        self._tree.plant(main)
        self._panel = self._editor = None

    def _on_change(self, line: Line) -> None:
        with LOCK:
            if not self._busy and line in self._tree.watched:  # then a cell made the change
                with self._changing():
                    line.catch_up()
                    self._tree.catch_up(line)

    def _play(self, move: Move | str) -> None:
        self._tree.play(move)

    def _next_hand(self) -> None:
        if line := self._tree.playing:
            line.unread = None
            self._tree.go(line.end)

    def _next_match(self) -> None:
        """For a mode whose main line can go on to another match."""

    def _edit_position(self) -> None:
        self._editor = PositionEditor(self._controls.section("editor"), self._tree)
        self._panel = self._question = None

    def _refresh(self) -> None:
        """Whatever was half entered, asked or advised lapses when the position on show changes."""
        tree = self._tree
        tree.watch([tree.main, *tree.tried])
        if (line := tree.playing) and not self._in_browser and not self._held_up():
            line.settle()  # no browser is there to pace the bots
            tree.go(line.end)
        standpoint = tree.line, tree.ply, tree.ply.hand and tree.seen, line and line.deciding
        if standpoint != self._standpoint:
            self._standpoint, self._moment = standpoint, self._moment + 1
            self._question = self._editor = self._entry = self._adviser.reason = None
            if tree.ply.hand:
                if self.held is self._on_show:
                    self._on_show.lay_out(tree.view)
                self._entry = self._new_entry()

    def _new_entry(self) -> Entry | None:
        tree, line = self._tree, self._tree.playing
        to_move = line.deciding if line else is_to_choose(tree.view) and not tree.covered
        return Entry(tree.view, self.held) if to_move else None

    def _held_up(self) -> bool:
        """Whether the bots must wait."""
        return bool(self._question or self._panel or self._editor)

    # Advice

    def _hint(self) -> None:
        self._question, self.held.selected = None, set()
        self._adviser.hint()

    def _choose(self, text: str) -> object:
        """A click on one of the analysis's moves gives its reason, and a second click plays it."""
        adviser, choice = self._adviser, self._adviser.choice
        if adviser.reason and str(adviser.reason.move) == text:
            return self._take_advice(adviser.reason)
        if choice:
            if choice.moves < self._tree.made:
                self._tree.go_to_move(choice.moves)
                self._refresh()
            self._question, self.held.selected = None, set()
            adviser.explain(choice.view, text)
        return None

    def _take_advice(self, reason: Reason) -> object:
        self._adviser.reason = None
        return self._entry.advised(reason.move) if self._entry else None

    # Input

    def _answer(self, work: Callable[[], object]) -> None:
        def follow_through() -> None:
            self._adviser.seeking = 0
            self._act_on(work())

        super()._answer(follow_through)
        self._pressed_at = None

    def _act_on(self, intent: object) -> None:
        """An intent is a question to ask first, a move, a position, or nothing."""
        if isinstance(intent, Question):
            self._question, self._moment = intent, self._moment + 1
        elif isinstance(intent, Move | str):
            self._play(intent)
        elif isinstance(intent, Game):
            self._tree.add_game(intent, intent.view().seat, "An edited position")
            self._adviser.analysing = True

    def _press(self, action: Action) -> object:
        if self._pressed_at not in (None, self._moment):
            return None
        self._question, self._moment = None, self._moment + 1
        return action.run()

    def _receive(self, gesture: Gesture) -> None:
        with LOCK:
            kind, moment = gesture.get("do"), gesture.get("moment")
            if kind in ("press", "key"):  # a button's click has no moment, so "press" comes first
                self._pressed_at = moment
            if kind != "press" and (kind != "tick" or moment == self._moment):
                super()._receive(gesture)

    def _obey(self, gesture: Gesture) -> object:
        kind, entry, tree = gesture["do"], self._editor or self._entry, self._tree
        if kind == "tick" and (line := tree.playing) and "wait" in self._scene:
            (line.tick if self._pace else line.settle)()
            tree.catch_up(line)
        elif kind == "go" and not tree.line.task:
            tree.go_to_move(gesture["move"])
        elif kind == "open":
            tree.open(tree.tried[gesture["line"]])
        elif kind == "choose":
            return self._choose(gesture["text"])
        elif kind == "type":
            self._type(gesture["text"])
        elif kind == "pick" and entry:
            self._cards_handled()
            return entry.pick(CARDS[gesture["n"]])
        elif kind == "aim" and gesture.get("moment") == self._moment:
            self._aim(gesture["target"], gesture.get("ids"))
        elif kind == "select" and self._editor:
            self._editor.take_out(gesture["ids"])
        elif kind == "key" and gesture["key"] == "escape":
            self.held.selected, self._adviser.reason, self._scoring = set(), None, False
        elif not self._editor and self._scene.get("live") and self.held.obey(gesture):
            self._cards_handled()
        return None

    def _cards_handled(self) -> None:
        """A question was about the cards as they lay, so it lapses when they change."""
        if self._question:
            self._question, self._moment = None, self._moment + 1

    def _aim(self, target: str, dragged: list[int] | None) -> None:
        entry, line = self._editor or self._entry, self._tree.playing
        if not entry and line and line.due and not line.unread:
            raise IllegalMove("Wait a moment: it is not your turn yet.")
        self._cards_handled()
        try:
            self._act_on(entry and entry.aim(target, dragged))
        finally:
            if dragged and not self._question:
                self.held.selected = set()

    def _type(self, text: str) -> None:
        entry, several = self._editor or self._entry, len(text.strip().splitlines()) > 1
        if not entry and self._tree.playing:
            raise IllegalMove("You have no move to make here.")
        self._cards_handled()
        try:
            self._act_on(entry.typed(text) if entry and not several else text)
        except RummyError:
            self._refused = self._refused[0] + 1, "" if several else text
            raise

    # Prompts

    def _prompt(self) -> Prompt:
        tree, line = self._tree, self._tree.playing
        usual = self._entry.prompt() if self._entry else None
        if line and line.task:
            onwards = [] if line.due else self._after_the_task(line)
            return line.task.prompt(usual) if usual else Prompt("", onwards)
        if not tree.live:
            return self._looking_back(usual)
        if usual:
            return usual.with_actions(*(line.buying_actions() if line else ()))
        return line.waiting() if line and not line.reading else self._after_the_hand()

    def _looking_back(self, usual: Prompt | None) -> Prompt:
        """An earlier position is there to be read, though a move can be tried from it."""
        sentence = last_move_words(self._tree, all_open=self._all_open)
        if not usual or not self._entry:
            return Prompt(sentence)
        if self._entry.begun:
            return usual
        actions = [action._replace(primary=False, key="") for action in usual.actions]
        return Prompt(f"{sentence} Make a move to try it from here.", actions, (), usual.pack)

    def _after_the_hand(self) -> Prompt:
        tree, review = self._tree, Action("review-hand", "Review", self._adviser.review_hand, "v")
        if not tree.record.standings.over:
            onward = Action("next", "Next hand", self._next_hand, "n", True)
        elif tree.line is not tree.main:
            return Prompt("This line ends here.", [review])
        elif deal_by_deal(tree.record.rules):
            onward = Action("next", "Next deal", self._next_match, "n", True)
        else:
            again = Action("again", "Play again", self._next_match, "n", True)
            return Prompt("The match is over.", [again, review])
        return Prompt("Look over the cards and the scores, then go on.", [onward, review])

    def _after_the_task(self, line: PlayedLine) -> list[Action]:
        play_on = Action("play-on", "Play on", partial(setattr, line, "task", None), "p", True)
        return [] if line.game.over else [play_on]

    def _with_advice(self, prompt: Prompt, reason: Reason) -> Prompt:
        """Enter plays the advice, unless cards have since been selected for another move."""
        advised = reason.is_hint or reason.move == reason.why.advised
        if green := advised and not self.held.selected:
            prompt = prompt._replace(actions=[a._replace(primary=False) for a in prompt.actions])
        label = "Play the hint" if reason.is_hint else "Play it"
        label = label if advised else move_words(reason.why.view, reason.move)
        actions = [Action("play-hint", label, partial(self._take_advice, reason), "y", green)]
        if can_be_played_out(reason.why.view) and not self._tree.at_result:
            typical = partial(self._adviser.show_typical_line, reason)
            actions.append(Action("typical", "Typical line", typical, "i"))
        return prompt.with_actions(*actions)

    # Buttons and fields

    def _panel_switch(self, name: str, make: Callable[[], Panel], key: str = "") -> Action:
        def toggle() -> None:
            self._panel, self._question = None if on else make(), None

        on = self._panel is not None and self._panel.name == name
        return Action(name, name.capitalize(), toggle, key, on=on)

    def _closing(self, label: str = "Close") -> Action:
        return Action("close", label, partial(setattr, self, "_panel", None), "escape")

    def _rules_panel(self) -> Panel:
        sheet = styled(ipywidgets.HTML(self._tree.record.rules._repr_html_()), "rl-rule-sheet")
        box = self._controls.section("panel").keep(sheet)
        return Panel("rules", box, lambda: Prompt("The rules of this game.", [self._closing()]))

    def _quick_actions(self) -> list[Action]:
        """The few buttons that stay in view on a phone."""
        if not (line := self._tree.playing) or line.task:
            return []
        return [
            Action("undo", "Undo", self._tree.undo, "u", enabled=line.moves_to_undo() > 0),
            Action("hint", "Hint", self._hint, "h", enabled=self._entry is not None),
        ]

    def _tool_actions(self) -> list[Action]:
        tree, adviser, actions = self._tree, self._adviser, []
        if not tree.line.task and not tree.covered:
            if not self._editor:
                actions += [
                    switch("review", "Review", adviser, "reviewing", "r"),
                    switch("analysis", "Analysis", adviser, "analysing", "a"),
                    switch("scores", "Scores", self, "_scoring", "e"),
                ]
            actions.append(Action("position", "Position", self._edit_position))
        return [*actions, self._panel_switch("rules", self._rules_panel, "?"), self._colours()]

    def _field_widgets(self) -> list[Any]:
        return self._toolbar.menus(editing=self._editor is not None)

    def _show_controls(self, prompt: Prompt) -> None:
        def handling(action: Action) -> None:
            action.run()
            self._cards_handled()

        tree, bar, at_the_table = self._tree, self._toolbar, not (self._panel or self._editor)
        line, arranging = tree.playing, []
        if at_the_table and line and not line.unread and not line.covered and self.held.rows:
            auto = partial(self.held.auto_arrange, tree.view)
            arranging = arranging_actions(self.held, tree.view.rules, auto)
        full = Action("full", "Full screen", lambda: None)  # only the browser can do it
        bar.actions.show(a._replace(run=partial(self._press, a)) for a in prompt.actions)
        bar.arranging.show(a._replace(run=partial(handling, a)) for a in arranging)
        bar.quick.show([*(self._quick_actions() if at_the_table else []), full])
        bar.steps.show(bar.stepping() if at_the_table else [])
        bar.tools.show(self._tool_actions())
        bar.title.value, bar.fields.children = self._title_html(), self._field_widgets()
        bar.aside.children = self._editor.form() if self._editor else []
        bar.cover.children = [self._panel.box] if self._panel else []

    # Drawing

    def _title_html(self) -> str:
        return title_html(self._tree.record.rules)

    def _standing_notices(self) -> Iterator[Notice]:
        tree = self._tree
        yield Notice(tree.line.trouble, "trouble")
        yield Notice(tree.line.name and f"{tree.line.name}.")  # a phone shows no list of moves
        if tree.line is tree.main and tree.ply.hand == 1 and not tree.has_moved:
            yield Notice(recipe_words(tree.record.rules))

    def _make_scene(self) -> Scene:
        adviser = self._adviser
        search = Notice(adviser.seek() if adviser.seeking and adviser.reviewing else "")
        self._refresh()
        tree, editor, question, line = self._tree, self._editor, self._question, self._tree.playing
        if question:
            prompt = answers_to(question)
        elif self._panel:
            prompt = self._panel.draw()
        elif editor:
            cancel = Action("cancel", "Cancel", partial(setattr, self, "_editor", None), "escape")
            prompt = editor.prompt().with_actions(cancel) if editor.may_be_left else editor.prompt()
        else:
            prompt = self._prompt()
            prompt = self._with_advice(prompt, adviser.reason) if adviser.reason else prompt
        scene = editor.scene() if editor else self._position_scene()
        notices = [search, *scene.get("notices", ())]
        notices += [] if self._panel else self._standing_notices()
        self._show_controls(prompt)
        if line and line.due and not line.reading and not self._held_up():
            scene["wait"] = round(1000 * self._pace * line.pause)
        if editor or self._has_pack:
            rules = editor.table.rules if editor else tree.view.rules
            scene["pack"] = prompt.pack.scene(rules) | {"refused": self._refused}
        return scene | {
            "prompt": prompt.sentence,
            "targets": list(prompt.targets),
            "notices": notices,
            "moment": self._moment,
            "asking": question is not None,
            "stepping": not line and not editor,  # so the arrows go through the moves
            "away": tree.line is not tree.main or not tree.live,
        }

    def _position_scene(self) -> Scene:
        """The felt, the list of moves and the advice."""
        tree, adviser, task = self._tree, self._adviser, self._tree.line.task
        scene = felt_scene(tree, self.held, all_open=self._all_open, with_sheet=self._scoring)
        face_up = not tree.covered and not tree.at_result
        scene["live"] = face_up and bool(tree.playing or self._entry)
        advising = not task and not tree.covered
        verdicts = adviser.verdicts() if advising and adviser.reviewing else None
        if advising and adviser.analysing:
            coming = self._entry.coming if self._entry and tree.live else None
            scene["analysis"] = adviser.analysis(coming)
        remark, marks = adviser.remark(verdicts)
        scene["notices"] = task.notices(refused=bool(self._notices)) if task else [remark]
        return scene | marks | {"list": list_scene(tree, verdicts, all_open=self._all_open)}
