"""The same independent tasks on a Dask cluster. Needs the `cluster` extra."""

import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, wait
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from ktopics_core.errors import InputError
from ktopics_core.progress import Progress, Work
from ktopics_core.workers import HEARTBEAT_SECONDS, Task, Workers

CONNECT_SECONDS = 5
WAIT_FOR_WORKER_SECONDS = 30


@dataclass(frozen=True, eq=False)
class _Parcel:
    """Keeps Dask from taking a list or tuple apart."""

    contents: Any


def _collect(task: _Parcel, shared: _Parcel, stop_name: str) -> list[Any]:
    from distributed import Event

    records, checked = [], time.monotonic()
    for record in Workers(1).stream([task.contents], shared.contents):
        if not isinstance(record, Progress):
            records.append(record)
        if time.monotonic() - checked > 0.5:
            if Event(stop_name).is_set():
                break
            checked = time.monotonic()
    return records


class Cluster(Workers):
    """A task's records arrive together when it ends. Dask reruns the tasks of a worker that dies."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError('A cluster needs the extra: run pip install ".[cluster]" in the ktopics folder.') from None
        self.address = address
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}. Start it, or run without a cluster.") from error
        super().__init__(sum(self._client.nthreads().values()) or 1)
        self._sent: tuple[Any, Any] = (None, None)

    def close(self) -> None:
        self._client.close()

    def stream(self, tasks: Sequence[Task], shared: Any) -> Work[None]:
        try:
            yield from self._stream(tasks, shared)
        except (OSError, CancelledError) as error:
            raise InputError(
                f"The Dask cluster at {self.address} was shut down or has no workers left. Finished fits are kept."
            ) from error

    def _stream(self, tasks: Sequence[Task], shared: Any) -> Work[None]:
        from distributed import Event

        if self._client.status != "running":
            raise ConnectionError
        if self._sent[0] is not shared:
            parcel = _Parcel(shared)
            self._sent = shared, self._client.scatter(parcel, broadcast=True, timeout=WAIT_FOR_WORKER_SECONDS)
        stop_name = f"ktopics-stop-{uuid4()}"
        executor = self._client.get_executor(pure=False)
        pending = {executor.submit(_collect, _Parcel(task), self._sent[1], stop_name): task.cost for task in tasks}
        whole = sum(pending.values())
        try:
            while pending:
                if self._client.status != "running":
                    raise ConnectionError
                for future in wait(pending, HEARTBEAT_SECONDS, FIRST_COMPLETED).done:
                    yield from future.result()
                    del pending[future]
                yield Progress(1 - sum(pending.values()) / whole)
        finally:
            if pending and self._client.status == "running":
                Event(stop_name, self._client).set()
                executor.shutdown(wait=False)


def connect(address: str | None, count: int | None = None) -> Workers:
    """The cluster at `address`, or `count` local threads if there is none."""
    return Cluster(address) if address else Workers(count)
