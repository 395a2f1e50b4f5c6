"""Keeps uploads in the database, the only thing that web processes and workers share."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import BinaryIO, cast

from django.contrib.auth.models import User
from django.core.files.base import File
from django.db.models import F
from django.utils import timezone, translation

from reviews.catalog.background import wake
from reviews.catalog.inputs import normalise
from reviews.catalog.models import Shop
from reviews.transfer import importing, limits
from reviews.transfer.models import Import, State, UploadChunk
from reviews.transfer.planning import Choices, Plan
from reviews.transfer.reading.records import Record
from reviews.transfer.survey import Survey

IMPORT_TASK = "reviews.transfer.tasks.run_waiting"
CHUNK_BYTES = limits.MEGABYTE
DRAFT_LIFETIME = timedelta(days=1)


def save_upload(shop: Shop, file: "File[bytes]", *, user: User | None) -> Import:
    """Store a file as a draft. Each chunk is its own write, so that other writers get a turn."""
    rows = importing.first_rows(cast(BinaryIO, file.file))
    Plan.make(_survey(rows), Choices())  # refuses a file with no reviews before it is kept
    job = Import.objects.create(
        shop=shop, user=user, file_name=normalise(file.name or "")[-200:], is_upload=True
    )
    file.seek(0)
    while data := file.read(CHUNK_BYTES):
        UploadChunk.objects.create(job=job, data=data)
    # Last, so that an upload which was cut off cannot be started.
    job.first_rows = json.dumps(rows)
    job.save(update_fields=["first_rows"])
    return job


def preview(job: Import) -> Survey:
    return _survey([Record._make(row) for row in json.loads(job.first_rows)])


def _survey(rows: list[Record]) -> Survey:
    survey = Survey()
    survey.add(rows)
    return survey


def forget_file(job: Import) -> None:
    job.chunks.only("pk").delete()
    Import.objects.filter(pk=job.pk).update(first_rows="")


def drop_stale_drafts() -> None:
    Import.objects.filter(
        state=State.DRAFT, created_at__lt=timezone.now() - DRAFT_LIFETIME
    ).delete()


def start(job: Import, choices: Choices) -> None:
    Import.objects.filter(pk=job.pk, state=State.DRAFT).update(
        state=State.QUEUED,
        turn=F("turn") + 1,
        choices=choices.to_json(),
        language=translation.get_language(),
        error="",
    )
    wake(IMPORT_TASK)


@contextmanager
def open_upload(job: Import) -> Iterator[BinaryIO]:
    with tempfile.TemporaryFile() as file:
        for pk in job.chunks.order_by("pk").values_list("pk", flat=True):
            # A query each, so that no read stays open while a large file is copied.
            file.writelines(job.chunks.filter(pk=pk).values_list("data", flat=True))
        yield file
