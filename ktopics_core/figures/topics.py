"""Charts of fitted topics. Every mark that stands for a topic carries its number as `customdata`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ktopics_core.explore import Topics
from ktopics_core.figures import theme
from ktopics_core.figures.theme import BLUE, FAINT, GREY, axis, literal, translucent

SHARE = "Share of the average document"
MOST_CATEGORIES = 60
MOST_STACKED = 24
MAP_HEIGHT = 520
MAP_WIDTH = 470  # about what a laptop gives it; this decides how many words a circle holds


def colour(topic: int) -> str:
    return theme.topic_colour(topic - 1)


def _short(text: str, length: int = 36) -> str:
    return literal(text if len(text) <= length else text[: length - 1] + "…")


def _labelled(labels: Sequence[str], **options: Any) -> dict[str, Any]:
    """An axis with a label at 0, 1, 2 …, so that labels that are equal or look like numbers stay apart."""
    return {"tickvals": list(range(len(labels))), "ticktext": [_short(label) for label in labels]} | options


def _rows(labels: Sequence[str]) -> dict[str, Any]:
    return _labelled(
        labels, range=[len(labels) - 0.5, -0.5], showgrid=False, ticks="", fixedrange=True, ticklabelstandoff=6
    )


def _bars(values: pd.Series, colours: str | list[str], **options: Any) -> dict[str, Any]:
    bars = {"type": "bar", "orientation": "h", "x": values.tolist(), "y": list(range(len(values)))}
    return bars | {"marker": {"color": colours, "line": {"width": 0}}} | options


def _topic_bars(topics: Topics, table: pd.DataFrame, column: str, form: str, **options: Any) -> dict[str, Any]:
    numbers = table["topic"].tolist()
    hover = {"hovertext": [literal(topics.label(topic)) for topic in numbers], "customdata": numbers}
    text = {"texttemplate": f"%{{x:{form}}}", "textposition": "outside", "cliponaxis": False}
    template = f"%{{hovertext}}<br>%{{x:{form}}}<extra></extra>"
    return _bars(table[column], list(map(colour, numbers)), hovertemplate=template, **hover, **text, **options)


def shares(topics: Topics) -> go.Figure:
    """Each topic's share beside its coherence."""
    table = topics.overview()
    return theme.figure(
        [_topic_bars(topics, table, "share", ".1%"), _topic_bars(topics, table, "coherence", ".2f", xaxis="x2")],
        90 + 26 * len(table),
        xaxis=axis(SHARE, domain=[0, 0.56], tickformat="~%", showgrid=True),
        xaxis2=axis("Coherence, NPMI (higher is better)", domain=[0.64, 1], anchor="y", showgrid=True),
        yaxis=_rows([topics.label(topic) for topic in topics.numbers]),
        showlegend=False,
        bargap=0.3,
        margin={"t": 8, "r": 36},
    )


def mixture(topics: Topics, table: pd.DataFrame, title: str) -> go.Figure:
    """The largest few rows of a table from `Topics.mixture`."""
    table = table[table["share"] >= min(0.01, table["share"].max())].head(6)
    return theme.figure(
        [_topic_bars(topics, table, "share", ".0%")],
        64 + 28 * len(table),
        xaxis=axis(title, tickformat="~%", range=[0, 1.08], fixedrange=True),
        yaxis=_rows([topics.label(topic) for topic in table["topic"]]),
        bargap=0.3,
        margin={"t": 4},
    )


