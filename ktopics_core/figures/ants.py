"""The colony at work. Each chart can be drawn as it stood at any iteration, for replay."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ktopics_core.figures.theme import BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY, axis, band, figure, line, translucent
from ktopics_core.tune.colony import Ant, March, ranking
from ktopics_core.tune.settings import SEARCH_NAMES, Priors
from ktopics_core.tune.tuning import Tuning, describe

CAPTIONS = {
    "pheromone": "Where the ants are. The deeper the blue, the more pheromone.",
    "perplexity": "What they scored. Triangles are ants above the top of the chart.",
    "trails": "Each ant walks through one α and one β. Trails build where ants go, and fade by ρ.",
    "choices": "The choices narrow. The band holds 80% of the chance of being drawn.",
}
CONTROL_COLOURS = {"untuned": RED, "random": PINK, "paper": SKY}
OUTLINE = {"color": "#ffffff", "width": 1}
HEIGHT = 420


def _dots(x: Sequence[Any], y: Sequence[Any], name: str, marker: dict[str, Any], **options: Any) -> dict[str, Any]:
    return {"x": list(x), "y": list(y), "name": name, "mode": "markers", "marker": marker} | options


def _about(ants: Sequence[Ant]) -> dict[str, Any]:
    """What hovering shows, and what a click reports."""
    scores = ("the fit failed" if ant.perplexity is None else f"perplexity {ant.perplexity:,.1f}" for ant in ants)
    text = [
        f"Iteration {ant.iteration}, ant {ant.number}<br>{describe(ant.priors)}<br>{score}"
        for ant, score in zip(ants, scores, strict=True)
    ]
    return {"hovertext": text, "hoverinfo": "text", "customdata": [[a.search, a.iteration, a.number] for a in ants]}


def _ticks(nodes: np.ndarray) -> list[float]:
    """Round values to label within a range."""
    powers = 10.0 ** np.arange(-6, 4)
    steps = ([1], [1, 3], [1, 2, 5], [1, 2, 3, 5])
    choices = ([t for t in np.outer(powers, step).ravel().tolist() if nodes[0] <= t <= nodes[-1]] for step in steps)
    return next((ticks for ticks in choices if len(ticks) >= 4), [nodes[0], nodes[-1]])


def _prior_axis(title: str, nodes: np.ndarray, *also: float, **options: Any) -> dict[str, Any]:
    ends = np.log10([min([nodes[0], *also]), max([nodes[-1], *also])])
    ticks, margin = _ticks(10**ends), 0.04 * (ends[1] - ends[0])
    labels = {"tickvals": ticks, "ticktext": [f"{tick:.3g}" for tick in ticks]}
    return axis(title, type="log", range=[ends[0] - margin, ends[1] + margin], **labels, **options)


def pheromone_map(records: Sequence[Any], iteration: int | None = None, untuned: Priors | None = None) -> go.Figure:
    """From one search's marches and ants: an iteration's ants (the latest by default) on the pheromone they met."""
    march = [record for record in records if isinstance(record, March)][:iteration][-1]
    ants = [ant for ant in records if isinstance(ant, Ant) and ant.iteration <= march.iteration]
    earlier, present = ([ant for ant in ants if (ant.iteration == march.iteration) == now] for now in (False, True))
    returned = {ant.number for ant in present}
    away = [priors for number, priors in enumerate(march.priors, 1) if number not in returned]

    def places(priors: Sequence[Priors]) -> tuple[list[float], list[float]]:
        return [alpha for alpha, _ in priors], [beta for _, beta in priors]

    def layer(group: Sequence[Ant], name: str, **marker: Any) -> dict[str, Any]:
        symbols = ["x" if ant.perplexity is None else "circle" for ant in group]
        return _dots(*places([ant.priors for ant in group]), name, {"symbol": symbols} | marker, **_about(group))

    pheromone = np.outer(*march.pheromone[::-1])
    # An even spread is pale, so that only a real preference shows as colour.
    strength = np.sqrt(pheromone / max(pheromone.max(), 30 * pheromone.mean()))
    heat = {"type": "heatmap", "x": march.nodes[0].tolist(), "y": march.nodes[1].tolist(), "hoverinfo": "skip"}
    heat |= {"z": strength.round(3).tolist(), "zmin": 0, "zmax": 1, "zsmooth": "best", "showscale": False}
    heat |= {"colorscale": [[0, translucent(BLUE, 0.02)], [1, translucent(BLUE, 0.95)]]}
    start = [untuned] if untuned else []
    traces = [
        heat,
        layer(earlier, "Earlier ants", size=6, color=translucent(GREY, 0.75)),
        _dots(*places(start), "Untuned", {"symbol": "diamond-open", "size": 12, "color": RED, "line": {"width": 2}})
        | {"hovertext": [f"Untuned: {describe(priors)}" for priors in start], "hoverinfo": "text"},
        _dots(*places(away), "Fitting", {"symbol": "circle-open", "size": 12, "color": ORANGE, "line": {"width": 2}})
        | {"hoverinfo": "name", "showlegend": False},
        layer(present, "This iteration", size=12, color=ORANGE, line=OUTLINE),
        layer(ranking(ants)[:1], "Best", symbol="star", size=18, color=GREEN, line=OUTLINE),
    ]
    alphas, betas = places(start)
    xaxis = _prior_axis("α (higher: more topics per document)", march.nodes[0], *alphas)
    yaxis = _prior_axis("β (higher: more words per topic)", march.nodes[1], *betas, showgrid=False, showline=True)
    return figure(traces, HEIGHT, xaxis=xaxis, yaxis=yaxis, showlegend=True)


def colony_map(tuning: Tuning, iteration: int | None = None) -> go.Figure:
    return pheromone_map([*tuning.marches(), *tuning.ants()], iteration, tuning.settings.untuned)


def _window(tuning: Tuning) -> tuple[float, float]:
    """The perplexities worth seeing: the worst ants would flatten the few per cent that matter."""
    scored = [ant for search in tuning.settings.searches for ant in tuning.ants(search) if ant.perplexity]
    first = [ant.loss for ant in scored if ant.iteration == 1] or [tuning.baseline or 1.0]
    untuned = tuning.baseline or min(first)
    low = min([untuned, *(ant.loss for ant in scored)])
    span = max(float(np.percentile(first, 35)) - low, 2 * (untuned - low), 1e-3 * low)
    return low - 0.06 * span, low + 1.1 * span


def convergence(tuning: Tuning, iteration: int | None = None) -> go.Figure:
    settings, (low, high) = tuning.settings, _window(tuning)
    ends = [0.4, settings.iterations + 0.6]

    def so_far(search: str) -> list[Ant]:
        return [ant for ant in tuning.ants(search) if ant.iteration <= (iteration or settings.iterations)]

    def across(ants: Sequence[Ant]) -> list[float]:
        return [ant.iteration + 0.8 * ((ant.number - 0.5) / settings.ants - 0.5) for ant in ants]

    def scores(ants: Sequence[Ant], name: str, colour: str, size: int, **options: Any) -> dict[str, Any]:
        symbols = ["x" if ant.perplexity is None else "triangle-up" if ant.loss > high else "circle" for ant in ants]
        marker = {"color": colour, "size": size, "symbol": symbols}
        return _dots(across(ants), [min(ant.loss, high) for ant in ants], name, marker, **_about(ants), **options)

    def best_so_far(ants: Sequence[Ant], name: str, colour: str, **options: Any) -> dict[str, Any]:
        best = np.minimum.accumulate([min(ant.loss, high) for ant in ants]).tolist()
        trace = line(across(ants), best, name, colour, hoverinfo="skip", **options)
        return trace | {"line": trace["line"] | {"shape": "hv"}}

    traces = [line(ends, [tuning.baseline] * 2, "Untuned", GREY, dash="dash", hoverinfo="name+y")]
    for control in settings.searches[1:]:
        ants, name, colour = so_far(control), SEARCH_NAMES[control], CONTROL_COLOURS[control]
        traces.append(scores(ants, name, translucent(colour, 0.4), 4, legendgroup=control, showlegend=False))
        if control == "untuned":  # the paper's Figures 3 to 5
            best = tuning.table(control).head(len(ants)).groupby("iteration")["perplexity"].min()
            name = f"Untuned, best of {settings.ants}"
            traces.append(line(best.index, best, name, colour, legendgroup=control, hoverinfo="name+y"))
        else:
            traces.append(best_so_far(ants, name, colour, legendgroup=control))
    ants = so_far(settings.rule)
    average = tuning.table().head(len(ants)).groupby("iteration")["perplexity"].mean()
    traces += [
        line(average.index, average, "Average ant", ORANGE, dash="dot", hoverinfo="skip"),
        best_so_far(ants, "Best so far", GREEN),
        scores(ants, "Ants", translucent(ORANGE, 0.85), 8),
    ]
    xaxis = axis("Iteration", range=ends, dtick=1 + settings.iterations // 20)
    yaxis = axis("Validation perplexity (lower is better)", range=[low, high + 0.03 * (high - low)], tickformat=",~f")
    return figure(traces, HEIGHT, xaxis=xaxis, yaxis=yaxis, legend={"traceorder": "reversed"})


def trails(tuning: Tuning, iteration: int | None = None) -> go.Figure:
    """The paper's Figure 2: from the nest, through a node of α and a node of β, to a fit."""
    marches = tuning.marches()[:iteration]
    latest, top = marches[-1], tuning.settings.grid - 1
    traces: list[dict[str, Any]] = []
    left = 1.0
    for march in reversed(marches):
        left *= 1 if march is latest else 1 - march.rho
        if left < 0.02:
            break
        heights = [y for alpha, beta in (march.choices.T / top).tolist() for y in (0.5, alpha, beta, 0.5, None)]
        colour = translucent(ORANGE, 0.6) if march is latest else translucent(BLUE, round(0.1 + 0.5 * left, 2))
        style = {"color": colour, "width": 2 if march is latest else 1 + 5 * left, "shape": "spline"}
        path = {"x": [0, 1, 2, 3, None] * tuning.settings.ants, "y": heights, "mode": "lines", "line": style}
        traces.insert(0, path | {"hoverinfo": "skip"})
    labels = []
    for column, name, nodes, pheromone in zip((1, 2), "αβ", latest.nodes, latest.pheromone, strict=True):
        sizes = 3 + 15 * pheromone / max(pheromone.max(), 5 * pheromone.mean())
        text = [f"{name} = {node:.3g}<br>pheromone {amount:.3g}" for node, amount in zip(nodes, pheromone, strict=True)]
        marker = {"size": sizes.tolist(), "color": BLUE, "opacity": 0.9, "line": {"width": 0}}
        heights = np.linspace(0, 1, top + 1).tolist()
        traces.append(_dots([column] * (top + 1), heights, name, marker, hovertext=text, hoverinfo="text"))
        side = {"xanchor": "right", "xshift": -10} if column == 1 else {"xanchor": "left", "xshift": 10}
        for tick in _ticks(nodes):
            height = float(np.log(tick / nodes[0]) / np.log(nodes[-1] / nodes[0]))
            labels.append({"x": column, "y": height, "text": f"{tick:.3g}", "showarrow": False} | side)
    traces.append(_dots([0, 3], [0.5, 0.5], "", {"size": 20, "color": [GREY, GREEN]}, hoverinfo="skip"))
    xaxis = {"tickvals": [0, 1, 2, 3], "ticktext": ["Nest", "α", "β", "LDA fit"], "range": [-0.2, 3.2]}
    yaxis = {"visible": False, "range": [-0.05, 1.05]}
    return figure(traces, HEIGHT, xaxis=xaxis, yaxis=yaxis, annotations=labels, showlegend=False)


