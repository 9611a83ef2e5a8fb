"""Controls that several pages share."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from ktopics_core.lda.model import ENGINES
from pages.shared import session


def fields_of(form: str) -> Callable[..., Any]:
    """Makes widgets that keep their values across page switches. A new `form` name brings their defaults back."""

    def field(widget: Callable[..., Any], label: str, *arguments: Any, **options: Any) -> Any:
        key = session.current().key(f"{form}-{label}")
        return widget(label, *arguments, key=key, persist_state="session", **options)

    return field


def fit_options(field: Callable[..., Any], settings: Any, automatic_alpha: str | None = None) -> dict[str, Any]:
    """α, β, engine and seed in one row. With `automatic_alpha`, which says what it then is, α may be left empty."""
    a, b, c, d = st.columns(4)
    prior: dict[str, Any] = {"format": "%g", "step": 0.01}
    about = "The papers' engine is gensim, which is many times slower. One scorer serves both."
    return {
        "alpha": field(a.number_input, "α, per topic", value=settings.alpha, placeholder=automatic_alpha, **prior),
        "beta": field(b.number_input, "β, per word", value=settings.beta, **prior),
        "engine": field(c.selectbox, "Engine", ENGINES, ENGINES.index(settings.engine), help=about),
        "seed": field(d.number_input, "Seed", 0, value=settings.seed),
    }


def use_k_button(k: int) -> None:
    visit = session.current()
    in_use = visit.analysis.k == k
    if st.button(f"K = {k} is in use" if in_use else "Use this K", icon=":material/check:", disabled=in_use):
        visit.analysis.k = k
        visit.changed()
        st.rerun()
