"""Every K from one fit: merge the base model's topics a pair at a time, and score each rung on held-out words."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from ktopics_core.choose.merging import cheapest_pair
from ktopics_core.choose.pl import PL
from ktopics_core.lda import cvb0, engines
from ktopics_core.lda.heldout import folds, split, with_values
from ktopics_core.lda.model import FitSettings, Model
from ktopics_core.lda.sketch import Sketch
from ktopics_core.progress import Progress, Work, derive_seed, portion

FOLDS = 5
MOST_HELD_OUT = 4000  # documents; more would add time and no precision
LONGEST = 2  # times the median document
MOST_HEDGE = 0.9
BASE_SHARE = 0.2  # of a repeat's time


@dataclass(frozen=True, eq=False)
class Base:
    model: Model  # without its documents
    pl: PL


@dataclass(frozen=True, eq=False)
class Rung:
    repeat: int
    k: int
    perplexity: float
    gains: np.ndarray  # each held-out document's log-likelihood, less that under a single topic
    tokens: int  # that were scored
    sketch: Sketch | None  # kept for the first repeat only
    children: np.ndarray | None  # for each topic of the rung above, the one here that it went into
    unseen_tokens: int = 0  # held out but not scored, because training never saw their word

    @property
    def gain(self) -> float:
        return float(self.gains.sum(dtype=np.float64) / self.tokens)


def thinned(counts: csr_array, seed: int) -> csr_array:
    """With long documents sampled down, so that a few giants cannot claim topics or sway the score."""
    lengths = counts.sum(axis=1)
    chances = np.minimum(1, max(LONGEST * np.median(lengths), 50) / lengths)
    kept = np.random.default_rng(seed).binomial(counts.data, np.repeat(chances, np.diff(counts.indptr)))
    return with_values(counts, kept.astype(np.int32))


def _hedged_gains(ratios: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """ln of each likelihood ratio, after blending in as much of the single topic as predicts best.

    With little data, topics are overconfident. Unhedged, that hides faint structure, and it flatters a large K,
    whose larger sum of α happens to smooth more.
    """
    low, high = 0.0, MOST_HEDGE
    for _ in range(8):
        hedge = (low + high) / 2
        rising = (tokens * (1 - ratios) / (ratios + hedge * (1 - ratios))).sum() > 0
        low, high = (hedge, high) if rising else (low, hedge)
    return np.log(ratios + low * (1 - ratios))


def settling_sweeps(k: int) -> int:
    """A merge at small K moves many tokens, and sweeps are cheap there."""
    return max(2 if k > 60 else 3, min(12, 100 // k))


def descend(settings: FitSettings, repeat: int, counts: csr_array) -> Work[None]:
    """One repeat, with its own held-out documents and seed. The first also yields its sweeps and its base model."""
    fold_count = max(FOLDS, counts.shape[0] // MOST_HELD_OUT)
    held_out = folds(counts, fold_count, derive_seed(settings.seed, repeat // fold_count)) == repeat % fold_count
    settings = replace(settings, seed=derive_seed(settings.seed, repeat, 1))
    training, held = split(thinned(counts, settings.seed), held_out, settings.seed)
    sample, stage = cvb0.bounded(training, settings.k, settings.seed), "Fitting the base model"
    if settings.engine == "cvb0":
        state = cvb0.State(sample, settings)
        yield from portion(state.converge(), 0, BASE_SHARE, stage, quiet=repeat > 0)
        base = state.model()
    else:  # merging needs CVB0's γ, which starts from the other engine's topics
        base = yield from portion(engines.fit(sample, settings), 0, BASE_SHARE, stage, quiet=repeat > 0)
        state = cvb0.State(sample, settings, base.phi)
        yield from portion(state.converge(), BASE_SHARE, BASE_SHARE, stage, quiet=True)
    if repeat == 0:
        base = Model.by_size(base.topic_word, base.doc_topic[:0], base.alpha, base.beta)
        yield Base(
            replace(base, sampled=None if sample is training else sample.shape[0]), PL.of(base.phi, settings.seed)
        )
    single = held.likelihoods(Model(sample.sum(axis=0)[None], np.empty((0, 1)), settings.alpha, settings.beta))
    del base, training, sample

    costs = np.cumsum([settling_sweeps(k) * (k + 12) for k in range(settings.k, 0, -1)])
    went_to = None
    for spent in costs:
        model = state.model()
        order = np.argsort(-model.shares, kind="stable")
        sketch = Sketch.of(model.topic_word[order]) if repeat == 0 else None
        children = np.argsort(order)[went_to] if sketch and went_to is not None else None
        likelihoods = held.likelihoods(model)
        perplexity = float(np.exp(-np.average(np.log(likelihoods), weights=held.scored.data)))
        gains = held.by_document(_hedged_gains(likelihoods / single, held.scored.data)).astype(np.float32)
        yield Rung(repeat, state.k, perplexity, gains, held.tokens, sketch, children, held.unseen_tokens)
        if state.k > 1:
            kept, dropped = cheapest_pair(model)
            went_to = np.select([order == dropped, order == state.k - 1], [kept, dropped], order)
            state.merge(kept, dropped)
            for left in reversed(range(settling_sweeps(state.k))):
                state.sweep(cvb0.OVERSHOOT if left else 1.0)
                yield Progress(BASE_SHARE + (1 - BASE_SHARE) * spent / costs[-1], "Merging topics")
