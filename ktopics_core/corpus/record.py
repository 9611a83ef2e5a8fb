"""A corpus: word counts per document, and where each document came from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ktopics_core.corpus import columns, dates, terms
from ktopics_core.corpus.cleaning import Cleaning
from ktopics_core.corpus.counting import count_source
from ktopics_core.corpus.source import Source, as_text
from ktopics_core.corpus.words import Tokens, fold, segment_spans, tokenise

MAX_TOPICS = 500


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    counts: csr_array  # documents × words, int32, sorted indices, no empty document
    vocabulary: list[str]
    rows: np.ndarray  # each document's row in the source, counted from 1 without the header
    source: Source
    cleaning: Cleaning  # as the user chose
    applied: Cleaning  # the choices that made the counts, with every guess filled in
    left_out: pd.DataFrame  # row, file, reason
    phrases: list[str]
    passages: np.ndarray | None  # each document's start and end within its row's text
    too_common: list[str]  # the words that max_share removed, the most widespread first

    @classmethod
    def from_source(cls, source: Source, cleaning: Cleaning) -> "Corpus":
        return cls(name=source.name, source=source, cleaning=cleaning, **count_source(source, cleaning))._checked()

    def recleaned(self, cleaning: Cleaning) -> "Corpus":
        """The same source under other choices. Choosing only dates or categories keeps the very same `counts`."""
        if cleaning.for_counting() == self.cleaning.for_counting():
            return replace(self, cleaning=cleaning)._checked()
        return self.from_source(self.source, cleaning)

    def _checked(self) -> "Corpus":
        """A column that was named but cannot serve is refused now, and not on some later page."""
        if self.cleaning.date_column:
            self.dates()
        if self.cleaning.category_column:
            self.categories()
        return self

    @property
    def text_column(self) -> str | None:
        return " + ".join(self.applied.text_columns or ()) or None

    @property
    def language(self) -> str | None:
        return self.applied.language

    @property
    def rows_read(self) -> int:
        return int(self.source.is_row.sum())

    @cached_property
    def repeats(self) -> int:
        """How many documents have the same counts as an earlier one."""
        return len(self.rows) - 1 - int(document_groups(self.counts).max())

    @property
    def needs_passages(self) -> bool:
        """Whether the texts are so long, or so few, that topics would be better found in passages."""
        mean_length = self.counts.sum() / len(self.rows)
        can_split = self.source.counts is None and self.passages is None
        return can_split and bool(mean_length > (1500 if len(self.rows) >= 30 else 300))

    def top_words(self, n: int = 100) -> list[str]:
        return self.word_frequencies(n)["word"].tolist()

    def word_frequencies(self, n: int) -> pd.DataFrame:
        """The n commonest words, with their `count` and the number of `documents` that hold them."""
        totals = self.counts.sum(axis=0)
        top = np.argsort(-totals, kind="stable")[:n]
        spread = np.bincount(self.counts.indices, minlength=len(totals))
        return pd.DataFrame({"word": [self.vocabulary[i] for i in top], "count": totals[top], "documents": spread[top]})

    def word_counts(self, document: int) -> dict[str, int]:
        """A document's words, the commonest first."""
        row = self.counts[[document]]
        return {self.vocabulary[row.indices[at]]: int(row.data[at]) for at in np.argsort(-row.data, kind="stable")}

    def text(self, document: int) -> str:
        """The original text or passage. For counts, the document's words."""
        if not self.applied.text_columns:
            return " ".join(self.word_counts(document))
        whole = self.source.texts(self.applied.text_columns, [self.rows[document] - 1])[0]
        return whole if self.passages is None else whole[slice(*self.passages[document])]

    def columns(self) -> pd.DataFrame:
        """The source's other columns, with a row per document."""
        return self._other_columns.reindex(self.rows - 1).reset_index(drop=True)

    @cached_property
    def _other_columns(self) -> pd.DataFrame:
        return self.source.table.drop(columns=list(self.applied.text_columns or ()))

    @cached_property
    def _date_order_known(self) -> dict[str, bool]:
        table = self._other_columns
        return {name: dates.order_is_known(table[name], self.cleaning.day_first) for name in dates.date_columns(table)}

    @property
    def date_columns(self) -> list[str]:
        """The columns that can serve as dates, the likeliest first."""
        return [name for name, known in self._date_order_known.items() if known]

    @property
    def ambiguous_date_columns(self) -> list[str]:
        """The columns that could serve as dates once `day_first` is chosen."""
        return [name for name, known in self._date_order_known.items() if not known]

    @cached_property
    def category_columns(self) -> list[str]:
        """The columns that can serve as categories, the likeliest first."""
        return columns.category_columns(self._other_columns.drop(columns=list(self._date_order_known)))

    @property
    def date_column(self) -> str | None:
        return self._chosen(self.cleaning.date_column, self.date_columns)

    @property
    def category_column(self) -> str | None:
        return self._chosen(self.cleaning.category_column, self.category_columns)

    def _chosen(self, choice: str | None, candidates: list[str]) -> str | None:
        if choice is None:
            return next(iter(candidates), None)
        return columns.find_column(self.source.table, choice) if choice else None

    def dates(self, column: str | None = None) -> pd.Series | None:
        """Each document's date, missing where its cell holds none."""
        if not (name := column or self.date_column):
            return None
        return self._per_document(dates.read_dates(self._column(name), self.cleaning.day_first))

    def categories(self, column: str | None = None) -> pd.Series | None:
        """Each document's category as text, missing where its cell is blank."""
        name = column or self.category_column
        return self._per_document(columns.as_categories(self._column(name))) if name else None

    def _column(self, name: str) -> pd.Series:
        return self.source.table[columns.find_column(self.source.table, name)]

    def _per_document(self, column: pd.Series) -> pd.Series:
        return column.iloc[self.rows - 1].reset_index(drop=True)

    @cached_property
    def notes(self) -> list[str]:
        """What the user should know about how the source was understood."""
        notes = list(self.source.notes)
        if spacers := len(self.source.is_row) - self.rows_read:
            notes.append(f"Empty rows passed over: {spacers:,}.")
        if common := self.too_common:
            more = f" and {len(common) - 8:,} more" if len(common) > 8 else ""
            notes.append(
                f"Removed for being in over {self.applied.max_share:.0%} of documents: {', '.join(common[:8])}{more}."
            )
        notes += [
            f"'{name}' is not used for dates until you say whether the day or the month comes first (day_first)."
            for name in self.ambiguous_date_columns
        ]
        if (found := self.dates()) is not None and (undated := found.isna().sum()):
            notes.append(f"Documents with no readable date in '{found.name}': {undated:,}.")
        return notes

    def count_new(self, texts: Iterable[str]) -> csr_array:
        """New documents, cleaned the same way and counted on this vocabulary. A row may be empty."""
        tokens = self._on_vocabulary(tokenise(as_text(pd.Series(list(texts), dtype=object)), self.language))
        return terms.count(tokens.where(tokens.ids >= 0))

    def word_spans(self, text: str) -> list[tuple[int, int, int]]:
        """The start, end and vocabulary index of each counted word or phrase in a text."""
        if self.source.counts is not None:  # such a vocabulary may hold anything but spaces
            found = ((*piece.span(), self._word_index.get(fold(piece[0]), -1)) for piece in re.finditer(r"\S+", text))
            return [span for span in found if span[2] >= 0]
        spans = segment_spans(text)
        tokens = tokenise(pd.Series([text[start:end] for start, end in spans], dtype="str"), self.language)
        span_of_token = np.repeat(np.arange(len(spans)), np.diff(tokens.bounds))
        words = self._on_vocabulary(Tokens(tokens.words, tokens.ids, tokens.bounds[[0, -1]])).ids.tolist()
        return [
            (spans[span_of_token[at]][0], spans[span_of_token[at + ("_" in self.vocabulary[word])]][1], word)
            for at, word in enumerate(words)
            if word >= 0
        ]

    @cached_property
    def _word_index(self) -> dict[str, int]:
        return {fold(word): index for index, word in enumerate(self.vocabulary)}

    def _on_vocabulary(self, tokens: Tokens) -> Tokens:
        """The same run of tokens as vocabulary indices, with -1 for those that are not counted."""
        if self.source.counts is None:
            tokens = terms.join_phrases(terms.to_terms(tokens, self.applied), self.phrases)
        index_of_term = np.array([self._word_index.get(term, -1) for term in tokens.words], np.int32)
        return Tokens(self.vocabulary, index_of_term[tokens.ids], tokens.bounds)


def document_groups(counts: csr_array) -> np.ndarray:
    """A number per document, from 0 in order of first appearance. Documents with identical counts share one."""
    first_seen: dict[bytes, int] = {}
    pairs = np.column_stack([counts.indices, counts.data]).astype(np.int32)
    keys = (pairs[start:end].tobytes() for start, end in pairwise(counts.indptr.tolist()))
    return np.array([first_seen.setdefault(key, len(first_seen)) for key in keys], dtype=np.int64)
