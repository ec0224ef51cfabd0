"""DataFrames that hold users' text as it was written, and save it so that it stays text."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pandas as pd

from rummylab.formulas import guarded

#: A cell of a workbook that starts so is taken for a formula or an error.
RISKY = ("=", "+", "-", "@", "#")
_OPENING = ("engine", "storage_options", "engine_kwargs")


class TextFrame(pd.DataFrame):
    """A DataFrame whose `to_csv` and `to_excel` write no formula. So is any part or copy of it."""

    @property
    def _constructor(self) -> type[TextFrame]:
        return TextFrame

    @property
    def _constructor_sliced(self) -> type[TextSeries]:
        return TextSeries

    def to_csv(
        self, path_or_buf: Any = None, *more: Any, columns: Any = None, **options: Any
    ) -> Any:
        chosen = self if columns is None else self.loc[:, list(columns)]
        return with_text(chosen, _guarded).to_csv(path_or_buf, *more, **options)

    def to_excel(self, excel_writer: Any, *more: Any, columns: Any = None, **options: Any) -> None:  # type: ignore[misc]
        chosen = self if columns is None else self.loc[:, list(columns)]
        if not isinstance(excel_writer, pd.ExcelWriter):
            opening = {name: options.pop(name, None) for name in _OPENING}
            with pd.ExcelWriter(excel_writer, **opening) as writer:
                return chosen.to_excel(writer, *more, **options)
        if excel_writer.engine != "openpyxl":  # no other lets a written cell be changed
            return with_text(chosen, _guarded).to_excel(excel_writer, *more, **options)
        texts = set()

        def note(value: object) -> object:
            if isinstance(value, str) and value.startswith(RISKY):
                texts.add(value)
            return value

        with_text(chosen, note).to_excel(excel_writer, *more, **options)
        sheet = excel_writer.sheets[more[0] if more else options.get("sheet_name", "Sheet1")]
        for row in sheet.iter_rows():
            for cell in row:
                if cell.value in texts:  # a formula that was on the sheet already is left alone
                    keep_as_text(cell)
        return None


class TextSeries(pd.Series):
    """A column of a TextFrame."""

    @property
    def _constructor(self) -> type[TextSeries]:
        return TextSeries

    @property
    def _constructor_expanddim(self) -> type[TextFrame]:
        return TextFrame

    def to_csv(self, *given: Any, **options: Any) -> Any:
        return self.to_frame().to_csv(*given, **options)

    def to_excel(self, *given: Any, **options: Any) -> None:  # type: ignore[misc]
        self.to_frame().to_excel(*given, **options)


# pandas prints the name of an empty one's class, and users know these by pandas' own.
TextFrame.__name__, TextSeries.__name__ = "DataFrame", "Series"


def keeping_text(frame: pd.DataFrame) -> pd.DataFrame:
    """A TextFrame if any text needs one.

    Otherwise the frame stays plain, since pandas' own tests of equality tell a subclass apart.
    """
    labels = (axis.get_level_values(n) for axis in frame.axes for n in range(axis.nlevels))
    parts: list[Any] = [*labels, *(column for _, column in frame.items())]
    texts = (pd.Series(part).astype(str) for part in parts if part.dtype.kind in "OSU")
    return TextFrame(frame) if any(t.str.match(r"[\s'=+\-@{#]").any() for t in texts) else frame


def keep_as_text(cell: Any) -> Any:
    """Make an openpyxl cell text now, and still text once it has been edited."""
    cell.data_type, cell.quotePrefix = "s", True
    return cell


def with_text(frame: pd.DataFrame, change: Callable[[Any], Any]) -> pd.DataFrame:
    """A plain copy, with `change` applied to each label and each value that could be text."""
    plain = pd.DataFrame(frame, copy=True)
    for place, (_, column) in enumerate(frame.items()):
        # Mapping a column of text that is all gaps would make it one of numbers.
        if column.dtype.kind in "OSU" and column.notna().any():
            plain.isetitem(place, column.map(change, na_action="ignore").array)
    for axis in ("index", "columns"):
        labels = getattr(plain, axis)
        if labels.dtype.kind in "OSU":
            plain = plain.rename(change, axis=axis)
        getattr(plain, axis).names = [name and change(name) for name in labels.names]
    return plain


def _guarded(value: object) -> object:
    return guarded(value) if isinstance(value, str) else value
