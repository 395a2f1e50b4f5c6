"""Counts the reviews of a selection.

The running counts answer where they can; other filters are counted from the reviews themselves,
at a cost in proportion to what they match. Either way a number equals the length of its list.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple

from django.db import models
from django.db.models import FilteredRelation, Q, Sum

from reviews.catalog.models import (
    ANY_ASPECT,
    DayCount,
    FacetCount,
    MonthCount,
    Polarity,
    ProductCount,
)
from reviews.catalog.selection import Selection

Group = Literal["product", "aspect", "rating", "day", "month"]
Row = tuple[Any, ...]

_DAY = timedelta(days=1)


class Count(NamedTuple):
    """How many reviews, and how many of those praise, are neutral on, or blame."""

    reviews: int = 0
    positive: int = 0
    neutral: int = 0
    negative: int = 0


def count(selection: Selection, *by: Group, about: str = ANY_ASPECT) -> dict[Row, Count]:
    """Counts keyed by a tuple of the groups' values. Groups without reviews are absent.

    Grouped by aspect, the polarities are of that aspect; otherwise, of anything in the review.
    With `about`, only the reviews that mention that aspect count, with their polarities on it.
    A month is its first day. Days and months leave undated reviews out. No stars is rating 0.
    """
    if "day" in by or "month" in by:
        if selection.dated is False:
            return {}
        selection = selection.but(dated=True)
    totals: dict[Row, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    for row in _Question(by, about).rows(selection):
        sums = totals[tuple(map(_group_value, by, row))]
        for index, value in enumerate(row[len(by) :]):
            sums[index] += value or 0
    return {key: Count(*sums) for key, sums in totals.items() if sums[0]}


def count_by(selection: Selection, group: Group, *, about: str = ANY_ASPECT) -> dict[Any, Count]:
    return {key[0]: value for key, value in count(selection, group, about=about).items()}


def size(selection: Selection) -> int:
    """How many reviews the selection lists."""
    aspects, rest = selection.required_aspects, selection.but(aspects=(), polarity="")
    if len(aspects) > 1 or not _has_running_counts(rest):
        return selection.reviews().count()
    found = count(rest, about=aspects[0] if aspects else ANY_ASPECT).get((), Count())
    return int(getattr(found, selection.polarity or "reviews"))


def undated(selection: Selection) -> int:
    """How many of the reviews have no date, whatever the selection's period."""
    ever = selection.but(start=None, end=None, dated=None)
    return size(ever) - size(ever.but(dated=True))


def facet_values(selection: Selection, facet: Literal["variant", "source"]) -> dict[str, int]:
    """The 100 commonest values in the selection's products, with their published reviews."""
    rows = (
        FacetCount.objects.filter(_of_products(selection), facet=facet, reviews__gt=0)
        .values_list("value")
        .annotate(total=Sum("reviews"))
        .order_by("-total", "value")
    )
    return dict(rows[:100])


def _group_value(group: Group, value: Any) -> Any:
    if group == "month":
        return value.replace(day=1)
    return value or 0 if group == "rating" else value


def _has_running_counts(selection: Selection) -> bool:
    kept = ("products", "category", "ratings", "start", "end", "dated")
    plain = Selection(selection.shop, **{name: getattr(selection, name) for name in kept})
    return selection == plain and selection.dated is not False


@dataclass(frozen=True)
class _Question:
    """How to group, and which aspect to count when the groups do not include it."""

    by: tuple[Group, ...]
    about: str

    def rows(self, selection: Selection) -> Iterable[Row]:
        if not _has_running_counts(selection):
            return self._from_reviews(selection)
        if not (selection.start or selection.end or selection.dated):
            return self._from_table(ProductCount, _of_products(selection), selection)
        if not (selection.products or "product" in self.by):
            days = Q(category__shop=selection.shop, day__range=_period(selection))
            if selection.category:
                days &= Q(category=selection.category)
            return self._from_table(DayCount, days, selection)
        if "day" in self.by:
            return self._from_reviews(selection)
        return self._from_months(selection)

    def _from_months(self, selection: Selection) -> Iterator[Row]:
        """The nearest whole months, corrected by the reviews of the days at either end."""
        start, end = _period(selection)
        past = end + _DAY
        first, past_last = _nearest_first(start), _nearest_first(past)
        if first >= past_last:
            yield from self._from_reviews(selection)
            return
        months = _of_products(selection) & Q(month__gte=first, month__lt=past_last)
        yield from self._from_table(MonthCount, months, selection)
        for since, until in ((start, first), (past_last, past)):
            if since == until:
                continue
            days = selection.but(start=min(since, until), end=max(since, until) - _DAY)
            sign, width = 1 if since < until else -1, len(self.by)
            for row in self._from_reviews(days):
                yield (*row[:width], *(sign * value for value in row[width:]))

    def _aspects(self, field: str) -> Q:
        return ~Q((field, ANY_ASPECT)) if "aspect" in self.by else Q((field, self.about))

    def _from_table(
        self, model: type[ProductCount | MonthCount | DayCount], scope: Q, selection: Selection
    ) -> Iterable[Row]:
        rows = model.objects.filter(scope, self._aspects("aspect"))
        if selection.ratings:
            rows = rows.filter(rating__in=selection.ratings)
        names = ["day" if group == "month" and model is DayCount else group for group in self.by]
        return _grouped(rows, names, [Sum(name) for name in Count._fields])

    def _from_reviews(self, selection: Selection) -> Iterable[Row]:
        said = FilteredRelation("mentions", condition=self._aspects("mentions__aspect"))
        reviews = selection.reviews().alias(said=said)
        if "aspect" in self.by or self.about != ANY_ASPECT:
            reviews = reviews.filter(said__aspect__isnull=False)
        columns = {"aspect": "said__aspect", "month": "day"}
        sums = [models.Count("pk")]
        sums += [models.Count("pk", filter=Q((f"said__{name}", True))) for name in Polarity.values]
        return _grouped(reviews, [columns.get(group, group) for group in self.by], sums)


def _nearest_first(day: date) -> date:
    """The first of this month or of the next, whichever is nearer."""
    return (day + 15 * _DAY).replace(day=1)


def _period(selection: Selection) -> tuple[date, date]:
    """The period, within dates that leave room to step a month either way."""
    first, last = date(1900, 1, 1), date(2999, 12, 31)
    start, end = (
        min(max(day, first), last) for day in (selection.start or first, selection.end or last)
    )
    return start, end


def _of_products(selection: Selection) -> Q:
    scope = Q(product__shop=selection.shop)
    if selection.products:
        scope &= Q(product__in=selection.products)
    if selection.category:
        scope &= Q(product__category=selection.category)
    return scope


def _grouped(rows: models.QuerySet[Any], names: Sequence[str], sums: list[Any]) -> Iterable[Row]:
    named = {f"sum_{index}": expression for index, expression in enumerate(sums)}
    if not names:
        return [tuple(rows.aggregate(**named).values())]
    return rows.order_by().values_list(*names).annotate(**named)
