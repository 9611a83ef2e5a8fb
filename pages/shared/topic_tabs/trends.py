"""Topic shares over time and by category."""

import streamlit as st

from ktopics_core.explore import Topics
from ktopics_core.explore.trends import PERIODS
from ktopics_core.figures import topics as figures
from pages.shared.chart import chart
from pages.shared.text import problems_shown, say
from pages.shared.topic_tabs.state import kept

MOST_POINTS = 1000


def _column(label: str, chosen: str | None, candidates: list[str]) -> str | None:
    options = list(dict.fromkeys(filter(None, [chosen, *candidates])))
    return st.selectbox(label, options, width=220, **kept(f"{label}-{chosen}")) if options else None


def show(topics: Topics) -> None:
    corpus = topics.corpus
    if not (corpus.date_column or corpus.date_columns or corpus.category_column or corpus.category_columns):
        say("Trends need a column of dates or categories, and none was found in this corpus.", "note")
        st.page_link(
            "corpus_page.py", label="Choose the columns, or open another corpus", icon=":material/description:"
        )
        return
    labels = {topics.label(topic): topic for topic in topics.numbers}
    picked = st.multiselect(
        "Topics to compare", labels, list(labels)[:3], max_selections=8, **kept(f"compared-{hash(tuple(labels))}")
    )
    chosen = [labels[label] for label in picked]
    with st.container(horizontal=True):
        if dates := _column("Dates", corpus.date_column, corpus.date_columns):
            period = st.selectbox("Period", PERIODS, None, placeholder="Automatic", width=150, **kept("period"))
        categories = _column("Categories", corpus.category_column, corpus.category_columns)
    say("Every document counts equally. Bands and bars are 95% intervals for the mean.", "small")
    if dates:
        st.subheader("Over time", anchor=False)
        with problems_shown():
            table = topics.over_time(dates, period)
            if (points := table["period"].nunique()) > MOST_POINTS:
                say(
                    f"That makes {points:,} periods, and a chart shows up to {MOST_POINTS:,}. Choose a longer one.",
                    "note",
                )
            else:
                chart(figures.over_time(topics, table, chosen), "over-time", zoom=(dates, period))
                chart(figures.stream(topics, table), "stream", zoom=(dates, period))
    if categories:
        st.subheader("By category", anchor=False)
        with problems_shown():
            table = topics.by_category(categories)
            chart(figures.by_category(topics, table, chosen), "by-category", zoom=categories)
            chart(figures.heat_map(topics, table), "heat-map", zoom=categories)
