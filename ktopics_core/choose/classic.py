"""The classic metrics, by the formulas of R's ldatuning."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logsumexp


def griffiths2004(log_likelihoods: Sequence[float]) -> float:
    """The log harmonic mean of P(w | z) over Gibbs samples."""
    return float(np.log(len(log_likelihoods)) - logsumexp(-np.asarray(log_likelihoods)))


def cao_juan2009(phi: np.ndarray) -> float:
    unit = phi / np.linalg.norm(phi, axis=1, keepdims=True)
    k = len(phi)
    return float((np.square(unit.sum(axis=0)).sum() - k) / (k * (k - 1)))


def deveaud2014(phi: np.ndarray) -> float:
    log_phi = np.log(phi)
    return float(((phi - phi.mean(axis=0)) * (log_phi - log_phi.mean(axis=0))).sum() / (2 * (len(phi) - 1)))


def arun2010(phi: np.ndarray, theta: np.ndarray, lengths: np.ndarray) -> tuple[float, float]:
    """ldatuning's form, and the normalised form in which both vectors are sorted and sum to 1."""
    singular = np.sqrt(np.maximum(np.linalg.eigvalsh(phi @ phi.T)[::-1], 1e-30))
    sizes = lengths @ theta / lengths.max()

    def symmetric_kl(p: np.ndarray, q: np.ndarray) -> float:
        return float(((p - q) * np.log(p / q)).sum())

    return symmetric_kl(singular, sizes), symmetric_kl(singular / singular.sum(), np.sort(sizes)[::-1] / sizes.sum())
