"""Word counts made elsewhere: UCI bag of words, LDA-C, Matrix Market, and sparse matrices."""

import re
import warnings
from collections.abc import Sequence
from typing import Any, TextIO

import numpy as np
from scipy.sparse import coo_array, csr_array

from ktopics_core.corpus.files import File
from ktopics_core.corpus.limits import check_documents
from ktopics_core.errors import InputError

_MOST_TOKENS = 2**31 - 1
_UCI_START = re.compile(r"\s*(\d+\s*\n\s*){3}(\d+[ \t]+\d+[ \t]+\S+\s*(\n|$)|$)")
_LDAC_START = re.compile(r"\s*(0\s*\n\s*)*+\d+([ \t]+\d+:[\d.]+)++[ \t]*(\n|[ \t\d:]*$)")
_LDAC_LINE = re.compile(r"\s*\d+(?:\s+\d+:\d+(?:\.0*)?)*+\s*")


def count_format(file: File) -> str | None:
    head = file.data[:4096].decode("ascii", "ignore").replace("\0", "").replace("\r", "\n")
    if head.lower().startswith("%%matrixmarket"):
        return "Matrix Market"
    if _UCI_START.match(head) or file.path.name.lower().startswith("docword."):
        return "UCI"
    return "LDA-C" if _LDAC_START.match(head) or file.path.suffix.lower() in (".ldac", ".lda-c") else None


def vocabulary_names(counts_name: str) -> list[str]:
    """What the vocabulary beside a count file may be called, the likeliest first."""
    name = counts_name.removeprefix("docword.").partition(".")[0]
    return [f"vocab.{name}.txt", f"{counts_name}.vocab", f"{name}.vocab", "vocab.txt", "vocabulary.txt", "vocab.dat"]


def read_vocabulary(file: File) -> list[str]:
    return [line.strip() for line in file.open_text().read().strip().split("\n")]


def read_counts(file: File, words: int) -> csr_array:
    stream, form = file.open_text(), count_format(file)
    if form == "LDA-C":
        return _read_ldac(stream, words)
    lines = (line for line in stream if line.strip())
    if form == "UCI":
        header = [next(lines, "") for _ in range(3)]
    else:
        if not re.search(r"(?i)coordinate\s+(integer|real)\s+general", next(lines)):
            raise InputError("only the 'coordinate integer general' and 'coordinate real general' forms hold counts.")
        header = next((line for line in lines if not line.startswith("%")), "").split()
    if len(header) != 3 or not all(number.strip().isdecimal() for number in header):
        raise InputError("its header must give the numbers of documents, words and entries.")
    documents, columns, entries = map(int, header)
    triples = _read_triples(stream)
    if len(triples) != entries:
        raise InputError(f"its header promises {entries:,} entries but it holds {len(triples):,}. Is it cut short?")
    if form != "UCI" and documents == words != columns:  # words down the side, as R's tm writes them
        documents, columns, triples = columns, documents, triples[:, [1, 0, 2]]
    check_documents(documents)
    if columns != words:
        raise InputError(f"its header promises {columns:,} words but the vocabulary has {words:,}.")
    return _assemble(triples[:, 0], triples[:, 1], triples[:, 2], (documents, words), first=1)


def checked_counts(matrix: Any, vocabulary: Sequence[str]) -> csr_array:
    """A copy of a documents × words matrix, once it is known to hold counts."""
    if matrix.ndim != 2 or matrix.shape[1] != len(vocabulary):
        raise InputError(f"The matrix has shape {matrix.shape} but the vocabulary has {len(vocabulary):,} words.")
    check_documents(matrix.shape[0])
    entries = coo_array(matrix)
    return _assemble(entries.row, entries.col, entries.data, entries.shape, first=0)


def _read_triples(stream: TextIO) -> np.ndarray:
    try:
        with warnings.catch_warnings(action="ignore"):  # of a file with no entries
            triples = np.loadtxt(stream, comments="%", ndmin=2)
    except ValueError as error:
        raise InputError(f"it is cut short, or an entry is not three numbers: {str(error).split(';')[0]}") from None
    if triples.size and triples.shape[1] != 3:
        raise InputError("each entry must be three numbers: document, word and count.")
    return triples.reshape(-1, 3)


def _read_ldac(stream: TextIO, words: int) -> csr_array:
    documents = []
    for number, line in enumerate(stream, 1):
        if line.isspace():
            continue
        if not _LDAC_LINE.fullmatch(line):
            raise InputError(f"line {number:,} is cut short, or is not a length followed by word:count pairs.")
        values = np.fromstring(line.replace(":", " "), sep=" ")
        if values[0] != len(values) // 2:
            raise InputError(f"line {number:,} promises {values[0]:,.0f} words but holds {len(values) // 2:,}.")
        documents.append(values[1:])
        check_documents(len(documents))
    pairs = np.concatenate([np.zeros(0), *documents])
    rows = np.repeat(np.arange(len(documents)), [len(values) // 2 for values in documents])
    return _assemble(rows, pairs[::2], pairs[1::2], (len(documents), words), first=0)


def _assemble(
    rows: np.ndarray, columns: np.ndarray, values: np.ndarray, shape: tuple[int, int], first: int
) -> csr_array:
    """Counts from entries whose documents and words are numbered from `first`."""
    for what, numbers, size in (("document", rows, shape[0]), ("word", columns, shape[1])):
        if len(wrong := numbers[(numbers < first) | (numbers >= size + first) | (numbers != np.floor(numbers))]):
            raise InputError(f"an entry names {what} {wrong[0]:.12g}, but they run from {first} to {size + first - 1}.")
    if len(wrong := values[(values < 0) | (values != np.floor(values))]):
        raise InputError(f"counts must be whole numbers of 0 or more, not weights such as {wrong[0]:g}.")
    if not 0 < (total := values.sum(dtype=float)) <= _MOST_TOKENS:
        raise InputError(f"the counts add up to {total:,.0f}; they must total between 1 and {_MOST_TOKENS:,}.")
    positions = (rows.astype(np.int32) - first, columns.astype(np.int32) - first)
    counts = csr_array((values.astype(np.int32), positions), shape=shape)
    counts.eliminate_zeros()
    return counts
