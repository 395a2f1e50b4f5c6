"""The one shape that every reader yields: numbered rows of text cells, by column name."""

from collections.abc import Iterator
from datetime import date, time
from typing import Any, NamedTuple, TextIO

from django.utils.translation import gettext as _

from reviews.transfer import limits
from reviews.transfer.errors import TransferError
from reviews.transfer.sources import SELLER_MARKS

SHEET_COLUMN = "(sheet)"
# Marks a cell that a review inherits from the JSON object around it.
OUTER = "outer."


class Record(NamedTuple):
    number: int  # the row in a table, the line in JSON Lines, the position in JSON or XML
    cells: dict[str, str]
    problem: str = ""  # why the reader could not make sense of it


def to_cell(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        if abs(value) >= 1e15:
            return f"{value:.14E}"  # digits were lost, and this keeps it from passing as an id
        return str(int(value)) if value.is_integer() else repr(value)
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value)


def flatten(node: dict[str, Any], prefix: str = "", depth: int = 1) -> dict[str, str]:
    """Name nested values by their path. A list of objects is read as its first object."""
    check_nesting(depth)
    cells: dict[str, str] = {}
    for name, value in node.items():
        if type(value) is str:
            cells[prefix + name] = value
            continue
        if isinstance(value, list):
            value = _from_list(value)
        if isinstance(value, dict):
            # A withdrawn reply is still sent, marked hidden. A `review` is judged by its status.
            if name == "review" or not (value.get("hidden") or value.get("is_hidden")):
                cells.update(flatten(value, f"{prefix}{name}.", depth + 1))
        else:
            cells[prefix + name] = to_cell(value)
    return cells


def _from_list(items: list[Any]) -> dict[str, Any] | str:
    for item in items:
        if isinstance(item, dict) and all(item.get(k, v) == v for k, v in SELLER_MARKS.items()):
            return item
    return ", ".join(to_cell(item) for item in items if not isinstance(item, dict | list))


def check_nesting(depth: int) -> None:
    if depth > limits.NESTING:
        raise TransferError(
            _("The file nests values more than %(limit)d levels deep.") % {"limit": limits.NESTING}
        )


def check_columns(count: int) -> None:
    if count > limits.COLUMNS:
        raise TransferError(
            _("The file has more than %(limit)d columns.") % {"limit": limits.COLUMNS}
        )


def bounded_lines(text: TextIO) -> Iterator[str]:
    while line := text.readline(limits.LINE_CHARACTERS):
        if len(line) == limits.LINE_CHARACTERS:
            raise TransferError(
                _("The file has a line of more than %(limit)d characters.")
                % {"limit": limits.LINE_CHARACTERS}
            )
        yield line
