import gzip
import io
import threading
from contextlib import suppress
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.sparse import coo_array, csr_array

from ktopics_core.corpus import Cleaning, read, samples
from ktopics_core.errors import InputError

matrices = arrays(
    np.int64, array_shapes(min_dims=2, max_dims=2), elements=st.sampled_from([0, 0, 1, 2, 70_000])
).filter(np.any)
SMALL = np.array([[2, 1, 0, 0], [0, 0, 0, 0], [1, 0, 3, 0]])


def uci(matrix):
    entries = [f"{d + 1} {w + 1} {matrix[d, w]}" for d, w in np.argwhere(matrix)]
    return "docword.x.txt", "\n".join(map(str, [*matrix.shape, len(entries), *entries, ""])).encode()


def ldac(matrix):
    lines = ([np.count_nonzero(row), *(f"{w}:{n}" for w, n in enumerate(row) if n)] for row in matrix)
    return "x.dat", "".join(" ".join(map(str, line)) + "\n" for line in lines).encode()


def matrix_market(matrix):
    scipy.io.mmwrite(file := io.BytesIO(), coo_array(matrix), symmetry="general")
    return "x.mtx", file.getvalue()


def vocabulary(size):
    return "vocab.txt", "".join(f"w{n}\n" for n in range(size)).encode()


writers = st.sampled_from([uci, ldac, matrix_market])


@given(matrices, writers, st.booleans(), st.sampled_from([b"\n", b"\r\n"]))
def test_counts_are_read_exactly_and_unfiltered(matrix, write, packed, line_end):
    name, data = write(matrix)
    data = data.replace(b"\n", line_end)
    corpus = read([vocabulary(matrix.shape[1]), (f"{name}.gz", gzip.compress(data)) if packed else (name, data)])
    filled = matrix.any(axis=1)
    assert corpus.counts.toarray().tolist() == matrix[filled].tolist()
    assert (corpus.rows_read, corpus.rows.tolist()) == (len(matrix), (np.flatnonzero(filled) + 1).tolist())
    assert corpus.left_out["row"].tolist() == (np.flatnonzero(~filled) + 1).tolist()


@given(matrices, writers, st.integers(0, 200), st.sampled_from([b"", b"-", b"9" * 30, b".5", b"\n", b":", b"nan "]))
def test_damage_gives_valid_counts_or_a_message(matrix, write, position, junk):
    name, data = write(matrix)
    position %= len(data)
    with suppress(InputError):
        corpus = read([(name, data[:position] + junk + data[position + 1 :]), vocabulary(matrix.shape[1])])
        assert corpus.counts.data.min() > 0 and corpus.counts.shape == (len(corpus.rows), len(corpus.vocabulary))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("docword.x.txt", "2\n4\n3\n1 1 1\n2 2 1\n", "promises 3 entries but it holds 2"),
        ("docword.x.txt", "1\n4\n2\n1 1 1\n2 2 1\n", "document 2"),
        ("docword.x.txt", "1\n4\n1\n1 5 1\n", "word 5"),
        ("docword.x.txt", "1\n99999999999\n1\n1 1 1\n", "vocabulary has 4"),
        ("docword.x.txt", "1\n4\n2\n1 1 1\n1 2", "cut short"),
        ("docword.x.txt", "1\n4\n1\n1 1 -1\n", "whole numbers"),
        ("docword.x.txt", "1\n4\n1\n1 1 9999999999\n", "add up to"),
        ("docword.x.txt", "", "empty"),
        ("x.ldac", "1 0:1\n3 0:1 1:1\n", "line 2 promises 3 words"),
        ("x.ldac", "1 0:1\n2 0:1 1:", "line 2 is cut short"),
        ("x.ldac", "1 4:1\n", "word 4"),
        ("x.mtx", "%%MatrixMarket matrix coordinate real general\n1 4 1\n1 1 0.25\n", "weights such as 0.25"),
        ("x.mtx", "%%MatrixMarket matrix coordinate real symmetric\n4 4 1\n2 1 1\n", "general"),
    ],
)
def test_a_count_file_that_lies_is_refused(name, text, cause):
    with pytest.raises(InputError, match=cause):
        read([(name, text.encode()), vocabulary(4)])


def test_the_vocabulary_is_found_beside_the_file_or_asked_for(tmp_path):
    (path := tmp_path / "docword.x.txt").write_bytes(uci(SMALL)[1])
    with pytest.raises(InputError, match=r"vocab\.x\.txt"):
        read(path)
    (tmp_path / "vocab.txt").write_text("a\nb\nc\nd\n")
    (tmp_path / "vocab.x.txt").write_text("The\nnull\nc++\nunused\n")
    assert read(path).vocabulary == read(tmp_path).vocabulary == ["The", "null", "c++", "unused"]


def test_words_down_the_side_are_turned_round():
    assert read([matrix_market(SMALL.T), vocabulary(4)]).counts.toarray().tolist() == SMALL[[0, 2]].tolist()


def test_counts_are_filtered_only_on_request():
    corpus = read(csr_array(SMALL), vocabulary={"Pear": 1, "the": 0, "c++": 2, "unused": 3})
    assert (corpus.language, corpus.text_column, corpus.text(1)) == (None, None, "c++ the")
    assert corpus.word_spans("c++ the") == [(0, 3, 2), (4, 7, 0)]
    assert corpus.count_new(["The pear"]).toarray().tolist() == [[1, 1, 0, 0]]
    assert corpus.recleaned(Cleaning(language="en", stop_words=("pear",))).vocabulary == ["c++", "unused"]
    assert corpus.recleaned(Cleaning(min_documents=2)).vocabulary == ["the"]
    with pytest.raises(InputError, match="need text"):
        corpus.recleaned(Cleaning(phrases=True))
    with pytest.raises(InputError, match="vocabulary has 1 words"):
        read(csr_array(SMALL), vocabulary=["one"])


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """A local stand-in for the UCI repository, whose KOS is SMALL."""
    (served := tmp_path / "served").mkdir()
    (served / "docword.kos.txt.gz").write_bytes(gzip.compress(uci(SMALL)[1]))
    (served / "vocab.kos.txt").write_bytes(vocabulary(4)[1])
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(samples, "UCI_ADDRESS", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setitem(samples.UCI_SIZES, "kos", (3, 4, 4))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    yield served
    server.shutdown()
    server.server_close()


def test_a_download_is_cached_and_a_damaged_copy_is_fetched_again(repository, tmp_path):
    assert read("kos").counts.sum() == 7
    (tmp_path / "cache/ktopics/docword.kos.txt.gz").write_bytes(b"damaged")
    assert read("kos").counts.sum() == 7
    (repository / "vocab.kos.txt").unlink()
    assert read("kos").counts.sum() == 7


def test_a_wrong_or_failed_download_says_so_and_is_not_kept(repository, tmp_path):
    (repository / "docword.kos.txt.gz").write_bytes(gzip.compress(uci(SMALL[:1])[1]))
    with pytest.raises(InputError, match="not the known kos corpus"):
        read("kos")
    with pytest.raises(InputError, match="offline"):
        read("nips")
    assert not (tmp_path / "cache").exists()
