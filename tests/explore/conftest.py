import numpy as np
import pandas as pd
import pytest

from ktopics_core.analysis import Analysis
from ktopics_core.corpus import read
from ktopics_core.explore import Topics
from ktopics_core.lda.model import FitSettings
from ktopics_core.lda.sketch import Sketch
from ktopics_core.progress import finish

THEMES = {
    "fruit": "apple banana cherry grape lemon mango peach plum",
    "sea": "anchor boat captain harbour island sail storm wave",
    "music": "cello chord drum flute guitar melody piano violin",
}


@pytest.fixture
def table():
    """90 documents of one theme each: 40 on fruit, 30 on the sea and 20 on music, in that order of years."""
    random = np.random.default_rng(0)
    themes = ["fruit"] * 40 + ["sea"] * 30 + ["music"] * 20
    return pd.DataFrame(
        {
            "text": [" ".join(random.choice(THEMES[theme].split(), 20)) for theme in themes],
            "date": [f"{2001 + list(THEMES).index(theme)}-06-15" for theme in themes],
            "label": themes,
        }
    )


@pytest.fixture
def fit_themes():
    """Fits a table from a start at the true themes, so that no test depends on a lucky seed."""

    def fit(table):
        corpus = read(table)
        start = Sketch.of(corpus.count_new(THEMES.values()).toarray())
        return finish(Topics(corpus, FitSettings(3), start=start).follow())

    return fit


@pytest.fixture
def topics(table, fit_themes):
    return fit_themes(table)


@pytest.fixture
def analysis(topics):
    return Analysis(topics.corpus, {"fit": topics})
