"""Tune priors: where are the ants, is perplexity converging, and was it worth it?"""

from dataclasses import replace
from typing import Any

import streamlit as st

from ktopics_core.corpus.record import MAX_TOPICS
from ktopics_core.figures.ants import CAPTIONS, CHARTS
from ktopics_core.lda.model import ENGINES
from ktopics_core.tune import PRESETS, TuneSettings, Tuning
from ktopics_core.tune.colony import ranking
from ktopics_core.tune.settings import CONTROLS, LIMITS, RULES, SEARCH_NAMES
from ktopics_core.tune.tuning import REFITS, describe
from pages.shared import session
from pages.shared.chart import chart
from pages.shared.controls import fields_of
from pages.shared.live import live, redraw, show_forecast, start_button
from pages.shared.text import heading, problems_shown, say, steps, topic_cards

FRAME_SECONDS = 0.8
MORE_ITERATIONS = 6

visit, state = session.current(), st.session_state
analysis, latest = visit.analysis, visit.analysis.latest(Tuning)
known_k = analysis.k or analysis.recommended_k
DRAFT = visit.key("tune-draft")
STARTS = {"Wide ranges": TuneSettings(known_k or 10, analysis.alpha, analysis.beta)}
STARTS |= {f"The paper's {name.upper()}": preset for name, preset in PRESETS.items()}


def fill_in(settings: TuneSettings) -> None:
    """Put `settings` into the controls. A new edition has new widget keys, so every widget takes its default."""
    state[DRAFT] = state.get(DRAFT, (0,))[0] + 1, settings


@st.cache_resource(max_entries=1000, show_spinner=False)
def last_seen(analysis_id: str) -> dict[str, int | None]:
    """The analysis's K when this page was last open. It outlives a reload, unlike the session's state."""
    return {}


if DRAFT not in state:
    fill_in(latest.settings if latest else STARTS["Wide ranges"])
edition, draft = state[DRAFT]


field = fields_of(f"tune-{edition}")


def prior(column: Any, label: str, value: float) -> float:
    return field(column.number_input, label, value=float(value), format="%g", step=0.01)


def controls() -> Tuning | None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    k = field(row.number_input, "Topics (K)", 1, MAX_TOPICS, draft.k, width=130)
    drafted = next((name for name, start in STARTS.items() if start.ranges == draft.ranges), None)
    index = list(STARTS).index(drafted) if drafted else None
    preset = field(row.selectbox, "Preset", list(STARTS), index, placeholder="Your own", width=190)
    compared = field(
        row.pills,
        "Compare with",
        CONTROLS,
        selection_mode="multi",
        default=draft.controls,
        format_func=SEARCH_NAMES.get,
        help="Each control gets as many tries as the colony. Adding one later costs only its own fits.",
    )
    with st.expander("Advanced settings"):
        a, b, c, d, e, f = st.columns(6)
        alpha_range = prior(a, "Lowest α", draft.alpha_range[0]), prior(b, "Highest α", draft.alpha_range[1])
        beta_range = prior(c, "Lowest β", draft.beta_range[0]), prior(d, "Highest β", draft.beta_range[1])
        untuned = prior(e, "Untuned α", draft.alpha), prior(f, "Untuned β", draft.beta)
        ants = field(a.number_input, "Ants", *LIMITS["ants"], draft.ants)
        iterations = field(b.number_input, "Iterations", *LIMITS["iterations"], draft.iterations)
        grid = field(c.number_input, "Nodes per prior", *LIMITS["grid"], draft.grid)
        about = "Ranked: the best three ants lay pheromone. Printed: all lay Q / perplexity, which hardly converges."
        rule = field(d.selectbox, "Rule", RULES, RULES.index(draft.rule), format_func=SEARCH_NAMES.get, help=about)
        about = "The paper used gensim, which is many times slower. One scorer serves both."
        engine = field(e.selectbox, "Engine", ENGINES, ENGINES.index(draft.engine), help=about)
        seed = field(f.number_input, "Seed", 0, value=draft.seed)
    kept: dict[str, Any] = {"controls": tuple(sorted(compared, key=CONTROLS.index)), "engine": engine, "seed": seed}
    run = None
    with problems_shown():
        settings = TuneSettings(k, *untuned, alpha_range, beta_range, grid, ants, iterations, rule, **kept)
        run = Tuning(analysis.corpus, settings)
    carried = last_seen(visit.id).get("k", known_k) != known_k
    last_seen(visit.id)["k"] = known_k
    if carried and known_k:
        fill_in(replace(run.settings if run else draft, k=known_k))
        st.rerun()
    if preset and preset != drafted:
        fill_in(replace(STARTS[preset], **kept))
        st.rerun()
    resumes = run and latest and latest.state == "stopped" and latest.settings == run.settings
    with row:
        start_button("Resume" if resumes else "Release the ants", run, icon=":material/play_arrow:")
    show_forecast(run, k)
    return run


def run_again(label: str, settings: TuneSettings, icon: str) -> None:
    if st.button(label, icon=f":material/{icon}:", disabled=visit.busy):
        fill_in(settings)
        visit.start(Tuning(analysis.corpus, settings))
        st.rerun()


