"""Alerts, and the record of what has been e-mailed."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from django.conf import settings
from django.db import models

from reviews.catalog import counting
from reviews.catalog.counting import Count, Row
from reviews.catalog.models import ANY_ASPECT, Member, Product, Shop
from reviews.catalog.selection import Selection
from reviews.insights.intervals import wilson


@dataclass(frozen=True)
class Blame:
    """How many of some reviews blame an aspect, and the selections that list both."""

    hits: int
    total: int
    complaints: Selection
    reviews: Selection

    @property
    def percent(self) -> float:
        return 100 * self.hits / max(self.total, 1)

    @property
    def interval(self) -> list[float]:
        return [100 * bound for bound in wilson(self.hits, self.total)]


class Mailed(models.Model):
    """Something that is e-mailed once. A sender's claim expires, in case it dies."""

    claimed_until = models.DateTimeField(null=True)
    emailed_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True


class Alerts(models.Manager["Alert"]):
    def of(self, shop: Shop) -> models.QuerySet["Alert"]:
        return self.filter(product__shop=shop).select_related(
            "product__shop", "product__category__bundle", "acknowledged_by"
        )

    def current(self, shop: Shop) -> models.QuerySet["Alert"]:
        """The open ones, acknowledged or not, strongest first."""
        return self.of(shop).filter(closed_at=None).order_by("p_value", "pk")


class Alert(Mailed):
    """A rise in a product's complaints about an aspect.

    It stores days and not counts, so that its figures always equal the lists that they open.
    """

    product = models.ForeignKey(Product, models.CASCADE, related_name="alerts")
    aspect = models.CharField(max_length=50)
    history_start = models.DateField()
    start = models.DateField()
    end = models.DateField()
    p_value = models.FloatField()
    raised_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    acknowledged_at = models.DateTimeField(null=True)
    acknowledged_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    objects = Alerts()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["product", "aspect"],
                condition=models.Q(closed_at=None),
                name="one_open_alert",
            ),
        )

    def __str__(self) -> str:
        return f"{self.product}: {self.aspect_name}"

    @property
    def aspect_name(self) -> str:
        return self.product.category.aspect_names().get(self.aspect, self.aspect)

    @property
    def reviews(self) -> Selection:
        products = (self.product_id,)
        return Selection(self.product.shop, products=products, start=self.start, end=self.end)

    @property
    def complaints(self) -> Selection:
        return self.reviews.but(aspects=(self.aspect,), polarity="negative")

    @cached_property
    def recent(self) -> Blame:
        return self._blame(self.start, self.end)

    @cached_property
    def usual(self) -> Blame:
        return self._blame(self.history_start, self.start - timedelta(days=1))

    @cached_property
    def daily_counts(self) -> dict[Row, Count]:
        return _daily_counts([self])

    def _blame(self, start: date, end: date) -> Blame:
        days = [start + timedelta(days=n) for n in range((end - start).days + 1)]
        counts, none = self.daily_counts, Count()
        whole, said = (
            counting.add(counts.get((code, self.product_id, day), none) for day in days)
            for code in (ANY_ASPECT, self.aspect)
        )
        period = {"start": start, "end": end}
        lists = self.complaints.but(**period), self.reviews.but(**period)
        return Blame(said.negative, whole.reviews, *lists)


def counted(alerts: Iterable[Alert]) -> list[Alert]:
    """One shop's alerts, with the figures of them all read in one query."""
    found = list(alerts)
    counts = _daily_counts(found) if found else {}
    for alert in found:
        alert.daily_counts = counts
    return found


def _daily_counts(alerts: list[Alert]) -> dict[Row, Count]:
    reviews = alerts[0].reviews.but(
        products=tuple({alert.product_id for alert in alerts}),
        start=min(alert.history_start for alert in alerts),
        end=max(alert.end for alert in alerts),
    )
    aspects = {ANY_ASPECT, *(alert.aspect for alert in alerts)}
    return counting.count_each(reviews, aspects, "product", "day")


class Digest(Mailed):
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+", db_index=False)
    monday = models.DateField(help_text="The first day of the week that it covers.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["shop", "monday"], name="one_digest"),)

    def __str__(self) -> str:
        return f"Digest of {self.monday}"


class OptOut(models.Model):
    """A member who wants neither alerts nor digests by e-mail."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="opt_out")

    def __str__(self) -> str:
        return str(self.member)
