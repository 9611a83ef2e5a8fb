"""PL(T_n): the log harmonic mean, over words, of each word's weight on the first n topics of one base model."""

from dataclasses import dataclass
from typing import Self

import numpy as np

RANDOM_ORDERS = 20
BAND = (5, 95)  # percentiles


def word_weights(phi: np.ndarray) -> np.ndarray:
    """P(w|k) as the paper defines it: each word's column of φ, scaled to sum to 1 over topics."""
    return phi / phi.sum(axis=0)


def pl_curve(weights: np.ndarray) -> np.ndarray:
    """PL(T_n) for n = 1 … K, taking topics in the order given."""
    running, means = np.zeros(weights.shape[1]), []
    for topic in weights:
        running += topic
        means.append(np.mean(1 / running))
    return -np.log(means)


def structural_break(curve: np.ndarray) -> int | None:
    """The n at the joint of the best two-segment least-squares line."""
    n = np.arange(1.0, len(curve) + 1)

    def squared_error(joint: int) -> float:
        design = np.column_stack([np.ones_like(n), n, np.maximum(n - joint, 0)])
        return float(np.square(design @ np.linalg.lstsq(design, curve)[0] - curve).sum())

    return min(range(2, len(curve)), key=squared_error, default=None)


@dataclass(frozen=True, eq=False)
class PL:
    curve: np.ndarray  # topics taken from the largest
    low: np.ndarray  # the band over random orders of the topics
    high: np.ndarray
    break_at: int | None

    @classmethod
    def of(cls, phi: np.ndarray, seed: int) -> Self:
        weights, random = word_weights(phi), np.random.default_rng(seed)
        curve = pl_curve(weights)
        low, high = np.percentile([pl_curve(random.permutation(weights)) for _ in range(RANDOM_ORDERS)], BAND, axis=0)
        return cls(curve, low, high, structural_break(curve))

    @property
    def n(self) -> np.ndarray:
        return np.arange(1, len(self.curve) + 1)

    @property
    def gains(self) -> np.ndarray:
        """PL(T_n) − PL(T_n−1), from n = 2."""
        return np.diff(self.curve)

    @property
    def argmax(self) -> int:
        return int(self.curve.argmax()) + 1
