"""Compiles every kernel, or loads it from numba's cache, on a toy corpus."""

from ktopics_core.choose.merging import cheapest_pair
from ktopics_core.corpus.planted import Planting, plant
from ktopics_core.lda import cvb0, gibbs
from ktopics_core.lda.heldout import HeldOut
from ktopics_core.lda.model import FitSettings
from ktopics_core.progress import finish


def warm_up() -> None:
    counts = plant(Planting(k=2, documents=4, length=8, words=20))
    state = cvb0.State(counts, FitSettings(k=3))
    state.sweep()
    HeldOut.of(counts, counts, seed=0).perplexity(state.model())
    state.merge(*cheapest_pair(state.model()))
    finish(gibbs.sample(counts, state.model(), seed=0))
