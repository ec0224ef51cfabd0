"""What a season's analysis returns, and the four pictures that it may draw of its frame."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rummylab.display import Drawn
from rummylab.formulas.frames import keeping_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROWS_SHOWN, _MOST_PAIRS = 30, 20


@dataclass(frozen=True, repr=False, eq=False)
class Finding(Drawn):
    """A table in `frame`, a `summary` of it in words, and a picture from `plot()`."""

    title: str
    summary: str
    frame: pd.DataFrame
    _draw: Callable[[Axes, pd.DataFrame], None]

    def __post_init__(self) -> None:
        object.__setattr__(self, "frame", keeping_text(self.frame))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw on the matplotlib axes `ax`, or on a new figure."""
        import matplotlib.pyplot as plt

        ax = ax or plt.subplots(figsize=(7, 3.6), layout="constrained")[1]
        ax.spines[["top", "right"]].set_visible(False)
        self._draw(ax, self.frame)
        ax.set_title(self.title, loc="left", parse_math=False)
        return ax

    def __repr__(self) -> str:
        table = self.frame.to_string(float_format="{:.2f}".format, na_rep="-", max_rows=ROWS_SHOWN)
        return "\n".join(filter(None, [self.title, table, self.summary]))


def _names(names: Iterable[object]) -> list[str]:
    """Names that matplotlib shows as written, and not as mathematics."""
    return [f"{name!s:.40}".replace("$", r"\$") for name in names]


def _name_rows(ax: Axes, names: Iterable[object]) -> None:
    labels = _names(names)
    ax.set_yticks(range(len(labels)), labels, fontsize=min(10, 220 / len(labels)))
    ax.set_ylim(len(labels) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)


def draw_bars(ax: Axes, frame: pd.DataFrame, column: str, label: str) -> None:
    drawn = ax.barh(range(len(frame)), frame[column], height=0.6)
    ax.bar_label(drawn, fmt="{:.1f}", padding=3)
    _name_rows(ax, frame.index)
    ax.margins(x=0.12)
    ax.set_xlim(left=0 if frame[column].min() >= 0 else None)
    ax.set_xlabel(label)


def draw_lines(ax: Axes, frame: pd.DataFrame, across: str, up: str) -> None:
    # Shapes tell the players apart where colours cannot.
    drawn = [
        ax.plot(
            frame.index.to_numpy(),
            points.astype(float),
            marker=marker,
            markersize=5,
            markevery=max(1, len(frame) // 20),
        )[0]
        for (_, points), marker in zip(frame.items(), cycle("os^DvPX"))
    ]
    ax.legend(drawn, _names(frame.columns), frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    if frame.index.dtype.kind in "iuf":
        ax.locator_params(axis="x", integer=True, nbins=12 if len(frame) < 100 else 6)
    ax.grid(axis="y", alpha=0.3)
    ax.set(xlabel=across, ylabel=up.strip().removesuffix("."))


def draw_grid(ax: Axes, frame: pd.DataFrame) -> None:
    order = (
        frame["share"].groupby("player").mean().sort_values(ascending=False, kind="stable").index
    )
    shares = frame["share"].unstack().reindex(index=order, columns=order).to_numpy(float)
    ax.imshow(shares, cmap="RdBu", vmin=0, vmax=1, aspect="auto")
    for (row, column), share in np.ndenumerate(shares):
        if not np.isnan(share):
            ink = "white" if abs(share - 0.5) > 0.3 else "black"
            size = min(10, 110 / len(order))
            ax.text(column, row, f"{share:.0%}", ha="center", va="center", color=ink, size=size)
    _name_rows(ax, order)
    ax.set_xticks(range(len(order)), _names(order), rotation=0 if len(order) < 7 else 90)
    ax.set(xlabel="Opponent", ylabel="Share of hands with the better score")


def draw_intervals(ax: Axes, frame: pd.DataFrame) -> None:
    shown = frame[:_MOST_PAIRS]
    ends = shown[["margin", "low", "high"]].to_numpy(float)
    reach = 1.15 * max(1.0, np.abs(ends[np.isfinite(ends)]).max())
    for row, (margin, low, high) in enumerate(ends.clip(-reach, reach)):
        clear = low > 0 or high < 0
        colour = "C0" if clear else "0.5"
        ax.plot([low, high], [row, row], color=colour)
        ax.plot(margin, row, "o", color=colour, markerfacecolor=colour if clear else "white")
    ax.axvline(0, color="0.3", linewidth=0.8)
    ax.set_xlim(-reach, reach)
    _name_rows(ax, (f"{player:.17} over {opponent:.17}" for player, opponent in shown.index))
    left_out = (
        f"\nThe {len(shown)} largest of {len(frame)} margins" if len(frame) > len(shown) else ""
    )
    ax.set_xlabel(f"Points a hand, with the 95% interval. Hollow: could be luck{left_out}")
