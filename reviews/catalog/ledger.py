"""Keeps gists, mentions and counts in step with reviews.

Every write to a review or its spans books the difference that it makes, in the same transaction.
`changing` does so for any write, by comparing the reviews before and after.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import lru_cache
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from django.db import connection, models, transaction

from reviews.catalog import bulk
from reviews.catalog.models import (
    ANY_ASPECT,
    DayCount,
    DayTotal,
    FacetCount,
    Gist,
    Mention,
    MonthCount,
    MonthTotal,
    Product,
    ProductCount,
    Review,
    Shop,
)
from reviews.catalog.models.gists import Flags, overall, write_opinions
from reviews.catalog.models.reviews import CURRENT_SPANS

BATCH_SIZE = 2000
MENTION_FIELDS = ("review", "aspect", "positive", "neutral", "negative", "product", "recency")

_SUMS = ("reviews", "positive", "neutral", "negative")
# For each table of counts: the fields of its key, and the fields that are summed.
TABLES: dict[type[models.Model], tuple[tuple[str, ...], tuple[str, ...]]] = {
    ProductCount: (("product", "aspect", "rating", "source"), _SUMS),
    MonthCount: (("product", "aspect", "month", "rating", "source"), _SUMS),
    DayCount: (("shop", "day", "category", "aspect", "rating", "source"), _SUMS),
    MonthTotal: (("product", "aspect", "month"), _SUMS),
    DayTotal: (("product", "day", "aspect"), _SUMS),
    FacetCount: (("product", "facet", "value"), ("reviews",)),
}

_POLARITY_BITS = {"POSITIVE": 1, "NEUTRAL": 2, "NEGATIVE": 4}
_FLAGS = [tuple(bool(bits & bit) for bit in _POLARITY_BITS.values()) for bits in range(8)]

Row = tuple[Any, ...]
Sums = tuple[int, ...]


class Facts(NamedTuple):
    """All that gists, mentions and counts know of one review."""

    product: int
    status: str
    rating: int | None
    day: date | None
    recency: int
    variant: str
    source: str
    answered: bool
    opinions: dict[str, Flags]  # by aspect


FACT_FIELDS = Facts._fields[:-2]  # those that are fields of Review
_IS_ANSWERED = models.ExpressionWrapper(~models.Q(reply=""), models.BooleanField())
GIST_FIELDS = ("review", *Facts._fields[:-1], *_SUMS[1:], "opinions")


@contextmanager
def locked(shop: Shop) -> Iterator[None]:
    """A transaction in which no one else writes to this shop, so that counts cannot race."""
    with transaction.atomic():
        current = Shop.objects.select_for_update(no_key=True).filter(pk=shop.pk)
        shop.time_zone = current.values_list("time_zone", flat=True).get()
        yield


@contextmanager
def snapshot() -> Iterator[None]:
    """See the database as of one moment. Unlike `atomic` on SQLite, it holds up no writer."""
    if connection.in_atomic_block:
        yield
        return
    repeatable = " ISOLATION LEVEL REPEATABLE READ" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN{repeatable}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


@contextmanager
def changing(shop: Shop, review_ids: Iterable[int]) -> Iterator[list[int]]:
    """Yields those of the ids that are the shop's."""
    with locked(shop):
        before = read_facts(shop, list(review_ids))
        yield list(before)
        book(shop, before, read_facts(shop, list(before)))


@contextmanager
def recounting(product: Product) -> Iterator[None]:
    """For a change to a product that moves its reviews between rows of the counts."""
    with locked(product.shop):
        out, back = Tally(), Tally()
        for batch in in_batches(product.reviews.all()):
            for facts in read_facts(product.shop, batch).values():
                out.add(facts, -1)
                back.add(facts)
        out.save()
        yield
        back.save()


def in_batches(reviews: models.QuerySet[Review]) -> Iterator[list[int]]:
    """The reviews' ids, in batches small enough for one `changing`."""
    ids = reviews.order_by("pk").values_list("pk", flat=True)
    # Fetched up front, since the caller's writes may change what the query matches, and kept on
    # disk, so that memory does not grow with the shop.
    with SpooledTemporaryFile(max_size=2**20) as file:
        rows = ids.iterator(10 * BATCH_SIZE)
        while batch := array("q", islice(rows, BATCH_SIZE)):
            file.write(batch)
        file.seek(0)
        while packed := file.read(BATCH_SIZE * batch.itemsize):
            yield array("q", packed).tolist()


