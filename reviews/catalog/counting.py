"""Counts the reviews of a selection.

The running counts answer where they can; other filters are counted from the reviews' gists, at a
cost in proportion to what they match. Either way a number equals the length of its list.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple

from django.db import connection, models
from django.db.models import Q, Sum

from reviews.catalog import search
from reviews.catalog.models import (
    ANY_ASPECT,
    DayCount,
    DayTotal,
    FacetCount,
    Gist,
    MonthCount,
    MonthTotal,
    Polarity,
    ProductCount,
)
from reviews.catalog.models.counts import AspectCount
from reviews.catalog.models.gists import Opinion, read_opinions, says
from reviews.catalog.selection import Selection

Group = Literal["product", "aspect", "rating", "day", "month"]
Row = tuple[Any, ...]

FEW_OTHERS, FEW_UNDATED = 50_000, 20_000
_DAY, _MONTH = timedelta(days=1), timedelta(days=31)

# Every view of a product's page asks these, and the ORM takes ten times longer to build them
# than the database does to answer.
_OF_PRODUCT = "JOIN catalog_product p ON p.id = product_id WHERE p.id = %s AND p.shop_id = %s"
_PRODUCT_COUNTS = f"""
    SELECT aspect, rating, sum(reviews), sum(positive), sum(neutral), sum(negative)
    FROM catalog_productcount {_OF_PRODUCT} AND reviews > 0 GROUP BY aspect, rating
"""
_PRODUCT_FACETS = f"""
    SELECT value, reviews FROM catalog_facetcount {_OF_PRODUCT} AND reviews > 0 AND facet = %s
    ORDER BY reviews DESC, value LIMIT 100
"""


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
    if "aspect" not in by:
        return _Question(by, (about,)).answer(selection)
    place, counts = by.index("aspect"), _Question(by).answer(selection)
    return {key: value for key, value in counts.items() if key[place] != ANY_ASPECT}


def count_by(selection: Selection, group: Group, *, about: str = ANY_ASPECT) -> dict[Any, Count]:
    return {key[0]: value for key, value in count(selection, group, about=about).items()}


def count_each(selection: Selection, aspects: Collection[str], *by: Group) -> dict[Row, Count]:
    """Like `count` about each of the aspects, in one query. Keys begin with the aspect."""
    return _Question(("aspect", *by), tuple(aspects)).answer(selection)


def by_rating_and_by_aspect(selection: Selection) -> tuple[dict[int, Count], dict[str, Count]]:
    """What `count_by` gives for each, from one pass."""
    if selection == Selection(selection.shop, selection.products) and _is_one_product(selection):
        rows = _read(_PRODUCT_COUNTS, selection)
    else:
        counts = _Question(("aspect", "rating")).answer(selection)
        rows = [(*key, *found) for key, found in counts.items()]
    by_rating, by_aspect = {}, defaultdict(list)
    for aspect, rating, *found in rows:
        if aspect == ANY_ASPECT:
            by_rating[rating] = Count(*found)
        else:
            by_aspect[aspect].append(found)
    return by_rating, {aspect: add(counts) for aspect, counts in by_aspect.items()}


def add(counts: Iterable[Sequence[int]]) -> Count:
    return Count(*map(sum, zip(*counts, strict=True)))


def size(selection: Selection) -> int:
    """How many reviews the selection lists."""
    if _is_plain_search(selection):
        terms = search.query_terms(selection.words)
        return search.count_in_shop(terms, selection.shop.pk, only_published=bool(selection.status))
    aspects, rest = selection.required_aspects, selection.but(aspects=(), polarity="")
    if len(aspects) > 1 or not _has_running_counts(rest):
        return selection.gists().count()
    found = count(rest, about=aspects[0] if aspects else ANY_ASPECT).get((), Count())
    return int(getattr(found, selection.polarity or "reviews"))


def undated(selection: Selection) -> int:
    """How many of the reviews have no date, whatever the selection's period."""
    ever = selection.but(start=None, end=None, dated=None)
    if Gist.objects.filter(shop=selection.shop, recency=0)[FEW_UNDATED:].exists():
        return size(ever) - size(ever.but(dated=True))
    return size(ever.but(dated=False))


def facet_values(selection: Selection, facet: Literal["variant", "source"]) -> dict[str, int]:
    """The 100 commonest values in the selection's products, with their published reviews."""
    if _is_one_product(selection):
        return dict(_read(_PRODUCT_FACETS, selection, facet))
    rows = (
        FacetCount.objects.filter(_of_products(selection), facet=facet, reviews__gt=0)
        .values_list("value")
        .annotate(total=Sum("reviews"))
        .order_by("-total", "value")
    )
    return dict(rows[:100])


def size_by_product(selection: Selection) -> dict[int, int]:
    kept = {name: getattr(selection, name) for name in ("products", "category", "variant")}
    if selection.variant and selection == Selection(selection.shop, **kept):
        rows = FacetCount.objects.filter(
            _of_products(selection), facet="variant", value=selection.variant, reviews__gt=0
        )
        return dict(rows.values_list("product", "reviews"))
    return {pk: found.reviews for pk, found in count_by(selection, "product").items()}


def _is_one_product(selection: Selection) -> bool:
    return bool(selection.only_product and not selection.category)


def _read(sql: str, selection: Selection, *values: str) -> list[Row]:
    with connection.cursor() as cursor:
        cursor.execute(sql, [selection.only_product, selection.shop.pk, *values])
        return cursor.fetchall()


