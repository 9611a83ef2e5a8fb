"""Everything that can be taken away from an analysis. The dashboard and `--out` give the same files."""

import io
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ktopics_core.analysis import Analysis
from ktopics_core.errors import InputError
from ktopics_core.export import gensim_model, report, spreadsheets, tables


def files(analysis: Analysis) -> dict[str, Callable[[], bytes]]:
    """What the analysis can give, by file name. Nothing is made until its function is called."""
    makers: dict[str, Callable[[], bytes]] = {"analysis.ktopics": analysis.to_bytes}
    available = tables.tables(analysis)
    makers |= {f"{name}.csv": partial(_csv, make) for name, make in available.items()}
    if tables.finished(analysis):
        makers["report.html"] = lambda: report.report(analysis).encode()
        makers["tables.xlsx"] = lambda: spreadsheets.workbook(
            {name: make() for name, make in available.items() if name not in tables.CSV_ONLY}, tables.notes(analysis)
        )
    if topics := tables.fitted_topics(analysis):
        makers["gensim_model.zip"] = partial(gensim_model.zipped, topics)
    return makers


def _csv(make: tables.Maker) -> bytes:
    return spreadsheets.csv_bytes(make())


def write_all(analysis: Analysis, folder: str | Path) -> list[Path]:
    """Write every file into a folder, with the gensim model unzipped, and return their paths."""
    folder, written = Path(folder), []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, make in files(analysis).items():
            path = folder / name.removesuffix(".zip")
            if name.endswith(".ktopics"):
                analysis.save(path)  # atomically, for this may be the very file that was opened
            elif name.endswith(".zip"):
                zipfile.ZipFile(io.BytesIO(make())).extractall(folder)
            else:
                path.write_bytes(make())
            written.append(path)
    except OSError as error:
        raise InputError(f"{error.filename or folder} cannot be written: {error.strerror}.") from None
    return written
