"""A move as advice, in the same words for the coach, the board and the tables."""

import re

from rummylab.cards import labels
from rummylab.engine import Move, View

#: Each move as an order, and as the subject of a sentence.
_MOVES = {
    "cut": ("aim for {number} cards", "that aim"),
    "draw": ("draw from the stock", "drawing"),
    "take": ("take {cards}", "taking {cards}"),
    "take deep": ("take the discards down to {cards}", "taking down to {cards}"),
    "buy": ("buy {cards}", "buying"),
    "drop": ("drop", "dropping"),
    "meld": ("meld {cards}", "melding {cards}"),
    "go down": ("go down with {cards}", "going down now"),
    "lay": ("lay off {cards}", "laying off {cards}"),
    "swap": ("swap {cards} for a wild card", "swapping in {cards}"),
    "discard": ("discard {cards}", "discarding {cards}"),
    "call": ("call rummy", "calling"),
    "give": ("give {cards}", "giving {cards}"),
    "knock": ("knock, discarding {cards}", "knocking now"),
    "big gin": ("declare big gin", "declaring big gin"),
    "defend": ("lay your hand down as {cards}", "that lay-out"),
    "show": ("show, closing {cards}", "showing"),
    "arrange": ("arrange your hand as {cards}", "that lay-out"),
    "rejoin": ("rejoin the pool", "rejoining"),
    "pass offer": ("leave {top}", "leaving it"),
    "pass buy": ("don't buy {top}", "not buying"),
    "pass draw": ("pass, and end the hand", "passing"),
    "pass call": ("don't call", "passing"),
    "pass give": ("give nothing", "giving nothing"),
    "pass rejoin": ("stay out", "staying out"),
}


def phrases(view: View, move: Move, rival: Move | None = None) -> tuple[str, str]:
    """The move as an order and as a subject, in words that tell it from its `rival`."""
    action, alike = move.action, rival is not None and rival.action == move.action
    if action == "pass":
        action = f"pass {view.decision}"
    elif action == "take" and move.number:
        action = "take deep"
    elif action == "meld" and view.contract and not view.down[view.seat]:
        action = "go down"
    elif action == "knock" and not move.card:
        action = "big gin"
    cards = move.cards[0].subject if move.card or len(move.cards) == 1 else labels(move.cards)
    if move.groups and not move.card:
        lays = [f"{card.subject} on meld {meld}" for card, meld, _ in move.lay_offs]
        cards = " / ".join([*(labels(group.cards) for group in move.groups), *lays])
    elif rival and len(move.lay_offs) == 1:
        _, meld, end = move.lay_offs[0]
        onto = f"at the {end} end of" if end and alike and move.cards == rival.cards else "on"
        cards += f" {onto} {labels(view.melds[meld - 1])}"
    elif rival and move.action == "swap" and move.number:
        cards += f" into {labels(view.melds[move.number - 1])}"
    given = {"cards": cards, "number": move.number, "top": view.top and view.top.subject}
    order, subject = (words.format_map(given) for words in _MOVES[action])
    if alike and (action == "go down" or len(subject.split()) > 9):
        subject = f"using {cards}" if len(cards.split()) < 9 else "the other way"
    elif rival and rival.action == "discard" and action in ("meld", "lay"):  # it was just named
        subject = "melding now" if action == "meld" else "laying off now"
    return order, subject


def order_words(view: View, move: Move) -> str:
    """As in "Discard K♠"."""
    order = phrases(view, move)[0]
    return order[0].upper() + order[1:]


def briefly(view: View, move: Move) -> str:
    """An order to end the hand or put cards down, without any long list of them."""
    order = re.split(",| with ", phrases(view, move)[0])[0]
    return "meld" if order.startswith("meld") and move.groups[1:] else order
