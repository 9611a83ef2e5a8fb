"""Which tables an analysis holds."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from ktopics_core.analysis import Analysis
from ktopics_core.explore import Topics
from ktopics_core.explore.columns import word_table

Maker = Callable[[], pd.DataFrame]

TOP_WORDS = 100
RUN_TABLES = {"choose-k": "choose_k_curves", "compare": "metric_curves", "tune": "ant_history"}
CSV_ONLY = ("topic_words", "base_topic_words")  # millions of tiny numbers, for programs and not for reading
CONTENTS = {
    "topics": "Each topic's name, share, coherence and top words. A share is the mean of its doc_topics column.",
    "top_words": f"Each topic's {TOP_WORDS} commonest words. topic_words.csv has every word.",
    "topic_words": "Every word's probability in every topic.",
    "doc_topics": "Each document's topic shares, beside its row and the source's other columns.",
    "topics_over_time": "Mean topic shares in each period, with 95% intervals.",
    "topics_by_category": "Mean topic shares in each category, with 95% intervals.",
    "choose_k_curves": "The curves that K was chosen from.",
    "base_topic_words": "Every word's probability in the base model that PL was computed from.",
    "metric_curves": "Each metric at each K.",
    "ant_history": "Each ant's priors and perplexity.",
}


def finished(analysis: Analysis) -> dict[str, Any]:
    """The runs that have a result, in the order of the work."""
    runs = analysis.runs
    return {command: runs[command] for command in (*RUN_TABLES, "fit") if command in runs and runs[command].has_result}


def fitted_topics(analysis: Analysis) -> Topics | None:
    return finished(analysis).get("fit")


def tables(analysis: Analysis) -> dict[str, Maker]:
    runs, makers = finished(analysis), dict[str, Maker]()
    if topics := fitted_topics(analysis):
        makers = {
            "topics": topics.overview,
            "top_words": lambda: pd.concat([topics.words(topic, TOP_WORDS) for topic in topics.numbers]),
            "topic_words": partial(word_table, topics.corpus.vocabulary, topics.model.phi),
            "doc_topics": topics.document_topics,
        }
        if topics.has_dates:
            makers["topics_over_time"] = topics.over_time
        if topics.has_categories:
            makers["topics_by_category"] = topics.by_category
    makers |= {name: runs[command].table for command, name in RUN_TABLES.items() if command in runs}
    if (choice := runs.get("choose-k")) and choice.base is not None:
        makers["base_topic_words"] = lambda: word_table(choice.corpus.vocabulary, choice.base.phi)
    return makers


def notes(analysis: Analysis) -> list[tuple[str, str]]:
    """What a workbook says of itself."""
    verdicts = [(command, run.summary()["verdict"]) for command, run in finished(analysis).items()]
    sheets = [(name, CONTENTS[name]) for name in tables(analysis) if name not in CSV_ONLY]
    return [("corpus", analysis.corpus.name), *verdicts, *sheets]
