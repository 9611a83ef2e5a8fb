"""NPMI coherence: whether a topic's top words turn up in the same documents."""

import numpy as np
from scipy.sparse import csr_array

COHERENCE_WORDS = 10


def npmi(counts: csr_array, top_words: np.ndarray) -> np.ndarray:
    """Per topic, the mean over pairs of its top words: −1 if they never meet, 0 by chance, 1 if they always do."""
    top_words = top_words[:, :COHERENCE_WORDS]
    if top_words.shape[1] < 2:
        return np.zeros(len(top_words))
    used, positions = np.unique(top_words, return_inverse=True)
    present = (counts[:, used] > 0).astype(np.float64).tocsc()
    first, second = np.triu_indices(top_words.shape[1], 1)
    scores = []
    for topic in positions.reshape(top_words.shape):
        joint = (present[:, topic].T @ present[:, topic]).toarray() / counts.shape[0]
        both, alone = joint[first, second], joint.diagonal()
        with np.errstate(divide="ignore", invalid="ignore"):
            score = np.log(both / (alone[first] * alone[second])) / -np.log(both)
        scores.append(np.select([both == 0, both == 1], [-1.0, 1.0], score).mean())
    return np.array(scores)
