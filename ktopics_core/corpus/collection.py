"""One source from any number of files."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

import pandas as pd

from ktopics_core.corpus import count_files, documents, tables
from ktopics_core.corpus.columns import guess_text_column, prose_size
from ktopics_core.corpus.delimited import looks_like_table, read_delimited
from ktopics_core.corpus.files import File, natural_order, reading, skipping, unpack
from ktopics_core.corpus.limits import Allowance, check_documents
from ktopics_core.corpus.source import Source
from ktopics_core.errors import InputError

_ABOUT_THE_DATA = re.compile(r"(?i)(read_?me|licen[cs]e|copying|citation)(\.\w+)?")
_VOCABULARY = re.compile(r"(?i)vocab(\..+)?\.txt|.+\.vocab")


class IncompleteError(InputError):
    """The files are sound, but one more is needed."""


@dataclass
class Collection:
    """Sorts files into counts, tables and documents, and keeps track of what is left out."""

    allowance: Allowance
    encoding: str | None = None
    split: str | None = None
    sheet: str | None = None
    skipped: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def read(self, name: str, given: list[tuple[str, bytes]], beside: Callable[[str], bytes | None]) -> Source:
        """`beside` gives the content of a file that lies next to the given one, if there is such a file."""
        files = sorted(self._unpack(given), key=lambda file: natural_order(file.name))
        # Among many documents, one that happens to start with numbers is not a count file.
        may_be_counts = len(files) <= 3 or any("vocab" in file.path.name.lower() for file in files)
        if counted := [file for file in files if may_be_counts and file.is_text and count_files.count_format(file)]:
            return self._counts(counted, files, beside)
        if len(files) == 1 and _VOCABULARY.fullmatch(files[0].path.name):
            raise self._incomplete(f"{files[0].name} is a vocabulary. Add the count file that it belongs to.")
        found: dict[str, pd.DataFrame] = {}
        texts: list[tuple[File, str]] = []
        for file in files:
            with skipping(file.name, self.skipped):
                if len(files) > 1 and _ABOUT_THE_DATA.fullmatch(file.path.name):
                    raise InputError("it describes the collection and is not one of its documents.")
                if len(files) > 1 and not file.has_known_suffix:
                    raise InputError(f"{file.path.suffix} files are not read.")
                if its_tables := self._tables(file, alone=len(files) == 1):
                    found |= its_tables
                else:
                    texts.append((file, documents.document_text(file)))
        if not found and not texts:
            raise InputError(self._unread() or f"{name} holds no files: it is empty.")
        if len(files) == 1 and files[0].is_text and not files[0].data.isascii():
            self.notes.append(f"Read as {files[0].encoding} text.")
        if found and (not texts or _table_words(found) > sum(text.count(" ") for _, text in texts)):
            self.skipped |= {file.name: "A loose document beside a larger table" for file, _ in texts}
            return self._source(name, self._stack(found))
        self.skipped |= dict.fromkeys(found, "A table beside a larger set of documents")
        return self._source(name, self._documents(texts), text_column="text")

    def _unread(self) -> str:
        return " ".join(f"{name}: {why[0].lower()}{why[1:]}" for name, why in islice(self.skipped.items(), 3))

    def _incomplete(self, message: str) -> InputError:
        return InputError(f"{self._unread()} {message}") if self.skipped else IncompleteError(message)

    def _unpack(self, given: list[tuple[str, bytes]]) -> list[File]:
        files = (File(tables.cell_text(name).replace("\\", "/"), data, self.encoding) for name, data in given)
        return [inner for file in files for inner in unpack(file, self.allowance, self.skipped)]

    def _source(self, name: str, table: pd.DataFrame, text_column: str | None = None) -> Source:
        notes = list(dict.fromkeys(self.notes))
        return Source(name, tables.tidy(table), skipped=self.skipped, notes=notes, text_column=text_column)

    def _counts(self, counted: list[File], files: list[File], beside: Callable[[str], bytes | None]) -> Source:
        file, *more = counted
        if more:
            raise InputError(f"There are several count files, such as {file.name} and {more[0].name}. Choose one.")
        others = [other for other in files if other is not file]
        names = count_files.vocabulary_names(file.path.name)
        candidates = [other for name in names for other in others if other.path.name.lower() == name.lower()]
        candidates += [other for other in others if "vocab" in other.path.name.lower() or len(others) == 1]
        for name in (name + ending for name in names for ending in ("", ".gz")):
            if not candidates and (data := beside(name)) is not None:
                candidates = self._unpack([(name, data)])
        if not candidates:
            raise self._incomplete(f"{file.name} holds word counts. Add its vocabulary, {names[0]} or vocab.txt.")
        with reading(candidates[0].name):
            vocabulary = count_files.read_vocabulary(candidates[0])
        with reading(file.name):
            counts = count_files.read_counts(file, len(vocabulary))
        self.skipped |= {other.name: "Not part of the count file" for other in others if other is not candidates[0]}
        name = file.path.name.removeprefix("docword.").partition(".")[0]
        notes = [f"Read as {count_files.count_format(file)} word counts, with {candidates[0].path.name}."]
        return Source(name, pd.DataFrame(), counts, vocabulary, self.skipped, notes)

    def _tables(self, file: File, alone: bool) -> dict[str, pd.DataFrame]:
        """The file's tables by name, or none if it is a document."""
        kind = file.kind
        if kind == "table" or (kind == "text" and alone and not self.split):
            head = file.open_text().read(2**16)
            if re.match(r'\s*(\[\s*)?\{\s*"', head):
                kind = "JSON"
            elif looks_like_table(head):
                kind = "table"
        if kind == "spreadsheet":
            sheets = tables.read_sheets(file, self.notes, self.sheet)
            found = {f"{file.name}/{name}": table for name, table in sheets.items()}
        elif kind == "table":
            found = {file.name: read_delimited(file, self.notes)}
        elif kind in ("JSON", "Parquet"):
            found = {file.name: tables.read_json(file) if kind == "JSON" else tables.read_parquet(file, self.allowance)}
        else:
            return {}
        if all(table.empty for table in found.values()):
            raise InputError("it is empty: it has no rows of data.")
        return found

    def _stack(self, found: dict[str, pd.DataFrame]) -> pd.DataFrame:
        """The wordiest table, and every other that has its text column."""
        if len(found) == 1:
            return next(iter(found.values()))
        main = max(found, key=lambda name: _table_words({name: found[name]}))
        spelling, text_column = {name.casefold(): name for name in found[main]}, guess_text_column(found[main])
        matching = {}
        for name, table in found.items():
            respelled = {column: spelling.get(column.casefold(), column) for column in table}
            table = table.rename(columns={old: new for old, new in respelled.items() if new not in table})
            if text_column in table:
                matching[name] = table
            else:
                self.skipped[name] = f"It has no column '{text_column}', as {main} has"
        check_documents(sum(map(len, matching.values())))
        stacked = pd.concat(matching.values(), ignore_index=True)
        if len(matching) == 1:
            return stacked
        origins = _origins([name for name, table in matching.items() for _ in range(len(table))])
        return pd.concat([stacked, origins], axis=1)

    def _documents(self, texts: list[tuple[File, str]]) -> pd.DataFrame:
        split = self.split or ("file" if len(texts) > 1 else documents.guess_split(*texts[0]))
        self.notes.append(f"Each {split} is one document.")
        names: list[str] = []
        pieces: list[str] = []
        for file, text in texts:
            pieces += documents.split_text(text, split)
            check_documents(len(pieces))
            names += [file.name] * (len(pieces) - len(names))
        table = _origins(names) if len(texts) > 1 else pd.DataFrame()
        return table.assign(text=pd.Series(pieces, dtype="str"))


def _table_words(found: dict[str, pd.DataFrame]) -> float:
    return sum(prose_size(column) for table in found.values() for _, column in table.items())


def _origins(names: list[str]) -> pd.DataFrame:
    """Each row's `file` below the folder that all share, and its subfolder as a `label`."""
    shared = posixpath.commonprefix(names).rfind("/") + 1
    files = [name[shared:] for name in names]
    labels = [posixpath.dirname(file) for file in files]
    return pd.DataFrame({"file": files, "label": labels} if any(labels) else {"file": files})
