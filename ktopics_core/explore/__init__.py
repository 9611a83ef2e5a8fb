"""A fit of all documents, and the ways of looking at it."""

from ktopics_core.explore.topics import Topics

__all__ = ["Topics"]
