"""The corpora on which the choice of K is scored. The rule was developed on seeds 0, 3 and 4."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ktopics_core.corpus.planted import Planting, plant

Case = tuple[str, int, csr_array]  # a description, the known number of topics or classes, and the counts


HARDSHIPS = ("short", "few", "unequal", "overlap", "background")


def planted_cases(seed: int, hardships: int = 1, count: int = 42) -> Iterator[Case]:
    """K runs from 3 to 50. Each corpus has so many hardships at once, but every sixth has none and long documents."""
    random = np.random.default_rng([seed, hardships])
    for number, k in enumerate(np.geomspace(3, 50, count).round().astype(int).tolist()):
        others = [name for name in random.permutation(HARDSHIPS) if name != HARDSHIPS[number % 6 % 5]]
        hard = [] if number % 6 == 5 else [HARDSHIPS[number % 6], *others[: hardships - 1]]
        length = random.choice([10, 20] if "short" in hard else [60, 120] if hard else [300])
        per_topic = (25 if "few" in hard else 80) * (4 if "short" in hard else 1)
        planting = Planting(
            k=k,
            documents=max(k * per_topic, 120),
            length=int(length),
            words=int(random.choice([1000, 2500, 5000])),
            alpha=float(random.choice([0.03, 0.1, 0.2] if k <= 20 else [0.03, 0.1])),
            beta=float(random.choice([0.01, 0.02, 0.05])),
            imbalance=float(random.choice([4, 8])) if "unequal" in hard else 1,
            overlap=float(random.choice([0.3, 0.5])) if "overlap" in hard else 0,
            background=float(random.choice([0.2, 0.4])) if "background" in hard else 0,
            seed=int(random.integers(2**31)),
        )
        yield " + ".join(hard) or "long", k, plant(planting)


def newsgroup_cases(data: Path, seed: int, count: int = 24) -> Iterator[Case]:
    """Random groups, each subset cleaned on its own. Its size is drawn apart from K, so size cannot give K away."""
    import pandas as pd

    from ktopics_core.corpus import read

    posts = pd.read_json(data / "20ng.jsonl.gz", lines=True)
    random = np.random.default_rng([seed, 2])
    for k in np.linspace(3, 20, count).round().astype(int).tolist():
        chosen = posts[posts.label.isin(random.choice(sorted(set(posts.label)), k, replace=False))]
        size = min(len(chosen), int(random.choice([2000, 3000, 5000, 8000])))
        yield f"{size} posts", k, read(chosen.sample(size, random_state=random).text.tolist()).counts


def labelled_cases(data: Path) -> Iterator[Case]:
    from ktopics_core.corpus import read

    for name, k in {"bbc.csv.gz": 5, "bbcsport.zip": 5, "m10.tsv": 10, "pt_news.zip": 5}.items():
        yield name, k, read(data / name).counts
