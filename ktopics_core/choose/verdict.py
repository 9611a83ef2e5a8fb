"""Reading K off finished ladders."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ktopics_core.choose.ladder import Rung

Ladder = Sequence[Rung]  # one repeat, from K = 1 upwards

CLEAR_GAIN = 3  # standard errors by which some K must beat a single topic
LEAST_GAIN = 0.01  # nats per word
REFERENCE_K = 40  # the pace is measured here and not at the cap, so that the cap does not move the bend
PACE = 0.87  # a topic earns its place while the gain grows at this share of its average pace
CORNER_WEIGHT = 0.5  # credit for standing above the line from K / 2 to 2K
SOFTNESS = 0.015  # rungs within about this share of the gain of the best are averaged
STEADY_DOCUMENTS = 1000  # with fewer the curve is noisier, and more rungs are averaged
FLAT = 0.07  # a plateau gains less than this share of the whole gain per unit of ln K
STEEP = 0.25  # and the climb before it gains more than this
NEAR_CAP = 0.85
BEHIND = 0.1  # a plateau that falls this far behind the bend is a late wobble
PLATEAU_DOCUMENTS, BEND_DOCUMENTS = 4, 10  # the fewest per topic; below that, topics are single documents


@dataclass(frozen=True, eq=False)
class Reading:
    recommended_k: int | None
    fine_k: int  # the smallest K within one paired standard error of the best
    cap_reached: bool
    levels_off: bool  # whether the curve ends in a sharp plateau, and not a gradual bend
    gain: np.ndarray  # nats per held-out word over a single topic, pooled over repeats, from K = 1
    pace: float  # the gain per unit of ln K that a rung has to keep up with


def _plateau(share: np.ndarray, lead: np.ndarray, log_k: np.ndarray) -> int | None:
    """The K at which a steep curve turns flat, if it does."""
    corner = int(np.argmax(share - FLAT * log_k))
    before = min(corner - 1, round((corner + 1) / 1.3) - 1)
    steep = corner > 0 and (share[corner] - share[before]) / (log_k[corner] - log_k[before]) > STEEP
    return corner + 1 if steep and corner + 1 < len(share) and lead[corner] > lead.max() - BEHIND else None


def _bend(lead: np.ndarray, log_k: np.ndarray, documents: int) -> int:
    """Where the curve is farthest ahead of the pace. Averaging near ties keeps noise from flipping between them."""
    reach = np.minimum(np.log(2), np.minimum(log_k, log_k[-1] - log_k))
    corner = lead - (np.interp(log_k - reach, log_k, lead) + np.interp(log_k + reach, log_k, lead)) / 2
    merit = (lead + CORNER_WEIGHT * corner)[1 : max(documents // BEND_DOCUMENTS, 3)]
    candidates = log_k[1 : len(merit) + 1]
    softness = SOFTNESS * max(1, np.sqrt(STEADY_DOCUMENTS / documents))
    weights = np.exp((merit - merit.max()) / softness - candidates)
    return round(float(np.exp(np.average(candidates, weights=weights))))


def read_ladders(ladders: Sequence[Ladder], documents: int) -> Reading:
    scores = np.hstack([[rung.gains for rung in ladder] for ladder in ladders]).astype(np.float64)
    cap, tokens = len(scores), sum(ladder[0].tokens for ladder in ladders)
    gain, log_k = scores.sum(axis=1) / tokens, np.log(np.arange(1, cap + 1))
    best = int(gain.argmax())
    errors = (scores - scores[best]).std(axis=1) * np.sqrt(scores.shape[1]) / tokens
    if gain[best] <= max(CLEAR_GAIN * errors[0], LEAST_GAIN):
        return Reading(None, 1, False, False, gain, 0.0)
    fine = int(np.argmax(gain >= gain[best] - errors)) + 1
    reference = max(gain[:REFERENCE_K].max(), gain[best] / 2)
    pace = PACE * reference / np.log(min(cap, REFERENCE_K))
    lead = (gain - pace * log_k) / reference
    plateau = _plateau(gain / gain[best], lead, log_k)
    if plateau and plateau * PLATEAU_DOCUMENTS > documents:
        plateau = None
    recommended = min(plateau or _bend(lead, log_k, documents), fine)
    return Reading(recommended, fine, fine > NEAR_CAP * cap, plateau is not None, gain, pace)
