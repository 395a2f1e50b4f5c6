"""Finds the reviews in parsed JSON by their keys, however deep a platform wraps them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from reviews.transfer import limits
from reviews.transfer.names import keys
from reviews.transfer.reading.records import OUTER, check_nesting, flatten, to_cell
from reviews.transfer.sources import NAMES, REPLY_LISTS, REVIEW_LISTS, column_key

Cells = dict[str, str]

OUTER_KEYS = frozenset(keys("name, title, id, url, link, tên")).union(
    *(NAMES[part] for part in ("product", "product_id", "sku", "product_url"))
)
# An object with such a list is a product, even if it has a text and a rating of its own.
BELOW_PRODUCT = ("reviews", "ratings")
# `{"Tai nghe X1": [...]}` and `{"18749577523": [...]}` file reviews under their product.
PRODUCT_AS_KEY = re.compile(r"\d{4,}|\S+ .+")


class HandedOn(list[Any]):
    """Stands for a list of reviews that were already read."""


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


def reviews_in(node: Any, outer: Cells, *, listed: bool, depth: int = 1) -> Iterator[Cells]:
    """Yield the reviews at or below a node. `listed` says that it stands where a review would."""
    check_nesting(depth)
    if isinstance(node, list):
        objects = [item for item in node if isinstance(item, dict)]
        listed = depth == 1 or any(any(_review_parts(item)) for item in objects)
        for item in node:
            if isinstance(item, dict | list):
                yield from reviews_in(item, outer, listed=listed, depth=depth + 1)
        return

    has_text, has_stars = _review_parts(node)
    if has_text and has_stars and not any(_has_objects(node.get(name)) for name in BELOW_PRODUCT):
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
        holds_reviews = holds_reviews or isinstance(child, HandedOn)
        inner = outer | product_cells(node) if inner is None else inner
        if isinstance(child, list) and column_key(name) in REVIEW_LISTS and not has_stars:
            yield from (inner | {"text": item} for item in child if isinstance(item, str))
        # Objects filed under their ids are a list in all but form.
        filed = name.isdigit() and isinstance(child, dict) and any(_review_parts(child))
        around = inner | product_key(name, child)
        for cells in reviews_in(child, around, listed=filed, depth=depth + 1):
            holds_reviews = True
            yield cells
    if listed and not holds_reviews:
        yield outer | flatten(node, depth=depth)


def unrecognised(document: Any) -> Iterator[Cells]:
    """With no known key to go by, offer the longest list of objects for the owner to map."""
    if not isinstance(document, dict):
        return
    lists = list(_lists_in(document))
    if any(isinstance(items, HandedOn) for items in lists):
        return
    longest = max(lists, key=len, default=[])
    objects = [item for item in longest if isinstance(item, dict)]
    columns = list(document.values())
    if any(_review_parts(document)) and not objects:
        objects = [document]
    elif columns and all(isinstance(one, dict) and "0" in one for one in columns):
        # pandas writes a table column by column.
        objects = [{name: one.get(row) for name, one in document.items()} for row in columns[0]]
    yield from map(flatten, objects)


def _has_objects(value: Any) -> bool:
    return isinstance(value, HandedOn) or (
        isinstance(value, list) and any(isinstance(item, dict) for item in value)
    )


def _lists_in(node: dict[str, Any]) -> Iterator[list[Any]]:
    for child in node.values():
        if isinstance(child, list):
            yield child
        elif isinstance(child, dict):
            yield from _lists_in(child)


def product_cells(node: dict[str, Any]) -> Cells:
    """What an object around reviews says about their product."""
    cells: Cells = {}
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


def product_key(name: str, value: Any) -> Cells:
    if not isinstance(value, list) or column_key(name) in REVIEW_LISTS:
        return {}
    if not PRODUCT_AS_KEY.fullmatch(name):
        return {}
    return {OUTER + ("id" if name.isdigit() else "name"): name}
