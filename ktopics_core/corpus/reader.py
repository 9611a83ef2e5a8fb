"""The one way in, for the dashboard, the command line and Python."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from ktopics_core.corpus.cleaning import Cleaning
from ktopics_core.corpus.collection import Collection
from ktopics_core.corpus.count_files import checked_counts
from ktopics_core.corpus.documents import SPLITS
from ktopics_core.corpus.files import files_under, is_hidden
from ktopics_core.corpus.limits import Allowance
from ktopics_core.corpus.record import Corpus
from ktopics_core.corpus.samples import SAMPLES, read_sample
from ktopics_core.corpus.source import Source
from ktopics_core.corpus.tables import records_table, tidy
from ktopics_core.errors import InputError

READING_OPTIONS = ("encoding", "split", "sheet")


def read(
    data: Any,
    cleaning: Cleaning | None = None,
    *,
    encoding: str | None = None,
    split: str | None = None,
    sheet: str | None = None,
    vocabulary: Iterable[str] | None = None,
    name: str | None = None,
) -> Corpus:
    """Read and clean a corpus.

    `data` is a file or folder, a sample's name, a list of `Path`s or of (name, bytes) files, a DataFrame, a list of
    strings (the documents themselves), or a documents × words matrix of counts with its `vocabulary`.
    `split` says whether each "line", "paragraph" or "file" of plain text is a document.
    `sheet` names the one sheet of a workbook to read.
    """
    if split not in (None, *SPLITS):
        raise InputError(f"split must be one of {', '.join(SPLITS)}, not '{split}'.")
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(f"The encoding '{encoding}' is not known. Try utf-8, utf-16 or windows-1252.") from None
    how = dict(zip(READING_OPTIONS, (encoding, split, sheet), strict=True))
    source = _matrix_source(data, vocabulary) if issparse(data) or vocabulary is not None else _source(data, how)
    if source.counts is None and source.table.empty:
        raise InputError("There are no documents: the input is empty.")
    options = [f"--{option}={value}" for option, value in how.items() if value]
    origin = (os.fspath(data),) if isinstance(data, str | os.PathLike) else source.origin
    source = replace(source, name=name or source.name, origin=(*origin, *options))
    return Corpus.from_source(source, cleaning or Cleaning())


def _matrix_source(matrix: Any, vocabulary: Iterable[str] | None) -> Source:
    if vocabulary is None or not (issparse(matrix) or isinstance(matrix, np.ndarray)):
        raise InputError("Give a matrix of counts together with vocabulary=, the word of each of its columns.")
    # A mapping is word → column, as scikit-learn's vectorisers hold it.
    ordered = sorted(vocabulary, key=vocabulary.__getitem__) if isinstance(vocabulary, Mapping) else vocabulary
    words = [str(word) for word in ordered]
    return Source("counts", pd.DataFrame(), checked_counts(matrix, words), words)


def _source(data: Any, how: dict[str, Any]) -> Source:
    if isinstance(data, pd.DataFrame):
        return Source("table", tidy(data))
    if isinstance(data, str) and data.lower() in SAMPLES and not os.path.exists(data):  # noqa: PTH110
        return read_sample(data.lower(), lambda files: _uploaded_source(files, {}))
    if isinstance(data, str | os.PathLike) and os.fspath(data):
        return _disk_source([Path(data)], how)
    if isinstance(data, bytes | Mapping) or not isinstance(data, Iterable):
        raise InputError(f"A {type(data).__name__} cannot be read. Give a path, a DataFrame or a list of strings.")
    items = list(data)
    if items and all(isinstance(item, os.PathLike) for item in items):
        return _disk_source([Path(item) for item in items], how)
    if items and all(isinstance(item, tuple) and len(item) == 2 and isinstance(item[1], bytes) for item in items):
        return _uploaded_source(items, how)
    return Source("texts", records_table(items))


def _uploaded_source(files: list[tuple[str, bytes]], how: dict[str, Any]) -> Source:
    files = [(name, data) for name, data in files if len(files) == 1 or not is_hidden(name.split("/", 1)[-1])]
    collection = Collection(Allowance(sum(len(data) for _, data in files)), **how)
    source = collection.read(_name([name for name, _ in files]), files, beside=lambda _: None)
    tops = {name.partition("/")[0] for name, _ in files if source.counts is None or "vocab" not in name.lower()}
    return replace(source, origin=(tops.pop() if len(tops) == 1 else "FOLDER_OF_THESE_FILES",))


def _disk_source(paths: list[Path], how: dict[str, Any]) -> Source:
    def beside(name: str) -> bytes | None:
        return (paths[0].parent / name).read_bytes() if (paths[0].parent / name).is_file() else None

    try:
        found = [entry for path in paths for entry in files_under(path.expanduser(), whole_name=len(paths) > 1)]
        collection = Collection(Allowance(sum(path.stat().st_size for _, path in found)), **how)
        files = [(name, path.read_bytes()) for name, path in found]
        return collection.read(_name([path.resolve().name for path in paths]), files, beside)
    except FileNotFoundError as error:
        raise InputError(
            f"There is no file, folder or sample ({', '.join(SAMPLES)}) called {error.filename}."
        ) from None
    except OSError as error:
        raise InputError(f"{str(error.filename)[:200]} cannot be opened: {error.strerror}.") from None


def _name(file_names: list[str]) -> str:
    tops = {name.partition("/")[0] for name in file_names}
    if len(tops) != 1:
        return f"{len(file_names):,} files"
    return re.sub(r"(?<=.)(\.[a-zA-Z]+){1,2}$", "", tops.pop())
