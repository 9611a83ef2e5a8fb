import numpy as np
import pytest
from scipy import stats

from ktopics_core.tune.gain import Gain, Refit


def refits(log_likelihoods, tokens):
    return [Refit((0.1, 0.1), number, row, tokens) for number, row in enumerate(log_likelihoods)]


@pytest.mark.parametrize("source", ["seeds", "documents"])
def test_with_one_source_of_noise_the_interval_is_a_paired_t_interval(source):
    differences = np.array([0.01, 0.03, 0.02, -0.01, 0.04])
    tokens, before = np.full(5, 10.0), np.full((5, 5), -10 * np.log(100))
    after = before + 10 * (differences[:, None] if source == "seeds" else differences)
    gain = Gain.of(refits(before, tokens), refits(after, tokens))
    interval = np.array(stats.ttest_1samp(differences, 0).confidence_interval())
    assert (gain.untuned, gain.winner) == pytest.approx((100, 100 * np.exp(-0.018)))
    assert gain.percent == pytest.approx(100 - gain.winner)
    assert [gain.low, gain.high] == pytest.approx(100 * (1 - np.exp(-interval)))
    assert gain.is_better and gain.within_noise


def test_equal_priors_are_rarely_called_different():
    random, alarms = np.random.default_rng(0), 0
    for _ in range(400):
        tokens = random.integers(1, 80, 60).astype(float)
        before = np.tile(-7 * tokens, (5, 1))
        after = before + tokens * random.normal(0, 0.02, (5, 1)) + np.sqrt(tokens) * random.normal(0, 0.4, 60)
        alarms += not Gain.of(refits(before, tokens), refits(after, tokens)).within_noise
    assert 8 <= alarms <= 32  # 20 are expected


def test_identical_fits_gain_nothing():
    same = refits(np.full((5, 3), -20.0), np.full(3, 4.0))
    gain = Gain.of(same, same)
    assert (gain.percent, gain.low, gain.high, gain.is_better, gain.within_noise) == (0, 0, 0, False, True)
