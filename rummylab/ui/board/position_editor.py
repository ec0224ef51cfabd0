"""The editor of any position in which you are to move."""

import re
from collections import defaultdict
from contextlib import suppress
from typing import Any

from rummylab.cards import labels
from rummylab.engine import Phase, View
from rummylab.engine.hidden.inference import known_cards
from rummylab.errors import CardError, RummyError
from rummylab.following import follow
from rummylab.game import Game, position
from rummylab.optimiser import arrange
from rummylab.ui.board.advice import is_to_choose
from rummylab.ui.board.editor import Editor, Slot
from rummylab.ui.board.hand_scene import fan_scene
from rummylab.ui.board.narration import doer
from rummylab.ui.board.prompts import Prompt
from rummylab.ui.board.table_form import TableForm
from rummylab.ui.board.tree import Tree
from rummylab.ui.shell import Action, Controls, Scene

#: The editor starts from the latest of these decisions.
_IN_A_TURN = ("offer", "buy", "draw", "play")


class PositionEditor(Editor):
    """It starts from the seat's latest turn on show in the `tree`, and gives a `Game`."""

    def __init__(self, controls: Controls, tree: Tree) -> None:
        record, seat = tree.record, tree.line.seat_at(tree.ply)
        super().__init__(follow(record.rules, players=record.players, seat=seat))
        self._form = TableForm(controls, self.table)
        turns = [("as the cards imply", -1), *((str(n), n) for n in range(41))]
        phases = [("as my cards imply", ""), ("draw", "draw"), ("discard", "play")]
        self._turns = controls.menu("turns", description="Turns each", options=turns)
        self._phase = controls.menu("phase", description="You are to", options=phases)
        self._line = controls.text("line", self.load, description="The position as a line of text")
        self._view: View | None = None  # of the line that was last loaded
        self._loaded: tuple[object, str] | None = None
        views = tree.seen.views[: tree.made + 1] if tree.ply.hand else []
        if own := [view for view in views if is_to_choose(view) and view.decision in _IN_A_TURN]:
            with suppress(RummyError):  # a few moments have no line, and then it starts empty
                self.load(own[-1].line)

    def load(self, line: str) -> None:
        view = position(line).view()
        if re.search(rf"; *{re.escape(view.players[view.seat])}: \d+ card", line):
            raise RummyError("That line does not give the cards of whoever is to move.")
        rules, seat, set_up = view.start.rules, view.seat, view.start.position
        step = list(view.steps) if rules.contracts else None
        self.table.set_up(rules, players=view.players, seat=seat, step=step, totals=view.totals)
        pile = view.discards if rules.draw.deep_draw else view.discards[-1:]
        self.cards = defaultdict(list, hand=list(view.hand), discards=list(pile))
        self._rank = view.rules.open_rank if set_up.wild_only else None
        self.cards["joker"] = [view.open_joker] if view.open_joker and self._rank is None else []
        picked = known_cards(view)
        picked[seat] = list(set_up.seen_in_hand(seat))
        for name, by_seat in (("picked", picked), ("threw", set_up.threw)):
            self.cards |= {f"{name}:{s}": list(cards) for s, cards in enumerate(by_seat)}
        for meld, owner in zip(view.melds, view.owners, strict=True):
            self.cards[f"melded:{owner}"] += meld
        melding = rules.finish.ending == "out"
        self._turns.value = min(set_up.turns[seat], 40) if set_up.turns else -1
        self._phase.value = ("play" if view.decision == "play" else "draw") if melding else ""
        self._chosen, self._view, self._loaded = None, view, (self._state, line)

    @property
    def _state(self) -> object:
        cards = {name: list(cards) for name, cards in self.cards.items() if cards}
        return cards, self.table.text, self._rank, self._turns.value, self._phase.value

    @property
    def slots(self) -> dict[str, Slot]:
        size, rules = self.table.hand_size, self._rules
        hand = Slot("Click your cards.", size, size + 1)
        if rules.finish.ending == "out":  # melds and buys change a hand's size
            hand = Slot(hand.ask, 1 if self.cards[f"melded:{self.table.seat}"] else size)
        pile = Slot("Click the discards, with the top one last.", 1)
        slots = {
            "hand": hand,
            "discards": pile if rules.draw.deep_draw else Slot("Click the top discard.", 1, 1),
        }
        for seat, name in enumerate(map(doer, self.table.players)):
            slots[f"picked:{seat}"] = Slot(f"Click the cards that {name} picked up and kept.")
            slots[f"threw:{seat}"] = Slot(f"Click the cards that {name} threw, oldest first.")
            if rules.finish.ending == "out":
                slots[f"melded:{seat}"] = Slot(f"Click the cards that {name} put on the table.")
        return slots | self._joker_slot()

    def game(self) -> Game:
        if self._loaded and self._loaded[0] == self._state:  # a line can say more than the slots
            return position(self._loaded[1])
        if lacking := self._lacking:
            raise RummyError(f"The position is not complete. {self.slots[lacking].ask}")
        table, cards, rules = self.table, self.cards, self._rules
        seats, standings = range(len(table.players)), table.record.standings
        view = self._view  # melds and buys have changed the sizes of the others' hands
        same = view and (view.start.rules, len(view.players)) == (rules, len(seats))
        melding = rules.finish.ending == "out"
        hands = view.counts if view and same and melding else [None] * len(seats)
        drawn: Phase = "play" if len(cards["hand"]) > table.hand_size else "draw"
        return position(
            rules,
            [cards["hand"] if seat == table.seat else hands[seat] for seat in seats],
            players=table.players,
            melds=[self._melds(seat) for seat in seats],
            discards=cards["discards"],
            wild=self._wild if "joker" in self.slots else None,
            step=list(standings.steps) if rules.contracts else None,
            turn=table.seat,
            phase=self._phase.value or drawn,
            totals=standings.totals,
            picked_up=[cards[f"picked:{seat}"] for seat in seats],
            threw=[cards[f"threw:{seat}"] for seat in seats],
            turns=None if self._turns.value < 0 else self._turns.value,
        )

    def _melds(self, seat: int) -> str:
        slot, view = f"melded:{seat}", self._view
        cards = self.cards[slot] if slot in self.slots else []
        owned = zip(view.melds, view.owners, strict=True) if view else ()
        laid = [meld for meld, owner in owned if owner == seat]
        if [card for meld in laid for card in meld] == cards:  # the wild cards stay where they lay
            return " / ".join(str(meld.group) for meld in laid)
        found = arrange(cards, self._rules)
        if found.leftover:
            raise CardError(f"{labels(found.leftover)} is on the table, but in no meld.")
        return " / ".join(str(meld.group) for meld in found.melds)

    def form(self) -> list[Any]:
        line = ""
        with suppress(RummyError):  # Analyse says what is lacking
            line = self.game().view().line
        self._line.value = line
        return [self._form.draw(self._turns, self._phase, self._line)]

    def prompt(self) -> Prompt:
        sentence = self.slots[self.slot].ask
        if not self._chosen and not self._lacking:
            sentence = "Click a place on the table to add cards there, or analyse the position."
        actions = [
            Action("analyse", "Analyse", self.game, "a", not self._lacking),
            Action("clear", "Clear", self.cards.clear, "c"),
        ]
        return self._asking(sentence, actions, "Or type cards, or paste a position")

    def _typed_words(self, text: str) -> None:
        self.load(text)

    def scene(self) -> Scene:
        table, words = self.table, {"picked": "picked up", "threw": "threw", "melded": "melded"}
        scene, seats = super().scene(), []
        for seat, name in enumerate(table.players):
            names = {f"{kind}:{seat}": label for kind, label in words.items()}
            slots = [
                {"target": each, "label": label, "cards": fan_scene(self.cards[each], self._rules)}
                for each, label in names.items()
                if each in self.slots
            ]
            seats.append({"seat": seat, "name": name, "total": table.totals[name], "slots": slots})
        return scene | {"others": seats}
