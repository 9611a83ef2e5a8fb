"""One corpus, the latest result of each kind, and the choices carried between them."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from ktopics_core import storage
from ktopics_core.corpus.record import Corpus
from ktopics_core.lda.model import DEFAULT_ALPHA, DEFAULT_BETA
from ktopics_core.progress import Work
from ktopics_core.run import Run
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

    def latest(self, kind: type[R]) -> R | None:
        return cast(R | None, self.runs.get(kind.command))

    def follow(self, run: R, workers: Workers | None = None) -> Work[R]:
        """Make `run` the latest of its kind and do its work. If it ends with nothing, the one before comes back."""
        earlier = self.latest(type(run))
        if earlier and earlier.corpus is run.corpus:
            run.records = run.reusable(earlier)
        self.runs = self.runs | {run.command: run}
        try:
            return (yield from run.follow(workers))
        finally:
            if earlier and not run.has_result:
                self.runs = self.runs | {run.command: earlier}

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
        return analysis
