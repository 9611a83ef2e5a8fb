"""ktopics and its peers side by side, on the same corpus, split, priors and scorer. Needs the benchmark extra.

python -m benchmarks.speed DATA [PART ...]
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from benchmarks import peers
from benchmarks.common import FILES, header, row, run_parts, timed
from ktopics_core import Analysis, Workers, read
from ktopics_core.choose.comparison import ScoredK
from ktopics_core.corpus.planted import Planting, plant
from ktopics_core.lda import engines
from ktopics_core.lda.heldout import HeldOut, folds, split
from ktopics_core.lda.model import FitSettings
from ktopics_core.progress import finish
from ktopics_core.tune import PRESETS
from ktopics_core.warmup import warm_up

PEERS = {
    "topica, 40 sweeps": (peers.topica_cvb0, 40),
    "tomotopy, 500 sweeps": (peers.tomotopy_gibbs, 500),
    "gensim, 10 passes": (peers.gensim_online, 10),
}
SWEEPS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 60, 80, 120)
SEEDS = 3


def _seconds_to_reach(targets: list[float], training: csr_array, held: HeldOut, settings: FitSettings) -> list[float]:
    """For each perplexity, the time of the shortest whole fit that is at least as good."""
    reached = [np.inf] * len(targets)
    for sweeps in SWEEPS:
        model, seconds = timed(finish, engines.fit(training, replace(settings, sweeps=sweeps)))
        score = held.perplexity(model)
        reached = [
            seconds if score <= goal and so_far == np.inf else so_far
            for goal, so_far in zip(targets, reached, strict=True)
        ]
        if max(reached) < np.inf:
            break
    return reached


def one_fit(data: Path) -> None:
    """Each cell: the peer's seconds and perplexity, then our median seconds to match it, and the ratio."""
    header(["Corpus", "K", *PEERS])
    for name, ks in {"KOS": (10, 30, 100, 199), "NIPS": (21,), "20 Newsgroups": (13,), "Planted": (50,)}.items():
        counts = read(data / FILES[name]).counts if name in FILES else plant(Planting(50, 4000, 100, 5000))
        training, held = split(counts, folds(counts, 10, 0) == 0, 0)
        for k in ks:
            settings = FitSettings(k, max(2 / k, 0.05), 0.01)
            fits = [peer(training, settings, effort) for peer, effort in PEERS.values()]
            targets = [held.perplexity(model) for model, _ in fits]
            ours = np.median(
                [_seconds_to_reach(targets, training, held, replace(settings, seed=s)) for s in range(SEEDS)], axis=0
            )
            cells = zip(fits, targets, ours, strict=True)
            row(
                name,
                k,
                *(
                    f"{theirs:.1f} s, {goal:,.0f}; {mine:.2f} s, **{theirs / mine:.0f}×**"
                    for (_, theirs), goal, mine in cells
                ),
            )


def choose_k(data: Path) -> None:
    corpus = read(data / FILES["KOS"])
    header(["choose-k to 100, one repeat, s", "One tomotopy fit of 200 sweeps, s"])
    ours = Analysis(corpus).choose_k(Workers(1), max_k=100, repeats=1).seconds
    row(ours, peers.tomotopy_gibbs(corpus.counts, FitSettings(100), 200)[1])


def classic_metrics(data: Path) -> None:
    corpus = read(data / FILES["KOS"])
    header(["K", "Fit and four metrics, s", "R topicmodels' fit, s", "Ratio"])
    for fit in Analysis(corpus).compare([10, 50], Workers(1)).of(ScoredK):
        theirs = peers.topicmodels_seconds(corpus.counts, fit.k)
        row(fit.k, fit.seconds, theirs, theirs / fit.seconds)


def tuning(data: Path) -> None:
    """The paper's way is 120 gensim fits, one after another: four of the ants' are timed, and scaled up."""
    corpus = read(data / FILES["KOS"])
    run = Analysis(corpus).tune(Workers(2), **vars(PRESETS["kos"]))
    training = corpus.counts[folds(corpus.counts, 10, 0) > 1]
    theirs = 120 * np.mean(
        [peers.gensim_online(training, FitSettings(10, *ant.priors), 10)[1] for ant in run.ants()[::30]]
    )
    header(["tune --preset kos, two workers, s", "120 gensim fits, s", "Ratio"])
    row(run.seconds, theirs, theirs / run.seconds)


def two_workers(data: Path) -> None:
    corpus = read(data / FILES["KOS"])
    jobs = {
        "compare, K = 2 to 30 by 2": lambda workers: Analysis(corpus).compare(range(2, 31, 2), workers),
        "tune, K = 10": lambda workers: Analysis(corpus).tune(workers, k=10),
        "choose-k, 4 repeats": lambda workers: Analysis(corpus).choose_k(workers),
    }
    header(["On KOS", "One worker, s", "Two, s", "Ratio", "Identical"])
    for name, job in jobs.items():
        one, two = job(Workers(1)), job(Workers(2))
        row(name, one.seconds, two.seconds, one.seconds / two.seconds, one.summary() == two.summary())


if __name__ == "__main__":
    warm_up()
    run_parts(__doc__, one_fit, choose_k, classic_metrics, tuning, two_workers)
