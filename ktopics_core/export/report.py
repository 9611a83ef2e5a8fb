"""One HTML file that opens offline. Everything that a user wrote is escaped on its way in."""

import platform
from collections.abc import Iterator
from dataclasses import asdict
from html import escape
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from string import Template
from typing import Any

from plotly.offline import get_plotlyjs

from ktopics_core.analysis import Analysis
from ktopics_core.commands import commands
from ktopics_core.explore import Topics
from ktopics_core.export import methods
from ktopics_core.export.tables import finished
from ktopics_core.figures import topic_html

SECTIONS = {  # command: heading, figure module
    "fit": ("Topics", "topics"),
    "choose-k": ("Number of topics", "choice"),
    "compare": ("Metrics compared", "metrics"),
    "tune": ("Priors", "ants"),
}
LIBRARIES = ("ktopics", "numpy", "scipy", "numba", "pandas", "gensim", "icu4py", "stopwordsiso", "simplemma")


def _versions() -> Iterator[tuple[str, str]]:
    yield "Python", platform.python_version()
    for library in LIBRARIES:
        try:
            yield library, version(library)
        except PackageNotFoundError:
            yield library, "from source"


def _facts(title: str, values: dict[str, Any]) -> str:
    rows = ""
    for name, value in values.items():
        if value not in (None, ()):
            text = ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
            rows += f"<dt>{name}</dt><dd>{escape(text)}</dd>"
    return f"<div><h3>{title}</h3><dl>{rows}</dl></div>"


def _examples(topics: Topics) -> str:
    examples = "".join(
        f"<h3>{escape(topics.label(topic))}</h3>{topic_html.typical_documents(topics, topic, 2)}"
        for topic in topics.numbers
    )
    return f"<details><summary>The most typical documents of each topic</summary>{examples}</details>"


def _section(run: Any, analysis: Analysis) -> str:
    heading, module = SECTIONS[run.command]
    parts = [f"<h2>{heading}</h2>", f'<p class="answer">{escape(run.summary()["verdict"])}</p>']
    if run.corpus.counts is not analysis.corpus.counts:
        parts.append('<p class="note">This result is from before the cleaning last changed.</p>')
    if isinstance(run, Topics):
        parts += [topic_html.cards(run), _examples(run)]
    parts += [
        f'<figure><div class="kt-chart" data-figure="{escape(figure.to_json())}"></div>'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
        for caption, figure in import_module(f"ktopics_core.figures.{module}").overview(run)
    ]
    return f"<section>{''.join(parts)}</section>"


def report(analysis: Analysis) -> str:
    runs = [run for command in SECTIONS if (run := finished(analysis).get(command))]
    documents, words = analysis.corpus.counts.shape
    facts = [
        _facts("Cleaning", asdict(analysis.corpus.applied)),
        *(_facts(SECTIONS[run.command][0], asdict(run.settings)) for run in runs),
        _facts("Versions", dict(_versions())),
    ]
    return Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8")).substitute(
        name=escape(analysis.corpus.name),
        size=f"{documents:,} documents · {words:,} distinct words · {analysis.corpus.counts.sum():,} tokens",
        sections="".join(_section(run, analysis) for run in runs),
        methods=escape(methods.paragraph(analysis)),
        commands=escape("\n".join(commands(analysis))),
        facts="".join(facts),
        topic_style=topic_html.STYLE,
        plotly=get_plotlyjs(),
    )
