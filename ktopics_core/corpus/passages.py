"""Cutting long texts into passages of even length, at the ends of sentences where possible."""

import re
from itertools import accumulate, pairwise

import numpy as np
import pandas as pd

from ktopics_core.corpus.limits import check_documents
from ktopics_core.corpus.words import UNSPACED

_BREAKS = [re.compile(r"\n\s*?\n|[.!?؟।][\"'”’)]?\s|[。！？]"), re.compile(r"[\s，、]")]


def cut_passages(texts: pd.Series, words: int) -> np.ndarray:
    """A row (text, start, end) per passage. Every character of every text is in exactly one."""
    sizes = texts.str.count(r"\S+") + texts.str.count(f"[{UNSPACED}]{{2}}")
    pieces = np.maximum(1, np.round(sizes.to_numpy() / words)).astype(int)
    check_documents(pieces.sum())
    passages = []
    for position, (text, parts) in enumerate(zip(texts, pieces.tolist(), strict=True)):
        step = len(text) / parts
        cuts = [0, *(_next_break(text, int(part * step), int(step / 2)) for part in range(1, parts)), len(text)]
        passages += [(position, start, end) for start, end in pairwise(accumulate(cuts, max))]
    return np.array(passages, dtype=np.int64)


def _next_break(text: str, start: int, reach: int) -> int:
    found = _BREAKS[0].search(text, start, start + reach) or _BREAKS[1].search(text, start, start + 2 * reach + 40)
    return found.end() if found else start
