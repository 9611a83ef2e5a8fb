import gzip
import io
import zipfile
from pathlib import Path

import docx
import pytest

from ktopics_core.corpus import read
from ktopics_core.errors import InputError


def pdf(text):
    content = f"BT /F 12 Tf 20 100 Td ({text}) Tj ET" if text else "0 0 50 50 re f"
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        f"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R/Resources{font}>>endobj\n"
        f"4 0 obj<</Length {len(content)}>>stream\n{content}\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF"
    ).encode()


def word_file():
    document = docx.Document()
    document.add_paragraph("Ripe figs")
    document.add_table(1, 1).cell(0, 0).text = "Sour limes"
    document.save(file := io.BytesIO())
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


FILES = {
    "all/README.txt": b"About these files",
    "all/.DS_Store": b"\0\0",
    "all/index.csv": b"file,n\na,1\n",
    "all/fruit/10.md": b"# Pears\n\n**Green** [pears](https://example.org/link)",
    "all/fruit/2.txt.gz": gzip.compress(b"Red apples\n\nand plums"),
    "all/fruit/3.docx": word_file(),
    "all/rail/a.pdf": pdf("Late trains"),
    "all/rail/empty.txt": b"",
    "all/rail/photo.png": b"\x89PNG\r\n\x1a\n" + bytes(99),
    "all/rail/scan.pdf": pdf(""),
}


@pytest.mark.parametrize("form", ["folder", "paths", "zip", "uploads"])
def test_a_collection_has_a_document_per_file_and_lists_the_rest(form, tmp_path):
    for name, data in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    corpus = read(
        {
            "folder": str(tmp_path / "all"),
            "paths": [tmp_path / name for name in FILES if "/." not in name],
            "zip": [("all.zip", zipped(FILES))],
            "uploads": list(FILES.items()),
        }[form]
    )
    assert corpus.columns()["file"].tolist() == ["fruit/2.txt", "fruit/3.docx", "fruit/10.md", "rail/a.pdf"]
    assert corpus.categories().tolist() == ["fruit", "fruit", "fruit", "rail"]
    assert [sorted(corpus.word_counts(i)) for i in (1, 2, 3)] == [
        ["figs", "limes", "ripe", "sour"],
        ["green", "pears"],
        ["late", "trains"],
    ]
    reasons = {Path(file).name: reason for file, reason in corpus.left_out[["file", "reason"]].to_numpy()}
    assert reasons.keys() == {"README.txt", "index.csv", "empty.txt", "photo.png", "scan.pdf"}
    assert "scanned" in reasons["scan.pdf"] and "empty" in reasons["empty.txt"]


@pytest.mark.parametrize(
    ("text", "split", "expected"),
    [
        ("red apples\r\nripe pears\r\nfigs\r\n", None, ["red apples", "ripe pears", "figs"]),
        ("red\napples\n \nripe\npears\n", None, ["red\napples", "ripe\npears"]),
        ("red\napples\n\nfigs", "line", ["red", "apples", "figs"]),
        ("red\napples\n\nfigs", "file", ["red\napples\n\nfigs"]),
        ("id\ttext\n1\tred apples\n2\tripe pears\n", None, ["red apples", "ripe pears"]),
    ],
)
def test_what_a_document_is_in_one_text_file(text, split, expected):
    corpus = read([("a.txt", text.encode())], split=split)
    assert [corpus.text(i) for i in range(len(corpus.rows))] == expected


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", pdf(""), "scanned"),
        ("a.pdf", pdf("words")[:40], "cut short"),
        ("a.pdf", b"plain words", "not a PDF"),
        ("a.docx", word_file()[:999], "cut short"),
        ("a.zip", zipped({}), "no files"),
        ("a.txt", b" \n\n", "empty"),
    ],
    ids=range(6),
)
def test_bad_documents_name_the_cause(name, data, cause):
    with pytest.raises(InputError, match=cause):
        read([(name, data)])


def test_a_document_that_starts_like_a_count_file_is_still_a_document():
    assert read([(f"{n}.txt", b"1 12:30\nred apples") for n in range(4)]).counts.shape == (4, 2)


def test_archive_entries_are_not_written_to_disk(tmp_path, monkeypatch):
    (inside := tmp_path / "a" / "b").mkdir(parents=True)
    monkeypatch.chdir(inside)
    corpus = read([("a.zip", zipped({"../up.txt": "red apples", f"{tmp_path}/root.txt": "ripe pears"}))])
    assert len(corpus.rows) == 2 and not list(tmp_path.rglob("*.txt"))


def test_a_path_wins_over_a_samples_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lee").write_text("red apples")
    assert read("lee").vocabulary == ["apples", "red"]
