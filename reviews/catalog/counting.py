"""Counts the reviews of a selection.

The running counts answer where they can; other filters are counted from the reviews themselves,
at a cost in proportion to what they match. Either way a number equals the length of its list.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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


def count(selection: Selection, *by: Group) -> dict[Row, Count]:
    """Counts keyed by a tuple of the groups' values. Groups without reviews are absent.

    Grouped by aspect, the polarities are of that aspect; otherwise, of anything in the review.
    A month is its first day. Days and months leave undated reviews out. No stars is rating 0.
    """
    if "day" in by or "month" in by:
        if selection.dated is False:
            return {}
        selection = selection.but(dated=True)
    totals: dict[Row, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    for row in _rows(selection, by):
        sums = totals[tuple(map(_group_value, by, row))]
        for index, value in enumerate(row[len(by) :]):
            sums[index] += value or 0
    return {key: Count(*sums) for key, sums in totals.items() if sums[0]}


def count_by(selection: Selection, group: Group) -> dict[Any, Count]:
    return {key[0]: value for key, value in count(selection, group).items()}


def total(selection: Selection) -> Count:
    return count(selection).get((), Count())


def size(selection: Selection) -> int:
    """How many reviews the selection lists."""
    aspects, rest = selection.required_aspects, selection.but(aspects=(), polarity="")
    if len(aspects) > 1 or not _has_running_counts(rest):
        return selection.reviews().count()
    found = count_by(rest, "aspect").get(aspects[0], Count()) if selection.aspects else total(rest)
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


def _rows(selection: Selection, by: tuple[Group, ...]) -> Iterable[Row]:
    if not _has_running_counts(selection):
        return _from_reviews(selection, by)
    if not (selection.start or selection.end or selection.dated):
        return _from_table(ProductCount, _of_products(selection), selection, by)
    if not (selection.products or selection.category or "product" in by):
        days = Q(shop=selection.shop, day__range=_period(selection))
        return _from_table(DayCount, days, selection, by)
    if "day" in by:
        return _from_reviews(selection, by)
    return _from_months(selection, by)


def _period(selection: Selection) -> tuple[date, date]:
    """The period, within dates that leave room to step a month either way."""
    first, last = date(1900, 1, 1), date(2999, 12, 31)
    start, end = (
        min(max(day, first), last) for day in (selection.start or first, selection.end or last)
    )
    return start, end


def _from_months(selection: Selection, by: tuple[Group, ...]) -> Iterator[Row]:
    """Whole months from their running counts, and the days at either end from the reviews."""
    start, end = _period(selection)
    first = ((start - _DAY).replace(day=28) + 4 * _DAY).replace(day=1)
    past_last = (end + _DAY).replace(day=1)
    if first >= past_last:
        yield from _from_reviews(selection, by)
        return
    months = _of_products(selection) & Q(month__gte=first, month__lt=past_last)
    yield from _from_table(MonthCount, months, selection, by)
    if start < first:
        yield from _from_reviews(selection.but(end=first - _DAY), by)
    if past_last <= end:
        yield from _from_reviews(selection.but(start=past_last), by)


def _of_products(selection: Selection) -> Q:
    scope = Q(product__shop=selection.shop)
    if selection.products:
        scope &= Q(product__in=selection.products)
    if selection.category:
        scope &= Q(product__category=selection.category)
    return scope


def _from_table(
    model: type[ProductCount | MonthCount | DayCount],
    scope: Q,
    selection: Selection,
    by: tuple[Group, ...],
) -> Iterable[Row]:
    whole = Q(aspect=ANY_ASPECT)
    rows = model.objects.filter(scope, ~whole if "aspect" in by else whole)
    if selection.ratings:
        rows = rows.filter(rating__in=selection.ratings)
    names = ["day" if group == "month" and model is DayCount else group for group in by]
    return _grouped(rows, names, [Sum(name) for name in Count._fields])


def _from_reviews(selection: Selection, by: tuple[Group, ...]) -> Iterable[Row]:
    whole = Q(mentions__aspect=ANY_ASPECT)
    if "aspect" in by:
        relation = FilteredRelation("mentions", condition=~whole)
        reviews = selection.reviews().alias(said=relation).filter(said__aspect__isnull=False)
    else:
        reviews = selection.reviews().alias(said=FilteredRelation("mentions", condition=whole))
    columns = {"aspect": "said__aspect", "month": "day"}
    sums = [models.Count("pk")]
    sums += [models.Count("pk", filter=Q((f"said__{name}", True))) for name in Polarity.values]
    return _grouped(reviews, [columns.get(group, group) for group in by], sums)


def _grouped(rows: models.QuerySet[Any], names: Sequence[str], sums: list[Any]) -> Iterable[Row]:
    named = {f"sum_{index}": expression for index, expression in enumerate(sums)}
    if not names:
        return [tuple(rows.aggregate(**named).values())]
    return rows.order_by().values_list(*names).annotate(**named)
