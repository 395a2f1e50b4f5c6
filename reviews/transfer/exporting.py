"""Writes any selection of reviews as JSON Lines, CSV or XLSX. Each can be imported again."""

from collections.abc import Callable, Iterator
from datetime import date
from itertools import islice
from typing import Any

from django.db.models import Q
from django.db.models.functions import Length
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from reviews.catalog import ledger
from reviews.catalog.models import Review
from reviews.catalog.models.reviews import CURRENT_SPANS, IS_CORRECTED
from reviews.catalog.selection import Selection
from reviews.tagging.json_lines import json_line
from reviews.transfer.sources import KEY_COLUMN
from reviews.transfer.spreadsheets import CELL_CHARACTERS, Sheet, csv_chunks, xlsx_chunks

Row = dict[str, Any]
Advance = Callable[[int], None]

CONTENT_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "jsonl": "application/jsonl; charset=utf-8",
}
# A spreadsheet's columns, and their widths.
COLUMNS = {
    "product": 32,
    "rating": 7,
    "date": 11,
    "text": 70,
    "opinions": 50,
    "author": 18,
    "variant": 18,
    "reply": 40,
    "status": 10,
    "helpful_count": 8,
    "posted_at": 26,
    "source": 12,
    "external_id": 14,
    "product_external_id": 14,
    "product_sku": 14,
    KEY_COLUMN: 34,
}
PLAIN_FIELDS = (
    *("rating", "posted_at", "text", "author", "variant", "reply"),
    *("status", "helpful_count", "source", "external_id"),
)


def export_chunks(
    selection: Selection, file_format: str, advance: Advance = lambda rows: None
) -> Iterator[bytes]:
    """The file's bytes, piece by piece. Reviews come in the order in which they were stored."""
    rows = _rows(selection, advance)
    if file_format == "xlsx":
        return xlsx_chunks([_sheet(rows, continued=_has_long_text(selection))])
    if file_format == "csv":
        return csv_chunks(list(COLUMNS), map(_cells, rows))
    return _json_lines(rows)


def export_response(selection: Selection, file_format: str) -> StreamingHttpResponse:
    name = f"{selection.shop.slug}-reviews-{timezone.localdate()}.{file_format}"
    return download(export_chunks(selection, file_format), name, CONTENT_TYPES[file_format])


def download(chunks: Iterator[bytes | str], name: str, content_type: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": str(content_disposition_header(True, name))}
    return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)


def _rows(selection: Selection, advance: Advance) -> Iterator[Row]:
    zone = selection.shop.zone
    for ids in ledger.in_batches(selection.reviews()):
        found = Review.objects.filter(pk__in=ids).order_by("pk")
        for name, product_id, sku, identity, spans, is_corrected, *plain in found.values_list(
            *("product__name", "product__external_id", "product__sku", "identity"),
            *(CURRENT_SPANS, IS_CORRECTED, *PLAIN_FIELDS),
        ):
            row = {"product": name, **dict(zip(PLAIN_FIELDS, plain, strict=True))}
            row["posted_at"] = row["posted_at"] and row["posted_at"].astimezone(zone).isoformat()
            row["labels"] = [[start, end, f"{a}#{p}"] for start, end, a, p, _confidence in spans]
            row["corrected"] = bool(is_corrected)
            row["product_external_id"], row["product_sku"] = product_id, sku
            row[KEY_COLUMN] = identity.hex if identity else ""
            yield row
        advance(len(ids))


def _json_lines(rows: Iterator[Row]) -> Iterator[bytes]:
    while lines := "".join(map(json_line, islice(rows, 500))):
        yield lines.encode()


def _cells(row: Row) -> list[Any]:
    opinions = (f"{label}: {row['text'][start:end]}" for start, end, label in row["labels"])
    row["opinions"] = "\n".join(opinions)
    row["date"] = row["posted_at"] and date.fromisoformat(row["posted_at"][:10])
    return [row[name] for name in COLUMNS]


def _has_long_text(selection: Selection) -> bool:
    reviews = selection.reviews().alias(said=Length("text"), answered=Length("reply"))
    return reviews.filter(Q(said__gt=CELL_CHARACTERS) | Q(answered__gt=CELL_CHARACTERS)).exists()


def _sheet(rows: Iterator[Row], *, continued: bool) -> Sheet:
    """With `continued`, two more columns take the text that does not fit in a cell."""
    long = ("text", "reply") if continued else ()
    return Sheet(
        "reviews",
        COLUMNS | {f"{name}_continued": 40 for name in long},
        ([*_cells(row), *(row[name][CELL_CHARACTERS:] for name in long)] for row in rows),
    )
