"""The dashboard's entry point: `streamlit run app.py`."""

import sys
from pathlib import Path

import streamlit as st

sys.path.insert(0, str(Path(__file__).parent))

from pages.shared import server

app = st.App("pages/shell.py", routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.lifespan)
