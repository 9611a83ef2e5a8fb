"""The fits behind a tuning: ants scored on validation documents, and refits scored on test documents."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ktopics_core.corpus.record import document_groups
from ktopics_core.errors import InputError
from ktopics_core.lda import engines
from ktopics_core.lda.heldout import HeldOut, folds, split
from ktopics_core.lda.model import FitSettings
from ktopics_core.lda.sketch import Sketch
from ktopics_core.progress import Work, derive_seed, portion
from ktopics_core.tune.colony import Ant
from ktopics_core.tune.gain import Refit
from ktopics_core.tune.settings import Priors, TuneSettings

SMALL_CORPUS_TOKENS = 400_000  # below this, a tenth of the documents is too few to judge by


def roles(counts: csr_array, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Which documents are for validation and which for the test: a tenth each, or a fifth of a small corpus."""
    fold = folds(counts, 5 if counts.sum() < SMALL_CORPUS_TOKENS else 10, seed)
    return fold == 0, fold == 1


@dataclass(frozen=True, eq=False)
class Documents:
    training: csr_array
    validation: HeldOut
    retraining: csr_array  # the training and validation documents together
    test: HeldOut
    test_groups: np.ndarray  # identical documents are one piece of evidence

    @classmethod
    def of(cls, counts: csr_array, seed: int) -> Self:
        validation, test = roles(counts, seed)
        retraining, tested = split(counts, test, seed)
        return cls(*split(retraining, validation[~test], seed), retraining, tested, document_groups(counts[test]))


def fit_settings(settings: TuneSettings, priors: Priors, *identity: int) -> FitSettings:
    """Ants have no identity: they share one seed, so they differ by their priors alone."""
    return FitSettings(settings.k, *priors, settings.engine, seed=derive_seed(settings.seed, *identity))


def score(ants: list[Ant], settings: FitSettings, documents: Documents) -> Work[None]:
    """One fit, for all the ants that chose its priors."""
    try:
        model = yield from portion(engines.fit(documents.training, settings), 0, 1, quiet=True)
        if not math.isfinite(perplexity := documents.validation.perplexity(model)):
            raise ArithmeticError("the perplexity is not finite")
        sketch = Sketch.of(model.topic_word)
        ants = [replace(ant, perplexity=perplexity, sketch=sketch) for ant in ants]
    except MemoryError:  # no fault of these priors, so it ends the run and can be tried again
        raise
    except Exception as error:
        ants = [replace(ant, failure=f"{type(error).__name__}: {error}") for ant in ants]
    yield from ants


def refit(number: int, settings: FitSettings, documents: Documents) -> Work[None]:
    model = yield from portion(engines.fit(documents.retraining, settings), 0, 1, quiet=True)
    log_likelihoods = np.bincount(documents.test_groups, documents.test.log_likelihoods(model))
    if not np.isfinite(log_likelihoods).all():
        raise InputError(f"α = {settings.alpha:.3g} and β = {settings.beta:.3g} gave no finite test perplexity.")
    tokens = np.bincount(documents.test_groups, documents.test.scored.sum(axis=1))
    yield Refit((settings.alpha, settings.beta), number, log_likelihoods, tokens)
