"""What the tabs remember, and how one leads to another."""

from typing import Any

import streamlit as st

from pages.shared import session

ONE_TOPIC = "Words and documents"


def kept(name: str) -> dict[str, Any]:
    """Options for a widget whose value outlasts a change of tab or page."""
    return {"key": session.current().key(f"topics-{name}"), "persist_state": "session"}


def selected_topic(k: int) -> int:
    return min(st.session_state.get(session.current().key("selected-topic"), 1), k)


def select_topic(topic: int) -> None:
    st.session_state[session.current().key("selected-topic")] = int(topic)


def open_topic(topic: int) -> None:
    """For callbacks, which run before the tabs are drawn."""
    select_topic(topic)
    st.session_state[session.current().key("topics-tab")] = ONE_TOPIC
