"""Finds opinion spans in Vietnamese reviews: `Tagger.load().tag("pin rất trâu")`."""

from nlp.errors import BundleError, TaggerError
from nlp.spans import Span
from nlp.tagger import Tagger

__all__ = ["BundleError", "Span", "Tagger", "TaggerError"]
