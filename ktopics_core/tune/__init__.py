"""Tunes α and β with an ant colony (Yarnguy and Kanarkard), and tests what that was worth."""

from ktopics_core.tune.settings import PRESETS, TuneSettings
from ktopics_core.tune.tuning import Tuning

__all__ = ["PRESETS", "TuneSettings", "Tuning"]
