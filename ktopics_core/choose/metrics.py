"""Every metric that is compared: what it measures, and how it picks a K."""

from collections.abc import Mapping
from dataclasses import dataclass

NO_OPTIMUM = "no optimum in this range"
AGREEMENT = 1.25  # picks this close, as a ratio, or 1 apart, agree


@dataclass(frozen=True)
class Metric:
    label: str
    higher_is_better: bool
    explanation: str
    formula: str  # LaTeX

    def pick(self, values: Mapping[int, float]) -> int | None:
        """The best K, unless it lies at an edge of the range."""
        best = (max if self.higher_is_better else min)(sorted(values), key=values.__getitem__, default=None)
        return best if best and min(values) < best < max(values) else None

    def scaled(self, values: Mapping[int, float]) -> dict[int, float]:
        """From 0 at the worst value to 1 at the best."""
        worst, *_, best = sorted([*values.values()] * 2 or [0, 0], reverse=not self.higher_is_better)
        return {k: (value - worst) / (best - worst) if best != worst else 0.5 for k, value in values.items()}


METRICS = {
    "PL": Metric(
        "PL(Tₙ)",
        True,
        "How well the n largest topics of one base model cover every word. It rises at every step, "
        "so its pick is its structural break, not its maximum.",
        r"\ln\frac{V}{\sum_w 1/P(w\mid T_n)}",
    ),
    "Griffiths2004": Metric(
        "Griffiths2004",
        True,
        "The likelihood of the corpus, as a harmonic mean over S Gibbs samples.",
        r"\ln\frac{S}{\sum_s 1/P(w\mid z_s)}",
    ),
    "CaoJuan2009": Metric(
        "CaoJuan2009",
        False,
        "How alike the topics are: the mean cosine over pairs of topics.",
        r"\frac{2}{K(K-1)}\sum_{i<j}\cos(\varphi_i,\varphi_j)",
    ),
    "Arun2010": Metric(
        "Arun2010",
        False,
        "The divergence between φ's singular values s and the topics' sizes c, as ldatuning computes it.",
        r"\sum_k (s_k-c_k)\ln\frac{s_k}{c_k}",
    ),
    "Deveaud2014": Metric(
        "Deveaud2014",
        True,
        "How far apart the topics are: the mean divergence between pairs of topics.",
        r"\frac{1}{2K(K-1)}\sum_{i\ne j}\mathrm{KL}(\varphi_i\,\|\,\varphi_j)",
    ),
    "Arun2010Normalised": Metric(
        "Normalised Arun2010",
        False,
        "Arun2010 with both vectors sorted and scaled to sum to 1, as tmtoolkit computes it.",
        r"\sum_k (\bar s_k-\bar c_k)\ln\frac{\bar s_k}{\bar c_k}",
    ),
    "Perplexity": Metric(
        "Held-out perplexity",
        False,
        "How surprised the model is by half of each unseen document, after reading the other half.",
        r"\exp\Big(-\frac1N\sum_{d,w}\ln\sum_k\theta_{dk}\varphi_{kw}\Big)",
    ),
    "NPMI": Metric(
        "NPMI coherence",
        True,
        "Whether each topic's ten top words turn up in the same documents, averaged over pairs and topics.",
        r"\ln\frac{P(v,w)}{P(v)P(w)}\Big/-\ln P(v,w)",
    ),
}


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def agreement(picks: Mapping[str, int | None]) -> str:
    """One sentence on where the metrics, given by label, agree and disagree."""
    found = dict(sorted(((label, k) for label, k in picks.items() if k), key=lambda pick: pick[1]))
    groups = (
        [label for label, k in found.items() if low <= k <= max(low * AGREEMENT, low + 1)] for low in found.values()
    )
    agreeing = max(groups, key=len, default=[])
    clauses = []
    if len(agreeing) > 1:
        low, high = found[agreeing[0]], found[agreeing[-1]]
        clauses.append(f"{_listed(agreeing)} agree on K = {low if low == high else f'{low} to {high}'}")
        found = {label: k for label, k in found.items() if label not in agreeing}
    if found:
        lead = "The metrics disagree: " if len(found) > 1 and not clauses else ""
        clauses.append(lead + _listed([f"{label} picks {k}" for label, k in found.items()]))
    if lacking := [label for label, k in picks.items() if not k]:
        clauses.append(f"{_listed(lacking)} {'have' if len(lacking) > 1 else 'has'} {NO_OPTIMUM}")
    return "; ".join(clauses) + "."
