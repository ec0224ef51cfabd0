"""A report card whose habits open their examples on the board, and their own drills."""

from collections.abc import Callable
from functools import partial

import ipywidgets

from rummylab.analysis.report.card import Report
from rummylab.ui.drawing.cards import text_html
from rummylab.ui.drawing.report_page import report_parts
from rummylab.ui.drill.widget import drill
from rummylab.ui.replay import replay
from rummylab.ui.shell import Shell


class ReportCard(Shell):
    def __init__(self, card: Report) -> None:
        super().__init__()
        self._card, self._board = card, dict[str, Shell]()  # the open one, by its habit
        self._message = self._controls.keep(ipywidgets.HTML())
        self._parts = [(habit, self._block(habit, html)) for habit, html in report_parts(card)]
        self._paint()

    def _block(self, habit: str, html: str) -> list[ipywidgets.Widget]:
        card, page = self._card, self._controls.keep(ipywidgets.HTML(html))
        if not habit:
            return [page]
        rows = card.examples[card.examples["habit"].isin([habit])].itertuples()
        log, player = card._log, card._player  # noqa: SLF001
        ways = {f"Open example {n}": partial(replay, log, at=row) for n, row in enumerate(rows, 1)}
        drilling = partial(drill, log, player, kind=habit)
        buttons = [
            self._controls.button(partial(self._open, habit, make), description=label)
            for label, make in (ways | {"Drill it": drilling}).items()
        ]
        return [page, self._controls.keep(ipywidgets.HBox(buttons, layout={"flex_flow": "wrap"}))]

    def _open(self, habit: str, make: Callable[[], Shell]) -> None:
        board = make()
        for earlier in self._board.values():
            earlier.close()
        self._board = {habit: board}

    def _draw(self) -> None:
        parts = []
        for habit, block in self._parts:
            parts += [*block, self._board[habit].widget] if habit in self._board else block
        self._lay_out(self._message, *parts)

    def _show_notices(self) -> None:
        self._message.value = "<br>".join(text_html(notice.text) for notice in self._notices)

    def _still(self) -> str:
        return "".join(part[0].value for _, part in self._parts)

    def __repr__(self) -> str:
        return repr(self._card)
