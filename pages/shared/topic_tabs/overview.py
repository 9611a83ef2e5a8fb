"""All topics at a glance."""

from typing import Any

import streamlit as st

from ktopics_core.explore import Topics
from ktopics_core.figures import topic_html
from ktopics_core.figures import topics as figures
from pages.shared.chart import chart
from pages.shared.text import say
from pages.shared.topic_tabs.state import open_topic

_SCRIPT = """
export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector("div");
  holder.innerHTML = data.html;
  for (const card of holder.querySelectorAll(".kt-topic")) {
    card.setAttribute("role", "button");
    card.tabIndex = 0;
    card.onclick = () => {
      setTriggerValue("clicked", Number(card.dataset.topic));
      if (holder.getBoundingClientRect().top < 0) document.querySelector(".kt-answer").scrollIntoView();
    };
    card.onkeydown = (event) => event.key === "Enter" && card.click();
  }
}
"""


def _cards(topics: Topics) -> Any:
    cards = st.components.v2.component("ktopics_cards", html="<div></div>", js=_SCRIPT, isolate_styles=False)
    return cards(
        data={"html": topic_html.cards(topics)},
        key="topic-cards",
        on_clicked_change=lambda: open_topic(st.session_state["topic-cards"]["clicked"]),
    )


def show(topics: Topics) -> None:
    curve = " The curve is its share over time." if topics.has_dates else ""
    say(
        f"Click a topic to read and name it. Its share is of the average document, whatever the length.{curve}", "small"
    )
    _cards(topics)
    st.subheader("Share and coherence", anchor=False)
    say(
        "Coherence says whether a topic's ten top words occur in the same documents. At 0 or below it is weak.", "small"
    )
    chart(figures.shares(topics), "shares", zoom=id(topics))
    with st.expander("As a table"):
        formats = {"share": st.column_config.NumberColumn(format="percent")}
        st.dataframe(topics.overview(), hide_index=True, column_config=formats)
