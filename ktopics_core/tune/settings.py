"""What to search, and how."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ktopics_core.errors import InputError
from ktopics_core.lda.model import DEFAULT_ALPHA, DEFAULT_BETA, PRIOR_LIMITS, FitSettings, check_prior

RULES = ("ranked", "paper", "random")
CONTROLS = ("untuned", "random", "paper")
SEARCH_NAMES = {
    "ranked": "Ranked rule",
    "paper": "Printed rule",
    "random": "Random search",
    "untuned": "Untuned reruns",
}
LIMITS = {"ants": (1, 50), "iterations": (1, 100), "grid": (2, 101)}
WIDENING = 10

Priors = tuple[float, float]  # α, β


@dataclass(frozen=True)
class TuneSettings:
    k: int = 10
    alpha: float = DEFAULT_ALPHA  # the untuned priors, which the winner has to beat
    beta: float = DEFAULT_BETA
    alpha_range: tuple[float, float] = (0.005, 5.0)
    beta_range: tuple[float, float] = (0.002, 2.0)
    grid: int = 31  # nodes per prior, evenly spaced in the logarithm
    ants: int = 10
    iterations: int = 12
    rule: str = "ranked"
    controls: tuple[str, ...] = ()
    engine: str = "cvb0"
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("alpha_range", "beta_range", "controls"):  # given as lists, they would not compare equal
            object.__setattr__(self, name, tuple(getattr(self, name)))
        FitSettings(self.k, self.alpha, self.beta, self.engine, seed=self.seed)
        for name, (low, high) in zip("αβ", self.ranges, strict=True):
            check_prior(f"The lowest {name}", low)
            check_prior(f"The highest {name}", high)
            if low >= high:
                raise InputError(f"The range of {name} must run from low to high, not from {low:g} to {high:g}.")
        for name, (low, high) in LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise InputError(f"The setting '{name}' must be from {low} to {high}, not {getattr(self, name):,}.")
        if self.rule not in RULES:
            raise InputError(f"The rule must be one of {', '.join(RULES)}, not {self.rule!r}.")
        for control in self.controls:
            if control not in CONTROLS:
                raise InputError(f"A control must be one of {', '.join(CONTROLS)}, not {control!r}.")

    @property
    def untuned(self) -> Priors:
        return self.alpha, self.beta

    @property
    def ranges(self) -> tuple[tuple[float, float], tuple[float, float]]:
        return self.alpha_range, self.beta_range

    @property
    def nodes(self) -> np.ndarray:
        """2 × grid: the values of α, then of β, that an ant can choose."""
        return np.array([np.geomspace(low, high, self.grid) for low, high in self.ranges])

    @property
    def searches(self) -> list[str]:
        """The rule, then each control that differs from it."""
        return list(dict.fromkeys([self.rule, *self.controls]))

    def widened(self, priors: Priors) -> Self:
        """With each end of a range that `priors` lie on moved outwards."""
        alpha_range, beta_range = (
            (
                max(low / WIDENING, PRIOR_LIMITS[0]) if prior == low else low,
                min(high * WIDENING, PRIOR_LIMITS[1]) if prior == high else high,
            )
            for prior, (low, high) in zip(priors, self.ranges, strict=True)
        )
        return replace(self, alpha_range=alpha_range, beta_range=beta_range)


# The paper's three experiments. It does not state Enron's untuned β.
PRESETS = {
    "kos": TuneSettings(10, 0.2, 0.01, (0.005, 0.25), (0.0025, 0.03)),
    "nips": TuneSettings(30, 0.1, 0.01, (0.025, 0.2), (0.0025, 0.3)),
    "enron": TuneSettings(100, 0.02, 0.01, (0.025, 0.2), (0.0025, 0.03)),
}
