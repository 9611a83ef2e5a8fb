import json
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform

from ktopics_core.analysis import Analysis
from ktopics_core.corpus import Cleaning, read
from ktopics_core.errors import InputError
from ktopics_core.explore import Topics, layout, trends
from ktopics_core.explore.new_files import read_like
from ktopics_core.figures import topic_html
from ktopics_core.figures import topics as figures
from ktopics_core.figures.fitting import convergence
from ktopics_core.lda import cvb0, engines
from ktopics_core.lda.model import FitSettings, Model
from ktopics_core.progress import finish
from ktopics_core.workers import Workers


def given_model(counts, topic_word, doc_topic):
    corpus = read(csr_array(counts), vocabulary=list("abcdefgh")[: len(counts[0])])
    model = Model(np.array(topic_word, np.float32), np.array(doc_topic, np.float32), 0.1, 0.01)
    return Topics(corpus, FitSettings(model.k), records=[model])


def named(topics, word):
    return topics.word_topics(word)["name"][0]


@pytest.mark.parametrize("engine", ["cvb0", "gensim"])
def test_the_themes_are_found_and_numbered_by_share(table, engine):
    topics = Analysis(read(table)).fit(k=3, engine=engine, seed=1)
    summary = json.loads(json.dumps(topics.summary()))
    assert set(summary) == {"k", "alpha", "beta", "topics", "verdict"}
    assert [min(words[:8]) for words in summary["topics"]] == ["apple", "anchor", "cello"]
    assert topics.overview()["share"].tolist() == pytest.approx([4 / 9, 3 / 9, 2 / 9], abs=0.01)
    assert topics.overview()["flag"].tolist() == [""] * 3


def test_a_fit_keeps_the_topics_that_it_starts_from(topics):
    refit = finish(Topics(topics.corpus, FitSettings(3, sweeps=1), start=topics.sketch).follow())
    assert refit.model.phi == pytest.approx(topics.model.phi, abs=1e-3)


def test_the_fit_can_be_sent_to_a_cluster(topics):
    class Remote(Workers):
        def stream(self, tasks, shared):
            assert tasks[0].memory > 0
            return super().stream(*pickle.loads(pickle.dumps((tasks, shared))))

    refit = finish(Topics(topics.corpus, topics.settings, start=topics.start).follow(Remote()))
    assert np.array_equal(refit.model.phi, topics.model.phi)


