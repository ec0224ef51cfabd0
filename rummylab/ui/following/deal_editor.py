"""The editor in which the cards of a followed deal are clicked."""

from functools import partial
from typing import Any

from rummylab.engine import Position
from rummylab.following import Followed
from rummylab.ui.board.editor import Editor, Slot
from rummylab.ui.board.prompts import Prompt
from rummylab.ui.board.table_form import TableForm
from rummylab.ui.shell import Action, Controls


class DealEditor(Editor):
    """The deal that follows the `table`'s match so far. It starts as the deal that `was` entered.

    With `controls` it is a match's first deal, beside a form that sets the match up.
    """

    def __init__(
        self, table: Followed, controls: Controls | None = None, was: Position | None = None
    ) -> None:
        super().__init__(table)
        self._form = TableForm(controls, table) if controls else None
        self._first, self.may_be_left = was.mover if was else None, not controls
        if was:
            self.cards["hand"] = list(was.hands[table.seat])
            self.cards["discards"] = [was.upcard] if was.upcard else []
            if was.open_joker and was.wild_only:
                self._rank = was.open_joker.rank
            elif was.open_joker:
                self.cards["joker"] = [was.open_joker]

    @property
    def slots(self) -> dict[str, Slot]:
        size, extra = self.table.hand_size, self._rules.deal.extra_card
        more = ", and the extra one if you play first" if extra else ""
        ask = f"Click the {size} cards that you were dealt{more}."
        hand = {"hand": Slot(ask, size, size + extra)}
        if not extra:
            upcard = Slot("Click the upcard: the card that began the discards.", 1, 1)
            return hand | {"discards": upcard} | self._joker_slot()
        # The hand comes last, since there is no telling when it is complete.
        knock = {"discards": Slot("Click the knock card.", 1, 1)}
        return (knock if self._rules.turns_knock_card else {}) | self._joker_slot() | hand

    def form(self) -> list[Any]:
        return [self._form.draw()] if self._form else []

    def prompt(self) -> Prompt:
        if self._lacking:
            return self._asking(self.slots[self.slot].ask, [], "Or type cards, or paste lines")
        table, playing = self.table, self.table.record.standings.playing
        first = table.next_first if self._first is None else self._first
        actions = [
            Action(f"first-{s}", name, partial(self._line, s), str(s + 1), s == first)
            for s, name in enumerate(table.players)
            if playing[s]
        ]
        extra = " If you do, click your extra card too." if self._rules.deal.extra_card else ""
        sentence = f"Who plays first?{extra} To change a card, click it on the table."
        return self._asking(sentence, actions, "Or type a name")._replace(actions=actions)

    def _typed_words(self, text: str) -> object:
        names, name = [each.casefold() for each in self.table.players], text.strip().casefold()
        return self._line(names.index(name)) if name in names and not self._lacking else text

    def _line(self, first: int) -> str:
        dealt = self.table.copy()
        upcard = self.cards["discards"] if "discards" in self.slots else []
        wild = self._wild if "joker" in self.slots else None
        dealt.deal(self.cards["hand"], *upcard, wild=wild, first=first)
        return dealt.lines[-1]
