import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from ktopics_core.analysis import Analysis
from ktopics_core.corpus import Cleaning, counting, read, words
from ktopics_core.corpus.record import document_groups
from ktopics_core.errors import InputError

FRUIT = ["apple", "pear", "plum", "fig", "größe", "школа"]


@pytest.fixture(scope="module")
def lee():
    return read("lee")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_encodings_give_the_same_words(encoding):
    assert read([("a.txt", "Größe Übung".encode(encoding))]).vocabulary == ["größe", "übung"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"café {unicodedata.normalize('NFD', 'CAFÉ')} школа हिन्दी", {"café": 2, "школа": 1, "हिन्दी": 1}),
        ("经济 发展 GDP", {"经济": 1, "发展": 1, "gdp": 1}),
        ("经济发展ＧＤＰ", {"经济": 1, "发展": 1, "gdp": 1}),
        ("東京の大学", {"東京": 1, "大学": 1}),
        ("ภาษาไทย", {"ภาษา": 1, "ไทย": 1}),
        ("We won’t say it isn't Ann's computer.Research won", {"ann": 1, "computer": 1, "research": 1, "won": 1}),
        ("1999 3.5 1,000 21st 5m mp3 3D", {"mp3": 1, "3d": 1}),
        ("see https://a.org/page?x=word, www.b.org or ann@c.org", {"see": 1}),
        (
            '<p class="big">caf&eacute;<br/>tea &amp; [milk](notes/x.md)<style>p {color: red}</style><!-- hid -->',
            {"café": 1, "tea": 1, "milk": 1},
        ),
        ("cost < price but value > cost", {"cost": 2, "price": 1, "value": 1}),
        ("ﬁnal hy\u00adphen non\u00a0stop", {"final": 1, "hyphen": 1, "non": 1, "stop": 1}),
    ],
)
def test_words(text, expected):
    assert read([text], Cleaning(language="en")).word_counts(0) == expected


def test_two_character_words_survive_a_longer_minimum():
    assert read(["经济发展 ox oxen"], Cleaning(min_length=4)).vocabulary == ["oxen", "发展", "经济"]


@pytest.mark.parametrize(
    ("language", "text", "kept"),
    [
        ("en", "The garden is behind the house and it was full of roses", "garden"),
        ("de", "Der Garten liegt hinter dem Haus und ist nicht mit Rosen bepflanzt", "garten"),
        ("fr", "Le jardin est derrière la maison et nous avons de l'herbe pour les lapins", "herbe"),
        ("es", "El jardín está detrás de la casa y los niños juegan con sus perros", "jardín"),
        ("pt", "O jardim não fica atrás da casa e os meninos estão com uma bola", "jardim"),
        ("ru", "Сад находится за домом, и в нём было очень много роз для нас", "сад"),
        ("tr", "IŞIK ve İstanbul için bu çok güzel bir şey ama değil", "ışık"),
        ("zh", "我们的花园在房子的后面，但是他们没有来", "花园"),
        ("en", "neural network gene expression markov chain", "gene"),
    ],
)
def test_the_language_is_guessed(language, text, kept):
    corpus = read([text])
    assert corpus.language == language and kept in corpus.vocabulary


@given(
    st.lists(st.lists(st.sampled_from([*FRUIT, "the", "12"]), max_size=9), max_size=9),
    st.sampled_from([" ", ", ", "\n", "-", "/", ".\t"]),
)
def test_counts_match_a_plain_count(documents, gap):
    documents = [["apple"], *documents]
    corpus = read([gap.join(document) for document in documents], Cleaning(language="en"))
    expected = [Counter(word for word in document if word in FRUIT) for document in documents]
    assert {row: corpus.word_counts(i) for i, row in enumerate(corpus.rows)} == {
        row: counts for row, counts in enumerate(expected, 1) if counts
    }
    assert sorted([*corpus.rows, *corpus.left_out["row"]]) == list(range(1, len(documents) + 1))
    assert corpus.counts.dtype == np.int32 and corpus.counts.has_canonical_format


@given(st.lists(st.text(max_size=30), max_size=5), st.booleans())
def test_any_text_is_counted_the_same_when_it_comes_again(texts, phrases):
    corpus = read(["apple pear", *texts], Cleaning(language="en", phrases=phrases, phrase_min_count=1))
    again = corpus.count_new([corpus.text(i) for i in range(len(corpus.rows))])
    assert (again != corpus.counts).nnz == 0


def test_batches_do_not_change_the_counts(lee, monkeypatch):
    monkeypatch.setattr(words, "BATCH_BYTES", 50_000)
    batched = read("lee")
    assert batched.vocabulary == lee.vocabulary and (batched.counts != lee.counts).nnz == 0


def test_a_row_of_stop_words_is_listed_and_an_empty_result_names_the_setting():
    corpus = read(["apple pear", "of the and", "apple pear", "fig"], Cleaning(min_documents=2))
    assert corpus.left_out["row"].tolist() == [2, 4]
    assert "stop words" in corpus.left_out["reason"][0] and "filtered" in corpus.left_out["reason"][1]
    for choices, setting in [
        ({"min_documents": 3}, "min_documents"),
        ({"max_share": 0.1}, "max_share"),
        ({"stop_words": ("apple", "pear", "fig")}, "stop_words"),
    ]:
        with pytest.raises(InputError, match=setting):
            corpus.recleaned(Cleaning(**choices))


