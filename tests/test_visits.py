import gc
import weakref

import pytest
from small import planted

from ktopics_core import Analysis
from ktopics_core.choose import CompareSettings, Comparison
from pages.shared import visits


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("KTOPICS_HOME", str(tmp_path))


def test_idle_work_leaves_memory_and_comes_back():
    visit = visits.VISITS.get("idle")
    visit.begin(Analysis(planted()))
    visit.start(Comparison(visit.analysis.corpus, CompareSettings((2, 3))))
    visit.job.wait()
    verdict, analysis = visit.analysis.latest(Comparison).verdict, weakref.ref(visit.analysis)
    del visit
    visits.VISITS.save_all()
    assert not visits.VISITS.release_idle(3600)
    assert visits.VISITS.release_idle(0)
    gc.collect()
    assert analysis() is None
    assert visits.VISITS.get("idle").analysis.latest(Comparison).verdict == verdict
    assert visits.VISITS.get("someone else").saved() == {}


def test_a_damaged_autosave_is_reported_and_kept():
    visit = visits.Visit("damaged")
    visit.begin(Analysis(planted()))
    visit.save()
    (path,) = visit.folder.iterdir()
    path.write_bytes(path.read_bytes()[:500])
    again = visits.Visit("damaged")
    assert "could not be reopened" in again.problem
    assert [about["name"] for about in again.saved().values()] == ["(unreadable)"]
