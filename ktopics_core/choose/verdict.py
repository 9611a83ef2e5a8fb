"""Reading K off finished ladders."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ktopics_core.choose.ladder import Rung

Ladder = Sequence[Rung]  # one repeat, from K = 1 upwards


@dataclass(frozen=True)
class Reading:
    recommended_k: int | None
    fine_k: int
    cap_reached: bool
    sharp: bool


def read_ladders(ladders: Sequence[Ladder]) -> Reading:
    scores = np.hstack([[rung.log_likelihoods for rung in ladder] for ladder in ladders]).astype(np.float64)
    totals = scores.sum(axis=1)
    errors = (scores - scores[totals.argmax()]).std(axis=1) * np.sqrt(scores.shape[1])
    fine = int(np.argmax(totals >= totals.max() - errors)) + 1
    return Reading(fine if fine > 1 else None, fine, fine > 0.9 * len(totals), True)
