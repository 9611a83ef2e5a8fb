"""Reading the files that a fitted model is to be applied to."""

from dataclasses import replace

from ktopics_core.corpus import Cleaning, Corpus, read

_UNFILTERED = Cleaning(language="none", min_length=1, min_documents=1, max_share=1)


def read_like(corpus: Corpus, files: list[tuple[str, bytes]]) -> Corpus:
    """With the text taken from the same columns as the corpus's, if the files have them."""
    new, wanted = read(files, _UNFILTERED), corpus.applied.text_columns
    if wanted and wanted != new.applied.text_columns and set(wanted) <= set(new.source.table):
        return new.recleaned(replace(_UNFILTERED, text_columns=wanted))
    return new
