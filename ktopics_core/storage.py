"""The `.ktopics` file: a zip of JSON, NumPy arrays and Parquet tables. Nothing in it is ever executed."""

import io
import json
import math
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import IO, Any, TypeVar
from uuid import uuid4

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ktopics_core.errors import InputError

T = TypeVar("T")

FORMAT_VERSION = 1
UNPACKED_LIMIT = 16 * 2**30

# The only classes that a file can name. Their names and fields are the format; their modules are not.
STORED = {
    "analysis": ["Analysis"],
    "choose.choice": ["Choice", "ChooseSettings"],
    "choose.comparison": ["CompareSettings", "Comparison", "RangePL", "ScoredK"],
    "choose.ladder": ["Base", "Rung"],
    "choose.pl": ["PL"],
    "corpus.cleaning": ["Cleaning"],
    "corpus.record": ["Corpus"],
    "corpus.source": ["Source"],
    "explore.topics": ["Topics"],
    "lda.model": ["FitSettings", "Model", "Sweep"],
    "lda.sketch": ["Sketch"],
    "tune.colony": ["Ant", "March"],
    "tune.gain": ["Refit"],
    "tune.settings": ["TuneSettings"],
    "tune.tuning": ["Tuning"],
}
_MODULE_OF = {name: f"ktopics_core.{module}" for module, names in STORED.items() for name in names}


class _Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.objects: list[Any] = []
        self.arrays: dict[str, list[np.ndarray]] = {}  # by dtype; thousands of small entries would be slow
        self.lengths: dict[str, int] = {}
        self.seen: dict[int, tuple[Any, int]] = {}

    def encode(self, value: Any) -> Any:
        match value:
            case np.generic():
                return value.item()
            case None | str() | int() | float():
                return value
            case list():
                return [self.encode(item) for item in value.copy()]
            case tuple():
                return {"tuple": self.encode(list(value))}
            case dict():
                return {"dict": [self.encode([key, item]) for key, item in value.copy().items()]}
        if id(value) not in self.seen:
            self.objects.append(self._describe(value))
            self.seen[id(value)] = value, len(self.objects) - 1
        return {"object": self.seen[id(value)][1]}

    def _describe(self, value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray):
            dtype, start = value.dtype.name, self.lengths.get(value.dtype.name, 0)
            self.arrays.setdefault(dtype, []).append(value)
            self.lengths[dtype] = start + value.size
            return {"array": dtype, "start": start, "shape": value.shape}
        if isinstance(value, csr_array):
            return {"sparse": self.encode([value.data, value.indices, value.indptr]), "shape": value.shape}
        if isinstance(value, pd.DataFrame):
            name = f"table-{len(self.objects)}.parquet"
            self.archive.writestr(name, value.to_parquet(compression="zstd"), zipfile.ZIP_STORED)
            return {"table": name}
        if not is_dataclass(value) or type(value).__name__ not in _MODULE_OF:
            raise TypeError(f"{type(value).__name__} is not part of the saved format")
        values = {field.name: self.encode(getattr(value, field.name)) for field in fields(value) if field.init}
        return {"class": type(value).__name__, "fields": values}


def write(root: Any, file: IO[bytes], about: dict[str, Any]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        writer = _Writer(archive)
        writer.encode(root)
        archive.writestr("about.json", json.dumps({"format": FORMAT_VERSION} | about))
        archive.writestr("objects.json", json.dumps(writer.objects))
        for dtype, arrays in writer.arrays.items():
            with archive.open(f"{dtype}.npy", "w", force_zip64=True) as entry:
                np.save(entry, np.concatenate(arrays, axis=None), allow_pickle=False)


def write_file(root: Any, path: Path, about: dict[str, Any]) -> None:
    """Replace `path` in one step, so that a crash leaves either the old file or the new."""
    partial = path.with_name(f".{uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            write(root, file, about)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _read_objects(archive: zipfile.ZipFile) -> Any:
    objects: list[Any] = []
    pools = {Path(name).stem: np.load(archive.open(name)) for name in archive.namelist() if name.endswith(".npy")}

    def decode(value: Any) -> Any:
        match value:
            case list():
                return [decode(item) for item in value]
            case {"tuple": items}:
                return tuple(decode(items))
            case {"dict": items}:
                return dict(decode(items))
            case {"object": index}:
                return objects[index]
            case {"array": dtype, "start": start, "shape": shape}:
                return pools[dtype][start : start + math.prod(shape)].reshape(shape)
            case {"sparse": parts, "shape": shape}:
                matrix = csr_array(tuple(part.copy() for part in decode(parts)), shape=tuple(shape))
                matrix.check_format()  # the kernels trust its indices
                return matrix
            case {"table": name}:
                return pd.read_parquet(io.BytesIO(archive.read(name)))
            case {"class": name, "fields": values}:
                kind = getattr(import_module(_MODULE_OF[name]), name)
                return kind(**{key: decode(item) for key, item in values.items()})
        return value

    for description in json.loads(archive.read("objects.json")):
        objects.append(decode(description))
    return objects[-1]


@contextmanager
def _opened(file: Path | IO[bytes]) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > UNPACKED_LIMIT:
                raise InputError(f"This file unpacks to more than the limit of {UNPACKED_LIMIT >> 30} GB.")
            about = json.loads(archive.read("about.json"))
            if about["format"] > FORMAT_VERSION:
                raise InputError(
                    f"This analysis was saved by a newer ktopics (format {int(about['format'])}). Upgrade to open it."
                )
            yield archive, about
    except (InputError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:
        raise InputError("This file is damaged, or it is not a saved ktopics analysis.") from error


def read_about(file: Path | IO[bytes]) -> dict[str, Any]:
    with _opened(file) as (_, about):
        return about


def read(file: Path | IO[bytes], kind: type[T]) -> T:
    with _opened(file) as (archive, _):
        if not isinstance(root := _read_objects(archive), kind):
            raise TypeError(root)
        return root
