"""What every answer about odds can do: print, show in a notebook, and plot."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Odds(ABC):
    title: str
    basis: str  # the hands behind the figures
    frame: pd.DataFrame

    @abstractmethod
    def _summary(self) -> pd.DataFrame:
        """The main figures, as text."""

    @abstractmethod
    def _draw(self, axes: Axes) -> None: ...

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw on the matplotlib axes `ax`, or else on new ones."""
        from matplotlib import pyplot

        axes = ax or pyplot.subplots(figsize=(7.5, 4.2), layout="constrained")[1]
        self._draw(axes)
        axes.set_title(f"{self.title}\n{self.basis}", loc="left", fontsize="medium")
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
        axes.grid(axis="y", alpha=0.3)
        return axes

    def __repr__(self) -> str:
        return f"{self.title}\n{self.basis}\n{self._summary().to_string(index=False)}"

    def _repr_html_(self) -> str:
        heading = f"<p><b>{escape(self.title)}</b><br>{escape(self.basis)}</p>"
        return heading + self._summary().to_html(index=False, border=0)


def as_percentages(axes: Axes, label: str) -> None:
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    axes.set_ylabel(label)
    axes.set_ylim(bottom=0)


def error_bars(frame: pd.DataFrame, column: str) -> list[pd.Series[float]]:
    """The `low` and `high` columns as matplotlib takes them: distances from the value."""
    return [frame[column] - frame["low"], frame["high"] - frame[column]]
