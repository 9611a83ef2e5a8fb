"""From rows of cells to a table: title rows, the header if there is one, and rows of uneven length."""

import re
from collections import Counter
from statistics import median

import pandas as pd

from ktopics_core.corpus.columns import TEXT_NAME
from ktopics_core.corpus.limits import check_cells
from ktopics_core.errors import InputError

MOST_TITLE_ROWS = 20
_SAMPLE_ROWS = 500

Grid = list[list[str]]


def grid_table(grid: Grid, notes: list[str], separator: str = " ") -> pd.DataFrame:
    while grid and not _extent(grid[-1]):
        grid.pop()
    if not grid:
        raise InputError("it is empty.")
    width = _usual_width(grid)
    start = _first_table_row(grid, width)
    if titles := [" ".join(row).strip()[:80] for row in grid[:start] if _extent(row)]:
        notes.append(f"Passed over above the table: {' | '.join(titles)}")
    header, rows = grid[start], [row for row in grid[start + 1 :] if row or width == 1]
    if len(header) == width - 1 and all(len(row) == width for row in rows):
        header = ["", *header]  # R writes no name above its row names
    if not _is_header(header, rows[:_SAMPLE_ROWS]):
        header, rows = [""] * max(len(header), width), [header, *rows]
        notes.append("No header row was found, so the first row is read as a document.")
    check_cells(len(rows), len(header))
    _fit_rows(rows, len(header), separator, notes)
    table = pd.DataFrame(rows, columns=unique_names(header), dtype="str")
    unused = [name for name, given in zip(table, header, strict=True) if not given.strip() and table[name].eq("").all()]
    return table.drop(columns=unused)


def unique_names(names: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for position, given in enumerate(names, 1):
        name = " ".join(given.split()) or f"column_{position}"
        while name in taken:
            name += f"_{position}"
        taken[name] = None
    return list(taken)


def _extent(row: list[str]) -> int:
    """How far a row's filled cells reach."""
    return next((position for position in range(len(row), 0, -1) if row[position - 1].strip()), 0)


def _usual_width(grid: Grid) -> int:
    extents = Counter(extent for row in grid[:_SAMPLE_ROWS] if (extent := _extent(row)) > 1)
    return extents.most_common(1)[0][0] if extents else 1


def _first_table_row(grid: Grid, width: int) -> int:
    filled = [position for position, row in enumerate(grid) if position < _SAMPLE_ROWS and _extent(row)] or [0]
    top = filled[:MOST_TITLE_ROWS]
    for position in top:
        if width == 1:  # a lone column's titles look like its documents, so only a well-known name marks the header
            cell = "".join(grid[position]).strip()
            if position - top[0] < 5 and TEXT_NAME.fullmatch(cell) and (position == top[0] or " " not in cell):
                return position
        elif _extent(grid[position]) >= width:
            if _is_header(grid[position], grid[position + 1 : _SAMPLE_ROWS], margin=2):
                return position
            break
    return next((position for position in top if _extent(grid[position]) > min(width / 2, width - 1)), top[0])


def _is_header(row: list[str], below: Grid, margin: int = 0) -> bool:
    """Each cell votes on whether it is unlike the cells under it."""
    votes = 0
    for position, cell in enumerate(map(str.strip, row)):
        column = [value for other in below if position < len(other) and (value := other[position].strip())]
        if cell and column:
            votes += _header_vote(cell, column)
    return votes >= margin


def _header_vote(cell: str, column: list[str]) -> int:
    length = median(map(len, column))
    shape, alike = Counter(_shape(value[:50]) for value in column).most_common(1)[0]
    if TEXT_NAME.fullmatch(cell) and len(cell.split()) <= 2:
        return 3
    if shape != "words" and length < 40 and alike >= 0.8 * len(column):
        return -2 if _shape(cell) == shape else 2
    if column.count(cell) > len(column) / 100:
        return -2
    if len(set(column)) <= len(column) / 2 and length < 40:
        return 1
    if len(cell) < length / 2 and len(cell.split()) <= 3 and cell[-1] not in ".!。":
        return 2
    return 0 if cell.endswith(("?", ":")) or len(cell) < 15 else -1


def _shape(cell: str) -> str:
    return "number" if re.match(r"[^\w\s]?\d", cell) else "code" if re.search(r"\d", cell) else "words"


def _fit_rows(rows: Grid, width: int, separator: str, notes: list[str]) -> None:
    """Pad short rows. A long row has separators in its text, so its extra cells go back into the wordiest column."""
    uneven = [position for position, row in enumerate(rows) if len(row) != width]
    long = [position for position in uneven if _extent(rows[position]) > width]
    if long:
        sample = rows[:_SAMPLE_ROWS]
        text = max(range(width), key=lambda column: sum(len(row[column]) for row in sample if column < len(row)))
        for position in long:
            row = rows[position]
            end = text + len(row) - width + 1
            row[text:end] = [separator.join(row[text:end])]
        notes.append(
            f"Rows with more cells than the header: {len(long):,}, the first being row {long[0] + 1:,}. "
            f"Their extra cells were joined into column {text + 1}."
        )
    for position in uneven:
        rows[position] = (rows[position] + [""] * width)[:width]
