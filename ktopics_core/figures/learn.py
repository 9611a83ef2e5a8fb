"""The charts of the demonstrations."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ktopics_core.figures.theme import BLUE, GREY, ORANGE, axis, figure, line, topic_colour, translucent

SHOWN_DOCUMENTS = 30


def _bars(x: list, y: np.ndarray, name: str, colour: str) -> dict:
    return {"type": "bar", "x": x, "y": y.tolist(), "name": name, "marker": {"color": colour}}


def mixtures(theta: np.ndarray) -> go.Figure:
    documents = list(range(1, SHOWN_DOCUMENTS + 1))
    bars = [
        _bars(documents, shares, f"Topic {k + 1}", topic_colour(k))
        for k, shares in enumerate(theta[:SHOWN_DOCUMENTS].T)
    ]
    return figure(
        bars,
        380,
        barmode="stack",
        xaxis=axis("Document"),
        yaxis=axis("Share, θ", tickformat=".0%"),
        legend={"traceorder": "normal"},
    )


def topic_words(phi: np.ndarray, vocabulary: list[str]) -> go.Figure:
    """The first topic's probability for every word."""
    bars = [_bars(vocabulary, phi[0], "Topic 1", topic_colour(0))]
    return figure(
        bars, 380, xaxis={"type": "category", "dtick": 3}, yaxis=axis("Probability in topic 1, φ", range=[0, 0.3])
    )


def running_sums(weights: pd.DataFrame, n: int) -> go.Figure:
    """P(w|T_n) as stacked bars, with the topics still to come left pale."""
    bars = [
        _bars(list(weights), row, f"Topic {k + 1}", topic_colour(k) if k < n else translucent(GREY, 0.12))
        for k, row in enumerate(weights.to_numpy())
    ]
    return figure(
        bars, 380, barmode="stack", xaxis={"type": "category"}, yaxis=axis("P(w|Tₙ)"), legend={"traceorder": "normal"}
    )


def pl_so_far(curve: np.ndarray, n: int) -> go.Figure:
    trace = line(range(1, n + 1), curve[:n], "PL", ORANGE, mode="lines+markers", marker={"size": 11})
    xaxis = axis("n", range=[0.7, len(curve) + 0.3], dtick=1)
    return figure([trace], 380, xaxis=xaxis, yaxis=axis("PL(Tₙ)", range=[curve[0] * 1.08, -curve[0] * 0.08]))


def average_ants(averages: dict[str, list[float]], iteration: int) -> go.Figure:
    traces = [
        line(range(1, iteration + 1), values[:iteration], name, colour, mode="lines+markers")
        for (name, values), colour in zip(averages.items(), (ORANGE, BLUE), strict=True)
    ]
    xaxis = axis("Iteration", range=[0.7, max(map(len, averages.values())) + 0.3], dtick=1)
    return figure(traces, 260, xaxis=xaxis, yaxis=axis("Average ant's perplexity"))
