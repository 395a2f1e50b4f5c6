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
from reviews.transfer import categories, claims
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


Parsed = tuple[Record, Row, ImportedReview]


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

    def recall(self, records: list[Record]) -> None:
        """Go over rows stored before a crash, so that later rows are judged as they would be."""
        self._place(self._parse(records, []), [])
        claims.renew(self.job)

    def store(self, records: list[Record]) -> None:
        job = self.job
        rejected: list[RejectedRow] = []
        parsed = self._parse(records, rejected)
        with ledger.locked(self.shop):
            inputs = self._place(parsed, rejected)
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
            RejectedRow.objects.bulk_create(sorted(rejected, key=lambda row: row.number))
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

    def _parse(self, records: list[Record], rejected: list[RejectedRow]) -> list[Parsed]:
        parsed = []
        for record in records:
            try:
                if (row := self.reader.read(record)) is None:
                    self.remarks["replies"] += 1
                    continue
                review = ImportedReview(product_id=0, exported_identity=row.identity, **row.fields)
                parsed.append((record, row, review))
            except BadValue as error:
                rejected.append(self._rejection(record, str(error)))
            except ValidationError as error:
                reason = " ".join(f"{k}: {' '.join(v)}" for k, v in error.message_dict.items())
                rejected.append(self._rejection(record, reason))
        return parsed

    def _place(self, parsed: list[Parsed], rejected: list[RejectedRow]) -> list[ImportedReview]:
        """Give each review its product, and leave out those that repeat an earlier row."""
        self._find_products([row.product for _record, row, _review in parsed])
        placed = []
        for record, row, review in parsed:
            product = review.product_id = self.products[row.product]
            identity = hash((product, review.source, row.identity or review.key))
            content = hash((review.text, review.rating))
            if row.anonymous:
                written = hash((row.product, review.source, review.key))  # a merge leaves this be
                self.occurrences[written] += 1
                review.key += f"#{self.occurrences[written]}"
            elif identity not in self.contents:
                self.contents[identity] = content
            elif self.contents[identity] == content:
                self.remarks["repeated"] += 1
                if review.status == Status.PUBLISHED:  # a repeat that hides the review does count
                    continue
            else:
                reason = _("An earlier row has the same id but other text or stars.")
                rejected.append(self._rejection(record, reason))
                continue
            if "status" not in self.reader.mapping:
                review.status = ""
            for remark in row.remarks:
                self.remarks[remark] += 1
            placed.append(review)
        return placed

    def _find_products(self, keys: list[ProductKey]) -> None:
        known = {key: self.products.get(key, 0) for key in keys}
        # Staff may have merged or deleted some since the last batch.
        left = set(self.shop.products.filter(pk__in=known.values()).values_list("pk", flat=True))
        unknown = [key for key, pk in known.items() if pk not in left]
        if not unknown:
            return
        choices = self.reader.plan.choices
        default = ProductKey(choices.product or UNNAMED_PRODUCT, "", "")
        found, new = products.find_or_create_many(
            self.shop,
            [(key if any(map(normalise, key)) else default)._asdict() for key in unknown],
            category=categories.for_new_products(self.shop, choices.category),
        )
        self.products |= {key: product.pk for key, product in zip(unknown, found, strict=True)}
        self.new_products += [product.slug for product in new]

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
