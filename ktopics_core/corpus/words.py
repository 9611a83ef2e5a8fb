"""Text to words. Arrow splits at white space; Unicode's word breaks then run once per distinct chunk."""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from icu4py.breakers import WordBreaker

BATCH_BYTES = 2**25
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # Thai to Chinese: no spaces

# Valid for both Python and Arrow. An unclosed tag is given up at the next one, so the search stays linear.
MARKUP = (
    r"(?i:<(?:script|style)\b(?:[^<]|<[^/s]|</[^s])*</s[a-z]+>|<!--[^<]*?-->|<[!?][a-z][^<>]*>"
    r"|</?[a-z][a-z0-9:]*(?:\s+[a-z:-]+\s*=[^<>]*)?\s*/?>)"
)
ADDRESS = r"(?i:(?:https?://|ftp://|www\.)[!-~]+|[a-z0-9._%+-]{1,64}@[a-z0-9-]+\.[a-z0-9.-]+|\]\([!-(*-~]+\))"

_CHUNK_END = "\v"  # always a segment of its own, and neither unescaping nor normalising can produce it
_JOINERS = re.compile(r"[._:]|'(?<=[a-zß-ɏ]')")  # Unicode reads "end.Next" and "l'eau" as one word
_INVISIBLE = re.compile("[\u00ad\u200e\u200f\u202a-\u202e\u2060\ufeff\ufffe]")


@dataclass(frozen=True, eq=False)
class Tokens:
    """Texts as one run of word numbers. Text i is ids[bounds[i]:bounds[i + 1]]."""

    words: list[str]
    ids: np.ndarray
    bounds: np.ndarray

    def where(self, keep: np.ndarray) -> "Tokens":
        """Only the tokens marked in `keep`."""
        positions = np.flatnonzero(keep)
        return Tokens(self.words, self.ids[positions], np.searchsorted(positions, self.bounds))


def fold(text: str, language: str | None = None) -> str:
    """One spelling for all the ways of typing a word: case, composed accents, ligatures, full-width letters."""
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    if language == "tr":
        text = text.replace("I", "ı")
    # Normalising takes the Thai vowel "am" apart, and the word-break dictionary then fails to find it.
    return text.replace("İ", "i").lower().replace("’", "'").replace("\u0e4d\u0e32", "\u0e33")


def tokenise(texts: pd.Series, language: str | None = None) -> Tokens:
    numbers: dict[str, int] = {}
    ids, lengths = [np.zeros(0, np.int32)], [np.zeros(1, np.int64)]
    for batch in _batches(texts):
        split = pc.utf8_split_whitespace(pc.replace_substring_regex(batch, MARKUP, " "))
        chunks = split.flatten().dictionary_encode()
        words_of_chunk = _break_chunks(chunks.dictionary, language, numbers)
        words = words_of_chunk.take(chunks.indices)
        ids.append(words.flatten().to_numpy())
        lengths.append(np.diff(words.offsets.to_numpy()[split.offsets.to_numpy()]))
    return Tokens(list(numbers), np.concatenate(ids), np.concatenate(lengths).cumsum())


def segment_spans(text: str) -> list[tuple[int, int]]:
    """Where the words of a text lie, leaving out markup and addresses."""
    masked = re.sub(f"{MARKUP}|{ADDRESS}|&#?\\w+;|\\b(?i:won['’]t)|[._:'’]", lambda found: " " * len(found[0]), text)
    spans, start = [], 0
    for segment in WordBreaker(masked, "en"):
        if _is_word(segment):
            spans.append((start, start + len(segment)))
        start += len(segment)
    return spans


def _batches(texts: pd.Series) -> Iterator[pa.Array]:
    column = pa.chunked_array(pa.array(texts, pa.large_string()))
    batch_of_text = pc.binary_length(column).to_numpy().cumsum() // BATCH_BYTES
    for start, size in zip(*np.unique(batch_of_text, return_index=True, return_counts=True)[1:], strict=True):
        yield column.slice(start, size).combine_chunks()


def _break_chunks(chunks: pa.Array, language: str | None, numbers: dict[str, int]) -> pa.Array:
    """The word numbers of each chunk. New words are added to `numbers`."""
    text = _CHUNK_END.join([*pc.replace_substring_regex(chunks, ADDRESS, " ").to_pylist(), ""])
    text = fold(html.unescape(text), language).replace("won't", "will")  # its first piece is a word in its own right
    segments = pa.array(WordBreaker(_JOINERS.sub(" ", text), "en"), pa.large_string()).dictionary_encode()
    kinds = segments.dictionary.to_pylist()
    number_of_kind = [numbers.setdefault(kind, len(numbers)) if _is_word(kind) else -1 for kind in kinds]
    codes = segments.indices.to_numpy()
    ids = np.array(number_of_kind, np.int32)[codes]
    ends = np.flatnonzero(codes == (kinds.index(_CHUNK_END) if kinds else -1))
    return pa.LargeListArray.from_arrays(np.append(0, (ids >= 0).cumsum()[ends]), ids[ids >= 0])


def _is_word(segment: str) -> bool:
    return segment[0].isalnum()
