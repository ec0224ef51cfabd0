"""The picture of an analysis: the moves with their bars, and a map of the others' likely cards.

A bar is a move's loss, not its value. Moves meet the same worlds, so the gap between two is known
far better than either value, and it is the gap's interval that says whether it is a close call.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import TYPE_CHECKING

from rummylab.analysis.coach import Why
from rummylab.analysis.coach.reading import Reading
from rummylab.analysis.moves.analysis import Analysis
from rummylab.analysis.moves.candidates import wasteful
from rummylab.analysis.orders import order_words
from rummylab.cards import JOKER, SUITS, Card, labels, rank_label, read_card
from rummylab.engine import Move, View
from rummylab.engine.hidden.imagining import unknowns
from rummylab.errors import counted
from rummylab.optimiser import MAX_CARDS, in_order
from rummylab.ui.drawing.cards import (
    TONES,
    div,
    fan_html,
    group_html,
    image_html,
    stock_html,
    text_html,
)
from rummylab.ui.drawing.faces import picture

if TYPE_CHECKING:
    from rummylab.analysis.moves.weighing import Weighed

#: Any more moves are folded away.
MOVES_SHOWN = 6
DISCARDS_SHOWN = 20
_BEST, _CLOSE, _WORSE = TONES["good"], "#d92", TONES["bad"]
_GREY, _GOLD, _INK = "#888", "#eb3", "#223"
_SMALL = "font-size:85%;opacity:0.75"
_FLEX = "display:flex;flex-wrap:wrap;align-items:center"
_CARD_SCALE, _CELL = 0.48, 24
#: Each of the coach's marks: its caption, and what it does to the cards.
_MARKS = {
    "live": ("live outs", f"outline:3px solid {_BEST}"),
    "dead": ("dead outs", "opacity:0.4"),
    "danger": ("danger", f"outline:3px solid {_WORSE}"),
}


def analysis_html(analysis: Analysis) -> str:
    view = analysis.view
    blocks = [why_html(analysis.why()), _moves_html(analysis)]
    if view.decision not in ("cut", "rejoin"):  # otherwise no hand is in play
        blocks.append(_holdings_html(analysis))
    return div("".join(blocks), "max-width:780px;line-height:1.35")


def why_html(why: Why) -> str:
    """The words, over the hand by its melds and the cards that they point at."""
    view, (advice, stop, rest) = why.view, str(why).partition(". ")
    words = f'<b style="font-size:115%">{text_html(advice + stop)}</b>{text_html(rest)}'
    words = div(words, f"border-left:4px solid {_BEST};padding:2px 10px;margin:4px 0 8px")
    if not view.hand or view.decision in ("cut", "rejoin"):
        return words
    reading, marks = Reading(view), why.marks
    laid = reading.hand.laid if len(view.hand) <= MAX_CARDS else None
    groups = [_group(view, meld, meld.kind, good=True) for meld in (laid.melds if laid else ())]
    loose = in_order([*laid.leftover, *(lay.card for lay in laid.lay_offs)] if laid else view.hand)
    groups.append(_group(view, [card for card in loose if marks.get(card) != "danger"], "loose"))
    groups.append(_group(view, [card for card in loose if marks.get(card) == "danger"], "danger"))
    rest_of_it = [_group(view, reading.pile[-DISCARDS_SHOWN:], "discards")]
    for mark in ("live", "dead"):
        marked = [card for card in marks if marks[card] == mark]
        rest_of_it.append(_group(view, in_order(marked), mark))
    for seat in reading.others:
        rest_of_it.append(_group(view, reading.picked_up(seat), f"{view.players[seat]} took"))
    place = f"{view.rules.title}: {view.waiting_for}"
    place += f", with a contract of {view.contract.label}" if view.contract else ""
    cards = div(text_html(place), _SMALL) + div("".join(groups)) + div("".join(rest_of_it))
    return div(words + div(cards, "margin:0 6px 10px"), "max-width:780px;line-height:1.35")


def _group(view: View, cards: Sequence[Card], caption: str, *, good: bool = False) -> str:
    caption, style = _MARKS.get(caption, (caption, ""))
    fan = fan_html(cards, rules=view.rules, scale=0.7)
    fan = div(fan, f"display:inline-block;border-radius:4px;{style}")
    return group_html(fan, caption, tone="good" if good else "plain") if cards else ""


def move_words(view: View, move: Move) -> str:
    """As in a hint, and with whatever else tells one such move from another."""
    words = order_words(view, move)
    if move.action == "lay":
        _, meld, end = move.lay_offs[0]
        place = {"low": ", low end", "high": ", high end", None: ""}.get(end, f", as {end}")
        return f"{words} on meld {meld}{place}"
    return f"{words} in meld {move.number}" if move.action == "swap" else words


# The moves


def _moves_html(analysis: Analysis) -> str:
    view, figures = analysis.view, analysis.figures
    ends = [end for each in figures for end in (each.loss_low, each.loss, each.loss_high)]
    ends = [0, 1, *filter(isfinite, ends)]
    span = min(ends), max(ends)
    # A move that merely breaks a meld or throws a wild card is no choice to a player.
    odd = wasteful(view, [each.move for each in figures[1:]])
    shown = [each for each in figures if each.move not in odd or len(figures) == 2][:MOVES_SHOWN]
    rows = [_move_html(view, each, span, best=each is figures[0]) for each in shown]
    if more := [_move_html(view, each, span, best=False) for each in figures if each not in shown]:
        summary = f'<summary style="padding:6px">{counted(len(more), "more move")}</summary>'
        rows.append(f"<details>{summary}{''.join(more)}</details>")
    if view.decision == "rejoin":
        heading = _row("Move", "Chance of the match", ["match"])
        key = "The hand is over, so only the match is at stake."
    else:
        heading = _row("Move", "Points behind the best", ["value", "lead", "hand", "match"])
        key = (
            "Lead is how many points better than the others you do in this hand. Hand and match "
            "are your chances of winning them. Intervals are 95%. "
            f"From up to {max(each.playouts for each in figures):,} playouts a move. "
            f"{text_html(analysis.note)}"
        )
    return div(heading, _SMALL) + "".join(rows) + div(key, f"{_SMALL};margin:6px 6px 14px")


def _row(move: str, bar: str, numbers: Sequence[str], style: str = "") -> str:
    """On a phone, the bar wraps to a line of its own."""
    cells = "".join(div(number, "width:54px;text-align:right") for number in numbers)
    left = div(move, f"{_FLEX};flex:1 1 130px") + div(cells, "display:flex;margin-left:auto")
    return div(
        div(left, f"{_FLEX};flex:1 1 430px") + div(bar, "flex:1 1 280px;padding:2px 0 0 20px"),
        f"{_FLEX};padding:3px 6px;border-bottom:1px solid rgba(128,128,128,0.25);{style}",
    )


def _move_html(view: View, each: Weighed, span: tuple[float, float], *, best: bool) -> str:
    colour = _BEST if best else _WORSE if each.clearly_worse else _CLOSE
    words = text_html(move_words(view, each.move))
    if each.move.action == "meld":  # the cards beside it say the rest
        words = "Go down" if view.contract else "Meld"
    if view.decision == "rejoin":
        chance = _percent(each.wins_match)
        bar = bar_html(each.wins_match, None, (0, 1), colour, f"{chance} to win the match")
        numbers = [chance]
    else:
        bar = _best_html(each) if best else _loss_html(each, span, colour)
        numbers = [
            points_words(each.value, "+"),
            points_words(each.lead, "+"),
            _percent(each.wins_hand),
            _percent(each.wins_match),
        ]
    move = _cards_html(view, each.move) + div(words, "flex:1 1 60px")
    style = "font-weight:bold;background-color:rgba(34,170,85,0.12)" if best else ""
    return _row(move, bar, numbers, style)


def _cards_html(view: View, move: Move) -> str:
    """The cards that the move is about. A knock or a show is known by its discard."""
    if move.action in ("draw", "cut"):
        fans = [stock_html(1, scale=_CARD_SCALE)]
    else:
        melds = [group.cards for group in move.groups if move.action == "meld"]
        named = [move.card] if move.card else [each.card for each in move.lay_offs]
        fans = [
            fan_html(cards, rules=view.rules, scale=_CARD_SCALE)
            for cards in melds or [tuple(named)]
            if cards
        ]
    return div(" ".join(fans), "min-width:34px;margin-right:10px")


def _best_html(each: Weighed) -> str:
    low, high = each.value_low, each.value_high
    span = f"value {points_words(low, '+')} to {points_words(high, '+')}"
    small = f'<span style="{_SMALL};font-weight:normal">{span if isfinite(low) else ""}</span>'
    return f'<span style="color:{_BEST}">best</span> &nbsp;{small}'


def _loss_html(each: Weighed, span: tuple[float, float], colour: str) -> str:
    loss, reach = points_words(each.loss), each.reach
    error = f"± {reach:.1f}" if isfinite(reach) else "± ?"
    close = "" if each.clearly_worse else ", too close to call"
    alt = f"{loss} points behind the best, {error}{close}"
    bar = bar_html(each.loss, (each.loss_low, each.loss_high), span, colour, alt)
    return bar + div(f'{loss} <span style="opacity:0.75">{error}{close}</span>', "font-size:85%")


def bar_html(
    value: float,
    interval: tuple[float, float] | None,
    span: tuple[float, float],
    colour: str,
    alt: str,
) -> str:
    """A bar from zero, on a scale that covers the `span`. It stretches to the width that it has."""

    def at(number: float) -> float:
        share = (number - span[0]) / (span[1] - span[0])
        return round(1 + 98 * min(max(share, 0), 1), 2)

    def line(x1: float, x2: float, y1: int, y2: int, stroke: str, width: float) -> str:
        ends = f'x1="{x1}%" x2="{x2}%" y1="{y1}" y2="{y2}"'
        return f'<line {ends} stroke="{stroke}" stroke-width="{width}"/>'

    bar = f'<g opacity=".8">{line(at(0), at(value), 9, 9, colour, 14)}</g>'
    marks = [bar, line(at(0), at(0), 0, 18, _GREY, 1)]
    if interval:
        low, high = map(at, interval)
        marks.append(line(low, high, 9, 9, _GREY, 2))
        marks += [line(end, end, 5, 13, _GREY, 2) for end in (low, high)]
    svg = f'<svg xmlns="http://www.w3.org/2000/svg">{"".join(marks)}</svg>'
    return image_html(svg, alt, "display:block;width:100%;height:18px")


def points_words(number: float, sign: str = "") -> str:
    return f"{number:{sign}z.1f}".replace("-", "\N{MINUS SIGN}")


def _percent(chance: float) -> str:
    return text_html(chance_words(chance))


def chance_words(chance: float) -> str:
    """Only what is certain is rounded to none or all."""
    if 0 < chance < 0.005 or 0.995 <= chance < 1:
        return "<1%" if chance < 0.5 else ">99%"
    return f"{chance:.0%}"


# The others' cards


def _holdings_html(analysis: Analysis) -> str:
    view, by_seat = analysis.view, dict[int, dict[Card, float]]()
    for seat, card, chance in analysis.holdings.itertuples(index=False):
        by_seat.setdefault(seat, {})[read_card(card)] = chance
    if not by_seat:
        return ""
    certain, maps = unknowns(view).known, []
    for seat, chances in by_seat.items():
        known = [card for card, chance in chances.items() if chance == 1 and card in certain[seat]]
        name, count = view.players[seat], view.counts[seat]
        title = f"<b>{text_html(name)}</b>, {counted(count, 'card')}"
        if known:
            title += f", with {labels(known)}"
        drawn = div(title, "width:0;min-width:100%") + _map_html(name, chances, known)
        maps.append(div(drawn, "display:inline-block;vertical-align:top;margin:6px 14px 6px 0"))
    tick = f'<span style="background-color:{_GOLD};color:{_INK};padding:0 4px">✓</span>'
    key = f"The chance of each card, in per cent. {tick} is known to be held."
    heading = div("<b>What the others probably hold</b>") + div(key, "font-size:85%")
    return div(heading + "".join(maps), "margin-left:6px")


def _map_html(name: str, chances: Mapping[Card, float], known: Sequence[Card]) -> str:
    """A row for each suit and a column for each rank. A joker has a column to itself."""
    ranks = [*map(rank_label, range(13)), *(["Jkr"] if JOKER in chances else [])]
    marks = [_label(rank, column + 1, 0, _GREY) for column, rank in enumerate(ranks)]
    for row, suit in enumerate(SUITS, 1):
        colour = _WORSE if suit in "dh" else _GREY
        marks.append(f'<use href="#{suit}" x="10" y="{(row + 0.5) * _CELL}" fill="{colour}"/>')
    for card, chance in chances.items():
        column, row = (14, 1) if card is JOKER else (card.rank + 1, card.suit + 1)
        marks.append(_cell(column, row, chance, known=card in known))
    width, height = _CELL * (len(ranks) + 1), _CELL * 5
    svg = picture(
        f'<g font-family="sans-serif" font-size="11" text-anchor="middle">{"".join(marks)}</g>',
        width,
        height,
    )
    likeliest = sorted(
        (c for c in chances if chances[c] and c not in known), key=chances.__getitem__
    )
    spoken = [f"{card.name} for certain" for card in known]
    spoken += [f"{card.name} {chances[card]:.0%}" for card in likeliest[:-6:-1]]
    return image_html(
        svg, f"The likeliest cards of {name}: {', '.join(spoken)}", f"width:{width}px"
    )


def _cell(column: int, row: int, chance: float, *, known: bool) -> str:
    x, y = column * _CELL, row * _CELL
    square = f'<rect x="{x + 1}" y="{y + 1}" width="{_CELL - 2}" height="{_CELL - 2}" rx="3"'
    if known:
        tick = f'<path d="M{x + 7} {y + 12}l4 4 6-8" stroke="{_INK}"/>'
        return f'{square} fill="{_GOLD}"/>{tick}'
    if not chance:
        return f'{square} fill="{_GREY}" opacity=".14"/>'
    # Few unknown cards are likelier than not, so the deepest blue comes well before certainty.
    depth = min(chance / 0.6, 1) ** 1.5
    pale, deep = (236, 243, 252), (20, 80, 170)
    fill = ",".join(str(round(a + depth * (b - a))) for a, b in zip(pale, deep, strict=True))
    number = str(min(max(round(100 * chance), 1), 99))
    ink = "#fff" if depth > 0.65 else _INK
    return f'{square} fill="rgb({fill})"/>{_label(number, column, row, ink)}'


def _label(text: str, column: int, row: int, colour: str) -> str:
    x, y = (column + 0.5) * _CELL, row * _CELL + 16
    return f'<text x="{x}" y="{y}" fill="{colour}">{text}</text>'
