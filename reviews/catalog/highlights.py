"""Cuts a review's text into plain and highlighted pieces, by code points, on the server."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nlp import Span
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
