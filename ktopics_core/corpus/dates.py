"""Dates in their many spellings. Day and month are never guessed: the column or the user must settle the order."""

import re
import warnings

import pandas as pd

from ktopics_core.corpus.months import in_english
from ktopics_core.corpus.source import as_text, spread_sample
from ktopics_core.errors import InputError

_DATE_NAME = re.compile(r"(?i)dat[eaou]|time|year|created|publish|posted|jahr|ann[ée]e|a[ñn]o\b|fecha|day|日|年")
_YEAR_LAST = r"^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)\b(.*)$"
_YEAR_FIRST = r"^(\d{4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)[日일]?"
_MONTH_NAME = r"(?i)(?:\b|\d)(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_TIME_ZONE = r"(:\d\d(?:\.\d+)?) ?(?:Z|UTC|GMT|[+-]\d\d:?\d\d|[A-Z]{1,3}[SD]?T)\b"
_LEAST_READABLE = 0.8


class DayOrderError(InputError):
    """The dates could be day first or month first."""


def parse_dates(column: pd.Series, day_first: bool | None) -> pd.Series:
    """The column as dates in local time, missing where a cell is not a date."""
    codes, distinct = pd.factorize(as_text(column).str.strip())
    cells = pd.Series(distinct).str.replace(_TIME_ZONE, r"\1", regex=True)
    cells = _year_first(cells, day_first, str(column.name)).str.replace(_YEAR_FIRST, r"\1-\2-\3", regex=True)
    cells = cells.str.replace(r"^(\d{4})\.0$", r"\1", regex=True)
    cells = cells.str.replace(r"^(\d\d?)[-/.](\d{4})$", r"\2-\1", regex=True)
    plain = cells.str.contains(r"^(?:1[5-9]|20)\d\d(?:$|-(?:0?\d|1[012])(?:$|-\d)|[01]\d[0-3]\d(?:$|T))")
    dates = _to_dates(cells.where(plain), format="ISO8601")
    has_year = cells.str.contains(r"\d{4}|\d\D+\d") & (cells.str.len() < 50)
    named_month = has_year & cells.str.contains(_MONTH_NAME)
    dates = dates.fillna(_to_dates(cells.where((plain | named_month) & dates.isna()), format="mixed"))
    worded = has_year & ~plain & cells.str.contains(r"[^\d\s.:/-]")
    if (worded & dates.isna()).any():
        dates = dates.fillna(_to_dates(in_english(cells[worded])[dates.isna()], format="mixed"))
    if _DATE_NAME.search(str(column.name)):
        numbers = pd.to_numeric(cells.where(dates.isna()), errors="coerce")
        # Spreadsheets count days from 1899; Unix counts seconds or milliseconds from 1970.
        dates = dates.fillna(_to_dates(numbers.where(numbers.between(2e4, 6e4)) - 25569, unit="D"))
        dates = dates.fillna(_to_dates(numbers.where(numbers.between(3e8, 4e9)), unit="s"))
        dates = dates.fillna(_to_dates(numbers.where(numbers.between(3e11, 4e12)), unit="ms"))
    return pd.Series(dates.to_numpy()[codes], index=column.index, name=column.name)


def read_dates(column: pd.Series, day_first: bool | None) -> pd.Series:
    if (dates := parse_dates(column, day_first)).isna().all():
        raise InputError(f"The column '{column.name}' holds no dates that can be read, such as 2024-01-31.")
    return dates


def order_is_known(column: pd.Series, day_first: bool | None) -> bool:
    try:
        _year_first(as_text(column).str.strip().drop_duplicates(), day_first, str(column.name))
    except DayOrderError:
        return False
    return True


def date_columns(table: pd.DataFrame) -> list[str]:
    """Columns that mostly hold dates, whichever way round: full dates before years, and telling names first."""
    ranks = {}
    for name in table.columns:
        if (sample := spread_sample(table[name], 50)).empty or sample.str.len().median() > 50:
            continue
        if sample.str.contains(r"\d\d").mean() < _LEAST_READABLE:
            continue
        dates = parse_dates(sample, day_first=True).fillna(parse_dates(sample, day_first=False))
        named, only_years = bool(_DATE_NAME.search(name)), bool((dates.dropna().dt.day_of_year == 1).all())
        is_counter = only_years and not named and sample.is_unique
        if dates.notna().mean() >= _LEAST_READABLE and not is_counter:
            ranks[name] = (only_years, not named)
    return sorted(ranks, key=ranks.__getitem__)


def _year_first(cells: pd.Series, day_first: bool | None, name: str) -> pd.Series:
    parts = cells[cells.str.contains(r"^\d\d?[-/.]")].str.extract(_YEAR_LAST).dropna()
    if parts.empty:
        return cells
    first, second, year = (parts[index].astype(int) for index in range(3))
    if day_first is None:
        day_first = bool((first > 12).any())
        if day_first == (second > 12).any() and (first != second).any():
            raise DayOrderError(
                f"The column '{name}' does not show whether the day or the month comes first, as in "
                f"{cells[(first != second).idxmax()]}. Say which with day_first (the order of day and month)."
            )
    day, month = (parts[0], parts[1]) if day_first else (parts[1], parts[0])
    year = year.mask(year < 50, year + 2000).mask(year.between(50, 99), year + 1900)
    # An impossible month is blanked, because the parser would quietly swap it with the day.
    rewritten = (year.astype("str") + "-" + month + "-" + day + parts[3]).mask(month.astype(int) > 12, "")
    return rewritten.reindex(cells.index).fillna(cells)


def _to_dates(cells: pd.Series, **how: str) -> pd.Series:
    with warnings.catch_warnings(action="ignore"):
        dates = pd.to_datetime(cells, errors="coerce", utc=True, **how).dt.tz_localize(None).dt.as_unit("s")
    return dates.where(dates.dt.year > 1000)
