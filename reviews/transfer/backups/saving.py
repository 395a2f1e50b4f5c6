"""Writes a backup."""

import gzip
import json
import tempfile
from base64 import b64encode
from collections.abc import Callable, Iterator
from datetime import date, time
from itertools import islice
from typing import Any

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Max, Min

from reviews.catalog import ledger
from reviews.catalog.models import Bundle, Review, Shop
from reviews.tagging.models import BundlePart, BundleSource
from reviews.transfer import limits
from reviews.transfer.backups import tables

Advance = Callable[[int], None]
Line = dict[str, Any]

ACCOUNT_FIELDS = ("pk", "username", "email", "first_name", "last_name", "is_active", "date_joined")
BUNDLE_FIELDS = ("pk", "name", "fingerprint", "aspects", "scores", "is_shipped")


def backup_chunks(
    shop: Shop, *, with_passwords: bool = False, advance: Advance = lambda reviews: None
) -> Iterator[bytes]:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_plain).encode
    # Written to disk first, so that a slow download does not keep the snapshot open.
    with tempfile.TemporaryFile() as file:
        with ledger.snapshot(), gzip.GzipFile("", "wb", 3, file, mtime=0) as packed:
            for line in _lines(shop, with_passwords, advance):
                packed.write(f"{encode(line)}\n".encode())
        file.seek(0)
        while chunk := file.read(limits.MEGABYTE):
            yield chunk


def _lines(shop: Shop, with_passwords: bool, advance: Advance) -> Iterator[Line]:
    bundles = Bundle.objects.filter(pk__in=_referenced(Bundle, shop)).order_by("pk")
    accounts = User.objects.filter(pk__in=_referenced(User, shop)).order_by("pk")
    yield {
        "format": tables.FORMAT,
        "version": tables.VERSION,
        "shop": shop.slug,
        "reviews": shop.reviews.count(),
        "ids": {
            table._meta.label: tables.rows_of(table, shop).aggregate(low=Min("pk"), high=Max("pk"))
            for table in tables.shop_tables()
            if tables.is_numbered(table)
        },
        "accounts": list(accounts.values(*ACCOUNT_FIELDS, *["password"] * with_passwords)),
        "models": list(bundles.values(*BUNDLE_FIELDS)),
    }
    for source in BundleSource.objects.filter(bundle__in=bundles).order_by("pk").values():
        yield {"model": source.pop("bundle_id"), "source": source}  # type: ignore[misc]
    parts = BundlePart.objects.filter(source__bundle__in=bundles).order_by("pk")
    for bundle, name, content in parts.values_list("source", "file", "content").iterator(1):
        yield {"model": bundle, "file": name, "content": content}

    for table in tables.shop_tables():
        names = [field.name for field in tables.fields_of(table)]
        rows = tables.rows_of(table, shop).order_by("pk").values_list(*names).iterator()
        while batch := list(islice(rows, 1000)):
            yield {"table": table._meta.label, "fields": names, "rows": batch}
            if table is Review:
                advance(len(batch))
    yield {"end": True}


def _referenced(target: type[models.Model], shop: Shop) -> set[int]:
    return {
        pk
        for table in tables.shop_tables()
        for field in tables.fields_of(table)
        if field.related_model is target
        for pk in tables.rows_of(table, shop)
        .order_by()
        .values_list(field.name, flat=True)
        .distinct()
        if pk is not None
    }


def _plain(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)
