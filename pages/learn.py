"""Learn: how do these methods work, tried where the truth is known? Every setting is in the URL."""

from dataclasses import replace
from typing import Any

import streamlit as st

from ktopics_core.choose.metrics import METRICS
from ktopics_core.corpus.planted import Planting
from ktopics_core.figures import ants, choice
from ktopics_core.figures import learn as figures
from ktopics_core.learn import demos
from ktopics_core.learn.themes import THEMES
from ktopics_core.tune import TuneSettings
from ktopics_core.tune.settings import SEARCH_NAMES
from pages.shared.chart import chart
from pages.shared.metric_panels import metric_panels
from pages.shared.text import chart_title, heading, say, topic_cards

IN_URL: dict[str, Any] = {"bind": "query-params"}
PRIORS = [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0]

# A class opens the same few demonstrations, so everyone shares the results.
remembered = st.cache_resource(max_entries=32, show_spinner="Fitting…")
hunt, landscape, colony_on = remembered(demos.hunt), remembered(demos.landscape), remembered(demos.colony_on)


def find_the_planted_k() -> None:
    a, b, c, d, e = st.columns(5, gap="medium", vertical_alignment="center")
    planting = Planting(
        k=a.slider("Planted topics", 2, len(THEMES), 5, key="k", **IN_URL),
        overlap=b.slider("Overlap", 0, 100, 0, 10, "%d%%", key="overlap", help="With the next topic.", **IN_URL) / 100,
        length=c.slider("Words per document", 5, 100, 40, 5, key="length", **IN_URL),
        documents=d.slider("Documents", 50, 1000, 300, 50, key="documents", **IN_URL),
    )
    shuffled = e.toggle("Shuffle the words", key="shuffle", help="The control: no topics are left.", **IN_URL)
    ladder, comparison = hunt(planting, shuffled)
    board = demos.scoreboard(ladder, comparison)
    if shuffled:
        fooled = sum(pick.startswith("K") for pick in board.values())
        say(
            f"Shuffling leaves no topics, yet {fooled} of {len(board)} methods pick a K. "
            f"The ladder says: {board['The ladder']}.",
            "answer",
        )
    else:
        right = ", ".join(name for name, pick in board.items() if pick == f"K = {planting.k}") or "none of the methods"
        say(
            f"{planting.k} topics were planted: {', '.join(list(THEMES)[: planting.k])}. That K was found by: {right}.",
            "answer",
        )
    left, right_column = st.columns(2, gap="medium")
    with left:
        chart_title(f"The ladder: {board['The ladder']}", choice.LADDER_CAPTION, choice.LADDER_FORMULA)
        chart(choice.ladder(ladder), "learn-ladder", zoom=(planting, shuffled))
    with right_column:
        chart_title(f"Its topics at K = {(k := ladder.recommended_k or planting.k)}")
        if sketch := ladder.sketch(k):
            topic_cards(sketch.shares.tolist(), sketch.top_words(ladder.corpus.vocabulary, 6))
    st.subheader("What each metric picks", anchor=False)
    st.caption("The green line is the planted K." if not shuffled else "There is no right K here.")
    metric_panels(comparison, None if shuffled else planting.k, {}, explain=True)


def move_the_priors() -> None:
    say("A larger α spreads each document over more topics. A larger β spreads each topic over more words.", "answer")
    left, right = st.columns(2, gap="large")
    alpha = left.select_slider("α, the prior on documents' mixtures", PRIORS, 0.1, key="alpha", **IN_URL)
    beta = right.select_slider("β, the prior on topics' words", PRIORS, 0.1, key="beta", **IN_URL)
    model, vocabulary = demos.fit_with_priors(alpha, beta)
    with left:
        chart(figures.mixtures(model.theta), "learn-theta")
        st.latex(r"\theta_{dk}=\frac{n_{dk}+\alpha}{n_d+K\alpha}")
    with right:
        chart(figures.topic_words(model.phi, vocabulary), "learn-phi")
        st.latex(r"\varphi_{kw}=\frac{n_{kw}+\beta}{n_k+V\beta}")
    st.caption("Each move refits four planted topics to 120 short documents. A prior acts as so many imagined words.")


def step_through_pl() -> None:
    weights = demos.tiny_base()
    curve = demos.pl_steps(weights)
    n = st.slider("n, the topics taken so far", 1, demos.PL_TOPICS, 1, key="n", **IN_URL)
    if n < demos.PL_TOPICS:
        say(
            f"PL is {curve[n - 1]:.2f} at n = {n}. The next topic can only add to every bar, so PL can only rise.",
            "answer",
        )
    else:
        say("With every topic taken, each bar is 1 and PL is ln 1 = 0. Its maximum is always the last step.", "answer")
    left, right = st.columns(2, gap="large")
    with left:
        chart(figures.running_sums(weights, n), "learn-sums")
        st.latex(r"P(w\mid T_n)=\sum_{k\le n}P(w\mid k)")
    with right:
        chart(figures.pl_so_far(curve, n), "learn-pl")
        st.latex(rf"PL(T_n)={METRICS['PL'].formula}")
    st.caption(f"PL is the log of the bars' harmonic mean, which the shortest bars rule. {choice.PL_CAPTION}")


def step_the_ants() -> None:
    settings = TuneSettings(k=5)
    left, right = st.columns([4, 1], gap="large")
    iteration = left.slider("Iteration", 1, settings.iterations, 1, key="iteration", **IN_URL)
    seed = right.number_input("Seed", 0, 999, 0, key="seed", **IN_URL)
    rules = {
        "paper": r"Every ant lays $\Delta\tau = Q/L$. Perplexities $L$ differ little, so all lay nearly alike.",
        "ranked": r"The best three lay $3Q$, $2Q$ and $Q$, around their nodes, and scouts try what looks promising.",
    }
    searches = {rule: colony_on(landscape(settings), replace(settings, rule=rule, seed=seed)) for rule in rules}
    steps = range(1, settings.iterations + 1)
    averages = {
        SEARCH_NAMES[rule]: [demos.average_ant(records, step) for step in steps] for rule, records in searches.items()
    }
    printed, ranked = (values[iteration - 1] for values in averages.values())
    say(
        f"In iteration {iteration}, the average ant's perplexity is {printed:.1f} under the printed rule "
        f"and {ranked:.1f} under the ranked rule.",
        "answer",
    )
    for column, (rule, explanation) in zip(st.columns(2, gap="large"), rules.items(), strict=True):
        with column:
            chart_title(SEARCH_NAMES[rule])
            chart(ants.pheromone_map(searches[rule], iteration), f"learn-{rule}")
            st.caption(explanation)
    chart(figures.average_ants(averages, iteration), "learn-averages")
    st.caption(f"Perplexities are interpolated from {demos.LANDSCAPE_NODES**2} real fits of five planted topics.")


DEMOS = {
    "Find the planted K": find_the_planted_k,
    "Move α and β": move_the_priors,
    "Step through PL": step_through_pl,
    "Step the ants": step_the_ants,
}

heading("Learn", "Try the methods where the truth is known. Share this page's address and a class sees what you see.")
demo = st.segmented_control(
    "Demonstration",
    list(DEMOS),
    default=next(iter(DEMOS)),
    required=True,
    key="demo",
    label_visibility="collapsed",
    **IN_URL,
)
DEMOS[demo]()
