"""Navigation and the sidebar, around whichever page is open."""

from pathlib import Path

import streamlit as st

from pages.shared import live, saved_work, server, session
from pages.shared.text import say

SHARED = Path(__file__).parent / "shared"
PAGES = {  # script: title, icon, address, and the command whose job the page draws itself
    "corpus_page.py": ("Corpus", "description", "corpus", None),
    "choose_k.py": ("Choose K", "stairs", "choose-k", "choose-k"),
    "compare_metrics.py": ("Compare metrics", "stacked_line_chart", "compare", "compare"),
    "tune_priors.py": ("Tune priors", "tune", "tune", "tune"),
    "topics_page.py": ("Topics", "bubble_chart", "topics", "fit"),
    "learn.py": ("Learn", "school", "learn", None),
}

st.set_page_config(page_title="ktopics", page_icon=str(SHARED / "icon.svg"), layout="wide", initial_sidebar_state=240)
st.logo(str(SHARED / "logo.svg"), size="large", icon_image=str(SHARED / "icon.svg"))
st.html(SHARED / "style.css")
page = st.navigation(
    [
        st.Page(script, title=title, icon=f":material/{icon}:", url_path=address)
        for script, (title, icon, address, _) in PAGES.items()
    ]
)
visit = session.current()
drawn_here = next(command for title, _, _, command in PAGES.values() if title == page.title)

with st.sidebar:
    analysis = visit.analysis
    documents, words = analysis.corpus.counts.shape
    with st.container(border=True, gap="xxsmall"):
        say(analysis.corpus.name)
        say(f"{documents:,} documents", "small")
        say(f"{words:,} distinct words", "small")
        say(f"K = {analysis.k or '?'} · α = {analysis.alpha:.3g} · β = {analysis.beta:.3g}", "small")
    saved_work.button()
    if visit.problem:
        say(visit.problem, "problem")
    if visit.job and visit.job_kind.command != drawn_here:
        if visit.busy:
            live.redraw(lambda: live.show_progress("stop-elsewhere"), 1)
        elif visit.job.error:
            say(visit.job.error, "problem")

page.run()
server.FIRST_PAGE_DRAWN.set()
