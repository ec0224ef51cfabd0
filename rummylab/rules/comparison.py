"""Variants side by side."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import pandas as pd

from rummylab.errors import one_or_many
from rummylab.formulas.frames import TextFrame
from rummylab.rules import SETTINGS, Rules
from rummylab.rules.sheet import setting_text
from rummylab.rules.variants import VARIANTS, built_in, rules_of


class Comparison(TextFrame):
    """A DataFrame that displays whole. pandas would cut a long list of contracts short."""

    @property
    def _constructor(self) -> type[Comparison]:
        return Comparison

    def __repr__(self) -> str:
        with _whole():
            return super().__repr__()

    def _repr_html_(self) -> str | None:
        with _whole():
            html: str | None = super()._repr_html_()  # type: ignore[misc]
        return html


def _whole() -> Any:
    limits = "display.max_colwidth", None, "display.max_rows", None, "display.max_columns", None
    return pd.option_context(*limits)


def compare(
    *variants: str | Rules | Iterable[str | Rules], differences_only: bool = True
) -> pd.DataFrame:
    """A row for each setting and a column for each of the `variants`, by default all eight.

    With `differences_only`, settings on which they all agree are left out. A cell is blank where
    the setting has no effect.
    """
    columns: dict[str, list[str]] = {}
    listed = [each for given in variants or VARIANTS for each in one_or_many(given)]
    for rules in map(rules_of, listed):
        values, name = rules.settings, rules.name
        if built_in(name) not in (None, rules):
            name += " (house)"
        while name in columns:
            name += "'"
        columns[name] = [
            setting_text(key, values[key]) if setting.needs.holds(values) else ""
            for key, setting in SETTINGS.items()
        ]
    table = Comparison(columns, index=pd.Index(SETTINGS, name="setting"))
    if differences_only and len(columns) > 1:
        return table[table.nunique(axis="columns") > 1]
    return table[(table != "").any(axis="columns")]
