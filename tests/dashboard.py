"""Starts the dashboard on loopback and drives it in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parent.parent
expect.set_options(timeout=60_000)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, home, command=None, cwd=ROOT, **environment):
        """`command` ends with the option that takes the port."""
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [
            *(command or [sys.executable, "-m", "streamlit", "run", "app.py", "--server.port"]),
            str(self.port),
        ]
        self.cwd, self.environment = cwd, os.environ | {"KTOPICS_HOME": str(home)} | environment
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, cwd=self.cwd, env=self.environment, stdout=subprocess.DEVNULL)
        for _ in range(1200):
            assert self.process.poll() is None, "the server ended at start"
            try:
                return urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=5).close()
            except OSError:
                time.sleep(0.05)
        raise TimeoutError("the server did not start")

    def kill(self):
        self.process.kill()
        self.process.wait()


def find_browser():
    names = (os.environ.get("KTOPICS_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"]
    return playwright.chromium.launch(executable_path=find_browser(), args=flags)


def settle(page):
    """Wait until no script is running."""
    page.wait_for_timeout(250)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def go(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", name=title, exact=True).first).to_be_visible()
    settle(page)


def click(page, name):
    page.get_by_role("button", name=name).filter(has_text=name).first.click()


def start_job(page, name):
    """Returns once the server has taken the click, however busy it is."""
    settle(page)
    page.get_by_test_id("stApp").evaluate("""app => {
      window.answered = false;
      new MutationObserver(() => window.answered = true).observe(app, {attributeFilter: ["data-test-script-state"]});
    }""")
    click(page, name)
    page.wait_for_function("window.answered", timeout=60_000)


def run_job(page, name):
    start_job(page, name)
    wait_for_job(page)


def wait_for_job(page):
    page.wait_for_timeout(250)
    page.wait_for_function(
        "document.querySelector('[data-testid=stProgress], [data-test-script-state=notRunning]')", timeout=60_000
    )
    expect(page.get_by_test_id("stProgress")).to_have_count(0, timeout=300_000)
    settle(page)


def chart(page, name):
    return page.locator(f'.kt-chart[data-name="{name}"]')


def points(page, name):
    """How many points a chart holds now."""
    return chart(page, name).evaluate("chart => (chart._fullData ?? []).reduce((n, t) => n + (t.x?.length ?? 0), 0)")


def upload_counts(page, name, counts):
    """As a UCI bag of words, with its vocabulary."""
    pairs = counts.tocoo()
    lines = [*counts.shape, pairs.nnz, *map("{} {} {}".format, pairs.row + 1, pairs.col + 1, pairs.data)]
    files = {f"docword.{name}.txt": lines, f"vocab.{name}.txt": [f"{name}{word}" for word in range(counts.shape[1])]}
    page.locator("input[type=file]").first.set_input_files(
        [
            {"name": file, "mimeType": "text/plain", "buffer": "\n".join(map(str, rows)).encode()}
            for file, rows in files.items()
        ]
    )
    expect(page.get_by_test_id("stSidebar")).to_contain_text(f"{counts.shape[0]:,} documents")
    settle(page)
