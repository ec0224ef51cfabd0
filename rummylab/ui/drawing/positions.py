"""A position to decide in, with the hand drawn by its melds."""

from collections.abc import Sequence
from html import escape

from rummylab.analysis.coach.reading import Reading
from rummylab.cards import Card
from rummylab.engine import View
from rummylab.errors import counted
from rummylab.optimiser import arrange, in_order
from rummylab.ui.drawing.cards import div, fan_html, group_html, row_html


def position_html(view: View) -> str:
    rules, reading = view.rules, Reading(view)

    def group(cards: Sequence[Card], caption: str, *, good: bool = False) -> str:
        fan = fan_html(cards, rules=rules, scale=0.7)
        return group_html(fan, caption, tone="good" if good else "plain") if cards else ""

    table = [
        group(view.discards[-14:-1], "older discards"),
        group(view.discards[-1:], "top discard"),
    ]
    table.append(group([view.open_joker] if view.open_joker else [], "open joker"))
    table += [group(meld, "on the table", good=True) for meld in view.melds]
    table += [group(reading.picked_up(n), f"{view.players[n]} took") for n in reading.others]
    laid = arrange(view.hand, rules)
    hand = [group(meld, meld.kind, good=True) for meld in laid.melds]
    hand.append(group(in_order(laid.leftover), "loose"))
    facts = [f"{rules.title}, {len(view.players)} players", f"{view.stock} cards in the stock"]
    facts += [f"you need {view.contract.label}"] if view.contract else []
    if rules.finish.ending == "out":
        facts += [
            f"{view.players[n]} has {counted(view.counts[n], 'card')}" for n in reading.others
        ]
    if any(view.totals):
        facts.append("the score is " + ", ".join(map("{} {}".format, view.players, view.totals)))
    return div(escape(" · ".join(facts)), "opacity:.7") + row_html(table) + row_html(hand, "You")
