"""Builds small files, and reads or imports them the way the product does."""

import csv
import io
import json
from zoneinfo import ZoneInfo

import openpyxl
from django.core.files.base import ContentFile

from reviews.transfer import importing, tasks, undoing, uploads
from reviews.transfer.errors import BadValue
from reviews.transfer.planning import Choices, Plan
from reviews.transfer.rows import RowReader

ZONE = ZoneInfo("Asia/Ho_Chi_Minh")


def to_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content, ensure_ascii=False, indent=1)
    return content.encode() if isinstance(content, str) else content


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def read(content, **choices):
    """Each row's fields with no database, or {"row", "rejected"} for one that is no review."""
    with importing.Reading() as reading:
        reading.read(io.BytesIO(to_bytes(content)), lambda rows: None)
        records = [record for batch in reading.batches() for record in batch]
    plan = Plan.make(reading.survey, Choices(**choices))
    plan.check()
    reader = RowReader(plan, ZONE)
    reader.collect_replies(records)
    found = []
    for record in records:
        try:
            row = reader.read(record)
        except BadValue as error:
            found.append({"row": record.number, "rejected": str(error)})
            continue
        if row:
            moment = row.fields["posted_at"]
            when = moment and moment.astimezone(ZONE).strftime("%Y-%m-%d %H:%M")
            product = row.product.name or row.product.sku or row.product.external_id
            found.append(row.fields | {"product": product, "when": when})
    return found


def column(name, content, **choices):
    return [row.get(name) for row in read(content, **choices)]


def upload(shop, content, **choices):
    job = uploads.save_upload(shop, ContentFile(to_bytes(content), name="reviews"), user=None)
    uploads.start(job, Choices(**choices))
    return job


def work(job):
    tasks.run_waiting()
    job.refresh_from_db()
    return job


def run_import(shop, content, **choices):
    return work(upload(shop, content, **choices))


def undo(job):
    undoing.request_undo(job)
    return work(job)


def counts(job):
    assert job.state == "done", job.error
    return tuple(job.counts().values())
