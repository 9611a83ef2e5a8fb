"""Topic cards and marked documents as HTML, for the dashboard and the report. All users' text is escaped here."""

from html import escape
from pathlib import Path

import numpy as np
import pandas as pd

from ktopics_core.explore import Topics
from ktopics_core.figures.topics import colour

STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def _sparkline(rows: pd.DataFrame) -> str:
    if len(rows) < 2:
        return ""
    days = rows["period"].to_numpy() - rows["period"].min().to_numpy()
    corners = np.column_stack([days / days.max(), 1 - rows["share"] / rows["share"].max()])
    outline = ",".join(f"{x:.1%} {y:.1%}" for x, y in [(0, 1), *corners, (1, 1)])
    return f'<div class="kt-spark" style="clip-path:polygon({outline})"></div>'


def cards(topics: Topics) -> str:
    """A card per topic, with its course over time if the corpus has dates."""
    courses = dict(iter(topics.over_time().groupby("topic"))) if topics.has_dates else {}
    pieces = []
    for row, words in zip(topics.overview().itertuples(), topics.top_words(), strict=True):
        flag = f'<span class="kt-flag">{row.flag}</span>' if row.flag else ""
        pieces.append(
            f'<div class="kt-topic" data-topic="{row.topic}" style="--topic:{colour(row.topic)}">'
            f'<div class="kt-head"><span class="kt-number">{row.topic}</span><b dir="auto">{escape(row.name)}</b>'
            f'<span class="kt-share">{row.share:.1%}</span></div>'
            f'<div class="kt-meter"><div style="width:{row.share / topics.shares.max():.1%}"></div></div>'
            f'<div class="kt-words">{" ".join(f"<bdi>{escape(word)}</bdi>" for word in words)}</div>'
            f"{_sparkline(courses[row.topic]) if courses else ''}"
            f'<div class="kt-foot">coherence {row.coherence:.2f}{flag}</div></div>'
        )
    return f'<div class="kt-topics">{"".join(pieces)}</div>'


def document(topics: Topics, position: int, topic: int | None = None, length: int = 420) -> str:
    """An excerpt that marks one topic's words, or with no topic, every word in its own topic's colour."""
    marked = "".join(
        f'<mark style="--topic:{colour(owner)}" title="{escape(topics.label(owner))}">{escape(text)}</mark>'
        if owner
        else escape(text)
        for text, owner in topics.excerpt(position, topic, length)
    )
    row, text_columns = topics.corpus.rows[position], list(topics.corpus.applied.text_columns or ())
    own_row = topics.corpus.source.table.iloc[row - 1 : row].drop(columns=text_columns).astype("str").fillna("")
    cells = [(name, value) for name, column in own_row.items() for value in column if value]
    about = "".join(
        f" · {escape(str(name)[:40])}: {escape(value[:80])}{'…' * (len(value) > 80)}"
        for name, value in cells[: 3 if topic else 12]
    )
    share = f'<span class="kt-share">{topics.model.theta[position, topic - 1]:.0%}</span>' if topic else ""
    return (
        f'<div class="kt-document{"" if topic else " kt-whole"}">'
        f'<div class="kt-head"><span class="kt-about"><b>Row {row}</b>{about}</span>{share}'
        f'</div><div class="kt-text" dir="auto">{marked}</div></div>'
    )


def typical_documents(topics: Topics, topic: int, n: int) -> str:
    excerpts = (document(topics, position, topic) for position in topics.typical_documents(topic, n).index)
    return f'<div class="kt-documents">{"".join(excerpts)}</div>'
