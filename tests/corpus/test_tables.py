import csv
import gzip
import io
import json
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktopics_core.corpus import Cleaning, read
from ktopics_core.errors import InputError

HEADER = ["id", "date", "group", "answer"]
ROWS = [
    ["007", "2024-01-13", "north", 'Größe, Übung; "café"\nprices rose'],
    ["008", "2024-02-01", "south", "The schools aren't good"],
    ["009", "2024-03-05", "north", "Schools and prices"],
    ["010", "2024-04-20", "south", "Trains run late"],
]
WORDS = ["café", "good", "größe", "late", "prices", "rose", "run", "schools", "trains", "übung"]
FRAME = pd.DataFrame(ROWS, columns=HEADER)


def written(rows=(HEADER, *ROWS), **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def upload(name, data, cleaning=None, **options):
    return read([(name, data.encode() if isinstance(data, str) else data)], cleaning, **options)


def workbook(**sheets):
    with pd.ExcelWriter(file := io.BytesIO(), engine="xlsxwriter") as writer:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(writer, sheet_name=name, index=False, header=False)
    return file.getvalue()


def open_document():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in [HEADER, *ROWS])
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<office:body><table:table table:name="a">{rows}</table:table></office:body>')
    return file.getvalue()


SPELLINGS = {
    "plain.csv": written(),
    "semicolons.csv": written(delimiter=";"),
    "commas.txt": written(),
    "really json.csv": FRAME.to_json(orient="records"),
    "pipes.csv": written(delimiter="|"),
    "tabs.tsv": written(delimiter="\t"),
    "unicode text.txt": written(delimiter="\t").encode("utf-16"),
    "single quotes.csv": written(quotechar="'", quoting=csv.QUOTE_ALL),
    "backslashes.csv": written(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "sep line.csv": "sep=;\r\n" + written(delimiter=";"),
    "titles.csv": "Survey of 2024\nExported by,the office\n\n" + written(),
    "padded title.csv": "Survey,,,\n,,,\n" + written(),
    "no header.csv": written(ROWS),
    "blank rows.csv": written([HEADER, ROWS[0], [], ROWS[1], [""] * 4, *ROWS[2:], [""] * 4]),
    "old mac.csv": written(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "CAPITALS.CSV": written([[name.upper() for name in HEADER], *ROWS]),
    "windows.csv": written().encode("cp1252"),
    "marked.csv": written().encode("utf-8-sig"),
    "packed.csv.gz": gzip.compress(written().encode()),
    "book.xlsx": workbook(about=[["Made in 2024"]], data=[["Survey", "", "", ""], [""] * 4, HEADER, *ROWS]),
    "book.ods": open_document(),
    "table.parquet": FRAME.to_parquet(),
    "lines.jsonl": FRAME.to_json(orient="records", lines=True),
    "wrapped.json": json.dumps({"status": "ok", "result": {"items": FRAME.to_dict("records")}}),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    **{f"{orient}.json": FRAME.to_json(orient=orient) for orient in ("records", "columns", "index", "split", "table")},
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_of_a_table_gives_the_same_corpus(name):
    corpus = upload(name, SPELLINGS[name])
    assert (corpus.rows_read, corpus.vocabulary, corpus.counts.sum(axis=1).tolist()) == (4, WORDS, [5, 2, 2, 3])
    assert corpus.text(0) == ROWS[0][3]
    assert corpus.dates().dt.strftime("%Y-%m-%d").tolist() == [row[1] for row in ROWS]
    assert corpus.categories().tolist() == [row[2] for row in ROWS]
    assert ["007", "008", "009", "010"] in [column.tolist() for _, column in corpus.columns().items()]


@given(
    st.lists(st.text("abc ,;\t|\"'\n\\é", max_size=20).map(lambda text: f"word {text} end"), min_size=3, max_size=8),
    st.sampled_from(",;\t|"),
)
def test_any_cells_survive_any_separator(texts, separator):
    data = written([["id", "text"], *enumerate(texts)], delimiter=separator)
    assert upload("a.csv", data, encoding="utf-8").source.table["text"].tolist() == texts


def test_a_blank_row_is_listed_and_the_next_keeps_its_own_row_and_date():
    corpus = upload("a.csv", "date,text\n2020-01-01,apple pear\n2021-01-01,\n2022-01-01,cherry cherry\n")
    assert (corpus.rows_read, corpus.rows.tolist(), corpus.dates().dt.year.tolist()) == (3, [1, 3], [2020, 2022])
    assert corpus.word_counts(1) == {"cherry": 2}
    assert corpus.left_out[["row", "reason"]].to_numpy().tolist() == [[2, "Blank: it has no words"]]


@pytest.mark.parametrize("header", ["", "text\n", "What would you change?\n"])
def test_commas_in_a_single_column_are_punctuation(header):
    lines = ["Cheap, quick and clean", "Slow, but friendly", "Noisy rooms", "Clean, quiet, central"]
    assert upload("a.csv", header + "\n".join(lines)).source.table.iloc[:, 0].tolist() == lines


def test_a_stray_quote_in_a_tab_separated_file_swallows_no_rows():
    assert upload("a.tsv", 'id\ttext\n1\t"open quote\n2\tsecond row\n3\tthird row\n').rows.tolist() == [1, 2, 3]


def test_unquoted_separators_go_back_into_the_text_with_a_note():
    corpus = upload("a.csv", "id,text,group\n1,red apples,a\n2,pears, plums, figs,b\n3,ripe cherries,a\n4,limes,b\n")
    assert (corpus.text(1), corpus.categories()[1]) == ("pears,plums,figs", "b")
    assert "row 2" in corpus.notes[0]


def test_text_columns_are_joined_and_found_in_any_case():
    corpus = read(FRAME, Cleaning(text_columns=("GROUP", "answer")))
    assert (corpus.text_column, corpus.text(3)) == ("group + answer", "south\n\nTrains run late")
    assert list(corpus.columns()) == ["id", "date"]


def test_addresses_and_codes_are_not_taken_for_the_text():
    links = [f"https://example.org/a-very-long-address/that-goes-on/{n}" for n in range(4)]
    assert (
        read(
            FRAME.assign(link=links, code=["f" * 80 + str(n) for n in range(4)]).rename(columns={"answer": "q7"})
        ).text_column
        == "q7"
    )


def test_tables_and_sheets_with_the_same_text_column_are_stacked():
    book = workbook(first=[HEADER, *ROWS[:2]], codes=[["code", "n"], ["x", 1]])
    corpus = read([("b.csv", written([[name.title() for name in HEADER], *ROWS[2:]]).encode()), ("a.xlsx", book)])
    assert corpus.columns()["file"].tolist() == ["a.xlsx/first"] * 2 + ["b.csv"] * 2
    assert (corpus.vocabulary, corpus.left_out["file"].tolist()) == (WORDS, ["a.xlsx/codes"])


def test_one_sheet_can_be_named():
    files = [("a.xlsx", workbook(first=[HEADER, *ROWS], Remarks=[["comment"], ["late trains"], ["cold tea"]]))]
    corpus = read(files, sheet="remarks")
    assert corpus.vocabulary == ["cold", "late", "tea", "trains"]
    assert corpus.source.origin == ("a.xlsx", "--sheet=remarks")
    with pytest.raises(InputError, match=r"no sheet 'second'\. Its sheets are: first, Remarks"):
        read(files, sheet="second")


def test_nested_json_fields_become_columns_and_half_an_emoji_is_harmless():
    corpus = upload(
        "a.jsonl", '{"text": "red apples \\ud83d", "by": {"id": 12345678901234567}}\n{"text": ["two", "pears"]}'
    )
    assert (corpus.vocabulary, corpus.columns()["by.id"].tolist()) == (
        ["apples", "pears", "red"],
        ["12345678901234567", ""],
    )


def test_python_objects():
    assert read(["red apples", None, "pears"]).rows.tolist() == [1, 3]
    frame = pd.DataFrame(
        {0: ["red apples", float("nan"), "ripe pears"], "mixed": [1, "a", None], "n": [1.5, 2, 3]}, index=[9, 9, 4]
    )
    assert read(frame).columns().to_dict("list") == {"mixed": ["1", ""], "n": [1.5, 3]}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.csv", "a,b\n1,2\n3,4\n", "No column holds any text"),
        ("a.csv", written()[:60], "cut short"),
        ("a.csv", bytes(range(256)) * 20, "binary"),
        ("a.csv", SPELLINGS["book.xlsx"], "named .csv but is a spreadsheet"),
        ("a.xlsx", written(), "not a spreadsheet"),
        ("a.xlsx", SPELLINGS["book.xlsx"][:900], "cut short"),
        ("a.csv.gz", SPELLINGS["packed.csv.gz"][:-20], "cut short"),
        ("a.parquet", SPELLINGS["table.parquet"][:-20], "cut short"),
        ("a.jsonl", SPELLINGS["lines.jsonl"][:-20], "line 4"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_bad_files_name_the_cause(name, data, cause):
    with pytest.raises(InputError, match=cause):
        upload(name, data)


def test_bad_options_name_the_cause(tmp_path):
    for attempt, cause in [
        (lambda: read(FRAME, Cleaning(text_columns=("nope",))), "The columns are: id, date, group, answer"),
        (lambda: read(FRAME, Cleaning(language="elvish")), "elvish"),
        (lambda: read(FRAME, Cleaning(date_column="group")), "no dates"),
        (lambda: upload("a.csv", written(), encoding="nope"), "encoding 'nope'"),
        (lambda: upload("a.csv", written().encode("cp1252"), encoding="utf-8"), "not utf-8"),
        (lambda: read(tmp_path / "missing.csv"), "no file"),
        (lambda: read(tmp_path), "no files"),
        (lambda: read([]), "no documents"),
        (lambda: read(""), "no documents"),
        (lambda: Cleaning(max_share=50), "max_share"),
        (lambda: Cleaning(passage_words=-1), "passage_words"),
    ]:
        with pytest.raises(InputError, match=cause):
            attempt()
