"""How the dashboard answers in a real browser, and how it bears a class. Needs the test extra and Chromium.

python -m benchmarks.dashboard DATA [PART ...]
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any

import psutil
from playwright.sync_api import expect, sync_playwright

from benchmarks.common import FILES, header, row, run_parts, timed
from ktopics_core.corpus.planted import Planting, plant
from tests.dashboard import Server, click, go, launch, run_job, settle, start_job, upload_counts, wait_for_job

SOAK_SECONDS = 600
WAVES = 4
VISITORS = 5
JOBS = {  # page: its button and its first chart
    "Choose K": ("Find K", "base"),
    "Compare metrics": ("Compare", "PL"),
    "Tune priors": ("Release the ants", "pheromone"),
    "Topics": ("Fit topics", "convergence"),
}
# Timed inside the page, from the click to the first frame in which the condition holds.
STOPWATCH = """(element, condition) => new Promise(done => {
  const holds = new Function(`return ${condition}`), started = performance.now();
  element.click();
  const look = () => holds() ? done((performance.now() - started) / 1000) : requestAnimationFrame(look);
  look();
})"""
UNTIL_STILL = """element => new Promise(done => {
  const started = performance.now();
  let changed = started;
  const watch = new MutationObserver(() => changed = performance.now());
  watch.observe(document.querySelector('[data-testid=stMain]'), {childList: true, subtree: true});
  element.click();
  setTimeout(() => { watch.disconnect(); done((changed - started) / 1000) }, 2000);
})"""


@contextmanager
def _dashboard(**environment: str) -> Iterator[tuple[Server, Callable[[], Any], float]]:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        browser = launch(playwright)
        server, starting = timed(Server, home, **environment)

        def visit() -> Any:
            page = browser.new_context(viewport={"width": 1400, "height": 1000}).new_page()
            page.goto(server.url)
            # Looked for in every frame: a locator looks only twice a second.
            page.wait_for_function("document.querySelector('.kt-answer')?.offsetHeight", timeout=120_000)
            return page

        try:
            yield server, visit, starting
        finally:
            server.kill()


def _upload(page: Any, paths: list[Path], documents: str) -> None:
    page.locator("input[type=file]").first.set_input_files(paths)
    expect(page.get_by_test_id("stSidebar")).to_contain_text(documents)
    settle(page)


def _button(page: Any, name: str) -> Any:
    return page.get_by_role("button").filter(has_text=name).last


def _shows(text: str) -> str:
    return f"document.querySelector('[data-testid=stMain]').textContent.includes('{text}')"


def start(_data: Path) -> None:
    header(["Kernels", "Launch to first page, s", "Launch to a verdict on the sample, s"])
    with tempfile.TemporaryDirectory() as cache:
        for name in ("Compiled for the first time", "Cached"):
            with _dashboard(NUMBA_CACHE_DIR=cache) as (_, visit, starting):
                launched = time.perf_counter() - starting
                page = visit()
                first_page = time.perf_counter() - launched
                go(page, "Choose K")
                click(page, "Find K")
                page.get_by_text("The topics at any K").wait_for(timeout=120_000)
                row(name, first_page, time.perf_counter() - launched)
                time.sleep(5)


def on_kos(data: Path) -> None:
    header(["Page", "Click to first point, s", "Redraws a second", "A click during the job, s", "Stop, s"])
    with _dashboard() as (_, visit, _):
        _upload(page := visit(), sorted((data / FILES["KOS"]).parent.iterdir()), "3,430")
        for title, (button, name) in list(JOBS.items())[:3]:
            go(page, title)
            drawn = f"document.querySelector('.kt-chart[data-name={name}]')?._fullData?.some(t => t.x?.length)"
            first_point = _button(page, button).evaluate(STOPWATCH, drawn)
            redraws = page.evaluate(
                """() => new Promise(done => {
                  const seen = new Set(), charts = () => [...document.querySelectorAll('.kt-chart')];
                  const look = setInterval(() => seen.add(charts().map(c => c.wanted).map(JSON.stringify).join()), 40);
                  setTimeout(() => { clearInterval(look); done((seen.size - 1) / 3) }, 3000);
                })"""
            )
            opened = "document.querySelector('[role=dialog]')?.textContent.includes('saved as you go')"
            answered = _button(page, "Saved work").evaluate(STOPWATCH, opened)
            page.keyboard.press("Escape")
            row(title, first_point, redraws, answered, _button(page, "Stop").evaluate(STOPWATCH, _shows("Stopped")))


def browsing(data: Path) -> None:
    """From a click on each tab of the Topics page until the last change to the page, charts included."""
    with _dashboard() as (_, visit, _):
        _upload(page := visit(), [data / FILES["20 Newsgroups"]], "19,9")
        go(page, "Topics")
        page.get_by_label("Topics, K").fill("20")
        run_job(page, "Fit topics")
        tabs, times = page.get_by_role("tab").all(), {}
        for tab in [*tabs[1:], tabs[0]] * 3:
            times.setdefault(tab.inner_text(), []).append(tab.evaluate(UNTIL_STILL))
    header(["Tab, on 20 Newsgroups", "First time, s", "Median, s"])
    for name, seconds in times.items():
        row(name, seconds[0], median(seconds))


def a_class(_data: Path) -> None:
    """Five visitors, each with a corpus of their own, run job after job; then they leave, and five more come."""
    header(["Wave", "Jobs", "Errors", "Mixed up", "Peak MB", "MB after they left"])
    with _dashboard(KTOPICS_IDLE_SECONDS="20") as (server, visit, _):
        memory = psutil.Process(server.process.pid).memory_info
        for wave in range(1, WAVES + 1):
            pages = [visit() for _ in range(VISITORS)]
            for number, page in enumerate(pages):
                upload_counts(page, f"own{number}x", plant(Planting(4 + number, 900 + number, seed=number)))
            jobs = errors = mixed = peak = 0
            ends, titles = time.monotonic() + SOAK_SECONDS / WAVES, cycle(JOBS)
            while time.monotonic() < ends:
                title = next(titles)
                for page in pages:
                    go(page, title)
                    if title != "Topics":  # a new seed, or the finished fits would be reused
                        page.get_by_text("Advanced settings").click()
                        page.get_by_label("Seed", exact=True).fill(str(jobs + 1))
                        page.keyboard.press("Enter")
                        settle(page)
                for page in pages:
                    start_job(page, JOBS[title][0])
                for number, page in enumerate(pages):
                    wait_for_job(page)
                    expect(page.get_by_test_id("stMain")).to_contain_text(f"own{number}x")
                    text = page.locator("body").inner_text()
                    mixed += any(f"own{other}x" in text for other in range(VISITORS) if other != number)
                    mixed += title == "Choose K" and f"Use K = {4 + number}." not in text
                    errors += page.locator(".kt-problem, [data-testid=stException]").count()
                    jobs, peak = jobs + 1, max(peak, memory().rss)
            for page in pages:
                page.context.close()
            time.sleep(40)
            row(wave, jobs, errors, mixed, peak >> 20, memory().rss >> 20)


if __name__ == "__main__":
    run_parts(__doc__, start, on_kos, browsing, a_class)
