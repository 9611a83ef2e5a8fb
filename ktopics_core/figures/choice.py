"""The charts of choosing K from one fit."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from ktopics_core.choose import Choice
from ktopics_core.choose.pl import PL
from ktopics_core.figures import theme
from ktopics_core.figures.theme import BLUE, GREEN, GREY, ORANGE, axis, band, line, literal, rule, translucent

LADDER_CAPTION = (
    "How much better each K predicts held-out words than a single topic does. The pick is where the curve "
    "levels off or, if it only bends, where it stops keeping up with the dashed line."
)
LADDER_FORMULA = r"\frac1N\sum_{d,w}\ln\frac{P_K(w\mid d)}{P_1(w)}"
PL_CAPTION = (
    "PL(Tₙ) as printed rises at every step, so its maximum is always the base model's size and cannot choose K. "
    "Its pick is its structural break."
)
TREE_CAPTION = "Read from right to left: as K falls, the two topics that cost least to pool are merged."
LOG_TICKS = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500]


def log_k_axis(title: str, low: float, high: float, **options: Any) -> dict[str, Any]:
    return axis(title, type="log", tickvals=LOG_TICKS, range=np.log10([low, high]).tolist(), **options)


def ladder(choice: Choice) -> go.Figure:
    reading, shapes = choice.reading, []
    hover = {"hovertemplate": "K = %{x}: %{y:.3f}<extra></extra>"}
    colour = translucent(BLUE, 0.28) if reading else BLUE
    traces = [
        line([r.k for r in rungs], [r.gain for r in rungs], "Each repeat", colour, showlegend=not number, **hover)
        for number, rungs in enumerate(choice.rungs)
    ]
    if reading:
        ks = np.arange(1, len(reading.gain) + 1)
        traces.append(line(ks, reading.gain, "Pooled", BLUE, **hover))
        if k := reading.recommended_k:
            if not reading.levels_off:
                near = np.array([max(k / 3, 1), min(k * 3, choice.cap)])
                pace = reading.gain[k - 1] + reading.pace * np.log(near / k)
                traces.append(line(near, pace, "Pace to keep", GREY, dash="dash", hoverinfo="skip"))
            traces.append(theme.pick(k, reading.gain[k - 1], GREEN))
            shapes = [rule(k, f"K = {k}", GREEN, position="bottom")]
    return theme.figure(
        traces,
        xaxis=log_k_axis("Number of topics, K", 0.95, choice.cap * 1.05),
        yaxis=axis("Held-out gain per word (higher is better)"),
        shapes=shapes,
        showlegend=True,
    )


def pl_curve(pl: PL | None) -> go.Figure:
    traces, shapes = [], []
    if pl:
        gains = {"type": "bar", "x": pl.n[1:].tolist(), "y": pl.gains.tolist(), "yaxis": "y2", "name": "Gain"}
        traces = [
            band(pl.n, pl.low, pl.high, "Random orders", ORANGE),
            line(pl.n, pl.curve, "Largest first", ORANGE, hovertemplate="n = %{x}: %{y:.3f}<extra></extra>"),
            gains | {"marker": {"color": ORANGE}, "showlegend": False},
        ]
        shapes = [rule(pl.break_at, f"break at {pl.break_at}", GREY)] if pl.break_at else []
    return theme.figure(
        traces,
        xaxis=axis("Topics of the base model, n", anchor="y2"),
        yaxis=axis("PL(Tₙ)", domain=[0.3, 1]),
        yaxis2=axis("Gain", domain=[0, 0.22], nticks=3),
        shapes=shapes,
    )


def tree(choice: Choice, k: int) -> go.Figure:
    """The topics at K as leaves, and their merges back to a single topic."""
    rungs, vocabulary = choice.ladders[0][:k], choice.corpus.vocabulary
    words = [[literal(", ".join(top)) for top in rung.sketch.top_words(vocabulary, 4)] for rung in rungs if rung.sketch]
    shares = [rung.sketch.shares for rung in rungs if rung.sketch]
    went_to = [rung.children for rung in rungs[:-1] if rung.children is not None]
    order = [0]
    for children in went_to:
        order = [child for topic in order for child in np.flatnonzero(children == topic).tolist()]
    # Each open branch: its height, the K at which it began, and its colour.
    branches = {topic: (float(row), k + 0.0, theme.topic_colour(topic)) for row, topic in enumerate(order)}
    traces, joints = [], []
    for index in reversed(range(k - 1)):
        pooled = {}
        for topic in range(index + 1):
            parts = np.flatnonzero(went_to[index] == topic).tolist()
            pooled[topic] = branches[parts[0]]
            if len(parts) == 2:
                height = sum(branches[part][0] for part in parts) / 2
                pooled[topic] = height, index + 1.0, translucent(GREY, 0.7)
                joints.append((index + 1, height, words[index][topic]))
                for part in parts:
                    row, since, colour = branches[part]
                    style = {"color": colour, "width": 1.5 + 9 * float(shares[index + 1][part]), "shape": "hv"}
                    path = line([since, index + 1, index + 1], [row, row, height], "", colour, hoverinfo="skip")
                    traces.append(path | {"line": style})
        branches = pooled
    x, y, labels = map(list, zip(*joints, strict=True)) if joints else ([], [], [])
    hover = "Pooled at K = %{x}: %{customdata}<extra></extra>"
    marks = {"mode": "markers", "marker": {"size": 9, "color": GREY}, "hovertemplate": hover}
    leaves: dict[str, Any] = {"x": [k] * k, "y": list(range(k)), "mode": "markers", "hoverinfo": "skip"}
    leaves["marker"] = {"size": 12, "color": [theme.topic_colour(topic) for topic in order]}
    names = [f"{topic + 1} · {words[-1][topic]}" for topic in order]
    return theme.figure(
        [*traces, {"x": x, "y": y, "customdata": labels} | marks, leaves],
        max(260, 80 + (34 if k < 15 else 22) * k),
        xaxis=axis("K", range=[0.5, k + 0.3 + k / 50], dtick=1 if k <= 12 else None),
        yaxis={
            "side": "right",
            "tickvals": list(range(k)),
            "ticktext": names,
            "range": [k - 0.4, -0.6],
            "showgrid": False,
        },
        showlegend=False,
    )


def overview(choice: Choice) -> list[tuple[str, go.Figure]]:
    figures = [(LADDER_CAPTION, ladder(choice)), (PL_CAPTION, pl_curve(choice.pl))]
    if (k := choice.recommended_k) and choice.sketch(1):
        figures.append((TREE_CAPTION, tree(choice, k)))
    return figures
