"""The board that paints a table or a hand, and the base of the widgets that are built round one."""

from __future__ import annotations

import json
from abc import abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets

from rummylab.rules import Rules
from rummylab.rules.variants import RECIPES, VARIANTS, rules_of
from rummylab.ui.board.held_hand import HeldHand
from rummylab.ui.board.table_scene import house_words
from rummylab.ui.drawing.cards import text_html
from rummylab.ui.drawing.faces import sprite
from rummylab.ui.shell import (
    LOCK,
    Action,
    Gesture,
    Notice,
    Painter,
    Scene,
    Shell,
    script,
    style,
    styled,
)

_STATIC = Path(__file__).with_name("static")
SIDE_PANEL_STYLE = _STATIC / "side_panel.css"
_UNLISTED_KEYS = ("", "home", "end")


class Board(Painter):
    """Paints whichever parts a scene has.

    The parts are those of `table_scene`, or just its "hand", and: "result" (`result_scene`),
    "sheet" (`sheet_scene`), "prompt" (a sentence), "notices" ([{"text", "tone"}]), "keys"
    ([[key, label]]), "targets" (what to light up: "stock", "discards", "table", "meld:2"),
    "four_colour", "all_open", "wait" (send a "tick" after so many milliseconds) and "poll" (send a
    "poll" that often). Cards can be handled only if "live" is true. A gesture carries the "moment"
    of the scene that it was made on.
    """

    _esm = f"const SPRITE = {json.dumps(sprite())};\n{script(_STATIC / 'board.js')}"
    _css = style(*(_STATIC / f"{name}.css" for name in ("frame", "cards", "felt", "results")))


class BoardShell(Shell):
    """A widget with a board, whose keys press the buttons in its rows."""

    def __init__(self, four_colour: bool, *classes: str) -> None:
        super().__init__(*classes)
        self._board = self._controls.keep(Board(self._receive))
        self._four_colour = bool(four_colour)
        self._in_browser = False  # until the browser is heard from
        self._scene: Scene = {}
        self._heard: str | None = None  # the last gesture, so the browser knows what is answered

    @abstractmethod
    def _make_scene(self) -> Scene:
        """Bring the controls up to date, and give the board's scene."""

    @abstractmethod
    def _obey(self, gesture: Gesture) -> None:
        """Follow a gesture that is no button's key."""

    def _ignores(self, gesture: Gesture) -> bool:
        """Whether the gesture needs no answer, and so no new picture."""
        return gesture.get("do") == "hello"

    def _receive(self, gesture: Gesture) -> None:
        with LOCK:
            self._in_browser = True
            if not self._ignores(gesture):
                self._heard = gesture.get("stamp", self._heard)
                self._answer(partial(self._follow, gesture))

    def _follow(self, gesture: Gesture) -> None:
        for row in self._controls.rows if gesture["do"] == "key" else ():
            if action := row.action_for(gesture["key"]):
                action.run()
                return
        self._obey(gesture)

    def _draw(self) -> None:
        self._scene = self._scene | {"notices": []}  # in case the next line fails
        self._scene = self._make_scene()

    def _show_notices(self) -> None:
        actions = (action for row in self._controls.rows for action in row.actions.values())
        keys = [[a.key, a.label] for a in actions if a.enabled and a.key not in _UNLISTED_KEYS]
        self._board.show({
            "moment": 0,
            **self._scene,
            "notices": notice_scenes(self._notices) + self._scene.get("notices", []),
            "keys": keys,
            "four_colour": self._four_colour,
            "heard": self._heard,
        })  # fmt: skip

    def _colours(self) -> Action:
        def recolour() -> None:
            self._four_colour = not self._four_colour

        return Action("colours", f"{2 if self._four_colour else 4} colours", recolour, "f")

    def _field(self, widget: Any, name: str, on_change: Callable[[Any], object]) -> Any:
        return styled(self._controls.field(widget, on_change), "rl-field", f"rl-pick-{name}")


def notice_scenes(notices: Iterable[Notice]) -> list[Scene]:
    return [{"text": text, "tone": tone} for text, tone in notices if text]


def arranging_actions(held: HeldHand, rules: Rules, auto: Callable[[], object]) -> list[Action]:
    """The buttons that rearrange a hand."""
    return [
        Action(
            "group", "Group", partial(held.group_selected, rules), "g", enabled=bool(held.selected)
        ),
        Action("by-suit", "Sort by suit", partial(held.sort, rules, "suit"), "s"),
        Action("by-rank", "Sort by rank", partial(held.sort, rules, "rank"), "r"),
        Action("auto", "Auto-arrange", auto, "a"),
    ]


def title_html(rules: Rules, note: str = "") -> str:
    """The game's name, over its house rules and any `note` in small print."""
    small = f"{house_words(rules)} {note}".strip()
    return text_html(rules.title) + (small and f'<span class="rl-house">{text_html(small)}</span>')


def games_to_offer(chosen: Rules) -> list[tuple[str, Rules]]:
    """Each variant and recipe by its title, after the `chosen` rules if they are none of those."""
    games = {rules.title: rules for rules in map(rules_of, [*VARIANTS, *RECIPES])}
    own = f"{chosen.title} (house rules)" if chosen.title in games else chosen.title
    return list((games if chosen in games.values() else {own: chosen} | games).items())


def bar(*children: Any) -> Any:
    """A strip of controls, for above or below a board."""
    return styled(ipywidgets.HBox(children), "rl-bar")
