"""CSV and its relatives. The dialect is the one that gives the most even rows, and it must hold to the last line."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import Any

import pandas as pd

from ktopics_core.corpus.columns import TEXT_NAME
from ktopics_core.corpus.files import File
from ktopics_core.corpus.grids import MOST_TITLE_ROWS, grid_table
from ktopics_core.corpus.limits import MAX_DOCUMENTS, check_documents
from ktopics_core.errors import InputError

_SEPARATORS = "\t,;|"
_ONE_COLUMN = "\x1f"  # a separator that text does not hold
_SAMPLE_LINES = 3000

Dialect = dict[str, Any]


def read_delimited(file: File, notes: list[str]) -> pd.DataFrame:
    csv.field_size_limit(2**31 - 1)
    sample = file.open_text().readlines(2**20)[:_SAMPLE_LINES]
    declared = re.match(r'(?i)"?sep=(.)\W*$', sample[0]) if sample else None
    failures = []
    for dialect in _best_dialects(sample[bool(declared) :], declared[1] if declared else _SEPARATORS):
        reader = csv.reader(islice(file.open_text(), bool(declared), None), **dialect)
        grid: list[list[str]] = []
        try:
            grid.extend(
                islice(filter(None, reader) if dialect["delimiter"] != _ONE_COLUMN else reader, MAX_DOCUMENTS + 99)
            )
        except csv.Error:
            failures.append(
                f"a quotation mark is out of place or never closed, in row {len(grid):,} (by line "
                f"{reader.line_num:,}). The file may be cut short; if not, mend that cell."
            )
            continue
        check_documents(len(grid) - MOST_TITLE_ROWS)
        return grid_table(grid, notes, dialect["delimiter"])
    raise InputError(failures[0])


def looks_like_table(head: str) -> bool:
    """Whether a .txt file is a table: even rows of tabs, as spreadsheets export, or a header that names the text."""
    lines = head.splitlines(keepends=True)[:_SAMPLE_LINES]
    names = re.split("[,;|]", head.partition("\n")[0].replace('"', ""))
    if len(names) > 1 and any(TEXT_NAME.fullmatch(name) and " " not in name for name in names):
        return _best_dialects(lines, _SEPARATORS)[0]["delimiter"] != _ONE_COLUMN
    return "\t" in head and not head.startswith("\t") and _evenness(lines, {"delimiter": "\t"}) >= 0.9


def _best_dialects(sample: list[str], separators: str) -> list[Dialect]:
    text = "".join(sample)
    opened = Counter(re.findall(r"(?m)(?:^|[\t,;|])([\"'])", text))
    quotings: list[Dialect] = [{"quotechar": "'"}] if opened["'"] > opened['"'] else []
    quotings += [{}, {"escapechar": "\\"}] if '\\"' in text else [{}]
    unquoted = {"quoting": csv.QUOTE_NONE}
    scored = [
        (_evenness(sample, dialect), dialect)
        for separator in separators
        if separator in text
        for quoting in ([*quotings, unquoted] if separator == "\t" else quotings)
        for dialect in [{"delimiter": separator, "skipinitialspace": True, "strict": True, **quoting}]
    ]
    if best := max((score for score, _ in scored), default=0):
        return [dialect for score, dialect in scored if score == best]
    # Where most lines are quoted, a quote that goes wrong is a fault, and not part of the text.
    alone = quotings if opened['"'] > len(sample) / 2 else [*quotings, unquoted]
    return [{"delimiter": _ONE_COLUMN, "strict": True, **quoting} for quoting in alone]


def _evenness(sample: list[str], dialect: Dialect) -> float:
    """The share of rows with the usual number of cells, or 0 if the separator looks like mere punctuation."""
    widths = list(_widths(sample, dialect))
    table = list(dropwhile(lambda width: width == 1, widths[:MOST_TITLE_ROWS])) + widths[MOST_TITLE_ROWS:]
    if not (wide := Counter(width for width in table if width > 1)):
        return 0
    share = wide.most_common(1)[0][1] / len(table)
    separator = dialect["delimiter"]
    first = next((line for line in sample if separator in line), "")
    like_prose = separator in ",;" and first.count(separator + " ") == first.count(separator)
    starts_alone = widths[0] == 1
    needed = 0.2 + 0.7 * like_prose + 0.6 * starts_alone
    return share * len(table) / len(widths) if share >= needed and 2 * len(table) >= len(widths) else 0


def _widths(sample: list[str], dialect: Dialect) -> Iterator[int]:
    """The number of cells in each row, with 0 for a row that breaks the dialect's rules."""
    reader = csv.reader(sample, **dialect)
    while True:
        try:
            yield from map(len, filter(None, reader))
            return
        except csv.Error:
            yield 0
