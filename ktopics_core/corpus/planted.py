"""Corpora drawn from known topics, to test the methods and to teach with."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array

from ktopics_core.errors import InputError


@dataclass(frozen=True)
class Planting:
    k: int = 5
    documents: int = 600
    length: int = 80  # mean tokens per document
    words: int = 2000
    alpha: float = 0.1  # small: few topics per document
    beta: float = 0.02  # small: few words per topic
    imbalance: float = 1.0  # the largest topic's size over the smallest's
    overlap: float = 0.0  # the share of each topic that it has in common with its neighbour
    background: float = 0.0  # the share of tokens that come from words common to all topics
    seed: int = 0

    def __post_init__(self) -> None:
        if min(self.k, self.documents, self.length, self.words, self.alpha, self.beta, self.imbalance) <= 0:
            raise InputError("A planted corpus needs positive sizes and priors.")
        if not (0 <= self.overlap <= 1 and 0 <= self.background <= 1):
            raise InputError("Overlap and background are shares from 0 to 1.")


def _count(docs: np.ndarray, words: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return coo_array((np.ones(len(docs), np.int32), (docs.astype(np.int32), words.astype(np.int32))), shape).tocsr()


def plant(planting: Planting, topics: np.ndarray | None = None) -> csr_array:
    """Counts from LDA's own generative story. `topics` (K × words) replaces the randomly drawn ones."""
    random, k = np.random.default_rng(planting.seed), planting.k
    phi = random.dirichlet(np.full(planting.words, planting.beta), k) if topics is None else topics
    vocabulary = phi.shape[1]
    phi = (1 - planting.overlap / 2) * phi + planting.overlap / 2 * np.roll(phi, 1, axis=0)
    common = random.permutation(1 / np.arange(1, vocabulary + 1))
    phi = (1 - planting.background) * phi + planting.background * common / common.sum()
    sizes = np.geomspace(planting.imbalance, 1, k)
    theta = random.dirichlet(planting.alpha * sizes / sizes.mean(), planting.documents)
    tokens = random.multinomial(np.maximum(random.poisson(planting.length, planting.documents), 2), theta)
    docs = np.concatenate([np.repeat(np.arange(planting.documents), tokens[:, topic]) for topic in range(k)])
    words = np.concatenate([random.choice(vocabulary, n, p=phi[topic]) for topic, n in enumerate(tokens.sum(axis=0))])
    return _count(docs, words, (planting.documents, vocabulary))


def shuffle_words(counts: csr_array, seed: int) -> csr_array:
    """The control: the same document lengths and word frequencies, with no topics left."""
    docs = np.repeat(np.arange(counts.shape[0]), counts.sum(axis=1))
    return _count(docs, np.random.default_rng(seed).permutation(np.repeat(counts.indices, counts.data)), counts.shape)
