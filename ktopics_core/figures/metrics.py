"""The charts that set the metrics side by side."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from ktopics_core.choose import Comparison
from ktopics_core.choose.metrics import METRICS, NO_OPTIMUM
from ktopics_core.figures import theme
from ktopics_core.figures.theme import GREEN, GREY, PALETTE, axis, band, line, literal, rule

COLOURS = dict(
    zip(METRICS, (PALETTE[index] for index in (1, 0, 5, 3, 6, 7, 4, 11)), strict=True)
)  # green is the verdict's
OVERLAY_CAPTION = "Each metric is scaled from its worst value (0) to its best (1). Rings mark the picks."
TIME_CAPTION = (
    "Measured on one core. The classic four share one fit per K, which is counted once; PL needs one fit in all."
)
_DASHES = ("dash", "dot", "dashdot")


def _k_axis(comparison: Comparison, title: str) -> dict[str, Any]:
    low, high = comparison.ks[0], comparison.ks[-1]
    margin = max((high - low) * 0.04, 0.5)
    return axis(title, range=[low - margin, high + margin], dtick=1 if high - low < 6 else None)


def _curve(values: Mapping[int, float], label: str, colour: str) -> dict[str, Any]:
    hover = f"{label}<br>K = %{{x}}: %{{y:,.4~f}}<extra></extra>"
    return line(values, values.values(), label, colour, mode="lines+markers", marker={"size": 5}, hovertemplate=hover)


def outcome(comparison: Comparison, name: str) -> str:
    if not comparison.curve(name):
        return "waiting for its fits" if comparison.state == "running" else "not available"
    k = comparison.pick(name)
    return (f"breaks at K = {k}" if name == "PL" else f"picks K = {k}") if k else NO_OPTIMUM


def panel(
    comparison: Comparison, name: str, recommended: int | None = None, pinned: Mapping[str, Comparison] = {}
) -> go.Figure:
    """One metric's raw values, with their range over seeds, and the same metric from each pinned run."""
    metric, colour, values, samples = METRICS[name], COLOURS[name], comparison.curve(name), comparison.samples(name)
    traces = [band(samples, map(min, samples.values()), map(max, samples.values()), "Range over seeds", colour)]
    for number, (label, other) in enumerate(pinned.items()):
        theirs = other.curve(name)
        traces.append(line(theirs, theirs.values(), literal(label), GREY, dash=_DASHES[number % len(_DASHES)]))
    traces.append(_curve(values, metric.label, colour))
    if (k := comparison.pick(name)) in values:
        traces.append(theme.pick(k, values[k], colour))
    return theme.figure(
        traces,
        210,
        xaxis=_k_axis(comparison, "K"),
        yaxis=axis(f"{'higher' if metric.higher_is_better else 'lower'} is better", nticks=5),
        shapes=[rule(recommended, "", GREEN)] if recommended else [],
        showlegend=False,
        margin={"t": 8},
    )


def overlay(comparison: Comparison, recommended: int | None = None) -> go.Figure:
    traces = []
    for name, metric in METRICS.items():
        values = metric.scaled(comparison.curve(name))
        traces.append(_curve(values, metric.label, COLOURS[name]) | {"legendgroup": name})
        if (k := comparison.pick(name)) in values:
            traces.append(theme.pick(k, values[k], COLOURS[name]) | {"legendgroup": name})
    return theme.figure(
        traces,
        440,
        xaxis=_k_axis(comparison, "Number of topics, K"),
        yaxis=axis("Scaled score (up is better)", range=[-0.05, 1.1]),
        shapes=[rule(recommended, f"recommended: {recommended}", GREEN)] if recommended else [],
    )


def times(comparison: Comparison) -> go.Figure:
    table = comparison.times_by_range()
    ranges = [
        f"{comparison.ks[0]} to {top}<br>{fits} fits" for top, fits in zip(table.top, table.classic_fits, strict=True)
    ]
    bars = [
        {"type": "bar", "x": ranges, "y": list(seconds), "name": name, "marker": {"color": colour}}
        | {"texttemplate": "%{y:,.3~r} s", "textposition": "outside", "cliponaxis": False}
        for name, seconds, colour in (
            ("The classic four", table.classic_seconds, COLOURS["Griffiths2004"]),
            (METRICS["PL"].label, table.pl_seconds, COLOURS["PL"]),
        )
    ]
    return theme.figure(bars, xaxis=axis("Range of K", type="category"), yaxis=axis("Seconds (lower is better)"))


def overview(comparison: Comparison) -> list[tuple[str, go.Figure]]:
    panels = [
        (f"{metric.label}: {outcome(comparison, name)}.", panel(comparison, name)) for name, metric in METRICS.items()
    ]
    return [(OVERLAY_CAPTION, overlay(comparison)), *panels, (TIME_CAPTION, times(comparison))]
