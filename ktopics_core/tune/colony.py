"""The search itself: choosing nodes and laying pheromone. It knows nothing of LDA."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ktopics_core.lda.sketch import Sketch
from ktopics_core.progress import derive_seed
from ktopics_core.tune.settings import RULES, Priors, TuneSettings
from ktopics_core.tune.surface import Surface

ELITE = 3  # the ants that deposit under the ranked rule
SPREAD = 0.05  # how far a deposit reaches, as a share of the range
GREED = 3.0  # η = exp(−GREED × the surface's height)
SURFACE_NODES = 200  # the surface is fitted to at most this many of the best nodes
SCOUT_SHARE = 0.5  # of the ants, who go to untried nodes whatever the pheromone says
CURIOSITY = 2.5  # how much the surface's doubt attracts a scout at first
FADING = 0.85  # curiosity falls by this factor in each iteration, so that the colony settles


@dataclass(frozen=True, eq=False)
class March:
    """An iteration as its ants set out. Each array has a row for α and one for β."""

    search: str
    iteration: int  # from 1
    q: float  # the pheromone constant and the decay that apply when these ants return
    rho: float
    nodes: np.ndarray  # 2 × grid
    pheromone: np.ndarray  # 2 × grid, τ
    chances: np.ndarray  # 2 × grid, the probability of drawing each node
    choices: np.ndarray  # 2 × ants, indices into `nodes`

    @property
    def priors(self) -> list[Priors]:
        return [(alpha, beta) for alpha, beta in np.take_along_axis(self.nodes, self.choices, axis=1).T.tolist()]


@dataclass(frozen=True)
class Ant:
    search: str
    iteration: int
    number: int  # from 1, within its iteration
    alpha: float
    beta: float
    perplexity: float | None  # None if the fit failed
    sketch: Sketch | None = None
    failure: str = ""

    @property
    def priors(self) -> Priors:
        return self.alpha, self.beta

    @property
    def loss(self) -> float:
        return math.inf if self.perplexity is None else self.perplexity


def ranking(ants: Iterable[Ant]) -> list[Ant]:
    """The first ant to score on each node, best first."""
    firsts: dict[Priors, Ant] = {}
    for ant in sorted(ants, key=lambda ant: (ant.loss, ant.iteration, ant.number)):
        if ant.perplexity is not None:
            firsts.setdefault(ant.priors, ant)
    return list(firsts.values())


def _cells(nodes: np.ndarray, ants: Sequence[Ant]) -> np.ndarray:
    """2 × ants, indices into `nodes`."""
    return np.array([np.searchsorted(nodes[axis], [ant.priors[axis] for ant in ants]) for axis in range(2)])


def _pheromone_after(march: March, ants: Sequence[Ant]) -> np.ndarray:
    """The paper's equation 4: τ ← (1 − ρ) τ + Σ Δτ."""
    returned = [ant for ant in ants if ant.iteration == march.iteration]
    grid = march.nodes.shape[1]
    if march.search == "random":
        return march.pheromone
    if march.search == "paper":
        amounts = np.array([march.q / ant.loss for ant in returned])
        footprints = np.eye(grid)[_cells(march.nodes, returned)]
    else:
        elite = ranking(returned)[:ELITE]
        amounts = march.q * (ELITE - np.arange(len(elite)))
        footprints = np.exp(-0.5 * ((np.arange(grid) - _cells(march.nodes, elite)[..., None]) / (SPREAD * grid)) ** 2)
    return (1 - march.rho) * march.pheromone + amounts @ footprints


def _scouts(surface: Surface, tried: list[int], count: int, curiosity: float) -> list[int]:
    """The untried nodes that may well be the lowest, each chosen in the knowledge of those before it."""
    scouts: list[int] = []
    for _ in range(count):
        hope = surface.height - curiosity * surface.doubt
        hope[tried + scouts] = np.inf
        if hope.min() > 0:  # nothing is left that could beat the average node so far
            break
        scouts.append(int(hope.argmin()))
        surface.expect(scouts[-1])
    return scouts


def next_march(settings: TuneSettings, search: str, last: March | None, ants: Sequence[Ant]) -> March:
    """The iteration after `last`, given every ant so far. Nothing depends on how many iterations will follow."""
    iteration, nodes, shape = last.iteration + 1 if last else 1, settings.nodes, (settings.grid, settings.grid)
    random = np.random.default_rng(derive_seed(settings.seed, RULES.index(search), iteration))
    rho, q = sorted(random.uniform(0.1, 1, 2).tolist())
    pheromone = _pheromone_after(last, ants) if last else np.ones_like(nodes)
    attraction, placed = np.outer(*pheromone), []
    if search == "ranked" and (best := ranking(ants)[:SURFACE_NODES]):
        scored, tried = (np.ravel_multi_index(tuple(_cells(nodes, group)), shape) for group in (best, ants))
        surface = Surface(settings.grid, scored, np.array([ant.loss for ant in best]))
        attraction *= np.exp(-GREED * surface.height).reshape(shape)
        curiosity = CURIOSITY * FADING ** (iteration - 2)
        placed = _scouts(surface, tried.tolist(), round(SCOUT_SHARE * settings.ants), curiosity)
    elif search == "ranked":  # a Latin hypercube, so that no stretch of either range goes unseen
        strata = np.array([random.permutation(settings.ants) + random.random(settings.ants) for _ in nodes])
        placed = np.ravel_multi_index(tuple((strata * settings.grid / settings.ants).astype(int)), shape).tolist()
    attraction /= attraction.sum()  # equation 6
    drawn = random.choice(attraction.size, settings.ants - len(placed), p=attraction.ravel()).tolist()
    chances = np.array([attraction.sum(axis=1), attraction.sum(axis=0)])
    return March(
        search, iteration, q, rho, nodes, pheromone, chances, np.array(np.unravel_index(placed + drawn, shape))
    )


def forage(settings: TuneSettings, perplexity: Callable[[float, float], float]) -> Iterator[March | Ant]:
    """Run `settings.rule` on any function of α and β. Yields each march, then its ants."""
    march: March | None = None
    ants: list[Ant] = []
    for iteration in range(1, settings.iterations + 1):
        yield (march := next_march(settings, settings.rule, march, ants))
        for number, priors in enumerate(march.priors, 1):
            score = float(perplexity(*priors))
            ants.append(Ant(settings.rule, iteration, number, *priors, score if math.isfinite(score) else None))
            yield ants[-1]
