"""Small corpora with known topics."""

from ktopics_core.corpus import read
from ktopics_core.corpus.planted import Planting, plant


def as_corpus(counts):
    return read(counts, vocabulary=[f"w{word}" for word in range(counts.shape[1])])


def planted(k=5, documents=300, length=50, words=300, **options):
    return as_corpus(plant(Planting(k, documents, length, words, **options)))
