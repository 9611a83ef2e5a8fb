"""The tabs of the Topics page. Only the open one is computed."""

import streamlit as st

from ktopics_core.explore import Topics
from ktopics_core.figures.topic_html import STYLE
from pages.shared import session
from pages.shared.topic_tabs import downloads, new_documents, one_topic, overview, search, trends
from pages.shared.topic_tabs.state import ONE_TOPIC

TABS = {
    "Overview": overview.show,
    ONE_TOPIC: one_topic.show,
    "Search": search.show,
    "Trends": trends.show,
    "New documents": new_documents.show,
    "Export": lambda _: downloads.show(),
}


def browse(topics: Topics) -> None:
    st.html(f"<style>{STYLE}</style>")
    tabs = st.tabs(list(TABS), key=session.current().key("topics-tab"), on_change="rerun")
    for tab, show in zip(tabs, TABS.values(), strict=True):
        if tab.open:
            with tab:
                show(topics)
