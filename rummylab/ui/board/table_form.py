"""The form that says which game is followed or set up, between whom, and at what score."""

import re
from typing import Any

import ipywidgets

from rummylab.errors import RummyError
from rummylab.following import Followed
from rummylab.records.plain.heading import resized, start_of
from rummylab.ui.board.felt import games_to_offer
from rummylab.ui.shell import Controls, offer, styled


class TableForm:
    """Each field changes the `table` at once."""

    def __init__(self, controls: Controls, table: Followed) -> None:
        self._table, menu, text = table, controls.menu, controls.text
        self.box = controls.keep(styled(ipywidgets.Box(), "rl-form"))
        self._game = menu("variant", table.set_up, description="Game")
        self._size = menu("size", self._resize, description="Players")
        self._names = text("names", self._rename, description="Names, in order")
        self._you = menu("you", self._sit_at, description="You are")
        self._step = menu("step", lambda step: table.set_up(step=step), description="Step")
        self._totals = text("totals", self._score, description="Scores so far")

    def draw(self, *more: Any) -> Any:
        """Put back any field that was refused, and give the form, with `more` fields."""
        table, rules = self._table, self._table.rules
        start = table.copy(0).record.standings
        offer(self._game, games_to_offer(rules), rules)
        sizes = range(rules.deal.min_players, rules.deal.max_players + 1)
        offer(self._size, [(str(size), size) for size in sizes], len(table.players))
        offer(self._you, [(name, seat) for seat, name in enumerate(table.players)], table.seat)
        steps = range(1, max(len(rules.contracts), 1) + 1)
        offer(self._step, [(str(step), step) for step in steps], start.steps[table.seat])
        self._names.value = ", ".join(table.players)
        self._totals.value = ", ".join(map(str, start.totals))
        fields = [self._game, self._size, self._names, self._you, self._totals]
        self.box.children = [*fields, *([self._step] if rules.contracts else []), *more]
        return self.box

    def _resize(self, size: int) -> None:
        self._table.set_up(players=resized(start_of(self._table.record), self._table.rules, size))

    def _rename(self, text: str) -> None:
        self._table.set_up(players=[name.strip() for name in text.split(",") if name.strip()])

    def _sit_at(self, seat: int) -> None:
        table, names = self._table, self._table.players
        try:
            table.set_up(seat=seat)
        except RummyError:
            # Your own moves are already entered under another's name, so the names go round.
            turn = seat - table.seat
            table.set_up(players=names[turn:] + names[:turn], seat=table.seat)

    def _score(self, text: str) -> None:
        numbers = text.replace(",", " ").replace("\N{MINUS SIGN}", "-").split()
        count, whole = len(self._table.players), re.compile(r"-?\d{1,9}")
        if len(numbers) not in (0, count) or not all(map(whole.fullmatch, numbers)):
            raise RummyError(f"Give a whole number for each of the {count} players, not {text!r}.")
        self._table.set_up(totals=[int(number) for number in numbers])
