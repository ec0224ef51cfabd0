"""What the replay and the analysis board share: the list of moves, the review and the analysis."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets

from rummylab.analysis.review.verdicts import FAULTS
from rummylab.ui.analysis_panel.jobs import Subject
from rummylab.ui.analysis_panel.panel import AnalysisPanel
from rummylab.ui.board.held_hand import HeldHand
from rummylab.ui.board.widget import SIDE_PANEL_STYLE, BoardShell, notice_scenes
from rummylab.ui.replay.cursor import Cursor
from rummylab.ui.replay.scenes import move_list, subject_of
from rummylab.ui.shell import (
    LOCK,
    Action,
    Background,
    Gesture,
    Notice,
    Painter,
    Scene,
    script,
    style,
    styled,
)

#: Milliseconds between the browser's asking for verdicts.
_POLL = 120


class MoveList(Painter):
    """The moves are its backdrop, so that a step does not send the whole list again."""

    _esm = script(Path(__file__).with_name("panel.js"))
    _css = style(SIDE_PANEL_STYLE, Path(__file__).with_name("panel.css"))


class _Search(NamedTuple):
    """A look for the next fault, or the one before. It ends if the viewer leaves its `start`."""

    by: int
    start: object


class Viewer(BoardShell):
    """A board that steps through a log. Verdicts are reached in the background, one by one."""

    def __init__(self, cursor: Cursor, four_colour: bool, *, analysis: bool) -> None:
        super().__init__(four_colour)
        self._cursor, self._held, self._analysing = cursor, HeldHand(), analysis
        self._listed: object = None  # what the list of moves was made for
        self._search: _Search | None = None
        self._on_show: list[Notice] = []  # a poll leaves them there
        self._judging = Background()
        self._list = MoveList(self._receive, "rl-move-list")
        self._panel = AnalysisPanel(self._controls, self._receive)

    @abstractmethod
    def _try_move(self, moves: int, text: str) -> None:
        """Play a move from the analysis, after so many moves of this hand."""

    def close(self) -> None:
        """Take the widget off the screen, and stop its playouts."""
        with LOCK:
            self._judging.want([])
            self._panel.stop()
            super().close()

    def _stage(self, cards: Sequence[Any], over_the_list: Sequence[Any]) -> Any:
        columns = [*cards, self._panel.graph], [self._panel.figures, *over_the_list, self._list]
        boxes = [styled(ipywidgets.VBox(parts), "rl-column") for parts in columns]
        return styled(ipywidgets.Box(boxes), "rl-stage")

    # Input

    def _ignores(self, gesture: Gesture) -> bool:
        if gesture.get("do") == "poll":
            return self._judging.at_work and not self._judging.news
        return super()._ignores(gesture)

    def _obey(self, gesture: Gesture) -> None:
        if gesture["do"] == "go":
            self._cursor.go(move=gesture["move"])
        elif gesture["do"] == "try":
            self._try_move(gesture["move"], gesture["text"])
        elif gesture["do"] == "poll":
            self._notices += self._on_show

    def _switches(self) -> list[Action]:
        cursor = self._cursor

        def review() -> None:
            cursor.reviewing = not cursor.reviewing

        def analyse() -> None:
            self._analysing = not self._analysing

        return [
            Action("review", "Hide review" if cursor.reviewing else "Review", review, "r"),
            Action("analysis", "Hide analysis" if self._analysing else "Analysis", analyse, "a"),
        ]

    def _step_actions(self) -> list[Action]:
        cursor = self._cursor
        after, before = cursor.move > 0, cursor.move < cursor.last
        earlier, later = cursor.hand > 1, cursor.hand < len(cursor.record.hands)
        return [
            Action("start", "Start", cursor.go, "home", enabled=after),
            Action("back", "← Back", partial(cursor.step, -1), "←", enabled=after or earlier),
            Action("next", "Next →", partial(cursor.step, 1), "→", True, before or later),
            Action("end", "End", partial(cursor.go, move=cursor.last), "end", enabled=before),
        ]

    def _fault_actions(self) -> list[Action]:
        def look(by: int) -> None:
            self._search = _Search(by, self._standpoint)

        faults = [
            Action("last-fault", "← Previous fault", partial(look, -1), "b"),
            Action("next-fault", "Next fault →", partial(look, 1), "n"),
        ]
        return faults if self._cursor.reviewing else []

    # The review

    @property
    def _standpoint(self) -> object:
        cursor = self._cursor
        return cursor, cursor.match, cursor.hand, cursor.move, cursor.seat, cursor.reviewing

    def _review_on(self, *, paused: bool = False) -> Scene:
        """Take in the verdicts that have come, and ask for the rest. Gives the scene's share."""
        cursor, sought = self._cursor, None if paused else self._search_on()
        places = [] if paused else [(cursor.hand, move) for move in cursor.waiting]
        places = [place for place in places if not self._judged(*place)]
        places = [*([sought] if sought else []), *places] if cursor.reviewing else []
        self._search = self._search if sought else None
        self._judging.want(cursor.review(hand).job(move) for hand, move in places)
        self._on_show = list(self._notices)
        if not places:
            return {"notices": []}
        if self._in_browser:
            self._judging.start()
        words = ""
        if sought:
            words = "Looking for a fault: hand {}, move {}…".format(*sought)
        elif places[0] == (cursor.hand, cursor.move):
            words = "Playing this move out…"
        return {"poll": _POLL, "notices": notice_scenes([Notice(words)])}

    def _search_on(self) -> tuple[int, int] | None:
        """Go to the fault that is sought, or else give the place whose verdict is lacking."""
        cursor, search = self._cursor, self._search
        while search and search.start == self._standpoint:
            place = cursor.possible_fault(search.by)
            if not place:
                which = "later" if search.by > 0 else "earlier"
                self._say(f"The review finds no {which} fault in this match.")
                break
            if place[1] in cursor.review(place[0]).judgements:
                cursor.hand, cursor.move = place
            elif not self._judged(*place):
                return place
        return None

    def _judged(self, hand: int, move: int) -> bool:
        review = self._cursor.review(hand)
        found = self._judging.answers.get(review.job(move))
        if isinstance(found, Exception):
            del self._judging.answers[review.job(move)]
            self._cursor.reviewing = False  # or every poll would fail in the same way
            self._notices.append(self._notice_of(found))
        elif found:
            review.judgements[move] = found
        return move in review.judgements

    # Output

    def _subject(self) -> Subject:
        return subject_of(self._cursor)

    def _show_side(self, *, away: bool = False, tries: str) -> None:
        """Draw the list and the analysis. `tries` says what a click on a move there does."""
        cursor, four = self._cursor, self._four_colour
        listed = (cursor, cursor.match, cursor.hand, cursor.seat, cursor.open, cursor.stops)
        reviewed = (len(cursor.judgements), cursor.reviewing)
        with self._list.feed.hold_sync():
            if (listed, reviewed) != self._listed:
                self._list.feed.backdrop, self._listed = move_list(cursor), (listed, reviewed)
            self._list.show({"move": cursor.move, "away": away, "four_colour": four})
        marks = {n: each.verdict for n, each in cursor.judgements.items() if each.verdict in FAULTS}
        subject = self._subject() if self._analysing and not away else None
        self._panel.show(subject, marks, four_colour=four, tries=tries)
