"""gensim's LdaModel, stepped a few documents at a time so that it can report and stop."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ktopics_core.lda.heldout import pair_likelihoods
from ktopics_core.lda.model import FitSettings, Model, Sweep
from ktopics_core.progress import Progress, Work

PASSES = 10
STEP_DOCUMENTS = 50


def _bags(counts: csr_array) -> list[list[tuple[int, int]]]:
    rows = (slice(start, end) for start, end in zip(counts.indptr, counts.indptr[1:], strict=False))
    return [list(zip(counts.indices[row].tolist(), counts.data[row].tolist(), strict=True)) for row in rows]


def new_lda(k: int, alpha: float, beta: float, id2word: Any, seed: int = 0) -> Any:
    """An untrained LdaModel with fixed symmetric priors."""
    from gensim.models import LdaModel

    return LdaModel(num_topics=k, id2word=id2word, alpha=float(alpha), eta=float(beta), random_state=seed % 2**32)


def fit(counts: csr_array, settings: FitSettings, start: np.ndarray | None = None) -> Work[Model]:
    """The updates of `LdaModel(corpus, passes=sweeps)`, in the same order."""
    from gensim.models.ldamodel import LdaState
    from gensim.utils import FakeDict

    (documents, vocabulary), passes = counts.shape, settings.sweeps or PASSES
    lda = new_lda(settings.k, settings.alpha, settings.beta, FakeDict(vocabulary), settings.seed)
    lda.state.numdocs = documents
    if start is not None:
        lda.state.sstats[:] = start * (counts.sum() / settings.k)
        lda.sync_state()
    chunk_size = min(documents, lda.chunksize)
    doc_topic = np.empty((documents, settings.k), np.float32)
    for number in range(passes):
        for first in range(0, documents, chunk_size):
            last = min(first + chunk_size, documents)
            statistics = LdaState(lda.eta, lda.state.sstats.shape, lda.dtype)
            for doc in range(first, last, STEP_DOCUMENTS):
                rows = slice(doc, min(doc + STEP_DOCUMENTS, last))
                doc_topic[rows] = lda.do_estep(_bags(counts[rows]), statistics) - lda.alpha
                yield Progress((number + rows.stop / documents) / passes)
            rate = (lda.offset + number + lda.num_updates / chunk_size) ** -lda.decay
            lda.do_mstep(rate, statistics, extra_pass=number > 0)
        model = Model.by_size(lda.state.sstats, np.maximum(doc_topic, 0), settings.alpha, settings.beta)
        loss = -np.average(np.log(pair_likelihoods(counts, model.theta, model.phi)), weights=counts.data)
        yield Sweep(number + 1, float(np.exp(loss)))
    return model
