"""Controls for a corpus's cleaning. They always show the corpus in use, so a refused change springs back."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from ktopics_core.corpus import Cleaning, Corpus
from ktopics_core.corpus.languages import LANGUAGES
from ktopics_core.errors import InputError
from pages.shared import session

LISTED_WORDS = 200


def change(**choices: Any) -> None:
    st.session_state.changes = st.session_state.get("changes", {}) | choices


def apply_changes() -> str | None:
    """Clean the corpus as the controls now say. Returns the reason if that is refused."""
    visit, problem = session.current(), None
    if changes := st.session_state.get("changes"):
        with st.sidebar, st.spinner("Cleaning…", show_time=True):  # on the page it would push the word list down
            corpus = visit.analysis.corpus
            try:
                visit.analysis.corpus = corpus.recleaned(replace(corpus.cleaning, **changes))
                visit.changed()
            except InputError as error:
                problem = f"{error}\nThe change was not made."
                st.session_state.word_list_of = None
            st.session_state.changes = {}
        if not problem:
            st.rerun()  # the sidebar was drawn before the change
    return problem


def _control(widget: Callable, label: str, name: str, shown: Any, *, meaning: Any = None, **options: Any) -> None:
    """A widget for the Cleaning field `name`. `meaning` turns what it holds into the field's value."""
    key = session.current().key(f"cleaning-{name}")
    st.session_state[key] = shown

    def changed() -> None:
        change(**{name: meaning(st.session_state[key]) if meaning else st.session_state[key]})

    options.setdefault("help", Cleaning.__dataclass_fields__[name].metadata["help"])
    widget(label, key=key, on_change=changed, **options)


def _column(label: str, name: str, chosen: str | None, candidates: list[str]) -> None:
    options = list(dict.fromkeys(filter(None, [*candidates, chosen])))
    if options:
        how = {"options": ["", *options], "format_func": lambda column: column or "None", "help": None}
        _control(st.selectbox, label, name, chosen or "", **how)


def guesses(corpus: Corpus) -> None:
    others = [name for name in corpus.source.table if name not in (corpus.applied.text_columns or ())]
    with st.container(horizontal=True):
        if columns := corpus.applied.text_columns:
            how = {"options": list(corpus.source.table), "meaning": lambda names: names or None, "select_all": False}
            _control(st.multiselect, "Text", "text_columns", list(columns), **how)
        languages = {
            "options": list(LANGUAGES),
            "format_func": LANGUAGES.get,
            "help": "Sets the stop words and lemmas.",
        }
        _control(st.selectbox, "Language", "language", corpus.language or "none", **languages)
        _column("Category", "category_column", corpus.category_column, corpus.category_columns)
        _column("Date", "date_column", corpus.date_column, [*corpus.date_columns, *others])
        if corpus.ambiguous_date_columns or corpus.cleaning.day_first is not None:
            order = {
                "options": [True, False],
                "format_func": {True: "1 February", False: "2 January"}.get,
                "index": None,
            }
            _control(st.selectbox, "01/02/2024 means", "day_first", corpus.cleaning.day_first, help=None, **order)


def filters(corpus: Corpus) -> None:
    chosen, applied = corpus.cleaning, corpus.applied
    for place, label, name in zip(
        st.columns(2), ("Your stop words", "Always keep"), ("stop_words", "keep_words"), strict=True
    ):
        with place:
            how = {
                "meaning": lambda text: [word.strip() for word in text.replace("\n", ",").split(",") if word.strip()]
            }
            _control(
                st.text_area,
                label,
                name,
                ", ".join(getattr(chosen, name)),
                placeholder="Separate with commas",
                height=68,
                **how,
            )
    with st.container(horizontal=True):
        for label, name, bounds in (
            ("Fewest documents per word", "min_documents", {"min_value": 1}),
            ("Largest share of documents", "max_share", {"min_value": 0.0001, "max_value": 1.0, "step": 0.05}),
            ("Most words", "max_words", {"min_value": 1, "step": 1000}),
            ("Fewest letters", "min_length", {"min_value": 1}),
        ):
            guess = "No limit" if getattr(applied, name) is None else f"{getattr(applied, name):,} (automatic)"
            _control(
                st.number_input, label, name, getattr(chosen, name) or None, value=None, placeholder=guess, **bounds
            )
    if corpus.source.counts is None:
        lemmas, phrases, least, passages = st.columns(4, vertical_alignment="bottom")
        with lemmas:
            _control(st.toggle, "Lemmas", "lemmas", chosen.lemmas)
        with phrases:
            _control(st.toggle, "Phrases", "phrases", chosen.phrases)
        with least:
            count = {"min_value": 1, "disabled": not chosen.phrases}
            _control(st.number_input, "Fewest uses of a phrase", "phrase_min_count", chosen.phrase_min_count, **count)
        with passages:
            _control(st.number_input, "Words per passage", "passage_words", chosen.passage_words, min_value=0, step=50)


def word_list(corpus: Corpus, height: int) -> None:
    """The commonest words. A ticked word stays in its place, so the list does not shift under the pointer."""
    state = st.session_state
    if state.get("word_list_of") != (session.current().id, corpus.cleaning) or state.word_list_key not in state:
        state.word_list = corpus.word_frequencies(LISTED_WORDS).assign(stop=False)
        state.word_list_version = state.get("word_list_version", 0) + 1
        state.word_list_key = f"word-list-{state.word_list_version}"
        state.word_list_of, state.unticked = (session.current().id, corpus.cleaning), corpus.cleaning

    def ticked() -> None:
        rows = [row for row, edit in state[state.word_list_key]["edited_rows"].items() if edit.get("stop")]
        stop_words = (*state.unticked.stop_words, *state.word_list["word"].iloc[rows])
        state.word_list_of = (session.current().id, replace(state.unticked, stop_words=stop_words))
        change(stop_words=stop_words)

    most = int(state.word_list["count"].max())
    st.data_editor(
        state.word_list,
        height=height,
        hide_index=True,
        column_order=("stop", "word", "count", "documents"),
        column_config={
            "stop": st.column_config.CheckboxColumn("Stop", width=64, pinned=True),
            "word": st.column_config.TextColumn("Word"),
            "count": st.column_config.ProgressColumn("Uses", format="localized", max_value=most, width="medium"),
            "documents": st.column_config.NumberColumn("Documents", format="localized"),
        },
        disabled=("word", "count", "documents"),
        key=state.word_list_key,
        on_change=ticked,
    )
