"""The queue of reviews that wait for a worker. It lives in the database, on Tagging."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from reviews.catalog import bulk
from reviews.catalog.background import wake
from reviews.catalog.models import Priority, Review, SearchWords, Shop, Tagging

TAG_TASK = "reviews.tagging.tasks.tag_waiting"
CLAIM_LIFETIME = timedelta(seconds=20)
# More reviews than this at once come from a file or a script, and no one watches them arrive.
MOST_SINGLES = 20


def waiting(shop: Shop | None = None) -> QuerySet[Tagging]:
    queued = Tagging.objects.filter(priority__isnull=False)
    if shop is None:
        return queued
    # As a subquery, so that the cost follows the queue's length and not the shop's size.
    owner = Review.objects.filter(pk=OuterRef("pk")).values("shop")
    return queued.alias(shop_id=Subquery(owner)).filter(shop_id=shop.pk)


def backlog(shop: Shop) -> int:
    """How many of the shop's reviews wait. A join counts a long queue faster than `waiting`."""
    return waiting().filter(review__shop=shop).count() if waiting().exists() else 0


def add(review_ids: Sequence[int]) -> None:
    """Queue reviews that have no Tagging yet."""
    if not review_ids:
        return
    priority = int(Priority.SINGLE if len(review_ids) <= MOST_SINGLES else Priority.BULK)
    shared = {"spans": [], "priority": priority, "queued_at": timezone.now()}
    bulk.insert(Tagging, ["review"], [(pk,) for pk in review_ids], shared=shared)
    wake(TAG_TASK)


def start_over(review_ids: Sequence[int]) -> None:
    """Drop predictions and search terms that no longer fit. Call it inside ledger.changing."""
    SearchWords.objects.filter(review__in=review_ids).delete()
    Tagging.objects.filter(review__in=review_ids).delete()
    add(review_ids)


def claim(
    limit: int,
    *,
    shop: Shop | None = None,
    even_if_claimed: bool = False,
    skip_bundles: Collection[int] = (),
) -> list[int]:
    """Take the most urgent reviews. A claim only saves work: tagging twice does no harm."""
    now = timezone.now()
    free = waiting(shop)
    if not even_if_claimed:
        free = free.filter(Q(claimed_until=None) | Q(claimed_until__lt=now))
    if skip_bundles:
        served = Review.objects.filter(
            pk=OuterRef("pk"), product__category__bundle__in=skip_bundles
        )
        free = free.exclude(Exists(served))
    ordered = free.order_by("priority", "pk").values_list("pk", flat=True)
    if not ordered[:1]:  # an idle worker should not take SQLite's write lock
        return []
    with transaction.atomic():
        ids = list(ordered.select_for_update(skip_locked=True)[:limit])
        Tagging.objects.filter(pk__in=ids).update(claimed_until=now + CLAIM_LIFETIME)
    return ids
