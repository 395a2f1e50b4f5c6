"""Hands rejected rows back as a CSV file that can be mended and imported."""

import json
from collections.abc import Iterator

from reviews.catalog.inputs import normalise
from reviews.transfer.models import Import
from reviews.transfer.spreadsheets import csv_chunks


def rejected_csv(job: Import) -> Iterator[bytes]:
    columns = list(dict.fromkeys(name for _number, _reason, cells in _rows(job) for name in cells))
    yield from csv_chunks(
        ["row", "reason", *map(normalise, columns)],
        (
            [number, reason, *(normalise(cells.get(name, "")) for name in columns)]
            for number, reason, cells in _rows(job)
        ),
    )


def _rows(job: Import) -> Iterator[tuple[int, str, dict[str, str]]]:
    last = 0
    rows = job.rejected_rows.order_by("pk").values_list("pk", "number", "reason", "cells")
    while batch := list(rows.filter(pk__gt=last)[:1000]):
        for _pk, number, reason, cells in batch:
            yield number, reason, json.loads(cells)
        last = batch[-1][0]
