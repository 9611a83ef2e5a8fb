"""Topics reduced to their top words: small enough to keep for every rung, K and ant."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

SKETCH_WORDS = 50


@dataclass(frozen=True, eq=False)
class Sketch:
    words: np.ndarray  # K × n vocabulary indices, commonest first
    weights: np.ndarray  # K × n, each word's share of its topic's tokens
    shares: np.ndarray  # K, each topic's share of all tokens

    @classmethod
    def of(cls, topic_word: np.ndarray) -> Self:
        n = min(SKETCH_WORDS, topic_word.shape[1])
        sizes = topic_word.sum(axis=1, dtype=np.float64)
        words = np.sort(np.argpartition(topic_word, -n, axis=1)[:, -n:], axis=1)
        order = np.argsort(-np.take_along_axis(topic_word, words, axis=1), axis=1, kind="stable")
        words = np.take_along_axis(words, order, axis=1)
        weights = np.take_along_axis(topic_word, words, axis=1) / np.maximum(sizes, 1e-9)[:, None]
        return cls(words.astype(np.int32), weights.astype(np.float32), sizes / sizes.sum())

    @property
    def k(self) -> int:
        return len(self.shares)

    def top_words(self, vocabulary: Sequence[str], n: int = 10) -> list[list[str]]:
        return [[vocabulary[word] for word in topic] for topic in self.words[:, :n].tolist()]

    def translated(self, old: Sequence[str], new: Sequence[str]) -> Self:
        """The same topics on another vocabulary. Words that it lacks lose their weight."""
        position = {word: index for index, word in enumerate(new)}
        words = np.array([[position.get(word, -1) for word in topic] for topic in self.top_words(old, SKETCH_WORDS)])
        return type(self)(np.maximum(words, 0), np.where(words < 0, 0, self.weights), self.shares)

    def matrix(self, vocabulary_size: int) -> np.ndarray:
        weights = np.zeros((self.k, vocabulary_size), np.float32)
        np.add.at(weights, (np.arange(self.k)[:, None], self.words), self.weights)
        return weights

    def as_start(self, counts: csr_array) -> np.ndarray:
        """A φ for a fit to start from: these top words, and the corpus's own frequencies for all other words."""
        phi = self.matrix(counts.shape[1])
        rest = (counts.sum(axis=0) + 1.0) * np.where(phi > 0, 1e-3, 1.0)
        return phi + np.maximum(1 - phi.sum(axis=1), 1e-3)[:, None] * rest / rest.sum(axis=1, keepdims=True)

    def similarity(self, other: "Sketch") -> np.ndarray:
        """From 0 to 1 for each pair of topics: the cosine of their top words' square-rooted weights."""
        size = int(max(self.words.max(), other.words.max())) + 1
        mine, theirs = (np.sqrt(sketch.matrix(size)) for sketch in (self, other))
        lengths = np.outer(np.linalg.norm(mine, axis=1), np.linalg.norm(theirs, axis=1))
        return mine @ theirs.T / np.maximum(lengths, 1e-9)

    def match(self, other: "Sketch") -> list[tuple[int, int, float]]:
        """The best one-to-one pairing, as (my topic, its topic, similarity)."""
        from scipy.optimize import linear_sum_assignment

        similarity = self.similarity(other)
        pairs = zip(*linear_sum_assignment(similarity, maximize=True), strict=True)
        return [(int(mine), int(theirs), float(similarity[mine, theirs])) for mine, theirs in pairs]
