import csv
import html
import io
import json
import re
import unicodedata
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from ktopics_core import export
from ktopics_core.analysis import Analysis
from ktopics_core.corpus import Cleaning, read
from ktopics_core.errors import InputError
from ktopics_core.export import spreadsheets
from ktopics_core.figures import topics as figures

FORMULAS = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", "\t=1", " =1", "{=1}", "<r><t>x</t></r>"]


def exported(analysis, name):
    return export.files(analysis)[name]()


def csv_rows(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def csv_table(analysis, name):
    return pd.read_csv(io.BytesIO(exported(analysis, f"{name}.csv")))


def sheets(data):
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def test_a_whole_analysis_is_written_and_written_again_from_its_saved_file(analysis, tmp_path):
    analysis.choose_k(max_k=6, repeats=1)
    analysis.compare([2, 3, 4])
    analysis.tune(k=3, ants=2, iterations=2)
    analysis.fit(k=3).rename(2, "The sea")
    paths = export.write_all(analysis, tmp_path / "first")
    assert {path.name for path in paths} == {
        *("analysis.ktopics", "report.html", "tables.xlsx", "gensim_model", "topics.csv", "top_words.csv"),
        *("topic_words.csv", "doc_topics.csv", "topics_over_time.csv", "topics_by_category.csv"),
        *("choose_k_curves.csv", "base_topic_words.csv", "metric_curves.csv", "ant_history.csv"),
    }
    export.write_all(Analysis.open(tmp_path / "first/analysis.ktopics"), tmp_path / "second")
    for path in (tmp_path / "first").glob("*.csv"):
        assert path.read_bytes() == (tmp_path / "second" / path.name).read_bytes()
    assert csv_table(analysis, "base_topic_words").iloc[:, 1:].sum().tolist() == pytest.approx([1] * 6)
    book = sheets((tmp_path / "second/tables.xlsx").read_bytes())
    assert book["topics"][2][:2] == [2, "The sea"] and len(book["ant_history"]) == 5
    report = html.unescape((tmp_path / "second/report.html").read_text(encoding="utf-8"))
    for run in analysis.runs.values():
        assert run.summary()["verdict"] in report and f"ktopics {run.command} " in report
    assert all(text in report for text in ("2 · The sea", "K = 3, α =", "<dt>seed</dt><dd>0", np.__version__))


def test_only_what_the_analysis_holds_is_offered(table):
    analysis = Analysis(read(table))
    assert list(export.files(analysis)) == ["analysis.ktopics"]
    analysis.tune(k=3, ants=2, iterations=1)
    made = {name: make() for name, make in export.files(analysis).items()}
    assert set(made) == {"analysis.ktopics", "ant_history.csv", "report.html", "tables.xlsx"}


def test_a_folder_that_cannot_be_written_is_named(analysis, tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(InputError, match="taken cannot be written"):
        export.write_all(analysis, tmp_path / "taken")


def test_rows_keep_their_own_date_and_weights_past_a_blank():
    file = b"text,date\napple mango apple,2001-01-01\n,2002-01-01\nboat sail boat,2003-01-01\n"
    analysis = Analysis(read([("rows.csv", file)]))
    topics = analysis.fit(k=2)
    sea = topics.word_topics("boat")["topic"][0]
    table = csv_table(analysis, "doc_topics")
    assert table.columns.tolist() == ["row", "date", "topic_1", "topic_2"]
    assert table[["row", "date"]].to_numpy().tolist() == [[1, "2001-01-01"], [3, "2003-01-01"]]
    assert table[f"topic_{sea}"][1] > 0.9
    assert topics.over_time().query("topic == @sea and share > 0.9")["period"].dt.year.tolist() == [2003]
    assert topics.typical_documents(sea, 1)["row"].tolist() == topics.search("sail")["row"].tolist() == [3]
    assert analysis.corpus.left_out["row"].tolist() == [2]


def test_shares_recomputed_from_the_export_match_the_chart():
    analysis = Analysis(read(["boat sail wave " * 500] + ["apple mango plum"] * 9))
    chart = figures.shares(analysis.fit(k=2))
    assert chart.layout.xaxis.title.text == "Share of the average document"
    assert chart.data[0].x == pytest.approx(csv_table(analysis, "doc_topics")[["topic_1", "topic_2"]].mean().tolist())
    assert chart.data[0].x[0] > 0.8


def test_words_of_any_script_are_intact(tmp_path):
    from gensim.corpora import Dictionary

    words = {"café", "школа", "हिन्दी"}
    analysis = Analysis(
        read(["café школа हिन्दी", unicodedata.normalize("NFD", "café школа")], Cleaning(language="none"))
    )
    analysis.fit(k=1)
    export.write_all(analysis, tmp_path)
    assert (tmp_path / "topic_words.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert set(pd.read_csv(tmp_path / "topic_words.csv")["word"]) == words
    assert {row[1] for row in sheets((tmp_path / "tables.xlsx").read_bytes())["top_words"][1:]} == words
    assert set(re.findall("<bdi>(.*?)</bdi>", (tmp_path / "report.html").read_text(encoding="utf-8"))) == words
    assert set(Dictionary.load(str(tmp_path / "gensim_model/lda.dictionary")).token2id) == words


def test_gensim_gives_the_same_topics(analysis, topics, tmp_path):
    from gensim.models import LdaModel

    zipfile.ZipFile(io.BytesIO(exported(analysis, "gensim_model.zip"))).extractall(tmp_path)
    lda = LdaModel.load(str(tmp_path / "gensim_model/lda.model"))
    words = csv_table(analysis, "topic_words")
    assert [lda.id2word[index] for index in range(24)] == words["word"].tolist()
    assert lda.get_topics() == pytest.approx(words.iloc[:, 1:].to_numpy().T, rel=1e-4)
    assert dict(lda[lda.id2word.doc2bow(["piano", "violin", "piano"])])[2] == pytest.approx(3.1 / 3.3, abs=0.01)


def test_source_columns_that_clash_survive(table):
    table = table[["text"]].assign(row="r", source_row="s", topic_1="t", topic_99="u", topic_area="v")
    analysis = Analysis(read(table))
    analysis.fit(k=1)
    header, first = csv_rows(exported(analysis, "doc_topics.csv"))[:2]
    assert header == [
        "row",
        "source_source_row",
        "source_row",
        "source_topic_1",
        "source_topic_99",
        "topic_area",
        "topic_1",
    ]
    assert first == ["1", "r", "s", "t", "u", "v", "1"]


def test_formulas_stay_text_and_numbers_stay_numbers():
    table = pd.DataFrame({"=A1": FORMULAS, "number": -1.5, "read as text": "-7", "code": "007", "id": 10**17 + 1})
    header, *rows = csv_rows(spreadsheets.csv_bytes(table))
    assert header[0] == "'=A1"
    assert [row[0] for row in rows] == [f"'{text}" for text in FORMULAS[:6]] + FORMULAS[6:]
    assert rows[0][1:] == ["-1.5", "-7", "007", "100000000000000001"]
    book = spreadsheets.workbook({"table": table}, [])
    assert sheets(book)["table"] == [list(table), *([text, -1.5, -7, "007", "100000000000000001"] for text in FORMULAS)]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(book)).read("xl/worksheets/sheet2.xml")


@given(st.lists(st.text("=+-@\t\r\n ,;\"'1aé", min_size=1), min_size=1))
def test_any_text_survives_a_csv_and_never_starts_a_formula(texts):
    rows = csv_rows(spreadsheets.csv_bytes(pd.DataFrame({texts[0]: texts})))
    for text, (cell,) in zip([texts[0], *texts], rows, strict=True):
        assert cell in (text, f"'{text}")
        assert cell[0] not in "=+-@\t\r" or set(cell[1:]) <= set("1, ")


def test_missing_dates_and_odd_values_are_written():
    table = pd.DataFrame({"date": pd.to_datetime(["1790-01-08", None]), "x": [np.inf, np.nan], "yes": [True, False]})
    table["n"] = pd.array([None, 3], "Int64")
    assert csv_rows(spreadsheets.csv_bytes(table))[1:] == [["1790-01-08", "inf", "true", ""], ["", "", "false", "3"]]
    assert sheets(spreadsheets.workbook({"t": table}, []))["t"][1:] == [
        ["1790-01-08", "inf", "True", ""],
        ["", "", "False", 3],
    ]


def test_excels_limits_lose_nothing_silently():
    tables = {
        "tall": pd.DataFrame(np.zeros((1_048_576, 1))),
        "wide": pd.DataFrame(np.zeros((1, 16_385))),
        "wordy": pd.DataFrame({"text": ["x" * 32_768, "short"]}),
    }
    book = sheets(spreadsheets.workbook(tables, []))
    assert list(book) == ["notes", "wordy"] and len(book["wordy"][1][0]) == 32_767
    assert [(name, note.split()[0]) for name, note in book["notes"][1:]] == [
        ("tall", "LEFT"),
        ("wide", "LEFT"),
        ("wordy", "SHORTENED"),
    ]
    assert len(csv_rows(spreadsheets.csv_bytes(tables["wordy"]))[1][0]) == 32_768


def test_the_reports_charts_are_data_and_not_script(analysis, topics):
    topics.rename(1, '"></script><script>alert(1)')
    report = exported(analysis, "report.html").decode()
    assert "<script>alert" not in report
    charts = [json.loads(html.unescape(chart)) for chart in re.findall('data-figure="(.*?)"', report)]
    assert len(charts) == 6 and "alert(1)" in charts[0]["layout"]["yaxis"]["ticktext"][0]
