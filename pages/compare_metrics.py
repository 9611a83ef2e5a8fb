"""Compare metrics: what do PL and the classic metrics each say, and at what cost in time?"""

from typing import Any

import streamlit as st

from ktopics_core.choose import CompareSettings, Comparison
from ktopics_core.choose.comparison import MOST_SEEDS, RANGE_TOPS
from ktopics_core.choose.grid import format_ks, parse_ks, thinned
from ktopics_core.figures import metrics as figures
from pages.shared import session
from pages.shared.chart import chart
from pages.shared.controls import fields_of, fit_options, use_k_button
from pages.shared.live import live, show_forecast, start_button
from pages.shared.metric_panels import metric_panels
from pages.shared.text import heading, problems_shown, say, steps, topic_card, topic_cards

field = fields_of("compare")

visit = session.current()
analysis = visit.analysis
latest, recommended = analysis.latest(Comparison), analysis.recommended_k


def controls() -> Comparison | None:
    settings = latest.settings if latest else CompareSettings(thinned(50))
    ranges = {f"2 to {top}": thinned(top) for top in RANGE_TOPS}
    shown = next((name for name, ks in ranges.items() if ks == settings.ks), "Your own")
    row = st.container(horizontal=True, vertical_alignment="bottom")
    about = "The ready ranges try every small K and fewer as K grows. Ks that are already fitted are reused."
    picked = field(row.segmented_control, "Ks to fit", [*ranges, "Your own"], default=shown, required=True, help=about)
    if picked not in ranges:
        typed = field(row.text_input, "Such as 2:100, 2:100:5 or 5,10,25", format_ks(settings.ks), width=260)
    seeds = field(row.number_input, "Seeds", 1, MOST_SEEDS, settings.seeds, help="Fits per K.", width=120)
    with st.expander("Advanced settings"):
        options = fit_options(field, settings, automatic_alpha="50 / K, as in ldatuning")
    run = None
    with problems_shown():
        run = Comparison(analysis.corpus, CompareSettings(ranges.get(picked) or parse_ks(typed), seeds, **options))
    with row:
        start_button("Compare", run, icon=":material/play_arrow:")
    show_forecast(run, run.settings.ks[-1] if run else 0)
    return run


def pin_controls(run: Comparison) -> dict[str, Any]:
    """Returns the pinned runs to draw behind this one."""
    others = {label: pinned for label, pinned in analysis.pinned.items() if pinned is not run}
    with st.container(horizontal=True, vertical_alignment="center"):
        is_pinned = len(others) < len(analysis.pinned)
        about = "Keep this run to draw behind later ones, with other cleaning, priors, seed or engine."
        if st.button(
            "Pinned" if is_pinned else "Pin this run",
            icon=":material/keep:",
            help=about,
            disabled=is_pinned or run.state == "running",
        ):
            analysis.pin(run)
            visit.changed()
            st.rerun()
        if analysis.pinned and st.button("Unpin all", icon=":material/keep_off:"):
            analysis.pinned = {}
            visit.changed()
            st.rerun()
        legend = [
            f"Green line: the recommended K, {recommended}." if recommended else "Choose K to mark its answer here."
        ]
        say(
            " ".join([*legend, *(f"Grey line: {label}." for label in others), "Click a point to see its topics."]),
            "small",
        )
    return others


def show_topics(run: Comparison, clicked: int | None) -> None:
    if not (fitted := list(run.curve("CaoJuan2009"))):
        return
    key, vocabulary = visit.key("compare-shown"), run.corpus.vocabulary
    if target := clicked or (None if st.session_state.get(key) in fitted else recommended or 10):
        st.session_state[key] = min(fitted, key=lambda k: abs(k - target))
    st.subheader("The topics behind a K", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        k = st.selectbox("Topics at K", fitted, key=key, width=150)
        other = st.selectbox("Beside K", fitted, None, placeholder="None", key=visit.key("compare-beside"), width=150)
        use_k_button(k)
        st.page_link("tune_priors.py", label="Next: tune the priors", icon=":material/arrow_forward:")
    left = run.sketch(k)
    if other is None:
        topic_cards(left.shares.tolist(), left.top_words(vocabulary))
        return
    right = run.sketch(other)
    cards = [
        [topic_card(topic, side.shares[topic], words) for topic, words in enumerate(side.top_words(vocabulary))]
        for side in (left, right)
    ]
    rows = [(cards[0][mine], f"{alike:.0%} alike", cards[1][theirs]) for mine, theirs, alike in left.match(right)]
    rows += [(card, "no match", "") for card in cards[0] if all(card != row[0] for row in rows)]
    rows += [("", "no match", card) for card in cards[1] if all(card != row[2] for row in rows)]
    cells = "".join(
        f"<div>{cell}</div>" for row in [(f"<b>K = {k}</b>", "", f"<b>K = {other}</b>"), *rows] for cell in row
    )
    st.html(f'<div class="kt-pairs">{cells}</div>')


def draw(run: Comparison) -> None:
    with st.container():
        say("Fitting one model per K, the coarse grid first." if run.state == "running" else run.verdict, "answer")
    each, together, ranges = st.tabs(
        ["Each metric", "Overlay", "Picks and time by range"], key="compare-tab", on_change="rerun"
    )
    clicked = None
    if each.open:
        with each:
            clicked = metric_panels(run, recommended, pin_controls(run), explain=False)
    if together.open:
        with together:
            point = chart(figures.overlay(run, recommended), "overlay", clickable=True, zoom=run.ks)
            clicked = round(point["x"]) if point else None
            say(figures.OVERLAY_CAPTION, "small")
    if ranges.open:
        with ranges:
            st.dataframe(run.picks_by_range())
            chart(figures.times(run), "times")
            say(figures.TIME_CAPTION, "small")
    if run.state != "running":
        show_topics(run, clicked)


def introduce() -> None:
    say("Press Compare to fit one model per K and see what each metric makes of it.", "answer")
    steps(
        Fit="Every K gets an independent fit, finished by Gibbs sweeps as in R's ldatuning.",
        Score="Griffiths, CaoJuan, Arun, Deveaud, perplexity and coherence each score it.",
        Compare="Their picks stand beside PL's and the recommended K. They often disagree.",
    )


heading("Compare metrics", "What do PL and the classic metrics each say, and at what cost in time?")
with st.container():
    wanted = controls()
live(Comparison, wanted, draw, introduce)