def _is_plain_search(selection: Selection) -> bool:
    """Whether it has words and no other filter, in a store that holds little but this shop."""
    shop, words = selection.shop, selection.words
    plain = (Selection(shop, words=words), Selection(shop, words=words, status=None))
    if selection not in plain or not search.query_terms(words):
        return False
    others = Gist.objects.filter(Q(shop__lt=shop.pk) | Q(shop__gt=shop.pk))
    return not others[FEW_OTHERS:].exists()


def _has_running_counts(selection: Selection) -> bool:
    kept = ("products", "category", "ratings", "source", "start", "end", "dated")
    plain = Selection(selection.shop, **{name: getattr(selection, name) for name in kept})
    return selection == plain and selection.dated is not False


@dataclass(frozen=True)
class _Question:
    """How to group, and about which aspects. None asks about all, and ANY_ASPECT too."""

    by: tuple[Group, ...]
    aspects: tuple[str, ...] | None = None

    def answer(self, selection: Selection) -> dict[Row, Count]:
        if "day" in self.by or "month" in self.by:
            if selection.dated is False:
                return {}
            selection = selection.but(dated=True)
        width = len(self.by)
        parts: dict[Row, list[Row]] = defaultdict(list)
        for row in self._rows(selection):
            parts[tuple(map(_group_value, self.by, row))].append(row[width:])
        return {key: found for key, rows in parts.items() if (found := add(rows)).reviews}

    def _rows(self, selection: Selection) -> Iterable[Row]:
        """Each holds the groups' values and then a Count's. Several may be of one group."""
        if not _has_running_counts(selection):
            return self._from_gists(selection)
        if not (selection.start or selection.end or selection.dated):
            return self._from_table(ProductCount, _of_products(selection), selection)
        if not (selection.products or "product" in self.by):
            days = Q(shop=selection.shop, day__range=_period(selection))
            if selection.category:
                days &= Q(category=selection.category)
            return self._from_table(DayCount, days, selection)
        if "day" in self.by:
            return self._from_days(selection, *_period(selection))
        return self._from_months(selection)

    def _needs_split(self, selection: Selection) -> bool:
        return bool("rating" in self.by or selection.ratings or selection.source)

    def _from_days(self, selection: Selection, start: date, end: date) -> Iterable[Row]:
        if self._needs_split(selection):
            return self._from_gists(selection.but(start=start, end=end))
        days = _of_products(selection) & Q(day__range=(start, end))
        return self._from_table(DayTotal, days, selection)

    def _from_months(self, selection: Selection) -> Iterator[Row]:
        """The nearest whole months, corrected by the days at either end."""
        start, end = _period(selection)
        past = end + _DAY
        first, past_last = _nearest_first(start), _nearest_first(past)
        if first >= past_last or past - start <= _MONTH:
            yield from self._from_days(selection, start, end)
            return
        months = _of_products(selection) & Q(month__gte=first, month__lt=past_last)
        model = MonthCount if self._needs_split(selection) else MonthTotal
        yield from self._from_table(model, months, selection)
        for since, until in ((start, first), (past_last, past)):
            if since == until:
                continue
            sign, width = 1 if since < until else -1, len(self.by)
            for row in self._from_days(selection, min(since, until), max(since, until) - _DAY):
                yield (*row[:width], *(sign * value for value in row[width:]))

    def _from_table(
        self, model: type[AspectCount], scope: Q, selection: Selection
    ) -> Iterable[Row]:
        if self.aspects is not None:
            scope &= Q(aspect__in=self.aspects)
        if selection.ratings:
            scope &= Q(rating__in=selection.ratings)
        if selection.source:
            scope &= Q(source=selection.source)
        rows = model._default_manager.filter(scope)
        names = self.by if model in (MonthCount, MonthTotal) else self._names
        return _grouped(rows, names, [Sum(name, default=0) for name in Count._fields])

    def _from_gists(self, selection: Selection) -> Iterable[Row]:
        if "aspect" in self.by:
            return self._from_opinions(selection)
        [about] = self.aspects or (ANY_ASPECT,)
        # Any column that is never null would do, and this one is in every index.
        sums = [models.Count("recency", filter=says(about, name)) for name in Polarity.values]
        gists = selection.gists().filter(says(about))
        return _grouped(gists, self._names, [models.Count("*"), *sums])

    def _from_opinions(self, selection: Selection) -> Iterator[Row]:
        """Many reviews hold the same opinions, so the database counts each set and not each one."""
        place = self.by.index("aspect")
        others = [name for name in self._names if name != "aspect"]
        sets = _grouped(selection.gists(), ["opinions", *others], [models.Count("*")])
        tallies: dict[Row, dict[Opinion, int]] = defaultdict(lambda: defaultdict(int))
        for row in sets:
            tally, reviews = tallies[row[1:-1]], row[-1]
            for opinion in read_opinions(row[0]):
                tally[opinion] += reviews
        for groups, tally in tallies.items():
            for opinion, reviews in tally.items():
                if self.aspects is None or opinion.aspect in self.aspects:
                    sums = (reviews * flag for flag in opinion.flags)
                    yield (*groups[:place], opinion.aspect, *groups[place:], reviews, *sums)

    @property
    def _names(self) -> list[str]:
        """The columns to group by, in a table that knows only days."""
        return ["day" if group == "month" else group for group in self.by]


def _group_value(group: Group, value: Any) -> Any:
    if group == "month":
        return value.replace(day=1)
    return value or 0 if group == "rating" else value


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
