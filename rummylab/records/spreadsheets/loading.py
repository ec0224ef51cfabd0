"""From a CSV, TSV, Excel or Parquet file to tables of text."""

from __future__ import annotations

import codecs
import csv
import datetime as dt
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from itertools import islice
from pathlib import PurePath
from typing import Any

from rummylab.errors import RummyError
from rummylab.formulas import unguarded
from rummylab.records.files import path_of
from rummylab.records.spreadsheets.worksheet import Row, Unworked, Worksheet

MOST_BYTES = 50_000_000  # also once unpacked
MOST_ROWS = 1_048_576
MOST_CELLS = 10_000_000
MOST_COLUMNS = 2_000

_MARKS = (
    *((codecs.BOM_UTF32_LE, "utf-32"), (codecs.BOM_UTF32_BE, "utf-32")),
    *((codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16")),
    (codecs.BOM_UTF8, "utf-8"),
)
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))
_SAVE_AS = "Save it as .xlsx or CSV."


def load(path: object, encoding: str | None = None) -> list[Worksheet]:
    """Every sheet of the file that holds anything. Its contents decide the format, not its name."""
    name, data = _from_stream(path) if isinstance(path, io.IOBase) else _from_file(path)
    if isinstance(data, str):
        data, encoding = data.encode(errors="surrogatepass"), "utf-8"
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise RummyError(f"{name} is an old .xls workbook, or has a password. {_SAVE_AS}")
    if data.startswith((b"PK\x03\x04", b"PAR1")):
        tables = _packed_tables(name, data)
    else:
        tables = [_text_table(name, _decoded(name, data, encoding))]
    if not any(table.rows for table in tables):
        raise RummyError(f"{name} is empty.")
    return [table for table in tables if table.rows]


def _from_file(path: object) -> tuple[str, bytes]:
    file = path_of(path)
    try:
        if not file.is_file():
            what = "is a folder, not a file" if file.is_dir() else "was not found"
            raise RummyError(f"{file} {what}. Give the name of a CSV, TSV or .xlsx file.")
        _limit(file.name, file.stat().st_size, MOST_BYTES, "bytes")
        return file.name, file.read_bytes()
    except OSError as error:
        raise RummyError(f"Could not read {file}: {error.strerror}.") from error


def _from_stream(stream: Any) -> tuple[str, bytes | str]:
    """An open file, pasted text in a StringIO, or an upload in a BytesIO."""
    name = getattr(stream, "name", None)
    name = PurePath(name).name if isinstance(name, str) else "The table"
    try:
        data = stream.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        raise RummyError(f"{name} could not be read: {error}. Give the file's name.") from error
    _limit(name, len(data), MOST_BYTES, "bytes")
    return name, data


def _limit(name: str, size: int, most: int, what: str) -> None:
    if size > most:
        raise RummyError(f"{name} is too large: the limit is {most:,} {what}. Split it into parts.")


def _rows(name: str, rows: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    kept, width = [], 0
    for number, cells in rows:
        if any(cells):
            if any(cells[width:]):
                width = max(place for place, cell in enumerate(cells, 1) if cell)
                _limit(name, width, MOST_COLUMNS, "columns")
            kept.append((number, cells))
            _limit(name, width * len(kept), MOST_CELLS, "cells")
    return [Row(n, (*cells[:width], *[""] * (width - len(cells)))) for n, cells in kept]


@lru_cache(maxsize=4096)
def _tidy(text: str) -> str:
    if not text.isascii() or "\x1a" in text:
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return text.strip()


def _decoded(name: str, data: bytes, encoding: str | None) -> str:
    marked = [code for mark, code in _MARKS if data.startswith(mark)][:1]
    start = data[:2000]
    if not marked and start.count(0) > len(start) / 4:
        marked = ["utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"]
    for code in [encoding] if encoding else marked or ["utf-8", "cp1252"]:
        try:
            text = data.decode(code)
        except (LookupError, TypeError):
            raise RummyError(f"encoding must be a name such as 'cp1251', not {code!r}.") from None
        except ValueError:
            continue
        if not _CONTROL.search(text):
            return text.removeprefix("\ufeff")
    raise RummyError(
        f"{name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. {_SAVE_AS} "
        "If it is text, name its encoding, as in encoding='cp1251'."
    )


def _text_table(name: str, text: str) -> Worksheet:
    _limit(name, max(text.count("\n"), text.count("\r")), MOST_ROWS, "rows")
    lines = io.StringIO(text, newline="").readlines()
    lines = ["\n" if line.startswith("```") else line for line in lines]
    told = re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE) if lines else None
    if told and told[1] in ",;\t|:":
        lines[0], separator = "\n", told[1]
    else:
        separator = max("\t;,", key=lambda mark: _regularity(lines, mark))
    _limit(name, text.count(separator), MOST_CELLS, "cells")
    rows = _rows(name, _records(name, lines, separator))
    parted = 2 * sum(any(row.cells[1:]) for row in rows) > len(rows)
    parted &= bool(re.search(r"[;\t]|(?<!\d),|,(?!\d{3}\b)", text))  # 1,200 parts nothing
    typed = () if parted else [line.translate(_INVISIBLE) for line in lines]
    return Worksheet(name, rows, decimal="," if separator == ";" else ".", lines=typed)


