"""Text on pages. Streamlit reads Markdown nearly everywhere, so users' words go through these."""

import html
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

from ktopics_core.errors import InputError
from ktopics_core.figures.theme import topic_colour


def say(text: str, kind: str = "plain") -> None:
    """Literal text. `kind` is answer (a page's result), note, problem, small or plain."""
    role = ' role="alert"' if kind == "problem" else ""
    st.html(f'<div class="kt-{kind}"{role}>{html.escape(text)}</div>')


@contextmanager
def problems_shown() -> Iterator[None]:
    """Show bad input in words, and carry on with the page."""
    try:
        yield
    except InputError as error:
        say(str(error), "problem")


def heading(title: str, question: str) -> None:
    st.title(title, anchor=False)
    st.caption(question)


def topic_card(topic: int, share: float, words: Sequence[str], name: str = "") -> str:
    """HTML for one topic, given by its index from 0."""
    return (
        f'<div class="kt-card" style="border-left-color:{topic_colour(topic)}">'
        f"<b>{html.escape(name or f'Topic {topic + 1}')}</b><span>{share:.1%}</span>"
        f"<p>{html.escape(', '.join(words))}</p></div>"
    )


def topic_cards(shares: Sequence[float], words: Sequence[Sequence[str]], names: Sequence[str] = ()) -> None:
    cards = (
        topic_card(topic, share, words[topic], names[topic] if names else "") for topic, share in enumerate(shares)
    )
    st.html(f'<div class="kt-cards">{"".join(cards)}</div>')


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def chart_title(title: str, explanation: str = "", formula: str = "") -> None:
    """For the project's own words only: these are read as Markdown."""
    st.markdown(f"**{title}**", help=f"{explanation}\n\n$$\n{formula}\n$$" if formula else None)


def steps(**texts: str) -> None:
    """Numbered boxes that explain a method before it has run."""
    columns = st.columns(len(texts), border=True)
    for number, (title, text) in enumerate(texts.items()):
        columns[number].markdown(f"**{number + 1}. {title}**\n\n{text}")
