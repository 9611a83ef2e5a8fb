import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import xlogy

from ktopics_core.choose import classic
from ktopics_core.choose.grid import coarse_first, format_ks, parse_ks
from ktopics_core.choose.merging import merge_costs
from ktopics_core.choose.metrics import METRICS, agreement
from ktopics_core.choose.pl import PL, structural_break
from ktopics_core.errors import InputError
from ktopics_core.lda import gibbs
from ktopics_core.lda.model import Model

REFERENCE = json.loads((Path(__file__).parents[1] / "fixtures/ldatuning.json").read_text())


@pytest.mark.parametrize("fit", REFERENCE["models"], ids=lambda fit: f"K={fit['K']}")
def test_the_formulas_match_ldatuning_and_tmtoolkit(fit):
    model = Model(np.array(fit["topic_word_counts"]), np.array(fit["doc_topic_counts"]), fit["alpha"], fit["delta"])
    arun, normalised = classic.arun2010(model.phi, model.theta, np.array(REFERENCE["doc_lengths"]))
    ours = {
        "Griffiths2004": classic.griffiths2004(fit["logLiks"]),
        "CaoJuan2009": classic.cao_juan2009(model.phi),
        "Arun2010": arun,
        "Deveaud2014": classic.deveaud2014(model.phi),
    }
    assert ours == pytest.approx(fit["ldatuning"], rel=1e-9)
    assert normalised == pytest.approx(fit["tmtoolkit_arun"], rel=1e-9)
    assert gibbs.log_likelihood(model.topic_word, model.beta) == pytest.approx(fit["final_loglik"], rel=1e-9)


def test_deveaud_of_two_mirrored_topics():
    assert classic.deveaud2014(np.array([[0.9, 0.1], [0.1, 0.9]])) == pytest.approx(0.8789, abs=5e-5)


@given(st.integers(1, 12), st.integers(2, 20), st.integers(0, 999))
def test_pl_is_the_printed_formula_and_only_rises(k, words, seed):
    phi = np.random.default_rng(seed).dirichlet(np.ones(words), k)
    printed = [
        math.log(words / sum(1 / sum(phi[t, w] / phi[:, w].sum() for t in range(n)) for w in range(words)))
        for n in range(1, k + 1)
    ]
    pl = PL.of(phi, seed)
    assert pl.curve == pytest.approx(printed, abs=1e-12)
    assert (pl.gains > 0).all()
    assert (pl.argmax, pl.curve[-1]) == (k, pytest.approx(0))
    assert (pl.low <= pl.high).all()


@given(st.integers(2, 29))
def test_the_break_is_the_joint_of_two_lines(joint):
    n = np.arange(1, 31)
    assert structural_break(np.minimum(n, joint + 0.1 * (n - joint))) == joint


def test_merge_costs_follow_their_definition():
    random = np.random.default_rng(0)
    words, docs = (random.multinomial(n, np.full(size, 1 / size), 4).astype(float) for n, size in ((60, 30), (60, 9)))

    def shared(a, b):
        return (xlogy(a + b, a + b) - xlogy(a, a) - xlogy(b, b)).sum()

    entropy = 120 * math.log(2)
    expected = (entropy - shared(words[1], words[3])) + (entropy - shared(docs[1], docs[3])) - entropy
    assert merge_costs(Model(words, docs.T, 0.1, 0.1))[1, 3] == pytest.approx(expected, abs=1e-3)


def test_curves_that_disagree_get_one_plain_sentence():
    falling = METRICS["Arun2010"].pick({2: 9.0, 3: 5.0, 4: 1.0})
    peaked = METRICS["Griffiths2004"].pick({2: 1.0, 3: 5.0, 4: 2.0})
    sentence = agreement({"A": falling, "B": peaked, "C": 4, "D": 20})
    assert sentence == "B and C agree on K = 3 to 4; D picks 20; A has no optimum in this range."
    assert agreement({"A": 3, "B": 30}) == "The metrics disagree: A picks 3 and B picks 30."


def test_ways_to_write_ks():
    assert parse_ks("2:10:4") == parse_ks(" 10, 2 ,6,") == (2, 6, 10)
    assert parse_ks("2 to 4; 9") == (2, 3, 4, 9)
    for text, cause in {"9:2": "upwards", "2:9:0": "steps", "2:99999999": "at most 500", "x": "Write Ks"}.items():
        with pytest.raises(InputError, match=cause):
            parse_ks(text)


@given(st.sets(st.integers(2, 500), min_size=2))
def test_ks_survive_formatting_and_reordering(chosen):
    ks = sorted(chosen)
    assert list(parse_ks(format_ks(ks))) == sorted(coarse_first(ks)) == ks
    assert coarse_first(ks)[:2] == [ks[0], ks[-1]]
