"""One way to fit, whichever the engine."""

import numpy as np
from scipy.sparse import csr_array

from ktopics_core.lda import cvb0, gensim_engine
from ktopics_core.lda.lanes import padded
from ktopics_core.lda.model import FitSettings, Model
from ktopics_core.progress import Work


def fit(counts: csr_array, settings: FitSettings, start: np.ndarray | None = None) -> Work[Model]:
    """Yields `Sweep` and `Progress` records and returns the model. `start` is a φ to begin from."""
    engine = cvb0 if settings.engine == "cvb0" else gensim_engine
    return engine.fit(counts, settings, start)


def fit_bytes(counts: csr_array, k: int) -> int:
    """About the most memory that one fit needs."""
    return min(cvb0.gamma_bytes(counts, k), cvb0.GAMMA_LIMIT) + 40 * counts.nnz + 32 * sum(counts.shape) * padded(k)


def fit_seconds(counts: csr_array, k: int, engine: str = "cvb0") -> float:
    """A rough forecast of one fit's time on a laptop core, for estimates and progress bars."""
    if engine == "gensim":
        return counts.shape[0] * 4e-3 + counts.nnz * k * 2e-7
    return min(1, cvb0.GAMMA_LIMIT / cvb0.gamma_bytes(counts, k)) * counts.nnz * (padded(k) + 12) * 3e-8
