"""The colony against random search, the printed rule and Optuna's TPE.

python -m benchmarks.colony DATA [--real] [--seeds N] [--cache FOLDER]

Every method searches the default grid. Scores come from a spline through 9 × 9 real fits of each corpus or, with
--real, from a real fit at every node. Fits are cached, so delete the cache after changing the engine or the reader.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import optuna
from scipy.interpolate import RectBivariateSpline

from ktopics_core.corpus import read
from ktopics_core.lda.engines import fit
from ktopics_core.progress import finish
from ktopics_core.tune import TuneSettings
from ktopics_core.tune.colony import Ant, forage
from ktopics_core.tune.trials import Documents, fit_settings

CORPORA = {  # name: path within DATA, K
    "KOS": ("kos/docword.kos.txt.gz", 10),
    "BBC Sport": ("bbcsport.zip", 10),
    "M10": ("m10.tsv", 10),
    "Lee": (None, 10),
    "AP": ("ap/ap.dat", 20),
    "BBC": ("bbc.csv.gz", 5),
    "Hotel reviews": ("zh_hotel.csv", 15),
    "Survey answers": ("gadarian.csv", 5),
    "Abstracts": ("scopus.csv", 8),
}
REAL = ("Lee", "BBC Sport", "Survey answers", "Abstracts")  # small enough to fit at all 961 nodes
KNOTS = 9
BUDGETS = (40, 60, 120)
METHODS = ("ranked", "tpe", "paper", "random")
DEFAULT = TuneSettings()


def fitted(name: str, grid: int, data: Path, cache: Path) -> np.ndarray:
    """Validation perplexity at each node, exactly as an ant would score it."""
    path, k = CORPORA[name]
    if not (file := cache / f"{name}-{k}-{grid}.npy").exists():
        settings = replace(DEFAULT, k=k, grid=grid)
        documents = Documents.of(read(data / path if path else "lee").counts, settings.seed)
        alphas, betas = settings.nodes.tolist()
        models = (finish(fit(documents.training, fit_settings(settings, (a, b)))) for a in alphas for b in betas)
        cache.mkdir(parents=True, exist_ok=True)
        np.save(file, np.reshape([documents.validation.perplexity(model) for model in models], (grid, grid)))
    return np.load(file)


def interpolated(knots: np.ndarray) -> np.ndarray:
    coarse, fine = np.linspace(0, 1, len(knots)), np.linspace(0, 1, DEFAULT.grid)
    return np.exp(RectBivariateSpline(coarse, coarse, np.log(knots))(fine, fine))


def search(method: str, surface: np.ndarray, seed: int) -> list[float]:
    """The 120 scores of one run, in order. A repeated node counts as a fit for every method."""
    if method == "tpe":
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
        last = DEFAULT.grid - 1
        study.optimize(lambda t: surface[t.suggest_int("alpha", 0, last), t.suggest_int("beta", 0, last)], max(BUDGETS))
        return [trial.value for trial in study.trials]
    alphas, betas = DEFAULT.nodes.tolist()
    records = forage(replace(DEFAULT, rule=method, seed=seed), lambda a, b: surface[alphas.index(a), betas.index(b)])
    return [record.loss for record in records if isinstance(record, Ant)]


def measure(method: str, surface: np.ndarray, seeds: int) -> list[float]:
    """The best score's mean excess at each budget, the share that the average ant closes, and the runs over 80%."""
    excess = 100 * (np.array([search(method, surface, seed) for seed in range(seeds)]) / surface.min() - 1)
    first, last = excess[:, : DEFAULT.ants].mean(axis=1), excess[:, -DEFAULT.ants :].mean(axis=1)
    bests = (excess[:, :budget].min(axis=1).mean() for budget in BUDGETS)
    return [*bests, 100 * (1 - last.mean() / first.mean()), np.sum(last <= 0.2 * first)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--real", action="store_true")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "ktopics-surfaces")
    options = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    print(
        "Per cent above the optimum after 40 / 60 / 120 ants (excess closed by the average ant, runs that close 80%)\n"
    )
    print("| Corpus, K | Ranked rule | TPE | Printed rule | Random search |\n|---|---|---|---|---|")
    for name in REAL if options.real else CORPORA:
        surface = fitted(name, DEFAULT.grid if options.real else KNOTS, options.data, options.cache)
        surface = surface if options.real else interpolated(surface)
        results = (measure(method, surface, options.seeds) for method in METHODS)
        cells = ("{:.3f} / {:.3f} / {:.3f} ({:z.0f}%, {})".format(*result) for result in results)
        print(f"| {name}, {CORPORA[name][1]} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
