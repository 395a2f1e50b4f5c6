"""Running counts of published reviews. ledger.py writes them and counting.py reads them.

They can be rebuilt from the reviews, so they go without foreign key constraints, which would
cost as much to check as the rows do to write.
"""

from typing import Any

from django.db import models

from reviews.catalog.models.shops import Category, Product, Shop


def _unchecked_key(to: type[models.Model]) -> "models.ForeignKey[Any, Any]":
    return models.ForeignKey(
        to, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )


class AspectCount(models.Model):
    aspect = models.CharField(max_length=50)
    reviews = models.IntegerField()
    positive = models.IntegerField()
    neutral = models.IntegerField()
    negative = models.IntegerField()

    class Meta:
        abstract = True


class SplitCount(AspectCount):
    """Kept apart by stars and by source, which takes about ten times as many rows."""

    rating = models.SmallIntegerField(help_text="0 for reviews without stars.")
    source = models.CharField(max_length=100)

    class Meta:
        abstract = True


class ProductCount(SplitCount):
    """A product's reviews of all time, undated ones included."""

    pk = models.CompositePrimaryKey("product", "aspect", "rating", "source")
    product = _unchecked_key(Product)


class MonthCount(SplitCount):
    pk = models.CompositePrimaryKey("product", "aspect", "month", "rating", "source")
    product = _unchecked_key(Product)
    month = models.DateField()


class DayCount(SplitCount):
    pk = models.CompositePrimaryKey("shop", "day", "category", "aspect", "rating", "source")
    shop = _unchecked_key(Shop)
    category = _unchecked_key(Category)
    day = models.DateField()

    class Meta:
        indexes = (models.Index(fields=["shop", "aspect", "day"], name="daycount_aspect"),)


class MonthTotal(AspectCount):
    """Of all stars and sources together."""

    pk = models.CompositePrimaryKey("product", "aspect", "month")
    product = _unchecked_key(Product)
    month = models.DateField()


class DayTotal(AspectCount):
    """Of all stars and sources together."""

    pk = models.CompositePrimaryKey("product", "day", "aspect")
    product = _unchecked_key(Product)
    day = models.DateField()


class FacetCount(models.Model):
    """A product's reviews by variant or by source: the choices that filters offer."""

    pk = models.CompositePrimaryKey("product", "facet", "value")
    product = _unchecked_key(Product)
    facet = models.CharField(max_length=10)
    value = models.CharField(max_length=300)
    reviews = models.IntegerField()


class TaggedCount(models.Model):
    """Reviews tagged in one second of the last minute; see throughput.py."""

    pk = models.CompositePrimaryKey("second", "shop")
    second = models.BigIntegerField()
    shop = _unchecked_key(Shop)
    reviews = models.IntegerField()
