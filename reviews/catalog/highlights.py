"""Cuts a review's text into plain and highlighted pieces, by code points, on the server."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from nlp import Span
from reviews.catalog.models import Polarity
from reviews.catalog.selection import Selection


class Piece(NamedTuple):
    text: str
    span: Span | None


def matching(spans: Iterable[Span], selection: Selection) -> list[Span]:
    """The spans that a selection asks for; all of them if it asks for none."""
    return [
        span
        for span in spans
        if (not selection.aspects or span.aspect in selection.aspects)
        and selection.polarity in ("", span.polarity.lower())
    ]


def cut(text: str, spans: Sequence[Span]) -> list[Piece]:
    pieces, position = [], 0
    for span in spans:
        pieces += [
            Piece(text[position : span.start], None),
            Piece(text[span.start : span.end], span),
        ]
        position = span.end
    pieces.append(Piece(text[position:], None))
    return [piece for piece in pieces if piece.text]


def marked(
    text: str,
    spans: Sequence[Span],
    aspect_names: Mapping[str, str],
    render: Callable[[str], SafeString] = escape,
) -> SafeString:
    """HTML with the spans highlighted. `render` makes HTML of each piece of the text."""
    parts, language = [], get_language()
    for piece, span in cut(text, spans):
        html = render(piece)
        if span:
            name = aspect_names.get(span.aspect, span.aspect)
            html = mark_safe(f"{_opening_tag(name, span.polarity, language)}{html}</mark>")
        parts.append(html)
    return mark_safe("".join(parts))


@lru_cache(maxsize=1024)
def _opening_tag(aspect_name: str, polarity: str, language: str) -> SafeString:
    side = Polarity[polarity]
    return format_html('<mark class="{}" title="{}: {}">', side, aspect_name, side.label)
