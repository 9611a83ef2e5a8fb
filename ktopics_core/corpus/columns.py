"""Guessing which columns hold the text and the categories."""

import re

import pandas as pd

from ktopics_core.corpus.dates import date_columns
from ktopics_core.corpus.source import spread_sample
from ktopics_core.corpus.words import ADDRESS, UNSPACED
from ktopics_core.errors import InputError

MOST_CATEGORIES = 60
TEXT_NAME = re.compile(
    r"(?i)(.*[\W_])?(texts?|texto|texte|body|content|abstract|reviews?|comments?|answers?|responses?|message"
    r"|description|document|tweet|feedback|transcript)"
)
_CATEGORY_NAME = re.compile(r"(?i)label|categor|class|group|topic|folder|party|section|sentiment|treat|genre|type")


def find_column(table: pd.DataFrame, name: str) -> str:
    """The table's own spelling of a column's name."""
    for column in sorted(table.columns, key=lambda column: column != name):
        if column.casefold() == name.strip().casefold():
            return column
    raise InputError(f"There is no column '{name}'. The columns are: {', '.join(table.columns[:50]) or 'none'}.")


def prose_size(column: pd.Series) -> float:
    """Roughly how many words of running text a column holds. Repeated values and addresses do not count."""
    if not isinstance(column.dtype, pd.StringDtype) or (sample := spread_sample(column, 100)).empty:
        return 0
    cells = sample.drop_duplicates().str.slice(0, 2000).str.replace(ADDRESS, "", regex=True)
    words = sum(len(re.findall(rf"[^\W\d_]\S?\s|[{UNSPACED}]{{2}}", cell)) for cell in cells)
    words = max(0, words - cells.str.count(r"\d+").sum() / 2)  # "Thu Feb 01 23:30 2024" is not prose
    lone_words = sum(any(map(str.isalpha, cell)) for cell in cells) / 20
    return (words + lone_words) / len(sample) * column.ne("").sum()


def guess_text_column(table: pd.DataFrame) -> str:
    sizes = {name: prose_size(table[name]) * (5 if TEXT_NAME.fullmatch(name) else 1) for name in table.columns}
    wordiest = sorted(filter(sizes.get, sizes), key=sizes.__getitem__, reverse=True)
    if not wordiest:
        raise InputError(f"No column holds any text. The columns are: {', '.join(table.columns[:50])}.")
    return next((name for name in wordiest if not date_columns(table[[name]])), wordiest[0])


def as_categories(column: pd.Series) -> pd.Series:
    """A column's values as labels, missing where blank. Spellings that differ only in case share the first one."""
    labels = column.astype("str").str.strip()
    labels = labels.mask(labels == "")
    return labels.groupby(labels.str.lower()).transform("first") if labels.notna().any() else labels


def category_columns(table: pd.DataFrame) -> list[str]:
    """Columns with a few short values that repeat, the likeliest first."""
    ranks = {}
    for name in table.columns:
        sample = spread_sample(table[name])
        if sample.empty or sample.str.len().mean() > 60 or as_categories(sample).nunique() > MOST_CATEGORIES:
            continue
        labels, named = as_categories(table[name]), bool(_CATEGORY_NAME.search(name))
        if 2 <= (distinct := labels.nunique()) <= min(MOST_CATEGORIES, labels.count() * (1 if named else 0.7)):
            ranks[name] = (not named, labels.count() < len(table) / 2, distinct > 20, -distinct)
    return sorted(ranks, key=ranks.__getitem__)
