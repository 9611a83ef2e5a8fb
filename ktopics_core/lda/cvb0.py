"""Collapsed variational Bayes of order zero (Asuncion et al. 2009), over-relaxed."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from ktopics_core.lda import cvb0_kernels as kernels
from ktopics_core.lda.cvb0_kernels import ONE
from ktopics_core.lda.heldout import flat, fold_in, pair_likelihoods, with_values
from ktopics_core.lda.lanes import padded, zeros
from ktopics_core.lda.model import FitSettings, Model, Sweep
from ktopics_core.progress import Progress, Work, portion

GAMMA_LIMIT = 4 * 2**30  # bytes; fixed, so that a result does not depend on the machine
OVERSHOOT = 1.8  # reaches the same fixed point as a plain step in about a third of the sweeps
WINDOW = 6
TOLERANCE = 1.5e-3  # converged when log perplexity falls by less than this over WINDOW sweeps
MOST_SWEEPS = 300
RECOUNT_EVERY = 25  # large float32 counts drift from γ
WATCHED_PAIRS = 30_000  # convergence is measured on an even sample of pairs
FOLD_IN_CHUNK = 4000


def gamma_bytes(counts: csr_array, k: int) -> int:
    return counts.nnz * padded(k) * 2


def bounded(counts: csr_array, k: int, seed: int) -> csr_array:
    """All documents, or the largest random sample of them whose γ stays within GAMMA_LIMIT."""
    if gamma_bytes(counts, k) <= GAMMA_LIMIT:
        return counts
    order = np.random.default_rng(seed).permutation(counts.shape[0])
    fitting = np.searchsorted(np.cumsum(np.diff(counts.indptr)[order], dtype=np.int64), GAMMA_LIMIT / padded(k) / 2)
    return counts[np.sort(order[: max(fitting, 1)])]


class State:
    """A fit in progress: a distribution γ over topics for each (document, word) pair, and its sums."""

    def __init__(self, counts: csr_array, settings: FitSettings, start: np.ndarray | None = None) -> None:
        self.k, self.priors = settings.k, (float(settings.alpha), float(settings.beta))
        bounds, words, tokens = flat(counts)
        docs, order = kernels.interleaved(bounds)
        self._pairs = bounds, docs, words[order], tokens[order]
        self._gamma = zeros(counts.nnz, self.k, np.uint16)
        self._doc_topic, self._word_topic = zeros(counts.shape[0], self.k), zeros(counts.shape[1], self.k)
        self._evidence = np.empty(counts.nnz, np.float32)
        self._watched = slice(None, None, counts.nnz // WATCHED_PAIRS | 1)
        self._other_tokens = counts.sum(axis=1)[docs[self._watched]] - 1.0
        if start is None:
            self._gamma[
                np.arange(counts.nnz), np.random.default_rng(settings.seed).integers(self.k, size=counts.nnz)
            ] = ONE
        else:
            # With γ still zero, one plain sweep over the counts that `start` implies fills it in.
            doc_topic = fold_in(counts, start, settings.alpha)
            self._doc_topic[:, : self.k] = doc_topic * ONE
            self._word_topic[:, : self.k] = start.T * doc_topic.sum(axis=0) * ONE
            self._sweeps = 0
            self.sweep(1.0)
        self._recount()

    def _recount(self) -> None:
        self._doc_topic[:], self._word_topic[:], self._sweeps = 0, 0, 0
        kernels.recount(self._pairs, self._gamma, self._doc_topic, self._word_topic)

    def sweep(self, step: float = OVERSHOOT) -> float:
        """Returns the mean log-loss of predicting each token from all the others."""
        if self._sweeps >= RECOUNT_EVERY:
            self._recount()
        self._sweeps += 1
        sizes = np.einsum("wk->k", self._word_topic, dtype=np.float64)[: self.k]
        arrays = self._gamma, self._doc_topic, self._word_topic
        kernels.sweep(self._pairs, *arrays, sizes, self.priors, step, self._evidence)
        likelihoods = self._evidence[self._watched] / (ONE * (self._other_tokens + self.k * self.priors[0]))
        return float(-np.average(np.log(likelihoods), weights=self._pairs[3][self._watched]))

    def converge(self, sweeps: int | None = None) -> Work[None]:
        """Sweep `sweeps` times, or until converged. The last step is plain, which leaves each γ summing to 1."""
        losses: list[float] = []
        for number in range(1, (sweeps or MOST_SWEEPS) + 1):
            last = number == (sweeps or MOST_SWEEPS) or (sweeps is None and _has_converged(losses))
            losses.append(self.sweep(1.0 if last or number == 1 else OVERSHOOT))
            yield Sweep(number, float(np.exp(losses[-1])))
            yield Progress(number / sweeps if sweeps else 1 - np.exp(-number / 30))
            if last:
                return

    def merge(self, kept: int, dropped: int) -> None:
        """Pool two topics into `kept`, the lower number. The last topic takes the number of `dropped`."""
        self.k -= 1

        def pooled(rows: np.ndarray) -> np.ndarray:
            narrower = rows.reshape(-1)[: len(rows) * padded(self.k)].reshape(len(rows), -1)
            kernels.pool(rows, narrower, kept, dropped, self.k)
            return narrower

        self._gamma, self._doc_topic, self._word_topic = map(pooled, (self._gamma, self._doc_topic, self._word_topic))

    def model(self) -> Model:
        """The counts so far, with topics in this state's own order."""
        topic_word = np.multiply(self._word_topic[:, : self.k].T, 1 / ONE, order="C")
        return Model(np.maximum(topic_word, 0), np.maximum(self._doc_topic[:, : self.k] / ONE, 0), *self.priors)


def _has_converged(losses: list[float]) -> bool:
    if len(losses) <= 2 * WINDOW:
        return False
    earlier, latest = losses[-1 - 2 * WINDOW] - losses[-1 - WINDOW], losses[-1 - WINDOW] - losses[-1]
    # A small gain that is still growing is the slow escape from the random start.
    return latest < TOLERANCE and latest <= abs(earlier) + 1e-6


def _extend(model: Model, counts: csr_array) -> Work[Model]:
    """Assign every document to topics that were learnt from a sample."""
    topic_word, doc_topic = np.zeros_like(model.topic_word), np.empty((counts.shape[0], model.k), np.float32)
    for first in range(0, counts.shape[0], FOLD_IN_CHUNK):
        rows = slice(first, first + FOLD_IN_CHUNK)
        chunk = counts[rows]
        doc_topic[rows] = fold_in(chunk, model.phi, model.alpha)
        weights = doc_topic[rows] + model.alpha
        ratios = with_values(chunk, chunk.data / pair_likelihoods(chunk, weights, model.phi))
        topic_word += (ratios.T @ weights).T * model.phi
        yield Progress(first / counts.shape[0])
    return replace(Model.by_size(topic_word, doc_topic, model.alpha, model.beta), sampled=len(model.doc_topic))


def fit(counts: csr_array, settings: FitSettings, start: np.ndarray | None = None) -> Work[Model]:
    sample = bounded(counts, settings.k, settings.seed)
    state = State(sample, settings, start)
    yield from portion(state.converge(settings.sweeps), 0, 1 if sample is counts else 0.8)
    model = state.model()
    if sample is not counts:
        del state
        return (yield from portion(_extend(model, counts), 0.8, 1))
    return Model.by_size(model.topic_word, model.doc_topic, model.alpha, model.beta)
