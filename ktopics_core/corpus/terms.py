"""From words to the terms that are counted: stop words, lemmas, phrases and frequency limits."""

import re
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from ktopics_core.corpus.cleaning import Cleaning
from ktopics_core.corpus.languages import lemmatise, stop_words
from ktopics_core.corpus.words import UNSPACED, Tokens, fold
from ktopics_core.errors import InputError

DROPPED = 0  # the number of the empty term, which stands in for every word that is not counted
LONGEST_WORD = 40
LEAST_PHRASE_SCORE = 0.5  # normalised pointwise mutual information: 0 is chance, 1 is never apart
FEWEST_WORDS = 100  # a guessed limit gives way rather than leave fewer words than this
MOST_WORDS = 50_000

# Numbers, amounts and ordinals, but not "3d" or "mp3"; and the endings that Japanese word breaks leave behind.
_NOT_A_TERM = re.compile(r"\d[\d,;'].*|\d(?:st|nd|rd|th|m|bn|k|am|pm)?|[ぁ-ん]{1,2}")
_SHORT_WORDS_SCRIPT = re.compile(f"[{UNSPACED}가-힣]{{2}}")


def listed(words: tuple[str, ...], language: str | None) -> set[str]:
    """The user's words as they would be counted: "New York" is the phrase new_york, "COVID-19" is two words."""
    folded = {"_".join(fold(word, language).split()) for word in words}
    return folded | {piece for word in folded for piece in re.split(r"[-'.]", word)}


def wanted(words: list[str], cleaning: Cleaning) -> np.ndarray:
    """Which folded words pass the stop lists and the length filter."""
    kept, shortest = listed(cleaning.keep_words, cleaning.language), cleaning.min_length or 0
    stopped = (stop_words(cleaning.language) - kept) | listed(cleaning.stop_words, cleaning.language)
    return np.array(
        [
            word not in stopped and (len(word) >= shortest or word in kept or bool(_SHORT_WORDS_SCRIPT.match(word)))
            for word in words
        ],
        dtype=bool,
    )


def to_terms(tokens: Tokens, cleaning: Cleaning) -> Tokens:
    """The same run of tokens, each now its term or DROPPED."""
    kept = listed(cleaning.keep_words, cleaning.language)
    terms = [
        word if passes and (word in kept or (len(word) <= LONGEST_WORD and not _NOT_A_TERM.fullmatch(word))) else ""
        for word, passes in zip(tokens.words, wanted(tokens.words, cleaning).tolist(), strict=True)
    ]
    if cleaning.lemmas:
        terms = lemmatise(terms, cleaning.language)
    numbers = {"": DROPPED}
    number_of_word = np.array([numbers.setdefault(term, len(numbers)) for term in terms], np.int32)
    if cleaning.lemmas:
        number_of_word[~wanted(terms, cleaning)] = DROPPED
    return Tokens(list(numbers), number_of_word[tokens.ids], tokens.bounds)


def find_phrases(terms: Tokens, min_count: int) -> list[str]:
    _, pairs = _neighbours(terms)
    distinct, together = np.unique(pairs, return_counts=True)
    first, second = np.divmod(distinct, len(terms.words))
    total = len(terms.ids)
    share = np.bincount(terms.ids) / total
    score = np.log(together / total / (share[first] * share[second])) / -np.log(together / total)
    chosen = (together >= min_count) & (score >= LEAST_PHRASE_SCORE) & (first != second)
    return [f"{terms.words[a]}_{terms.words[b]}" for a, b in zip(first[chosen], second[chosen], strict=True)]


def join_phrases(terms: Tokens, phrases: list[str]) -> Tokens:
    """Each phrase takes the place of its first word, and its second word is DROPPED."""
    if not phrases:
        return terms
    number = {word: index for index, word in enumerate(terms.words)}
    halves = np.array([[number.get(half, DROPPED) for half in phrase.partition("_")[::2]] for phrase in phrases])
    keys = halves[:, 0] * len(terms.words) + halves[:, 1]
    positions, pairs = _neighbours(terms)
    found = np.isin(pairs, keys)
    positions, pairs = positions[found], pairs[found]
    # Where phrases overlap, as in "new york times", read from the left: every other one in a run is joined.
    run_start = np.maximum.accumulate(np.where(np.diff(positions, prepend=-2) > 1, positions, 0))
    joined = (positions - run_start) % 2 == 0
    order, ids = np.argsort(keys), terms.ids.copy()
    ids[positions[joined]] = len(terms.words) + order[np.searchsorted(keys[order], pairs[joined])]
    ids[positions[joined] + 1] = DROPPED
    return Tokens(terms.words + phrases, ids, terms.bounds)


def _neighbours(terms: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """The position and a key of every two terms that stand side by side in one text."""
    counted = terms.ids != DROPPED
    follows = np.append(counted, False)
    follows[terms.bounds] = False
    positions = np.flatnonzero(counted & follows[1:])
    return positions, terms.ids[positions].astype(np.int64) * len(terms.words) + terms.ids[positions + 1]


def count(tokens: Tokens) -> csr_array:
    ones = np.ones(len(tokens.ids), np.int32)
    counts = csr_array((ones, tokens.ids, tokens.bounds), shape=(len(tokens.bounds) - 1, len(tokens.words)), copy=True)
    counts.sum_duplicates()
    return counts


def guess_limits(spread: np.ndarray, documents: int, cleaning: Cleaning) -> Cleaning:
    """Fill in the frequency limits. `spread` is the number of documents that hold each term."""
    least = cleaning.min_documents
    if least is None:
        least = 1 if documents < 20 else 2 if documents < 1000 else 3 if documents < 5000 else 5
        while least > 1 and np.count_nonzero(spread >= least) < FEWEST_WORDS:
            least -= 1
    enough = np.count_nonzero((spread >= max(least, 1)) & (spread <= documents / 2)) >= FEWEST_WORDS
    share = cleaning.max_share or (0.5 if documents >= 50 and enough else 1.0)
    return replace(cleaning, min_documents=least, max_share=share, max_words=cleaning.max_words or MOST_WORDS)


def within_limits(words: list[str], spread: np.ndarray, documents: int, cleaning: Cleaning) -> np.ndarray:
    """Which terms pass the frequency limits. Terms already removed have a spread of -1."""
    if not (spread > 0).any():
        raise InputError(
            "No word is left once stop words, numbers and short words are removed. "
            "Check the text column, or relax the language, stop_words or min_length."
        )
    keep = spread >= (cleaning.min_documents or 0)
    if not spread[keep].any():
        raise InputError(
            f"No word is in {cleaning.min_documents:,} documents or more. "
            f"Lower min_documents (the fewest documents per word) to {spread.max():,} or less."
        )
    keep &= spread / documents <= (cleaning.max_share or 1)
    if not spread[keep].any():
        raise InputError(
            f"Every remaining word is in more than {cleaning.max_share:.1%} of the documents. "
            "Raise max_share (the largest share of documents per word)."
        )
    if cleaning.max_words and keep.sum() > cleaning.max_words:
        ranked = sorted(np.flatnonzero(keep).tolist(), key=lambda index: (-spread[index], words[index]))
        keep[ranked[cleaning.max_words :]] = False
    if kept := listed(cleaning.keep_words, cleaning.language):
        keep |= np.array([word in kept for word in words]) & (spread > 0)
    return keep
