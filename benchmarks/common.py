"""What every benchmark needs: its arguments, a clock and Markdown tables."""

import argparse
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

CLASSIC = ("Griffiths2004", "CaoJuan2009", "Arun2010", "Deveaud2014")
FILES = {
    "KOS": "kos/docword.kos.txt.gz",
    "NIPS": "nips/docword.nips.txt.gz",
    "Enron": "enron/docword.enron.txt.gz",
    "AP": "ap/ap.dat",
    "NYT": "nyt/nyt.ldac.gz",
    "20 Newsgroups": "20ng.jsonl.gz",
    "Camera reviews": "amazon_camera.csv.gz",
}


def run_parts(description: str | None, *parts: Callable[[Path], None]) -> None:
    """Run the parts that are named on the command line, or all of them."""
    named = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(named)}")
    options = parser.parse_args()
    for name in options.parts or named:
        print(f"\n## {name}\n")
        named[name](options.data)


def timed(work: Callable[..., T], *arguments: Any, **options: Any) -> tuple[T, float]:
    started = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - started


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def header(names: Iterable[str]) -> None:
    row(*(names := list(names)))
    row(*["---"] * len(names))
