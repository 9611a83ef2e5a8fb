import json
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import pytest
from scipy.sparse import csr_array

from ktopics_core.analysis import Analysis
from ktopics_core.corpus import read
from ktopics_core.corpus.planted import Planting, plant
from ktopics_core.errors import InputError
from ktopics_core.figures import ants as figures
from ktopics_core.lda import engines
from ktopics_core.progress import Progress, finish
from ktopics_core.tune import TuneSettings, Tuning, trials
from ktopics_core.tune.colony import Ant, forage
from ktopics_core.tune.gain import Refit
from ktopics_core.workers import Workers

SMALL = TuneSettings(k=4, alpha=5.0, beta=2.0, ants=6, iterations=4)
CONTROLLED = replace(SMALL, controls=("untuned", "random", "paper"))


def as_corpus(counts):
    return read(counts, vocabulary=[f"w{word}" for word in range(counts.shape[1])])


def tune(corpus, settings=SMALL, workers=1):
    return finish(Tuning(corpus, settings).follow(Workers(workers)))


@pytest.fixture(scope="module")
def corpus():
    return as_corpus(plant(Planting(k=4, documents=200, length=40, words=300)))


@pytest.fixture(scope="module")
def done(corpus):
    return tune(corpus, CONTROLLED)


@pytest.fixture
def fits(monkeypatch):
    """The settings of every fit made."""
    made, fit = [], engines.fit
    monkeypatch.setattr(engines, "fit", lambda counts, settings: made.append(settings) or fit(counts, settings))
    return made


def test_poor_priors_are_replaced_by_ones_near_the_planted(done):
    summary = json.loads(json.dumps(done.summary(), allow_nan=False))
    scores, (low, high) = summary["test_perplexity"], summary["gain"]["interval"]
    assert 0.02 < summary["alpha"] < 0.5 and summary["beta"] < 0.2
    assert 0 < low < 100 * (1 - scores["tuned"] / scores["untuned"]) < high
    best = min(summary["ants"], key=lambda ant: ant["perplexity"])
    assert (summary["alpha"], summary["beta"]) == (best["alpha"], best["beta"])
    assert [ant["iteration"] for ant in summary["ants"]] == [1] * 6 + [2] * 6 + [3] * 6 + [4] * 6
    assert done.table()["perplexity"].tolist() == [ant["perplexity"] for ant in summary["ants"]]
    assert [len(ants) for ants in summary["controls"].values()] == [24, 24, 24]
    assert len({ant["perplexity"] for ant in summary["controls"]["untuned"]}) == 24


def test_worse_priors_are_never_recommended_and_an_edge_is_flagged(corpus):
    settings = replace(SMALL, alpha=0.1, beta=0.02, alpha_range=(3, 9), beta_range=(3, 9), grid=3)
    summary = tune(corpus, settings).summary()
    scores = summary["test_perplexity"]
    assert (summary["alpha"], summary["beta"]) == (0.1, 0.02)
    assert scores["tuned"] == scores["untuned"] < scores["winner"]
    assert summary["verdict"].startswith("Keep the untuned") and "edge of the range of α and β" in summary["verdict"]


def test_changing_only_the_test_documents_changes_no_ant(corpus, done):
    counts = corpus.counts.toarray()
    _, test = trials.roles(corpus.counts, SMALL.seed)
    counts[test] = counts[test][:, ::-1]
    other = tune(as_corpus(csr_array(counts)))
    assert other.summary()["ants"] == done.summary()["ants"]
    assert other.gain.untuned != done.gain.untuned


@pytest.mark.parametrize("engine", ["cvb0", "gensim"])
def test_each_engine_keeps_alpha_per_topic(corpus, engine):
    settings = trials.fit_settings(TuneSettings(k=20, engine=engine), (0.1, 0.01))
    model = finish(engines.fit(corpus.counts[:40], settings))
    lengths = corpus.counts[:40].sum(axis=1)
    assert (settings.engine, model.alpha) == (engine, 0.1)
    # A topic that a document does not use keeps the prior alone.
    assert np.median(model.theta.min(axis=1) * (lengths + 20 * 0.1)) == pytest.approx(0.1, rel=0.05)


def test_one_and_four_workers_agree_in_fresh_processes():
    script = (
        "import json, sys; from ktopics_core.corpus import read; from ktopics_core.progress import finish;"
        "from ktopics_core.tune import Tuning, TuneSettings; from ktopics_core.workers import Workers;"
        "run = Tuning(read('lee'), TuneSettings(k=4, ants=5, iterations=3, controls=('untuned', 'random')));"
        "print(json.dumps(finish(run.follow(Workers(int(sys.argv[1])))).summary()))"
    )
    root = Path(__file__).parents[2]
    one, four = (subprocess.check_output([sys.executable, "-c", script, count], cwd=root) for count in "14")
    assert one == four and len(json.loads(one)["ants"]) == 15


def test_tasks_pickle_and_share_one_object(corpus, done):
    seen = set()

    class Remote(Workers):
        def stream(self, tasks, shared):
            seen.add(id(shared))
            return super().stream(*pickle.loads(pickle.dumps((tasks, shared))))

    assert finish(Tuning(corpus, SMALL).follow(Remote(2))).verdict == done.verdict
    assert len(seen) == 1


