"""The one scorer for every engine: perplexity by document completion."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ktopics_core.corpus.record import document_groups
from ktopics_core.errors import InputError
from ktopics_core.lda.lanes import WIDTH, kernel, larger, load, packed, splat, store, total, zeros
from ktopics_core.lda.model import Model

FEWEST_DOCUMENTS = 10
FOLD_IN_ROUNDS = 50
FOLD_IN_TOLERANCE = 2e-3  # the share of a document's tokens that may still move between topics


def folds(counts: csr_array, n: int, seed: int) -> np.ndarray:
    """Deal documents at random into n folds. Identical documents share a fold, or the score is flattered."""
    groups = document_groups(counts)
    distinct = int(groups.max()) + 1
    if distinct < FEWEST_DOCUMENTS:
        raise InputError(
            f"Holding documents out needs at least {FEWEST_DOCUMENTS} different ones, and this corpus has {distinct}. "
            "Add documents, or split long ones into passages."
        )
    return np.random.default_rng(seed).permutation(distinct)[groups] % n


def flat(counts: csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Row bounds, words and counts in the types that the kernels are compiled for."""
    return counts.indptr.astype(np.int64), counts.indices.astype(np.int32), counts.data.astype(np.float32)


@kernel
def _fold_in(
    bounds: np.ndarray, words: np.ndarray, counts: np.ndarray, phi: np.ndarray, alpha: float, doc_topic: np.ndarray
) -> None:
    """CVB0 within each document. Leaving each token out of its own estimate keeps short documents from overfitting."""
    width, longest = phi.shape[1], 0
    for doc in range(len(doc_topic)):
        longest = max(longest, bounds[doc + 1] - bounds[doc])
    gamma, target = np.empty(longest * width, np.float32), np.empty(width, np.float32)
    prior, zero = splat(alpha), splat(0)
    for doc in range(len(doc_topic)):
        first, row = bounds[doc], doc * width
        for round_number in range(FOLD_IN_ROUNDS):
            moved, length = zero, 0.0
            for pair in range(first, bounds[doc + 1]):
                word, slot, mass = words[pair] * width, (pair - first) * width, zero
                for topic in range(0, width, WIDTH):
                    weight = load(phi, word + topic)
                    if round_number:  # the first round weighs words alone, so that their order does not matter
                        weight = weight * (
                            larger(load(doc_topic, row + topic) - load(gamma, slot + topic), zero) + prior
                        )
                    store(target, topic, weight)
                    mass = mass + weight
                scale, count = splat(np.float32(1) / total(mass)), splat(counts[pair])
                for topic in range(0, width, WIDTH):
                    new = load(target, topic) * scale
                    change = (new - (load(gamma, slot + topic) if round_number else zero)) * count
                    store(gamma, slot + topic, new)
                    store(doc_topic, row + topic, larger(load(doc_topic, row + topic) + change, zero))
                    moved = moved + larger(change, zero)
                length += counts[pair]
            if total(moved) <= FOLD_IN_TOLERANCE * length:
                break


@kernel
def _pair_likelihoods(
    bounds: np.ndarray, words: np.ndarray, theta: np.ndarray, phi: np.ndarray, out: np.ndarray
) -> None:
    width = phi.shape[1]
    for doc in range(len(theta)):
        for pair in range(bounds[doc], bounds[doc + 1]):
            likelihood = splat(0)
            for topic in range(0, width, WIDTH):
                likelihood = likelihood + load(theta, doc * width + topic) * load(phi, words[pair] * width + topic)
            out[pair] = total(likelihood)


def fold_in(counts: csr_array, phi: np.ndarray, alpha: float) -> np.ndarray:
    """Each document's expected tokens per topic, with φ fixed."""
    doc_topic = zeros(counts.shape[0], len(phi))
    _fold_in(*flat(counts), packed(phi.T), float(alpha), doc_topic)
    return doc_topic[:, : len(phi)]


def pair_likelihoods(counts: csr_array, theta: np.ndarray, phi: np.ndarray) -> np.ndarray:
    """Σ_k θ_dk φ_kw for each stored (document, word) pair."""
    out = np.empty(counts.nnz)
    _pair_likelihoods(*flat(counts)[:2], packed(theta), packed(phi.T), out)
    return out


def with_values(counts: csr_array, values: np.ndarray) -> csr_array:
    matrix = csr_array((values, counts.indices, counts.indptr), shape=counts.shape, copy=True)
    matrix.eliminate_zeros()
    return matrix


def infer(model: Model, counts: csr_array) -> np.ndarray:
    """θ of new documents."""
    return Model(model.topic_word, fold_in(counts, model.phi, model.alpha), model.alpha, model.beta).theta


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Whole documents, each cut into two random halves: θ comes from one and the other is scored."""

    observed: csr_array
    scored: csr_array
    unseen_tokens: int  # left out, because no training document has their word

    @classmethod
    def of(cls, documents: csr_array, training: csr_array, seed: int) -> Self:
        known = np.where(training.sum(axis=0)[documents.indices] > 0, documents.data, 0)
        pairs = np.repeat(np.arange(documents.nnz), known)
        docs = np.repeat(np.arange(documents.shape[0]), np.diff(documents.indptr))[pairs]
        shuffled = pairs[np.argsort(docs + np.random.default_rng(seed).random(len(pairs)))]
        scored = np.bincount(shuffled[1::2], minlength=documents.nnz)
        if not scored.any():
            raise InputError("The documents share too few words to score a model. Add documents or relax the filters.")
        unseen = int(documents.sum() - known.sum())
        return cls(with_values(documents, known - scored), with_values(documents, scored), unseen)

    @property
    def tokens(self) -> int:
        return int(self.scored.sum())

    def likelihoods(self, model: Model) -> np.ndarray:
        """Of one token of each scored (document, word) pair."""
        return pair_likelihoods(self.scored, infer(model, self.observed), model.phi)

    def by_document(self, per_token: np.ndarray) -> np.ndarray:
        return with_values(self.scored, self.scored.data * per_token).sum(axis=1)

    def log_likelihoods(self, model: Model) -> np.ndarray:
        return self.by_document(np.log(self.likelihoods(model)))

    def perplexity(self, model: Model) -> float:
        return float(np.exp(-self.log_likelihoods(model).sum() / self.tokens))


def split(counts: csr_array, held: np.ndarray, seed: int) -> tuple[csr_array, HeldOut]:
    """The training documents, and those marked in `held` made ready for scoring."""
    training = counts[~held]
    return training, HeldOut.of(counts[held], training, seed)
