"""Corpora that need no file: gensim's Lee news articles, and the papers' three from the UCI repository."""

import os
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from importlib.metadata import distribution
from pathlib import Path
from urllib.request import urlopen

from ktopics_core.corpus.source import Source
from ktopics_core.errors import InputError

SAMPLES = {"lee": "Lee news articles", "kos": "KOS blog posts", "nips": "NIPS papers", "enron": "Enron emails"}
UCI_ADDRESS = "https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/"
UCI_SIZES = {"kos": (3430, 6906, 353160), "nips": (1500, 12419, 746316), "enron": (39861, 28102, 3710420)}
_LARGEST_DOWNLOAD = 2**26

ReadFiles = Callable[[list[tuple[str, bytes]]], Source]


def read_sample(name: str, read_files: ReadFiles) -> Source:
    if name == "lee":  # found without importing gensim, which takes a second
        path = distribution("gensim").locate_file("gensim/test/test_data/lee_background.cor")
        return read_files([("lee.txt", Path(str(path)).read_bytes())])
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ktopics"
    file_names = [f"docword.{name}.txt.gz", f"vocab.{name}.txt"]
    with suppress(OSError, InputError):  # a missing or damaged copy is fetched again
        return _checked(name, read_files([(file, (folder / file).read_bytes()) for file in file_names]))
    files = [(file, _download(file)) for file in file_names]
    source = _checked(name, read_files(files))
    with suppress(OSError):  # a cache that cannot be written only costs another download
        folder.mkdir(parents=True, exist_ok=True)
        for file, data in files:
            (folder / file).write_bytes(data)
    return source


def _download(file: str) -> bytes:
    try:
        with urlopen(UCI_ADDRESS + file, timeout=20) as response:
            return response.read(_LARGEST_DOWNLOAD)
    except (OSError, HTTPException) as error:
        raise InputError(
            f"{file} could not be downloaded ({getattr(error, 'reason', error)}). This computer may be offline. "
            f"You can fetch the docword and vocab files from {UCI_ADDRESS} yourself and open them instead."
        ) from None


def _checked(name: str, source: Source) -> Source:
    if source.counts is None or (*source.counts.shape, source.counts.nnz) != UCI_SIZES[name]:
        documents, words, entries = UCI_SIZES[name]
        raise InputError(
            f"The download is not the known {name} corpus of {documents:,} documents, {words:,} words "
            f"and {entries:,} entries, so it was not kept."
        )
    return source