def _regularity(lines: list[str], separator: str) -> tuple[int, bool]:
    """How many early lines this separator splits alike, and whether into more than stray gaps."""
    # csv.Sniffer is misled by a title above the header, and by commas between cards.
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for cells in csv.reader(lines[:200], delimiter=separator, skipinitialspace=True):
            if sum(bool(cell.strip()) for cell in cells) > 1:
                widths[len(cells)] += 1
    return widths.total() + max(widths.values(), default=0), separator == "," and not widths


def _records(name: str, lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:  # a quote left open would swallow the rows after it
                spanned = lines[done : reader.line_num]
                list(csv.reader(spanned, delimiter=separator, skipinitialspace=True, strict=True))
            yield done + 1, [unguarded(_tidy(cell)) for cell in cells]
            done = reader.line_num
    except csv.Error as error:
        raise RummyError(
            f"{name}, row {done + 1}: cannot be split into cells ({error}). Is a quote left open?"
        ) from None


def _packed_tables(name: str, data: bytes) -> list[Worksheet]:
    workbook = data.startswith(b"PK")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl remarks on styles, which are not read
            return _workbook_tables(name, data) if workbook else [_parquet_table(name, data)]
    except RummyError:
        raise
    except Exception as error:  # damage surfaces from these libraries as almost any exception
        kind = "an .xlsx workbook" if workbook else "a Parquet file"
        raise RummyError(f"{name} is damaged, or is not {kind}. {_SAVE_AS}") from error


def _workbook_tables(name: str, data: bytes) -> list[Worksheet]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _limit(name, sum(p.file_size for p in archive.infolist()), MOST_BYTES, "bytes unpacked")
    sheets = _sheets(name, data, results=False)
    if any(isinstance(c, Unworked) for rows in sheets.values() for _, row in rows for c in row):
        for title, rows in _sheets(name, data, results=True).items():
            for (_, typed), (_, results) in zip(sheets[title], rows, strict=True):
                typed[:] = [
                    cell if result is None else result
                    for cell, result in zip(typed, results, strict=True)
                ]
    return [
        Worksheet(name, _rows(name, ((n, [cell or "" for cell in row]) for n, row in rows)), title)
        for title, rows in sheets.items()
    ]


def _sheets(name: str, data: bytes, results: bool) -> dict[str, list[tuple[int, list[str | None]]]]:
    """Each sheet's cells, with formulas as typed or as last worked out. None is an empty cell."""
    from openpyxl import load_workbook

    def read(cell: Any) -> str | None:
        if cell.value is None:
            return "" if cell.data_type == "str" else None  # a formula can give empty text
        return Unworked(cell.value) if cell.data_type == "f" else _text_of(cell.value)

    sheets: dict[str, list[tuple[int, list[str | None]]]] = {}
    size = 0
    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=results)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs state them wrong
            rows = sheets[sheet.title] = []
            for number, cells in enumerate(islice(sheet.iter_rows(), MOST_ROWS + 1), 1):
                size += len(cells) or 1
                _limit(name, size, MOST_CELLS, "cells")
                if cells:
                    rows.append((number, [read(cell) for cell in cells]))
                _limit(name, number, MOST_ROWS, "rows")
    return sheets


def _parquet_table(name: str, data: bytes) -> Worksheet:
    from pyarrow import parquet  # type: ignore[import-untyped]

    file = parquet.ParquetFile(io.BytesIO(data))
    about = file.metadata
    _limit(name, about.num_rows, MOST_ROWS, "rows")
    _limit(name, about.num_rows * about.num_columns, MOST_CELLS, "cells")
    unpacked = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
    _limit(name, unpacked, MOST_BYTES, "bytes unpacked")
    columns = file.read().to_pydict()
    # pandas saves its index last. One with no name that only numbers the rows is not the user's.
    for index in (file.schema_arrow.pandas_metadata or {}).get("index_columns", ())[::-1]:
        if isinstance(index, str):
            cells, unnamed = columns.pop(index), index.startswith("__index_level_")
            if not unnamed or not all(isinstance(cell, int) for cell in cells):
                columns = {"" if unnamed and "" not in columns else index: cells} | columns
    rows = [columns, *zip(*columns.values(), strict=True)]
    return Worksheet(name, _rows(name, enumerate(([_text_of(v) for v in row] for row in rows), 1)))


def _text_of(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, dt.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, float):
        text = f"{value:.15g}"
        return text + "0" if re.search(r"\.\d{3}$", text) else text  # 1.250 could mean 1250
    return _tidy(str(value))
