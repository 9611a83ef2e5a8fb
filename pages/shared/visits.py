"""Each visitor's analysis and job: kept across reloads, saved in the background, released when idle."""

import hashlib
import os
import threading
import time
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from ktopics_core import storage
from ktopics_core.analysis import Analysis
from ktopics_core.cluster import connect
from ktopics_core.corpus import Corpus, read
from ktopics_core.errors import InputError
from ktopics_core.jobs import Job
from ktopics_core.progress import Work
from ktopics_core.run import Run

CHECKPOINT_SECONDS = 10  # between saves while a job runs


@cache
def sample() -> Corpus:
    return read("lee")


class Visit:
    def __init__(self, secret: str) -> None:
        self.home = Path(os.environ.get("KTOPICS_HOME") or Path.home() / ".ktopics")
        self.folder = self.home / hashlib.sha256(secret.encode()).hexdigest()[:32]
        self.job: Job | None = None
        self.job_kind: type[Run[Any]] = Run
        self.problem: str | None = None  # with saving or reopening
        self.seen = self.saved_at = time.monotonic()
        self._unsaved = False
        self._saving = threading.RLock()
        self.analysis, self.id = Analysis(sample()), uuid4().hex
        for path in self._files()[:1]:
            try:
                self.reopen(path.stem)
            except InputError as error:
                self.problem = f"Your last analysis could not be reopened. {error}"

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.running

    @property
    def is_on_disk(self) -> bool:
        return not (self.busy or self._unsaved or self.problem)

    def key(self, name: str) -> str:
        """A widget key that is new for each analysis, so that one's settings never show on another."""
        return f"{name}-{self.id[:8]}"

    def changed(self) -> None:
        """Call after any change to the analysis; it is saved within a second."""
        self._unsaved = True

    def start(self, run: Run[Any]) -> None:
        if self.busy:
            return

        def work(analysis: Analysis) -> Work[None]:
            count = int(os.environ.get("KTOPICS_WORKERS", 0)) or None
            with closing(connect(os.environ.get("KTOPICS_CLUSTER"), count)) as workers:
                yield from analysis.follow(run, workers)

        self.job_kind, self.job = type(run), Job(work(self.analysis), self.changed)

    def go_back_to(self, run: Run[Any]) -> None:
        if not self.busy:
            self.analysis.settle_on(run)
            self.job = None  # and with it any error
            self.changed()

    def begin(self, analysis: Analysis) -> None:
        """Move to another analysis. The present one stays among the saved ones."""
        self._switch(analysis, uuid4().hex)
        self.changed()

    def close(self) -> None:
        """End any job and save what it finished."""
        if self.job:
            self.job.stop()
            self.job.wait()
        self.save()

    def _switch(self, analysis: Analysis, analysis_id: str) -> None:
        self.close()
        with self._saving:
            self.analysis, self.id, self.job, self._unsaved = analysis, analysis_id, None, False

    def _path(self, analysis_id: str) -> Path:
        return self.folder / f"{analysis_id}.ktopics"

    def _files(self) -> list[Path]:
        return sorted(self.folder.glob("*.ktopics"), key=lambda path: path.stat().st_mtime, reverse=True)

    def saved(self) -> dict[str, dict[str, Any]]:
        """What each saved analysis says of itself, by id, newest first."""
        self.save()
        listing = {}
        for path in self._files():
            listing[path.stem] = {"name": "(unreadable)", "runs": [], "saved": path.stat().st_mtime}
            with suppress(InputError):
                listing[path.stem] |= storage.read_about(path)
        return listing

    def reopen(self, analysis_id: str) -> None:
        self._switch(Analysis.open(self._path(analysis_id)), analysis_id)
        self._path(analysis_id).touch()

    def delete(self, analysis_id: str) -> None:
        if analysis_id == self.id:
            self._switch(Analysis(sample()), uuid4().hex)
        self._path(analysis_id).unlink(missing_ok=True)

    def save(self) -> None:
        with self._saving:
            if not self._unsaved:
                return
            self._unsaved = False
            try:
                self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.folder.mkdir(mode=0o700, exist_ok=True)
                self.analysis.save(self._path(self.id))
                self.problem = None
            except Exception as error:
                self.problem = f"Your work could not be saved automatically ({error}). Download it from Saved work."
            self.saved_at = time.monotonic()


class Visits:
    def __init__(self) -> None:
        self._active: dict[str, Visit] = {}
        # An open tab's widgets still refer to an idle visit, so their next click must find that very one.
        self._in_memory: WeakValueDictionary[str, Visit] = WeakValueDictionary()
        self._lock = threading.Lock()
        threading.Thread(target=self._autosave, name="ktopics-autosave", daemon=True).start()

    def get(self, secret: str) -> Visit:
        found = self._in_memory.get(secret) or Visit(secret)  # outside the lock: reopening can take seconds
        with self._lock:
            visit = self._active[secret] = self._in_memory.setdefault(secret, found)
            visit.seen = time.monotonic()
        return visit

    def jobs(self) -> int:
        return sum(visit.busy for visit in list(self._active.values()))

    def save_all(self) -> None:
        for visit in list(self._active.values()):
            if visit.busy:
                visit.seen = time.monotonic()
                if visit.seen - visit.saved_at > CHECKPOINT_SECONDS:
                    visit.changed()
            visit.save()

    def close(self) -> None:
        for visit in list(self._active.values()):
            visit.close()

    def release_idle(self, seconds: float) -> bool:
        """Returns whether any visit was let go."""
        with self._lock:
            oldest = time.monotonic() - seconds
            idle = [secret for secret, visit in self._active.items() if visit.seen < oldest and visit.is_on_disk]
            for secret in idle:
                del self._active[secret]
        return bool(idle)

    def _autosave(self) -> None:
        while True:
            time.sleep(0.5)
            self.save_all()


VISITS = Visits()
