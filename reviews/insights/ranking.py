"""Orders a shop's products by what their reviews can be trusted to show.

A score is the low end of a 95% interval, so 3 of 3 (0.44) ranks under 180 of 200 (0.85).
Products with nothing to go on have no score.
"""

from collections.abc import Iterable, Mapping

from django.db.models import F, QuerySet, Sum

from reviews.catalog.models import ANY_ASPECT, ProductCount, Shop
from reviews.insights.intervals import wilson


def by_aspect(shop: Shop, aspect: str) -> dict[int, float]:
    """The share of praise among the reviews that mention the aspect."""
    rows = _counts(shop, aspect).values_list("product").annotate(Sum("positive"), Sum("reviews"))
    return {product: wilson(praise, reviews)[0] for product, praise, reviews in rows}


def by_stars(shop: Shop) -> dict[int, float]:
    """The mean rating, on a scale where one star is 0 and five are 1."""
    rated = _counts(shop, ANY_ASPECT).filter(rating__gt=0).values_list("product")
    rows = rated.annotate(stars=Sum(F("rating") * F("reviews")), total=Sum("reviews"))
    return {product: wilson((stars - total) / 4, total)[0] for product, stars, total in rows}


def by_reviews(shop: Shop) -> dict[int, float]:
    """Simply the number of reviews."""
    return dict(_counts(shop, ANY_ASPECT).values_list("product").annotate(Sum("reviews")))


def best_first(product_ids: Iterable[int], scores: Mapping[int, float]) -> list[int]:
    """Products without a score come last, and ties keep their order."""
    return sorted(product_ids, key=lambda product: -scores.get(product, -1))


def _counts(shop: Shop, aspect: str) -> QuerySet[ProductCount]:
    return ProductCount.objects.filter(product__shop=shop, aspect=aspect, reviews__gt=0)
