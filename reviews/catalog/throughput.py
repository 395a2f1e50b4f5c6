"""How fast reviews are being tagged, by all workers and commands together."""

import time

from django.db.models import Sum

from reviews.catalog import bulk
from reviews.catalog.models import Shop, TaggedCount

WINDOW_SECONDS = 60


def record(shop: Shop, reviews: int) -> None:
    row = (int(time.time()), shop.pk, reviews)
    bulk.insert(TaggedCount, ["second", "shop", "reviews"], [row], add=["reviews"])


def rate() -> float:
    """Reviews a second, over the last minute."""
    recent = TaggedCount.objects.filter(second__gt=time.time() - WINDOW_SECONDS)
    return float(recent.aggregate(total=Sum("reviews", default=0))["total"] / WINDOW_SECONDS)


def forget_old() -> None:
    TaggedCount.objects.filter(second__lte=time.time() - WINDOW_SECONDS).delete()
