"""The DataFrame that a reader returns: its other columns, and the line that explains it."""

from __future__ import annotations

import re
import sys
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from rummylab.errors import counted
from rummylab.formulas.frames import keeping_text
from rummylab.records.dtypes import TEXT
from rummylab.records.spreadsheets.worksheet import Row, Worksheet, letters, listed

_NARROW = str.maketrans("０１２３４５６７８９−", "0123456789-")  # noqa: RUF001
_WHOLE = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,17})(?:\.0+)?")
_DECIMAL = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,14})(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]{1,2})?")


def joined(tables: list[Worksheet], frames: list[pd.DataFrame]) -> pd.DataFrame:
    """The sheets' frames as one, with a `sheet` column if there are several."""
    if len(frames) == 1:
        return frames[0]
    named = [frame.assign(sheet=table.sheet) for table, frame in zip(tables, frames, strict=True)]
    return pd.concat(named, ignore_index=True)


def with_other_columns(
    columns: dict[str, Any], table: Worksheet, rows: Sequence[Row], used: Iterable[int | None]
) -> pd.DataFrame:
    """A frame of these columns, and then of every other column of the table that holds anything."""
    for place in sorted(set(range(len(table.headings))) - set(used)):
        cells = [row.cells[place] for row in rows]
        if any(cells):
            name = stem = table.keys[place].replace(" ", "_") or f"column_{letters(place).lower()}"
            copies = 1
            while name in columns:
                copies += 1
                name = f"{stem}_{copies}"
            columns[name] = typed(cells, table.decimal)
    return pd.DataFrame(columns)


def typed(cells: Sequence[str], decimal: str = ".") -> pd.Series[Any]:
    """Numbers or truth values if every cell plainly is one, and otherwise the text as it stands."""
    other = "," if decimal == "." else "."
    grouped = re.compile(rf"[-+]?[1-9][0-9]{{0,2}}(?:[{other}\xa0\u202f][0-9]{{3}})+")
    plain = {
        text: re.sub(r"[^-\d]", "", text) if grouped.fullmatch(text) else text.translate(_NARROW)
        for text in set(cells) - {""}
    }
    texts = plain.values()
    values: dict[str, object] = {text: text for text in plain}
    dtype, with_gaps = TEXT, TEXT
    if all(_WHOLE.fullmatch(text) and not text.endswith(".000") for text in texts):
        values = {cell: int(text.partition(".")[0]) for cell, text in plain.items()}
        dtype, with_gaps = "int64", "Int64"
    elif all(map(_DECIMAL.fullmatch, texts)):
        values = {cell: float(text.replace(",", ".")) for cell, text in plain.items()}
        dtype = with_gaps = "float64"
    elif all(text.lower() in ("true", "false") for text in texts):
        values = {cell: text.lower() == "true" for cell, text in plain.items()}
        dtype, with_gaps = "bool", "boolean"
    return pd.Series([values.get(c) for c in cells], dtype=with_gaps if "" in cells else dtype)


def explained(frame: pd.DataFrame, tables: list[Worksheet], hands: int, whose: str) -> pd.DataFrame:
    """The frame, with a line on how it was read if that took any judgement.

    A notebook shows the line. A script is warned of any row that was left out.
    """
    frame = keeping_text(frame)
    sentences = [f"Read {counted(hands, 'hand')} {whose}"]
    for table in tables:
        for what, places in table.notes.items():
            where = [repr(table.sheet)] if len(tables) > 1 and places else []
            where += [listed(places, 3)] if places else []
            sentences.append(f"{what} ({', '.join(where)})" if where else what)
    if len(sentences) == 1 and len(tables) == 1:
        return frame
    first, *notes = dict.fromkeys(sentences)
    more = [f"And {len(notes) - 12:,} more like these"] if len(notes) > 12 else []
    frame.attrs["reading"] = ". ".join([first, *notes[:12], *more]) + "."
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell:
        print(frame.attrs["reading"])
    if not hasattr(shell, "kernel"):
        for doubt in (doubt for table in tables for doubt in table.warnings):
            warnings.warn(doubt, stacklevel=3)
    return frame