def next_steps(run: Tuning) -> None:
    settings, winner, tested = run.settings, run.winner, run.gain is not None
    in_use = tested and analysis.k is not None and run.priors == (analysis.alpha, analysis.beta)
    label = "These priors are in use" if in_use else "Use these priors"
    if st.button(label, icon=":material/check:", disabled=in_use or not tested):
        analysis.alpha, analysis.beta = run.priors
        analysis.k = analysis.k or settings.k
        visit.changed()
        st.rerun()
    if (finished := len(run.ants()) // settings.ants) and not tested and run.state != "running":
        run_again("Test the best so far", replace(settings, iterations=finished, controls=()), "science")
    if tested and (more := min(MORE_ITERATIONS, LIMITS["iterations"][1] - settings.iterations)):
        run_again(f"Continue for {more} more", replace(settings, iterations=settings.iterations + more), "fast_forward")
    if tested and winner and (wider := settings.widened(winner.priors)) != settings:
        run_again("Widen the range", wider, "open_in_full")
    st.page_link("topics_page.py", label="Next: explore the topics", icon=":material/arrow_forward:")


def replay_controls(run: Tuning) -> int:
    """Returns the iteration to show: the latest while the colony works, and otherwise the slider's."""
    last, running = len(run.marches()), run.state == "running"
    # A new slider for each new end: a position set from here is sent once, and lost if a rerun overtakes it.
    key = f"tune-frame-{last if running else run.seconds}"
    if running or key not in state:
        state["tune-playing"] = False
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        playing = state["tune-playing"]
        icon = ":material/pause:" if playing else ":material/replay:"
        if st.button("Pause" if playing else "Replay", icon=icon, disabled=running, key="tune-play", width=110):
            state.update({key: state[key] if playing else state[key] % last, "tune-playing": not playing})
            st.rerun()
        if playing and state[key] >= last:
            state.update({key: last, "tune-playing": False})
            st.rerun()
        if playing:
            state[key] += 1
        most = max(run.settings.iterations if running else last, 2)
        frame = st.slider("Iteration shown", 1, most, last, key=key, disabled=running, label_visibility="collapsed")
        march = run.marches()[min(frame, last) - 1]
        with st.container(width=270):
            say(f"Iteration {march.iteration} · Q = {march.q:.2f} · ρ = {march.rho:.2f}")
    return march.iteration


def show_ant(run: Tuning, iteration: int) -> None:
    """The ant that was clicked, or else the best so far."""
    shown, search, *place = state.get("tune-ant", (None, None))
    clicked = [ant for ant in run.ants(search) if shown == id(run) and [ant.iteration, ant.number] == place]
    for ant in clicked or ranking(ant for ant in run.ants() if ant.iteration <= iteration)[:1]:
        who = f"{SEARCH_NAMES[ant.search]}, ant" if clicked else "The best so far (click any other) is ant"
        score = f"the fit failed ({ant.failure})" if ant.perplexity is None else f"perplexity {ant.perplexity:,.1f}"
        say(f"{who} {ant.number} of iteration {ant.iteration}: {describe(ant.priors)}, {score}.")
        if ant.sketch:
            topic_cards(ant.sketch.shares.tolist(), ant.sketch.top_words(run.corpus.vocabulary, 7))


def show_colony(run: Tuning) -> None:
    iteration = replay_controls(run)
    upper, details, lower = st.columns(2, gap="medium"), st.container(height=250), st.columns(2, gap="medium")
    for column, (name, draw_chart) in zip([*upper, *lower], CHARTS.items(), strict=True):
        with column:
            zoom = (run.corpus.name, run.settings)
            point = chart(draw_chart(run, iteration), name, clickable=column in upper, zoom=zoom)
            say(CAPTIONS[name], "small")
        if point and point.get("customdata"):
            state["tune-ant"] = id(run), *point["customdata"]
    with details:
        show_ant(run, iteration)


def draw(run: Tuning) -> None:
    with st.container():
        say(run.verdict, "answer")
        if run.gain and run.edge_note:
            say(run.edge_note, "note")
    with st.container(horizontal=True, vertical_alignment="center"):
        next_steps(run)
    if run.marches():
        redraw(lambda: show_colony(run), FRAME_SECONDS if state.get("tune-playing") else None)
    if run.state != "running":
        with st.expander("Every ant"):
            st.dataframe(run.table(), hide_index=True)


def introduce() -> None:
    say("Release the ants to search for the α and β that best predict documents the model has not seen.", "answer")
    steps(
        Choose="Each ant picks an α (topics per document) and a β (words per topic), led by pheromone.",
        Score="It fits LDA with them and measures perplexity on validation documents.",
        Mark="The best ants lay pheromone, old trails fade, and the colony closes in.",
        Test=f"The winner meets the untuned priors on untouched test documents, with {REFITS} seeds each.",
    )


heading("Tune priors", "Which α and β suit this corpus, and is the gain real?")
with st.container():  # whatever it holds, the charts below keep their place
    wanted = controls()
live(Tuning, wanted, draw, introduce)
