"""Still pictures of cards, and the blocks from which larger pictures are built.

An untrusted notebook strips inline SVG and style sheets, so each fan is an <img>, and styles are
inline. Text takes the page's own colour, which suits light and dark themes alike.
"""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from typing import Literal, TypeAlias

from rummylab.cards import RANK_NAMES, Card, read_card, read_rank
from rummylab.melds.groups import Verdict
from rummylab.melds.meld import Meld
from rummylab.rules import Rules
from rummylab.ui.drawing.faces import BACK, HEIGHT, STRIP, WIDTH, face, picture, wild_tag

Tone: TypeAlias = Literal["plain", "good", "bad"]

#: Colours for lines and marks, which show on a light page and on a dark one.
TONES: dict[Tone, str] = {"plain": "#999", "good": "#2a5", "bad": "#e54"}

_LONGEST_FAN = 26  # any longer, and it would shrink to fit a notebook's width


def text_html(text: object) -> str:
    """Text that shows as written, between tags: neither as HTML nor as Jupyter's mathematics."""
    # MathJax does not look for a formula across elements.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", escape(str(text)))


def div(inside: str, style: str = "") -> str:
    return f'<div style="{style}">{inside}</div>' if style else f"<div>{inside}</div>"


def fan_html(cards: Sequence[Card], *, rules: Rules | None = None, scale: float = 1) -> str:
    """Overlapping cards. A Meld shows what its wilds stand for; `rules` marks other wild cards."""
    if not cards:
        return "<i>no cards</i>"
    if isinstance(cards, Meld):
        held = list(zip(cards, cards.wild, cards.meanings, strict=True))
    else:
        held = [(card, rules is not None and rules.wild[card], "") for card in cards]
    starts = range(0, len(held), _LONGEST_FAN)
    return " ".join(_fan(held[start : start + _LONGEST_FAN], scale) for start in starts)


def stock_html(count: int, *, scale: float = 1) -> str:
    """A face-down pile, of which only the top card shows."""
    return _image([BACK], "1 face-down card", scale) if count else fan_html(())


def image_html(svg: str, alt: str, style: str, attributes: str = "") -> str:
    """An SVG file as a picture, with `alt` as its words for those who cannot see it."""
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return f'<img src="{source}" alt="{escape(alt)}"{attributes} style="margin:0;{style}">'


def group_html(fan: str, caption: str = "", *, tone: Tone = "plain") -> str:
    """A fan (from `fan_html` or `stock_html`) over a caption, which is plain text."""
    if caption:
        # With no width of its own, a long caption wraps under the cards.
        fan += (
            f'<div style="border-top:3px solid {TONES[tone]};margin-top:4px;width:0;min-width:100%;'
            f'text-align:center">{text_html(caption)}</div>'
        )
    return f'<div style="display:inline-block;vertical-align:top;margin:4px 14px 4px 0">{fan}</div>'


def row_html(groups: Iterable[str], title: str = "") -> str:
    """Groups (from `group_html`) side by side, wrapping as needed, under a plain-text title."""
    heading = f"<div><b>{text_html(title)}</b></div>" if title else ""
    return f"<div>{heading}{''.join(groups)}</div>"


def cards_html(cards: Sequence[Card]) -> str:
    return row_html([group_html(fan_html(cards))])


def meld_html(meld: Meld) -> str:
    return row_html([group_html(fan_html(meld), meld.label, tone="good")])


def verdict_html(verdict: Verdict) -> str:
    """The cards in question, over the answer and its reason."""
    lines = [f"<b>{'Yes' if verdict else 'No'}.</b> {text_html(verdict.reason)}"]
    if verdict.rule:
        lines.append(text_html(verdict.rule))
    if verdict.setting:
        lines.append(f"Setting: <code>{text_html(verdict.setting)}</code>")
    style = f"border-left:4px solid {TONES['good' if verdict else 'bad']};padding:2px 8px"
    cards = cards_html(verdict.cards) if verdict.cards else ""
    return f'<div>{cards}<div style="{style}">{"<br>".join(lines)}</div></div>'


def _fan(held: list[tuple[Card, bool, str]], scale: float) -> str:
    drawings = [
        face(card, place * STRIP, covered=place < len(held) - 1)
        + (wild_tag(meaning, place * STRIP) if wild else "")
        for place, (card, wild, meaning) in enumerate(held)
    ]
    return _image(drawings, ", ".join(_spoken(*each) for each in held), scale)


def _spoken(card: Card, wild: bool, meaning: str) -> str:
    if not meaning:
        return f"{card.name} (wild)" if wild else card.name
    name = read_card(meaning).name if len(meaning) > 1 else RANK_NAMES[read_rank(meaning)]
    return f"{card.name} as {name}"


def _image(drawings: list[str], alt: str, scale: float) -> str:
    width = WIDTH + STRIP * (len(drawings) - 1)
    size = f' width="{round(width * scale)}" height="{round(HEIGHT * scale)}"'
    return image_html(picture("".join(drawings), width), alt, "vertical-align:top", size)
