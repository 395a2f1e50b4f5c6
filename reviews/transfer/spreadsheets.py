"""Writes CSV and XLSX that Excel opens with diacritics intact, and in which text stays text."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import islice
from typing import Any, NamedTuple

import xlsxwriter

CELL_CHARACTERS = 32_767  # Excel's limit
SHEET_ROWS = 500_000

# Text that already begins with an apostrophe gets one more, so that `unguard` is exact.
FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")


def guard(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    yield "\ufeff".encode() + _encode([header])
    rows = iter(rows)
    while batch := list(islice(rows, 1000)):
        yield _encode(batch)


def _encode(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    # All text is quoted, or an Excel that splits on semicolons would find formulas inside it.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode()


class Sheet(NamedTuple):
    name: str
    columns: dict[str, int]  # each header, and its column's width
    rows: Iterable[Sequence[str | float | date | None]]


def xlsx_chunks(sheets: Iterable[Sheet]) -> Iterator[bytes]:
    """A workbook, written in flat memory. A long sheet runs on into further ones."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with xlsxwriter.Workbook(file, options) as book:
            for sheet in sheets:
                _write_sheet(book, sheet)
        file.seek(0)
        while chunk := file.read(1024 * 1024):
            yield chunk


def _write_sheet(book: xlsxwriter.Workbook, sheet: Sheet) -> None:
    day_format = book.add_format({"num_format": "dd/mm/yyyy"})
    page = _add_page(book, sheet.name, sheet.columns)
    for number, row in enumerate(sheet.rows):
        full_pages, line = divmod(number, SHEET_ROWS)
        if full_pages and not line:
            page = _add_page(book, f"{sheet.name[:25]} {full_pages + 1}", sheet.columns)
        for place, value in enumerate(row):
            if isinstance(value, str):
                _write_text(page, line + 1, place, value)
            elif isinstance(value, date):
                page.write_datetime(line + 1, place, value, day_format)
            elif value is not None:
                page.write_number(line + 1, place, value)


def _write_text(page: Any, line: int, place: int, text: str) -> None:
    text = text[:CELL_CHARACTERS]
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and copy it into the file unescaped.
        page.write_rich_string(line, place, text[:1], text[1:2], text[2:])
    elif text:
        page.write_string(line, place, text)  # plain `write` would make formulas and links


def _add_page(book: xlsxwriter.Workbook, name: str, columns: dict[str, int]) -> Any:
    page = book.add_worksheet(name[:31])
    bold = book.add_format({"bold": True})
    for place, (header, width) in enumerate(columns.items()):
        page.set_column(place, place, width)
        page.write_string(0, place, header, bold)
    page.freeze_panes(1, 0)
    return page
