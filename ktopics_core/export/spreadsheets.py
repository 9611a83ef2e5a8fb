"""CSV and Excel files in which numbers stay numbers and no text runs as a formula."""

import codecs
import csv
import io
import math
from typing import Any

import pandas as pd
import pyarrow as pa
from pandas.api.types import is_bool_dtype, is_datetime64_dtype, is_numeric_dtype

MOST_ROWS = 1_048_575  # Excel's limits, less the header
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767
MOST_CELLS = 5_000_000  # ours, for one sheet: more takes minutes to write and to open

_FORMULA = r"[\t\r]|\s*[=@＝＠]|\s*[-+－＋][\s\S]"
_SIGNED_NUMBER = r" *[-+][\d.,]+(?:[eE][-+]?\d+)?%? *"
_PLAIN_NUMBER = (
    r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE][-+][0-9][0-9]?)?"  # not 007, nor an id too long for Excel
)


def _inert_text(column: pd.Series) -> pd.Series:
    if is_numeric_dtype(column) or is_datetime64_dtype(column):
        return column
    text = column.astype("str")
    return text.mask(text.str.match(f"(?:{_FORMULA})") & ~text.str.fullmatch(_SIGNED_NUMBER), "'" + text)


def _inert(table: pd.DataFrame) -> pd.DataFrame:
    """The table with an apostrophe before each text, headers too, that a spreadsheet would run as a formula."""
    safe = pd.DataFrame({position: _inert_text(column) for position, (_, column) in enumerate(table.items())})
    return safe.set_axis(_inert_text(pd.Series(table.columns.astype("str"))).tolist(), axis=1)


def csv_bytes(table: pd.DataFrame) -> bytes:
    from pyarrow.csv import WriteOptions, write_csv  # ten times as fast as pandas

    table = _inert(table.reset_index(drop=True))
    csv.writer(header := io.StringIO()).writerow(table.columns)
    file = io.BytesIO()
    file.write(header.getvalue().removesuffix("\r\n").encode() + b"\n")
    columns = [pa.array(column.astype("str") if is_datetime64_dtype(column) else column) for _, column in table.items()]
    write_csv(pa.table(columns, list(table.columns)), file, WriteOptions(include_header=False))
    data = file.getvalue()
    return data if data.isascii() else codecs.BOM_UTF8 + data  # without the mark, Excel garbles other letters


def _cells(column: pd.Series) -> list[Any]:
    if is_bool_dtype(column) or not is_numeric_dtype(column):
        column = column.astype("str").replace("", None)
        if column.dropna().str.fullmatch(_PLAIN_NUMBER).all():  # a CSV source's numbers were read as text
            column = column.astype(float)
    return column.astype(object).where(column.notna(), None).tolist()


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    text = text[:MOST_CHARACTERS]
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take this for its own XML
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


def _fill(sheet: Any, table: pd.DataFrame) -> int:
    """Returns how many cells were too long."""
    columns, cut = [[str(name), *_cells(column)] for name, column in table.items()], 0
    for position, cells in enumerate(columns):
        widths = (len(cell) for cell in cells[:50] if isinstance(cell, str))
        sheet.set_column(position, position, min(max(10, *widths) + 2, 100))
    for row, values in enumerate(zip(*columns, strict=True)):
        for position, value in enumerate(values):
            if value is None:
                continue
            if isinstance(value, str) or (abs(value) >= 1e15 and isinstance(value, int)) or math.isinf(value):
                _write_text(sheet, row, position, str(value))
                cut += len(str(value)) > MOST_CHARACTERS
            else:
                sheet.write_number(row, position, value)
    return cut


def workbook(tables: dict[str, pd.DataFrame], notes: list[tuple[str, str]]) -> bytes:
    """A sheet per table. The first sheet holds the notes, and names whatever Excel could not hold."""
    from xlsxwriter import Workbook

    file, warnings = io.BytesIO(), []
    with Workbook(file, {"constant_memory": True}) as book:

        def new_sheet(name: str) -> Any:
            sheet = book.add_worksheet(name)
            sheet.set_row(0, None, book.add_format({"bold": True}))
            sheet.freeze_panes(1, 0)
            return sheet

        about = new_sheet("notes")
        for name, table in tables.items():
            rows, columns = table.shape
            if rows > MOST_ROWS or columns > MOST_COLUMNS or table.size > MOST_CELLS:
                problem = f"LEFT OUT: {rows:,} rows by {columns:,} columns is too large for a sheet."
            elif cut := _fill(new_sheet(name), table):
                problem = f"SHORTENED to Excel's limit of {MOST_CHARACTERS:,} characters: {cut:,} of its cells."
            else:
                continue
            warnings.append((name, f"{problem} {name}.csv holds everything."))
        _fill(about, pd.DataFrame(warnings + notes, columns=["about", "note"]))
    return file.getvalue()
