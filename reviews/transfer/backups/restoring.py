"""Makes a new shop from a backup: all of it, or nothing."""

import gzip
import json
import zlib
from base64 import b64decode
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any, BinaryIO

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Max

from reviews.catalog import bulk, bundles, ledger, queue, search, verifying
from reviews.catalog.background import wake
from reviews.catalog.models import Bundle, Review, SearchWords, Shop
from reviews.tagging.models import BundlePart, BundleSource
from reviews.transfer import limits
from reviews.transfer.backups import tables
from reviews.transfer.backups.tables import Table
from reviews.transfer.errors import TransferError
from reviews.transfer.models import ACTIVE, Import, State

LINE_BYTES = 512 * limits.MEGABYTE  # a thousand of the longest reviews, with replies
HIGHEST_ID = 2**48
PLAIN_TYPES = ("Char", "Text", "Slug", "Integer", "Boolean", "Float", "JSON", "Auto")
UNREADABLE = (
    *(gzip.BadGzipFile, zlib.error, EOFError, StopIteration, RecursionError),
    *(ValueError, TypeError, LookupError, AttributeError, OverflowError),
    *(ValidationError, IntegrityError, DataError, Shop.DoesNotExist),
)


def restore(
    file: BinaryIO, *, slug: str = "", advance: Callable[[int], None] = lambda reviews: None
) -> tuple[Shop, list[str]]:
    """Return the new shop, and notes on what its owner must still see to."""
    try:
        with transaction.atomic():
            lines = _lines(file)
            restorer = _Restorer(next(lines), slug)
            for line in lines:
                restorer.load(line)
                if line.get("table") == Review._meta.label:
                    advance(len(line["rows"]))
            return restorer.finish(), restorer.notes
    except UNREADABLE as error:
        raise TransferError(
            "The file is not a Khenche backup, or is damaged or cut short. Nothing was restored."
        ) from error


def _lines(file: BinaryIO) -> Iterator[dict[str, Any]]:
    with gzip.GzipFile(fileobj=file, mode="rb") as packed:
        while "end" not in (line := json.loads(packed.readline(LINE_BYTES))):
            yield line
        packed.read(1)  # reaching the end checks the checksum


