"""Collapsed Gibbs sweeps from a fitted model. The classic metrics are defined on such states."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln

from ktopics_core.lda.cvb0_kernels import interleaved
from ktopics_core.lda.lanes import WIDTH, kernel, load, packed, splat, store, total, zeros
from ktopics_core.lda.model import Model
from ktopics_core.progress import Progress, Work

SWEEPS = 30
KEPT_SAMPLES = 10
STALE_SHARE = 100  # n_k is never out of date by more than one part in this of an average topic


@kernel
def _resample(
    tokens: tuple, source: tuple, target: tuple, priors: tuple[float, float], draws: np.ndarray, reassign: bool
) -> None:
    """Draw each token's topic from the `source` counts and add it to the `target` counts."""
    docs, words, topics = tokens
    doc_topic, word_topic, sizes = source
    new_doc_topic, new_word_topic, new_sizes = target
    width, index = doc_topic.shape[1], np.uint64
    alpha, beta, smoothing = splat(priors[0]), splat(priors[1]), splat(len(word_topic) * priors[1])
    recent_sizes, weights = np.full(width, np.inf, np.float32), np.zeros(width, np.float32)
    running, one_hot = np.zeros(width // WIDTH + 1, np.float32), np.zeros(2 * width, np.float32)
    one_hot[width] = reassign
    # Reading n_k afresh for every token would make each draw wait for the one before.
    stride = min(max(len(docs) // (STALE_SHARE * len(sizes)), 1), 64)
    for start in range(0, len(docs), stride):
        for topic in range(len(sizes)):
            recent_sizes[topic] = sizes[topic]
        for token in range(start, min(start + stride, len(docs))):
            doc, word, old = docs[index(token)], words[index(token)], topics[index(token)]
            mass = np.float32(0)
            for first in range(0, width, WIDTH):
                own = load(one_hot, width - old + first)
                in_document = load(doc_topic, doc * width + first) - own + alpha
                in_word = load(word_topic, word * width + first) - own + beta
                weight = in_document * in_word / (load(recent_sizes, first) - own + smoothing)
                store(weights, first, weight)
                mass += total(weight)
                running[index(first // WIDTH + 1)] = mass
            # Counting, not searching: a random draw defeats branch prediction.
            point, block = draws[index(token)] * mass, 0
            for candidate in range(1, width // WIDTH):
                block += running[candidate] <= point
            mass, new = running[index(block)], block * WIDTH
            for lane in range(WIDTH - 1):
                mass += weights[index(block * WIDTH + lane)]
                new += mass <= point
            topics[index(token)] = new = min(new, len(sizes) - 1)
            for column, change in ((index(old), -np.float32(reassign)), (index(new), np.float32(1))):
                new_doc_topic[index(doc), column] += change
                new_word_topic[index(word), column] += change
                new_sizes[column] += change


def log_likelihood(topic_word: np.ndarray, beta: float) -> float:
    """ln P(w | z) of whole-number counts."""
    k, vocabulary = topic_word.shape
    used = topic_word[topic_word > 0].astype(np.float64)
    sizes = topic_word.sum(axis=1, dtype=np.float64)
    words = (gammaln(used + beta) - gammaln(beta)).sum()
    return float(k * gammaln(vocabulary * beta) + words - gammaln(sizes + vocabulary * beta).sum())


def sample(counts: csr_array, model: Model, seed: int) -> Work[tuple[Model, list[float]]]:
    """Returns the last state, and ln P(w | z) of the last few."""
    random, k, priors = np.random.default_rng(seed), model.k, (float(model.alpha), float(model.beta))
    docs, order = interleaved(np.append(0, np.cumsum(counts.sum(axis=1))))
    tokens = docs, np.repeat(counts.indices.astype(np.int32), counts.data)[order], np.zeros(len(docs), np.int16)
    fitted = packed(model.doc_topic), packed(model.topic_word.T), model.topic_word.sum(axis=1, dtype=np.float64)
    state = doc_topic, word_topic, _ = zeros(counts.shape[0], k), zeros(counts.shape[1], k), np.zeros(k)
    trace = []
    for number in range(SWEEPS + 1):
        draws = random.random(len(docs), np.float32)
        _resample(tokens, state if number else fitted, state, priors, draws, number > 0)
        if number > SWEEPS - KEPT_SAMPLES:
            trace.append(log_likelihood(word_topic[:, :k].T, model.beta))
        yield Progress(number / SWEEPS)
    return Model.by_size(word_topic[:, :k].T, doc_topic[:, :k], *priors), trace
