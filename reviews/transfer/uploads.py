"""Keeps uploads in the database, the only thing that web processes and workers share."""

import io
import json
from datetime import timedelta
from typing import Any, BinaryIO, cast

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


def open_upload(job: Import) -> BinaryIO:
    return io.BufferedReader(_Chunks(job))


class _Chunks(io.RawIOBase):
    """Fetches only the chunks that are read, so that a preview of a large file is quick."""

    def __init__(self, job: Import) -> None:
        self._ids = list(job.chunks.order_by("pk").values_list("pk", flat=True))
        self._position = 0
        self._loaded = (-1, b"")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            last = max(len(self._ids) - 1, 0)
            offset += last * CHUNK_BYTES + len(self._chunk(last))
        elif whence == io.SEEK_CUR:
            offset += self._position
        if offset < 0:
            raise OSError("Seek before the start of the upload.")
        self._position = offset
        return offset

    def readinto(self, buffer: Any) -> int:
        number, start = divmod(self._position, CHUNK_BYTES)
        data = self._chunk(number)[start : start + len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _chunk(self, number: int) -> bytes:
        if number != self._loaded[0]:
            found = UploadChunk.objects.filter(pk__in=self._ids[number : number + 1])
            self._loaded = (number, b"".join(found.values_list("data", flat=True)))
        return self._loaded[1]
