import plotly.graph_objects as go
import pytest
from small import planted

from ktopics_core import Analysis, InputError
from ktopics_core.choose import CompareSettings, Comparison
from ktopics_core.choose.comparison import ScoredK
from ktopics_core.figures import metrics as figures


def test_adding_one_k_fits_only_that_k():
    analysis = Analysis(planted())
    analysis.compare([2, 4, 8])
    more = Comparison(analysis.corpus, CompareSettings((2, 4, 5, 8)))
    assert [record.k for record in analysis.follow(more) if isinstance(record, ScoredK)] == [5]
    assert more.table().equals(Analysis(analysis.corpus).compare([2, 4, 5, 8]).table())


def test_six_distinct_words_cap_the_range_with_a_reason():
    analysis = Analysis(planted(k=2, documents=60, words=6, beta=0.5))
    comparison = analysis.compare(range(2, 11))
    assert list(comparison.curve("Griffiths2004")) == [2, 3, 4, 5, 6]
    assert "stops at K = 6, the number of distinct words" in comparison.verdict
    with pytest.raises(InputError, match="at most 6"):
        analysis.compare([8, 9])
    assert analysis.latest(Comparison) is comparison


def test_a_tiny_corpus_gets_every_metric_but_perplexity():
    comparison = Analysis(planted(documents=5)).compare([2, 3, 4])
    assert "perplexity is not available" in comparison.verdict
    assert len(comparison.curve("Deveaud2014")) == 3


def test_ranges_reuse_the_classic_fits_and_count_them_once():
    comparison = Analysis(planted(documents=150)).compare([2, 5, 10, 25, 30], seeds=2, alpha=0.1)
    times = comparison.times_by_range()
    assert (times.top.tolist(), times.classic_fits.tolist()) == ([25, 30], [4, 5])
    assert [len(comparison.pl(top).curve) for top in (25, 30)] == [25, 30]
    assert comparison.picks_by_range().loc["Held-out perplexity"].tolist() == ["5", "5"]
    assert all(len(set(values)) == 2 for values in comparison.samples("Griffiths2004").values())
    assert all(go.Figure(figure.to_dict()).data for _, figure in figures.overview(comparison))


def test_gensim_runs_the_sweep_too():
    comparison = Analysis(planted(k=8, documents=120)).compare([2, 8], engine="gensim", alpha=0.1)
    assert comparison.curve("Perplexity")[8] < comparison.curve("Perplexity")[2]
