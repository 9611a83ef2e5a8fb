"""Dates with a month's name in another language, respelled in English. The names are ICU's."""

import re
from collections import Counter
from datetime import date
from functools import cache

import pandas as pd
from icu4py.messageformat import MessageFormat

from ktopics_core.corpus.languages import LANGUAGES
from ktopics_core.corpus.words import fold

_ENGLISH = "jan feb mar apr may jun jul aug sep oct nov dec"
_OWN_CALENDAR = ("fa", "th")  # their years are not Gregorian
_WORD = re.compile(r"[^\s\d.,،/'-]+")
_TOKEN = re.compile(rf"\d+|{_WORD.pattern}")
_CLOCK = r"\D+\d\d?:\d\d.*"


@cache
def _date_words(language: str) -> dict[str, str]:
    """Each word that the language's dates hold, with the English month that it names, if any."""
    whole = MessageFormat("{day,date,full} {day,date,EEE}", language)
    days = [date(2024, month, day) for month in (1, 4) for day in range(1, 8)]
    words = {word: "" for day in days for word in _WORD.findall(fold(whole.format({"day": day})))}
    words["er"] = ""  # as in "1er mars", which ICU does not write
    names = MessageFormat("{day,date,MMMM}|{day,date,MMM}|{day,date,LLLL}|{day,date,LLL}", language)
    for month, english in enumerate(_ENGLISH.split(), 1):
        for name in fold(names.format({"day": date(2024, month, 15)})).split("|"):
            if not re.search(r"\d", name):
                words[_WORD.findall(name)[-1]] = english
    return words


def in_english(cells: pd.Series) -> pd.Series:
    """Missing where a cell is no such date. The column settles the language: "listopada" is November or October."""
    cells = cells.map(fold).str.replace(_CLOCK, "", regex=True)
    used = Counter(word for cell in cells for word in _WORD.findall(cell))
    known = [_date_words(language) for language in LANGUAGES if language not in _OWN_CALENDAR]
    fits = [sum(used[word] for word in words) for words in known]
    likeliest = [words for words, fit in zip(known, fits, strict=True) if fit == max(fits)]
    readings = {word: {words[word] for words in likeliest if word in words} for word in used}
    meaning = {word: agreed.pop() for word, agreed in readings.items() if len(agreed) == 1}

    def respell(cell: str) -> str | None:
        tokens = _TOKEN.findall(cell)
        months = [place for place, token in enumerate(tokens) if meaning.get(token)]
        if not months or not all(token.isdigit() or token in meaning for token in tokens):
            return None
        parts = [token if token.isdigit() else "" for token in tokens]
        parts[months[-1]] = meaning[tokens[months[-1]]]  # the last, because Spanish "mar" is also Tuesday
        return " ".join(filter(None, parts))

    return cells.map(respell).astype("str")
