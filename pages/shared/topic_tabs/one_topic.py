"""One topic: its place on the map, its words, its name and its most typical documents."""

import streamlit as st

from ktopics_core.explore import Topics
from ktopics_core.explore.topics import LONGEST_NAME
from ktopics_core.figures import topic_html
from ktopics_core.figures import topics as figures
from pages.shared import session
from pages.shared.chart import chart
from pages.shared.text import problems_shown, say
from pages.shared.topic_tabs.state import kept, select_topic, selected_topic

TYPICAL_DOCUMENTS = 6


def _choose_and_name(topics: Topics, topic: int) -> None:
    def rename() -> None:
        topics.rename(topic, st.session_state[name_key])
        session.current().changed()

    # These two always show the analysis's own values, which a click, a refit or another browser tab can change.
    name_key = f"topic-name-{topic}"
    st.session_state["topic-choice"], st.session_state[name_key] = topic, topics.names.get(topic, "")
    st.selectbox(
        "Topic",
        topics.numbers,
        format_func=topics.label,
        key="topic-choice",
        on_change=lambda: select_topic(st.session_state["topic-choice"]),
    )
    st.text_input("Name", max_chars=LONGEST_NAME, placeholder="Name this topic", key=name_key, on_change=rename)


def _stop_words(topics: Topics, suggestions: list[str]) -> None:
    visit = session.current()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        words = st.multiselect(
            "Words that say nothing",
            suggestions,
            accept_new_options=True,
            placeholder="Choose or type words to remove",
            select_all=False,
            help="They join the corpus's stop words. The refit starts from these topics, and names follow them.",
        )
        pressed = st.button("Remove and refit", icon=":material/refresh:", disabled=visit.busy or not words)
    if pressed:
        with problems_shown():
            refit = topics.without(words, visit.analysis.corpus)
            visit.analysis.corpus = refit.corpus
            visit.start(refit)
            st.rerun()


def show(topics: Topics) -> None:
    topic = selected_topic(topics.model.k)
    left, right = st.columns(2, gap="large")
    with left:
        with st.container(horizontal=True):
            _choose_and_name(topics, topic)
        if clicked := chart(figures.topic_map(topics, topic), "map", clickable=True, zoom=id(topics)):
            select_topic(clicked["customdata"])
            st.rerun()
        say("Click a circle. Topics with similar words lie close together, and area is share.", "small")
    with right:
        relevance = st.slider(
            "Relevance λ: from distinctive words at 0 to common ones at 1", 0.0, 1.0, 0.6, 0.05, **kept("relevance")
        )
        words = topics.words(topic, relevance=relevance)
        chart(figures.word_bars(words), "words", zoom=(id(topics), topic, relevance))
        _stop_words(topics, list(dict.fromkeys([*topics.top_words()[topic - 1], *words["word"]])))
    st.subheader("Most typical documents", anchor=False)
    st.html(topic_html.typical_documents(topics, topic, TYPICAL_DOCUMENTS))
