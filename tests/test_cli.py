import json
import os
import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from ktopics_core import Analysis
from ktopics_core.choose.pl import PL
from ktopics_core.cli import main
from ktopics_core.commands import commands
from ktopics_core.corpus.planted import Planting
from ktopics_core.learn.themes import themed_corpus


@pytest.fixture(autouse=True)
def themes_csv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = themed_corpus(Planting(k=4, documents=160, length=30))
    texts = [" ".join(np.repeat(corpus.vocabulary, row)) for row in corpus.counts.toarray()]
    pd.DataFrame({"id": range(160), "my text": texts}).to_csv("themes.csv", index=False)


@pytest.fixture
def ktopics(capsys):
    def run(line):
        assert main([*shlex.split(line), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_inspect(ktopics):
    result = ktopics("inspect themes.csv --stop-words recipe,goal")
    assert (result["rows"], result["documents"], result["vocabulary"], result["text_column"]) == (
        160,
        160,
        62,
        "my text",
    )
    assert "galaxy" in result["top_words"][:4]


def test_choose_k_writes_the_base_model_that_pl_came_from(ktopics):
    result = ktopics("choose-k themes.csv --max-k 12 --repeats 2 --out out")
    assert (result["recommended_k"], result["pl"]["argmax"]) == (4, 12)
    base = pd.read_csv("out/base_topic_words.csv", index_col="word").to_numpy().T
    assert PL.of(base, 0).curve == pytest.approx(result["pl"]["curve"], abs=1e-5)
    assert list(pd.read_csv("out/doc_topics.csv")) == ["row", "id", "topic_1", "topic_2", "topic_3", "topic_4"]


def test_fit_finds_the_themes_and_export_repeats_its_tables(ktopics, tmp_path):
    result = ktopics("fit themes.csv --k 4 --alpha 0.2 --out out")
    assert {topic[0] for topic in result["topics"]} == {"recipe", "goal", "galaxy", "melody"}
    assert (result["k"], result["alpha"], result["beta"]) == (4, 0.2, 0.05)
    ktopics("export out/analysis.ktopics --out again")
    for name in ("topic_words.csv", "doc_topics.csv"):
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / "out" / name).read_bytes()


def test_compare_and_a_preset(ktopics):
    metrics = ktopics("compare themes.csv --k 2:8:2 --alpha 0.1")["metrics"]
    assert list(metrics["Arun2010"]["values"]) == ["2", "4", "6", "8"]
    assert metrics["CaoJuan2009"]["pick"] == 4
    result = ktopics("tune themes.csv --preset kos --rule paper --ants 3 --iterations 2")
    assert (result["k"], len(result["ants"])) == (10, 6)
    assert all(0.0025 <= ant["beta"] <= 0.03 for ant in result["ants"])
    assert result["test_perplexity"]["tuned"] <= result["test_perplexity"]["untuned"]


def test_the_reports_commands_repeat_the_analysis(ktopics):
    ktopics("choose-k themes.csv --text-column 'my text' --stop-words goal --max-k 9 --repeats 2 --seed 4 --out out")
    ktopics("compare out/analysis.ktopics --k 2:5 --out out")
    ktopics("tune out/analysis.ktopics --ants 3 --iterations 2 --alpha-range 0.01:1 --controls random --out out")
    first = Analysis.open("out/analysis.ktopics")
    for line in commands(first):
        ktopics(line.removeprefix("ktopics "))
    again = Analysis.open("results/analysis.ktopics")
    assert len(first.runs) == 4
    assert all(again.runs[name].summary() == run.summary() for name, run in first.runs.items())


@pytest.mark.parametrize("line", ["choose-k --max-k 9 --repeats 3", "compare --k 2:5", "tune --k 4 --iterations 3"])
def test_one_seed_with_one_and_four_workers_in_fresh_processes(line):
    def run(workers, prelude=""):
        script = f"import os; {prelude}from ktopics_core.cli import main; main()"
        arguments = [*line.split(), "themes.csv", "--json", "--seed", "3", "--workers", workers]
        done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, check=True)
        assert b"%|" in done.stderr
        return json.loads(done.stdout) | {"seconds": 0}

    one_cpu = "os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}); " if hasattr(os, "sched_setaffinity") else ""
    assert run("1", one_cpu) == run("4")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect missing.csv", "no file"),
        ("fit themes.csv", "No K has been chosen"),
        ("fit themes.csv --k 0", "K must be from 1"),
        ("fit themes.csv --k 100", "at most 64"),
        ("fit themes.csv --k 3 --alpha -1", "α must be a positive"),
        ("fit themes.csv --k 3 --out themes.csv", "themes.csv"),
        ("choose-k themes.csv --repeats 0", "repeats"),
        ("compare themes.csv --k 9:2", "upwards"),
        ("tune themes.csv --k 3 --alpha-range 1:0.1", "low to high"),
        ("export themes.csv --out out", "not a saved ktopics analysis"),
        ("--port 70000", "port"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(line, cause, capsys):
    assert main(line.split()) == 2
    printed = capsys.readouterr()
    assert (printed.out, cause in printed.err) == ("", True)
