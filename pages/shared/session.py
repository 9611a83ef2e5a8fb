"""Finds the visitor behind this browser tab."""

import secrets

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.shared.leaving import SESSIONS
from pages.shared.server import COOKIE
from pages.shared.visits import VISITS, Visit


def current() -> Visit:
    if "visitor" not in st.session_state:
        cookie = st.context.cookies.get(COOKIE)
        st.session_state.visitor = cookie if isinstance(cookie, str) and cookie else secrets.token_hex(32)
        if context := get_script_run_ctx():
            SESSIONS.add(context.session_id)
    return VISITS.get(st.session_state.visitor)
