"""A log's DataFrames as CSV, Excel or Parquet files."""

import re
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from rummylab.errors import RummyError
from rummylab.formulas.frames import RISKY, TextFrame, keep_as_text
from rummylab.records.files import PathLike, path_of, saving

EXCEL_ROWS, EXCEL_TEXT = 1_048_576, 32_767
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def export(frames: Mapping[str, pd.DataFrame], path: PathLike) -> list[Path]:
    """Write the frames in the format that the suffix names, and return the files written.

    A workbook gets a sheet a frame. Other formats hold one table, so several frames go to
    night-hands.csv, night-moves.csv and so on. No file is replaced until all are written.
    """
    target = path_of(path)
    suffix = target.suffix.lower()
    if suffix not in (".csv", ".tsv", ".xlsx", ".parquet"):
        raise RummyError(
            f"Cannot tell a format from {target.name!r}. End it in .csv, .tsv, .xlsx or .parquet."
        )
    if suffix == ".xlsx":
        with saving(target) as stream:
            _write_workbook(frames, stream)
        return [target]
    files = [target.with_stem(f"{target.stem}-{name}") for name in frames]
    files = files if len(files) > 1 else [target]
    with ExitStack() as drafts:
        for file, frame in zip(files, frames.values(), strict=True):
            stream = drafts.enter_context(saving(file))
            if suffix == ".parquet":
                frame.to_parquet(stream, index=False)
            else:
                _write_text(frame, stream, "," if suffix == ".csv" else "\t")
            stream.flush()  # meet a full disk now, before any file is replaced
    return files


def _write_text(frame: pd.DataFrame, stream: BinaryIO, separator: str) -> None:
    # Without the byte-order mark, Excel garbles accents and suit symbols.
    TextFrame(frame).to_csv(
        stream, sep=separator, index=False, encoding="utf-8-sig", lineterminator="\r\n"
    )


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
        sheet.append(list(frame.columns))
        for row in frame.astype(object).where(frame.notna(), None).itertuples(index=False):
            sheet.append([cell(sheet, value) for value in row])
    book.save(stream)


def _check_fits_excel(name: str, frame: pd.DataFrame) -> None:
    if len(frame) >= EXCEL_ROWS:
        raise RummyError(
            f"{name} has {len(frame):,} rows, but an Excel sheet holds {EXCEL_ROWS - 1:,}. "
            "Export to .csv or .parquet."
        )
    for heading, column in frame.items():
        for text in map(str, column.unique()):
            if _NOT_IN_XML.search(text) or len(text) > EXCEL_TEXT:
                fault = "is too long" if len(text) > EXCEL_TEXT else "has a control character"
                raise RummyError(
                    f"{text!r:.60} in column {heading!r} of {name} {fault} for Excel. "
                    "Change it, or export to .csv or .parquet."
                )
