"""The classic way to choose K: one independent fit per K, scored by every metric."""

import time
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ktopics_core.choose import classic
from ktopics_core.choose.grid import coarse_first
from ktopics_core.choose.merging import SPARE_TOPICS, fit_from_above
from ktopics_core.choose.metrics import METRICS, NO_OPTIMUM, agreement
from ktopics_core.choose.pl import PL
from ktopics_core.errors import InputError
from ktopics_core.lda import engines, gibbs
from ktopics_core.lda.coherence import npmi
from ktopics_core.lda.heldout import HeldOut, folds, split
from ktopics_core.lda.model import FitSettings, check_k, largest_k
from ktopics_core.lda.sketch import Sketch
from ktopics_core.progress import Work, derive_seed, portion
from ktopics_core.run import Run
from ktopics_core.workers import Task, Workers

RANGE_TOPS = (25, 50, 75, 100, 200)  # the PL paper's ranges, each from 2
HELD_OUT_FOLDS = 10
MOST_SEEDS = 20


@dataclass(frozen=True)
class CompareSettings:
    ks: tuple[int, ...]
    seeds: int = 1  # fits per K
    alpha: float | None = None  # None: 50 / K, as in ldatuning
    beta: float = 0.1
    engine: str = "cvb0"
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "ks", tuple(sorted({int(k) for k in self.ks})))
        if not self.ks or self.ks[0] < 2:
            raise InputError("The metrics compare topics with each other, so they need Ks of 2 or more.")
        if not 1 <= self.seeds <= MOST_SEEDS:
            raise InputError(f"The number of seeds must be from 1 to {MOST_SEEDS}.")
        self.for_fit(self.ks[-1], 0)

    def for_fit(self, k: int, repeat: int) -> FitSettings:
        fit = FitSettings(k, 50 / k if self.alpha is None else self.alpha, self.beta, self.engine, seed=self.seed)
        return replace(fit, seed=derive_seed(self.seed, k, repeat))


@dataclass(frozen=True, eq=False)
class ScoredK:
    k: int
    repeat: int
    values: dict[str, float]  # by metric
    seconds: float  # of one core, for the fit and the classic four
    sketch: Sketch


@dataclass(frozen=True, eq=False)
class RangePL:
    """PL from a base model as large as the top of a range."""

    k: int
    pl: PL
    seconds: float


Shared = tuple[csr_array, csr_array, HeldOut | None]  # all documents, the training ones, and the rest


def _score(settings: FitSettings, repeat: int, shared: Shared) -> Work[None]:
    counts, training, held = shared
    started = time.thread_time()
    first_fit = fit_from_above if settings.engine == "cvb0" else engines.fit
    trained = yield from portion(first_fit(training, settings), 0, 0.4, quiet=True)
    # ldatuning fits every document, so the held-out ones join before the Gibbs sweeps.
    whole = yield from portion(engines.fit(counts, replace(settings, sweeps=5), trained.phi), 0.4, 0.5, quiet=True)
    model, trace = yield from portion(gibbs.sample(counts, whole, settings.seed), 0.5, 1)
    # Sampled topics come in no order, and ldatuning's Arun does not sort them.
    unsorted = np.random.default_rng(settings.seed).permutation(model.k)
    arun, arun_normalised = classic.arun2010(model.phi, model.theta[:, unsorted], counts.sum(axis=1))
    values = {
        "Griffiths2004": classic.griffiths2004(trace),
        "CaoJuan2009": classic.cao_juan2009(model.phi),
        "Arun2010": arun,
        "Deveaud2014": classic.deveaud2014(model.phi),
        "Arun2010Normalised": arun_normalised,
    }
    seconds, sketch = time.thread_time() - started, Sketch.of(whole.topic_word)
    values |= {
        "Perplexity": held.perplexity(trained) if held else np.nan,
        "NPMI": float(npmi(counts, sketch.words).mean()),
    }
    yield ScoredK(
        settings.k, repeat, {name: value for name, value in values.items() if np.isfinite(value)}, seconds, sketch
    )


def _range_pl(settings: FitSettings, shared: Shared) -> Work[None]:
    started = time.thread_time()
    model = yield from portion(engines.fit(shared[0], settings), 0, 1, quiet=True)
    pl = PL.of(model.phi, settings.seed)
    yield RangePL(settings.k, pl, time.thread_time() - started)


