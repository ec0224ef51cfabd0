"""The form that says which game is followed, between whom, and how it stood at the start."""

from __future__ import annotations

import re
from typing import Any

import ipywidgets

from rummylab.errors import RummyError
from rummylab.following import Followed
from rummylab.records.plain.heading import resized, start_of
from rummylab.ui.board.widget import games_to_offer
from rummylab.ui.shell import Controls, offer, styled


class SetUp:
    """Each field changes the `match` at once, and `draw` puts back any that it refused."""

    def __init__(self, controls: Controls, match: Followed) -> None:
        def field(widget: Any, name: str, on_change: Any) -> Any:
            return styled(controls.field(widget, on_change), "rl-field", f"rl-pick-{name}")

        def text(description: str, tooltip: str) -> Any:
            return ipywidgets.Text(
                description=description, tooltip=tooltip, continuous_update=False
            )

        self._match = match
        self._variant = field(ipywidgets.Dropdown(description="Game"), "variant", match.set_up)
        self._size = field(ipywidgets.Dropdown(description="Players"), "size", self._resize)
        names = text("Names", "In the order of play, with commas between")
        self._names = field(names, "names", self._rename)
        self._you = field(ipywidgets.Dropdown(description="You are"), "you", self._sit_at)
        self._step = field(ipywidgets.Dropdown(description="Step"), "step", self._start_at)
        totals = text("Scores", "Each player's total before the first hand that you enter")
        self._totals = field(totals, "totals", self._score)
        self._fields = styled(ipywidgets.HBox(), "rl-fields")
        self.box = controls.keep(styled(ipywidgets.VBox([self._fields]), "rl-panel"))

    def draw(self) -> None:
        match, rules = self._match, self._match.rules
        start = match.copy(0).record.standings
        offer(self._variant, games_to_offer(rules), rules)
        sizes = range(rules.deal.min_players, rules.deal.max_players + 1)
        offer(self._size, [(str(size), size) for size in sizes], len(match.players))
        self._names.value = ", ".join(match.players)
        offer(self._you, [(name, seat) for seat, name in enumerate(match.players)], match.seat)
        self._totals.value = ", ".join(map(str, start.totals))
        steps = range(1, max(len(rules.contracts), 1) + 1)
        offer(self._step, [(str(step), step) for step in steps], start.steps[match.seat])
        people, step = [self._names, self._you], [self._step] if rules.contracts else []
        self._fields.children = [self._variant, self._size, *people, *step, self._totals]

    def _resize(self, size: int) -> None:
        self._match.set_up(players=resized(start_of(self._match.record), self._match.rules, size))

    def _rename(self, text: str) -> None:
        self._match.set_up(players=[name.strip() for name in text.split(",") if name.strip()])

    def _sit_at(self, seat: int) -> None:
        match, names = self._match, self._match.players
        try:
            match.set_up(seat=seat)
        except RummyError:
            # Your own moves are already entered under another's name, so the names go round.
            turn = seat - match.seat
            match.set_up(players=names[turn:] + names[:turn], seat=match.seat)

    def _start_at(self, step: int) -> None:
        self._match.set_up(step=step)

    def _score(self, text: str) -> None:
        numbers = text.replace(",", " ").replace("\N{MINUS SIGN}", "-").split()
        count = len(self._match.players)
        if len(numbers) not in (0, count) or not all(
            re.fullmatch(r"-?\d{1,9}", n) for n in numbers
        ):
            raise RummyError(f"Give a whole number for each of the {count} players, not {text!r}.")
        self._match.set_up(totals=[int(number) for number in numbers])
