"""Input past a limit is refused by a process whose memory and CPU time are capped."""

import gzip
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter

pytest.importorskip("resource")

CAPPED_READER = """
import json, resource, sys
from pathlib import Path
from ktopics_core.corpus import read
from ktopics_core.errors import InputError
resource.setrlimit(resource.RLIMIT_DATA, (2 * 2**30, 2 * 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
messages = {}
for path in Path(sys.argv[1]).iterdir():
    try:
        read(path)
    except InputError as error:
        messages[path.name] = str(error)
print(json.dumps(messages))
"""
CAUSES = {
    "huge.csv": "limit of 1 GB",
    "bomb.txt.gz": "unpacks past the limit",
    "bomb.zip": "unpacks past the limit",
    "bomb.parquet": "unpacks past the limit",
    "nested.zip": "limit of 4 deep",
    "deep.json": "limit of 20 levels",
    "lines.txt": "2,000,000 documents",
    "rows.csv": "2,000,000 documents",
    "docword.x.txt": "2,000,000 documents",
    "far.xlsx": "limit",
}


def write_inputs(folder):
    with (folder / "huge.csv").open("wb") as file:
        file.truncate(2**30 + 1)
    (folder / "bomb.txt.gz").write_bytes(gzip.compress(b"a" * 2**24) * 320)
    with zipfile.ZipFile(folder / "bomb.zip", "w") as archive:
        archive.writestr("a.txt", "apple")
        archive.getinfo("a.txt").file_size = 5 * 2**30
    repeated = pa.DictionaryArray.from_arrays(pa.array([0] * 100_000), ["apple " * 20_000])
    pyarrow.parquet.write_table(pa.table({"text": repeated}), folder / "bomb.parquet", store_schema=False)
    name, data = "a.txt", b"apple"
    for _ in range(5):
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr(name, data)
        name, data = "nested.zip", file.getvalue()
    (folder / name).write_bytes(data)
    (folder / "deep.json").write_text("[" * 100_000 + "]" * 100_000)
    (folder / "lines.txt").write_text("apple\n" * 2_000_001)
    (folder / "rows.csv").write_text("id,text\n" + "1,apple\n" * 2_000_001)
    (folder / "docword.x.txt").write_text("99999999999\n1\n1\n1 1 1\n")
    (folder / "vocab.txt").write_text("apple\n")
    with xlsxwriter.Workbook(folder / "far.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "apple")
        sheet.write("XFD1048576", "pear")


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    write_inputs(folder := tmp_path_factory.mktemp("limits"))
    command = [sys.executable, "-c", CAPPED_READER, folder]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))


@pytest.mark.parametrize("name", CAUSES)
def test_input_past_a_limit_is_refused(messages, name):
    assert CAUSES[name] in messages[name]
