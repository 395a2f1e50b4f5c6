"""Shortens a long text around what the shopper is looking for, and marks that in it."""

import re
from collections.abc import Mapping, Sequence

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from nlp import Span
from reviews.catalog import highlights
from reviews.catalog.search import find_words

LENGTH = 320
LEAD_IN = 60
# A text is shown whole unless shortening it saves more than this.
SLACK = 100
_LONGEST_WORD = 20
_SPACE = re.compile(r"\s")


def window(text: str, match: int = 0) -> tuple[int, int]:
    """The part of a text to show so that the position `match` is near its start."""
    if len(text) <= LENGTH + SLACK:
        return 0, len(text)
    start = 0 if match <= LEAD_IN * 2 else _next_gap(text, match - LEAD_IN)
    return start, min(_next_gap(text, start + LENGTH), len(text))


def excerpt(text: str, spans: Sequence[Span], start: int, end: int) -> tuple[str, list[Span]]:
    """A part of the text, with an ellipsis where it was cut, and the spans moved to fit."""
    before, after = "…" if start else "", " …" if end < len(text) else ""
    shift = len(before) - start
    moved = [
        span._replace(start=max(span.start, start) + shift, end=min(span.end, end) + shift)
        for span in spans
        if span.start < end and span.end > start
    ]
    return before + text[start:end] + after, moved


def opening(text: str, length: int = LENGTH) -> str:
    return excerpt(text, [], 0, _next_gap(text, length))[0]


def marked(text: str, spans: Sequence[Span], words: str, names: Mapping[str, str]) -> SafeString:
    """HTML with the spans highlighted and the searched words in bold."""
    if not words:
        return highlights.marked(text, spans, names)
    return highlights.marked(text, spans, names, lambda piece: _embolden(piece, words))


def _embolden(text: str, words: str) -> SafeString:
    parts, position = [], 0
    for start, end in find_words(text, words):
        parts.append(f"{escape(text[position:start])}<b>{escape(text[start:end])}</b>")
        position = end
    return mark_safe("".join(parts) + escape(text[position:]))


def _next_gap(text: str, position: int) -> int:
    gap = _SPACE.search(text, position, position + _LONGEST_WORD)
    return gap.start() if gap else position
