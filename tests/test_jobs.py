import threading
from functools import partial

import pytest
from small import planted

from ktopics_core import Analysis, InputError, Workers, workers
from ktopics_core.choose import CompareSettings, Comparison, classic
from ktopics_core.choose.comparison import ScoredK
from ktopics_core.jobs import Job
from ktopics_core.progress import Progress
from ktopics_core.workers import MemoryBudget, Task


def worker_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("ktopics-worker")]


def test_a_failing_worker_is_reported_and_finished_fits_are_kept(monkeypatch):
    real = classic.deveaud2014
    monkeypatch.setattr(classic, "deveaud2014", lambda phi: 1 / 0 if len(phi) == 4 else real(phi))
    run = Comparison(planted(), CompareSettings((2, 4, 6)))
    job = Job(run.follow(Workers(1)))
    job.wait(120)
    assert (job.running, run.state) == (False, "failed")
    assert "ZeroDivisionError" in job.error
    assert list(run.curve("CaoJuan2009")) == [2, 6]
    assert not worker_threads()


def test_stop_keeps_finished_fits_and_leaves_nothing_running():
    run = Comparison(planted(), CompareSettings(tuple(range(2, 200)), seeds=20))
    job = Job(run.follow())
    while job.running and len(run.of(ScoredK)) < 2:
        job.wait(0.01)
    job.stop()
    job.wait(60)
    assert (job.running, job.error, run.state) == (False, None, "stopped")
    assert 2 <= len(run.of(ScoredK)) < 100
    assert not worker_threads()


def test_a_run_that_ends_with_nothing_gives_the_earlier_one_back():
    analysis = Analysis(planted())
    earlier = analysis.compare([2, 3])
    records = analysis.follow(Comparison(analysis.corpus, CompareSettings((40, 50), seed=1)))
    next(records)
    records.close()
    assert analysis.latest(Comparison) is earlier


def test_a_finished_run_outlasts_a_crash_and_a_failure_of_the_next(monkeypatch):
    analysis = Analysis(planted())
    earlier = analysis.compare([2, 3])
    real = classic.deveaud2014
    monkeypatch.setattr(classic, "deveaud2014", lambda phi: 1 / 0 if len(phi) == 4 else real(phi))
    records = analysis.follow(Comparison(analysis.corpus, CompareSettings((2, 4, 6), seed=1)), Workers(1))
    next(records)
    assert Analysis.open(analysis.to_bytes()).latest(Comparison).summary() == earlier.summary()
    with pytest.raises(ZeroDivisionError):
        list(records)
    reopened = Analysis.open(analysis.to_bytes())
    assert list(reopened.latest(Comparison).curve("CaoJuan2009")) == [2, 6]
    reopened.settle_on(reopened.set_aside["compare"])
    assert (reopened.latest(Comparison).summary(), reopened.set_aside) == (earlier.summary(), {})
    analysis.compare([2, 5])
    assert analysis.set_aside == {}


def test_one_worker_gives_the_same_result_with_moving_progress():
    runs = [Comparison(planted(), CompareSettings((2, 5, 9))) for _ in range(2)]
    progress = [record.done for record in runs[0].follow(Workers(1)) if isinstance(record, Progress)]
    list(runs[1].follow(Workers(4)))
    assert runs[0].summary() == runs[1].summary()
    assert progress == sorted(progress)
    assert len(set(progress)) > 20
    assert progress[-1] == pytest.approx(1)


@pytest.mark.parametrize(("size", "most_at_once"), [(40, 2), (60, 1), (500, 1)])
def test_tasks_queue_within_the_memory_budget(monkeypatch, size, most_at_once):
    monkeypatch.setattr(workers, "BUDGET", MemoryBudget(100))
    active, company = set(), threading.Barrier(most_at_once)

    def task(name, _shared):
        active.add(name)
        company.wait(30)
        yield len(active)
        company.wait(30)
        active.remove(name)

    tasks = [Task(partial(task, name), memory=size) for name in range(4)]
    assert {record for record in Workers(4).stream(tasks, None) if isinstance(record, int)} == {most_at_once}


def test_no_workers_is_refused():
    with pytest.raises(InputError, match="at least 1"):
        Workers(0)
