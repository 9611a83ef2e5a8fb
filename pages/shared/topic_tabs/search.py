"""Finding a word or a document, and one document's mixture."""

import math

import streamlit as st

from ktopics_core.explore import Topics
from ktopics_core.explore.documents import READ_CHARACTERS
from ktopics_core.figures import topic_html
from ktopics_core.figures import topics as figures
from pages.shared.chart import chart
from pages.shared.text import say
from pages.shared.topic_tabs.state import kept

PAGE_ROWS = 15


def _pick(topics: Topics, query: str) -> int | None:
    """One page of the matching documents. Returns the position of the selected one."""
    found = topics.find(query)
    if not len(found):
        say(f"No document matches “{query}”.", "note")
        return None
    say(f"Documents: {len(found):,}. Click one to read it.", "small")
    place, view = st.container(), f"{id(topics)}-{hash(query)}"
    page = st.pagination(math.ceil(len(found) / PAGE_ROWS), key=f"found-page-{view}")
    table = topics.listing(found[(page - 1) * PAGE_ROWS : page * PAGE_ROWS])
    table["text"] = [" ".join(text[:400].split()) for text in table["text"]]
    table["topic"] = table["topic"].map(topics.label)
    formats = {
        "row": st.column_config.NumberColumn("Row", width=55),
        "text": st.column_config.TextColumn("Text", width=240),
        "topic": st.column_config.TextColumn("Largest topic", width=170),
    }
    selection = place.dataframe(
        table[list(formats)],
        hide_index=True,
        height="content",
        column_config=formats,
        on_select="rerun",
        selection_mode="single-cell",
        key=f"found-{view}-{page}",
    ).selection
    return int(table.index[selection.cells[0][0] if selection.cells else 0])


def show(topics: Topics) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        hint = "A word, a phrase, a file name or a row number"
        query = st.text_input("Search", placeholder=hint, icon=":material/search:", **kept("query"))
        if not (uses := topics.word_topics(query)).empty:
            chart(figures.mixture(topics, uses, "Share of its uses in each topic"), "word-topics")
        position = _pick(topics, query)
    if position is not None:
        with right:
            mixture = topics.mixture(topics.model.theta[position])
            chart(figures.mixture(topics, mixture, "Share of this document"), "mixture")
            st.html(topic_html.document(topics, position, length=READ_CHARACTERS))
            say("Each counted word has the colour of its likeliest topic. Point at one to see which.", "small")
