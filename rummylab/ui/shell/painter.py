"""A part of a widget that JavaScript paints, from a scene made in Python."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import anywidget
import ipywidgets
import traitlets

#: What to paint, and what the user did. Both travel as JSON.
Scene: TypeAlias = dict[str, Any]
Gesture: TypeAlias = dict[str, Any]

_IMPORT = re.compile(r'^import .* from "(.+)";$', re.MULTILINE)


def script(entry: Path) -> str:
    """anywidget loads one module, so the file `entry` is joined to all those that it imports."""
    modules: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in modules:
            source = path.read_text("utf-8")
            for name in _IMPORT.findall(source):
                add((path.parent / name).resolve())
            modules[path] = _IMPORT.sub("", source)

    add(entry)
    return "\n".join(modules.values())


def style(*sheets: Path) -> str:
    return "\n".join(sheet.read_text("utf-8") for sheet in sheets)


class Feed(ipywidgets.Widget):  # type: ignore[misc]
    """Carries a painter's scenes and gestures.

    anywidget gives its own widgets two seconds to load. On a busy machine one may miss them, and
    then never hears from Python again. A plain widget such as this has no time limit.
    """

    scene = traitlets.Dict().tag(sync=True)
    pulse = traitlets.Int().tag(sync=True)  # it answers a poll that finds no news


class Painter(anywidget.AnyWidget):
    """A subclass gives the `_esm`, which exports a `painter` (see painter.js), and the `_css`.

    Everything that changes later, a CSS class too, must travel in the feed.
    """

    feed_ref = traitlets.Unicode().tag(sync=True)

    def __init__(self, on_gesture: Callable[[Gesture], object], *classes: str) -> None:
        feed = Feed()
        super().__init__(feed_ref=f"anywidget:{feed.model_id}", _dom_classes=classes)
        self.feed = feed
        feed.on_msg(lambda _feed, gesture, _buffers: on_gesture(gesture))

    @property
    def scene(self) -> Scene:
        return self.feed.scene

    def show(self, scene: Scene) -> None:
        self.feed.scene = scene | {"revision": self.scene.get("revision", 0) + 1}
