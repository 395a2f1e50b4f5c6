"""JSON and JSON Lines. Reviews are found by their keys, however deep a platform wraps them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, pairwise
from typing import Any, TextIO

import ijson
from django.utils.translation import gettext as _

from reviews.transfer import limits
from reviews.transfer.errors import TransferError
from reviews.transfer.names import keys
from reviews.transfer.reading.records import (
    OUTER,
    Record,
    bounded_lines,
    check_nesting,
    flatten,
    to_cell,
)
from reviews.transfer.sources import NAMES, REPLY_LISTS, REVIEW_LISTS, column_key

Cells = dict[str, str]

OUTER_KEYS = frozenset(keys("name, title, id, url, link, tên")).union(
    *(NAMES[part] for part in ("product", "product_id", "sku", "product_url"))
)
# `{"Tai nghe X1": [...]}` and `{"18749577523": [...]}` file reviews under their product.
PRODUCT_AS_KEY = re.compile(r"\d{4,}|\S+ .+")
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
        for cells in _reviews_in(value, {}, listed=True):
            yield Record(number, cells)


def _read_document(text: TextIO) -> Iterator[Record]:
    numbers = count(1)
    events = ijson.basic_parse(_Utf8(text), multiple_values=True, allow_comments=True)
    try:
        for value, outer in _batches(events):
            found = False
            for cells in _reviews_in(value, outer, listed=False):
                found = True
                yield Record(next(numbers), cells)
            if not found and not outer:
                for cells in _unrecognised(value):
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
    for position, (event, value) in enumerate(events):
        if event == "map_key":
            name = value
            continue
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
                value = _HandedOn()
            if not stack:
                yield value, {}
                current = None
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
                top.since = position


class _HandedOn(list[Any]):
    """Stands for a list of reviews that were already read."""


def _outer_of(stack: list[_Open]) -> Cells:
    outer: Cells = {}
    for holder, held in pairwise(stack):
        if isinstance(holder.value, dict):
            outer = outer | _product_cells(holder.value) | _product_key(held.name, held.value)
    return outer


@lru_cache(maxsize=1024)
def _review_keys(names: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """Which of an object's keys would hold a review's text, and which its stars."""
    return (
        [name for name in names if column_key(name) in NAMES["text"]],
        [name for name in names if column_key(name) in NAMES["rating"] or name == "score"],
    )


def _review_parts(node: dict[str, Any]) -> tuple[bool, bool]:
    if isinstance(node.get("review"), dict):
        node = node["review"]
    text, stars = _review_keys(tuple(node))
    return (
        any(not isinstance(node[name], dict | list) for name in text),
        any(not isinstance(node[name], dict | list) for name in stars),
    )


def _reviews_in(node: Any, outer: Cells, *, listed: bool, depth: int = 1) -> Iterator[Cells]:
    """Yield the reviews at or below a node. `listed` says that it stands where a review would."""
    check_nesting(depth)
    if isinstance(node, list):
        objects = [item for item in node if isinstance(item, dict)]
        listed = depth == 1 or any(any(_review_parts(item)) for item in objects)
        for item in node:
            if isinstance(item, dict | list):
                yield from _reviews_in(item, outer, listed=listed, depth=depth + 1)
        return

    has_text, has_stars = _review_parts(node)
    if has_text and has_stars and not isinstance(node.get("reviews"), list):
        yield outer | flatten(node, depth=depth)
        return

    holds_reviews = False
    inner = None
    for name, child in node.items():
        if not isinstance(child, dict | list) or (has_text and column_key(name) in REPLY_LISTS):
            continue
        if name == "review" and isinstance(child, dict):
            continue
        if isinstance(child, list) and column_key(name) in REVIEW_LISTS:
            holds_reviews = holds_reviews or not has_stars or column_key(name) != "comments"
        holds_reviews = holds_reviews or isinstance(child, _HandedOn)
        inner = outer | _product_cells(node) if inner is None else inner
        # Objects filed under their ids are a list in all but form.
        filed = name.isdigit() and isinstance(child, dict) and any(_review_parts(child))
        around = inner | _product_key(name, child)
        for cells in _reviews_in(child, around, listed=filed, depth=depth + 1):
            holds_reviews = True
            yield cells
    if listed and not holds_reviews:
        yield outer | flatten(node, depth=depth)


def _unrecognised(document: Any) -> Iterator[Cells]:
    """With no known key to go by, offer the longest list of objects for the owner to map."""
    if not isinstance(document, dict):
        return
    lists = list(_lists_in(document))
    if any(isinstance(items, _HandedOn) for items in lists):
        return
    longest = max(lists, key=len, default=[])
    objects = [item for item in longest if isinstance(item, dict)]
    if not lists and any(_review_parts(document)):
        objects = [document]
    yield from map(flatten, objects)


def _lists_in(node: dict[str, Any]) -> Iterator[list[Any]]:
    for child in node.values():
        if isinstance(child, list):
            yield child
        elif isinstance(child, dict):
            yield from _lists_in(child)


def _product_cells(node: dict[str, Any]) -> Cells:
    """What an object around reviews says about their product."""
    cells = {}
    for name, value in node.items():
        if isinstance(value, dict) and name in ("product", "item", "product_info"):
            found = flatten(value, f"{name}.")
        elif isinstance(value, dict | list):
            continue
        else:
            found = {name: to_cell(value)}
        cells |= {OUTER + k: v for k, v in found.items() if column_key(k) in OUTER_KEYS}
        if len(cells) > limits.COLUMNS:
            break
    return cells


def _product_key(name: str, value: Any) -> Cells:
    if not isinstance(value, list) or column_key(name) in REVIEW_LISTS:
        return {}
    if not PRODUCT_AS_KEY.fullmatch(name):
        return {}
    return {OUTER + ("id" if name.isdigit() else "name"): name}
