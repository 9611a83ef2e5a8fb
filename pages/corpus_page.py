"""What was read, what was left out and why."""

import html

import streamlit as st

from ktopics_core.corpus import Corpus
from ktopics_core.figures.corpus import document_lengths
from ktopics_core.lda.engines import fit_bytes
from pages.shared import cleaning_controls, loading, session
from pages.shared.chart import chart
from pages.shared.text import heading, say

PASSAGE_WORDS = 200
SHOWN_CHARACTERS = 4000
PANEL_HEIGHT = 352


def summary(corpus: Corpus) -> str:
    rows, files = corpus.left_out["row"].count(), corpus.left_out["row"].isna().sum()
    unit = "document" if corpus.passages is None else "passage"
    lost = [counted(n, what) for n, what in ((rows, "row" if unit == "document" else unit), (files, "file")) if n]
    return f"{corpus.name}: {counted(len(corpus.rows), unit)} from {counted(corpus.rows_read, 'row')}. " + (
        f"Left out: {' and '.join(lost)}, listed below." if lost else "Nothing was left out."
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def statistics(corpus: Corpus) -> None:
    megabytes = fit_bytes(corpus.counts, 100) / 2**20
    figures = {
        "Documents": (f"{len(corpus.rows):,}", None),
        "Vocabulary": (f"{len(corpus.vocabulary):,}", "Distinct words after cleaning."),
        "Words counted": (f"{corpus.counts.sum():,}", None),
        "Repeats": (f"{corpus.repeats:,}", "Copies of an earlier document. Held-out splits keep copies together."),
        "Memory per fit": (f"{max(megabytes, 1):,.0f} MB", "An estimate, for 100 topics."),
    }
    for place, (label, (value, explanation)) in zip(st.columns(len(figures)), figures.items(), strict=True):
        place.metric(label, value, help=explanation)


@st.fragment
def preview(corpus: Corpus) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Before and after cleaning" if corpus.text_column else "One document", anchor=False)
        key = session.current().key(f"preview-{len(corpus.rows)}")
        document = st.number_input("Document", 1, len(corpus.rows), key=key, width=160) - 1
    whole = corpus.text(document)
    text, marked, end = whole[:SHOWN_CHARACTERS], "", 0
    spans = corpus.word_spans(text)
    if corpus.text_column:
        for start, stop, _ in spans:
            marked += f'<span style="opacity:.55">{html.escape(text[end:start])}</span>'
            marked, end = marked + html.escape(text[max(start, end) : stop]), stop
        marked += f'<span style="opacity:.55">{html.escape(text[end:])}</span>'
        before, after = (place.container(height=220) for place in st.columns(2))
        before.html(f'<div class="kt-plain" dir="auto">{marked}</div>')
        with after:
            say(" ".join(corpus.vocabulary[word] for _, _, word in spans))
    else:
        with st.container(height=150):
            say(" · ".join(f"{word} {count}" for word, count in corpus.word_counts(document).items()))
    cells = corpus.columns().iloc[document, :8].dropna().astype("str")
    facts = [f"Row {corpus.rows[document]:,}", *(f"{name}: {cell[:60]}" for name, cell in cells.items() if cell)]
    if corpus.text_column and len(whole) > len(text):
        facts.append(f"showing {len(text):,} of {len(whole):,} characters")
    say(" · ".join(facts), "small")


def left_out(corpus: Corpus) -> None:
    st.subheader("Left out", anchor=False)
    table = corpus.left_out.astype({"row": "str"}).fillna("")
    filled = [name for name in table if table[name].ne("").any()]
    height = min(35 * len(table) + 38, 250)
    st.dataframe(
        table[filled].rename(columns=str.title),
        hide_index=True,
        height=height,
        column_config={"Row": {"width": 80, "pinned": True}},
    )


heading("Corpus", "What was read, what was left out, and why?")
loading.show()
with st.container():  # always there, so that what follows keeps its place
    problem = cleaning_controls.apply_changes()
    corpus = session.current().analysis.corpus
    with st.container(horizontal=True, vertical_alignment="center"):
        say(summary(corpus), "answer")
        if st.button("Next: choose K", type="primary", icon=":material/arrow_forward:", icon_position="right"):
            st.switch_page("choose_k.py")
    if corpus.notes:
        say(" ".join(corpus.notes), "note" if corpus.ambiguous_date_columns else "small")
    if corpus.needs_passages:
        with st.container(horizontal=True, vertical_alignment="center"):
            say("These texts are long. Topics come out sharper in passages of a paragraph or two.", "note")
            st.button("Split into passages", on_click=cleaning_controls.change, kwargs={"passage_words": PASSAGE_WORDS})
statistics(corpus)
cleaning_controls.guesses(corpus)
with st.expander("Cleaning", icon=":material/filter_alt:"):
    cleaning_controls.filters(corpus)
with st.container():
    if problem:
        say(problem, "problem")

words, lengths = st.columns(2, gap="medium")
with words:
    st.subheader("Commonest words", anchor=False, help="Tick a word to remove it from the corpus.")
    cleaning_controls.word_list(corpus, PANEL_HEIGHT)
with lengths:
    st.subheader("Document lengths", anchor=False)
    chart(document_lengths(corpus, PANEL_HEIGHT), "lengths", zoom=id(corpus.counts))
preview(corpus)
if len(corpus.left_out):
    left_out(corpus)
