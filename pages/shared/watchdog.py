"""Reruns a page whose progress bar has stood still. On a very busy server a page can miss the end of its job."""

from typing import Any

import streamlit as st

_SCRIPT = """
export default function ({ setTriggerValue }) {
  window.ktopicsWake = () => setTriggerValue("stalled", Date.now());
  let before;
  window.ktopicsWatchdog ??= setInterval(() => {
    const now = document.querySelector("[data-testid=stProgress]")?.outerHTML;
    if (now && now === before) window.ktopicsWake();
    before = now;
  }, 8000);
}
"""


@st.cache_resource(show_spinner=False)
def _component() -> Any:
    return st.components.v2.component("ktopics_watchdog", js=_SCRIPT)


def watch() -> None:
    """Call outside any fragment, so that the whole page runs again."""
    _component()(key="watchdog", on_stalled_change=lambda: None)
