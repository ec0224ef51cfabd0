"""Setting cards out by clicking: the base of the deal's editor and the position's."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from rummylab.cards import Card, rank_label, read_rank
from rummylab.errors import CardError
from rummylab.following import Followed
from rummylab.rules import Rules
from rummylab.ui.board.hand_scene import fan_scene
from rummylab.ui.board.held_hand import sorted_cards
from rummylab.ui.board.prompts import Pack, Prompt, cards_in
from rummylab.ui.board.table_scene import aim_words, open_joker_scene
from rummylab.ui.shell import Action, Scene

_ANY_NUMBER = 99


class Slot(NamedTuple):
    """A place for cards. Its name is that of its target on the felt."""

    ask: str
    least: int = 0
    most: int = _ANY_NUMBER


class Editor(ABC):
    """A click in the pack adds its card to the slot that was chosen, or else to the next in need.

    `table` says which game it is, between whom, and at what score.
    """

    may_be_left = True

    def __init__(self, table: Followed) -> None:
        self.table = table
        self.cards: defaultdict[str, list[Card]] = defaultdict(list)  # by slot
        self._chosen: str | None = None
        self._rank: int | None = None  # of an open joker whose suit was not given

    @property
    @abstractmethod
    def slots(self) -> dict[str, Slot]: ...

    @abstractmethod
    def prompt(self) -> Prompt: ...

    @abstractmethod
    def form(self) -> list[Any]:
        """The fields to show beside the felt, if any."""

    @abstractmethod
    def _typed_words(self, text: str) -> object:
        """Follow text that is no list of cards."""

    @property
    def _rules(self) -> Rules:
        return self.table.rules

    @property
    def _wild(self) -> Card | str | None:
        rank = None if self._rank is None else rank_label(self._rank)
        return next(iter(self.cards["joker"]), rank)

    def _joker_slot(self) -> dict[str, Slot]:
        slot = Slot("Click the open joker, or type its rank.", int(self._rank is None), 1)
        return {"joker": slot} if self._rules.deal.open_joker else {}

    @property
    def _lacking(self) -> str | None:
        return next((n for n, s in self.slots.items() if len(self.cards[n]) < s.least), None)

    @property
    def slot(self) -> str:
        return self._chosen if self._chosen in self.slots else self._lacking or "hand"

    def _left(self, slot: str) -> Counter[Card]:
        """The cards that could still go there. A card that was thrown may be anywhere by now."""
        own = f"picked:{self.table.seat}"
        if slot == own or slot.startswith("threw"):
            pool = self.cards["hand"] if slot == own else self.table.unseen
            return Counter(pool) - Counter(self.cards[slot])
        places = (n for n in self.slots if n != own and not n.startswith("threw"))
        return Counter(self.table.unseen) - Counter(c for n in places for c in self.cards[n])

    def _fit_to_the_rules(self) -> None:
        """Another game may have a smaller hand or pack."""
        pack = set(self.table.unseen)
        for name, slot in self.slots.items():
            self.cards[name] = [card for card in self.cards[name] if card in pack][: slot.most]

    def pick(self, card: Card) -> None:
        slot = self.slot
        full = len(self.cards[slot]) >= self.slots[slot].most
        holder = next((n for n in (slot, *self.slots) if card in self.cards[n]), None)
        if holder and (not self._left(slot)[card] or (full and self.slots[slot].most > 1)):
            self.cards[holder].remove(card)
        else:
            self._add(card)

    def _add(self, card: Card) -> None:
        slot = self.slot
        cards, most = self.cards[slot], self.slots[slot].most
        if not self._left(slot)[card]:
            raise CardError(f"There is no {card.label} left to put there.")
        if len(cards) >= most != 1:
            raise CardError(f"There is no room for {card.subject}. Click a card to take it back.")
        self.cards[slot] = [*cards, card][-most:]
        if len(self.cards[slot]) == most:
            self._chosen = None

    def typed(self, text: str) -> object:
        if cards := cards_in(text):
            before = {name: list(each) for name, each in self.cards.items()}
            try:
                for card in cards:
                    self._add(card)
            except CardError:
                self.cards = defaultdict(list, before)
                raise
        elif self.slot == "joker" and len(text.strip()) <= 2:
            self._rank, self._chosen = read_rank(text.strip()), None
        else:
            return self._typed_words(text)
        return None

    def aim(self, target: str, dragged: list[int] | None) -> None:
        """A click on a slot chooses it, and on a slot for one card it takes that card back."""
        name = "discards" if target.startswith("discards") else target
        if name in self.slots:
            self._chosen = name
            if self.slots[name].most == 1:
                self.cards[name], self._rank = [], None if name == "joker" else self._rank

    def take_out(self, ids: list[int]) -> None:
        """Follow a click on a card of the hand, whose id is its place there."""
        hand, self._chosen = sorted_cards(self.cards["hand"], self._rules), None
        if len(ids) == 1 and ids[0] < len(hand):
            self.cards["hand"].remove(hand[ids[0]])

    def _asking(self, sentence: str, actions: list[Action], example: str) -> Prompt:
        slot = self.slot
        filled = next((name for name in (slot, *reversed(self.slots)) if self.cards[name]), None)
        if filled:
            actions = [*actions, Action("unpick", "Take back", self.cards[filled].pop, "z")]
        shown = [slot] if ":" in slot else dict.fromkeys([slot, "hand", "discards", "joker"])
        picked = [card for name in shown for card in self.cards[name]]
        pack = Pack(self._left(slot), picked, several=True, example=example)
        return Prompt(sentence, actions, ["discards:1" if slot == "discards" else slot], pack)

    def scene(self) -> Scene:
        self._fit_to_the_rules()
        rules, table, cards = self._rules, self.table, self.cards
        step, size = table.record.standings.steps[table.seat], table.hand_size
        aim = rules.contracts[step - 1].label.capitalize() if rules.contracts else aim_words(rules)
        hand = fan_scene(sorted_cards(cards["hand"], rules), rules)
        group = {
            "cards": [card | {"id": n} for n, card in enumerate(hand)],
            "caption": f"{len(hand)} of {size}" if len(hand) <= size else f"{len(hand)} cards",
            "tone": "good" if len(hand) >= size else "waiting",
        }
        joker = open_joker_scene(next(iter(cards["joker"]), None), self._rank)
        return {
            "facts": {"heading": rules.title, "aim": aim, "lines": []},
            "piles": {
                "discards": fan_scene(cards["discards"], rules),
                "joker": joker or ({} if rules.deal.open_joker else None),
            },
            "hand": {"groups": [group]} if hand else {"spaces": size},
            "live": True,
        }
