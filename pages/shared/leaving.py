"""Gives memory back when visitors leave."""

import asyncio
import ctypes
import gc
import os
import platform
from importlib import import_module

from streamlit.runtime import Runtime

IDLE_SECONDS = float(os.environ.get("KTOPICS_IDLE_SECONDS", 300))
SESSIONS: set[str] = set()  # Streamlit's, one per browser tab


async def tidy_up() -> None:
    """Streamlit keeps a closed tab's session, and the results that it showed, until another tab closes."""
    away: set[str] = set()
    while True:
        await asyncio.sleep(min(max(IDLE_SECONDS, 1), 10))
        was_away, away = away, {tab for tab in SESSIONS.copy() if not Runtime.instance().is_active_session(tab)}
        for tab in was_away & away:  # not at first sight, so that a dropped connection can resume
            Runtime.instance().close_session(tab)
            SESSIONS.discard(tab)
        if import_module("pages.shared.visits").VISITS.release_idle(IDLE_SECONDS) or was_away & away:
            await asyncio.sleep(1)  # a session ends in callbacks of its own
            gc.collect()
            if platform.libc_ver()[0] == "glibc":  # it keeps what threads have freed
                ctypes.CDLL(None).malloc_trim(0)
