"""How near each method's K comes to the planted K, or to the number of classes.

python -m benchmarks.accuracy DATA [PART ...]

A classic metric with no interior optimum is scored at its best value, which is what ldatuning's plot suggests.
A method that picks nothing is scored as picking 1.
"""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from benchmarks.common import CLASSIC, FILES, header, row, run_parts
from benchmarks.corpora import Case, labelled_cases, newsgroup_cases, planted_cases
from ktopics_core import Analysis, read
from ktopics_core.choose.grid import thinned
from ktopics_core.choose.metrics import METRICS

REPORT_SEED = 6
CAPS = (40, 60, 100)


def _analysis(counts: csr_array) -> Analysis:
    return Analysis(read(counts, vocabulary=[f"w{word}" for word in range(counts.shape[1])]))


def _score(cases: Iterable[Case], classic_top: int | None) -> None:
    methods = ["Ladder", "PL's break", *(CLASSIC if classic_top else ())]
    header(["Corpus", "K", *methods])
    results = []
    for name, k, counts in cases:
        analysis = _analysis(counts)
        choice = analysis.choose_k()
        picks = [choice.recommended_k or 1, choice.pl.break_at]
        if classic_top:
            comparison = analysis.compare({*thinned(classic_top), k})  # so that an exact hit is possible
            scores = (METRICS[metric].scaled(comparison.curve(metric)) for metric in CLASSIC)
            picks += [max(score, key=score.get) for score in scores]
        row(name, k, *picks)
        results.append([k, *picks])
    known, picks = np.array(results)[:, :1], np.array(results)[:, 1:]
    row("Exact", len(results), *(f"{share:.0%}" for share in (picks == known).mean(axis=0)))
    near = abs(picks - known) <= np.maximum(0.1 * known, 1)
    row("Within 10% or 1", len(results), *(f"{share:.0%}" for share in near.mean(axis=0)))
    row("Geometric mean ratio", len(results), *np.exp(abs(np.log(picks / known)).mean(axis=0)))


def planted(_data: Path) -> None:
    _score(planted_cases(REPORT_SEED), 60)


def planted_three_hardships(_data: Path) -> None:
    _score(planted_cases(REPORT_SEED, hardships=3), None)


def labelled(data: Path) -> None:
    _score(chain(labelled_cases(data), newsgroup_cases(data, REPORT_SEED)), 40)


def caps(data: Path) -> None:
    header(["Corpus", *(f"Cap {cap}" for cap in CAPS), "Largest over smallest"])
    others = {
        "Lee": "lee",
        "Survey answers": data / "gadarian.csv",
        "KOS": data / FILES["KOS"],
        "AP": data / FILES["AP"],
    }
    cases = chain(
        ((name, read(source).counts) for name, source in others.items()),
        ((name, counts) for name, _, counts in labelled_cases(data)),
        ((f"{k} newsgroups", counts) for _, k, counts in newsgroup_cases(data, REPORT_SEED, 4)),
    )
    for name, counts in cases:
        picks = [_analysis(counts).choose_k(max_k=cap).recommended_k or 1 for cap in CAPS]
        row(name, *picks, max(picks) / min(picks))


if __name__ == "__main__":
    run_parts(__doc__, planted, planted_three_hardships, labelled, caps)
