"""Finding documents, and the words in them that show a topic."""

import numpy as np
import pandas as pd

from ktopics_core.corpus.record import Corpus

READ_CHARACTERS = 20_000  # of one document; marking more would slow a page

Excerpt = list[tuple[str, int | None]]  # text in pieces, each with the topic that it most likely came from, or None


def excerpt(corpus: Corpus, text: str, theta: np.ndarray, phi: np.ndarray, topic: int | None, length: int) -> Excerpt:
    """With a topic, the stretch that has most of its words. Without, the start, with every topic's words."""
    read = text[: READ_CHARACTERS if topic else length]
    starts, ends, words = np.array(corpus.word_spans(read), dtype=int).reshape(-1, 3).T
    owners = (phi[:, words].T * theta).argmax(axis=1) + 1
    first, last = 0, len(read)
    if topic:
        starts, ends, words, owners = (values[owners == topic] for values in (starts, ends, words, owners))
        if len(read) > length and len(starts):
            weight = np.append(0, np.sqrt(phi[topic - 1, words]).cumsum())
            best = starts[(weight[np.searchsorted(ends, starts + length, "right")] - weight[:-1]).argmax()]
            first = int(best) if best > length / 8 else 0
        last = min(first + length, last)
        last = max(read.rfind(" ", last - 30, last), 0) or last if last < len(read) else last
    pieces: Excerpt = [("… ", None)] if first else []
    at = first
    for start, end, owner in zip(starts.tolist(), ends.tolist(), owners.tolist(), strict=True):
        if at <= start and end <= last:
            pieces += [(read[at:start], None), (read[start:end], owner)]
            at = end
    pieces.append((read[at:last] + " …" * (last < len(text)), None))
    return pieces


def _contains(column: pd.Series, query: str) -> np.ndarray:
    return column.astype("str").str.contains(query, case=False, regex=False, na=False).to_numpy()


def find(corpus: Corpus, query: str) -> np.ndarray:
    """Documents, best first: by row number, by the query in their columns or text, then by its counted words."""
    scores = np.zeros(len(corpus.rows))
    spans = corpus.word_spans(query)
    if spans:
        uses = corpus.counts[:, sorted({word for *_, word in spans})]
        scores += (np.diff(uses.indptr) == uses.shape[1]) * (1 - 1 / (1 + uses.sum(axis=1)))
    is_one_word = [span[:2] for span in spans] == [(0, len(query))]
    if corpus.applied.text_columns and not is_one_word:
        texts = corpus.source.texts(corpus.applied.text_columns)
        found = _contains(texts, query)[corpus.rows - 1]
        if corpus.passages is not None:
            whole, places = texts.tolist(), zip(corpus.rows[found], corpus.passages[found], strict=True)
            found[found] = [query.lower() in whole[row - 1][start:end].lower() for row, (start, end) in places]
        scores += found
    for _, column in corpus.columns().items():
        scores += _contains(column, query) * (0.5 if is_one_word else 1)
    if query.isdecimal() and len(query) < 10:
        scores[corpus.rows == int(query)] = np.inf
    return np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
