"""Stores an import's rows through the catalog, with a record of what it did."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from reviews.catalog import ledger, products, writing
from reviews.catalog.inputs import ReviewInput, normalise
from reviews.catalog.models import Status
from reviews.transfer import claims
from reviews.transfer.errors import BadValue
from reviews.transfer.models import Import, Overwrite, RejectedRow
from reviews.transfer.reading.records import Record
from reviews.transfer.rows import ProductKey, Row, RowReader

# The same in every language, since a review's identity includes its product.
UNNAMED_PRODUCT = "Sản phẩm chưa đặt tên"


@dataclass(kw_only=True, slots=True)
class ImportedReview(ReviewInput):
    exported_identity: UUID | None = None

    @property
    def identity(self) -> UUID | None:
        return self.exported_identity or super(ImportedReview, self).identity


class Storer:
    def __init__(self, job: Import, reader: RowReader) -> None:
        self.job = job
        self.shop = job.shop
        self.reader = reader
        self.products: dict[ProductKey, int] = {}
        self.new_products: list[str] = list(job.new_products)
        self.remarks: Counter[str] = Counter()
        # Hashes, so that two million rows fit in memory.
        self.occurrences: Counter[int] = Counter()
        self.contents: dict[int, int] = {}
        self.held_back = self._held_back()

    def recall(self, records: list[Record]) -> None:
        """Go over rows stored before a crash, so that later rows are judged as they would be."""
        self._sort(records)
        claims.renew(self.job)

    def store(self, records: list[Record]) -> None:
        job = self.job
        inputs, rejected = self._sort(records)
        with ledger.locked(self.shop):
            result = writing.upsert_reviews(self.shop, inputs, origin=job.pk)
            written = dict(zip(result.ids, inputs, strict=True))
            Overwrite.objects.bulk_create(
                Overwrite(
                    job=job,
                    review_id=pk,
                    before={name: to_json(value) for name, value in before.items()},
                    after={name: to_json(getattr(written[pk], name)) for name in before},
                )
                for pk, before in result.previous.items()
            )
            RejectedRow.objects.bulk_create(rejected)
            accepted = len(records) - len(rejected)
            claims.save(
                job,
                crashes=0,
                rows_done=job.rows_done + len(records),
                created=job.created + result.created,
                updated=job.updated + result.updated,
                unchanged=job.unchanged + accepted - result.created - result.updated,
                rejected=job.rejected + len(rejected),
                remarks=self._all_remarks(),
                new_products=self.new_products,
            )

    def _sort(self, records: list[Record]) -> tuple[list[ImportedReview], list[RejectedRow]]:
        inputs, rejected = [], []
        for record in records:
            try:
                if (row := self.reader.read(record)) is None:
                    self.remarks["replies"] += 1
                elif review := self._review(row):
                    inputs.append(review)
                    for remark in row.remarks:
                        self.remarks[remark] += 1
                else:
                    self.remarks["repeated"] += 1
            except BadValue as error:
                rejected.append(self._rejection(record, str(error)))
            except ValidationError as error:
                reason = " ".join(f"{k}: {' '.join(v)}" for k, v in error.message_dict.items())
                rejected.append(self._rejection(record, reason))
        return inputs, rejected

    def _review(self, row: Row) -> ImportedReview | None:
        """None for a row that repeats an earlier one."""
        review = ImportedReview(product_id=0, exported_identity=row.identity, **row.fields)
        review.product_id = self.products.get(row.product) or self._product(row.product)
        if not any(row.product) and not self.reader.plan.choices.product:
            row.remarks.append("no_product")

        identity = hash((review.product_id, review.source, row.identity or review.key))
        if row.anonymous:
            self.occurrences[identity] += 1
            review.key += f"#{self.occurrences[identity]}"
        else:
            content = hash((review.text, review.rating))
            if identity in self.contents:
                if self.contents[identity] != content:
                    raise BadValue(_("An earlier row has the same id but other text or stars."))
                return None
            self.contents[identity] = content
        if self.held_back:
            review.status = self.held_back.get((review.product_id, review.identity), review.status)
        return review

    def _product(self, key: ProductKey) -> int:
        named = key._asdict() if any(key) else {}
        named = named or {"name": self.reader.plan.choices.product or UNNAMED_PRODUCT}
        is_new = products.find(self.shop, **named) is None
        product = products.find_or_create(self.shop, **named)
        if is_new:
            self.new_products.append(product.slug)
        claims.renew(self.job)
        self.products[key] = product.pk
        return product.pk

    def _held_back(self) -> dict[tuple[int, UUID | None], str]:
        """A file that says nothing of status must not publish what an earlier one held back."""
        if "status" in self.reader.mapping:
            return {}
        reviews = self.shop.reviews.exclude(status=Status.PUBLISHED)
        rows = reviews.values_list("product", "identity", "status")
        return {(product, identity): status for product, identity, status in rows}

    def _rejection(self, record: Record, reason: str) -> RejectedRow:
        cells = json.dumps(record.cells)
        return RejectedRow(
            job=self.job, number=record.number, reason=normalise(reason), cells=cells
        )

    def _all_remarks(self) -> dict[str, Any]:
        plan = self.reader.plan
        return {
            **self.remarks,
            "unknown_statuses": [normalise(word) for word in self.reader.unknown_statuses],
            "month_first": plan.month_first and plan.choices.month_first is None,
        }


def to_json(value: Any) -> Any:
    return value.astimezone(UTC).isoformat() if isinstance(value, datetime) else value
