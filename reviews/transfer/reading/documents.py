"""JSON and JSON Lines, parsed a part at a time."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Any, TextIO

import ijson
from django.utils.translation import gettext as _

from reviews.transfer import limits
from reviews.transfer.errors import TransferError
from reviews.transfer.reading.nesting import (
    Cells,
    HandedOn,
    product_cells,
    product_key,
    reviews_in,
    unrecognised,
)
from reviews.transfer.reading.records import (
    Record,
    bounded_lines,
    check_nesting,
)

# Python writes NaN for a missing number, though JSON has no such word.
NOT_A_NUMBER = re.compile(r'(?<=[^\\]":) ?(?:NaN|-?Infinity)(?=\s*[,}])')
# A list that has grown by this many parser events is handed on and emptied.
EVENTS_PER_BATCH = 50_000


def read_json(text: TextIO, head: str) -> Iterator[Record]:
    lines = [line for line in head.split("\n", 20) if line.strip()][:3]
    whole = [_is_object(line) for line in lines]
    if len(lines) > 1 and (whole[0] or whole[1:] == [True, True]):
        return _read_lines(text)
    return _read_document(text)


def _is_object(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def _read_lines(text: TextIO) -> Iterator[Record]:
    for number, line in enumerate(bounded_lines(text), 1):
        if not line.strip() or line.startswith("//"):
            continue
        try:
            value = json.loads(line.lstrip("\ufeff"), strict=False)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict | list):
            yield Record(number, {"line": line.strip()}, _("The line is not a JSON object."))
            continue
        for cells in reviews_in(value, {}, listed=True):
            yield Record(number, cells)


def _read_document(text: TextIO) -> Iterator[Record]:
    numbers = count(1)
    events = ijson.basic_parse(_Utf8(text), multiple_values=True, allow_comments=True)
    try:
        for value, outer in _batches(events):
            found = False
            for cells in reviews_in(value, outer, listed=False):
                found = True
                yield Record(next(numbers), cells)
            if not found and not outer:
                for cells in unrecognised(value):
                    yield Record(next(numbers), cells)
    except (ijson.JSONError, ArithmeticError, ValueError) as error:
        if isinstance(error, UnicodeError):
            raise
        raise TransferError(
            _("The JSON is broken or cut short: %(detail)s")
            % {"detail": " ".join(str(error).split())[:160].rstrip(" -^")}
        ) from error


class _Utf8:
    """Gives ijson the bytes that it wants, whatever the file's encoding."""

    def __init__(self, text: TextIO) -> None:
        self.text = text

    def read(self, size: int) -> bytes:
        chunk = self.text.read(size) + self.text.readline(size)
        if "NaN" in chunk or "Infinity" in chunk:
            chunk = NOT_A_NUMBER.sub("null", chunk)
        return chunk.encode()


@dataclass(slots=True)
class _Open:
    """An object or list whose end the parser has not reached."""

    value: Any
    name: str  # its key in the object that holds it
    since: int
    outer: Cells | None = None  # set once part of a list has been handed on


def _batches(events: Iterator[tuple[str, Any]]) -> Iterator[tuple[Any, Cells]]:
    """Build the document, but hand on long lists in parts, so that memory stays flat."""
    stack: list[_Open] = []
    current: Any = None
    name = ""
    handed_on = 0
    for position, (event, value) in enumerate(events):
        if event == "map_key":
            name = value
            continue
        if position - handed_on > limits.JSON_TOKENS_HELD:
            raise TransferError(
                _("The JSON is too large in this form. Save it as a list of objects, or as CSV.")
            )
        if event in ("start_map", "start_array"):
            current = {} if event == "start_map" else []
            stack.append(_Open(current, name, position))
            check_nesting(len(stack))
            name = ""
            continue
        if event in ("end_map", "end_array"):
            closed = stack.pop()
            value, name = closed.value, closed.name
            if closed.outer is not None:
                yield value, closed.outer
                value = HandedOn()
            if not stack:
                yield value, {}
                current, handed_on = None, position
                continue
            current = stack[-1].value
        if type(current) is dict:
            current[name] = value
        elif current is not None:
            current.append(value)
            name = ""
            top = stack[-1]
            if position - top.since > EVENTS_PER_BATCH and type(value) is dict:
                if top.outer is None:
                    top.outer = _outer_of(stack)
                yield current[:], top.outer
                current.clear()
                top.since = handed_on = position


def _outer_of(stack: list[_Open]) -> Cells:
    outer: Cells = {}
    for holder, held in pairwise(stack):
        if isinstance(holder.value, dict):
            outer = outer | product_cells(holder.value) | product_key(held.name, held.value)
    return outer
