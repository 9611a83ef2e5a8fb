"""Every metric's own chart, under its name, pick, explanation and formula."""

from collections.abc import Mapping

import streamlit as st

from ktopics_core.choose import Comparison
from ktopics_core.choose.metrics import METRICS
from ktopics_core.figures import metrics as figures
from pages.shared.chart import chart
from pages.shared.text import chart_title, say


def metric_panels(run: Comparison, marked: int | None, pinned: Mapping[str, Comparison], explain: bool) -> int | None:
    """Returns a K when one is clicked. `explain` spells out what is otherwise in each title's tooltip."""
    clicked = None
    for column, (name, metric) in zip([*st.columns(4), *st.columns(4)], METRICS.items(), strict=True):
        with column.container(gap="xxsmall"):
            chart_title(metric.label, metric.explanation, metric.formula)
            say(figures.outcome(run, name), "small")
            clicked = (
                chart(figures.panel(run, name, marked, pinned), name, clickable=not explain, zoom=run.ks) or clicked
            )
            if explain:
                st.caption(f"{metric.explanation}\n\n${metric.formula}$")
    return round(clicked["x"]) if clicked else None
