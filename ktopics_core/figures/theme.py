"""One look for every chart. Backgrounds are clear and lines are grey, so it serves light and dark pages."""

import html
from collections.abc import Iterable
from typing import Any

import plotly.graph_objects as go

# Okabe and Ito's colour-blind-safe colours, then Paul Tol's, without those too pale or dark for one theme.
BLUE, ORANGE, GREEN, PINK, SKY, RED = "#2b7fd4", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"
PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, RED, "#8877dd", "#999933", "#aa4499", "#44aa99", "#cc6677", "#a98a63")
GREY = "#8a919e"
FAINT = "rgba(138,145,158,0.18)"

_AXIS = {
    "gridcolor": FAINT,
    "linecolor": "rgba(138,145,158,0.5)",
    "zeroline": False,
    "automargin": True,
    "title": {"standoff": 8, "font": {"size": 13}},
}
TEMPLATE = {
    "layout": {
        "font": {"family": '"Source Sans", "Source Sans Pro", system-ui, sans-serif', "size": 13},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "colorway": PALETTE,
        "xaxis": _AXIS | {"showgrid": False, "showline": True},
        "yaxis": _AXIS,
        "margin": {"l": 8, "r": 12, "t": 28, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "hoverlabel": {"align": "left", "namelength": -1},
        "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": GREY, "activecolor": BLUE},
        "hovermode": "closest",
    }
}


def topic_colour(topic: int) -> str:
    """By the topic's index from 0, so that it is the same in every view."""
    return PALETTE[topic % len(PALETTE)]


def translucent(colour: str, opacity: float) -> str:
    return f"rgba({int(colour[1:3], 16)},{int(colour[3:5], 16)},{int(colour[5:7], 16)},{opacity})"


def literal(text: object) -> str:
    """Users' text for a Plotly label, where tags would otherwise be read."""
    return html.escape(str(text), quote=False)


def figure(traces: Iterable[dict[str, Any]], height: int = 340, **layout: Any) -> go.Figure:
    """Traces and layout are plain nested dicts. Live charts skip Plotly's slow checks; the tests make them."""
    layout = {"template": TEMPLATE, "height": height} | layout
    return go.Figure({"data": [{"type": "scatter"} | trace for trace in traces], "layout": layout}, _validate=False)


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {"title": {"text": title}} | options


def line(x: Iterable, y: Iterable, name: str, colour: str, *, dash: str = "solid", **options: Any) -> dict[str, Any]:
    style = {"color": colour, "width": 2.5 if dash == "solid" else 1.8, "dash": dash}
    return {"x": list(x), "y": list(y), "name": name, "mode": "lines", "line": style} | options


def band(x: Iterable, low: Iterable, high: Iterable, name: str, colour: str, **options: Any) -> dict[str, Any]:
    xs = list(x)
    outline = {"x": xs + xs[::-1], "y": [*high, *list(low)[::-1]], "mode": "lines", "line": {"width": 0}}
    fill = {"fill": "toself", "fillcolor": translucent(colour, 0.18), "hoverinfo": "skip", "name": name}
    return outline | fill | options


def rule(x: float, text: str, colour: str, *, position: str = "top") -> dict[str, Any]:
    """A labelled vertical line, for `shapes`."""
    place = {"textposition": "end" if position == "top" else "start", "xanchor": "left", "yanchor": position}
    label = {"text": text, "textangle": 0, "font": {"color": colour, "size": 13}, **place}
    span = {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
    return span | {"line": {"color": colour, "width": 1.5, "dash": "dot"}, "label": label}


def pick(x: float, y: float, colour: str) -> dict[str, Any]:
    """A ring around the point that was chosen."""
    marker = {"size": 14, "color": translucent(colour, 0.25), "line": {"color": colour, "width": 2.5}}
    return {"x": [x], "y": [float(y)], "mode": "markers", "marker": marker, "showlegend": False, "hoverinfo": "skip"}
