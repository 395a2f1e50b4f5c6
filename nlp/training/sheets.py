"""Spreadsheets of review-level labels: a row for each review and a column for each aspect."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes
from python_calamine import CalamineError, CalamineWorkbook

from nlp.bundle import Aspect
from nlp.errors import TaggerError
from nlp.files import Review
from nlp.spans import join_label
from nlp.training.corpus import text_key

Table = list[list[str]]

TEXT_HEADERS = ("text", "review", "comment", "nội dung", "đánh giá", "bình luận", "nhận xét")
WORDS = {
    "POSITIVE": ("positive", "khen", "tích cực"),
    "NEUTRAL": ("neutral", "trung lập", "trung tính"),
    "NEGATIVE": ("negative", "chê", "tiêu cực"),
}
HEADER_ROWS = 40  # searched for the header
LARGEST = 50 * 2**20  # bytes
_POLARITIES = {text_key(word): polarity for polarity, words in WORDS.items() for word in words}


def read_sheet(
    path: Path, aspects: Sequence[Aspect], headers: Mapping[str, str] | None = None
) -> list[Review]:
    """The reviews of a CSV file or a workbook. A label has no place, so it is `(0, 0, label)`.

    A column is found by an aspect's code or either name. `headers` gives others, by code or
    for "text".
    """
    names: dict[str, Sequence[str]] = {"text": TEXT_HEADERS} | {a.code: a for a in aspects}
    names |= {column: [header] for column, header in (headers or {}).items()}
    keys = {column: set(map(text_key, choices)) for column, choices in names.items()}

    def found(row: list[str]) -> dict[str, list[int]]:
        cells = list(map(text_key, row))
        places = {c: [i for i, cell in enumerate(cells) if cell in keys[c]] for c in keys}
        return {column: where for column, where in places.items() if where}

    tops = [
        (found(row), number, table)
        for table in _tables(path, lambda row: len(found(row)))
        for number, row in enumerate(islice(table, HEADER_ROWS), 1)
    ]
    columns, header, table = max(tops, key=lambda top: len(top[0]), default=({}, 0, []))
    for column, choices in names.items():
        if len(columns.get(column, ())) != 1:
            raise TaggerError(
                f"{path} needs one column for {column}, headed {' or '.join(choices)}; "
                f"it has {len(columns.get(column, ()))}"
            )
    if sum(len(other) == len(names) and sheet is not table for other, _, sheet in tops):
        raise TaggerError(f"{path} has several sheets of labels: move the rows into one")

    reviews = []
    for number, row in enumerate(table[header:], header + 1):
        if row == table[header - 1]:  # files joined end to end
            continue
        if "".join(row[len(table[header - 1]) :]).strip():
            raise TaggerError(f"{path}, row {number}: more cells than the header; quote the text")
        cells = {column: row[i] if i < len(row) else "" for column, (i,) in columns.items()}
        text = _tidy(cells.pop("text"))
        try:
            labels = [join_label(code, one) for code in cells for one in _polarities(cells[code])]
        except ValueError as error:
            raise TaggerError(f"{path}, row {number}: {error}") from error
        if labels and not text:
            raise TaggerError(f"{path}, row {number}: there are labels but no text")
        if text:
            reviews.append(Review(text, [(0, 0, label) for label in labels]))
    return reviews


def _polarities(cell: str) -> list[str]:
    found = set()
    for word in filter(text_key, re.split("[,;/&]", cell)) if text_key(cell) else cell.split():
        if text_key(word) not in _POLARITIES:
            raise ValueError(
                f"{cell!r:.40} is not a label; write khen, trung lập or chê (positive, neutral, "
                "negative), or leave the cell empty"
            )
        found.add(_POLARITIES[text_key(word)])
    return sorted(found)


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").strip()


def _tables(path: Path, known: Callable[[list[str]], int]) -> list[Table]:
    """Each sheet of a workbook, or a text file cut where that shows the most `known` headers."""
    if path.stat().st_size > LARGEST:
        raise TaggerError(f"{path} is larger than the limit of {LARGEST // 2**20} MB")
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
        try:
            with CalamineWorkbook.from_path(path) as book:
                sheets = [
                    book.get_sheet_by_name(name, load_merged_cells=False)
                    for name in book.sheet_names
                ]
                tables = [sheet.to_python(skip_empty_area=False) for sheet in sheets]
        except CalamineError as error:
            raise TaggerError(f"{path} is damaged, locked or no workbook: {error}") from error
        return [[list(map(str, row)) for row in table] for table in tables]

    # Excel's plain "CSV" puts ? in place of many Vietnamese letters, so only Unicode will do.
    text = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16"], threshold=1).best()
    if text is None:
        raise TaggerError(f'{path} is not Unicode text: save it as "CSV UTF-8" or as XLSX')
    lines = io.StringIO(str(text), newline="").readlines()
    top = lines[:HEADER_ROWS] or [""]
    separator = max(",;\t|", key=lambda mark: max(known(line.split(mark)) for line in top))
    table: Table = []
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            table.append(row)
    except csv.Error as error:
        raise TaggerError(f"{path}, row {len(table) + 1}: a quote is not closed") from error
    return [table]
