"""Topics: fit all documents, then browse, name and export the topics."""

import streamlit as st

from ktopics_core.explore import Topics
from ktopics_core.figures.fitting import convergence
from ktopics_core.lda.model import ENGINES, PRIOR_LIMITS, FitSettings, largest_k
from pages.shared import session
from pages.shared.chart import chart
from pages.shared.live import live, show_forecast, start_button
from pages.shared.text import heading, problems_shown, say
from pages.shared.topic_tabs import browse, downloads

DEFAULT_K = 10

visit = session.current()
analysis = visit.analysis
heading("Topics", "What are the topics, which documents show them, and how do they vary?")


def remembered(name: str, default: object) -> dict:
    """A control keeps its value until another page chooses a new one."""
    return {"key": visit.key(f"fit-{name}-{default}"), "persist_state": "session"}


def draw(topics: Topics) -> None:
    if topics.has_result:
        say(topics.summary()["verdict"], "answer")
        browse(topics)
    else:
        chart(convergence(topics), "convergence")


def empty() -> None:
    say("Press Fit topics to find the topics of all documents with these settings.", "answer")
    if not (analysis.k or analysis.recommended_k):
        st.page_link(
            "choose_k.py", label="Not sure how many topics there are? Choose K first", icon=":material/stairs:"
        )
    st.subheader("Export", anchor=False)
    downloads.show()


last = run.settings if (run := analysis.latest(Topics)) else FitSettings(DEFAULT_K)
most = largest_k(analysis.corpus.counts)
low, high = PRIOR_LIMITS
controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    k = min(analysis.k or analysis.recommended_k or last.k, most)
    k = st.number_input("Topics, K", 1, most, k, width=140, **remembered("k", k))
    alpha, beta = (
        st.number_input(label, low, high, float(value), 0.01, "%.4g", help=hint, width=160, **remembered(label, value))
        for label, value, hint in (
            ("α", analysis.alpha, "The prior per topic. Smaller gives each document fewer topics."),
            ("β", analysis.beta, "The prior per word. Smaller gives each topic fewer words."),
        )
    )
    with st.popover("Advanced"):
        engine = st.selectbox("Engine", ENGINES, ENGINES.index(last.engine), **remembered("engine", last.engine))
        sweeps = st.number_input(
            "Sweeps", 1, None, last.sweeps, placeholder="Automatic", **remembered("n", last.sweeps)
        )
        seed = st.number_input("Seed", 0, None, last.seed, **remembered("seed", last.seed))

wanted = None
with problems_shown():
    wanted = analysis.new_topics(FitSettings(k, alpha, beta, engine, sweeps, seed))
if wanted and st.session_state.get("fit-topics"):  # the other pages and a reload then show what was fitted
    analysis.k, analysis.alpha, analysis.beta = k, alpha, beta
with controls:
    start_button("Fit topics", wanted, icon=":material/play_arrow:", key="fit-topics")
show_forecast(wanted, k)
live(Topics, wanted, draw, empty)
