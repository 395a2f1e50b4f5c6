"""Finds the header of a table, wherever it is, and names the cells below it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from django.utils.translation import gettext as _

from reviews.transfer.names import key
from reviews.transfer.reading.records import Record, check_columns
from reviews.transfer.sources import KNOWN, column_key, hints_at, is_named

HEADER_SEARCH_ROWS = 40
NUMBER_OR_DATE = re.compile(r"\s*\d[\d\s.,:/TZ+-]*(sao\s*)?")


class Row(NamedTuple):
    number: int
    cells: list[str]
    problem: str = ""


def known_names(cells: list[str]) -> int:
    return len({column_key(cell) for cell in cells} & KNOWN)


def find_header(rows: list[Row]) -> int | None:
    """Return the header's place among the first rows of a table, or None if it has none."""
    filled = [sum(bool(cell.strip()) for cell in row.cells) for row in rows]
    has_numbers = [any(NUMBER_OR_DATE.fullmatch(cell) for cell in row.cells) for row in rows]
    usual_width = Counter(filled).most_common(1)[0][0] if rows else 0

    best, best_score = None, 0
    for place, row in enumerate(rows):
        score = known_names(row.cells)
        # A title or a one-word review can be a known name too, but is alone or among numbers.
        if score == 1 and (
            has_numbers[place] or filled[place] < usual_width or _is_data(rows, place)
        ):
            continue
        if score > best_score:
            best, best_score = place, score
    if best is not None:
        return best

    # With no known name, a header is a full row of words above rows that hold numbers.
    for place, row in enumerate(rows):
        if filled[place] >= usual_width:
            below = has_numbers[place + 1 :]
            asks = any(cell.strip().endswith("?") and hints_at(cell, "text") for cell in row.cells)
            tokens = len(row.cells) > 2 and all(map(str.isidentifier, row.cells))
            if not has_numbers[place] and (asks or tokens or sum(below) > 0.8 * len(below)):
                return place
            break
    return None


def _is_data(rows: list[Row], place: int) -> bool:
    """Whether several rows as wide as this one come before it."""
    width = sum(bool(cell.strip()) for cell in rows[place].cells)
    return sum(sum(bool(cell.strip()) for cell in row.cells) >= width for row in rows[:place]) > 2


def header_names_part(rows: list[Row], part: str) -> bool:
    place = find_header(rows)
    return place is not None and any(
        is_named(cell, part) or hints_at(cell, part) for cell in rows[place].cells
    )


def first_rows(rows: Iterator[Row]) -> list[Row]:
    return list(islice(rows, HEADER_SEARCH_ROWS))


def without_blanks(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if "".join(row.cells).strip())


def read_table(top: list[Row], rest: Iterator[Row]) -> Iterator[Record]:
    """Columns with no header are named by their position: 1, 2, 3."""
    if not top:
        return
    width = max(len(row.cells) for row in top)
    check_columns(width)
    place = find_header(top)
    header = [""] * width if place is None else top[place].cells
    names = _unique_names(header)
    repeated = [(position, key(cell)) for position, cell in enumerate(header) if key(cell)]

    for number, cells, problem in chain(top[0 if place is None else place + 1 :], rest):
        # Files joined end to end repeat their header.
        if repeated and _repeats(cells, repeated):
            continue
        named = dict(zip(names, cells, strict=False))
        if len(cells) > len(names) and "".join(cells[len(names) :]).strip():
            named[names[-1]] = ", ".join(cells[len(names) - 1 :])
            problem = problem or _(
                "The row has more cells than the header. Put quotes around text that holds "
                "the separator."
            )
        yield Record(number, named, problem)


def _repeats(cells: list[str], header: list[tuple[int, str]]) -> bool:
    # First letters settle nearly every row, at far less cost than whole cells.
    for place, name in header:
        if place < len(cells) and key(cells[place][:1]) not in (name[0], ""):
            return False
    return all(key(cells[place]) == name for place, name in header if place < len(cells)) and (
        header[0][0] < len(cells)
    )


def _unique_names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.replace("\0", "").split())[:200] or str(position)
        while name in names:
            name = f"{name} #{position}"
        names[name] = None
    return list(names)
