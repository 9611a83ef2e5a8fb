"""The files that `--out` writes. Each is made only when its button is pressed."""

from pathlib import Path
from typing import Literal

import streamlit as st

from ktopics_core import export
from ktopics_core.export.tables import CONTENTS
from pages.shared import session
from pages.shared.text import say

WHOLES = {
    "report.html": ("article", "The verdicts, charts, topics and methods in one page that opens offline."),
    "tables.xlsx": ("table", "The tables in one Excel workbook."),
    "gensim_model.zip": ("deployed_code", "An LdaModel and its Dictionary, to carry on in gensim."),
    "analysis.ktopics": ("save", "The corpus, settings, results and names, to open again in ktopics."),
}


def show() -> None:
    files = export.files(session.current().analysis)

    def button(name: str, icon: str, width: int | Literal["stretch"]) -> None:
        st.download_button(name, files[name], name, icon=f":material/{icon}:", on_click="ignore", width=width)

    for column, name in zip(st.columns(len(WHOLES)), (name for name in WHOLES if name in files), strict=False):
        with column.container(border=True, height="stretch"):
            button(name, WHOLES[name][0], "stretch")
            say(WHOLES[name][1], "small")
    for name in files:
        if name not in WHOLES:
            with st.container(horizontal=True, vertical_alignment="center"):
                button(name, "download", 240)
                say(CONTENTS[Path(name).stem], "small")
