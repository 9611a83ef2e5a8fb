"""Applying a cleaning to a source."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ktopics_core.corpus import terms
from ktopics_core.corpus.cleaning import Cleaning
from ktopics_core.corpus.columns import find_column, guess_text_column
from ktopics_core.corpus.languages import guess_language, language_code
from ktopics_core.corpus.passages import cut_passages
from ktopics_core.corpus.source import Source
from ktopics_core.corpus.words import Tokens, fold, tokenise
from ktopics_core.errors import InputError


def count_source(source: Source, cleaning: Cleaning) -> dict[str, Any]:
    """The fields of a Corpus that cleaning decides."""
    applied = replace(cleaning.for_counting(), language=language_code(cleaning.language) if cleaning.language else None)
    passages, phrases = None, []
    if source.counts is None:
        applied = _guess_text(source, applied)
        tokens, passages = _tokens(source, applied)
        counted = terms.to_terms(tokens, applied)
        phrases = terms.find_phrases(counted, applied.phrase_min_count) if applied.phrases else []
        counted = terms.join_phrases(counted, phrases)
        counts, words = terms.count(counted.where(counted.ids != terms.DROPPED)), counted.words
        had_words = np.diff(tokens.bounds) > 0
    elif cleaning.text_columns or cleaning.lemmas or cleaning.phrases or cleaning.passage_words:
        raise InputError(f"{source.name} holds word counts. Text columns, lemmas, phrases and passages need text.")
    else:
        counts, words = source.counts, source.vocabulary
        had_words = np.diff(counts.indptr) > 0

    had_terms = np.diff(counts.indptr) > 0
    spread = np.bincount(counts.indices, minlength=len(words))
    if source.counts is None:
        spread[spread == 0] = -1
        spread[len(words) - len(phrases) :][~terms.wanted(phrases, applied)] = -1
        applied = terms.guess_limits(spread, had_terms.sum(), applied)
    else:
        spread[~terms.wanted([fold(word) for word in words], applied)] = -1
    keep = np.flatnonzero(terms.within_limits(words, spread, had_terms.sum(), applied)).tolist()
    if source.counts is None:
        keep.sort(key=words.__getitem__)
    counts = counts[:, keep]
    too_common = np.setdiff1d(np.flatnonzero(spread / had_terms.sum() > (applied.max_share or 1)), keep)

    kept = np.diff(counts.indptr) > 0
    positions = np.arange(len(kept)) if passages is None else passages[:, 0]
    lost = ~kept & source.is_row[positions]
    reasons = np.select(
        [~had_words[lost], ~had_terms[lost]],
        ["Blank: it has no words", "Only stop words, numbers or very short words"],
        "All of its words were filtered out",
    )
    return {
        "counts": _compact(counts[kept]),
        "vocabulary": [words[index] for index in keep],
        "rows": positions[kept] + 1,
        "applied": applied,
        "left_out": _left_out(source, positions[lost], reasons, partly=np.isin(positions[lost], positions[kept])),
        "phrases": phrases,
        "too_common": [words[index] for index in sorted(too_common, key=lambda index: -spread[index])],
        "passages": None if passages is None else passages[kept, 1:],
    }


def _guess_text(source: Source, cleaning: Cleaning) -> Cleaning:
    names = cleaning.text_columns or (source.text_column or guess_text_column(source.table),)
    columns = tuple(dict.fromkeys(find_column(source.table, name) for name in names))
    language = cleaning.language or guess_language(source.texts(columns))
    return replace(cleaning, text_columns=columns, language=language, min_length=cleaning.min_length or 2)


def _tokens(source: Source, cleaning: Cleaning) -> tuple[Tokens, np.ndarray | None]:
    key = (cleaning.text_columns, cleaning.passage_words, cleaning.language == "tr")  # Turkish has its own lower case
    if (made := source.tokenised.get(key)) is None:
        texts, passages = source.texts(cleaning.text_columns or ()), None
        if cleaning.passage_words:
            passages, whole = cut_passages(texts, cleaning.passage_words), texts.tolist()
            texts = pd.Series([whole[row][start:end] for row, start, end in passages.tolist()], dtype="str")
        source.tokenised.clear()
        made = source.tokenised[key] = tokenise(texts, cleaning.language), passages
    return made


def _compact(counts: csr_array) -> csr_array:
    counts.sort_indices()
    parts = (counts.data, counts.indices, counts.indptr)
    return csr_array(tuple(part.astype(np.int32, copy=False) for part in parts), shape=counts.shape)


def _left_out(source: Source, positions: np.ndarray, reasons: np.ndarray, partly: np.ndarray) -> pd.DataFrame:
    files = source.table["file"].iloc[positions] if "file" in source.table else [""] * len(positions)
    reasons = np.where(partly, "One of its passages has no words left", reasons)
    return pd.DataFrame(
        {
            "row": pd.array([None] * len(source.skipped) + (positions + 1).tolist(), dtype="Int64"),
            "file": pd.array([*source.skipped, *files], dtype="str"),
            "reason": pd.array([*source.skipped.values(), *reasons.tolist()], dtype="str"),
        }
    )
