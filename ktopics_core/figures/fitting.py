"""A fit's convergence."""

from typing import Any

import plotly.graph_objects as go

from ktopics_core.figures.theme import BLUE, axis, figure, line
from ktopics_core.lda.model import Sweep
from ktopics_core.run import Run


def convergence(run: Run[Any]) -> go.Figure:
    sweeps = run.of(Sweep)
    curve = line([sweep.number for sweep in sweeps], [sweep.perplexity for sweep in sweeps], "Perplexity", BLUE)
    return figure([curve], xaxis=axis("Sweep"), yaxis=axis("Training perplexity (lower is better)"))
