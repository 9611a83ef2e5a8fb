"""One piece of long work on one corpus: its settings and the records that it has produced so far."""

import time
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self, TypeVar

from ktopics_core.corpus.record import Corpus
from ktopics_core.progress import Progress, Work
from ktopics_core.workers import Workers

S = TypeVar("S")
R = TypeVar("R")


@dataclass(eq=False, repr=False)
class Run(Generic[S]):
    """Subclasses derive every result from `records`, so a live, a stopped and a reopened run read alike."""

    command: ClassVar[str]  # its name on the command line
    title: ClassVar[str]  # what it is doing, for progress bars

    corpus: Corpus
    settings: S
    records: list[Any] = field(default_factory=list)
    state: str = "new"  # then running, and done, stopped or failed
    seconds: float = 0.0

    def work(self, workers: Workers) -> Work[None]:
        """Yield the records that are still missing. Each is in `records` by the time the next is asked for."""
        raise NotImplementedError

    def forecast(self) -> float:
        """Roughly how many seconds the work takes on one core."""
        raise NotImplementedError

    def summary(self) -> dict[str, Any]:
        """The result as plain JSON values. Its `verdict` says it in a sentence or two."""
        raise NotImplementedError

    @property
    def has_result(self) -> bool:
        """Whether there is anything worth keeping if the work ends now."""
        return bool(self.records)

    def reusable(self, earlier: Self) -> list[Any]:
        """The records of an earlier run on the same corpus that these settings would only repeat."""
        return []

    def of(self, kind: type[R]) -> list[R]:
        return [record for record in self.records if isinstance(record, kind)]

    def follow(self, workers: Workers | None = None) -> Work[Self]:
        """Do the work, keeping and yielding each record. To stop, close this generator."""
        self.state, started = "running", time.perf_counter() - self.seconds
        try:
            with closing(self.work(workers or Workers())) as records:
                for record in records:
                    if not isinstance(record, Progress):
                        self.records.append(record)
                    self.seconds = time.perf_counter() - started
                    yield record
        except BaseException as ending:
            self.state = "failed" if isinstance(ending, Exception) else "stopped"
            raise
        self.state = "done"
        return self

    def __repr__(self) -> str:
        verdict = self.summary()["verdict"] if self.has_result else "no result yet"
        return f"<{type(self).__name__}, {self.state}: {verdict}>"
