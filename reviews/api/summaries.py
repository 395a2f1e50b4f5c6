"""Counts of published reviews, by aspect and over time."""

from collections import defaultdict
from datetime import date, timedelta
from typing import Any, Literal

from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from reviews.api.access import PUBLIC, READ, product_of
from reviews.api.gate import ApiRequest
from reviews.api.parameters import Scope, Text, check_aspects
from reviews.catalog import counting
from reviews.catalog.counting import Count, add
from reviews.catalog.models import ANY_ASPECT, Bundle
from reviews.catalog.selection import Selection

router = Router(tags=["Summaries"])


class Counts(BaseModel):
    reviews: int
    positive: int = Field(description="A review that praises and blames counts on both sides.")
    neutral: int
    negative: int


class AspectOut(Counts):
    aspect: str
    names: dict[str, str] = Field(examples=[{"vi": "Pin", "en": "Battery"}])


class Aspects(BaseModel):
    items: list[AspectOut]


class Period(Counts):
    start: date = Field(description="A week starts on Monday.")


class Trend(BaseModel):
    items: list[Period] = Field(description="Oldest first. A period without reviews is absent.")


class TrendFilters(Scope):
    by: Literal["day", "week", "month"] = "month"
    aspect: Text = Field("", description="A code. Without one, reviews count as a whole.")


@router.get("/products/{slug:product}/aspects", response=Aspects, **PUBLIC)
def product_aspects(request: ApiRequest, shop: Path[str], product: str, scope: Query[Scope]) -> Any:
    """The aspects that reviews mention, the most mentioned first."""
    return _aspects(scope.selection(request, product_of(request, product)))


@router.get("/aspects", response=Aspects, **READ)
def shop_aspects(request: ApiRequest, shop: Path[str], scope: Query[Scope]) -> Any:
    return _aspects(scope.selection(request, None))


@router.get("/products/{slug:product}/trends", response=Trend, **READ)
def product_trends(
    request: ApiRequest, shop: Path[str], product: str, filters: Query[TrendFilters]
) -> Any:
    """Dated reviews by day, week or month in the shop's time zone."""
    return _trend(filters.selection(request, product_of(request, product)), filters)


@router.get("/trends", response=Trend, **READ)
def shop_trends(request: ApiRequest, shop: Path[str], filters: Query[TrendFilters]) -> Any:
    return _trend(filters.selection(request, None), filters)


def _aspects(selection: Selection) -> Aspects:
    bundles = Bundle.objects.filter(categories__shop=selection.shop).order_by("pk")
    names = {
        aspect["code"]: {"vi": aspect["vi"], "en": aspect["en"]}
        for aspects in bundles.values_list("aspects", flat=True)
        for aspect in aspects
    }
    items = [
        AspectOut(aspect=code, names=names.get(code, {"vi": code, "en": code}), **count._asdict())
        for code, count in counting.count_by(selection, "aspect").items()
    ]
    return Aspects(items=sorted(items, key=lambda item: (-item.reviews, item.aspect)))


def _trend(selection: Selection, filters: TrendFilters) -> Trend:
    unit: counting.Group = "month" if filters.by == "month" else "day"
    check_aspects(selection.shop, [filters.aspect] if filters.aspect else [])
    counts = counting.count_by(selection, unit, about=filters.aspect or ANY_ASPECT)
    periods: dict[date, list[Count]] = defaultdict(list)
    for day, count in sorted(counts.items()):
        periods[day - timedelta(day.weekday()) if filters.by == "week" else day].append(count)
    items = [Period(start=start, **add(days)._asdict()) for start, days in periods.items()]
    return Trend(items=items)
