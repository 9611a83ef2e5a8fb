"""From what the user has to word counts: `read` makes a `Corpus`, as a `Cleaning` says."""

from ktopics_core.corpus.cleaning import Cleaning
from ktopics_core.corpus.reader import read
from ktopics_core.corpus.record import Corpus

__all__ = ["Cleaning", "Corpus", "read"]
