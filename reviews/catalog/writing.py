"""The one way in which reviews are created, changed and deleted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from operator import attrgetter, itemgetter
from typing import Any
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

from django.db.models import F, Max

from reviews.catalog import bulk, ledger, queue
from reviews.catalog.inputs import MAX_TEXT_LENGTH, ReviewInput, clean_text
from reviews.catalog.models import Correction, Product, Review, Shop, Status

UNDATED = 0  # as a recency, older than any date that is accepted
CONTENT_FIELDS = (
    "text",
    "rating",
    "posted_at",
    "author",
    "variant",
    "reply",
    "status",
    "helpful_count",
)
_content = attrgetter(*CONTENT_FIELDS)
_STORED_FIELDS = tuple(field.name for field in Review._meta.concrete_fields)

Values = dict[str, Any]


@dataclass
class Upserted:
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    # The id of the review that each input became, in the inputs' order.
    ids: list[int] = field(default_factory=list)
    # For each updated review, what its changed fields held before; edit_reviews puts them back.
    previous: dict[int, Values] = field(default_factory=dict)


def place_in_time(posted_at: datetime | None, zone: ZoneInfo) -> tuple[date | None, int]:
    """A review's day and recency."""
    if posted_at is None:
        return None, UNDATED
    return posted_at.astimezone(zone).date(), int(posted_at.timestamp())


def upsert_reviews(
    shop: Shop, inputs: Sequence[ReviewInput], *, origin: int | None = None
) -> Upserted:
    """Store up to a few thousand reviews in one transaction. Of two with one key, the last wins."""
    keys = [(item.product_id, item.identity or index) for index, item in enumerate(inputs)]
    latest: dict[tuple[int, UUID | int], ReviewInput] = {}
    for key, item in zip(keys, inputs, strict=True):
        if key in latest and not item.status:
            item.status = latest[key].status
        latest[key] = item
    result = Upserted()
    with ledger.locked(shop):
        _check_products(shop, {item.product_id for item in inputs})
        stored = _find_stored(latest)
        changes = {row["pk"]: _news(row, latest[key]) for key, row in stored.items()}
        result.previous = edit_reviews(shop, {pk: news for pk, news in changes.items() if news})
        fresh = {key: item for key, item in latest.items() if key not in stored}
        for item in fresh.values():
            item.status = item.status or "published"
        ids = dict(zip(fresh, _insert(shop, fresh, origin), strict=True))
    ids |= {key: row["pk"] for key, row in stored.items()}
    result.ids = [ids[key] for key in keys]
    result.created, result.updated = len(fresh), len(result.previous)
    result.unchanged = len(inputs) - result.created - result.updated
    return result


def edit_reviews(shop: Shop, changes: dict[int, Values]) -> dict[int, Values]:
    """Set CONTENT_FIELDS or `product_id`, by review id. Returns what the changed fields held."""
    previous: dict[int, Values] = {}
    if not changes:
        return previous
    with ledger.changing(shop, changes) as ids:
        rows, to_tag = [], []
        for review in Review.objects.filter(pk__in=ids):
            if old := _apply(shop, review, changes[review.pk]):
                previous[review.pk] = old
                rows.append([review.serializable_value(name) for name in _STORED_FIELDS])
                if "text" in old or "product_id" in old:
                    to_tag.append(review.pk)
        bulk.insert(Review, _STORED_FIELDS, rows, replace=_STORED_FIELDS[1:])
        tag_afresh(to_tag)
    return previous


def tag_afresh(review_ids: Sequence[int]) -> None:
    """For reviews with another text or model than before. Call it inside ledger.changing.

    A correction counts whenever its text and aspects fit, as again after an import is undone.
    """
    queue.start_over(review_ids)
    found = Correction.objects.filter(review__in=review_ids, text=F("review__text"))
    corrections = list(found.select_related("review__product__category__bundle"))
    for correction in corrections:
        aspects = correction.review.product.category.aspect_names()
        fits = all(aspect in aspects for _start, _end, aspect, *_rest in correction.spans)
        correction.text_version = correction.review.text_version if fits else 0
    Correction.objects.bulk_update(corrections, ["text_version"])


def set_status(shop: Shop, review_ids: Iterable[int], status: Status) -> int:
    """Staff's decision, which later imports leave alone. Returns how many reviews it met."""
    with ledger.changing(shop, review_ids) as ids:
        return Review.objects.filter(pk__in=ids).update(status=status, status_set_by_staff=True)


