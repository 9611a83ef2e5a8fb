"""What each demonstration computes."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.interpolate import RegularGridInterpolator

from ktopics_core.analysis import Analysis
from ktopics_core.choose import Choice, Comparison
from ktopics_core.choose.metrics import NO_OPTIMUM
from ktopics_core.choose.pl import pl_curve, word_weights
from ktopics_core.corpus.planted import Planting
from ktopics_core.lda import engines
from ktopics_core.lda.heldout import folds, split
from ktopics_core.lda.model import FitSettings, Model
from ktopics_core.learn.themes import THEME_WORDS, themed_corpus
from ktopics_core.progress import finish
from ktopics_core.tune import TuneSettings
from ktopics_core.tune.colony import Ant, forage

PL_TOPICS = 6
LANDSCAPE_NODES = 8


def hunt(planting: Planting, shuffled: bool) -> tuple[Choice, Comparison]:
    """Let the ladder and every metric look for the planted K."""
    analysis, top = Analysis(themed_corpus(planting, shuffled)), planting.k + 8
    return analysis.choose_k(max_k=top, repeats=3), analysis.compare(range(2, top + 1))


def scoreboard(choice: Choice, comparison: Comparison) -> dict[str, str]:
    picks = {label: f"K = {k}" if k else NO_OPTIMUM for label, k in comparison.picks().items()}
    return {"The ladder": f"K = {choice.recommended_k}" if choice.recommended_k else "no clear structure"} | picks


def fit_with_priors(alpha: float, beta: float) -> tuple[Model, list[str]]:
    """Four themes in short documents, where the priors weigh enough to be seen."""
    corpus = themed_corpus(Planting(k=4, documents=120, length=14, alpha=0.3))
    start = np.kron(np.eye(4), np.ones(THEME_WORDS)) + 0.1  # so that only the priors change the outcome
    settings = FitSettings(4, alpha, beta)
    model = finish(engines.fit(corpus.counts, settings, start / start.sum(axis=1, keepdims=True)))
    order = np.argsort(model.topic_word.argmax(axis=1))  # by theme, so that colours stay put
    return Model(model.topic_word[order], model.doc_topic[:, order], alpha, beta), corpus.vocabulary


def tiny_base() -> pd.DataFrame:
    """P(w|k) of a base model of six topics, fitted to three themes of three words each."""
    corpus = themed_corpus(Planting(k=3, documents=40, length=20, alpha=0.3))
    kept = [word for word in range(len(corpus.vocabulary)) if word % THEME_WORDS < 3]
    model = finish(engines.fit(corpus.counts[:, kept], FitSettings(PL_TOPICS, beta=0.5)))
    return pd.DataFrame(word_weights(model.phi), range(1, PL_TOPICS + 1), [corpus.vocabulary[word] for word in kept])


def pl_steps(weights: pd.DataFrame) -> np.ndarray:
    return pl_curve(weights.to_numpy())


def landscape(settings: TuneSettings) -> np.ndarray:
    """Log held-out perplexity of real fits, on a coarse grid over the ranges."""
    counts = themed_corpus(Planting(k=settings.k, documents=400, length=20, alpha=0.15, overlap=0.3)).counts
    training, held = split(counts, folds(counts, 3, settings.seed) == 0, settings.seed)
    alphas, betas = (np.geomspace(*ends, LANDSCAPE_NODES) for ends in settings.ranges)
    models = (finish(engines.fit(training, FitSettings(settings.k, alpha, beta))) for alpha in alphas for beta in betas)
    return np.log([held.perplexity(model) for model in models]).reshape(LANDSCAPE_NODES, -1)


def colony_on(heights: np.ndarray, settings: TuneSettings) -> list[Any]:
    """A whole search, with each ant's perplexity interpolated from the landscape."""
    axes = [np.log(np.geomspace(*ends, LANDSCAPE_NODES)) for ends in settings.ranges]
    surface = RegularGridInterpolator(axes, heights, bounds_error=False, fill_value=None)
    return list(forage(settings, lambda alpha, beta: float(np.exp(surface(np.log([[alpha, beta]]))[0]))))


def average_ant(records: list[Any], iteration: int) -> float:
    return float(np.mean([ant.loss for ant in records if isinstance(ant, Ant) and ant.iteration == iteration]))
