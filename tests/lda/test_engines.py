import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.special import gammaln
from small import planted

from ktopics_core.corpus.planted import Planting, plant
from ktopics_core.errors import InputError
from ktopics_core.lda import cvb0, engines, gibbs
from ktopics_core.lda.model import FitSettings, Model, Sweep
from ktopics_core.lda.sketch import Sketch
from ktopics_core.progress import finish

BLOCKS = np.kron(np.eye(4), np.full(10, 0.1))


@given(st.integers(1, 20), st.integers(1, 40), st.integers(2, 30), st.integers(0, 99))
def test_every_token_is_counted_once(k, documents, length, seed):
    counts = plant(Planting(3, documents, length, 25, seed=seed))
    fitted = finish(engines.fit(counts, FitSettings(k, sweeps=8, seed=seed)))
    sampled, _ = finish(gibbs.sample(counts, fitted, seed))
    for model in (fitted, sampled):
        assert model.topic_word.sum(axis=0) == pytest.approx(counts.sum(axis=0), rel=1e-3)
        assert model.doc_topic.sum(axis=1) == pytest.approx(counts.sum(axis=1), rel=1e-3)
        assert (np.diff(model.shares) <= 0).all()


@given(st.integers(2, 18), st.data())
def test_a_merge_adds_two_topics_and_keeps_the_rest(k, data):
    kept, dropped = sorted(data.draw(st.sets(st.integers(0, k - 1), min_size=2, max_size=2)))
    state = cvb0.State(plant(Planting(3, 20, 15, 30)), FitSettings(k))
    state.sweep(1.0)
    expected = state.model().topic_word
    expected[kept] += expected[dropped]
    expected[dropped] = expected[-1]
    state.merge(kept, dropped)
    assert state.model().topic_word == pytest.approx(expected[:-1], abs=1e-3)
    state._recount()  # γ was merged as well as its sums
    assert state.model().topic_word == pytest.approx(expected[:-1], abs=1e-3)


def test_over_relaxation_reaches_the_fixed_point_of_textbook_cvb0():
    counts = plant(Planting(4, 60, 20), BLOCKS)
    model = finish(engines.fit(counts, FitSettings(4, 0.3, 0.1, sweeps=150), BLOCKS + 1e-3))
    pairs = counts.tocoo()
    gamma = (BLOCKS + 1e-3).T[pairs.col] / 0.104
    by_doc, by_word = np.zeros((60, 4)), np.zeros((40, 4))
    np.add.at(by_doc, pairs.row, gamma * pairs.data[:, None])
    np.add.at(by_word, pairs.col, gamma * pairs.data[:, None])
    for _ in range(60):
        for pair, (d, w, count) in enumerate(zip(pairs.row, pairs.col, pairs.data, strict=True)):
            new = (by_doc[d] - gamma[pair] + 0.3) * (by_word[w] - gamma[pair] + 0.1) / (by_word.sum(axis=0) + 4)
            change = new / new.sum() - gamma[pair]
            gamma[pair] += change
            by_doc[d] += count * change
            by_word[w] += count * change
    assert model.topic_word == pytest.approx(by_word.T[np.argsort(-by_word.sum(axis=0))], abs=0.02)


def test_a_fit_stops_by_itself_and_a_seed_repeats_it():
    counts = planted().counts
    sweeps = [record for record in engines.fit(counts, FitSettings(5)) if isinstance(record, Sweep)]
    assert len(sweeps) < 60
    assert sweeps[-1].perplexity == pytest.approx(sweeps[-4].perplexity, rel=2e-3)
    first, again, other = (finish(engines.fit(counts, FitSettings(5, seed=seed))).topic_word for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_gibbs_states_follow_the_exact_posterior():
    """Two tokens of different words in one document share a topic with a probability known in closed form."""
    counts, alpha, beta = csr_array([[1, 1]]), 0.5, 0.5
    together = (alpha + 1) * beta / (2 * beta + 1)
    apart = alpha / 2
    start = Model(np.full((2, 2), 0.5), np.ones((1, 2)), alpha, beta)
    states = [finish(gibbs.sample(counts, start, seed))[0].doc_topic.max() for seed in range(600)]
    assert np.mean(np.array(states) == 2) == pytest.approx(together / (together + apart), abs=0.06)
    assert gibbs.log_likelihood(np.eye(2), beta) == pytest.approx(2 * (gammaln(1.5) - gammaln(0.5)))


def test_the_gensim_engine_is_gensims_own_fit():
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    counts = plant(Planting(4, 2100, 6), BLOCKS)
    ours = finish(engines.fit(counts, FitSettings(4, 0.2, 0.05, "gensim", sweeps=2, seed=3)))
    bags = list(Sparse2Corpus(counts.T.tocsc()))
    theirs = LdaModel(bags, 4, alpha=0.2, eta=0.05, passes=2, random_state=3, eval_every=None)
    assert ours.phi == pytest.approx(theirs.get_topics()[np.argsort(-theirs.state.sstats.sum(axis=1))], abs=1e-4)


def test_a_corpus_past_the_memory_bound_is_learnt_from_a_sample(monkeypatch):
    counts = plant(Planting(4, 600, 30), BLOCKS)
    monkeypatch.setattr(cvb0, "GAMMA_LIMIT", cvb0.gamma_bytes(counts, 4) // 3)
    model = finish(engines.fit(counts, FitSettings(4)))
    assert 150 < model.sampled < 250
    assert model.doc_topic.sum(axis=1) == pytest.approx(counts.sum(axis=1), rel=1e-3)
    assert model.topic_word.sum(axis=0) == pytest.approx(counts.sum(axis=0), rel=1e-3)
    assert min(alike for *_, alike in Sketch.of(model.topic_word).match(Sketch.of(BLOCKS))) > 0.95


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"k": 501}, "K must be"), ({"alpha": 0}, "α must"), ({"beta": float("nan")}, "β must"), ({"seed": -1}, "seed")],
)
def test_bad_settings_name_the_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        FitSettings(**{"k": 5} | options)
