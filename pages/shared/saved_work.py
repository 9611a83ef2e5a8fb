"""The dialog that lists, reopens, downloads and deletes a visitor's analyses."""

from datetime import datetime

import streamlit as st

from ktopics_core.analysis import Analysis
from pages.shared import session
from pages.shared.text import problems_shown, say


@st.dialog("Saved work", width="medium")
def _dialog() -> None:
    visit = session.current()
    st.caption("Your work is saved as you go. Only this browser can open it.")
    for analysis_id, about in visit.saved().items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                say(about["name"])
                results = ", ".join(about["runs"]) or "no results yet"
                say(f"{datetime.fromtimestamp(about['saved']):%d %b %Y, %H:%M} · {results}", "small")
            is_open = analysis_id == visit.id
            if st.button("In use" if is_open else "Open", key=f"open-{analysis_id}", disabled=is_open):
                with problems_shown():
                    visit.reopen(analysis_id)
                    st.rerun()
            if st.popover("Delete").button("Delete for good", key=f"delete-{analysis_id}", type="primary"):
                visit.delete(analysis_id)
                st.rerun()
    st.download_button(
        "Download this analysis",
        visit.analysis.to_bytes,
        "analysis.ktopics",
        icon=":material/download:",
        on_click="ignore",
    )
    if upload := st.file_uploader("Open a saved file", type="ktopics", key=visit.key("saved-file")):
        with problems_shown():
            visit.begin(Analysis.open(upload.getvalue()))
            st.rerun()


def button() -> None:
    if st.button("Saved work", icon=":material/folder_open:", width="stretch"):
        _dialog()
