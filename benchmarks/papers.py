"""Reruns the experiments of both papers: the PL paper's picks and times, and the ant colony's comparisons.

python -m benchmarks.papers DATA [PART ...]
"""

from pathlib import Path

import numpy as np

from benchmarks.common import CLASSIC, FILES, header, row, run_parts
from ktopics_core import Analysis, read
from ktopics_core.choose.grid import thinned
from ktopics_core.choose.metrics import METRICS
from ktopics_core.tune import PRESETS


def choosing_k(data: Path) -> None:
    """The paper's Tables 1 and 2 and Figures 3 and 5. A pick in brackets lies on an edge of the range."""
    for name, top in {"NYT": 200, "Camera reviews": 100}.items():
        run = Analysis(read(data / FILES[name])).compare(thinned(top))
        header([name, *(f"2 to {top}" for top in run.range_tops)])
        for metric in CLASSIC:
            score = METRICS[metric].scaled(run.curve(metric))
            best = {top: max((k for k in score if k <= top), key=score.get) for top in run.range_tops}
            row(metric, *(run.pick(metric, top) or f"({k})" for top, k in best.items()))
        row("PL, printed maximum", *(run.pl(top).argmax for top in run.range_tops))
        row("PL, break", *(run.pick("PL", top) for top in run.range_tops))
        times = run.times_by_range()
        row("Classic fits", *times.classic_fits)
        row("Classic four, s", *times.classic_seconds)
        row("PL, s", *times.pl_seconds)
        print()


def ant_colony(data: Path) -> None:
    """The paper's Figures 3 to 5: the best of each ten ants, against the best of each ten untuned reruns."""
    header(["Corpus", "Search", "Mean of the 12 bests", "Best", "Average ant, first → last", "Test gain of the winner"])
    for name in ("KOS", "NIPS", "Enron"):
        if not (data / FILES[name]).exists():
            row(name, "not in the data folder", "", "", "", "")
            continue
        analysis, preset = Analysis(read(data / FILES[name])), vars(PRESETS[name.lower()])
        for rule in ("paper", "ranked"):
            run = analysis.tune(**preset | {"rule": rule, "controls": ("untuned",)})
            gain = f"{run.gain.percent:.2f}% ({run.gain.low:.2f} to {run.gain.high:.2f})"
            for search in ("untuned", rule) if rule == "paper" else (rule,):
                scores = run.table(search).groupby("iteration").perplexity
                first, last = np.array(scores.mean())[[0, -1]]
                bests = f"{scores.min().mean():,.1f}", f"{scores.min().min():,.1f}"
                row(name, search, *bests, f"{first:,.1f} → {last:,.1f}", "" if search == "untuned" else gain)


if __name__ == "__main__":
    run_parts(__doc__, choosing_k, ant_colony)
