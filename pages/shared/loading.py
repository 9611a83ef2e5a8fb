"""Bringing a corpus in: files, a folder, pasted text or a sample. Only bytes and fixed names reach the reader."""

from typing import Any

import streamlit as st

from ktopics_core.analysis import Analysis
from ktopics_core.corpus import read
from ktopics_core.corpus.collection import IncompleteError
from ktopics_core.corpus.documents import SPLITS
from ktopics_core.corpus.reader import READING_OPTIONS
from ktopics_core.corpus.samples import SAMPLES, UCI_SIZES
from ktopics_core.errors import InputError
from pages.shared import session
from pages.shared.text import say

ENCODINGS = "utf-8 utf-16 windows-1252 mac-roman windows-1250 windows-1251 windows-1256 gb18030 big5 cp932 cp949"
FORMATS = (
    "CSV, Excel, JSON, Parquet, text, Word, PDF or zip; or UCI, LDA-C or Matrix Market counts with their vocabulary"
)


def _ask(data: Any) -> None:
    """The reading itself waits for the page's run, which can show a spinner."""
    st.session_state.to_read = data


def _ask_for_uploads(key: str) -> None:
    st.session_state.pop("reading_problem", None)
    if uploads := st.session_state[key]:
        _ask([(upload.name, upload.getvalue()) for upload in uploads])


def _ask_again() -> None:
    analysis_id, data = st.session_state.get("last_read", (None, None))
    if analysis_id == session.current().id and not isinstance(data, str):
        _ask(data)


def _read_what_was_asked() -> None:
    state, visit = st.session_state, session.current()
    if (data := state.get("to_read")) is None:
        return
    with st.spinner("Reading…", show_time=True):
        problem = None
        options = {name: state.get(f"read-{name}") for name in READING_OPTIONS}
        try:
            visit.begin(Analysis(read(data, name=SAMPLES[data]) if isinstance(data, str) else read(data, **options)))
        except InputError as error:
            problem = error
        state.to_read, state.last_read, state.reading_problem = None, (visit.id, data), problem and str(problem)
        if not isinstance(problem, IncompleteError):  # otherwise the files wait in the box for the one that is missing
            state.uploads = state.get("uploads", 0) + 1
    st.rerun()


def _uploader(label: str, many: Any) -> None:
    key = f"upload-{many}-{st.session_state.get('uploads', 0)}"
    st.file_uploader(label, accept_multiple_files=many, key=key, on_change=_ask_for_uploads, args=(key,))


def show() -> None:
    with st.container(border=True):
        files, folder, pasted, samples, options = st.tabs(["Files", "Folder", "Paste", "Samples", "Reading options"])
        with files:
            _uploader(FORMATS, True)
        with folder:
            _uploader("Each file is a document, and each subfolder a label", "directory")
        with pasted, st.form("paste", border=False):
            text = st.text_area("A document per line or per paragraph, or cells copied from a spreadsheet", height=140)
            if st.form_submit_button("Read this text"):
                _ask([("Pasted text", text.encode("utf-8-sig", "replace") if text.strip() else b"")])
        with samples:
            with st.container(horizontal=True):
                for name, title in SAMPLES.items():
                    icon = ":material/download:" if name in UCI_SIZES else None
                    st.button(title, icon=icon, on_click=_ask, args=(name,))
            st.caption("KOS, NIPS and Enron are the papers' corpora. Each is downloaded once from the UCI repository.")
        with options, st.container(horizontal=True):
            guess: dict[str, Any] = {"index": None, "placeholder": "Guess", "on_change": _ask_again}
            st.selectbox("In plain text, Word and PDF, a document is each", SPLITS, key="read-split", **guess)
            st.selectbox("Encoding", ENCODINGS.split(), key="read-encoding", **guess)
            st.text_input("Sheet of a workbook", key="read-sheet", placeholder="Guess", on_change=_ask_again)
        _read_what_was_asked()
        if problem := st.session_state.get("reading_problem"):
            say(f"{problem}\nThe corpus below is unchanged.", "problem")
