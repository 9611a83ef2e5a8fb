import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, vstack
from small import planted

from ktopics_core.corpus.planted import Planting, plant
from ktopics_core.errors import InputError
from ktopics_core.lda import engines
from ktopics_core.lda.coherence import npmi
from ktopics_core.lda.heldout import HeldOut, folds, split
from ktopics_core.lda.model import FitSettings, Model
from ktopics_core.progress import finish


def test_a_uniform_model_over_100_words_has_perplexity_100():
    counts = plant(Planting(3, 30, 40, 100))
    uniform = Model(np.ones((7, 100)), np.empty((0, 7)), 0.1, 0.05)
    assert HeldOut.of(counts, counts, 0).perplexity(uniform) == pytest.approx(100, rel=1e-5)


def test_perplexity_by_hand():
    model = Model(np.array([[9.0, 0], [0, 9.0]]), np.empty((0, 2)), 0.5, 1.0)
    held = HeldOut(csr_array([[1, 0]]), csr_array([[1, 1]]), 0)
    theta = (10 / 11 + 0.5) / 2  # one observed token, which topic 1 explains ten times as well
    first = theta * 10 / 11 + (1 - theta) / 11
    assert held.perplexity(model) == pytest.approx((first * (1 - first)) ** -0.5, rel=1e-5)


def test_five_planted_topics_clearly_beat_two_on_one_split():
    counts = planted().counts
    training, held = split(counts, folds(counts, 5, 0) == 0, 0)
    score = {k: held.perplexity(finish(engines.fit(training, FitSettings(k)))) for k in (2, 5, 10)}
    assert score[5] < 0.7 * score[2]
    assert score[10] > 0.97 * score[5]


@pytest.mark.parametrize("alpha", [1e-6, 0.005, 5, 1000])
@pytest.mark.parametrize("beta", [1e-6, 0.002, 2, 1000])
def test_scores_stay_finite_at_k_300_on_200_documents(alpha, beta):
    counts = planted(documents=200, length=20, words=400).counts
    training, held = split(counts, folds(counts, 5, 0) == 0, 0)
    assert np.isfinite(held.perplexity(finish(engines.fit(training, FitSettings(300, alpha, beta, sweeps=10)))))


def test_a_word_that_training_never_saw_is_left_out_and_counted():
    held = HeldOut.of(csr_array([[2, 2, 3]]), csr_array([[1, 1, 0]]), 0)
    assert held.unseen_tokens == 3
    assert (held.observed + held.scored).toarray().tolist() == [[2, 2, 0]]


@given(st.integers(0, 999), st.integers(2, 10))
def test_identical_documents_share_a_fold_and_halves_are_even(seed, n):
    counts = plant(Planting(3, 30, 12, 40, beta=1, seed=seed))
    fold = folds(vstack([counts, counts[:10]]).tocsr(), n, seed)
    assert (fold[:10] == fold[30:]).all()
    held = HeldOut.of(counts, counts, seed)
    assert (held.observed + held.scored != counts).nnz == 0
    assert abs(held.observed.sum(axis=1) - held.scored.sum(axis=1)).max() <= 1


def test_too_few_documents_to_hold_out():
    with pytest.raises(InputError, match="at least 10 different ones, and this corpus has 3"):
        folds(csr_array(np.eye(3, dtype=int)), 5, 0)


def test_coherence_of_pairs_that_never_always_or_sometimes_meet():
    counts = csr_array([[1, 0, 1, 1, 1], [0, 1, 1, 1, 0], [1, 0, 1, 1, 1], [0, 1, 1, 1, 1]])
    sometimes = np.log(0.5 / (0.5 * 0.75)) / -np.log(0.5)
    assert npmi(counts, np.array([[0, 1], [2, 3], [0, 4]])) == pytest.approx([-1, 1, sometimes])
