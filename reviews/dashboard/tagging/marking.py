"""Passes a review to the editor and back. Offsets are worked out here, never in JavaScript."""

import json
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from django.core.exceptions import BadRequest

from nlp import Span

_LETTERS = r"(?:[^\W_]|[\u0300-\u036f])+"
_EMOJI_TAIL = r"(?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]|\u200d\S)*"
_FLAG = r"[\U0001f1e6-\U0001f1ff]{2}"
# A word, or one symbol as it is drawn: an emoji keeps its skin tone and what it is joined to.
_UNIT = re.compile(rf"(?:{_LETTERS}|{_FLAG}|\S){_EMOJI_TAIL}")


class Word(NamedTuple):
    """The smallest thing that can be selected."""

    before: str
    text: str
    start: int
    end: int


def words(text: str, spans: Sequence[Span]) -> list[Word]:
    """Also cut where a span begins or ends, so that saving moves no tag that was left alone."""
    edges = {edge for span in spans for edge in (span.start, span.end)}
    found, position = [], 0
    for match in _UNIT.finditer(text):
        inside = [edge for edge in range(match.start() + 1, match.end()) if edge in edges]
        for start, end in pairwise([match.start(), *inside, match.end()]):
            found.append(Word(text[position:start], text[start:end], start, end))
            position = end
    return found


def to_json(spans: Sequence[Span]) -> str:
    return json.dumps([span[:4] for span in spans])


def from_json(labels: str) -> list[Span]:
    try:
        rows = json.loads(labels)
    except (ValueError, RecursionError):
        rows = None
    if not isinstance(rows, list):
        raise BadRequest("The labels are not a JSON list.")
    return list(map(_span, rows))


def _span(row: object) -> Span:
    match row:
        case [int(start), int(end), str(aspect), str(polarity)]:
            return Span(int(start), int(end), aspect, polarity, 1.0)
    raise BadRequest("A label is [start, end, aspect, polarity].")