def topic_map(topics: Topics, selected: int | None = None) -> go.Figure:
    table = topics.map()
    x, y, radius = (table[column].to_numpy() for column in ("x", "y", "radius"))
    x_range, y_range = ([(at - radius).min() - 0.03, (at + radius).max() + 0.03] for at in (x, y))
    pixels = 2 * radius * MAP_WIDTH / max(np.ptp(x_range), np.ptp(y_range))
    circles = [
        {"type": "circle", "x0": at_x - r, "x1": at_x + r, "y0": at_y - r, "y1": at_y + r, "layer": "below"}
        | {"fillcolor": translucent(colour(topic), 0.72 if topic == selected else 0.2 if selected else 0.35)}
        | {"line": {"color": colour(topic), "width": 3 if topic == selected else 1.2}}
        for topic, at_x, at_y, r in zip(topics.numbers, x.tolist(), y.tolist(), radius.tolist(), strict=True)
    ]

    def caption(topic: int, width: float) -> str:
        lines = topics.name(topic).replace(",", "").split()[: int(np.clip((width - 28) // 19, 0, 3))]
        return "<br>".join([f"<b>{topic}</b>", *(_short(line, int(width / 6.5)) for line in lines)])

    targets = {
        "x": x.tolist(),
        "y": y.tolist(),
        "mode": "markers+text",
        "marker": {"size": pixels.tolist(), "opacity": 0, "color": list(map(colour, topics.numbers))},
        "text": list(map(caption, topics.numbers, pixels)),
        "textfont": {"size": 12},
        "customdata": list(topics.numbers),
        "hovertext": [
            f"<b>{literal(topics.label(row.topic))}</b> · {row.share:.1%}<br>{_short(row.words, 70)}"
            for row in table.itertuples()
        ],
        "hoverinfo": "text",
    }
    hidden = {"visible": False}
    axes = {"xaxis": hidden | {"range": x_range}, "yaxis": hidden | {"range": y_range, "scaleanchor": "x"}}
    return theme.figure([targets], MAP_HEIGHT, shapes=circles, margin=dict.fromkeys("lrtb", 0), **axes)


def word_bars(table: pd.DataFrame) -> go.Figure:
    """A table from `Topics.words`."""
    hover = {"hovertext": list(map(literal, table["word"])), "hovertemplate": "%{hovertext}: %{x:,.0f}"}
    return theme.figure(
        [
            _bars(table["in_corpus"], FAINT, name="In the whole corpus", **hover),
            _bars(table["in_topic"], colour(table["topic"].iloc[0]), name="In this topic", **hover),
        ],
        100 + 21 * len(table),
        xaxis=axis("Uses of the word", showgrid=True),
        yaxis=_rows(table["word"].tolist()),
        barmode="overlay",
        bargap=0.25,
    )


def _time_axis(table: pd.DataFrame) -> dict[str, Any]:
    return axis(f"Date, grouped by {table.attrs['period']}", type="date")


def _times(rows: pd.DataFrame) -> list[str]:
    return rows["period"].astype("str").tolist()


def stream(topics: Topics, table: pd.DataFrame) -> go.Figure:
    """A table from `Topics.over_time`, with every topic stacked."""
    layers = [
        (topics.label(topic), colour(topic), table[table["topic"] == topic]) for topic in topics.numbers[:MOST_STACKED]
    ]
    if not (rest := table[table["topic"] > MOST_STACKED]).empty:
        layers.append(("Smaller topics", GREY, rest.groupby("period", as_index=False)["share"].sum()))
    traces = [
        {"x": _times(rows), "y": rows["share"].tolist(), "name": _short(label), "stackgroup": "all", "mode": "lines"}
        | {"fillcolor": translucent(shade, 0.78), "line": {"color": shade, "width": 0.8}}
        | {"hovertemplate": "%{x}: %{y:.1%}"}
        for label, shade, rows in layers
    ]
    legend = {"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top", "traceorder": "reversed"}
    y_axis = axis(SHARE, tickformat="~%", range=[0, 1])
    return theme.figure(traces, max(380, 70 + 19 * len(layers)), xaxis=_time_axis(table), yaxis=y_axis, legend=legend)


def _estimates(topics: Topics, topic: int, rows: pd.DataFrame) -> dict[str, Any]:
    notes = [
        f"{row.share:.1%} ({'no interval' if np.isnan(row.low) else f'{row.low:.1%} to {row.high:.1%}'})"
        f"<br>Documents: {row.documents:,}"
        for row in rows.itertuples()
    ]
    hover = {"hovertext": notes, "hovertemplate": "%{x}<br>%{hovertext}", "customdata": [topic] * len(rows)}
    return {"y": rows["share"].tolist(), "name": _short(topics.label(topic))} | hover


def over_time(topics: Topics, table: pd.DataFrame, chosen: Sequence[int]) -> go.Figure:
    """Some topics of a table from `Topics.over_time`, with their intervals."""
    traces = []
    for topic in chosen:
        rows, group = table[table["topic"] == topic], {"legendgroup": str(topic)}
        for _, known in rows.dropna().groupby(rows["low"].isna().cumsum()):  # no band across a lone document
            traces.append(
                theme.band(_times(known), known["low"], known["high"], "", colour(topic), showlegend=False, **group)
            )
        style = {"mode": "lines+markers", "line": {"color": colour(topic), "width": 2.5}, "marker": {"size": 5}}
        traces.append({"x": _times(rows)} | _estimates(topics, topic, rows) | style | group)
    y_axis = axis(SHARE, tickformat="~%", rangemode="tozero")
    return theme.figure(traces, 360, xaxis=_time_axis(table), yaxis=y_axis, showlegend=True)


def _largest_categories(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str], dict[str, Any]]:
    sizes = table.groupby("category", sort=False)["documents"].first()
    table = table[table["category"].isin(sizes.nlargest(MOST_CATEGORIES).index)]
    labels = table["category"].unique().tolist()
    title = f"The {len(labels)} largest of {len(sizes):,} categories" if len(labels) < len(sizes) else ""
    return table, labels, axis(title) | _labelled(labels, range=[-0.5, len(labels) - 0.5], ticklabeloverflow="allow")


def heat_map(topics: Topics, table: pd.DataFrame) -> go.Figure:
    """Every topic of a table from `Topics.by_category`."""
    table, categories, x_axis = _largest_categories(table)
    grid = table["share"].to_numpy().reshape(len(categories), -1).T
    labels = [topics.label(topic) for topic in topics.numbers]
    cells = {
        "type": "heatmap",
        "z": grid.tolist(),
        "zmin": 0,
        "colorscale": [[0, translucent(BLUE, 0.04)], [1, translucent(BLUE, 0.9)]],
        "colorbar": {"title": {"text": SHARE, "side": "right"}, "tickformat": "~%", "thickness": 10, "outlinewidth": 0},
        "hovertext": [[literal(f"{label} in {category}") for category in categories] for label in labels],
        "hovertemplate": "%{hovertext}: %{z:.1%}<extra></extra>",
        "xgap": 2,
        "ygap": 2,
    }
    rows, columns = np.nonzero((grid >= min(0.05, 1 / len(grid))) & (len(categories) <= 25))
    numbers = {"x": columns.tolist(), "y": rows.tolist(), "text": [f"{share:.0%}" for share in grid[rows, columns]]}
    numbers |= {"mode": "text", "hoverinfo": "skip", "textfont": {"size": 11}}
    height = max(280, 150 + 25 * len(labels))
    return theme.figure([cells, numbers], height, xaxis=x_axis | {"showline": False, "ticks": ""}, yaxis=_rows(labels))


def by_category(topics: Topics, table: pd.DataFrame, chosen: Sequence[int]) -> go.Figure:
    """Some topics of a table from `Topics.by_category`, with their intervals."""
    table, categories, x_axis = _largest_categories(table)
    traces = []
    for place, topic in enumerate(chosen):
        rows = table[table["topic"] == topic]
        above, below = (
            (sign * (rows[end] - rows["share"])).fillna(0).tolist() for end, sign in (("high", 1), ("low", -1))
        )
        interval = {"array": above, "arrayminus": below, "symmetric": False, "width": 0, "thickness": 2}
        traces.append(
            _estimates(topics, topic, rows)
            | {"x": (np.arange(len(rows)) + 0.6 * ((place + 0.5) / len(chosen) - 0.5)).tolist(), "mode": "markers"}
            | {"marker": {"color": colour(topic), "size": 9}, "error_y": interval | {"color": colour(topic)}}
            | {"text": list(map(literal, categories)), "hovertemplate": "%{text}<br>%{hovertext}"}
        )
    return theme.figure(
        traces, 400, xaxis=x_axis, yaxis=axis(SHARE, tickformat="~%", rangemode="tozero"), showlegend=True
    )


def overview(topics: Topics) -> list[tuple[str, go.Figure]]:
    """The charts for a report, with their captions."""
    largest = topics.numbers[:3]
    charts = [
        ("Each topic's share, with every document counting equally, and its coherence.", shares(topics)),
        ("Topics with similar words lie close together. A circle's area is its share.", topic_map(topics)),
    ]
    if topics.has_dates:
        charts += [
            ("All topics over time.", stream(topics, table := topics.over_time())),
            ("The largest topics over time, with 95% intervals.", over_time(topics, table, largest)),
        ]
    if topics.has_categories:
        charts += [
            (f"All topics by {topics.corpus.category_column}.", heat_map(topics, table := topics.by_category())),
            ("The largest topics by category, with 95% intervals.", by_category(topics, table, largest)),
        ]
    return charts
