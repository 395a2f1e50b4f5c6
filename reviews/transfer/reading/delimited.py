"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from typing import TextIO

from django.utils.translation import gettext as _

from reviews.transfer import limits
from reviews.transfer.errors import TransferError
from reviews.transfer.reading.records import Record, bounded_lines
from reviews.transfer.reading.tables import (
    Row,
    find_header,
    first_rows,
    known_names,
    read_table,
    without_blanks,
)
from reviews.transfer.sources import KEY_COLUMN
from reviews.transfer.spreadsheets import unguard

SEPARATORS = "\t,;|"
SEPARATOR_HINT = re.compile(r'"?sep=.\s*"?\s*', re.IGNORECASE)
SPACE_AFTER_QUOTE = re.compile(r'"[ \t]+[\r\n]*$')

csv.field_size_limit(limits.LINE_CHARACTERS)


def read_delimited(text: TextIO, head: str) -> Iterator[Record]:
    separator = max(SEPARATORS, key=lambda candidate: _fit(head, candidate))
    rows = without_blanks(_rows(text, separator))
    for record in read_table(first_rows(rows), rows):
        if KEY_COLUMN in record.cells or "reason" in record.cells:  # our export, or rejected rows
            record.cells.update({name: unguard(cell) for name, cell in record.cells.items()})
        yield record


def _fit(head: str, separator: str) -> tuple[int, bool, float]:
    """Rank a separator by the names that it reveals, then by how even it leaves the rows."""
    rows = first_rows(without_blanks(_rows(io.StringIO(head, newline=""), separator)))
    if not rows:
        return 0, False, 0
    widths = Counter(len(row.cells) for row in rows)
    place = find_header(rows)
    names = 0 if place is None else known_names(rows[place].cells)
    width = len(rows[place].cells) if place is not None else widths.most_common(1)[0][0]
    evenness = widths[width] / len(rows)
    return names, width > 1 and evenness > 0.5, evenness


def _rows(text: TextIO, separator: str) -> Iterator[Row]:
    """Parse strictly, so that a stray quote costs its own row and not the rows after it."""
    lines = bounded_lines(text)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    def parse(source: Iterator[str], *, strict: bool) -> Iterator[list[str]]:
        return csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)

    reader = parse(feed(), strict=True)
    number = reread = 0
    while True:
        taken.clear()
        problem = ""
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            reader = parse(feed(), strict=True)
            if len(taken) > 1 and not SPACE_AFTER_QUOTE.search(taken[-1]):
                problem = _("A quote in this row is never closed.")
                reread += sum(map(len, taken))
                again.extendleft(reversed(taken[1:]))
                del taken[1:]
            elif len(taken) == 1 and taken[0].count('"') % 2:
                problem = _("A quote in this row is never closed.")
            if reread > 4 * limits.LINE_CHARACTERS:
                raise TransferError(
                    _("Too many rows have a quote that is never closed, up to row %(row)d.")
                    % {"row": number + 1}
                ) from None
            cells = next(parse(iter(taken), strict=False))
        if number == 0 and SEPARATOR_HINT.fullmatch(taken[0]):
            continue
        number += 1
        yield Row(number, cells, problem)
