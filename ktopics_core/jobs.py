"""Runs a generator in the background, with progress, time left and Stop."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing

from ktopics_core.errors import InputError
from ktopics_core.progress import Progress, Work


def describe(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The machine ran out of memory. Try fewer topics or a smaller corpus."
    return f"The work failed ({type(error).__name__}: {error})."


class Job:
    def __init__(self, work: Work, on_end: Callable[[], None] = lambda: None) -> None:
        self.progress = Progress(0.0)
        self.error: str | None = None
        self._started = time.monotonic()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._drive, args=(work, on_end), name="ktopics-job", daemon=True)
        self._thread.start()

    def _drive(self, work: Work, on_end: Callable[[], None]) -> None:
        try:
            with closing(work):
                for record in work:
                    if isinstance(record, Progress):
                        self.progress = record
                    if self._stop.is_set():
                        break
        except Exception as error:
            self.error = describe(error)
            if not isinstance(error, InputError):
                logging.getLogger(__name__).exception("A job failed")
        on_end()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def seconds_left(self) -> float | None:
        """None until there is enough progress to tell."""
        done = self.progress.done
        return (time.monotonic() - self._started) * max(1 - done, 0) / done if done > 0.02 else None

    def stop(self) -> None:
        self._stop.set()

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)
