"""Long work is a generator of frozen records. `Progress` is the one record that says how far it is."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
Work = Generator[Any, None, T]  # yields records, returns a T


@dataclass(frozen=True)
class Progress:
    """Yielded several times a second, because each yield is also a chance to stop."""

    done: float  # from 0 to 1
    stage: str = ""


def portion(work: Work[T], start: float, end: float, stage: str = "", *, quiet: bool = False) -> Work[T]:
    """Run `work` as the stretch from `start` to `end` of something longer. `quiet` drops its other records."""
    with closing(work):
        while True:
            try:
                record = next(work)
            except StopIteration as finished:
                return finished.value
            if isinstance(record, Progress):
                yield Progress(start + record.done * (end - start), record.stage or stage)
            elif not quiet:
                yield record


def finish(work: Work[T]) -> T:
    """Run `work` to its end and return its result."""
    while True:
        try:
            next(work)
        except StopIteration as finished:
            return finished.value


def derive_seed(seed: int, *identity: int) -> int:
    """A task's seed, from the run's seed and the task's identity, so that scheduling never changes a result."""
    return int(np.random.SeedSequence(seed, spawn_key=identity).generate_state(1)[0])
