"""Which two topics cost least to pool."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy

from ktopics_core.corpus.record import MAX_TOPICS
from ktopics_core.lda import cvb0
from ktopics_core.lda.lanes import kernel
from ktopics_core.lda.model import FitSettings, Model
from ktopics_core.progress import Progress, Work, portion

NEGLIGIBLE = 0.1  # tokens; skipping smaller counts makes the sum over all pairs sparse
SPARE_TOPICS = 6


@kernel
def _add_overlap(counts: np.ndarray, overlap: np.ndarray) -> None:
    """For each pair of columns a and b, add S(a + b) − S(a) − S(b), where S(x) = Σ x ln x."""
    k = counts.shape[1]
    topics, values, own = np.empty(k, np.uint32), np.empty(k, np.float32), np.empty(k, np.float32)
    for row in range(len(counts)):
        used = 0
        for topic in range(k):
            if counts[row, topic] > NEGLIGIBLE:
                topics[used], values[used] = topic, counts[row, topic]
                own[used] = values[used] * np.log(values[used])
                for other in range(used):
                    both = values[used] + values[other]
                    overlap[topics[other], topic] += both * np.log(both) - own[used] - own[other]
                used += 1


def merge_costs(model: Model) -> np.ndarray:
    """I over words + I over documents − H for each pair i < j, in nats; infinite elsewhere."""
    overlap = np.zeros((model.k, model.k))
    for counts in (model.topic_word.T, model.doc_topic):
        _add_overlap(np.ascontiguousarray(counts, np.float32), overlap)
    sizes = model.topic_word.sum(axis=1, dtype=np.float64)
    pooled, own = sizes[:, None] + sizes, xlogy(sizes, sizes)
    costs = xlogy(pooled, pooled) - own[:, None] - own - overlap
    costs[np.tril_indices(model.k)] = np.inf
    return costs


def cheapest_pair(model: Model) -> tuple[int, int]:
    kept, dropped = divmod(int(merge_costs(model).argmin()), model.k)
    return kept, dropped


def fit_from_above(counts: csr_array, settings: FitSettings) -> Work[Model]:
    """Start with spare topics and merge them away. Like a long Gibbs chain, this escapes most poor optima."""
    larger = replace(settings, k=min(settings.k + SPARE_TOPICS, MAX_TOPICS))
    state = cvb0.State(cvb0.bounded(counts, larger.k, settings.seed), larger)
    yield from portion(state.converge(15), 0, 0.4)
    while state.k > settings.k:
        state.merge(*cheapest_pair(state.model()))
        state.sweep()
        yield Progress(0.4)
    yield from portion(state.converge(), 0.4, 1)
    return state.model()
