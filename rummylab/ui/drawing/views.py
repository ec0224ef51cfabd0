"""A still picture of what one seat can see."""

from rummylab.cards import rank_label
from rummylab.engine import Result, View
from rummylab.errors import counted
from rummylab.optimiser import in_order
from rummylab.ui.drawing.cards import fan_html, group_html, row_html, stock_html

_DISCARDS_SHOWN = 26


def view_html(view: View) -> str:
    rules = view.rules
    heading = f"{rules.title}, hand {view.hand_number}"
    if view.contract:
        heading += f", step {view.step}: {view.contract.label}"
    if view.decider is not None:
        heading += f" ({view.players[view.decider]} to decide)"
    piles = [group_html(stock_html(view.stock), f"stock: {view.stock}")]
    if view.discards:
        shown = view.discards[-_DISCARDS_SHOWN if rules.draw.deep_draw else -1 :]
        piles.append(group_html(fan_html(shown, rules=rules), "discards"))
    if view.start.position.wild_only and rules.open_rank is not None:
        piles.append(group_html(stock_html(1), f"open joker: {rank_label(rules.open_rank)}"))
    elif view.open_joker:
        piles.append(group_html(fan_html([view.open_joker], rules=rules), "open joker"))
    others = [seat for seat in range(len(view.players)) if seat != view.seat]
    seats = [_seat_html(view, seat) for seat in (*others, view.seat)]
    return f"<div>{row_html(piles, heading)}{''.join(seats)}</div>"


def result_html(result: Result, players: tuple[str, ...]) -> str:
    seats = zip(players, result.hands, result.points, strict=False)
    groups = (group_html(fan_html(in_order(hand)), f"{name}: {n}") for name, hand, n in seats)
    return row_html(groups, "The end of the hand, with each player's points")


def _seat_html(view: View, seat: int) -> str:
    groups = [
        group_html(fan_html(meld), f"meld {number}", tone="good")
        for number, (meld, owner) in enumerate(zip(view.melds, view.owners, strict=True), 1)
        if owner == seat
    ]
    if seat == view.seat and view.hand:
        groups.append(group_html(fan_html(in_order(view.hand), rules=view.rules), "in hand"))
    title = f"{view.players[seat]}: {counted(view.counts[seat], 'card')}, score {view.totals[seat]}"
    return row_html(groups, title)