def test_a_sampled_fit_says_so(table, monkeypatch):
    corpus = read(table)
    monkeypatch.setattr(cvb0, "GAMMA_LIMIT", cvb0.gamma_bytes(corpus.counts, 3) // 2)
    topics = Analysis(corpus).fit(k=3)
    assert f"sample of {topics.model.sampled} documents" in topics.summary()["verdict"]
    assert len(topics.document_topics()) == 90


def test_bad_requests_name_their_cause(topics):
    for request, cause in [
        (lambda: Topics(topics.corpus, FitSettings(25)), "at most 24"),
        (lambda: Topics(topics.corpus, FitSettings(2)).overview(), "not finished"),
        (lambda: topics.words(0), "no topic 0"),
        (lambda: topics.rename(4, "x"), "no topic 4"),
        (lambda: topics.rename(1, "x" * 81), "80 characters"),
        (lambda: topics.words(1, relevance=2), "from 0 to 1"),
        (lambda: topics.over_time(period="age"), "period must be"),
        (lambda: given_model([[1, 1]], [[1, 1]], [[2]]).over_time(), "no date column"),
        (lambda: given_model([[1, 1]], [[1, 1]], [[2]]).by_category(), "no category column"),
    ]:
        with pytest.raises(InputError, match=cause):
            request()


def test_relevance_follows_the_ldavis_formula():
    topics = given_model([[80, 10, 10]], [[30, 10, 0], [50, 0, 10]], [[40, 60]])
    assert topics.words(1, relevance=1)["word"].tolist() == ["a", "b"]
    assert topics.words(1, relevance=0)["word"].tolist() == ["b", "a"]
    expected = 0.6 * np.log(0.75) + 0.4 * np.log(0.75 / 0.8)
    assert topics.words(1, relevance=0.6).set_index("word")["relevance"]["a"] == pytest.approx(expected, abs=1e-3)
    assert topics.word_topics("a")[["topic", "share"]].to_numpy().tolist() == [[2, 0.625], [1, 0.375]]


def test_identical_topics_are_flagged_and_drawn_apart():
    topics = given_model([[4, 2, 0, 0], [0, 0, 3, 3]], [[2, 1, 0, 0]] * 2 + [[0, 0, 3, 3]], [[3, 3, 0], [0, 0, 6]])
    flags = topics.overview()["flag"].str.removeprefix("weak").str.strip(", ")
    assert flags.tolist() == ["duplicate of 2", "duplicate of 1", ""]
    circles = topics.map()
    assert pdist(circles[["x", "y"]])[0] >= circles["radius"][:2].sum()


def test_a_topic_whose_words_never_meet_is_weak():
    topics = given_model([[3, 0], [0, 3]], [[3, 3]], [[3], [3]])
    assert topics.overview()[["coherence", "flag"]].to_numpy().tolist() == [[-1, "weak"]]


@given(st.integers(1, 30), st.integers(0, 1000))
def test_circles_are_finite_and_never_hide_each_other(k, seed):
    random = np.random.default_rng(seed)
    phi = random.dirichlet(np.full(20, 0.2), k)[random.integers(k, size=k)]
    centres, radii = layout.circles(phi, random.dirichlet(np.ones(k)))
    assert np.isfinite(centres).all()
    assert (pdist(centres) >= 0.98 * pdist(radii[:, None], lambda a, b: a[0] + b[0])).all()


def test_scaling_recovers_points_in_a_plane():
    distances = pdist(np.random.default_rng(0).random((8, 2)))
    assert pdist(layout.scale(squareform(distances))) == pytest.approx(distances, abs=1e-6)


def test_names_follow_their_topics_when_a_word_is_stopped(table, fit_themes):
    table.loc[:14, "text"] = "apple"  # stopping it drops these rows, and the sea overtakes fruit
    topics = fit_themes(table)
    topics.rename(1, "Fruit")
    topics.rename(3, "Music")
    refit = finish(topics.without(["apple"]).follow())
    assert "apple" not in refit.corpus.vocabulary
    assert refit.names == {2: "Fruit", 3: "Music"}
    assert (named(refit, "mango"), named(refit, "piano")) == ("Fruit", "Music")


def test_a_name_does_not_jump_to_an_unrelated_topic(topics):
    topics.rename(3, "Music")
    refit = finish(topics.without(topics.top_words(8)[2]).follow())
    assert refit.names == {}
    assert "“Music”" in refit.summary()["verdict"]


def test_names_outlast_a_stopped_a_failed_and_a_killed_refit(analysis, topics, monkeypatch):
    topics.rename(2, "Sea")
    work = analysis.follow(analysis.new_topics(FitSettings(3, sweeps=10**6)))
    next(work)
    checkpoint = analysis.to_bytes()
    work.close()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(engines, "fit", lambda *_: 1 / 0)
        analysis.fit(k=3)
    assert named(analysis.runs["fit"], "boat") == "Sea"
    assert named(Analysis.open(checkpoint).fit(k=3, seed=4), "boat") == "Sea"


def test_typical_documents_skip_repeats(table, fit_themes):
    table.loc[:2, "text"] = "apple mango plum " * 30
    typical = fit_themes(table).typical_documents(1, 4)
    assert typical["row"].iloc[0] == 1
    assert typical["row"].iloc[1:].between(4, 40).all()


def test_an_excerpt_goes_to_the_topics_words_and_keeps_the_text(table, fit_themes):
    text = table.loc[0, "text"] = "The Piano, and so on. " + "and so on " * 100 + "<i>Apple</i> & mango."
    topics = fit_themes(table)
    assert [piece for piece in topics.excerpt(0, 1, 50) if piece[1]] == [("Apple", 1), ("mango", 1)]
    whole = topics.excerpt(0, length=5000)
    assert "".join(piece for piece, _ in whole) == text
    assert [piece for piece in whole if piece[1]] == [("Piano", 3), ("Apple", 1), ("mango", 1)]
    assert "<i>" not in topic_html.document(topics, 0, length=5000)


def test_search_finds_words_phrases_columns_and_rows(table, fit_themes):
    table.loc[50, "text"] += " To be (or not)"
    topics = fit_themes(table)
    uses = table["text"].str.count("piano")
    assert (
        topics.search("Piano")["row"].tolist()
        == (uses[uses > 0].sort_values(ascending=False, kind="stable").index + 1).tolist()
    )
    assert topics.search("to be (or")["row"].tolist() == [51]
    assert topics.search("music")["row"].tolist() == list(range(71, 91))
    assert topics.search("77")["row"].tolist() == [77]
    assert topics.search("zebra").empty and topics.word_topics("zebra").empty


def test_a_phrase_is_found_in_its_own_passage():
    text = "Apple mango plum lemon. " * 5 + "To be or not, boat sail. " + "Apple mango plum lemon. " * 5
    topics = Analysis(read([text], Cleaning(passage_words=10))).fit(k=2)
    assert ["To be or not" in passage for passage in topics.search("to be or")["text"]] == [True]


def test_counts_without_text_can_be_read_and_searched():
    topics = given_model([[1, 2, 0], [0, 1, 3]], [[1, 3, 3]], [[3], [4]])
    assert topics.search("c")["text"].tolist() == ["c b"]
    assert topic_html.document(topics, 1).count("<mark") == 2
    assert topics.document_topics().to_numpy().tolist() == [[1, 1], [2, 1]]


def test_new_documents_get_shares_unless_no_word_is_known(topics):
    shares = topics.apply(["Piano and violin, piano!", "zebra", None])
    assert shares["known_words"].tolist() == [3, 0, 0]
    assert shares["topic_3"][0] == pytest.approx(3.1 / 3.3, abs=0.01)
    assert shares["topic_3"][1:].isna().all()
    file = b"text,abstract,row\nboat,far more words stand in here,7\n,and far more stand here too,8\n"
    shares = topics.apply(read_like(topics.corpus, [("new.csv", file)]))
    assert shares[["row", "known_words", "source_row"]].astype(int).to_numpy().tolist() == [[1, 1, 7], [2, 0, 8]]


def test_trends_put_each_theme_in_its_year_and_category(topics):
    years = topics.over_time().query("share > 0.9")
    assert (years.attrs["period"], years["period"].dt.year.tolist()) == ("year", [2001, 2002, 2003])
    assert years[["topic", "documents"]].to_numpy().tolist() == [[1, 40], [2, 30], [3, 20]]
    assert topics.by_category().query("share > 0.9").set_index("topic")["category"].to_dict() == {
        1: "fruit",
        2: "sea",
        3: "music",
    }


@given(st.integers(2, 40), st.integers(1, 4), st.integers(0, 1000))
def test_intervals_are_students_t_and_passages_do_not_narrow_them(n, passages, seed):
    theta = np.random.default_rng(seed).dirichlet([5, 5], n + 2)
    groups, rows = pd.Series(["a"] * n + ["lone", None], name="category"), np.arange(n + 2).repeat(passages)
    table = trends.group_shares(theta[rows], groups[rows], rows)
    expected = np.clip(stats.ttest_1samp(theta[:n, 0], 0).confidence_interval(), 0, 1)
    assert table.loc[0, ["low", "high"]].tolist() == pytest.approx(expected)
    assert table["low"].isna().tolist() == [False, False, True, True]


@pytest.mark.parametrize(
    ("period", "start"),
    [("hour", "1969-08-21 13:00"), ("week", "1969-08-18"), ("quarter", "1969-07-01"), ("5 years", "1965-01-01")],
)
def test_periods_start_on_the_calendar(period, start):
    starts = trends.period_starts(pd.Series(pd.to_datetime(["1969-08-21 13:45", None])), period)
    assert starts[0] == pd.Timestamp(start) and pd.isna(starts[1])


@pytest.mark.parametrize(("step", "period"), [("5min", "hour"), ("3h", "day"), ("3D", "month"), ("YS", "5 years")])
def test_the_period_fits_the_span(step, period):
    assert trends.fitting_period(pd.Series(pd.date_range("1800-01-01", periods=300, freq=step))) == period


@pytest.mark.parametrize("k", [1, 2, 24])
def test_every_figure_is_valid(table, k):
    table.loc[0, ["date", "label"]] = "1990-01-01", "lone"
    topics = Analysis(read(table)).fit(k=k)
    charts = [figure for _, figure in figures.overview(topics)] + [convergence(topics)]
    charts += [figures.word_bars(topics.words(k)), figures.mixture(topics, topics.word_topics("boat"), "Share")]
    assert all(go.Figure(figure.to_dict()).data for figure in charts)
    assert np.isfinite(topics.map()[["x", "y"]].to_numpy()).all()


def test_a_renamed_topic_has_one_number_name_and_colour_in_every_view(topics):
    topics.rename(2, " Sea <b>&\n")
    label, colour = "2 · Sea &lt;b&gt;&amp;", figures.colour(2)
    for table in (figures.shares(topics), figures.mixture(topics, topics.word_topics("boat"), "")):
        bars, place = table.data[0], table.layout.yaxis.ticktext.index(label)
        assert (bars.customdata[place], bars.marker.color[place]) == (2, colour)
    for figure in (figures.over_time(topics, topics.over_time(), [2]), figures.stream(topics, topics.over_time())):
        assert [trace.line.color for trace in figure.data if trace.name == label] == [colour]
    assert figures.by_category(topics, topics.by_category(), [2]).data[0].name == label
    assert label in figures.topic_map(topics).data[0].hovertext[1]
    assert (
        f'--topic:{colour}"><div class="kt-head"><span class="kt-number">2</span><b dir="auto">{label[4:]}<'
        in topic_html.cards(topics)
    )
    topics.rename(2, "")
    assert topics.name(2) == ", ".join(topics.top_words(3)[1])


def test_a_large_sparse_corpus_is_never_made_dense():
    size, random = 50_000, np.random.default_rng(0)
    cells = (np.arange(size).repeat(3), random.integers(size, size=3 * size))
    corpus = read(
        csr_array((np.ones(3 * size, np.int32), cells), (size, size)),
        Cleaning(),
        vocabulary=(f"w{n}" for n in range(size)),
    )
    topics = Analysis(corpus).fit(k=3, sweeps=2)
    tracemalloc.start()
    views = [topics.map(), topics.words(1), topics.typical_documents(1), topics.search(""), topics.document_topics()]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [len(view) for view in views] == [3, 20, 5, 100, size]
    assert peak < 50 * 2**20


def test_stopping_a_kept_word_removes_it(table):
    topics = Analysis(read(table, Cleaning(keep_words=("boat",)))).fit(k=3)
    assert "boat" not in topics.without("boat").corpus.vocabulary