def read_facts(shop: Shop, review_ids: Sequence[int]) -> dict[int, Facts]:
    rows = Review.objects.filter(pk__in=review_ids).values_list(
        "pk", "shop", CURRENT_SPANS, *FACT_FIELDS, _IS_ANSWERED
    )
    # The shop is checked here: in SQL it tempts the planner to walk the shop's whole index.
    return {
        pk: Facts._make([*rest, opinions_in(spans)])
        for pk, shop_id, spans, *rest in rows
        if shop_id == shop.pk
    }


def opinions_in(spans: Sequence[Sequence[Any]] | None) -> dict[str, Flags]:
    found: dict[str, int] = {}
    for _start, _end, aspect, polarity, _confidence in spans or ():
        found[aspect] = found.get(aspect, 0) | _POLARITY_BITS[polarity]
    return {aspect: _FLAGS[bits] for aspect, bits in found.items()}


def gist_row(review_id: int, facts: Facts) -> Row:
    opinions = facts.opinions
    return (review_id, *facts[:-1], *overall(opinions.values()), write_opinions(opinions))


def mention_rows(review_id: int, facts: Facts | None) -> list[Row]:
    if facts is None:
        return []
    return [
        (review_id, aspect, *flags, facts.product, facts.recency)
        for aspect, flags in sorted(facts.opinions.items())
    ]


class Tally:
    """Adds up what reviews contribute to each table of counts."""

    def __init__(self) -> None:
        self._opinions: Counter[Row] = Counter()
        self._facets: Counter[Row] = Counter()

    def add(self, facts: Facts | None, sign: int = 1) -> None:
        if facts is None or facts.status != "published":
            return
        product, day, rating, source = facts.product, facts.day, facts.rating or 0, facts.source
        whole = (ANY_ASPECT, overall(facts.opinions.values()))
        for aspect, flags in (whole, *facts.opinions.items()):
            self._opinions[product, day, rating, source, aspect, flags] += sign
        self._facets[product, "source", source] += sign
        if facts.variant:
            self._facets[product, "variant", facts.variant] += sign

    def rows(self) -> dict[type[models.Model], list[Row]]:
        """Each table's rows, in the order of its fields in TABLES, without the all-zero ones."""
        counted = Product.objects.filter(pk__in={key[0] for key in self._opinions})
        owners = {pk: rest for pk, *rest in counted.values_list("pk", "shop", "category")}
        tables: list[dict[Row, Sums]] = [{} for _ in range(5)]
        products, months, days, month_totals, day_totals = tables
        for (product, day, rating, source, aspect, flags), count in self._opinions.items():
            if not count:
                continue
            sums = _sums(flags, count)
            _add(products, (product, aspect, rating, source), sums)
            if day:
                month, (shop, category) = _month_of(day), owners[product]
                _add(months, (product, aspect, month, rating, source), sums)
                _add(days, (shop, day, category, aspect, rating, source), sums)
                _add(month_totals, (product, aspect, month), sums)
                _add(day_totals, (product, day, aspect), sums)
        tables.append({key: (count,) for key, count in self._facets.items()})
        return {
            model: [key + sums for key, sums in table.items() if any(sums)]
            for model, table in zip(TABLES, tables, strict=True)
        }

    def save(self) -> None:
        for model, rows in self.rows().items():
            key, sums = TABLES[model]
            bulk.insert(model, key + sums, sorted(rows), add=sums)


@lru_cache(maxsize=1024)
def _sums(flags: Flags, count: int) -> Sums:
    return (count, *(count * flag for flag in flags))


@lru_cache(maxsize=4096)
def _month_of(day: date) -> date:
    return day.replace(day=1)


def _add(table: dict[Row, Sums], key: Row, sums: Sums) -> None:
    old = table.get(key)
    table[key] = (
        (old[0] + sums[0], old[1] + sums[1], old[2] + sums[2], old[3] + sums[3]) if old else sums
    )


def book(shop: Shop, before: dict[int, Facts], after: dict[int, Facts]) -> None:
    tally = Tally()
    outdated: list[int] = []
    mentions: list[Row] = []
    gists: list[Row] = []
    for review_id in sorted(before.keys() | after.keys()):
        old, new = before.get(review_id), after.get(review_id)
        if old == new:
            continue
        tally.add(old, -1)
        tally.add(new)
        if new:  # a deleted review takes its gist with it
            gists.append(gist_row(review_id, new))
        old_rows, new_rows = mention_rows(review_id, old), mention_rows(review_id, new)
        if old_rows != new_rows:
            mentions += new_rows
            if old_rows:
                outdated.append(review_id)
    if outdated:
        Mention.objects.filter(review__in=outdated).delete()
    bulk.insert(Mention, MENTION_FIELDS, mentions, shared={"shop": shop.pk})
    replace = GIST_FIELDS[1:] if before else ()
    bulk.insert(Gist, GIST_FIELDS, gists, shared={"shop": shop.pk}, replace=replace)
    tally.save()