class _Restorer:
    def __init__(self, header: dict[str, Any], slug: str) -> None:
        if header["format"] != tables.FORMAT:
            raise ValueError("Not a backup.")
        if header["version"] > tables.VERSION:
            raise _from_newer_version()
        self.slug = _free_slug(slug or header["shop"])
        self.notes: list[str] = []
        self.tables = {table._meta.label: table for table in tables.shop_tables()}
        # Rows keep their ids where those are free, as in a new database, or else all move up.
        self.ranges = {
            self._table(label): range(ids["low"], ids["high"] + 1)
            for label, ids in header["ids"].items()
            if ids["low"] is not None
        }
        self.shifts = {table: _reserve(table, ids) for table, ids in self.ranges.items()}
        self.shared: dict[Table, dict[int, int | None]] = {
            User: {account.pop("pk"): self._account(account) for account in header["accounts"]},
            Bundle: {bundle.pop("pk"): _bundle(bundle) for bundle in header["models"]},
        }
        self.skipped: dict[Table, set[int]] = {}
        self.new_sources: set[int | None] = set()

    def load(self, line: dict[str, Any]) -> None:
        if "model" in line:
            self._load_model_file(line)
            return
        table = self._table(line["table"])
        fields = {field.name: field for field in tables.fields_of(table)}
        if not fields.keys() >= set(line["fields"]):
            raise _from_newer_version()
        columns = {
            name: self._convert(table, fields[name], values)
            for name, values in zip(line["fields"], zip(*line["rows"], strict=True), strict=True)
        }
        if table is Shop:
            columns["slug"] = [self.slug]
        skipped = {
            i for name in columns for i in self._unplaceable(table, fields[name], columns[name])
        }
        rows = [
            row for i, row in enumerate(zip(*columns.values(), strict=True)) if i not in skipped
        ]
        ids = columns[table._meta.pk.name] if skipped else []
        self.skipped.setdefault(table, set()).update(ids[index] for index in skipped)
        added_since = {name: f.get_default() for name, f in fields.items() if name not in columns}
        bulk.insert(table, list(columns), rows, shared=added_since)

    def finish(self) -> Shop:
        shop = Shop.objects.get(slug=self.slug)
        shop.imports.filter(state=State.DRAFT).delete()
        shop.imports.filter(state__in=ACTIVE).update(state=State.FAILED, claimed_until=None)
        for ids in ledger.in_batches(shop.reviews.all()):
            texts = Review.objects.filter(pk__in=ids).values_list("pk", "text", "product")
            words = [(pk, search.index_terms(text, product)) for pk, text, product in texts]
            bulk.insert(SearchWords, ["review", "words"], words)
        verifying.rebuild(shop)
        bundles.register_shipped()
        wake(queue.TAG_TASK)
        return shop

    def _table(self, label: str) -> Table:
        if label not in self.tables:
            raise _from_newer_version()
        return self.tables[label]

    def _convert(self, table: Table, field: Any, values: tuple[Any, ...]) -> list[Any]:
        if table is Review and field.name == "origin":
            known = self.ranges.get(Import, ())
            return [pk + self.shifts[Import] if pk and pk in known else None for pk in values]
        if field.is_relation or field is table._meta.auto_field:
            target = field.related_model or table
            while target._meta.pk.is_relation:
                target = target._meta.pk.related_model
            return [None if pk is None else self._new_id(target, pk) for pk in values]
        if any(kind in field.get_internal_type() for kind in PLAIN_TYPES):
            return list(values)
        return [field.to_python(value) for value in values]

    def _new_id(self, table: Table, pk: int) -> int | None:
        if table in self.shared:
            return self.shared[table][pk]
        # None for a row that is not in the backup: the id may be another shop's here.
        return pk + self.shifts[table] if pk in self.ranges.get(table, ()) else None

    def _unplaceable(self, table: Table, field: Any, values: list[Any]) -> Iterator[int]:
        """Rows of an account that was not linked, and those that the shop's original holds."""
        if field.related_model is User and not field.null:
            yield from (index for index, pk in enumerate(values) if pk is None)
        elif gone := self.skipped.get(field.related_model):
            yield from (index for index, pk in enumerate(values) if pk in gone)
        elif field.unique and not field.primary_key and not field.is_relation:
            clashing = table._base_manager.filter(**{f"{field.name}__in": values})
            if taken := set(clashing.values_list(field.name, flat=True)):
                name = table._meta.verbose_name_plural
                self.notes.append(f"Left out {len(taken)} {name} that another shop here holds.")
                yield from (index for index, value in enumerate(values) if value in taken)

    def _account(self, saved: dict[str, Any]) -> int | None:
        name, joined = saved["username"], datetime.fromisoformat(saved["date_joined"])
        if user := User.objects.filter(username=name).first():
            has_same_email = user.email and user.email.lower() == saved["email"].lower()
            if has_same_email or user.date_joined == joined:
                return user.pk
            self.notes.append(f"The account {name!r} here may be someone else's: it got no access.")
            return None
        if "password" not in saved:
            self.notes.append(f"Give {name!r} a password with: khenche changepassword {name}")
        kept = {key: saved[key] for key in ("email", "first_name", "last_name", "is_active")}
        password = saved.get("password") or make_password(None)
        return User.objects.create(username=name, password=password, date_joined=joined, **kept).pk

    def _load_model_file(self, line: dict[str, Any]) -> None:
        bundle = self.shared[Bundle][line["model"]]
        if "source" in line:
            if BundleSource.objects.get_or_create(line["source"], bundle_id=bundle)[1]:
                self.new_sources.add(bundle)
        elif bundle in self.new_sources:
            content = b64decode(line["content"])
            BundlePart.objects.create(source_id=bundle, file=line["file"], content=content)


def _from_newer_version() -> TransferError:
    return TransferError("The backup was made by a newer Khenche. Upgrade, then restore it.")


def _free_slug(slug: str) -> str:
    try:
        Shop._meta.get_field("slug").clean(slug, None)
    except ValidationError:
        raise TransferError(
            f"{slug!r} is not a shop's address: use letters, digits and -."
        ) from None
    if Shop.objects.filter(slug=slug).exists():
        raise TransferError(f"The shop {slug!r} already exists. Name a new one with --shop.")
    return slug


def _bundle(saved: dict[str, Any]) -> int:
    key = {"name": saved.pop("name"), "fingerprint": saved.pop("fingerprint")}
    return Bundle.objects.get_or_create(saved, **key)[0].pk


def _reserve(table: Table, ids: range) -> int:
    """Return what to add to a range of ids to put it past every id given out so far."""
    if not 0 < ids.start < ids.stop < HIGHEST_ID:
        raise ValueError("Ids out of range.")
    if connection.vendor == "sqlite":  # this transaction is its only writer
        return max(0, table._base_manager.aggregate(last=Max("pk", default=0))["last"] + 1 - ids[0])
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT setval(name, greatest(nextval(name), %s) + %s)"
            " FROM pg_get_serial_sequence(%s, %s) AS name",
            [ids[0], len(ids) - 1, table._meta.db_table, table._meta.pk.column],
        )
        return int(cursor.fetchone()[0] - ids[-1])
