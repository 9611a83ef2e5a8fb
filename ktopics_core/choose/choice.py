"""How many topics? PL(T_n), the ladder and the verdict, all from one large fit per repeat."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ktopics_core.choose.ladder import Base, Rung, descend
from ktopics_core.choose.pl import PL
from ktopics_core.choose.verdict import Reading, read_ladders
from ktopics_core.errors import InputError
from ktopics_core.lda import engines
from ktopics_core.lda.model import DEFAULT_ALPHA, DEFAULT_BETA, FitSettings, Model, largest_k
from ktopics_core.lda.sketch import Sketch
from ktopics_core.progress import Work
from ktopics_core.run import Run
from ktopics_core.workers import Task, Workers

MOST_REPEATS = 20


def default_cap(counts: csr_array) -> int:
    return max(2, min(int(np.clip(counts.shape[0] // 50 * 10, 20, 100)), largest_cap(counts)))


def largest_cap(counts: csr_array) -> int:
    return min(largest_k(counts), counts.shape[0])


def default_repeats(counts: csr_array) -> int:
    return next((repeats for pairs, repeats in ((60_000, 10), (500_000, 4), (2_500_000, 2)) if counts.nnz <= pairs), 1)


@dataclass(frozen=True)
class ChooseSettings:
    max_k: int | None = None  # the base model's size; None follows the corpus's size
    repeats: int | None = None  # likewise
    alpha: float = DEFAULT_ALPHA
    beta: float = DEFAULT_BETA
    engine: str = "cvb0"
    seed: int = 0

    def __post_init__(self) -> None:
        if self.max_k is not None and self.max_k < 2:
            raise InputError(f"The base model needs at least 2 topics, not {self.max_k}.")
        if self.repeats is not None and not 1 <= self.repeats <= MOST_REPEATS:
            raise InputError(f"The number of repeats must be from 1 to {MOST_REPEATS}.")
        self.for_fit(self.max_k or 2)

    def for_fit(self, k: int) -> FitSettings:
        return FitSettings(k, self.alpha, self.beta, self.engine, seed=self.seed)


class Choice(Run[ChooseSettings]):
    command = "choose-k"
    title = "Choosing K"

    @cached_property
    def largest_cap(self) -> int:
        return largest_cap(self.corpus.counts)

    @cached_property
    def cap(self) -> int:
        return min(self.settings.max_k or default_cap(self.corpus.counts), self.largest_cap)

    @property
    def repeats(self) -> int:
        return self.settings.repeats or default_repeats(self.corpus.counts)

    @property
    def has_result(self) -> bool:
        return bool(self.of(Base))

    def forecast(self) -> float:
        base = engines.fit_seconds(self.corpus.counts, self.cap, self.settings.engine)
        return self.repeats * (base + engines.fit_seconds(self.corpus.counts, self.cap) * (2 + self.cap / 30))

    def reusable(self, earlier: Self) -> list[Any]:
        same = replace(earlier.settings, repeats=self.settings.repeats, max_k=self.settings.max_k) == self.settings
        kept = {ladder[0].repeat for ladder in earlier.ladders if same and earlier.cap == self.cap} & {
            *range(self.repeats)
        }
        return [record for record in earlier.records if getattr(record, "repeat", 0) in kept]

    def work(self, workers: Workers) -> Work[None]:
        self.records = self.reusable(self)  # an unfinished repeat starts again
        finished, counts = {ladder[0].repeat for ladder in self.ladders}, self.corpus.counts
        fit, memory = self.settings.for_fit(self.cap), engines.fit_bytes(counts, self.cap)
        missing = [repeat for repeat in range(self.repeats) if repeat not in finished]
        yield from workers.stream([Task(partial(descend, fit, repeat), memory=memory) for repeat in missing], counts)

    @property
    def base(self) -> Model | None:
        return next((base.model for base in self.of(Base)), None)

    @property
    def pl(self) -> PL | None:
        return next((base.pl for base in self.of(Base)), None)

    @property
    def rungs(self) -> list[list[Rung]]:
        """Each repeat's rungs so far, from the smallest K."""
        rungs = sorted(self.of(Rung), key=lambda rung: (rung.repeat, rung.k))
        return [list(ladder) for _, ladder in groupby(rungs, key=lambda rung: rung.repeat)]

    @property
    def ladders(self) -> list[list[Rung]]:
        """The repeats that have reached K = 1."""
        return [ladder for ladder in self.rungs if ladder[0].k == 1]

    def rung(self, k: int) -> Rung | None:
        return next((rung for rung in self.of(Rung) if rung.repeat == 0 and rung.k == k), None)

    def sketch(self, k: int) -> Sketch | None:
        return rung.sketch if (rung := self.rung(k)) else None

    def topics(self, k: int, n: int = 10) -> pd.DataFrame:
        """The topics at any K up to the cap, with no new fit."""
        if not (sketch := self.sketch(k)):
            raise InputError(f"The ladder has no rung at K = {k}; its cap is {self.cap}.")
        words = [", ".join(words) for words in sketch.top_words(self.corpus.vocabulary, n)]
        return pd.DataFrame({"topic": range(1, k + 1), "share": sketch.shares, "words": words})

    @property
    def reading(self) -> Reading | None:
        return read_ladders(ladders, len(self.corpus.rows)) if (ladders := self.ladders) else None

    @property
    def recommended_k(self) -> int | None:
        return reading.recommended_k if (reading := self.reading) else None

    @property
    def repeat_picks(self) -> list[int | None]:
        return [read_ladders([ladder], len(self.corpus.rows)).recommended_k for ladder in self.ladders]

    @property
    def verdict(self) -> str:
        if not (reading := self.reading):
            return "The ladder has not reached its last rung, so there is no recommendation yet."
        if not reading.recommended_k:
            sentences = [
                "No clear topic structure: no number of topics predicts held-out words clearly better than a single "
                "topic does, so no K is recommended. More documents, or longer ones, may show some."
            ]
        else:
            sentences = [f"Use K = {reading.recommended_k}.", self._spread(), self._detail(reading)]
        if (self.settings.max_k or 0) > self.cap:
            documents, words = self.corpus.counts.shape
            sentences.append(f"With {documents:,} documents and {words:,} words, the cap can be at most {self.cap}.")
        if self.base and self.base.sampled:
            sentences.append(f"To fit in memory, it rests on a random sample of {self.base.sampled:,} documents.")
        return " ".join(sentences)

    def _spread(self) -> str:
        picks = self.repeat_picks
        if len(picks) == 1:
            return "This rests on one split and seed; more repeats would show its spread."
        found = sorted(filter(None, picks))
        spread = "" if not found else str(found[0]) if found[0] == found[-1] else f"{found[0]} to {found[-1]}"
        blank = f"no clear structure in {len(picks) - len(found)}" if len(found) < len(picks) else ""
        outcome = ", and ".join(filter(None, [spread, blank]))
        doubt = ", so treat it as a starting point" if blank or found[-1] > 2 * found[0] else ""
        return f"It pools {len(picks)} repeats on different splits and seeds, which gave {outcome}{doubt}."

    def _detail(self, reading: Reading) -> str:
        if reading.cap_reached:
            return (
                f"The cap of {self.cap} was reached: held-out words were still predicted better up to "
                f"K = {reading.fine_k}, so the data may support finer topics than that."
            )
        return f"The finest K that the data supports is {reading.fine_k}, within the cap of {self.cap}."

    def table(self) -> pd.DataFrame:
        """A row per repeat and K. PL belongs to the first repeat's base model."""
        rungs = (rung for ladder in self.rungs for rung in ladder)
        rows = [(r.k, r.repeat + 1, r.perplexity, r.gain, r.tokens, r.unseen_tokens) for r in rungs]
        columns = ["k", "repeat", "held_out_perplexity", "held_out_gain", "scored_tokens", "unseen_tokens"]
        table = pd.DataFrame(rows, columns=columns)
        if pl := self.pl:
            curves = {"k": pl.n, "repeat": 1, "pl": pl.curve, "pl_low": pl.low, "pl_high": pl.high}
            table = table.merge(pd.DataFrame(curves), how="outer", on=["repeat", "k"])
        return table

    def summary(self) -> dict[str, Any]:
        reading, pl = self.reading, self.pl
        return {
            "recommended_k": self.recommended_k,
            "fine_k": reading and reading.fine_k,
            "verdict": self.verdict,
            "max_k": self.cap,
            "cap_reached": reading and reading.cap_reached,
            "repeats": self.repeat_picks,
            "pl": pl and {"curve": pl.curve.tolist(), "argmax": pl.argmax, "break": pl.break_at},
        }
