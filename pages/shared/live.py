"""Starting long work, and the panel that redraws while it runs."""

from collections.abc import Callable
from typing import Any, TypeVar
from uuid import uuid4

import streamlit as st

from ktopics_core.lda.engines import fit_bytes
from ktopics_core.run import Run
from ktopics_core.workers import core_count
from pages.shared import session
from pages.shared.text import duration, say
from pages.shared.visits import VISITS

R = TypeVar("R", bound=Run[Any])

LONG_SECONDS = 10


def tick_seconds(jobs: int) -> float:
    """Redraws hold the GIL, so a class gets fewer each, or its fits would starve. Few steps: each costs a rerun."""
    return 0.3 if jobs <= 2 else 1.0 if jobs <= 4 else 3.0


def redraw(draw: Callable[[], None], seconds: float | None) -> None:
    """Draw now, as a fragment, and again every `seconds`.

    A tick that arrives late makes Streamlit drop what a full run has not yet sent, its new timer included. Ticks of a
    fragment that is gone are ignored, so each timer gets a name of its own. Widgets stay in one that keeps its name.
    """

    def timer() -> None:
        st.fragment(draw)()

    if seconds:
        timer.__qualname__ += uuid4().hex
    st.fragment(timer, run_every=seconds)()


def start_button(label: str, run: Run[Any] | None, *, primary: bool = True, **options: Any) -> None:
    """Starts `run` in the background. None stands for settings that are not valid."""
    visit = session.current()
    disabled = visit.busy or run is None
    if st.button(label, type="primary" if primary else "secondary", disabled=disabled, **options) and run:
        visit.start(run)
        st.rerun()


def show_forecast(run: Run[Any] | None, largest_k: int) -> None:
    if run and run.forecast() / core_count() > LONG_SECONDS:
        gigabytes = max(fit_bytes(run.corpus.counts, largest_k) / 2**30, 0.1)
        quickest, slowest = duration(run.forecast() / core_count() / 1.5), duration(run.forecast() * 1.3)
        say(f"Expect {quickest} to {slowest}, and up to {gigabytes:.1f} GB of memory per fit.", "small")


def show_progress(key: str) -> None:
    """For use inside a ticking fragment. Reruns the whole page once when the job ends."""
    visit = session.current()
    if not (visit.job and visit.busy):
        st.rerun()
    job = visit.job
    left = "" if job.seconds_left is None else f" · about {duration(job.seconds_left)} left"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(float(job.progress.done), 1.0), f"{job.progress.stage or visit.job_kind.title}{left}")
        if st.button("Stop", icon=":material/stop:", key=key):
            job.stop()
            job.wait(1)
            st.rerun()


def live(kind: type[R], wanted: R | None, draw: Callable[[R], None], empty: Callable[[], None]) -> None:
    """Draw the latest run of a kind, again and again while it works. `wanted` is what the controls now describe."""
    visit = session.current()
    ticking = visit.busy and visit.job_kind is kind
    tick = tick_seconds(VISITS.jobs())

    def panel() -> None:
        if ticking and tick != tick_seconds(VISITS.jobs()):
            st.rerun()
        visit = session.current()
        run = visit.analysis.latest(kind)
        with st.container():  # always there, so that the charts below keep their place and their zoom
            if ticking:
                show_progress("stop")
            elif visit.job and visit.job.error and visit.job_kind is kind:
                say(visit.job.error, "problem")
            elif run and run.state in ("stopped", "failed"):
                say(
                    "Stopped early. What had finished is kept." if run.has_result else "Stopped before any result.",
                    "note",
                )
            earlier = None if ticking else visit.analysis.set_aside.get(kind.command)
            if earlier and st.button("Go back to the last finished run", icon=":material/undo:", disabled=visit.busy):
                visit.go_back_to(earlier)
                st.rerun()
            if run and run.corpus.counts is not visit.analysis.corpus.counts:
                say(
                    "Stale: these results are from before the corpus's cleaning changed. Run again to update them.",
                    "note",
                )
            elif run and wanted and wanted.settings != run.settings:
                say("Stale: the settings have changed since these results. Run again to update them.", "note")
        if run and (ticking or run.has_result):
            draw(run)
        elif not ticking:
            empty()

    redraw(panel, tick if ticking else None)
