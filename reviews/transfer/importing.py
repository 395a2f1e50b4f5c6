"""Runs an import. Uploads and the command both come here."""

import marshal
import tempfile
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import IO, BinaryIO

from reviews.transfer import claims, layouts
from reviews.transfer.models import Import, State
from reviews.transfer.planning import Plan
from reviews.transfer.reading import read_records
from reviews.transfer.reading.records import Record
from reviews.transfer.rows import RowReader
from reviews.transfer.storing import Storer
from reviews.transfer.survey import SAMPLE_RECORDS, Survey

BATCH_ROWS = 2000
BATCH_CHARACTERS = 4_000_000


class Reading:
    """A file read once to its end, so that a fault anywhere in it stops it before any write.

    The records wait on disk for the second pass.
    """

    def __init__(self) -> None:
        self.survey = Survey()
        self._spool: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115
        self._sizes: list[int] = []

    def __enter__(self) -> "Reading":
        return self

    def __exit__(self, *exception: object) -> None:
        self._spool.close()

    def read(self, file: BinaryIO, advance: Callable[[int], None]) -> None:
        for batch in _batched(read_records(file)):
            self.survey.add(batch)
            self._sizes.append(self._spool.write(marshal.dumps([tuple(row) for row in batch])))
            advance(len(batch))

    def batches(self) -> Iterator[list[Record]]:
        self._spool.seek(0)
        for size in self._sizes:
            yield [Record._make(row) for row in marshal.loads(self._spool.read(size))]


def _batched(records: Iterator[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size = 0
    for record in records:
        batch.append(record)
        size += sum(map(len, record.cells.values())) + 20 * len(record.cells)
        if len(batch) == BATCH_ROWS or size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def store(
    job: Import, reading: Reading, plan: Plan, advance: Callable[[int], None] = lambda rows: None
) -> None:
    """Store the rows that a claimed import has not stored yet, a transaction a batch."""
    claims.save(job, rows=reading.survey.rows, source=plan.source_name[:100])
    reader = RowReader(plan, job.shop.zone)
    reader.collect_replies(chain.from_iterable(reading.batches()))
    storer = Storer(job, reader)
    position = 0
    for batch in reading.batches():
        stored = max(0, job.rows_done - position)
        storer.recall(batch[:stored])
        if batch[stored:]:
            storer.store(batch[stored:])
        position += len(batch)
        advance(len(batch))
    layouts.remember(job.shop, plan)
    claims.save(job, state=State.DONE, claimed_until=None)


def first_rows(file: BinaryIO) -> list[Record]:
    return next(_batched(islice(read_records(file), SAMPLE_RECORDS)), [])
