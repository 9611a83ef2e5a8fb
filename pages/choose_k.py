"""Choose K: from one large fit, how many topics?"""

from dataclasses import replace

import streamlit as st

from ktopics_core.choose import Choice, ChooseSettings
from ktopics_core.choose.choice import MOST_REPEATS
from ktopics_core.choose.metrics import METRICS
from ktopics_core.corpus.record import MAX_TOPICS
from ktopics_core.figures import choice as figures
from ktopics_core.figures.fitting import convergence
from pages.shared import session
from pages.shared.chart import chart
from pages.shared.controls import fields_of, fit_options, use_k_button
from pages.shared.live import live, show_forecast, start_button
from pages.shared.text import chart_title, heading, problems_shown, say, steps, topic_cards

visit = session.current()
analysis = visit.analysis
latest = analysis.latest(Choice) or Choice(analysis.corpus, ChooseSettings())
field = fields_of(f"choose-{latest.cap}-{latest.repeats}")  # so that the controls follow "Raise the cap"


def controls() -> Choice | None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    about = "The size of the base model, and so the largest K that is tried."
    cap = field(row.number_input, "Largest K", 2, MAX_TOPICS, max(latest.cap, 2), 10, help=about, width=150)
    about = "Each repeat has its own held-out documents and seed."
    repeats = field(row.number_input, "Repeats", 1, MOST_REPEATS, latest.repeats, help=about, width=150)
    with st.expander("Advanced settings"):
        options = fit_options(field, latest.settings)
        if options["engine"] != "cvb0":
            st.caption("gensim fits the base model and its PL curve. Merging topics needs the default engine.")
    run = None
    with problems_shown():
        unchanged = (cap, repeats) == (latest.cap, latest.repeats)
        sizes = (latest.settings.max_k, latest.settings.repeats) if unchanged else (cap, repeats)
        run = Choice(analysis.corpus, ChooseSettings(*sizes, **options))
    with row:
        start_button("Find K", run, icon=":material/play_arrow:")
    show_forecast(run, cap)
    return run


def show_verdict(run: Choice) -> None:
    reading = run.reading
    if run.state == "running" and not reading:
        say(f"Fitting {run.cap} topics, then merging them a pair at a time and scoring every K.", "answer")
    else:
        say(run.verdict, "answer")
    if run.state != "running" and reading and reading.cap_reached and run.cap < run.largest_cap:
        higher = min(2 * run.cap, run.largest_cap)
        raised = Choice(analysis.corpus, replace(run.settings, max_k=higher))
        start_button(f"Raise the cap to {higher}", raised, primary=False, icon=":material/arrow_upward:")


def show_curves(run: Choice) -> None:
    left, middle, right = st.columns([5, 4, 3], gap="medium")
    with left:
        chart_title("The ladder: every K, scored", figures.LADDER_CAPTION, figures.LADDER_FORMULA)
        chart(figures.ladder(run), "ladder", zoom=run.settings)
        say(figures.LADDER_CAPTION, "small")
    with middle:
        chart_title("PL(Tₙ) of the base model", METRICS["PL"].explanation, METRICS["PL"].formula)
        chart(figures.pl_curve(run.pl), "pl", zoom=run.settings)
        say(figures.PL_CAPTION, "small")
    with right:
        chart_title("The base model converging")
        chart(convergence(run), "base", zoom=run.settings)


def show_topics(run: Choice) -> None:
    st.subheader("The topics at any K", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        start = run.recommended_k or min(5, run.cap)
        k = fields_of(f"rung-{run.cap}-{start}")(st.slider, "K", 1, run.cap, start, label_visibility="collapsed")
        use_k_button(k)
        st.page_link("compare_metrics.py", label="Next: compare metrics", icon=":material/arrow_forward:")
    left, right = st.columns([6, 5], gap="medium")
    with left:
        chart(figures.tree(run, k), "tree", zoom=k)
        say(f"{figures.TREE_CAPTION} Point at a joint for its words.", "small")
    if sketch := run.sketch(k):
        with right:
            topic_cards(sketch.shares.tolist(), sketch.top_words(run.corpus.vocabulary, 9))


def draw(run: Choice) -> None:
    with st.container():
        show_verdict(run)
    show_curves(run)
    if run.sketch(1) and run.state != "running":
        show_topics(run)


def introduce() -> None:
    say("Press Find K. One large fit gives every smaller K, and a recommendation.", "answer")
    steps(
        Fit="One base model is fitted with many more topics than are likely to be needed.",
        Merge="The two most alike are pooled, again and again, down to a single topic.",
        Score="Every K on the way predicts words that the model has not seen.",
        Pick="The recommendation is the K after which more topics stop paying.",
    )


heading("Choose K", "From one large fit: how many topics?")
with st.container():
    wanted = controls()
live(Choice, wanted, draw, introduce)
