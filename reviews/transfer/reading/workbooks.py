"""Excel workbooks, old and new."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from django.utils.translation import gettext as _
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from reviews.transfer import limits
from reviews.transfer.errors import TransferError
from reviews.transfer.reading.records import SHEET_COLUMN, Record, to_cell
from reviews.transfer.reading.tables import (
    Row,
    first_rows,
    header_names_part,
    read_table,
    without_blanks,
)
from reviews.transfer.values import CELL_ERROR

ZIP_SIGNATURE = b"PK\x03\x04"
WORKBOOK_SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")
DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)
FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,9})(\d{1,12})["'][^<>/]{0,200}>""")


def read_workbook(file: BinaryIO) -> Iterator[Record]:
    """Read every visible sheet of reviews. Notes and summaries beside them are left out."""
    try:
        if file.read(4) == ZIP_SIGNATURE:
            _check_unpacked(file)
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            yield from _review_sheets(book)
    except BaseException as error:
        # A panic in the Rust reader is no Exception, and has no class that can be imported.
        if not isinstance(error, DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise TransferError(
            _("The file is not a workbook, is damaged, or is locked with a password.")
        ) from error


def _review_sheets(book: CalamineWorkbook) -> Iterator[Record]:
    sheets = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    for part in ("text", "rating", None):
        found = False
        for name in sheets:
            rows = without_blanks(_rows(book, name))
            top = first_rows(rows)
            if part is None or header_names_part(top, part):
                found = True
                for record in read_table(top, rows):
                    if len(sheets) > 1:
                        record.cells[SHEET_COLUMN] = name
                    yield record
        if found:
            return


def _rows(book: CalamineWorkbook, name: str) -> Iterator[Row]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    if sheet.start is None:
        return
    # A product's name is often written once, in a cell merged down the side of its reviews.
    merges: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges or ():
        if bottom > top and sheet.start[1] <= left < sheet.start[1] + sheet.width:
            merges[top].append((left - sheet.start[1], bottom))
    carried: dict[int, tuple[str, int]] = {}
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for line, values in enumerate(rows):
        cells = [value if type(value) is str else _to_cell(value) for value in values]
        if carried and any(cells):
            for place, (cell, bottom) in carried.items():
                cells[place] = cells[place] or (cell if line <= bottom else "")
        for place, bottom in merges.get(line, ()):
            carried[place] = (cells[place], bottom)
        yield Row(line + 1, cells)


def _to_cell(value: object) -> str:
    return CELL_ERROR if isinstance(value, CellError) else to_cell(value)


def _check_unpacked(file: BinaryIO) -> None:
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        if not any(member.filename.lower().startswith("xl/") for member in members):
            raise TransferError(
                _("The file is an archive but not an XLSX workbook. Unpack it, or save it as XLSX.")
            )
        if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
            raise TransferError(
                _("The workbook unpacks to more than %(limit)d MB. Save it as CSV.")
                % {"limit": limits.UNPACKED_BYTES // limits.MEGABYTE}
            )
        for member in members:
            _check_extent(archive, member)


def _check_extent(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """One stray cell in a far corner would make the reader ask for gigabytes."""
    height = width = 0
    overlap = b""
    with archive.open(member) as part:
        while chunk := part.read(limits.MEGABYTE):
            if cells := FILLED_CELL.findall(overlap + chunk):
                letters, numbers = zip(*cells, strict=True)
                width = max(width, *map(_column_number, set(letters)))
                height = max(height, *map(int, set(numbers)))
            if height * width > limits.SHEET_CELLS:
                raise TransferError(
                    _(
                        "A sheet spans more than %(limit)d cells. Delete stray cells far from "
                        "the table, or save it as CSV."
                    )
                    % {"limit": limits.SHEET_CELLS}
                )
            overlap = chunk[-300:]


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number
