"""Applying the fitted topics to documents that they have not seen."""

import streamlit as st

from ktopics_core.explore import Topics
from ktopics_core.explore.new_files import read_like
from ktopics_core.export.spreadsheets import csv_bytes
from ktopics_core.figures import topics as figures
from pages.shared import session
from pages.shared.chart import chart
from pages.shared.text import problems_shown, say
from pages.shared.topic_tabs.state import kept

SHOWN_ROWS = 200


def _typed(topics: Topics, text: str) -> None:
    row = topics.apply(text).iloc[0]
    if not row["known_words"]:
        say("The model knows none of these words.", "note")
        return
    title = f"Share of this text (known words: {row['known_words']:,.0f})"
    chart(figures.mixture(topics, topics.mixture(row.filter(like="topic_").to_numpy()), title), "new-mixture")


def _uploaded(topics: Topics, files: list[tuple[str, bytes]]) -> None:
    new = read_like(topics.corpus, files)
    table = topics.apply(new)
    unknown = (table["known_words"] == 0).sum()
    say(f"Rows read from “{new.text_column}”: {len(table):,}. With no known word, and so no shares: {unknown:,}.")
    for name, reason in new.source.skipped.items():
        say(f"Left out: {name}. {reason}", "small")
    st.download_button(
        "Download all rows",
        lambda: csv_bytes(table),
        "new_doc_topics.csv",
        icon=":material/download:",
        on_click="ignore",
    )
    st.dataframe(table.head(SHOWN_ROWS), hide_index=True)
    if len(table) > SHOWN_ROWS:
        say(f"These are the first {SHOWN_ROWS} rows.", "small")


def show(topics: Topics) -> None:
    say("New text is cleaned like the corpus and divided among these topics, which do not change.", "small")
    left, right = st.columns(2, gap="large")
    with left:
        if text := st.text_area("Paste a document", height=180, **kept("new-text")).strip():
            _typed(topics, text)
    uploads = right.file_uploader("Or open files", accept_multiple_files=True, key=session.current().key("new-files"))
    if uploads:
        with problems_shown():
            _uploaded(topics, [(upload.name, upload.getvalue()) for upload in uploads])