def set_reply(shop: Shop, review_ids: Iterable[int], reply: str) -> int:
    """Staff's reply, which later imports leave alone. Returns how many reviews it met."""
    reply = clean_text("reply", reply, MAX_TEXT_LENGTH)
    with ledger.changing(shop, review_ids) as ids:
        return Review.objects.filter(pk__in=ids).update(reply=reply, reply_set_by_staff=True)


def add_helpful_vote(review: Review) -> None:
    with ledger.locked(review.shop):
        Review.objects.filter(pk=review.pk).update(helpful_count=F("helpful_count") + 1)


def delete_reviews(shop: Shop, review_ids: Iterable[int]) -> int:
    with ledger.changing(shop, review_ids) as ids:
        Review.objects.filter(pk__in=ids).only("pk").delete()
    return len(ids)


def _check_products(shop: Shop, product_ids: set[int]) -> None:
    if shop.products.filter(pk__in=product_ids).count() != len(product_ids):
        raise Product.DoesNotExist("A review names a product that the shop does not have.")


def _find_stored(keys: Iterable[tuple[int, UUID | int]]) -> dict[tuple[int, Any], Values]:
    wanted = {(product, identity) for product, identity in keys if isinstance(identity, UUID)}
    rows = Review.objects.filter(identity__in={identity for _, identity in wanted}).values(
        "pk", "product", "identity", "status_set_by_staff", "reply_set_by_staff", *CONTENT_FIELDS
    )
    return {key: row for row in rows if (key := (row["product"], row["identity"])) in wanted}


def _news(stored: Values, item: ReviewInput) -> Values:
    """What a source now says of a stored review. Its silence erases nothing."""
    values = {
        name: value
        for name, value in zip(CONTENT_FIELDS, _content(item), strict=True)
        if value and value != stored[name]
    }
    if stored["status_set_by_staff"]:
        values.pop("status", None)
    if stored["reply_set_by_staff"]:
        values.pop("reply", None)
    if item.helpful_count < stored["helpful_count"]:  # shoppers have voted here since
        values.pop("helpful_count", None)
    return values


def _apply(shop: Shop, review: Review, values: Values) -> Values:
    """Check the values and set them on the review. Returns what the changed fields held."""
    names = ("product_id", *CONTENT_FIELDS)
    current = {name: getattr(review, name) for name in names}
    checked = ReviewInput(source=review.source, **current | values)
    old = {name: value for name, value in current.items() if getattr(checked, name) != value}
    for name in old:
        setattr(review, name, getattr(checked, name))
    if "text" in old:
        review.text_version += 1
    if "product_id" in old:
        _check_products(shop, {review.product_id})
        if Review.objects.filter(product=review.product_id, identity=review.identity).exists():
            review.identity = uuid4()
    review.day, review.recency = place_in_time(review.posted_at, shop.zone)
    return old


def _insert(
    shop: Shop, inputs: dict[tuple[int, UUID | int], ReviewInput], origin: int | None
) -> list[int]:
    if not inputs:
        return []
    shared = {
        "shop": shop.pk,
        "origin": origin,
        "text_version": 1,
        "status_set_by_staff": False,
        "reply_set_by_staff": False,
    }
    names = ("product", "identity", "source", "external_id", "day", "recency", *CONTENT_FIELDS)
    zone = shop.zone
    rows = [
        (
            product,
            identity if isinstance(identity, UUID) else uuid4(),
            item.source,
            item.external_id,
            *place_in_time(item.posted_at, zone),
            *_content(item),
        )
        for (product, identity), item in inputs.items()
    ]
    last_id = Review.objects.aggregate(last=Max("pk", default=0))["last"]
    bulk.insert(Review, names, rows, shared=shared)
    # The shop is locked, so its reviews past the last id are exactly the new ones.
    newer = Review.objects.filter(pk__gt=last_id).order_by("pk").values_list("pk", "shop")
    ids = [pk for pk, shop_id in newer if shop_id == shop.pk]
    facts = itemgetter(*map(names.index, ledger.FACT_FIELDS))
    new = {
        pk: ledger.Facts._make((*facts(row), bool(item.reply), {}))
        for pk, row, item in zip(ids, rows, inputs.values(), strict=True)
    }
    ledger.book(shop, {}, new)
    queue.add(ids)
    return ids
