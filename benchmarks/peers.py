"""Other LDA programs behind one interface: counts and fixed priors in, φ and the seconds of fitting out."""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from benchmarks.common import timed
from ktopics_core.lda.model import FitSettings, Model

Peer = Callable[[csr_array, FitSettings, int], tuple[Model, float]]

R_FIT = """
suppressMessages(library(topicmodels))
given <- commandArgs(TRUE)
pairs <- read.table(given[1])
counts <- slam::simple_triplet_matrix(pairs$V1, pairs$V2, pairs$V3)
control <- list(seed = 77, keep = 50)
cat(system.time(LDA(counts, k = as.integer(given[2]), method = "Gibbs", control = control))[["elapsed"]])
"""


def _documents(counts: csr_array) -> list[list[str]]:
    tokens = np.repeat(counts.indices, counts.data).astype(str)
    return [document.tolist() for document in np.split(tokens, np.cumsum(counts.sum(axis=1))[:-1])]


def _model(phi: np.ndarray, words: list, counts: csr_array, settings: FitSettings) -> Model:
    """φ exactly as the peer gives it, for the one scorer."""
    full = np.full((settings.k, counts.shape[1]), 1e-12)
    full[:, [int(word) for word in words]] = phi
    return Model(full, np.empty((0, settings.k)), settings.alpha, 0.0)


def topica_cvb0(counts: csr_array, settings: FitSettings, sweeps: int) -> tuple[Model, float]:
    import topica

    corpus = topica.Corpus.from_documents(_documents(counts))
    priors = {"alpha_sum": settings.alpha * settings.k, "beta": settings.beta, "optimize_interval": 0}
    lda = topica.LDA(settings.k, sampler="cvb0", **priors)
    _, seconds = timed(lda.fit, corpus, iters=sweeps, progress=False, keep_theta_draws=False)
    return _model(np.array(lda.topic_word), lda.vocabulary, counts, settings), seconds


def tomotopy_gibbs(counts: csr_array, settings: FitSettings, sweeps: int) -> tuple[Model, float]:
    import tomotopy

    lda = tomotopy.LDAModel(k=settings.k, alpha=settings.alpha, eta=settings.beta, seed=1)
    lda.optim_interval = 0
    for document in _documents(counts):
        lda.add_doc(document)
    _, seconds = timed(lda.train, sweeps, workers=1)
    phi = np.array([lda.get_topic_word_dist(topic) for topic in range(settings.k)])
    return _model(phi, list(lda.used_vocabs), counts, settings), seconds


def gensim_online(counts: csr_array, settings: FitSettings, passes: int) -> tuple[Model, float]:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    bags = list(Sparse2Corpus(counts.T.tocsc()))
    options = {"alpha": settings.alpha, "eta": settings.beta, "random_state": settings.seed, "eval_every": None}
    lda, seconds = timed(LdaModel, bags, settings.k, passes=passes, **options)
    return _model(lda.get_topics(), list(range(lda.num_terms)), counts, settings), seconds


def topicmodels_seconds(counts: csr_array, k: int) -> float:
    """R's default Gibbs fit, which ldatuning makes for each K. Needs Rscript with topicmodels on PATH."""
    pairs = counts.tocoo()
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(
            path := Path(folder) / "pairs.txt", np.column_stack([pairs.row + 1, pairs.col + 1, pairs.data]), "%d"
        )
        (script := Path(folder) / "fit.R").write_text(R_FIT)
        return float(subprocess.check_output(["Rscript", script, path, str(k)]))
