"""Spreadsheets, JSON, Parquet and DataFrames as tables whose columns each have one type."""

import io
import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ktopics_core.corpus.columns import TEXT_NAME
from ktopics_core.corpus.files import File
from ktopics_core.corpus.grids import grid_table, unique_names
from ktopics_core.corpus.limits import MAX_DOCUMENTS, MAX_JSON_DEPTH, Allowance, check_cells, check_documents
from ktopics_core.errors import InputError

_TOO_DEEP = f"its JSON is nested past the limit of {MAX_JSON_DEPTH} levels."


def tidy(frame: pd.DataFrame) -> pd.DataFrame:
    """Numbers, truth values and dates keep their type; every other column becomes text."""
    check_documents(len(frame))
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    names = unique_names([cell_text(name) for name in frame.columns])
    columns = (column.reset_index(drop=True) for _, column in frame.items())
    return pd.DataFrame({name: _one_type(column) for name, column in zip(names, columns, strict=True)})


def _one_type(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.StringDtype):
        return column.astype("str").fillna("")
    if column.dtype.kind in "biufM":
        return column
    return pd.Series([cell_text(cell) for cell in column], dtype="str")


def cell_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell if cell.isascii() else cell.encode(errors="replace").decode()  # JSON may hold half an emoji
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, list | tuple | np.ndarray | dict):
        return " ".join(map(cell_text, cell.values() if isinstance(cell, dict) else cell))
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if pd.isna(cell) else str(cell)


def read_sheets(file: File, notes: list[str], only: str | None) -> dict[str, pd.DataFrame]:
    from python_calamine import CalamineWorkbook

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
    names = [name for name in workbook.sheet_names if not only or name.strip().casefold() == only.strip().casefold()]
    if not names:
        raise InputError(f"it has no sheet '{only}'. Its sheets are: {', '.join(workbook.sheet_names)}.")
    tables = {}
    for name in names:
        rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
        grid = [[cell_text(cell) for cell in row] for row in rows]
        if any(cell.strip() for row in grid for cell in row):
            tables[name] = grid_table(grid, notes)
    if not tables:
        raise InputError(f"its sheet '{only}' is empty." if only else "every sheet is empty.")
    return tables


def read_parquet(file: File, allowance: Allowance) -> pd.DataFrame:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    parquet = ParquetFile(io.BytesIO(file.data))
    check_documents(parquet.metadata.num_rows)
    check_cells(parquet.metadata.num_rows, parquet.metadata.num_columns)
    batches = []
    for batch in parquet.iter_batches(batch_size=256):  # a repeated value is stored once, so sizes show only now
        allowance.spend(batch.nbytes)
        batches.append(batch)
    return tidy(pa.Table.from_batches(batches, parquet.schema_arrow).to_pandas())


def read_json(file: File) -> pd.DataFrame:
    try:
        values = list(islice(_json_values(file.open_text().read()), MAX_DOCUMENTS + 1))
    except json.JSONDecodeError as error:
        raise InputError(f"it is cut short or is not valid JSON, at line {error.lineno:,} ({error.msg}).") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    return records_table(_records(values[0]) if len(values) == 1 else values)


def records_table(records: list[Any]) -> pd.DataFrame:
    """A row per record. Nested fields become columns such as user.name; a bare string is the row's text."""
    check_documents(len(records))
    rows = [dict(_fields(record if isinstance(record, dict) else {"text": record})) for record in records]
    check_cells(len(rows), len({name for row in rows for name in row}))
    return tidy(pd.DataFrame(rows, dtype=object))


def _json_values(text: str) -> Iterator[Any]:
    """One value, or one after another as in JSON Lines."""
    decoder, skip_space = json.JSONDecoder(strict=False), json.decoder.WHITESPACE.match  # type: ignore[attr-defined]
    position = 0
    while (position := skip_space(text, position).end()) < len(text):
        value, position = decoder.raw_decode(text, position)
        yield value


def _records(value: Any, depth: int = 0) -> list[Any]:
    """The documents in one JSON value, in the layouts that pandas and web services write."""
    if depth > MAX_JSON_DEPTH:
        raise InputError(_TOO_DEEP)
    if not isinstance(value, dict) or not value:
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(value["columns"], row, strict=True)) for row in value["data"]]
    if all(
        isinstance(part, list) and len(part) == len(parts[0]) > 0 and not isinstance(part[0], dict) for part in parts
    ):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        if all(key.isdigit() for key in parts[0]):
            return [{name: column[key] for name, column in value.items()} for key in parts[0]]
        if len(parts) > 1:
            return [{"id": key} | record for key, record in value.items()]
    if all(isinstance(part, str) for part in parts) and not any(map(TEXT_NAME.fullmatch, value)):
        return [{"id": key, "text": text} for key, text in value.items()]
    inner = [value["data"]] if isinstance(value.get("data"), list) else parts
    wrapped = max((_records(part, depth + 1) for part in inner if isinstance(part, list | dict)), key=len, default=[])
    has_own_text = any(TEXT_NAME.fullmatch(key) and isinstance(part, str) for key, part in value.items())
    return wrapped if len(wrapped) > has_own_text else [value]


def _fields(record: dict, prefix: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    if depth > MAX_JSON_DEPTH:
        raise InputError(_TOO_DEEP)
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.", depth + 1)
        else:
            yield f"{prefix}{name}", value
