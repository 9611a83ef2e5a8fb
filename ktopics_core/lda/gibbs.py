"""Collapsed Gibbs sweeps from a fitted model. The classic metrics are defined on such states."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln

from ktopics_core.lda.heldout import flat
from ktopics_core.lda.lanes import WIDTH, kernel, load, packed, splat, store, total, zeros
from ktopics_core.lda.model import Model
from ktopics_core.progress import Progress, Work

SWEEPS = 30
KEPT_SAMPLES = 10


@kernel
def _resample(
    pairs: tuple,
    topics: np.ndarray,
    source: tuple,
    target: tuple,
    priors: tuple[float, float],
    draws: np.ndarray,
    reassign: bool,
) -> None:
    """Draw each token's topic from the `source` counts and add it to the `target` counts."""
    bounds, words, counts = pairs
    doc_topic, word_topic, sizes = source
    new_doc_topic, new_word_topic, new_sizes = target
    width, smoothing = doc_topic.shape[1], len(word_topic) * priors[1]
    alpha, beta = splat(priors[0]), splat(priors[1])
    inverse_sizes, weights = np.zeros(width, np.float32), np.zeros(width, np.float32)
    running = np.zeros(width // WIDTH + 1, np.float32)
    for topic in range(len(sizes)):
        inverse_sizes[topic] = 1 / (sizes[topic] + smoothing)
    token = 0
    for doc in range(len(doc_topic)):
        for pair in range(bounds[doc], bounds[doc + 1]):
            word = words[pair]
            for _ in range(int(counts[pair])):
                if reassign:
                    old = topics[token]
                    doc_topic[doc, old] -= 1
                    word_topic[word, old] -= 1
                    sizes[old] -= 1
                    inverse_sizes[old] = 1 / (sizes[old] + smoothing)
                mass = np.float32(0)
                for first in range(0, width, WIDTH):
                    in_document = load(doc_topic, doc * width + first) + alpha
                    weight = in_document * (load(word_topic, word * width + first) + beta) * load(inverse_sizes, first)
                    store(weights, first, weight)
                    mass += total(weight)
                    running[first // WIDTH + 1] = mass
                # Counting, not searching: a random draw defeats branch prediction.
                point, block = draws[token] * mass, 0
                for candidate in range(1, width // WIDTH):
                    block += running[candidate] <= point
                mass, new = running[block], block * WIDTH
                for lane in range(WIDTH - 1):
                    mass += weights[block * WIDTH + lane]
                    new += mass <= point
                topics[token] = new = min(new, len(sizes) - 1)
                new_doc_topic[doc, new] += 1
                new_word_topic[word, new] += 1
                new_sizes[new] += 1
                inverse_sizes[new] = 1 / (sizes[new] + smoothing)
                token += 1


def log_likelihood(topic_word: np.ndarray, beta: float) -> float:
    """ln P(w | z) of whole-number counts."""
    k, vocabulary = topic_word.shape
    used = topic_word[topic_word > 0].astype(np.float64)
    sizes = topic_word.sum(axis=1, dtype=np.float64)
    words = (gammaln(used + beta) - gammaln(beta)).sum()
    return float(k * gammaln(vocabulary * beta) + words - gammaln(sizes + vocabulary * beta).sum())


def sample(counts: csr_array, model: Model, seed: int) -> Work[tuple[Model, list[float]]]:
    """Returns the last state, and ln P(w | z) of the last few."""
    random, pairs, k = np.random.default_rng(seed), flat(counts), model.k
    topics, priors = np.empty(int(counts.sum()), np.int16), (float(model.alpha), float(model.beta))
    fitted = packed(model.doc_topic), packed(model.topic_word.T), model.topic_word.sum(axis=1, dtype=np.float64)
    state = doc_topic, word_topic, _ = zeros(counts.shape[0], k), zeros(counts.shape[1], k), np.zeros(k)
    trace = []
    for number in range(SWEEPS + 1):
        draws = random.random(len(topics), np.float32)
        _resample(pairs, topics, state if number else fitted, state, priors, draws, number > 0)
        if number > SWEEPS - KEPT_SAMPLES:
            trace.append(log_likelihood(word_topic[:, :k].T, model.beta))
        yield Progress(number / SWEEPS)
    return Model.by_size(word_topic[:, :k].T, doc_topic[:, :k], *priors), trace
