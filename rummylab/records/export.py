"""DataFrames as CSV, Excel or Parquet files."""

from __future__ import annotations

import datetime as dt
import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from rummylab.errors import RummyError
from rummylab.formulas.frames import RISKY, TextFrame, keep_as_text, with_text
from rummylab.records.files import PathLike, path_of, saving

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_TEXT, EXCEL_DIGITS = 1_048_576, 16_384, 32_767, 15
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FRAME_NAME = re.compile(r"\w[\w -]{0,30}")


def export(frames: Mapping[str, pd.DataFrame], path: PathLike) -> list[Path]:
    """Write the frames in the format that the suffix names, and return the files written.

    A workbook gets a sheet a frame. Other formats hold one table, so several frames go to
    night-hands.csv, night-moves.csv and so on. No file is replaced until all are written.
    """
    target = path_of(path)
    suffix = target.suffix.lower()
    if suffix != ".xlsx" and suffix not in _WRITERS:
        raise RummyError(
            f"Cannot tell a format from {target.name!r}. End it in .csv, .tsv, .xlsx or .parquet."
        )
    tables = _tables(frames)
    if suffix == ".xlsx":
        with saving(target) as stream:
            _write_workbook(tables, stream)
        return [target]
    files = [target.with_stem(f"{target.stem}-{name}") for name in tables]
    files = files if len(files) > 1 else [target]
    with ExitStack() as drafts:
        for file, (name, frame) in zip(files, tables.items(), strict=True):
            stream = drafts.enter_context(saving(file))
            try:
                _WRITERS[suffix](frame, stream)
            except (TypeError, ValueError, OverflowError, NotImplementedError) as error:
                raise RummyError(f"Cannot write {name} as {suffix}: {error}") from error
            stream.flush()  # meet a full disk now, before any file is replaced
    return files


def _tables(frames: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    if not isinstance(frames, Mapping) or not frames:
        raise RummyError("Give the frames to export by name, such as {'hands': log.hands}.")
    for name, frame in frames.items():
        if not isinstance(frame, pd.DataFrame):
            raise RummyError(f"{name!r} must be a DataFrame, not a {type(frame).__name__}.")
        if not isinstance(name, str) or not _FRAME_NAME.fullmatch(name):
            raise RummyError(f"{name!r} cannot name a sheet. Use up to 31 letters and digits.")
    # A named index, such as the players of the standings, is data too.
    return {
        name: frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame
        for name, frame in frames.items()
    }


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with its headings, cards and other objects as their text."""
    return with_text(frame.rename(columns=str), lambda v: v if _is_plain(v) else str(v))


def _is_plain(value: object) -> bool:
    # A Card is an int too, but is written as its text.
    return type(value) in (int, float, bool) or isinstance(value, np.number | np.bool | dt.date)


def _write_text(frame: pd.DataFrame, stream: BinaryIO, separator: str) -> None:
    # Without the byte-order mark, Excel garbles accents and suit symbols.
    TextFrame(_as_text(frame)).to_csv(
        stream, sep=separator, index=False, encoding="utf-8-sig", lineterminator="\r\n"
    )


def _write_parquet(frame: pd.DataFrame, stream: BinaryIO) -> None:
    _as_text(frame).to_parquet(stream, index=False)


_WRITERS: dict[str, Callable[[pd.DataFrame, BinaryIO], None]] = {
    ".csv": partial(_write_text, separator=","),
    ".tsv": partial(_write_text, separator="\t"),
    ".parquet": _write_parquet,
}


def _write_workbook(frames: Mapping[str, pd.DataFrame], stream: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(sheet: Any, value: Any) -> Any:
        risky = isinstance(value, str) and value.startswith(RISKY)
        return keep_as_text(WriteOnlyCell(sheet, value)) if risky else value

    for name, frame in frames.items():
        _check_fits_excel(name, frame)
    book = Workbook(write_only=True)
    for name, frame in frames.items():
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "A2"
        for row in _excel_rows(frame):
            sheet.append([cell(sheet, value) for value in row])
    book.save(stream)


def _check_fits_excel(name: str, frame: pd.DataFrame) -> None:
    rows, columns = frame.shape
    if rows >= EXCEL_ROWS or columns > EXCEL_COLUMNS:
        raise RummyError(
            f"{name} has {rows:,} rows and {columns:,} columns, but an Excel sheet holds "
            f"{EXCEL_ROWS - 1:,} and {EXCEL_COLUMNS:,}. Export to .csv or .parquet."
        )
    for heading, column in frame.items():
        for text in map(str, [heading, *(column if column.dtype.kind in "OSU" else ())]):
            if _NOT_IN_XML.search(text) or len(text) > EXCEL_TEXT:
                fault = "is too long" if len(text) > EXCEL_TEXT else "has a control character"
                raise RummyError(
                    f"{text!r:.60} in column {heading!r} of {name} {fault} for Excel. "
                    "Change it, or export to .csv or .parquet."
                )


def _excel_rows(frame: pd.DataFrame) -> Iterator[list[object]]:
    yield [str(heading) for heading in frame.columns]
    for row in frame.itertuples(index=False, name=None):
        yield [_excel_value(value) for value in row]


def _excel_value(value: Any) -> object:
    """The value itself where Excel can hold it exactly, and otherwise its text."""
    if value is None or value is pd.NA or value is pd.NaT:
        return None
    if not _is_plain(value) or getattr(value, "tzinfo", None):
        return str(value)
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and math.isnan(value):
        return None
    if isinstance(value, Real) and abs(value) >= 10**EXCEL_DIGITS:
        return str(value)  # a long seed would lose its last digits
    return value
