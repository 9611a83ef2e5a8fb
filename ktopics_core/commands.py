"""The command lines that repeat an analysis."""

import shlex
from dataclasses import fields
from typing import Any

from ktopics_core.analysis import Analysis
from ktopics_core.explore import Topics

_RENAMED = {"ks": "k", "text_columns": "text_column"}


def flag(field_name: str) -> str:
    return "--" + _RENAMED.get(field_name, field_name).replace("_", "-")


def _options(settings: Any) -> list[str]:
    """An option for the seed, and for each other field that differs from its default."""
    options = []
    for field in fields(settings):
        name, value = flag(field.name), getattr(settings, field.name)
        if value == field.default and field.name not in ("k", "seed"):
            continue
        if isinstance(value, bool):
            options.append(name if value else name.replace("--", "--no-", 1))
        elif field.name == "text_columns":
            options += [f"{name}={column}" for column in value]
        else:
            separator = ":" if field.name.endswith("_range") else ","
            options.append(f"{name}={separator.join(map(str, value)) if isinstance(value, tuple) else value}")
    return options


def commands(analysis: Analysis) -> list[str]:
    """Each step after the first continues the saved analysis, as the dashboard does."""
    lines: list[str] = []
    runs = [
        run for name in ("choose-k", "compare", "tune", "fit") if (run := analysis.runs.get(name)) and run.has_result
    ]
    for run in runs:
        corpus = run.corpus
        continued = bool(lines) and corpus.counts is runs[runs.index(run) - 1].corpus.counts
        source = ["results/analysis.ktopics"] if continued else [*corpus.source.origin, *_options(corpus.cleaning)]
        line = shlex.join(["ktopics", run.command, *source, *_options(run.settings), "--out", "results"])
        if isinstance(run, Topics) and run.start and not continued:
            line += "  # close, not exact: this fit began from earlier topics"
        lines.append(line)
    return lines
