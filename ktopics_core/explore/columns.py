"""Tables with a column per topic."""

import re

import numpy as np
import pandas as pd


def topic_columns(weights: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(weights, columns=[f"topic_{topic + 1}" for topic in range(weights.shape[1])])


def word_table(vocabulary: list[str], phi: np.ndarray) -> pd.DataFrame:
    return pd.concat([pd.DataFrame({"word": vocabulary}), topic_columns(phi.T)], axis=1)


def document_table(own: pd.DataFrame, source: pd.DataFrame, theta: np.ndarray) -> pd.DataFrame:
    """Our columns, the source's, then θ. A source column named like one of ours gains the prefix `source_`."""
    names = list(source.columns)
    for position, name in enumerate(names):
        if name in own or re.fullmatch(r"topic_\d+", name):
            while name in names:
                name = f"source_{name}"
            names[position] = name
    return pd.concat([own, source.set_axis(names, axis=1), topic_columns(theta)], axis=1)
