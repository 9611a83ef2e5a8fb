import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktopics_core import Analysis, InputError, storage, write_all
from ktopics_core.explore import Topics

SAVED = Path(__file__).parent / "fixtures/format-1.ktopics"  # never regenerate: later releases must open this very file


def edited(name, change):
    with zipfile.ZipFile(SAVED) as source, zipfile.ZipFile(copy := io.BytesIO(), "w") as target:
        for entry in source.namelist():
            target.writestr(entry, change(source.read(entry)) if entry == name else source.read(entry))
    return copy.getvalue()


def test_a_format_1_file_opens_whole(tmp_path):
    analysis = Analysis.open(SAVED)
    assert (analysis.k, analysis.corpus.counts.shape, len(analysis.pinned)) == (3, (60, 47), 1)
    assert analysis.runs["choose-k"].recommended_k == 3
    assert list(analysis.runs["compare"].curve("Arun2010")) == [2, 3, 4]
    assert len(analysis.runs["tune"].ants()) == 6
    assert analysis.latest(Topics).name(1) == "Größe"
    assert analysis.corpus.dates().iloc[1].day == 2
    assert {"report.html", "ant_history.csv", "doc_topics.csv"} <= {path.name for path in write_all(analysis, tmp_path)}
    assert analysis.fit(k=2).model.k == 2


def test_saving_again_changes_nothing():
    analysis = Analysis.open(SAVED)
    again = Analysis.open(analysis.to_bytes())
    assert all(again.runs[name].summary() == run.summary() for name, run in analysis.runs.items())
    assert all(run.corpus is again.corpus for run in again.runs.values())


def test_a_newer_file_asks_for_an_upgrade():
    with pytest.raises(InputError, match="newer ktopics"):
        Analysis.open(edited("about.json", lambda _: json.dumps({"format": 2})))


def test_a_file_can_name_only_the_formats_own_classes():
    with pytest.raises(InputError, match="damaged"):
        Analysis.open(edited("objects.json", lambda text: text.replace(b'"Cleaning"', b'"Path"')))


def test_word_indices_outside_the_vocabulary_never_reach_a_kernel():
    def enlarged(data):
        np.save(changed := io.BytesIO(), np.load(io.BytesIO(data)) + 1000)
        return changed.getvalue()

    with pytest.raises(InputError, match="damaged"):
        Analysis.open(edited("int32.npy", enlarged))


@given(st.floats(0, 0.99))
def test_a_truncated_file_gets_a_clear_message(share):
    data = SAVED.read_bytes()
    with pytest.raises(InputError, match="damaged"):
        Analysis.open(data[: int(share * len(data))])


def test_a_failed_save_leaves_the_earlier_file(tmp_path, monkeypatch):
    analysis = Analysis.open(SAVED)
    analysis.save(path := tmp_path / "work.ktopics")
    monkeypatch.setattr(storage.np, "save", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        analysis.save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert Analysis.open(path).k == 3
