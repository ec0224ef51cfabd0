"""A move that was made: what came of it, and which cards went where."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

from rummylab.cards import Card, Cards
from rummylab.engine.moves import DRAW, Move
from rummylab.engine.position import UNSEEN

#: Where a card can lie. A number is that seat's hand, and "aside" holds a show's closed card.
Place: TypeAlias = int | Literal["stock", "discards", "table", "aside"]


class Transfer(NamedTuple):
    """Cards that went from one place to another, with UNSEEN for each that was not seen."""

    source: Place
    target: Place
    cards: tuple[Card, ...]


class Outcome(NamedTuple):
    """What everyone saw come of a move. `str` gives what a player would remark on, if anything."""

    exact_cut: bool | None = None  # None for any move but a cut
    lifted: int | None = None  # by a cut
    deadwood: int | None = None  # of a knock or its defence
    wrong_show: bool = False
    cards_left: int | None = None  # announced at one, and at none when a player floats
    stock_ran_out: bool = False
    restocked: tuple[Card, ...] = ()  # the discards that then became the stock, from the bottom
    shuffled: bool = False  # and whether they were shuffled
    upcard: Card | None = None  # turned from that new stock
    penalty_cards: int = 0  # drawn with a buy
    freed: Card | None = None  # the wild card that a swap brought
    receiver: int | None = None  # of a card that was given

    def __str__(self) -> str:
        if self.lifted is not None:
            return f"lifted {self.lifted}{', an exact cut' if self.exact_cut else ''}"
        if self.exact_cut is False:
            return "not exact"
        if self.deadwood is not None:
            return f"deadwood {self.deadwood}"
        if self.cards_left is not None:
            return "one card left" if self.cards_left else "floating"
        if self.restocked:
            return "discards shuffled" if self.shuffled else "discards turned over"
        if self.stock_ran_out:
            return "no stock left"
        return "wrong show" if self.wrong_show else ""


NOTHING_TO_TELL = Outcome()


class Event(NamedTuple):
    """A move that was made. In a view, the cards that the seat did not see are left out."""

    turn: int
    seat: int
    move: Move
    cards: tuple[Card, ...] = ()  # the cards that moved, such as the one drawn
    outcome: Outcome = NOTHING_TO_TELL
    luck: int | Cards | None = None  # the cut's size or the reshuffled stock; never in a view

    @property
    def transfers(self) -> list[Transfer]:
        """Which cards went where, in order. The answer to a knock or a show moves none."""
        _, seat, move, cards, outcome, _ = self
        match move.action:
            case "draw" | "buy":
                return self._from_stock()
            case "take" | "call" if cards:
                return [Transfer("discards", seat, cards)]
            case "discard":
                return [Transfer(seat, "discards", cards)]
            case "meld" | "lay" | "swap":
                freed = [Transfer("table", seat, (outcome.freed,))] if outcome.freed else []
                return [Transfer(seat, "table", cards), *freed]
            case "give" if outcome.receiver is not None:
                return [Transfer(seat, outcome.receiver, cards or (UNSEEN,))]
            case "knock":
                discard = [Transfer(seat, "discards", (move.card,))] if move.card else []
                return [*discard, Transfer(seat, "table", self.laid_out)]
            case "show":
                closed = (move.card or UNSEEN,)
                if outcome.wrong_show:
                    return [Transfer(seat, "discards", closed)]
                return [Transfer(seat, "table", self.laid_out), Transfer(seat, "aside", closed)]
        return []

    @property
    def laid_out(self) -> tuple[Card, ...]:
        """The cards in the move's groups."""
        return tuple(card for group in self.move.groups for card in group.cards)

    def _from_stock(self) -> list[Transfer]:
        _, seat, move, cards, outcome, _ = self
        transfers = []
        if outcome.restocked:
            transfers.append(Transfer("discards", "stock", outcome.restocked))
        elif outcome.stock_ran_out:
            return []
        if outcome.upcard:
            transfers.append(Transfer("stock", "discards", (outcome.upcard,)))
        if move.action == "draw":
            return [*transfers, Transfer("stock", seat, cards or (UNSEEN,))]
        penalty = cards[1:] or (UNSEEN,) * outcome.penalty_cards
        return [*transfers, Transfer("stock", seat, penalty), Transfer("discards", seat, cards[:1])]


def as_others_see(event: Event) -> Event:
    """The event without the cards that only its player saw."""
    turn, seat, move, cards, outcome, _ = event
    action = move.action
    if action == "draw":
        return Event(turn, seat, DRAW, (), outcome)
    if action in ("give", "arrange"):
        return Event(turn, seat, Move(action), (), outcome)
    if action == "buy":
        return Event(turn, seat, move, cards[:1], outcome)
    if action == "show":
        # A wrong show's closed card is discarded; a valid show's stays face down.
        move = Move("show", move.card) if outcome.wrong_show else Move("show", None, move.groups)
        return Event(turn, seat, move, move.cards, outcome)
    return event
