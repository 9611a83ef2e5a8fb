"""What the winning priors are worth on test documents, and how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ktopics_core.tune.settings import Priors


@dataclass(frozen=True, eq=False)
class Refit:
    priors: Priors
    number: int  # refits with the same number share a seed
    log_likelihoods: np.ndarray  # per distinct test document
    tokens: np.ndarray

    @property
    def perplexity(self) -> float:
        return float(np.exp(-self.log_likelihoods.sum() / self.tokens.sum()))


@dataclass(frozen=True)
class Gain:
    untuned: float  # test perplexities: geometric means over the seeds
    winner: float
    percent: float  # how much lower the winner's is
    low: float  # its 95% interval
    high: float

    @classmethod
    def of(cls, untuned: Sequence[Refit], winner: Sequence[Refit]) -> Self:
        """Paired by seed and by document. The two variances add, with Welch's degrees of freedom."""
        from scipy.special import stdtrit

        tokens = untuned[0].tokens
        before, after = (np.array([fit.log_likelihoods for fit in fits]) / tokens.sum() for fits in (untuned, winner))
        by_seed = (after - before).sum(axis=1)
        by_document = (after - before).mean(axis=0) - by_seed.mean() * tokens / tokens.sum()
        variances = np.array([by_seed.var(ddof=1) / len(by_seed), by_document.var(ddof=1) * len(tokens)])
        freedoms = np.array([len(by_seed), len(tokens)]) - 1
        margin = 0.0
        if variances.any():
            freedom = 1 / ((variances / variances.sum()) ** 2 / freedoms).sum()
            margin = stdtrit(freedom, 0.975) * np.sqrt(variances.sum())
        percents = -100 * np.expm1(-(by_seed.mean() + np.array([0, -margin, margin])))
        return cls(*np.exp([-before.sum(axis=1).mean(), -after.sum(axis=1).mean()]).tolist(), *percents.tolist())

    @property
    def is_better(self) -> bool:
        return self.winner < self.untuned

    @property
    def within_noise(self) -> bool:
        return self.low <= 0 <= self.high
