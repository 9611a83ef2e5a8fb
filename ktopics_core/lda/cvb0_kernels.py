"""The inner loops of CVB0. γ and the counts are held in units of 1/ONE of a token, so γ fits 16 bits."""

import numpy as np

from ktopics_core.lda.lanes import WIDTH, kernel, larger, load, prefetch, rounded, splat, store, total

ONE = 32768.0  # a power of two keeps small float32 counts exact, and leaves room for overshoot
GROUP = 16  # documents whose pairs take turns, so that neighbouring updates do not wait on each other
BATCH = 8  # pairs read together before any of them is written


@kernel
def _interleave(bounds: np.ndarray, docs: np.ndarray, order: np.ndarray) -> None:
    slot, documents = 0, len(bounds) - 1
    for first in range(0, documents, GROUP):
        last, position = min(first + GROUP, documents), 0
        while slot < bounds[last]:
            for doc in range(first, last):
                if bounds[doc] + position < bounds[doc + 1]:
                    docs[slot], order[slot] = doc, bounds[doc] + position
                    slot += 1
            position += 1


def interleaved(bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The document and the position of each item, taking every document's first in a group, then its second, ..."""
    docs, order = np.empty(bounds[-1], np.int32), np.empty(bounds[-1], np.int64)
    _interleave(bounds.astype(np.int64), docs, order)
    return docs, order


@kernel
def recount(pairs: tuple, gamma: np.ndarray, doc_topic: np.ndarray, word_topic: np.ndarray) -> None:
    """Add γ into zeroed counts."""
    _, docs, words, counts = pairs
    width = gamma.shape[1]
    for pair in range(len(docs)):
        doc, word, count = docs[pair] * width, words[pair] * width, splat(counts[pair])
        for topic in range(0, width, WIDTH):
            tokens = load(gamma, pair * width + topic) * count
            store(doc_topic, doc + topic, load(doc_topic, doc + topic) + tokens)
            store(word_topic, word + topic, load(word_topic, word + topic) + tokens)


@kernel
def sweep(
    pairs: tuple,
    gamma: np.ndarray,
    doc_topic: np.ndarray,
    word_topic: np.ndarray,
    sizes: np.ndarray,
    priors: tuple[float, float],
    step: float,
    evidence: np.ndarray,
) -> None:
    """Move each pair's γ by `step` times the way to (n_dk − γ + α)(n_wk − γ + β) / (n_k + Vβ), normalised."""
    bounds, docs, words, counts = pairs
    width, index = gamma.shape[1], np.uint64  # unsigned indices skip the check for negative ones
    alpha, beta, zero, keep = splat(priors[0] * ONE), splat(priors[1] * ONE), splat(0), splat(1 - step)
    smoothing, pull = len(word_topic) * priors[1] * ONE, np.float32(step * ONE)
    inverse_sizes, targets = np.zeros(width, np.float32), np.zeros(BATCH * width, np.float32)
    for first in range(0, len(doc_topic), GROUP):
        last = min(first + GROUP, len(doc_topic))
        for topic in range(len(sizes)):
            inverse_sizes[topic] = 1 / (max(sizes[topic], 0) + smoothing)
            for doc in range(first, last):
                sizes[topic] -= doc_topic[doc, topic]
        for start in range(bounds[first], bounds[last], BATCH):
            end = min(start + BATCH, bounds[last])
            for pair in range(start, end):
                doc, word, slot = docs[index(pair)] * width, words[index(pair)] * width, (pair - start) * width
                upcoming, mass = words[index(min(pair + BATCH, len(words) - 1))] * width, zero
                for topic in range(0, width, WIDTH):
                    prefetch(word_topic, upcoming + topic)
                    old = load(gamma, pair * width + topic)
                    in_document = larger(load(doc_topic, doc + topic) - old, zero) + alpha
                    in_word = larger(load(word_topic, word + topic) - old, zero) + beta
                    target = in_document * in_word * load(inverse_sizes, topic)
                    store(targets, slot + topic, target)
                    mass = mass + target
                evidence[index(pair)] = total(mass)
            for pair in range(start, end):
                doc, word, slot = docs[index(pair)] * width, words[index(pair)] * width, (pair - start) * width
                scale, count = splat(pull / evidence[index(pair)]), splat(counts[index(pair)])
                for topic in range(0, width, WIDTH):
                    old = load(gamma, pair * width + topic)
                    new = rounded(larger(load(targets, slot + topic) * scale + old * keep, zero))
                    store(gamma, pair * width + topic, new)
                    change = (new - old) * count
                    store(doc_topic, doc + topic, load(doc_topic, doc + topic) + change)
                    store(word_topic, word + topic, load(word_topic, word + topic) + change)
        for topic in range(len(sizes)):
            for doc in range(first, last):
                sizes[topic] += doc_topic[doc, topic]


@kernel
def pool(source: np.ndarray, target: np.ndarray, kept: int, dropped: int, last: int) -> None:
    """Add column `dropped` to `kept` and move `last` into the gap. `target` is `source`, or a narrower view of it."""
    width, narrower = source.shape[1], target.shape[1]
    for row in range(len(source)):
        source[row, kept] += source[row, dropped]
        source[row, dropped] = source[row, last]
        source[row, last] = 0
        if narrower < width:
            for topic in range(0, narrower, WIDTH):
                store(target, row * narrower + topic, load(source, row * width + topic))
