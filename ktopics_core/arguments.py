"""The command line's grammar. Options that are not given stay out of the result, so each default is stated once."""

import argparse
from dataclasses import fields
from importlib.metadata import version
from typing import Any

from ktopics_core.commands import flag
from ktopics_core.corpus import Cleaning
from ktopics_core.lda.model import ENGINES
from ktopics_core.tune.settings import CONTROLS, PRESETS, RULES


def words(text: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in text.split(",") if word.strip())


def low_to_high(text: str) -> tuple[float, float]:
    low, high = map(float, text.split(":"))
    return low, high


def _corpus_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="a file, a folder, a sample's name or a saved .ktopics file")
    group = parser.add_argument_group("reading and cleaning (guessed when not given)")
    group.add_argument("--encoding", help="Such as utf-8 or windows-1252.")
    group.add_argument("--split", choices=("line", "paragraph", "file"), help="What a document is, in plain text.")
    group.add_argument("--sheet", help="The one sheet of a workbook to read.")
    for field in fields(Cleaning):
        kind = str(field.type)
        how: dict[str, Any] = {
            "type": words if "tuple" in kind else int if "int" in kind else float if "float" in kind else str
        }
        if "bool" in kind:
            how = {"action": argparse.BooleanOptionalAction}
        elif field.name == "text_columns":
            how = {"action": "append", "metavar": "NAME"}
        group.add_argument(flag(field.name), dest=field.name, help=field.metadata["help"], **how)


def _worker_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, help="fits at a time (default: one per core)")
    parser.add_argument("--cluster", metavar="ADDRESS", help="run the fits on this Dask scheduler")


def parser() -> argparse.ArgumentParser:
    quiet: dict[str, Any] = {"argument_default": argparse.SUPPRESS, "allow_abbrev": False}
    top = argparse.ArgumentParser("ktopics", description="With no command, opens the dashboard.", **quiet)
    top.add_argument("--version", action="version", version=version("ktopics"))
    top.add_argument("--port", type=int, help="default: the first free one from 8501")
    top.add_argument("--host", help="the address to listen on; 0.0.0.0 serves a class (default: this machine only)")
    top.add_argument("--no-browser", action="store_true")
    _worker_options(top)
    commands = top.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=purpose, description=purpose, **quiet)
        sub.add_argument("--json", action="store_true", help="print one JSON object")
        sub.add_argument(
            "--out", metavar="DIR", required=name == "export", help="write the tables, report and analysis"
        )
        if name != "export":
            _corpus_options(sub)
            _worker_options(sub)
            sub.add_argument("--seed", type=int)
        if name not in ("export", "inspect"):
            sub.add_argument("--alpha", type=float, help="the prior per topic")
            sub.add_argument("--beta", type=float, help="the prior per word")
            sub.add_argument("--engine", choices=ENGINES)
        return sub

    command("inspect", "Show what is read from a corpus.")
    fit = command("fit", "Fit K topics to every document.")
    fit.add_argument("--k", type=int)
    fit.add_argument("--sweeps", type=int, help="default: until converged, or ten passes of gensim")
    choose = command("choose-k", "Recommend a K from one large fit.")
    choose.add_argument("--max-k", type=int, help="the base model's size (default: up to 100, by the corpus's size)")
    choose.add_argument("--repeats", type=int, help="splits and seeds (default: 1 to 10, by the corpus's size)")
    compare = command("compare", "Score one fit per K by the classic metrics.")
    compare.add_argument("--k", dest="ks", required=True, metavar="KS", help="2:100, 2:100:5 or 5,10,25")
    compare.add_argument("--seeds", type=int, help="fits per K")
    tune = command("tune", "Tune alpha and beta with an ant colony.")
    tune.add_argument("--k", type=int)
    tune.add_argument("--preset", choices=PRESETS, type=str.lower, help="the ant colony paper's K, priors and ranges")
    tune.add_argument("--rule", choices=RULES)
    tune.add_argument("--controls", type=words, help=f"searches to run beside it: any of {','.join(CONTROLS)}")
    for name in ("--ants", "--iterations", "--grid"):
        tune.add_argument(name, type=int)
    for name in ("--alpha-range", "--beta-range"):
        tune.add_argument(name, type=low_to_high, metavar="LOW:HIGH")
    command("export", "Write the tables and report of a saved analysis.").add_argument("corpus", metavar="FILE.ktopics")
    return top
