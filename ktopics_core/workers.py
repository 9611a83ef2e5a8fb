"""Runs independent tasks side by side, within one memory budget for the whole process."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any

import psutil

from ktopics_core.errors import InputError
from ktopics_core.progress import Progress, Work

HEARTBEAT_SECONDS = 0.1


@dataclass(frozen=True)
class Task:
    run: Callable[[Any], Work]  # given the data that all tasks share; must pickle, for a cluster
    cost: float = 1.0  # its weight in the progress bar
    memory: int = 0  # bytes at its peak


class MemoryBudget:
    """Tasks queue, first come first served, until their memory is free. One that is alone always runs."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self._claims: dict[object, int] = {}
        self._changed = threading.Condition()

    def _has_room(self, claim: object) -> bool:
        position = list(self._claims).index(claim)
        return position == 0 or sum(list(self._claims.values())[: position + 1]) <= self.limit

    @contextmanager
    def reserve(self, size: int, stop: threading.Event) -> Iterator[None]:
        claim = object()
        with self._changed:
            self._claims[claim] = size
            while not self._has_room(claim) and not stop.is_set():
                self._changed.wait(HEARTBEAT_SECONDS)
        try:
            yield
        finally:
            with self._changed:
                del self._claims[claim]
                self._changed.notify_all()


BUDGET = MemoryBudget(float(os.environ.get("KTOPICS_MEMORY_GB", 0)) * 2**30 or psutil.virtual_memory().total / 2)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Threads on this machine. The kernels release the GIL, so they run in parallel."""

    def __init__(self, count: int | None = None) -> None:
        if count is not None and count < 1:
            raise InputError("The number of workers must be at least 1.")
        self.count = count or core_count()

    def close(self) -> None:
        """Threads live only as long as a stream, so nothing is left to release."""

    def stream(self, tasks: Sequence[Task], shared: Any) -> Work[None]:
        """Yield the tasks' records as they come, with their joint progress. Closing this stops them all."""
        inbox: SimpleQueue[tuple[int, Any]] = SimpleQueue()
        stop = threading.Event()

        def drive(index: int, task: Task) -> None:
            try:
                with BUDGET.reserve(task.memory, stop), closing(task.run(shared)) as records:
                    while not stop.is_set():
                        inbox.put((index, next(records)))
            except Exception as ending:
                inbox.put((index, ending))

        done = [0.0] * len(tasks)
        running, whole = len(tasks), sum(task.cost for task in tasks)
        progress = Progress(0.0, "Waiting for memory that other fits are using")
        with ThreadPoolExecutor(self.count, "ktopics-worker") as pool:
            try:
                for index, task in enumerate(tasks):
                    pool.submit(drive, index, task)
                while running:
                    try:
                        index, record = inbox.get(timeout=HEARTBEAT_SECONDS)
                    except Empty:
                        yield progress
                        continue
                    if isinstance(record, StopIteration):
                        running, record = running - 1, Progress(1.0)
                    if isinstance(record, Exception):
                        raise record
                    if isinstance(record, Progress):
                        done[index] = record.done * tasks[index].cost
                        record = progress = Progress(sum(done) / whole, record.stage)
                    yield record
            finally:
                stop.set()