def test_limits_and_the_users_own_words():
    texts = ["apple pear plum the", "apple pear COVID-19", "apple fig R"]
    for choices, expected in [
        ({"min_documents": 2}, ["apple", "pear"]),
        ({"max_share": 2 / 3}, ["covid", "fig", "pear", "plum"]),
        ({"max_words": 2}, ["apple", "pear"]),
        ({"stop_words": ["APPLE", "Covid-19"]}, ["fig", "pear", "plum"]),
        ({"min_documents": 3, "keep_words": ["The", "r", "absent"]}, ["apple", "r", "the"]),
    ]:
        assert read(texts, Cleaning(**choices)).vocabulary == expected


def test_words_removed_as_too_common_are_named():
    corpus = read(["pear apple", "pear apple plum", "pear fig", "plum"], Cleaning(max_share=0.25, keep_words=("plum",)))
    assert corpus.notes == ["Removed for being in over 25% of documents: pear, apple."]


def test_guessed_limits_trim_a_real_corpus_but_spare_a_tiny_vocabulary(lee):
    spread = np.bincount(lee.counts.indices)
    assert (lee.rows_read, lee.language, spread.min()) == (300, "en", 2) and spread.max() <= 150
    assert read(["apple pear"] * 99 + ["fig"]).vocabulary == ["apple", "fig", "pear"]


def test_a_new_filter_does_not_tokenise_again(monkeypatch):
    corpus = read(["apple pears", "apple fig"])
    monkeypatch.setattr(counting, "tokenise", None)
    assert corpus.recleaned(Cleaning(stop_words=("fig",), lemmas=True)).vocabulary == ["apple", "pear"]


def test_lemmas():
    assert read(["mice mouse studies studied"], Cleaning(lemmas=True)).word_counts(0) == {"mouse": 2, "study": 2}
    with pytest.raises(InputError, match="no lemmas"):
        read(["经济发展"], Cleaning(language="zh", lemmas=True))


def test_phrases_join_neighbours_only():
    texts = [f"{fruit} in New York Times" for fruit in FRUIT] + ["new in york", "new", "york"]
    corpus = read(texts, Cleaning(phrases=True, phrase_min_count=3))
    assert corpus.word_counts(0) == {"apple": 1, "new_york": 1, "times": 1}
    assert [corpus.word_counts(i) for i in (6, 7, 8)] == [{"new": 1, "york": 1}, {"new": 1}, {"york": 1}]
    assert [texts[0][start:end] for start, end, _ in corpus.word_spans(texts[0])] == ["apple", "New York", "Times"]
    assert "new_york" not in corpus.recleaned(replace(corpus.cleaning, stop_words=("New York",))).vocabulary


def test_spans_point_at_the_original_text():
    corpus = read(["apple café 经济"])
    text = "😀 The <b>APPLE's</b> cafe\u0301 www.apple.org 经济发展"
    found = [(text[start:end], corpus.vocabulary[word]) for start, end, word in corpus.word_spans(text)]
    assert found == [("APPLE", "apple"), ("cafe\u0301", "café"), ("经济", "经济")]
    assert corpus.word_spans("") == []
    assert corpus.count_new(["Apple apple kiwi", "", None]).toarray().tolist() == [[2, 0, 0], [0, 0, 0], [0, 0, 0]]
    assert corpus.count_new([]).shape == (0, 3)


@pytest.mark.parametrize("sentence", ["Ripe apples fall from old trees. ", "经济发展需要教育改革支持。"])
def test_one_long_file_is_offered_passages_that_end_at_sentences(sentence):
    corpus = read([("long.txt", (sentence * 200).strip().encode())], encoding="utf-8")
    split = corpus.recleaned(Cleaning(passage_words=60))
    assert corpus.needs_passages and not split.needs_passages
    assert split.rows.tolist() == [1] * 20 and split.counts.sum() == corpus.counts.sum()
    assert all(split.text(i).startswith(sentence) for i in range(20))


@given(
    st.lists(st.sampled_from(["apple ", "pear. ", "fig\n\n", "plum" * 9 + " "]), min_size=1, max_size=60),
    st.integers(1, 20),
)
def test_passages_lose_and_repeat_nothing(pieces, length):
    corpus = read(["".join(pieces)], Cleaning(passage_words=length))
    assert " ".join(map(corpus.text, range(len(corpus.rows)))).split() == "".join(pieces).split()


def test_repeats_share_a_group():
    corpus = read(["apple pear", "fig", "Pear, apple!", "apple pear pear"])
    assert (document_groups(corpus.counts).tolist(), corpus.repeats) == ([0, 1, 0, 2], 1)


@pytest.mark.parametrize(
    "make",
    [
        lambda: read([("a.csv", b"year,text\n2020,apple pear\n2021,\n2022,fig apple\n")], Cleaning(passage_words=50)),
        lambda: read(csr_array([[1, 0, 1], [0, 0, 0], [1, 1, 0]]), vocabulary=["apple", "fig", "pear"]),
    ],
)
def test_a_reopened_corpus_can_be_cleaned_again(make):
    corpus = Analysis.open(Analysis(make()).to_bytes()).corpus
    cleaned = corpus.recleaned(replace(corpus.cleaning, stop_words=("apple",)))
    assert (cleaned.vocabulary, cleaned.rows.tolist(), cleaned.rows_read) == (["fig", "pear"], [1, 3], 3)
    assert len(cleaned.columns()) == 2 and corpus.left_out["row"].tolist() == [2]
