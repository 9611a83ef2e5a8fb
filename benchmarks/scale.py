"""Time and peak memory on large planted corpora, and the time of everything around the fits.

python -m benchmarks.scale DATA [PART ...]
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd

from benchmarks.common import FILES, header, row, run_parts, timed
from ktopics_core import Analysis, read, write_all
from ktopics_core.corpus.planted import Planting, plant

SIZES = {  # documents, words, tokens, and the commands to run
    "Enron's": (40_000, 28_000, 6_400_000, ["choose-k --max-k 100", "fit --k 30"]),
    "The PL paper's": (42_000, 41_000, 12_000_000, ["choose-k --max-k 200"]),
    "3 × Enron's": (120_000, 28_000, 19_200_000, ["fit --k 30"]),
    "10 × Enron's": (400_000, 28_000, 64_000_000, ["fit --k 30", "choose-k --max-k 100"]),
}


def _write_uci(folder: Path, documents: int, words: int, tokens: int) -> int:
    pairs = plant(Planting(30, documents, tokens // documents, words, beta=0.01, background=0.2)).tocoo()
    (folder / "vocab.txt").write_text("".join(f"w{word}\n" for word in range(words)))
    (folder / "docword.txt").write_text(f"{documents}\n{words}\n{pairs.nnz}\n")
    table = pd.DataFrame({"document": pairs.row + 1, "word": pairs.col + 1, "count": pairs.data})
    table.to_csv(folder / "docword.txt", sep=" ", header=False, index=False, mode="a")
    return pairs.nnz


def large_corpora(_data: Path) -> None:
    """Thirty planted topics. Each command runs in a process of its own, reading included. Linux only."""
    header(["Size", "Distinct pairs", "Command", "Seconds of fitting", "Peak GiB", "K"])
    for name, (*size, commands) in SIZES.items():
        with tempfile.TemporaryDirectory() as folder:
            with ProcessPoolExecutor(1) as elsewhere:  # a child's peak would otherwise start from this process's
                pairs = elsewhere.submit(_write_uci, Path(folder), *size).result()
            for command in commands:
                arguments = [
                    Path(sys.executable).with_name("ktopics"),
                    *command.split(),
                    f"{folder}/docword.txt",
                    "--json",
                ]
                process = subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
                result, usage = json.load(process.stdout), os.wait4(process.pid, 0)[2]
                row(
                    name,
                    f"{pairs:,}",
                    f"`{command}`",
                    result["seconds"],
                    usage.ru_maxrss / 2**20,
                    result.get("recommended_k", ""),
                )


def _steps(source: str | Path, folder: Path) -> dict[str, float]:
    corpus, reading = timed(read, source)
    analysis = Analysis(corpus)
    topics = analysis.fit(k=20)
    return {
        "Read and clean": reading,
        "Fit, K = 20": topics.seconds,
        "Overview and map": timed(topics.map)[1],
        "Typical documents": timed(topics.typical_documents, 3)[1],
        "Search": timed(topics.search, "government")[1],
        "Save": timed(analysis.save, folder / "saved.ktopics")[1],
        "Open": timed(Analysis.open, folder / "saved.ktopics")[1],
        "Export everything": timed(write_all, analysis, folder)[1],
    }


def around_the_fits(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        _steps("lee", Path(folder))  # imports and kernels
        sources = {"Lee": "lee", "KOS": data / FILES["KOS"], "20 Newsgroups": data / FILES["20 Newsgroups"]}
        table = pd.DataFrame({name: _steps(source, Path(folder)) for name, source in sources.items()})
    header(["Seconds", *table])
    for step, seconds in table.iterrows():
        row(step, *seconds)


if __name__ == "__main__":
    run_parts(__doc__, large_corpora, around_the_fits)
