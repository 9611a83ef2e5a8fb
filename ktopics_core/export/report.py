"""One HTML file that opens offline."""

from html import escape

from ktopics_core.analysis import Analysis
from ktopics_core.export.tables import finished


def report(analysis: Analysis) -> str:
    verdicts = "".join(f"<p>{escape(run.summary()['verdict'])}</p>" for run in finished(analysis).values())
    return f'<!doctype html><meta charset="utf-8"><h1>{escape(analysis.corpus.name)}</h1>{verdicts}'
