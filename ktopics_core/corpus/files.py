"""Files as named bytes: gathered from disk, unpacked in memory, recognised and decoded."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

import chardet

from ktopics_core.corpus.limits import MAX_ARCHIVE_DEPTH, Allowance, TooLargeError, check_documents
from ktopics_core.errors import InputError

_SUFFIXES = {
    "table": ".csv .tsv .tab .psv",
    "JSON": ".json .jsonl .ndjson",
    "text": ".txt .text .md .markdown .rst .html .htm .cor .dat .ldac .lda-c .mm .mtx .vocab",
    "spreadsheet": ".xlsx .xlsm .xlsb .xls .ods",
    "Word": ".docx",
    "PDF": ".pdf",
    "Parquet": ".parquet .pq",
    "zip": ".zip",
    "gzip": ".gz",
}
_KIND_OF_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_SIGNATURES = {b"%PDF-": "PDF", b"PAR1\x15": "Parquet", b"PK\x03\x04": "zip", b"PK\x05\x06": "zip", b"\x1f\x8b": "gzip"}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_TEXT_KINDS = ("table", "JSON", "text")
_FIRST_READ = 2**26


@dataclass(frozen=True)
class File:
    name: str  # with forward slashes; never used as a path on disk
    data: bytes
    given_encoding: str | None = None

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @cached_property
    def kind(self) -> str:
        """A key of _SUFFIXES. The name and the content must agree."""
        if not self.data:
            raise InputError("it is empty.")
        named, found = _KIND_OF_SUFFIX.get(self.path.suffix.lower()), self._binary_kind()
        if found == "gzip" or (found and named in (found, None)):
            return found
        if found:
            raise InputError(f"it is named {self.path.suffix} but is a {found} file. Give it its proper ending.")
        if named and named not in _TEXT_KINDS:
            raise InputError(f"it is named {self.path.suffix} but is not a {named} file. Give it its proper ending.")
        return named or "text"

    def _binary_kind(self) -> str | None:
        kind = next((kind for signature, kind in _SIGNATURES.items() if self.data.startswith(signature)), None)
        if kind == "zip":
            names = set(zipfile.ZipFile(io.BytesIO(self.data)).namelist())
            if names & {"xl/workbook.xml", "xl/workbook.bin"} or b"opendocument.spreadsheet" in self.data[:200]:
                return "spreadsheet"
            return "Word" if "word/document.xml" in names else kind
        return "spreadsheet" if self.data.startswith(_OLD_OFFICE) and self.path.suffix.lower() != ".doc" else kind

    @property
    def is_text(self) -> bool:
        return self.kind in _TEXT_KINDS

    @property
    def has_known_suffix(self) -> bool:
        return not re.fullmatch(r"\.[a-zA-Z]\w{0,4}", self.path.suffix) or self.path.suffix.lower() in _KIND_OF_SUFFIX

    @cached_property
    def encoding(self) -> str:
        found = (
            self.given_encoding or chardet.detect(self.data, max_bytes=len(self.data), prefer_superset=True)["encoding"]
        )
        if not found:
            raise InputError("it holds binary data, not text in a format that ktopics reads.")
        return found

    def open_text(self) -> io.TextIOWrapper:
        """The text, with every kind of line ending as a line feed and without a byte-order mark."""
        stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding)
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        return stream


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn whatever goes wrong with one file into a message that names it."""
    try:
        yield
    except (TooLargeError, MemoryError):
        raise
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except UnicodeError as error:
        encoding = getattr(error, "encoding", "that encoding")
        raise InputError(f"{name}: it is cut short, or is not {encoding} text. Choose its encoding.") from None
    except Exception as error:  # each format's library has its own errors for a damaged file
        raise InputError(f"{name}: it is damaged, cut short or locked ({str(error)[:200]}).") from error


@contextmanager
def skipping(name: str, skipped: dict[str, str]) -> Iterator[None]:
    """Record why a file cannot be read, and go on."""
    try:
        with reading(name):
            yield
    except TooLargeError:
        raise
    except InputError as error:
        reason = str(error).removeprefix(f"{name}: ")
        skipped[name] = reason[0].upper() + reason[1:]


def is_hidden(name: str) -> bool:
    return any(re.match(r"\.[^.]|__MACOSX$|~\$|(Thumbs\.db|desktop\.ini)$", part) for part in name.split("/"))


def natural_order(name: str) -> list[str]:
    """A sort key that puts 2.txt before 10.txt."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name).split("/")


def files_under(path: Path, whole_name: bool) -> list[tuple[str, Path]]:
    """A file, or everything in a folder, with the name that it will go by."""
    top = path.resolve().as_posix() if whole_name else path.name or path.resolve().name
    if not path.is_dir():
        return [(top, path)]
    inside = ((entry.relative_to(path).as_posix(), entry) for entry in path.rglob("*"))
    return [(f"{top}/{name}", entry) for name, entry in inside if entry.is_file() and not is_hidden(name)]


def unpack(file: File, allowance: Allowance, skipped: dict[str, str], depth: int = 0) -> Iterator[File]:
    """The file itself, or the files inside it."""
    with skipping(file.name, skipped):
        if file.kind in ("zip", "spreadsheet", "Word") and not file.data.startswith(_OLD_OFFICE):
            archive = zipfile.ZipFile(io.BytesIO(file.data))
            # An entry is never read past its declared size, so this check cannot be dodged.
            allowance.spend(sum(entry.file_size for entry in archive.infolist()))
        if file.kind not in ("zip", "gzip"):
            yield file
        elif depth == MAX_ARCHIVE_DEPTH:
            raise TooLargeError(f"{file.name} has archives nested past the limit of {MAX_ARCHIVE_DEPTH} deep.")
        elif file.kind == "gzip":
            inner = File(re.sub(r"(?i)\.gz$", "", file.name), _gunzip(file.data, allowance), file.given_encoding)
            yield from unpack(inner, allowance, skipped, depth + 1)
        else:
            check_documents(len(archive.infolist()))
            for entry in archive.infolist():
                if not entry.is_dir() and not is_hidden(inside := entry.filename.replace("\\", "/")):
                    with skipping(name := f"{file.name}/{inside}", skipped):
                        inner = File(name, archive.open(entry).read(entry.file_size + 1), file.given_encoding)
                        yield from unpack(inner, allowance, skipped, depth + 1)


def _gunzip(data: bytes, allowance: Allowance) -> bytes:
    stream = gzip.GzipFile(fileobj=io.BytesIO(data))
    start = stream.read(_FIRST_READ)
    size = stream.seek(allowance.left + 1)  # measures the rest without holding it
    allowance.spend(size)
    return start if size == len(start) else gzip.decompress(data)
