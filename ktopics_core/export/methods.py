"""A paragraph on what was done, for the methods section of a paper."""

from collections.abc import Callable
from typing import Any

from ktopics_core.analysis import Analysis
from ktopics_core.corpus.record import Corpus
from ktopics_core.explore import Topics
from ktopics_core.export.tables import finished
from ktopics_core.lda.model import Sweep

ENGINE_NAMES = {
    "cvb0": "collapsed variational Bayes of order zero (CVB0; Asuncion et al. 2009)",
    "gensim": "gensim's online variational Bayes",
}


def _corpus(corpus: Corpus) -> str:
    applied, (documents, words) = corpus.applied, corpus.counts.shape
    steps = {
        f"split into passages of about {applied.passage_words:,} words": applied.passage_words,
        "lower-cased": applied.text_columns,
        "tokenised at Unicode word breaks": applied.text_columns,
        "reduced to lemmas": applied.lemmas,
        "searched for two-word phrases": applied.phrases,
    }
    removed = {
        "numbers": applied.text_columns,
        f"stop words (language: {applied.language})": applied.language not in (None, "none"),
        f"the author's own stop words ({len(applied.stop_words):,})": applied.stop_words,
        f"words of fewer than {applied.min_length} letters": (applied.min_length or 0) > 1,
        f"words in fewer than {applied.min_documents} documents": (applied.min_documents or 0) > 1,
        f"words in more than {100 * (applied.max_share or 1):g}% of documents": (applied.max_share or 1) < 1,
        f"all but the {words:,} most widespread words": words == applied.max_words,
    }
    sentences = [f"The source, {corpus.name}, has {corpus.rows_read:,} rows."]
    for opening, parts in (("The text was", steps), ("Cleaning removed", removed)):
        if done := [part for part, happened in parts.items() if happened]:
            sentences.append(f"{opening} {', '.join(done[:-1])}{' and ' * (len(done) > 1)}{done[-1]}.")
    size = f"The corpus has {documents:,} documents, {words:,} distinct words and {corpus.counts.sum():,} tokens."
    return " ".join([*sentences, size])


def _choice(run: Any) -> str:
    result = f"It recommended K = {run.recommended_k}." if run.recommended_k else "It found no clear topic structure."
    return (
        f"To choose the number of topics, a model of {run.cap} topics was fitted in each of {len(run.ladders)} "
        "repeats and its topics were merged pair by pair, "
        "with each size scored on held-out documents by document completion. "
        f"The rule takes the K at which held-out log-likelihood levels off against ln K, or else its bend. {result}"
    )


def _comparison(run: Any) -> str:
    return f"Separate fits over a range of K were compared by these metrics: {', '.join(run.summary()['metrics'])}."


def _tuning(run: Any) -> str:
    settings = run.settings
    search = "random search" if settings.rule == "random" else f"an ant colony with the {settings.rule} deposit rule"
    (lowest_alpha, highest_alpha), (lowest_beta, highest_beta) = settings.ranges
    return (
        f"The priors were tuned at K = {settings.k} by {search} ({len(run.ants())} trials, α from {lowest_alpha:g} to "
        f"{highest_alpha:g} and β from {lowest_beta:g} to {highest_beta:g}), minimising perplexity on validation "
        f"documents.{' The winner was then scored on separate test documents.' if run.gain else ''}"
    )


def _fit(topics: Topics) -> str:
    settings, sampled = topics.settings, topics.model.sampled
    documents = f"a random sample of {sampled:,} documents, then applied to all," if sampled else "all documents"
    start = "the topics of an earlier fit" if topics.start else f"a random start with seed {settings.seed}"
    return (
        f"Latent Dirichlet allocation with K = {settings.k}, α = {settings.alpha:.4g} per topic and β = "
        f"{settings.beta:.4g} was fitted to {documents} by {ENGINE_NAMES[settings.engine]}, in "
        f"{len(topics.of(Sweep))} sweeps from {start}. A topic's share is its mean proportion over documents, and its "
        "coherence is the mean normalised pointwise mutual information of its ten top words within documents."
    )


def paragraph(analysis: Analysis) -> str:
    describe: dict[str, Callable[[Any], str]] = {
        "choose-k": _choice,
        "compare": _comparison,
        "tune": _tuning,
        "fit": _fit,
    }
    sentences, corpus = [], None
    for command, run in finished(analysis).items():
        if corpus is None or run.corpus.counts is not corpus.counts:  # each run keeps the cleaning that it ran on
            sentences += ["The cleaning was then changed."] * (corpus is not None) + [_corpus(corpus := run.corpus)]
        sentences.append(describe[command](run) + " This step was stopped early." * (run.state != "done"))
    return " ".join(sentences)
