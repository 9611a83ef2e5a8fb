"""The fit of all documents. Topics are numbered from 1 in everything that it takes and gives."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ktopics_core.corpus.record import Corpus, document_groups
from ktopics_core.errors import InputError
from ktopics_core.explore import documents, layout, trends
from ktopics_core.explore.columns import document_table
from ktopics_core.lda import engines
from ktopics_core.lda.coherence import npmi
from ktopics_core.lda.heldout import infer
from ktopics_core.lda.model import FitSettings, Model, check_k
from ktopics_core.lda.sketch import Sketch
from ktopics_core.progress import Work
from ktopics_core.run import Run
from ktopics_core.workers import Task, Workers

SAME_TOPIC = 0.5  # the similarity from which a name follows a topic into a new fit
DUPLICATE = 0.8  # the similarity from which two topics of one fit are flagged
WEAK = 0.0  # coherence at chance
LONGEST_NAME = 80


def _fit(settings: FitSettings, start: Sketch | None, counts: csr_array) -> Work[None]:
    model = yield from engines.fit(counts, settings, start.as_start(counts) if start else None)
    order = np.argsort(-model.theta.mean(axis=0), kind="stable")  # so that the numbers follow `Topics.shares`
    yield replace(model, topic_word=model.topic_word[order], doc_topic=np.take(model.doc_topic, order, axis=1))


@dataclass(eq=False, repr=False)
class Topics(Run[FitSettings]):
    command: ClassVar[str] = "fit"
    title: ClassVar[str] = "Fitting topics"

    start: Sketch | None = None  # topics to begin from, on this corpus's vocabulary
    names: dict[int, str] = field(default_factory=dict)  # the user's, by topic number
    earlier: Sketch | None = None  # the topics of the fit before, on this corpus's vocabulary
    earlier_names: dict[int, str] = field(default_factory=dict)  # those that have not found their topic here

    def __post_init__(self) -> None:
        check_k(self.settings.k, self.corpus.counts)

    def work(self, workers: Workers) -> Work[None]:
        if self.has_result:
            return
        self.records = []  # a stopped fit starts again
        counts = self.corpus.counts
        task = Task(partial(_fit, self.settings, self.start), memory=engines.fit_bytes(counts, self.settings.k))
        with closing(workers.stream([task], counts)) as records:
            for record in records:
                if isinstance(record, Model) and self.earlier:
                    self._place_names(self.earlier.match(Sketch.of(record.topic_word)))
                yield record

    def forecast(self) -> float:
        return engines.fit_seconds(self.corpus.counts, self.settings.k, self.settings.engine)

    @property
    def has_result(self) -> bool:
        return bool(self.of(Model))

    def summary(self) -> dict[str, Any]:
        priors = {"k": self.settings.k, "alpha": self.settings.alpha, "beta": self.settings.beta}
        return priors | {"topics": self.top_words(), "verdict": self._verdict()}

    def _verdict(self) -> str:
        k, count = self.model.k, len(self.corpus.rows)
        sentences = [
            f"{k} topic{'s' * (k > 1)} in {count:,} document{'s' * (count > 1)}.",
            f"The largest is “{self.name(1)}”, with {self.shares[0]:.0%} of the average document.",
        ]
        if weak := int((self.coherence <= WEAK).sum()):
            sentences.append(f"{weak} of them {'is' if weak == 1 else 'are'} weak, with top words that seldom meet.")
        if repeats := sum(twin > 0 for twin in self._twins):
            sentences.append(f"{repeats} of them nearly repeat another, so a smaller K may serve.")
        if lost := ", ".join(f"“{name}”" for name in self.earlier_names.values() if name not in self.names.values()):
            sentences.append(f"No topic here is close enough to take over the name {lost}.")
        if self.model.sampled:
            sentences.append(
                f"To fit in memory, the topics were learnt from a random sample of {self.model.sampled:,} documents "
                "and then applied to all."
            )
        return " ".join(sentences)

    @cached_property
    def model(self) -> Model:
        if not self.has_result:
            raise InputError("The fit has not finished, so there are no topics yet.")
        return self.of(Model)[-1]

    @cached_property
    def sketch(self) -> Sketch:
        return Sketch.of(self.model.topic_word)

    @cached_property
    def shares(self) -> np.ndarray:
        """Each topic's mean θ: every document counts equally, whatever its length."""
        return self.model.theta.mean(axis=0)

    @cached_property
    def coherence(self) -> np.ndarray:
        return npmi(self.corpus.counts, self.sketch.words)

    @cached_property
    def _twins(self) -> list[int]:
        """The number of the topic that each one nearly repeats, or 0."""
        similarity = self.sketch.similarity(self.sketch) - np.eye(self.model.k)
        return np.where(similarity.max(axis=1) >= DUPLICATE, similarity.argmax(axis=1) + 1, 0).tolist()

    @cached_property
    def _word_totals(self) -> np.ndarray:
        return self.corpus.counts.sum(axis=0)

    @property
    def numbers(self) -> range:
        return range(1, self.settings.k + 1)

    def _index(self, topic: int) -> int:
        if topic not in self.numbers:
            raise InputError(f"Topics are numbered from 1 to {self.settings.k}, so there is no topic {topic}.")
        return int(topic) - 1

    def name(self, topic: int) -> str:
        """The user's name for a topic, or else its three commonest words."""
        words = self.sketch.words[self._index(topic), :3]
        return self.names.get(topic) or ", ".join(self.corpus.vocabulary[word] for word in words)

    def label(self, topic: int) -> str:
        return f"{topic} · {self.name(topic)}"

    def rename(self, topic: int, name: str) -> None:
        """An empty name brings the top words back."""
        if len(name := " ".join(name.split())) > LONGEST_NAME:
            raise InputError(f"A topic's name can have at most {LONGEST_NAME} characters.")
        self.names = {key: kept for key, kept in (self.names | {self._index(topic) + 1: name}).items() if kept}

    def inherit_names(self, earlier: "Topics | None") -> None:
        """Once this fit ends, the names of an earlier one go to the topics that match theirs."""
        if earlier is None:
            return
        # An unfinished fit still holds the names that it was waiting to place.
        sketch, names = (
            (earlier.sketch, earlier.names) if earlier.has_result else (earlier.earlier, earlier.earlier_names)
        )
        if sketch and names:
            self.earlier = sketch.translated(earlier.corpus.vocabulary, self.corpus.vocabulary)
            self.earlier_names = dict(names)

    def _place_names(self, pairs: list[tuple[int, int, float]]) -> None:
        for old, new, similarity in pairs:
            if similarity >= SAME_TOPIC and old + 1 in self.earlier_names:
                self.rename(new + 1, self.earlier_names.pop(old + 1))

    def without(self, words: Iterable[str], corpus: Corpus | None = None) -> Self:
        """A new fit, not yet run, that starts from these topics on the corpus with more stop words."""
        corpus = corpus or self.corpus
        stopped = (words,) if isinstance(words, str) else tuple(words)
        kept = tuple(word for word in corpus.cleaning.keep_words if word not in stopped)
        cleaning = replace(corpus.cleaning, stop_words=corpus.cleaning.stop_words + stopped, keep_words=kept)
        corpus = corpus.recleaned(cleaning)
        refit = type(self)(
            corpus, self.settings, start=self.sketch.translated(self.corpus.vocabulary, corpus.vocabulary)
        )
        refit.inherit_names(self)
        return refit

    def top_words(self, n: int = 10) -> list[list[str]]:
        return self.sketch.top_words(self.corpus.vocabulary, n)

    def overview(self) -> pd.DataFrame:
        """A row per topic. `share` is its mean over documents; `flag` marks weak and duplicate topics."""
        flags = [
            ", ".join(["weak"] * bool(score <= WEAK) + [f"duplicate of {twin}"] * bool(twin))
            for score, twin in zip(self.coherence, self._twins, strict=True)
        ]
        columns = {"topic": self.numbers, "name": [self.name(topic) for topic in self.numbers], "share": self.shares}
        words = [", ".join(words) for words in self.top_words()]
        return pd.DataFrame(columns | {"coherence": self.coherence, "flag": flags, "words": words})

    @cached_property
    def _circles(self) -> tuple[np.ndarray, np.ndarray]:
        return layout.circles(self.model.phi, self.shares)

    def map(self) -> pd.DataFrame:
        """The overview, with each topic's circle on the map: `x`, `y` and `radius`."""
        centres, radii = self._circles
        return self.overview().assign(x=centres[:, 0], y=centres[:, 1], radius=radii)

    def words(self, topic: int, n: int = 20, relevance: float = 1.0) -> pd.DataFrame:
        """A topic's words by LDAvis's relevance: λ = 1 ranks by probability, and λ = 0 by lift over the corpus."""
        if not 0 <= relevance <= 1:
            raise InputError(f"Relevance must be from 0 to 1, not {relevance:g}.")
        tokens, totals = self.model.topic_word[self._index(topic)], self._word_totals
        used = np.flatnonzero((tokens >= min(0.1, tokens.max())) & (totals > 0))  # the prior alone would win on lift
        phi = self.model.phi[topic - 1, used]
        scores = np.log(phi) - (1 - relevance) * np.log(totals[used] / totals.sum())
        best = np.argsort(-scores, kind="stable")[:n]
        columns = {"topic": topic, "word": [self.corpus.vocabulary[word] for word in used[best]]}
        counts = {"in_topic": tokens[used[best]].astype(float), "in_corpus": totals[used[best]]}
        return pd.DataFrame(columns | {"probability": phi[best], "relevance": scores[best]} | counts)

    def word_topics(self, text: str) -> pd.DataFrame:
        """How the uses of a word, or of several together, divide among the topics. Empty if none is counted."""
        tokens = self.model.topic_word[:, [word for *_, word in self.corpus.word_spans(text)]].sum(axis=1, dtype=float)
        return self.mixture(tokens / tokens.sum()) if tokens.any() else self.mixture(tokens).iloc[:0]

    def mixture(self, theta: np.ndarray) -> pd.DataFrame:
        """Shares of the topics, such as one document's θ, as a table with the largest first."""
        table = pd.DataFrame({"topic": self.numbers, "name": map(self.name, self.numbers), "share": theta})
        return table.sort_values("share", ascending=False, kind="stable", ignore_index=True)

    def document_topics(self) -> pd.DataFrame:
        """A row per document: its `row` in the source, the source's other columns, and θ."""
        return document_table(pd.DataFrame({"row": self.corpus.rows}), self.corpus.columns(), self.model.theta)

    def listing(self, positions: np.ndarray, topic: int | None = None) -> pd.DataFrame:
        """Documents by position in the corpus, each with the share of one topic, or else of its largest."""
        theta = self.model.theta[positions]
        topics = np.full(len(theta), self._index(topic)) if topic else theta.argmax(axis=1)
        columns = {"row": self.corpus.rows[positions], "topic": topics + 1, "share": theta[range(len(theta)), topics]}
        texts = [self.corpus.text(position) for position in positions]
        return pd.DataFrame(columns | {"text": texts}, index=pd.Index(positions, name="document"))

    def typical_documents(self, topic: int, n: int = 5) -> pd.DataFrame:
        """The documents with the largest share of a topic. Of identical ones, only the first."""
        ranked = np.argsort(-self.model.theta[:, self._index(topic)], kind="stable")[: 1000 + 10 * n]
        firsts = np.unique(document_groups(self.corpus.counts[ranked]), return_index=True)[1]
        return self.listing(ranked[firsts[:n]], topic)

    def find(self, query: str) -> np.ndarray:
        """The positions of all the documents that match, best first. An empty query matches all."""
        return documents.find(self.corpus, query.strip()) if query.strip() else np.arange(len(self.corpus.rows))

    def search(self, query: str, n: int = 100) -> pd.DataFrame:
        """The documents that best match a word, a phrase, a value in any column or a row number."""
        return self.listing(self.find(query)[:n])

    def excerpt(self, document: int, topic: int | None = None, length: int = 500) -> documents.Excerpt:
        text, theta = self.corpus.text(document), self.model.theta[document]
        return documents.excerpt(self.corpus, text, theta, self.model.phi, topic, length)

    @cached_property
    def has_dates(self) -> bool:
        return (dates := self.corpus.dates()) is not None and bool(dates.notna().any())

    @cached_property
    def has_categories(self) -> bool:
        return (categories := self.corpus.categories()) is not None and bool(categories.notna().any())

    @cached_property
    def _trends(self) -> dict[tuple[str | None, str | None], pd.DataFrame]:
        return {}

    def over_time(self, column: str | None = None, period: str | None = None) -> pd.DataFrame:
        """Each topic's mean share in each period, with a 95% interval. `attrs["period"]` says which period."""
        if (key := (column or self.corpus.date_column, period)) not in self._trends:  # reading dates is slow
            if (dates := self.corpus.dates(column)) is None:
                raise InputError("This corpus has no date column.")
            period = period or trends.fitting_period(dates[~pd.Index(self.corpus.rows).duplicated()])
            table = trends.group_shares(self.model.theta, trends.period_starts(dates, period), self.corpus.rows)
            table.attrs["period"] = period
            self._trends[key] = table
        return self._trends[key].copy()

    def by_category(self, column: str | None = None) -> pd.DataFrame:
        """Each topic's mean share in each category, with a 95% interval."""
        if (categories := self.corpus.categories(column)) is None:
            raise InputError("This corpus has no category column.")
        return trends.group_shares(self.model.theta, categories.rename("category"), self.corpus.rows)

    def apply(self, new: str | Iterable[str] | Corpus) -> pd.DataFrame:
        """θ of new texts, or of every row of another corpus. It is missing where the model knows none of the words."""
        others = pd.DataFrame()
        if isinstance(new, Corpus):
            if not (text_columns := new.applied.text_columns):
                raise InputError(f"{new.name} holds word counts, and the model can be applied only to text.")
            texts, others = new.source.texts(text_columns), new.source.table.drop(columns=list(text_columns))
        else:
            texts = [new] if isinstance(new, str) else new
        counts = self.corpus.count_new(texts)
        known = counts.sum(axis=1)
        theta = np.where(known[:, None] > 0, infer(self.model, counts), np.nan)
        own = pd.DataFrame({"row": np.arange(1, len(known) + 1), "known_words": known})
        return document_table(own, others.reset_index(drop=True), theta)
