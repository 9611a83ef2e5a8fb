"""One corpus, the latest result of each kind, and the choices carried between them."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from ktopics_core import storage
from ktopics_core.choose import Choice, ChooseSettings, CompareSettings, Comparison
from ktopics_core.corpus.record import Corpus
from ktopics_core.errors import InputError
from ktopics_core.explore import Topics
from ktopics_core.lda.model import DEFAULT_ALPHA, DEFAULT_BETA, FitSettings
from ktopics_core.progress import Work, finish
from ktopics_core.run import Run
from ktopics_core.tune import TuneSettings, Tuning
from ktopics_core.workers import Workers

R = TypeVar("R", bound=Run[Any])


@dataclass(eq=False)
class Analysis:
    corpus: Corpus
    runs: dict[str, Run[Any]] = field(default_factory=dict)  # by command; each holds the corpus that it ran on
    pinned: dict[str, Run[Any]] = field(default_factory=dict)  # by label, for overlays
    k: int | None = None
    alpha: float = DEFAULT_ALPHA
    beta: float = DEFAULT_BETA
    set_aside: dict[str, Run[Any]] = field(default_factory=dict)  # finished runs whose successors have not finished

    def latest(self, kind: type[R]) -> R | None:
        return cast(R | None, self.runs.get(kind.command))

    @property
    def recommended_k(self) -> int | None:
        """The ladder's answer, if it is for the corpus as it is now cleaned."""
        choice = self.latest(Choice)
        return choice.recommended_k if choice and choice.corpus.counts is self.corpus.counts else None

    def follow(self, run: R, workers: Workers | None = None) -> Work[R]:
        """Make `run` the latest of its kind and do its work. The last finished one is kept until this one is done."""
        earlier = self.latest(type(run))
        if earlier and earlier.corpus.counts is run.corpus.counts:
            run.records = run.reusable(earlier)
        if earlier and earlier.state == "done":
            self.set_aside = self.set_aside | {run.command: earlier}
        self.runs = self.runs | {run.command: run}
        try:
            return (yield from run.follow(workers))
        finally:
            self.settle_on(earlier if earlier and not run.has_result else run)

    def settle_on(self, run: Run[Any]) -> None:
        """Make `run` the latest of its kind, such as one that was set aside."""
        self.runs = self.runs | {run.command: run}
        if run.state == "done":
            self.set_aside = {command: kept for command, kept in self.set_aside.items() if command != run.command}

    def new_topics(self, settings: FitSettings) -> Topics:
        """A fit, not yet run, that starts from the ladder's rung at this K and keeps the topics' names."""
        choice = self.latest(Choice)
        start = choice.sketch(settings.k) if choice else None
        if choice and start and choice.corpus is not self.corpus:
            start = start.translated(choice.corpus.vocabulary, self.corpus.vocabulary)
        topics = Topics(self.corpus, settings, start=start)
        topics.inherit_names(self.latest(Topics))
        return topics

    def pin(self, run: Comparison) -> None:
        """Keep a comparison to draw behind later ones, under a label that says what sets it apart."""
        settings, words = run.settings, len(run.corpus.vocabulary)
        priors = f"α = {settings.alpha or '50/K'}, β = {settings.beta}"
        label = f"pin {len(self.pinned) + 1} ({words:,} words, {priors}, {settings.engine}, seed {settings.seed})"
        self.pinned = self.pinned | {label: run}

    def chosen(self, **options: Any) -> dict[str, Any]:
        """The K and priors carried so far, under any `options` that are given."""
        settings = {"k": self.k, "alpha": self.alpha, "beta": self.beta} | options
        if settings["k"] is None:
            raise InputError("No K has been chosen: give one (--k on the command line), or choose K first.")
        return settings

    def adopt(self, run: R) -> R:
        """Carry a finished run's answer on to the next steps."""
        if isinstance(run, Choice):
            self.k = run.recommended_k or self.k
        elif isinstance(run, Tuning):
            self.k, (self.alpha, self.beta) = run.settings.k, run.priors
        return run

    def choose_k(self, workers: Workers | None = None, **options: Any) -> Choice:
        return self.adopt(finish(self.follow(Choice(self.corpus, ChooseSettings(**options)), workers)))

    def compare(self, ks: Iterable[int], workers: Workers | None = None, **options: Any) -> Comparison:
        return finish(self.follow(Comparison(self.corpus, CompareSettings(tuple(ks), **options)), workers))

    def tune(self, workers: Workers | None = None, **options: Any) -> Tuning:
        return self.adopt(finish(self.follow(Tuning(self.corpus, TuneSettings(**self.chosen(**options))), workers)))

    def fit(self, workers: Workers | None = None, **options: Any) -> Topics:
        return finish(self.follow(self.new_topics(FitSettings(**self.chosen(**options))), workers))

    def _about(self) -> dict[str, Any]:
        return {"name": self.corpus.name, "documents": self.corpus.counts.shape[0], "runs": list(self.runs)}

    def save(self, path: str | Path) -> None:
        storage.write_file(self, Path(path), self._about())

    def to_bytes(self) -> bytes:
        storage.write(self, file := io.BytesIO(), self._about())
        return file.getvalue()

    @classmethod
    def open(cls, source: str | Path | bytes) -> Self:
        analysis = storage.read(io.BytesIO(source) if isinstance(source, bytes) else Path(source), cls)
        for run in analysis.runs.values():
            if run.state == "running":
                run.state = "stopped"
            if not run.has_result:
                analysis.settle_on(analysis.set_aside.get(run.command, run))
        return analysis