def choices(tuning: Tuning, iteration: int | None = None) -> go.Figure:
    settings, marches = tuning.settings, tuning.marches()[:iteration]
    numbers = [march.iteration for march in marches]
    traces, axes = [], {}
    for row, (name, nodes, domain) in enumerate(zip("αβ", settings.nodes, ([0.62, 1], [0.2, 0.58]), strict=True)):
        own = {"yaxis": f"y{row + 2}", "showlegend": False}
        low, high = nodes[np.array([np.searchsorted(m.chances[row].cumsum(), [0.1, 0.9]) for m in marches])].T.tolist()
        picks = [priors[row] for march in marches for priors in march.priors]
        marker = {"size": 7, "color": translucent(ORANGE, 0.7)}
        hover = f"{name} = %{{y:.3g}}<extra></extra>"
        traces.append(band(numbers, low, high, name, BLUE, fillcolor=translucent(BLUE, 0.3), **own))
        traces.append(
            _dots(np.repeat(numbers, settings.ants).tolist(), picks, name, marker, hovertemplate=hover, **own)
        )
        axes[f"yaxis{row + 2}"] = _prior_axis(name, nodes, domain=domain)
    for name, colour, values in (
        ("Q, pheromone constant", BLUE, [march.q for march in marches]),
        ("ρ, decay", GREY, [march.rho for march in marches]),
    ):
        bars = {"type": "bar", "x": numbers, "y": values, "name": name, "marker": {"color": colour}}
        traces.append(bars | {"hovertemplate": "%{y:.2f}"})
    xaxis = axis("Iteration", range=[0.4, settings.iterations + 0.6], dtick=1 + settings.iterations // 20)
    yaxis = axis("Q, ρ", domain=[0, 0.15], range=[0, 1], tickvals=[0, 1])
    return figure(traces, HEIGHT, xaxis=xaxis, yaxis=yaxis, bargap=0.5, **axes)


CHARTS = {"pheromone": colony_map, "perplexity": convergence, "trails": trails, "choices": choices}


def overview(tuning: Tuning) -> list[tuple[str, go.Figure]]:
    return [(CAPTIONS[name], draw(tuning)) for name, draw in CHARTS.items()] if tuning.marches() else []
