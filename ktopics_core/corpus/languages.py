"""Stop words, lemmas, and guessing the language from its stop words."""

from functools import cache

import numpy as np
import pandas as pd
import stopwordsiso

from ktopics_core.corpus.source import spread_sample
from ktopics_core.corpus.words import fold, tokenise
from ktopics_core.errors import InputError

NO_LANGUAGE = "none"
_NAMES = """af Afrikaans ar Arabic eu Basque bn Bengali br Breton bg Bulgarian ca Catalan zh Chinese hr Croatian
cs Czech da Danish nl Dutch en English eo Esperanto et Estonian fi Finnish fr French gl Galician de German el Greek
gu Gujarati ha Hausa he Hebrew hi Hindi hu Hungarian hy Armenian id Indonesian ga Irish it Italian ja Japanese
ko Korean ku Kurdish la Latin lv Latvian lt Lithuanian ms Malay mr Marathi no Norwegian fa Persian pl Polish
pt Portuguese ro Romanian ru Russian sk Slovak sl Slovenian so Somali st Sotho es Spanish sw Swahili sv Swedish
tl Tagalog th Thai tr Turkish uk Ukrainian ur Urdu vi Vietnamese yo Yoruba zu Zulu none None"""
LANGUAGES = dict(zip(_NAMES.split()[::2], _NAMES.split()[1::2], strict=True))

# The library's English list holds "computer", "research" and "world", so English has its own.
_ENGLISH = """a about above according across actually after afterwards again against ago ain all almost alone along
already also although always am among amongst an and another any anybody anyhow anyone anything anyway anywhere are
aren arent around as at away be became because become becomes becoming been before behind being below beside besides
between beyond both but by came can cannot cant come comes could couldn couldnt d did didn didnt do does doesn doesnt
doing don done dont down during each eg either else elsewhere enough etc even ever every everybody everyone everything
everywhere except few for from further furthermore get gets getting go goes going gone got gotten had hadn has hasn
have haven having he hence her here hereby herein hers herself him himself his how however i ie if im in indeed instead
into is isn isnt it its itself ive just least less lest let like ll m made make makes making many may maybe me meanwhile
might more moreover most mostly mr mrs ms much must mustn my myself needn neither never nevertheless no nobody none nor
not nothing now nowhere of off often oh ok on once one ones only onto or other others otherwise ought our ours ourselves
out over own per perhaps please put quite rather re really s said same say saying says seem seemed seems several shall
shan she should shouldn since so some somebody somehow someone something sometimes somewhat somewhere still such t take
taken takes than that thats the their theirs them themselves then there thereby therefore therein thereof these they
thing things this those though three through throughout thus till to together too took toward towards two under unless
until up upon us ve very via was wasn wasnt we well went were weren what whatever when whenever where whereas whereby
wherein wherever whether which whichever while whilst who whoever whom whose why will with within without wont would
wouldn yes yet you your yours yourself yourselves"""
_LEAST_STOP_SHARE = 0.05


def language_code(language: str) -> str:
    """The code for "pt", "pt-BR" or "Portuguese"."""
    wanted = language.lower().replace("_", "-").split("-")[0]
    for code, name in LANGUAGES.items():
        if wanted in (code, name.lower()):
            return code
    raise InputError(f"The language '{language}' is not known. Choose from: {', '.join(sorted(LANGUAGES))}.")


@cache
def stop_words(language: str | None) -> frozenset[str]:
    if language in (None, NO_LANGUAGE):
        return frozenset()
    return frozenset(_ENGLISH.split() if language == "en" else map(fold, stopwordsiso.stopwords(language)))


def guess_language(texts: pd.Series) -> str:
    """The language whose stop words cover most of a sample. Titles and keywords, which have few, count as English."""
    tokens = tokenise(spread_sample(texts, 200).str.slice(0, 500))
    counts = np.bincount(tokens.ids).tolist()
    telling = {
        word: count
        for word, count in zip(tokens.words, counts, strict=True)
        if not word.isdigit() and (len(word) > 1 or not word.isascii())
    }

    def coverage(language: str) -> float:
        found = telling.keys() & stop_words(language)
        return sum(telling[word] for word in found) / len(tokens.ids) if len(found) > 2 else 0

    best = max(["en", *LANGUAGES], key=coverage)
    return best if coverage(best) >= _LEAST_STOP_SHARE else "en"


def lemmatise(words: list[str], language: str | None) -> list[str]:
    import simplemma

    code = {"no": "nb", "hr": "hbs"}.get(str(language), str(language))
    try:
        return [word and simplemma.lemmatize(word, code).lower() for word in words]
    except ValueError:
        raise InputError(f"There are no lemmas for the language '{language}'. Turn lemmas off.") from None