def test_continuing_and_adding_controls_cost_only_the_new_fits(corpus, done, fits):
    analysis = Analysis(corpus)
    for settings in (replace(SMALL, iterations=2), SMALL, CONTROLLED):
        run = finish(analysis.follow(Tuning(corpus, settings), Workers(2)))
    assert run.summary() == done.summary()
    assert len(fits) == len(set(fits))
    fits.clear()
    assert finish(analysis.follow(Tuning(corpus, SMALL))).verdict == done.verdict
    assert fits == []


@pytest.mark.parametrize(
    "changes", [{"k": 3}, {"seed": 1}, {"alpha": 0.5}, {"grid": 9}, {"ants": 4}, {"rule": "paper"}, {"iterations": 2}]
)
def test_reuse_never_changes_a_result(corpus, done, changes):
    settings = replace(SMALL, controls=("untuned",), **changes)
    run = finish(Analysis(corpus, {"tune": done}).follow(Tuning(corpus, settings), Workers(1)))
    fresh = tune(corpus, settings)
    assert (run.summary(), run.baseline) == (fresh.summary(), fresh.baseline)


def test_a_stopped_run_recommends_nothing_untested_and_resumes_from_its_file(corpus, done):
    analysis, run = Analysis(corpus), Tuning(corpus, CONTROLLED)
    work = analysis.follow(run, Workers(2))
    while len(run.ants()) < 9:
        next(work)
    work.close()
    assert (run.state, run.priors, run.summary()["gain"]) == ("stopped", SMALL.untuned, None)
    reopened = Analysis.open(analysis.to_bytes())
    assert finish(reopened.follow(Tuning(reopened.corpus, CONTROLLED))).summary() == done.summary()


def test_progress_only_rises_and_ends_at_one(corpus):
    done = [r.done for r in Tuning(corpus, CONTROLLED).follow(Workers(2)) if isinstance(r, Progress)]
    assert done[0] >= 0 and np.diff(done).min() > -1e-9 and done[-1] == pytest.approx(1)


def failing(monkeypatch, fails):
    def fit(counts, settings, real=engines.fit):
        if fails(settings):
            raise FloatingPointError("overflow")
        return real(counts, settings)

    monkeypatch.setattr(engines, "fit", fit)


def test_a_failed_fit_is_recorded_and_cannot_win(corpus, monkeypatch):
    failing(monkeypatch, lambda settings: settings.alpha < 0.2)
    run = tune(corpus)
    summary = json.loads(json.dumps(run.summary(), allow_nan=False))
    assert {ant["perplexity"] for ant in summary["ants"] if ant["alpha"] < 0.2} == {None}
    assert summary["alpha"] >= 0.2
    assert "x" in figures.convergence(run).to_dict()["data"][-1]["marker"]["symbol"]


def test_when_every_fit_fails_the_run_ends_early_with_the_reason(corpus, monkeypatch):
    failing(monkeypatch, lambda settings: True)
    run = Tuning(corpus, SMALL)
    with pytest.raises(InputError, match="overflow"):
        finish(run.follow(Workers(1)))
    assert len(run.ants()) == 6 and not run.has_result


def test_300_topics_on_200_documents_score_at_each_corner():
    corpus = as_corpus(plant(Planting(documents=200, length=20, words=2000, beta=0.5)))
    run = tune(corpus, TuneSettings(k=300, grid=2, ants=8, iterations=2))
    assert len({ant.priors for ant in run.ants()}) == 4
    assert np.isfinite(run.table()["perplexity"]).all()


def test_too_few_documents_or_words_are_refused(corpus):
    with pytest.raises(InputError, match="at least 10"):
        tune(as_corpus(corpus.counts[:6]))
    with pytest.raises(InputError, match="K can be at most"):
        tune(corpus, replace(SMALL, k=400))


def test_every_figure_is_valid_at_each_stage_of_a_run(corpus, done):
    kept = [record for record in done.records if not isinstance(record, Refit)]
    for records in (kept[:1], kept[:2], kept[:12], done.records):
        charts = figures.overview(Tuning(corpus, CONTROLLED, records))
        assert [bool(go.Figure(chart.to_dict()).data) for _, chart in charts] == [True] * 4


def test_replay_shows_only_the_ants_up_to_its_iteration(done):
    dots = figures.convergence(done, 2).to_dict()["data"][-1]
    assert dots["customdata"] == [["ranked", iteration, ant] for iteration in (1, 2) for ant in range(1, 7)]


def test_the_map_draws_from_the_records_of_any_surface():
    records = list(forage(TuneSettings(), lambda alpha, beta: 100 + np.log(alpha) ** 2 + np.log(beta / 0.01) ** 2))
    traces = {trace.name: trace for trace in go.Figure(figures.pheromone_map(records, 9).to_dict()).data}
    assert list(traces["This iteration"].x) == [r.alpha for r in records if isinstance(r, Ant) and r.iteration == 9]
    heat = traces[None]
    row, column = np.unravel_index(np.argmax(heat.z), (31, 31))
    assert 0.5 < heat.x[column] < 2 and 0.005 < heat.y[row] < 0.02
