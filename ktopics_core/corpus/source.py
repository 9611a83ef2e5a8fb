"""What was read, before any cleaning."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Source:
    """A table with a row per document. Count files also bring counts and a vocabulary, and have no text."""

    name: str
    table: pd.DataFrame
    counts: csr_array | None = None
    vocabulary: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # why each file or sheet was left out
    notes: list[str] = field(default_factory=list)  # how the files were understood
    text_column: str | None = None  # set when the format leaves nothing to guess
    origin: tuple[str, ...] = ("CORPUS",)  # the command-line arguments that read it again

    @cached_property
    def is_row(self) -> np.ndarray:
        """False for a table's spacer rows, which keep their place in the numbering but hold nothing."""
        if self.table.shape[1] < 2:
            return np.ones(len(self.table) if self.counts is None else self.counts.shape[0], dtype=bool)
        return (self.table.notna() & self.table.ne("")).any(axis=1).to_numpy()

    @cached_property
    def tokenised(self) -> dict[tuple, Any]:
        """The latest tokens, by the choices that they depend on, so that a new filter need not make them again."""
        return {}

    def texts(self, columns: tuple[str, ...], positions: Any = slice(None)) -> pd.Series:
        first, *others = (as_text(self.table[column].iloc[positions]) for column in columns)
        return (first.str.cat(others, sep="\n\n") if others else first).reset_index(drop=True)


def as_text(column: pd.Series) -> pd.Series:
    return column.astype("str").fillna("")


def spread_sample(column: pd.Series, size: int = 500) -> pd.Series:
    """Filled cells from all through a column, as text."""
    filled = column[column.notna() & column.ne("")]
    return as_text(filled.iloc[:: max(1, len(filled) // size)])
