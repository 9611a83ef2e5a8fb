"""The `ktopics` command."""

import os

# Fits run side by side on threads of their own, which BLAS's threads would only fight with.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import json
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, fields, replace
from pathlib import Path
from statistics import median_low
from typing import Any

from tqdm import tqdm

from ktopics_core import arguments, export, launcher
from ktopics_core.analysis import Analysis
from ktopics_core.choose import Choice, ChooseSettings, CompareSettings, Comparison
from ktopics_core.choose.grid import parse_ks
from ktopics_core.cluster import connect
from ktopics_core.corpus import Cleaning, Corpus, read
from ktopics_core.corpus.reader import READING_OPTIONS
from ktopics_core.errors import InputError
from ktopics_core.explore import Topics
from ktopics_core.jobs import describe
from ktopics_core.lda.model import FitSettings
from ktopics_core.progress import Progress
from ktopics_core.run import Run
from ktopics_core.tune import PRESETS, TuneSettings, Tuning
from ktopics_core.warmup import warm_up
from ktopics_core.workers import Workers

Options = dict[str, Any]


def _given(options: Options, kind: Any) -> Options:
    return {field.name: options[field.name] for field in fields(kind) if field.name in options}


def _open(options: Options) -> Analysis:
    path, cleaning = options["corpus"], _given(options, Cleaning)
    if options["command"] != "export" and not path.lower().endswith(".ktopics"):
        how = {name: options.get(name) for name in READING_OPTIONS}
        return Analysis(read(path, Cleaning(**cleaning), **how))
    analysis = Analysis.open(path)
    if cleaning:
        analysis.corpus = analysis.corpus.recleaned(replace(analysis.corpus.cleaning, **cleaning))
    return analysis


def _new_run(analysis: Analysis, options: Options) -> Run[Any]:
    match options["command"]:
        case "choose-k":
            return Choice(analysis.corpus, ChooseSettings(**_given(options, ChooseSettings)))
        case "compare":
            given: Options = _given(options, CompareSettings) | {"ks": parse_ks(options["ks"])}
            return Comparison(analysis.corpus, CompareSettings(**given))
        case "tune":
            preset = asdict(PRESETS[options["preset"]]) if "preset" in options else {}
            return Tuning(analysis.corpus, TuneSettings(**analysis.chosen(**preset | _given(options, TuneSettings))))
    return analysis.new_topics(FitSettings(**analysis.chosen(**_given(options, FitSettings))))


def _follow(analysis: Analysis, run: Run[Any], workers: Workers) -> None:
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left"
    interval = 0.1 if sys.stderr.isatty() else 2
    with (
        tqdm(total=1000, desc=run.title, bar_format=layout, leave=False, mininterval=interval, smoothing=0) as bar,
        closing(analysis.follow(run, workers)) as records,
    ):
        for record in records:
            if isinstance(record, Progress):
                bar.update(max(min(int(record.done * 1000), 1000) - bar.n, 0))
    analysis.adopt(run)


def _topics_to_write(analysis: Analysis, run: Run[Any]) -> Topics | None:
    """`--out` always holds topics: those at the K and priors that the command arrived at."""
    k = analysis.k
    if isinstance(run, Comparison) and not k:
        k = median_low([pick for pick in run.picks().values() if pick] or run.ks)
    if isinstance(run, Topics) or not k or (isinstance(run, Comparison) and analysis.latest(Topics)):
        return None
    return analysis.new_topics(FitSettings(**analysis.chosen(k=k), engine=run.settings.engine, seed=run.settings.seed))


def _inspection(corpus: Corpus) -> Options:
    return {
        "rows": corpus.rows_read,
        "documents": corpus.counts.shape[0],
        "vocabulary": len(corpus.vocabulary),
        "tokens": int(corpus.counts.sum()),
        "text_column": corpus.text_column,
        "language": corpus.language,
        "date_column": corpus.date_column,
        "category_column": corpus.category_column,
        "repeated_documents": corpus.repeats,
        "left_out": corpus.left_out["reason"].value_counts().to_dict(),
        "notes": corpus.notes,
        "top_words": corpus.top_words(100),
    }


def _in_words(result: Options, run: Run[Any] | None) -> str:
    if run is None:
        shown = {name: ", ".join(value[:20]) if isinstance(value, list) else value for name, value in result.items()}
        return "\n".join(f"{name.replace('_', ' ')}: {value}" for name, value in shown.items() if value)
    topics = result.get("topics", [])
    if isinstance(run, Choice) and run.recommended_k:
        topics = [[words] for words in run.topics(run.recommended_k)["words"]]
    lines = [f"{number:>3}  {', '.join(words)}" for number, words in enumerate(topics, 1)]
    if isinstance(run, Comparison):
        lines = [run.table().to_string(index=False)]
    return "\n".join([*lines, result["verdict"], f"({result['seconds']:.1f} s)"])


def _execute(options: Options) -> str:
    analysis, run = _open(options), None
    if analysis.corpus.needs_passages:
        print("ktopics: these documents are few and long; --passage-words 200 would split them.", file=sys.stderr)
    if "out" in options:
        Path(options["out"]).mkdir(parents=True, exist_ok=True)  # fail before the work, not after it
    if options["command"] in ("inspect", "export"):
        result = _inspection(analysis.corpus) if options["command"] == "inspect" else {}
    else:
        run = _new_run(analysis, options)
        with closing(connect(options.get("cluster"), options.get("workers"))) as workers:
            warm_up()
            _follow(analysis, run, workers)
            result = run.summary() | {"seconds": run.seconds}
            if "out" in options and (topics := _topics_to_write(analysis, run)):
                _follow(analysis, topics, workers)
    if "out" in options:
        result["files"] = [str(path) for path in export.write_all(analysis, options["out"])]
    return json.dumps(result, allow_nan=False) if options.get("json") else _in_words(result, run)


def main(argv: Sequence[str] | None = None) -> int:
    options = vars(arguments.parser().parse_args(argv))
    try:
        if options.get("command"):
            encoding = sys.stdout.encoding or "utf-8"
            print(_execute(options).encode(encoding, "backslashreplace").decode(encoding))
        else:
            host, browser = options.get("host", launcher.LOOPBACK), not options.get("no_browser")
            launcher.launch(host, options.get("port"), browser, options.get("cluster"), options.get("workers"))
    except (InputError, OSError, MemoryError) as error:
        print(f"ktopics: {error if isinstance(error, OSError) else describe(error)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
