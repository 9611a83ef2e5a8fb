"""The choices that turn a source into word counts."""

from dataclasses import dataclass, field, replace
from typing import Any

from ktopics_core.errors import InputError


def _choice(default: Any, explanation: str, least: int | None = None) -> Any:
    return field(default=default, metadata={"help": explanation, "least": least})


@dataclass(frozen=True)
class Cleaning:
    """None means "guess". Count files are left unfiltered, apart from the choices made here."""

    text_columns: tuple[str, ...] | None = _choice(None, "The column that holds the text. Several are joined.")
    language: str | None = _choice(None, "The language of the stop words and lemmas: a code such as en, or none.")
    date_column: str | None = _choice(None, "The column that holds each document's date. Empty for none.")
    day_first: bool | None = _choice(None, "Whether 01/02/2024 is the first of February.")
    category_column: str | None = _choice(None, "The column that sorts documents into groups. Empty for none.")
    stop_words: tuple[str, ...] = _choice((), "Words to remove, besides the language's own stop words.")
    keep_words: tuple[str, ...] = _choice((), "Words to keep, whatever the stop list and the limits say.")
    min_length: int | None = _choice(None, "Remove words with fewer letters than this.", least=1)
    min_documents: int | None = _choice(None, "Remove words found in fewer documents than this.", least=0)
    max_share: float | None = _choice(None, "Remove words found in more than this share of documents, from 0 to 1.")
    max_words: int | None = _choice(None, "Keep at most this many words, the most widespread first.", least=1)
    lemmas: bool = _choice(False, "Reduce words to their dictionary form, so that mice counts as mouse.")
    phrases: bool = _choice(False, "Join pairs of words that belong together, such as new_york.")
    phrase_min_count: int = _choice(10, "How often a pair must occur to become a phrase.", least=1)
    passage_words: int = _choice(0, "Split documents into passages of about this many words. 0 keeps them whole.", 0)

    def __post_init__(self) -> None:
        for name in ("text_columns", "stop_words", "keep_words"):
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(map(str, given)))
        for name, choice in self.__dataclass_fields__.items():
            value, least = getattr(self, name), choice.metadata["least"]
            if None not in (value, least) and value < least:
                raise InputError(f"{name} must be at least {least}, not {value}.")
        if self.max_share is not None and not 0 < self.max_share <= 1:
            raise InputError(f"max_share must be above 0 and at most 1, not {self.max_share}.")

    def for_counting(self) -> "Cleaning":
        """Without the choices that have no effect on the counts."""
        return replace(self, date_column=None, day_first=None, category_column=None)
