"""Charts of a corpus."""

import numpy as np
import plotly.graph_objects as go

from ktopics_core.corpus import Corpus
from ktopics_core.figures.theme import BLUE, ORANGE, axis, figure, rule

MOST_BARS = 40


def document_lengths(corpus: Corpus, height: int = 340) -> go.Figure:
    """A histogram. The longest hundredth shares the last bar, so that one giant does not squash the rest."""
    lengths = corpus.counts.sum(axis=1)
    width = int(np.quantile(lengths, 0.99, method="higher")) // MOST_BARS + 1
    documents = np.bincount(np.minimum((lengths - 1) // width, MOST_BARS))
    first = np.arange(len(documents)) * width + 1
    last = np.append(first[1:] - 1, lengths.max())
    bars = {
        "type": "bar",
        "x": (first + (width - 1) / 2).tolist(),
        "y": documents.tolist(),
        "customdata": [f"{a:,}" if a == b else f"{a:,} to {b:,}" for a, b in zip(first, last, strict=True)],
        "hovertemplate": "%{y:,} with %{customdata} words<extra></extra>",
        "marker": {"color": BLUE},
    }
    median = float(np.median(lengths))
    return figure(
        [bars],
        height,
        xaxis=axis("Words counted in a document"),
        yaxis=axis("Documents", range=[0, documents.max() * 1.12]),
        shapes=[rule(median, f" median {median:,.0f}", ORANGE)],
        bargap=0.08,
    )
