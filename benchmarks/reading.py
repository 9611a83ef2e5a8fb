"""From file to counts: ktopics with default cleaning, against gensim's simple_preprocess with a Dictionary.

python -m benchmarks.reading DATA [--repeats N]

Both sides start from the file and take turns. gensim's side reads it with pandas, is told the text column, and
removes no stop words or rare words. Times are the best CPU time of the repeats, without imports.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
from gensim.corpora import Dictionary
from gensim.utils import simple_preprocess

from ktopics_core.corpus import read

CORPORA = {  # file: text column
    "20ng.jsonl.gz": "text",
    "sotu.csv.gz": "text",
    "bbc.csv.gz": "text",
    "amazon_camera.csv.gz": "text",
}


def read_texts(path: Path, column: str) -> pd.Series:
    table = pd.read_json(path, lines=True) if ".jsonl" in path.suffixes else pd.read_csv(path)
    return table[column].fillna("")


def gensim_counts(path: Path, column: str) -> list[list[tuple[int, int]]]:
    dictionary = Dictionary()
    return [dictionary.doc2bow(simple_preprocess(text), allow_update=True) for text in read_texts(path, column)]


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print("| Corpus | Text, MB | gensim, s | ktopics, s | ktopics, MB/s | Times as fast | New filter, s |")
    print("|---|---|---|---|---|---|---|")
    for name, column in CORPORA.items():
        path = options.data / name
        megabytes = sum(len(text.encode()) for text in read_texts(path, column)) / 1e6
        corpus = read(path)
        refilter = partial(corpus.recleaned, replace(corpus.cleaning, min_documents=10))
        works = (partial(gensim_counts, path, column), partial(read, path), refilter)
        rounds = [[seconds(work) for work in works] for _ in range(options.repeats)]
        theirs, ours, again = map(min, zip(*rounds, strict=True))
        print(
            f"| {name} | {megabytes:.1f} | {theirs:.2f} | {ours:.2f} | {megabytes / ours:.1f} "
            f"| {theirs / ours:.1f} | {again:.2f} |"
        )


if __name__ == "__main__":
    main()
