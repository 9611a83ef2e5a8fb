"""Choosing K: from one large fit (`Choice`), or from one fit per K (`Comparison`)."""

from ktopics_core.choose.choice import Choice, ChooseSettings
from ktopics_core.choose.comparison import CompareSettings, Comparison

__all__ = ["Choice", "ChooseSettings", "CompareSettings", "Comparison"]
