"""A whole tuning: the search, the test of its winner, and the controls."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Self

import pandas as pd

from ktopics_core.errors import InputError
from ktopics_core.lda.engines import fit_bytes, fit_seconds
from ktopics_core.lda.model import FitSettings, check_k
from ktopics_core.progress import Work, portion
from ktopics_core.run import Run
from ktopics_core.tune import trials
from ktopics_core.tune.colony import Ant, March, next_march, ranking
from ktopics_core.tune.gain import Gain, Refit
from ktopics_core.tune.settings import SEARCH_NAMES, Priors, TuneSettings
from ktopics_core.workers import Task, Workers

REFITS = 5
BASELINE = "baseline"  # the untuned priors, fitted and scored like any ant


def describe(priors: Priors) -> str:
    return f"α = {priors[0]:.3g}, β = {priors[1]:.3g}"


class Tuning(Run[TuneSettings]):
    command = "tune"
    title = "Tuning the priors"

    def ants(self, search: str | None = None) -> list[Ant]:
        """In the order that they set out. The default is the rule's own ants, without the controls."""
        ants = (ant for ant in self.of(Ant) if ant.search == (search or self.settings.rule))
        return sorted(ants, key=lambda ant: (ant.iteration, ant.number))

    def marches(self, search: str | None = None) -> list[March]:
        return [march for march in self.of(March) if march.search == (search or self.settings.rule)]

    def refits(self, priors: Priors) -> list[Refit]:
        return sorted((refit for refit in self.of(Refit) if refit.priors == priors), key=lambda refit: refit.number)

    @property
    def has_result(self) -> bool:
        return self.winner is not None

    @property
    def baseline(self) -> float | None:
        """The validation perplexity of the untuned priors."""
        return next((ant.perplexity for ant in self.ants(BASELINE)), None)

    @property
    def winner(self) -> Ant | None:
        return next(iter(ranking(self.ants())), None)

    @property
    def gain(self) -> Gain | None:
        """None until the search has ended and its winner has been tested."""
        if not (winner := self.winner) or self._ants_left(self.settings.rule):
            return None
        untuned, tuned = self.refits(self.settings.untuned), self.refits(winner.priors)
        return Gain.of(untuned, tuned) if len(untuned) == len(tuned) == REFITS else None

    @property
    def priors(self) -> Priors:
        """The recommendation: the winner's if they did better on test documents, and otherwise the untuned ones."""
        winner, gain = self.winner, self.gain
        return winner.priors if winner and gain and gain.is_better else self.settings.untuned

    @property
    def edges(self) -> list[str]:
        """The priors whose winning value is an end of their range."""
        priors = self.winner.priors if self.winner else ()
        return [name for name, prior, ends in zip("αβ", priors, self.settings.ranges, strict=False) if prior in ends]

    @property
    def verdict(self) -> str:
        winner, gain = self.winner, self.gain
        if not winner:
            return "No ant has returned with a score yet."
        if not gain:
            return (
                f"The best ant so far has {describe(winner.priors)} and a validation perplexity of {winner.loss:,.1f}. "
                "It has not been tried on test documents yet."
            )
        change = f"from {gain.untuned:,.1f} to {gain.winner:,.1f}"
        size = f"a gain of {gain.percent:z.2f}% (95% interval {gain.low:z.2f}% to {gain.high:z.2f}%)"
        noise = " That is within noise, so either pair of priors will do." if gain.within_noise else ""
        if gain.is_better:
            return f"Use {describe(winner.priors)}. Test perplexity falls {change}, {size}.{noise}"
        return (
            f"Keep the untuned {describe(self.settings.untuned)}. "
            f"With the best ant's {describe(winner.priors)}, test perplexity goes {change}, {size}.{noise}"
        )

    @property
    def edge_note(self) -> str:
        edges = " and ".join(self.edges)
        return edges and f"The best ant is on the edge of the range of {edges}, so a wider range may do better."

    def table(self, search: str | None = None) -> pd.DataFrame:
        """A row per ant. A failed one has no perplexity."""
        ants, marches = self.ants(search), {march.iteration: (march.q, march.rho) for march in self.marches(search)}
        rows = [(a.iteration, a.number, *a.priors, a.perplexity, *marches.get(a.iteration, (None, None))) for a in ants]
        table = pd.DataFrame(rows, columns=["iteration", "ant", "alpha", "beta", "perplexity", "q", "rho"])
        return table.astype({"perplexity": float})

    def summary(self) -> dict[str, Any]:
        def plain(ant: Ant) -> dict[str, Any]:
            return {"iteration": ant.iteration, "alpha": ant.alpha, "beta": ant.beta, "perplexity": ant.perplexity}

        winner, gain, (alpha, beta) = self.winner, self.gain, self.priors
        return {
            "k": self.settings.k,
            "alpha": alpha,
            "beta": beta,
            "verdict": f"{self.verdict} {self.edge_note}".strip(),
            "test_perplexity": {
                "untuned": gain and gain.untuned,
                "tuned": gain and min(gain.untuned, gain.winner),  # of the recommended priors
                "winner": gain and gain.winner,
            },
            "gain": gain
            and {"percent": gain.percent, "interval": [gain.low, gain.high], "within_noise": gain.within_noise},
            "winner": winner and plain(winner) | {"on_edge": bool(self.edges)},
            "iterations": [{"iteration": march.iteration, "q": march.q, "rho": march.rho} for march in self.marches()],
            "ants": [plain(ant) for ant in self.ants()],
            "controls": {search: [plain(ant) for ant in self.ants(search)] for search in self.settings.searches[1:]},
        }

    def forecast(self) -> float:
        fits = self.settings.ants * self.settings.iterations * len(self.settings.searches) + 2 * REFITS
        return 0.8 * fits * fit_seconds(self.corpus.counts, self.settings.k, self.settings.engine)

    def reusable(self, earlier: Self) -> list[Any]:
        now, then = self.settings, earlier.settings
        if not earlier.has_result or (now.k, now.engine, now.seed) != (then.k, then.engine, then.seed):
            return []

        def still_holds(record: Ant | March) -> bool:
            if record.iteration > now.iterations or record.search not in (BASELINE, *now.searches):
                return False
            if record.search in (BASELINE, "untuned"):
                return (now.untuned, now.ants) == (then.untuned, then.ants)
            return (now.ranges, now.grid, now.ants) == (then.ranges, then.grid, then.ants)

        return [record for record in earlier.records if isinstance(record, Refit) or still_holds(record)]

    def work(self, workers: Workers) -> Work[None]:
        settings = self.settings
        check_k(settings.k, self.corpus.counts)
        documents = trials.Documents.of(self.corpus.counts, settings.seed)
        whole = self._steps_left() or 1

        def run(tasks: list[Task], steps: int, stage: str) -> Work[None]:
            end = 1 - (self._steps_left() - steps) / whole
            if tasks:
                yield from portion(workers.stream(tasks, documents), end - steps / whole, end, stage)

        for search in settings.searches:
            for iteration in range(1, settings.iterations + 1):
                ants = yield from self._set_out(search, iteration)
                steps, tasks = len(ants), self._scoring(ants)
                if not self.ants(BASELINE):
                    tasks = self._scoring([Ant(BASELINE, 1, 1, *settings.untuned, None)]) + tasks
                # A worker that would wait for the last ant makes a start on the test.
                tasks += self._refitting()[: -len(tasks) % workers.count]
                yield from run(tasks, steps, f"{SEARCH_NAMES[search]}: iteration {iteration} of {settings.iterations}")
                if not self.winner and (self.baseline is None or iteration == settings.iterations):
                    raise InputError(f"Every ant's fit failed. The first said: {self.ants()[0].failure}")
            if self.winner and not self.gain:
                yield from run(self._refitting(), REFITS, "Refitting the winner, to score it on test documents")

    def _ants_left(self, search: str) -> int:
        return self.settings.ants * self.settings.iterations - len(self.ants(search))

    def _steps_left(self) -> int:
        return sum(map(self._ants_left, self.settings.searches)) + (0 if self.gain else REFITS)

    def _set_out(self, search: str, iteration: int) -> Work[list[Ant]]:
        """Yield an iteration's march and the ants whose nodes already have a score. Return those that need a fit."""
        chosen, known = [self.settings.untuned] * self.settings.ants, {}
        if search != "untuned":
            if len(marches := self.marches(search)) < iteration:
                yield next_march(self.settings, search, marches[-1] if marches else None, self.ants(search))
            chosen = self.marches(search)[iteration - 1].priors
            known = {ant.priors: ant for ant in self.of(Ant) if ant.search != "untuned"}
        returned = {ant.number for ant in self.ants(search) if ant.iteration == iteration}
        missing = [(number, priors) for number, priors in enumerate(chosen, 1) if number not in returned]
        for number, priors in missing:
            if priors in known:
                yield replace(known[priors], search=search, iteration=iteration, number=number)
        return [Ant(search, iteration, number, *priors, None) for number, priors in missing if priors not in known]

    def _scoring(self, ants: list[Ant]) -> list[Task]:
        sharing: dict[FitSettings, list[Ant]] = {}
        for ant in ants:
            identity = (ant.iteration, ant.number, 0) if ant.search == "untuned" else ()
            sharing.setdefault(trials.fit_settings(self.settings, ant.priors, *identity), []).append(ant)
        return [self._task(trials.score, group, fit) for fit, group in sharing.items()]

    def _refitting(self) -> list[Task]:
        """The refits still missing for the untuned priors, then for the best ant's so far."""
        rivals = dict.fromkeys([self.settings.untuned, *([self.winner.priors] if self.winner else [])])
        return [
            self._task(trials.refit, number, trials.fit_settings(self.settings, priors, number))
            for priors in rivals
            for number in sorted(set(range(REFITS)) - {refit.number for refit in self.refits(priors)})
        ]

    def _task(self, trial: Callable[..., Work[None]], *arguments: Any) -> Task:
        return Task(partial(trial, *arguments), memory=fit_bytes(self.corpus.counts, self.settings.k))
