"""The panel and its graph. They ask for news themselves, so the board is not drawn again."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rummylab.ui.analysis_panel import scenes
from rummylab.ui.analysis_panel.jobs import Jobs, Subject
from rummylab.ui.board.widget import SIDE_PANEL_STYLE
from rummylab.ui.drawing.analyses import points_words
from rummylab.ui.shell import (
    LOCK,
    Background,
    Controls,
    Gesture,
    Job,
    Painter,
    Scene,
    script,
    style,
)

#: Milliseconds between the browser's asking for news.
_POLL = 150


class Figures(Painter):
    _esm = script(Path(__file__).with_name("figures.js"))
    _css = style(SIDE_PANEL_STYLE, Path(__file__).with_name("panel.css"))


class Graph(Painter):
    _esm = script(Path(__file__).with_name("graph.js"))


class AnalysisPanel:
    """Lay out `figures` and `graph`, and call `show` at every drawing.

    A click on the graph is passed to `on_gesture` as {"do": "go", "move"}, and a click on a move as
    {"do": "try", "move": how many were made before it, "text"}. Nothing is worked out until a
    browser asks.
    """

    def __init__(self, controls: Controls, on_gesture: Callable[[Gesture], object]) -> None:
        self._on_gesture, self._background = on_gesture, Background()
        self._subject: Subject | None = None
        self._jobs = Jobs([], [], [], {})
        self._marks: Mapping[int, str] = {}
        self._options: Scene = {}
        self._in_browser = False
        self.figures = controls.keep(Figures(self._receive, "rl-figures"))
        self.graph = controls.keep(Graph(self._receive, "rl-graph"))

    def show(
        self, subject: Subject | None, marks: Mapping[int, str], *, four_colour: bool, tries: str
    ) -> None:
        """With no `subject` it hides, and stops. `tries` says what a click on a move does."""
        self._subject, self._marks = subject, marks
        self._options = {"four_colour": four_colour, "tries": tries}
        self._jobs = Jobs.of(subject) if subject else Jobs([], [], [], {})
        self._background.want(self._jobs.in_order)
        self._draw()

    def stop(self) -> None:
        self._subject = None
        self._background.want([])

    def _receive(self, gesture: Gesture) -> None:
        with LOCK:
            self._in_browser = True
            if gesture.get("do") != "poll":
                self._on_gesture(gesture)
            elif self._subject:
                self._draw()

    def _draw(self) -> None:
        subject = self._subject
        if not subject:
            self.figures.show({"off": True})
            self.graph.show({"off": True})
            return
        scene = self._options | self._status()
        with self.figures.feed.hold_sync():
            self.figures.feed.backdrop = self._figures_scene(subject)
            self.figures.show(scene)
        course = {moves: self._finest(stages) for moves, stages in self._jobs.course.items()}
        if subject.moves in course:  # so that the graph has the figure that heads the panel
            course[subject.moves] = self._standing(subject) or course[subject.moves]
        graph = scenes.graph_scene(subject, {m: f for m, f in course.items() if f}, self._marks)
        if self.graph.scene | {"revision": 0} != graph | {"revision": 0}:
            self.graph.show(graph)

    def _status(self) -> Scene:
        """Set the work going, if it can go, and say how it stands."""
        background, jobs = self._background, self._jobs.in_order
        if not background.waiting:
            failures = (background.answers.get(job) for job in jobs)
            error = next((each for each in failures if isinstance(each, Exception)), None)
            return {"trouble": f"The analysis failed. {error!r}"} if error else {}
        if self._in_browser:
            background.start()
        return {"poll": _POLL, "done": 1 - background.waiting / len(jobs)}

    def _finest(self, stages: Sequence[Job]) -> Any:
        answers = (self._background.answers.get(job) for job in reversed(stages))
        return next((a for a in answers if a is not None and not isinstance(a, Exception)), None)

    def _standing(self, subject: Subject) -> Any:
        """The value of the position on show. Between hands, it is that of the best move."""
        if subject.view and subject.view.decision == "rejoin":
            weighed = self._finest(self._jobs.moves)
            return weighed[0][0] if weighed else None
        return self._finest(self._jobs.standing)

    def _figures_scene(self, subject: Subject) -> Scene:
        view, choice, jobs = subject.view, subject.choice, self._jobs
        scene: Scene = {"over": view is None}
        weighed, standing = self._finest(jobs.moves), self._standing(subject)
        if choice:
            other = "Last choice" if choice.moves < subject.moves else "If they pass"
            scene |= {"title": "Choices" if choice.view is view else other, "at": choice.moves}
            scene["moves"] = scenes.moves_scene(choice, *weighed) if weighed else None
        if view:
            scene["name"] = view.players[view.seat]
            scene["standing"] = scenes.standing_scene(standing, view) if standing else None
            held = self._finest(jobs.holdings)
            scene["holdings"] = scenes.holdings_scene(view, held) if held else None
        elif subject.result is not None:
            scene["standing"] = {"value": points_words(subject.result, "+"), "gauges": []}
        return scene
