"""A real Dask scheduler and two worker processes, all on loopback."""

import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
from dashboard import ROOT, free_port
from distributed import Client
from small import planted

from ktopics_core import Analysis, Cluster, InputError
from ktopics_core.choose import CompareSettings, Comparison
from ktopics_core.choose.comparison import ScoredK


@pytest.fixture
def dask(tmp_path):
    address = f"tcp://127.0.0.1:{(port := free_port())}"

    def start(*arguments):
        common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *common], cwd=ROOT, stderr=subprocess.DEVNULL
        )

    scheduler = start("scheduler", "--port", str(port))
    options = ["--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path)]
    workers = [start("worker", address, *options) for _ in range(2)]
    try:
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers)
    finally:
        for process in (*workers, scheduler):
            process.kill()
            process.wait()


def test_results_equal_local_ones_even_when_a_worker_is_killed(dask, monkeypatch):
    corpus, sent = planted(), []
    scatter = Client.scatter
    monkeypatch.setattr(Client, "scatter", lambda *args, **options: sent.append(1) or scatter(*args, **options))
    with closing(Cluster(dask.address)) as cluster:
        tuning = Analysis(corpus).tune(cluster, k=5, ants=4, iterations=3)
        assert len(sent) == 1
        choice = Analysis(corpus).choose_k(cluster, max_k=12)
        comparison = Comparison(corpus, CompareSettings(tuple(range(2, 30))))
        for record in comparison.follow(cluster):
            if isinstance(record, ScoredK) and len(comparison.of(ScoredK)) == 3:
                dask.workers[0].kill()
    assert dask.workers[0].wait() != 0
    assert tuning.summary() == Analysis(corpus).tune(k=5, ants=4, iterations=3).summary()
    assert choice.summary() == Analysis(corpus).choose_k(max_k=12).summary()
    assert comparison.summary() == Analysis(corpus).compare(range(2, 30)).summary()


def test_a_scheduler_that_is_shut_down_gets_a_clear_error(dask):
    comparison = Comparison(planted(), CompareSettings(tuple(range(2, 100))))
    with closing(Cluster(dask.address)) as cluster, pytest.raises(InputError, match="was shut down"):
        for record in comparison.follow(cluster):
            if isinstance(record, ScoredK):
                dask.scheduler.kill()
    assert comparison.has_result
    with pytest.raises(InputError, match="No Dask scheduler answers"):
        Cluster(dask.address)
