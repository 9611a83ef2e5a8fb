"""A corpus: word counts per document, and where each document came from."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

MAX_TOPICS = 500


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    counts: csr_array  # documents × words, int32, sorted indices, no empty document
    vocabulary: list[str]
    rows: np.ndarray  # each document's row in the source, counted from 1 without the header


def document_groups(counts: csr_array) -> np.ndarray:
    """A number per document, from 0 in order of first appearance. Documents with identical counts share one."""
    first_seen: dict[bytes, int] = {}
    pairs = np.column_stack([counts.indices, counts.data]).astype(np.int32)
    bounds = counts.indptr.tolist()
    keys = (pairs[start:end].tobytes() for start, end in zip(bounds, bounds[1:], strict=False))
    return np.array([first_seen.setdefault(key, len(first_seen)) for key in keys], dtype=np.int64)
