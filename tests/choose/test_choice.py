import numpy as np
import plotly.graph_objects as go
import pytest
from small import as_corpus, planted

from ktopics_core import Analysis, InputError, Workers
from ktopics_core.choose import Choice, ChooseSettings
from ktopics_core.choose.ladder import Rung, thinned
from ktopics_core.corpus.planted import shuffle_words
from ktopics_core.figures import choice as figures
from ktopics_core.progress import finish


@pytest.fixture(scope="module")
def analysis():
    analysis = Analysis(planted())
    analysis.choose_k(max_k=20)
    return analysis


@pytest.mark.parametrize("cap", [20, 40, 80])
def test_five_planted_topics_are_found_whatever_the_cap(cap):
    choice = Analysis(planted()).choose_k(max_k=cap, repeats=2)
    assert (choice.recommended_k, choice.reading.cap_reached, choice.pl.argmax) == (5, False, cap)
    assert "true" not in choice.verdict.lower()


def test_a_cap_below_the_answer_is_reported():
    choice = Analysis(planted()).choose_k(max_k=3)
    assert choice.reading.cap_reached
    assert "cap of 3 was reached" in choice.verdict


@pytest.mark.parametrize(
    "options",
    [{"k": 3, "length": 10}, {"k": 12, "imbalance": 5}, {"k": 8, "overlap": 0.5}, {"k": 7, "background": 0.3}],
    ids=str,
)
def test_harder_planted_corpora(options):
    assert Analysis(planted(documents=800, words=800, **options)).choose_k(max_k=30).recommended_k == options["k"]


@pytest.mark.parametrize("seed", range(4))
def test_shuffled_words_have_no_clear_structure(seed):
    counts = shuffle_words(planted(documents=60 + 150 * seed, length=80 - 20 * seed, seed=seed).counts, seed)
    choice = Analysis(as_corpus(counts)).choose_k(max_k=20)
    assert choice.recommended_k is None
    assert choice.verdict.startswith("No clear topic structure")


def test_a_cap_that_the_corpus_cannot_bear_says_what_is_possible():
    choice = Analysis(planted(k=2, documents=60, words=6, beta=0.5)).choose_k(max_k=10)
    assert "the cap can be at most 6" in choice.verdict
    with pytest.raises(InputError, match="at least 10"):
        Analysis(planted(documents=4)).choose_k()


def test_each_rung_pools_two_topics_of_the_one_above(analysis):
    choice = analysis.latest(Choice)
    for k in range(1, 20):
        children = choice.rung(k).children
        assert sorted(np.bincount(children)) == [1] * (k - 1) + [2]
    above, below = choice.sketch(8), choice.sketch(7)
    largest = above.similarity(below)[:3].argmax(axis=1)
    assert largest.tolist() == choice.rung(7).children[:3].tolist()


def test_the_final_fit_has_the_rungs_topics(analysis):
    topics = analysis.fit()
    assert min(alike for *_, alike in topics.sketch.match(analysis.latest(Choice).sketch(5))) > 0.95


def test_giant_documents_are_sampled_down_and_others_kept():
    counts = planted().counts.tolil()
    counts[0] *= 200
    lengths, before = thinned(counts.tocsr(), 0).sum(axis=1), counts.tocsr().sum(axis=1)
    assert lengths[0] == pytest.approx(2 * np.median(before), rel=0.3)
    assert (lengths[1:] == before[1:]).all()


def test_a_stopped_ladder_recommends_nothing_and_resumes_to_the_same_result(analysis):
    choice = Choice(analysis.corpus, ChooseSettings(20))
    records = choice.follow(Workers(1))
    next(record for record in records if isinstance(record, Rung) and record.k == 10)
    records.close()
    assert (choice.state, choice.recommended_k, choice.has_result) == ("stopped", None, True)
    assert go.Figure(figures.ladder(choice).to_dict()).data[0].x[0] == 10
    assert finish(choice.follow()).summary() == analysis.latest(Choice).summary()


def test_the_gensim_engine_gives_the_base_model():
    choice = Analysis(planted(documents=150)).choose_k(max_k=10, repeats=1, engine="gensim")
    assert (len(choice.pl.curve), choice.recommended_k) == (10, 5)


def test_figures_are_valid_and_the_tree_has_a_joint_per_merge(analysis):
    choice = analysis.latest(Choice)
    assert all(go.Figure(figure.to_dict()).data for _, figure in figures.overview(choice))
    for k in (1, 7, 20):
        assert len(go.Figure(figures.tree(choice, k).to_dict()).data[-2].x) == k - 1
