"""Planted corpora whose topics are made of readable words."""

from dataclasses import replace

import numpy as np

from ktopics_core.corpus import Corpus, read
from ktopics_core.corpus.planted import Planting, plant, shuffle_words

THEMES = {
    "cooking": "recipe oven butter garlic simmer flour onion sauce bake pepper dough skillet basil roast whisk broth",
    "football": "goal striker penalty league keeper referee midfield offside corner tackle stadium derby header "
    "winger kickoff fixture",
    "astronomy": "galaxy planet telescope orbit comet nebula star eclipse moon asteroid quasar gravity meteor solar "
    "cosmos pulsar",
    "music": "melody guitar chord piano rhythm concert violin chorus tempo album drum harmony singer opera lyric jazz",
    "medicine": "patient doctor vaccine surgery fever clinic nurse dose symptom therapy virus diagnosis ward pulse "
    "tablet allergy",
    "finance": "bank shares profit loan market investor bond inflation budget dividend tax credit savings audit "
    "pension mortgage",
    "gardening": "soil seed compost rose prune weed bloom hedge tulip mulch shrub lawn spade orchard bulb greenhouse",
    "sailing": "boat harbour sail anchor tide mast deck crew rudder keel voyage compass yacht buoy knot regatta",
    "law": "court judge jury verdict lawyer appeal witness trial statute evidence bail contract plea justice clause "
    "testimony",
    "weather": "rain storm cloud forecast wind frost thunder snow humid drizzle fog breeze hail drought sunshine gale",
    "computing": "software server code laptop network keyboard database browser memory compiler pixel password "
    "router file cache processor",
    "railways": "train station platform ticket carriage track signal engine timetable tunnel freight express "
    "conductor junction commuter sleeper",
}
VOCABULARY = [word for words in THEMES.values() for word in words.split()]
THEME_WORDS = len(VOCABULARY) // len(THEMES)


def themed_corpus(planting: Planting, shuffled: bool = False) -> Corpus:
    """The first K themes, each with its words falling off in frequency as in real text."""
    frequencies = 1 / np.arange(2, THEME_WORDS + 2)
    topics = np.kron(np.eye(planting.k), frequencies / frequencies.sum())
    counts = plant(replace(planting, words=topics.shape[1]), topics)
    counts = shuffle_words(counts, planting.seed) if shuffled else counts
    return read(counts, vocabulary=VOCABULARY[: topics.shape[1]], name="planted themes")
