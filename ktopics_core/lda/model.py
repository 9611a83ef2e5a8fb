"""What every engine takes and gives."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ktopics_core.corpus.record import MAX_TOPICS
from ktopics_core.errors import InputError

ENGINES = ("cvb0", "gensim")
DEFAULT_ALPHA = 0.1
DEFAULT_BETA = 0.05
PRIOR_LIMITS = (1e-6, 1e3)


def check_prior(name: str, value: float) -> None:
    low, high = PRIOR_LIMITS
    if not low <= value <= high:
        raise InputError(f"{name} must be a positive number from {low:f} to {high:,.0f}, not {value:g}.")


def largest_k(counts: csr_array) -> int:
    return min(MAX_TOPICS, int(np.count_nonzero(np.bincount(counts.indices))))


def check_k(k: int, counts: csr_array) -> None:
    if k > (largest := largest_k(counts)):
        raise InputError(f"This corpus has {largest:,} distinct words, so K can be at most {largest:,}, not {k:,}.")


@dataclass(frozen=True)
class FitSettings:
    k: int
    alpha: float = DEFAULT_ALPHA  # per topic, not the sum over topics
    beta: float = DEFAULT_BETA
    engine: str = "cvb0"
    sweeps: int | None = None  # None: until converged (cvb0) or ten passes (gensim)
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.k <= MAX_TOPICS:
            raise InputError(f"K must be from 1 to {MAX_TOPICS}, not {self.k:,}.")
        check_prior("α", self.alpha)
        check_prior("β", self.beta)
        if self.engine not in ENGINES:
            raise InputError(f"The engine must be {' or '.join(ENGINES)}, not {self.engine!r}.")
        if self.sweeps is not None and self.sweeps < 1:
            raise InputError("The number of sweeps must be at least 1.")
        if self.seed < 0:
            raise InputError("The seed must be 0 or more.")


@dataclass(frozen=True)
class Sweep:
    """One pass over the training documents. Its perplexity shows convergence and compares with nothing else."""

    number: int
    perplexity: float


def _smoothed(counts: np.ndarray, prior: float) -> np.ndarray:
    weights = counts.astype(np.float64) + prior
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


@dataclass(frozen=True, eq=False)
class Model:
    """Expected token counts, with topics numbered from the largest."""

    topic_word: np.ndarray  # K × V
    doc_topic: np.ndarray  # D × K
    alpha: float
    beta: float
    sampled: int | None = None  # the documents that the topics were learnt from, when not all of them

    @classmethod
    def by_size(cls, topic_word: np.ndarray, doc_topic: np.ndarray, alpha: float, beta: float) -> Self:
        order = np.argsort(-topic_word.sum(axis=1, dtype=np.float64), kind="stable")
        return cls(topic_word[order], np.take(doc_topic, order, axis=1), alpha, beta)

    @property
    def k(self) -> int:
        return len(self.topic_word)

    @cached_property
    def phi(self) -> np.ndarray:
        return _smoothed(self.topic_word, self.beta)

    @cached_property
    def theta(self) -> np.ndarray:
        return _smoothed(self.doc_topic, self.alpha)

    @cached_property
    def shares(self) -> np.ndarray:
        """Each topic's share of all tokens."""
        sizes = self.topic_word.sum(axis=1, dtype=np.float64)
        return sizes / sizes.sum()
