"""Plotly charts that update in place. `st.plotly_chart` flickers and loses zoom when its data changes."""

from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


@st.cache_resource(show_spinner=False)
def _component() -> Any:
    return st.components.v2.component(
        "ktopics_chart", html='<div class="kt-chart"></div>', js=_SCRIPT, isolate_styles=False
    )


def chart(figure: go.Figure, name: str, *, clickable: bool = False, zoom: object = "") -> dict[str, Any] | None:
    """Draw a figure. Zoom is kept until `zoom` changes. Returns a point's x, y and customdata, once, when clicked."""
    data = {"figure": figure.to_json(), "height": figure.layout.height, "name": name}
    data |= {"clickable": clickable, "zoom": f"{name} {zoom}"}
    return _component()(data=data, key=f"chart-{name}", on_clicked_change=lambda: None).clicked