class Comparison(Run[CompareSettings]):
    command = "compare"
    title = "Fitting one model per K"

    @property
    def ks(self) -> list[int]:
        """The Ks asked for, as far as the corpus can bear them."""
        return [k for k in self.settings.ks if k <= self.corpus_limit]

    @cached_property
    def corpus_limit(self) -> int:
        return largest_k(self.corpus.counts)

    @property
    def range_tops(self) -> list[int]:
        top = max(self.ks, default=0)
        return [k for k in sorted({*RANGE_TOPS, top}) if max(self.settings.ks[0], 3) <= k <= top]

    @property
    def has_result(self) -> bool:
        return bool(self.of(ScoredK))

    def reusable(self, earlier: Self) -> list[Any]:
        if replace(earlier.settings, ks=self.settings.ks, seeds=self.settings.seeds) != self.settings:
            return []
        scored = [fit for fit in earlier.of(ScoredK) if fit.k in self.ks and fit.repeat < self.settings.seeds]
        return [*scored, *(base for base in earlier.of(RangePL) if base.k in self.range_tops)]

    def _tasks(self) -> list[Task]:
        settings, counts = self.settings, self.corpus.counts
        scored, bases = {(fit.k, fit.repeat) for fit in self.of(ScoredK)}, {base.k for base in self.of(RangePL)}

        def task(run: partial, k: int, fits: float) -> Task:
            return Task(
                run, fits * engines.fit_seconds(counts, k, settings.engine), engines.fit_bytes(counts, k + SPARE_TOPICS)
            )

        sweep = [
            task(partial(_score, settings.for_fit(k, repeat), repeat), k, 2.5)
            for repeat in range(settings.seeds)
            for k in coarse_first(self.ks)
            if (k, repeat) not in scored
        ]
        pl = [
            task(partial(_range_pl, settings.for_fit(k, 0)), k, 1)
            for k in coarse_first(self.range_tops)
            if k not in bases
        ]
        return pl[:1] + sweep[:2] + pl[1:2] + sweep[2:] + pl[2:]

    def forecast(self) -> float:
        return sum(task.cost for task in self._tasks())

    def work(self, workers: Workers) -> Work[None]:
        counts, seed = self.corpus.counts, self.settings.seed
        check_k(self.settings.ks[0], counts)
        try:
            shared: Shared = counts, *split(counts, folds(counts, HELD_OUT_FOLDS, seed) == 0, seed)
        except InputError:  # too few documents to hold any out; the other metrics need none
            shared = counts, counts, None
        yield from workers.stream(self._tasks(), shared)

    def samples(self, metric: str) -> dict[int, list[float]]:
        """Each K's values, one per seed."""
        if metric == "PL":
            curve = pl.curve.tolist() if (pl := self.pl()) else []
            return {k: [value] for k, value in enumerate(curve, 1) if k >= self.ks[0]}
        samples: dict[int, list[float]] = {}
        for fit in sorted(self.of(ScoredK), key=lambda fit: (fit.k, fit.repeat)):
            if metric in fit.values:
                samples.setdefault(fit.k, []).append(fit.values[metric])
        return samples

    def curve(self, metric: str) -> dict[int, float]:
        """Each K's mean over seeds."""
        return {k: sum(values) / len(values) for k, values in self.samples(metric).items()}

    def pl(self, top: int | None = None) -> PL | None:
        """Of the range up to `top`, or else of the widest range so far."""
        bases = {base.k: base.pl for base in self.of(RangePL)}
        return bases.get(top or max(bases, default=0))

    def pick(self, metric: str, top: int | None = None) -> int | None:
        """A metric's pick among the Ks up to `top`."""
        if metric == "PL":
            return pl.break_at if (pl := self.pl(top)) else None
        return METRICS[metric].pick({k: value for k, value in self.curve(metric).items() if not top or k <= top})

    def picks(self, top: int | None = None) -> dict[str, int | None]:
        """By label. Metrics with no values yet are left out."""
        ready = [name for name in METRICS if (self.pl(top) if name == "PL" else self.curve(name))]
        return {METRICS[name].label: self.pick(name, top) for name in ready}

    def sketch(self, k: int) -> Sketch:
        return min((fit for fit in self.of(ScoredK) if fit.k == k), key=lambda fit: fit.repeat).sketch

    def picks_by_range(self) -> pd.DataFrame:
        columns = {
            f"{self.ks[0]} to {top}": {label: str(k or NO_OPTIMUM) for label, k in self.picks(top).items()}
            for top in self.range_tops
        }
        return pd.DataFrame(columns).fillna("").rename_axis("Metric")

    def times_by_range(self) -> pd.DataFrame:
        """Measured seconds of one core. The classic four share their fits, which are counted once."""
        rows = []
        for base in sorted(self.of(RangePL), key=lambda base: base.k):
            fits = [fit.seconds for fit in self.of(ScoredK) if fit.repeat == 0 and fit.k <= base.k]
            rows.append((base.k, base.seconds, sum(fits), len(fits)))
        return pd.DataFrame(rows, columns=["top", "pl_seconds", "classic_seconds", "classic_fits"])

    def table(self) -> pd.DataFrame:
        pl = self.curve("PL")
        rows = ({"k": fit.k, "repeat": fit.repeat + 1, "PL": pl.get(fit.k)} | fit.values for fit in self.of(ScoredK))
        return pd.DataFrame(rows, columns=["k", "repeat", *METRICS]).sort_values(["k", "repeat"], ignore_index=True)

    @property
    def notes(self) -> list[str]:
        notes = []
        if len(self.ks) < len(self.settings.ks):
            notes.append(f"The range stops at K = {self.corpus_limit}, the number of distinct words in this corpus.")
        if self.has_result and not self.curve("Perplexity"):
            notes.append("Held-out perplexity is not available: the corpus is too small to hold documents out.")
        return notes

    @property
    def verdict(self) -> str:
        return " ".join([agreement(self.picks()), *self.notes])

    def summary(self) -> dict[str, Any]:
        metrics = {name: {"values": self.curve(name), "pick": self.pick(name)} for name in METRICS}
        ranges = {top: self.picks(top) for top in self.range_tops}
        return {"verdict": self.verdict, "metrics": metrics, "ranges": ranges}
