"""Files for the readers' tests."""

import ast
import csv
import datetime as dt
import io
import re

import odfdo
import openpyxl
import xlwt
from openpyxl.utils import column_index_from_string, range_boundaries


def text_file(folder, text, encoding="utf-8", name="sheet.csv"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def cells(text):
    rows = csv.reader(io.StringIO(text))
    return [[int(c) if c.lstrip("-").isdigit() else c or None for c in row] for row in rows]


def workbook(folder, **sheets):
    """A workbook with a sheet for each keyword, given as rows or as CSV text."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in cells(rows) if isinstance(rows, str) else rows:
            sheet.append(row)
    book.save(folder / "sheet.xlsx")
    return folder / "sheet.xlsx"


def book_of(file, sheets, hidden=(), merged=(), from_1904=False):
    """An .xlsx, .xls or .ods file. `hidden` has titles, and the first sheet's rows and columns."""
    sheets = {
        t: cells(r.replace("|", "\n")) if isinstance(r, str) else r for t, r in sheets.items()
    }
    rows = [n - 1 for n in hidden if isinstance(n, int)]
    columns = [column_index_from_string(c) - 1 for c in hidden if str(c).isupper()]
    spans = [[n - 1 for n in range_boundaries(span)] for span in merged]  # left, top, right, bottom
    write = {".xlsx": _xlsx, ".xls": _xls, ".ods": _ods}[file.suffix]
    write(sheets, hidden, rows, columns, spans, from_1904).save(file)
    return file


def _xlsx(sheets, hidden, rows, columns, spans, from_1904):
    book = openpyxl.Workbook()
    book.remove(book.active)
    if from_1904:
        book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    for title, lines in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for line in lines:
            sheet.append(line)
    first = book.worksheets[0]
    for n in rows:
        first.row_dimensions[n + 1].hidden = True
    for n in columns:
        first.column_dimensions[openpyxl.utils.get_column_letter(n + 1)].hidden = True
    for left, top, right, bottom in spans:
        first.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    return book


def _xls(sheets, hidden, rows, columns, spans, from_1904):
    book = xlwt.Workbook()
    book.dates_1904 = from_1904
    styles = {dt.date: xlwt.easyxf(num_format_str="yyyy-mm-dd")}
    for title, lines in sheets.items():
        sheet = book.add_sheet(title)
        sheet.visibility = int(title in hidden)
        for y, line in enumerate(lines):
            for x, cell in enumerate(line):
                sheet.write(y, x, cell, styles.get(type(cell), xlwt.Style.default_style))
    first = book.get_sheet(0)
    for line in [*map(first.row, rows), *map(first.col, columns)]:
        line.hidden = 1
    first.merged_ranges.extend((top, bottom, left, right) for left, top, right, bottom in spans)
    return book


def _ods(sheets, hidden, rows, columns, spans, from_1904):
    book = odfdo.Document("spreadsheet")
    book.body.clear()
    if from_1904:
        book.body.append(settings := odfdo.Element.from_tag("table:calculation-settings"))
        settings.append(odfdo.Element.from_tag('<table:null-date table:date-value="1904-01-01"/>'))
    for title, lines in sheets.items():
        table = odfdo.Table(title, width=max(map(len, lines)), height=1)
        table.set_values([line or [None] for line in lines])
        book.body.append(table)
        book.set_table_displayed(title, title not in hidden)
    first = book.body.tables[0]
    for span in spans:
        first.set_span(tuple(span))
    for kind, places in ("row", rows), ("column", columns):
        for n in places:
            line = getattr(first, f"get_{kind}")(n)
            line.repeated = None
            line.set_attribute("table:visibility", "collapse")
            getattr(first, f"set_{kind}")(n, line)
    return book


def pasted(text):
    """Text to read, with | between its rows."""
    return io.StringIO(text.replace("|", "\n"))


def offered(error):
    """Each argument that a question offers, with its value as written there."""
    value = r"True|False|'[^']*'|\[[^\]]*\]|\{[^}]*\}|\d+"
    return [(name, ast.literal_eval(v)) for name, v in re.findall(rf"(\w+)=({value})", str(error))]
