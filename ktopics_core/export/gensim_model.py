"""The topics as a gensim LdaModel with its Dictionary."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ktopics_core.explore import Topics
from ktopics_core.lda.gensim_engine import new_lda


def to_gensim(topics: Topics) -> Any:
    """An LdaModel whose `id2word` is the Dictionary. Its topic 0 is topic 1 here."""
    from gensim.corpora import Dictionary

    counts, model, dictionary = topics.corpus.counts, topics.model, Dictionary()
    dictionary.token2id = {word: index for index, word in enumerate(topics.corpus.vocabulary)}
    dictionary.cfs = dict(enumerate(counts.sum(axis=0).tolist()))
    dictionary.dfs = dict(enumerate(np.bincount(counts.indices, minlength=counts.shape[1]).tolist()))
    dictionary.num_docs, dictionary.num_pos, dictionary.num_nnz = counts.shape[0], int(counts.sum()), counts.nnz
    lda = new_lda(model.k, model.alpha, model.beta, dictionary, topics.settings.seed)
    lda.state.sstats[:] = model.topic_word
    lda.state.numdocs = lda.num_updates = counts.shape[0]  # or a first update() would wipe the topics out
    lda.sync_state()
    return lda


def zipped(topics: Topics) -> bytes:
    lda = to_gensim(topics)
    with TemporaryDirectory() as scratch:
        (folder := Path(scratch, "gensim_model")).mkdir()
        lda.save(str(folder / "lda.model"))
        lda.id2word.save(str(folder / "lda.dictionary"))
        return Path(shutil.make_archive(str(folder), "zip", scratch, folder.name)).read_bytes()
