"""A search as a tree that grows from left to right, to step through."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from math import sqrt
from statistics import fmean
from typing import NamedTuple

import ipywidgets as widgets

from rummylab.cards import Card, labels, read_cards, without
from rummylab.engine import View
from rummylab.ui.drawing.cards import div, image_html, text_html
from rummylab.ui.drawing.faces import STRIP, face, picture
from rummylab.ui.shell import Shell

_BOX, _TALL, _COLUMN, _GAP = 150, 46, 176, 4
#: By view and by move, what the playouts won. The first view is the draw, and the rest follow it.
Results = dict[View, dict[str, list[int]]]


class Node(NamedTuple):
    title: str  # how it is reached
    result: str = ""
    cards: Sequence[Card] = ()
    children: Sequence[Node] = ()
    best: bool = False  # among its parent's children
    width: float = 2  # of the line to it
    reached: int = 0  # the step until which it is faint
    solved: int = -1  # the step at which it gets its result


class Stepper(Shell):
    """Each of the `steps` has words and a tree. It opens at `start`, and its still is the last."""

    def __init__(self, steps: Sequence[tuple[str, Node]], start: int = 1) -> None:
        super().__init__("rl-stepper")
        self._steps, self._shown = steps, widgets.HTML()
        self._at = self._controls.field(widgets.IntSlider(start, 1, len(steps)))
        back = self._controls.button(lambda: self._move(-1), description="Back")
        forward = self._controls.button(lambda: self._move(1), description="Next")
        self._lay_out(widgets.HBox([back, forward, self._at]), self._shown)
        self._paint()

    def __repr__(self) -> str:
        return f"<A tree in {len(self._steps)} steps>"

    def _move(self, by: int) -> None:
        self._at.value += by

    def _still(self, step: int = 0) -> str:
        words, tree = self._steps[step - 1]
        said = div(text_html(words), "min-height:3em;line-height:1.45;font-size:14px")
        return said + tree_html(tree, (step or len(self._steps)) - 1, words)

    def _draw(self) -> None:
        narrow = "display:grid;grid-template-columns:minmax(0,1fr)"  # so the words wrap on a phone
        self._shown.value = div(self._still(self._at.value), narrow)

    def _show_notices(self) -> None:
        for text, _ in self._notices:
            self._shown.value = text_html(text)


def growth(trees: Sequence[Results]) -> Stepper:
    """A Monte Carlo search of one turn, after more and more playouts."""
    return Stepper([*map(_grown, trees)], len(trees))


def _grown(tree: Results) -> tuple[str, Node]:
    first, *later = tree
    playouts = sum(map(len, tree[first].values()))

    def width(tries: int) -> float:
        return 1 + 12 * sqrt(tries / playouts)

    def move_node(view: View, move: str) -> Node:
        results, (action, *card) = tree[view][move], move.split()
        came = [v for v in later if view is first and bool(v.duties.taken) == (move == "take")]
        return Node(
            f"{action.title()} {labels(read_cards(card))}",
            f"{len(results)}×, mean {fmean(results):+.1f}",
            children=[view_node(v, f"You get {labels(without(v.hand, view.hand))}") for v in came],
            best=len(results) == max(map(len, tree[view].values())),
            width=width(len(results)),
        )

    def view_node(view: View, title: str) -> Node:
        tried = [move_node(view, move) for move, results in tree[view].items() if results]
        visits = sum(map(len, tree[view].values()))
        return Node(title, "", sorted(view.hand), tried, width=width(visits))

    return f"After {playouts} playouts.", view_node(first, "You hold")


def tree_html(root: Node, step: int, alt: str) -> str:
    parts, bottom, right = list[str](), 2, 0

    def draw(node: Node, x: int, chosen: bool) -> float:
        """Leaves go one under another, and a parent midway between its children. Gives its y."""
        nonlocal bottom, right
        right = max(right, x + _BOX + 2)
        marked = [child.best and node.solved <= step for child in node.children]
        ys = [draw(c, x + _COLUMN, m) for c, m in zip(node.children, marked, strict=True)]
        y = (ys[0] + ys[-1]) / 2 if ys else bottom + _TALL / 2
        bottom = max(bottom, round(y + _TALL / 2) + _GAP)
        for child, to, best in zip(node.children, ys, marked, strict=True):
            parts.append(
                f'<path d="M{x + _BOX} {y}C{x + _COLUMN - 8} {y} {x + _BOX + 8} {to} {x + _COLUMN} '
                f'{to}" stroke="{"#2a5" if best else "#999"}" stroke-width="{child.width:.1f}" '
                f'stroke-linecap="butt" opacity="{1 if child.reached <= step else 0.2}"/>'
            )
        parts.append(_box(node, x, y - _TALL / 2, step, chosen))
        return y

    draw(root, 2, False)
    drawing = f'<g font-family="sans-serif" font-size="12">{"".join(parts)}</g>'
    image = image_html(picture(drawing, right, bottom), alt, "max-width:none", f' width="{right}"')
    return f'<div style="overflow-x:auto">{image}</div>'


def _box(node: Node, x: int, y: float, step: int, chosen: bool) -> str:
    is_here = step in (node.reached, node.solved) and node.solved >= 0
    edge = "#d80" if is_here else "#2a5" if chosen else "#999"
    paper = "#fff0c8" if is_here else "#e3f6e9" if chosen else "#f4f4f4"
    # Only each card's corner is drawn, so that it can be read and the tree fits a laptop's screen.
    fan = "".join(face(card, n * STRIP, covered=True) for n, card in enumerate(node.cards))
    fan = f'<svg width="{len(node.cards) * STRIP + 1}" height="40">{fan}</svg>' if fan else ""
    squeeze = f' textLength="{_BOX - 12}" lengthAdjust="spacingAndGlyphs"' * (len(node.title) > 19)
    result = "" if step < node.reached else node.result if step >= node.solved else "?"
    return (
        f'<g transform="translate({x} {y})" opacity="{1 if node.reached <= step else 0.2}">'
        f'<rect width="{_BOX}" height="{_TALL}" rx="6" fill="{paper}" stroke="{edge}" '
        f'stroke-width="1.5"/><text x="6" y="14" fill="#222"{squeeze}>{escape(node.title)}</text>'
        f'<g transform="translate(6 18)scale(.62)">{fan}</g><text x="{_BOX - 6}" y="{_TALL - 8}" '
        f'fill="#222" text-anchor="end" font-weight="bold">{escape(result)}</text></g>'
    )
