"""Running counts of published reviews. ledger.py writes them and counting.py reads them.

They can be rebuilt from the reviews, so they go without foreign key constraints, which would
cost as much to check as the rows do to write.
"""

from django.db import models

from reviews.catalog.models.shops import Category, Product, Shop


class AspectCount(models.Model):
    aspect = models.CharField(max_length=50)
    rating = models.SmallIntegerField(help_text="0 for reviews without stars.")
    reviews = models.IntegerField()
    positive = models.IntegerField()
    neutral = models.IntegerField()
    negative = models.IntegerField()

    class Meta:
        abstract = True


class ProductCount(AspectCount):
    """A product's reviews of all time, undated ones included."""

    pk = models.CompositePrimaryKey("product", "aspect", "rating")
    product = models.ForeignKey(
        Product, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )


class MonthCount(AspectCount):
    pk = models.CompositePrimaryKey("product", "aspect", "month", "rating")
    product = models.ForeignKey(
        Product, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    month = models.DateField()


class DayCount(AspectCount):
    pk = models.CompositePrimaryKey("category", "aspect", "day", "rating")
    category = models.ForeignKey(
        Category, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    day = models.DateField()


class FacetCount(models.Model):
    """A product's reviews by variant or by source: the choices that filters offer."""

    pk = models.CompositePrimaryKey("product", "facet", "value")
    product = models.ForeignKey(
        Product, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    facet = models.CharField(max_length=10)
    value = models.CharField(max_length=300)
    reviews = models.IntegerField()


class TaggedCount(models.Model):
    """Reviews tagged in one second of the last minute; see throughput.py."""

    pk = models.CompositePrimaryKey("second", "shop")
    second = models.BigIntegerField()
    shop = models.ForeignKey(
        Shop, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    reviews = models.IntegerField()
