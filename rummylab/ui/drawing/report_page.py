"""A report card as one page: the habits with their examples, the grade, luck and the trend."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from io import BytesIO
from math import isfinite
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rummylab.analysis.report.card import TOLD, Report
from rummylab.errors import counted
from rummylab.ui.drawing.analyses import bar_html, move_words, why_html
from rummylab.ui.drawing.cards import TONES, div, text_html

_GREY, _BLUE, _GOLD = "#888", "#38d", "#d92"
_SMALL = "font-size:85%;opacity:0.75"
_EXAMPLE = "margin-top:10px;padding-top:6px;border-top:1px solid rgba(128,128,128,0.25)"
_FLEX = "display:flex;flex-wrap:wrap"
#: Grey on nothing shows on a light page and on a dark one.
_STYLE: Any = {
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor"], _GREY),
    **dict.fromkeys(["xtick.color", "ytick.color"], _GREY),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
    "font.size": 9,
    "text.parse_math": False,
}


def report_html(card: Report) -> str:
    return "".join(html for _, html in report_parts(card))


def report_parts(card: Report) -> list[tuple[str, str]]:
    """The page from top to bottom, each part with the habit that it is about, if any."""
    hands, decisions = len(card.hands), len(card.decisions)
    extent = f"{card.title}: {counted(hands, 'finished hand')}, {counted(decisions, 'decision')}"
    title = div(f"<b>Report card for {text_html(card.player)}</b>", "font-size:140%")
    parts = [("", title + div(text_html(extent), _SMALL))]
    if decisions:
        with rc_context(_STYLE):
            panels = [_skill(card), _leaks(card), *([_luck(card)] if hands else [])]
            panels += [_trend(card)] if card.trend["error_rate"].count() > 1 else []
        key = f"A thin line shows how far off a figure may be (its 95% interval). {card.assumes}"
        habits = card.habits[["habit", "words"]].to_numpy()[:TOLD]
        nothing = "" if len(habits) else "No costly habit shows so far."
        parts.append(("", _panel("What to work on", nothing, "")))
        parts += [(habit, _habit(card, habit, words)) for habit, words in habits]
        parts.append(("", div("".join(panels), _FLEX) + div(text_html(key), _SMALL)))
    return [(habit, div(html, "max-width:860px;line-height:1.35")) for habit, html in parts]


def _habit(card: Report, habit: str, words: str) -> str:
    faults, who = list(card.faults.items()), card.player.partition(", ")[0]
    examples, (first, _, rest) = [], words.partition(". ")
    for row in card.examples.index[card.examples["habit"].isin([habit])]:
        (match, hand, number), found = faults[row]
        played = move_words(found.view, found.move)
        place = f"Match {match}, hand {hand}, move {number}. You played: {played}."
        opens = _code("On the board", f"rl.replay(log, at=card.examples.loc[{row}])")
        examples.append(div(text_html(place), _EXAMPLE) + why_html(found.why()) + opens)
    summary = f'<summary style="padding:4px 0">{counted(len(examples), "example")}</summary>'
    drawn = div(f"<b>{text_html(first)}.</b> {text_html(rest)}", "margin-top:10px")
    drawn += _code("Its drill", f"rl.drill(log, {who!r}, kind={habit!r})")
    return drawn + f"<details>{summary}{''.join(examples)}</details>"


def _code(label: str, call: str) -> str:
    return div(f"{label}: <code>{text_html(call)}</code>", _SMALL)


def _skill(card: Report) -> str:
    rows: list[Any] = [(f"{bot} bot", *rate, _GREY) for bot, *rate in card.anchors.itertuples()]
    rows.append((card.player, card.error_rate, *card.error_interval, _BLUE))
    scale = card.decisions_a_hand
    rows = [(name, *(scale * end for end in rate), colour) for name, *rate, colour in rows]
    return _panel("Your level", card.grade_words, _bars(sorted(rows, key=lambda row: row[1]), 90))


def _leaks(card: Report) -> str:
    leaks = card.shares.query("cost >= 0.05")[["share", "cost", "low", "high"]].to_numpy()
    rows = [(*leak, TONES["bad"] if leak[2] > 0 else _GOLD) for leak in leaks]
    words = "Points lost a hand. A yellow bar may be chance."
    return _panel("Where the points went", words, _bars(rows, 170)) if rows else ""


def _luck(card: Report) -> str:
    hands, lines = card.hands, {"result": _GREY, "luck": _GOLD, "adjusted": _BLUE}
    with _plot("Hands played") as (ax, picture):
        for name, colour in lines.items():
            ax.plot([0, *hands[name].cumsum()], color=colour, label=name)
        ax.axhline(0, color=_GREY, linewidth=0.5)
        ax.set_ylabel("Points ahead")
    totals = ", ".join(f"{name} {hands[name].sum():+.0f}" for name in lines)
    return _panel("Luck", card.luck_words, _image(picture, f"Running totals, ending at {totals}"))


def _trend(card: Report) -> str:
    trend, change = card.trend.dropna(subset="error_rate"), card.change
    scale = trend["decisions"] / trend["match"].map(card.decisions.groupby("match").hand.nunique())
    trend = trend.assign(**{name: trend[name] * scale for name in ("error_rate", "low", "high")})
    with _plot("Match") as (ax, picture):
        known = trend[trend["high"].map(isfinite)]
        ax.vlines(known["match"], known["low"], known["high"], color=_BLUE, alpha=0.35)
        ax.plot(trend["match"], trend["error_rate"], "o-", color=_BLUE, markersize=4, clip_on=False)
        simple = card.anchors["error_rate"]["simple"] * card.decisions_a_hand
        ax.axhline(simple, color=_GREY, linewidth=0.8, linestyle="--", label="simple bot")
        # One short match's whisker must not flatten the rest.
        top = min(ax.get_ylim()[1], 2.5 * max(trend["error_rate"].max(), simple, 0.01))
        ax.set(ylabel="Points lost a hand", ylim=(0, top))
    way = "Improving" if change.high < 0 else "Slipping" if change.low > 0 else "No clear change"
    rates = ", ".join(f"{rate:.1f}" for rate in trend["error_rate"].tail(20))
    image = _image(picture, f"Points lost a hand, in the latest matches: {rates}")
    return _panel("Trend", f"{way} from the earlier matches to the later.", image)


@contextmanager
def _plot(x_label: str) -> Iterator[tuple[Axes, BytesIO]]:
    """Axes to draw on, and the PNG file that they become when the block ends."""
    figure, picture = Figure(figsize=(4.2, 2.1), layout="constrained"), BytesIO()
    yield (ax := figure.add_subplot(xlabel=x_label)), picture
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 0.97), ncols=3, borderpad=0)
    figure.savefig(picture, format="png", dpi=200, transparent=True)


def _image(picture: BytesIO, alt: str) -> str:
    source = f"data:image/png;base64,{b64encode(picture.getvalue()).decode()}"
    return f'<img src="{source}" alt="{escape(alt)}" style="margin:0;width:100%;max-width:420px">'


def _bars(rows: Sequence[tuple[Any, ...]], name_width: int) -> str:
    """A bar for each name, value, interval and colour, with its number before it."""
    span, drawn = (0, max([0.1, *(end for row in rows for end in row[1:4] if isfinite(end))])), []
    for name, value, low, high, colour in rows:
        interval = (low, high) if isfinite(high) else None
        bar = bar_html(value, interval, span, colour, f"{name}: {value:.1f} points a hand")
        number = div(f"<b>{value:.1f}</b>", "width:44px;text-align:right;margin-right:8px")
        cells = div(text_html(name), f"width:{name_width}px") + number + div(bar, "flex:1 1 60px")
        drawn.append(div(cells, "display:flex;align-items:center;margin:4px 0"))
    return "".join(drawn)


def _panel(title: str, words: str, rest: str) -> str:
    heading = div(f"<b>{title}</b>", "font-size:115%")
    return div(heading + div(text_html(words)) + rest, "flex:1 1 340px;margin:12px 16px 6px 0")
