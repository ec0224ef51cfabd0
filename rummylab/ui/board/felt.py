"""The painter of a table or a hand, and the base of the widgets that are built round one."""

import json
from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from pathlib import Path

from rummylab.rules import Rules
from rummylab.rules.variants import RECIPES, VARIANTS, rules_of
from rummylab.ui.board.held_hand import HeldHand
from rummylab.ui.drawing.faces import sprite
from rummylab.ui.shell import (
    LOCK,
    Action,
    Background,
    Gesture,
    Painter,
    Scene,
    Shell,
    script,
    style,
    switch,
)

_STATIC = Path(__file__).with_name("static")
_SHEETS = ("frame", "fields", "cards", "felt", "results", "side", "pack", "fitted")
_UNLISTED_KEYS = ("", "home", "end")


class Felt(Painter):
    """Paints whichever parts a scene has.

    The parts are those of the `*_scene` files, and those that `Board._make_scene` adds. "targets"
    are what to light up, such as "stock" or "meld:2". "wait" asks for a "tick" after so many
    milliseconds, and "poll" for a "poll". Cards can be handled only if "live" is true.
    """

    _esm = f"const SPRITE = {json.dumps(sprite())};\n{script(_STATIC / 'board.js')}"
    _css = style(*(_STATIC / f"{name}.css" for name in _SHEETS))


class FeltShell(Shell):
    """A widget with a felt, whose keys press the buttons in its rows."""

    _poll = 150  # milliseconds between the browser's asking for news from the background

    def __init__(self, four_colour: bool, *classes: str) -> None:
        super().__init__(*classes)
        self._felt = self._controls.keep(Felt(self._receive, "rl-painted"))
        self._four_colour, self._background = bool(four_colour), Background()
        self._in_browser = False  # until the browser is heard from
        self._scene: Scene = {}
        self._heard: str | None = None  # the last gesture, so the browser knows what is answered

    @abstractmethod
    def _make_scene(self) -> Scene:
        """Bring the controls up to date, and give the board's scene."""

    @abstractmethod
    def _obey(self, gesture: Gesture) -> object:
        """Follow a gesture that is no button's key."""

    def close(self) -> None:
        """Take the widget off the screen, and stop its work. Its results can still be read."""
        with LOCK:
            self._background.want([])
            super().close()

    def _receive(self, gesture: Gesture) -> None:
        with LOCK:
            self._in_browser = True
            if gesture.get("do") not in ("hello", "poll"):
                self._heard = gesture.get("stamp", self._heard)
                self._answer(partial(self._follow, gesture))
            elif gesture["do"] == "poll" and not self._closed:
                self._background.start()
                if self._background.news:
                    self._paint()
                self._felt.feed.pulse += 1

    def _follow(self, gesture: Gesture) -> object:
        for row in self._controls.rows if gesture["do"] == "key" else ():
            if action := row.action_for(gesture["key"]):
                return action.run()
        return self._obey(gesture)

    def _draw(self) -> None:
        self._scene = self._scene | {"notices": []}  # in case the next line fails
        scene = self._make_scene()
        if failure := self._background.failure:
            scene["notices"] = [*scene.get("notices", ()), self._notice_of(failure)]
        self._scene = scene | {"poll": self._poll} if self._background.drawn() else scene

    def _show_notices(self) -> None:
        actions = [action for row in self._controls.rows for action in row.actions.values()]
        keys = {a.key: a.label for a in actions[::-1] if a.enabled and a.key not in _UNLISTED_KEYS}
        notices = [*self._notices, *self._scene.get("notices", [])]
        self._felt.show({
            "moment": 0,
            **self._scene,
            "notices": [notice._asdict() for notice in notices if notice.text],
            "keys": [list(pair) for pair in reversed(keys.items())],
            "four_colour": self._four_colour,
            "heard": self._heard,
            "answers": self._answers,
        })  # fmt: skip

    def _colours(self) -> Action:
        return switch("colours", "4 colours", self, "_four_colour", "f")


def arranging_actions(held: HeldHand, rules: Rules, auto: Callable[[], object]) -> list[Action]:
    """The buttons that rearrange a hand."""
    group = partial(held.group_selected, rules)
    return [
        Action("group", "Group", group, "g", enabled=bool(held.selected)),
        Action("by-suit", "Sort by suit", partial(held.sort, rules, "suit"), "s"),
        Action("by-rank", "Sort by rank", partial(held.sort, rules, "rank"), "r"),
        Action("auto", "Auto-arrange", auto, "a"),
    ]


def games_to_offer(chosen: Rules) -> list[tuple[str, Rules]]:
    """Each variant and recipe by its title, after the `chosen` rules if they are none of those."""
    games = {rules.title: rules for rules in map(rules_of, [*VARIANTS, *RECIPES])}
    own = f"{chosen.title} (house rules)" if chosen.title in games else chosen.title
    return list((games if chosen in games.values() else {own: chosen} | games).items())
