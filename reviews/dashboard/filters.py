"""The filter bar's query string, to and from a Selection."""

from datetime import date
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest
from django.urls import reverse

from reviews.catalog.models import Polarity, Shop, Status
from reviews.catalog.selection import Selection
from reviews.insights import periods

ALL, CUSTOM, UNDATED = "all", "custom", "undated"
_FIRST_DAY, _LAST_DAY = date(1970, 1, 2), date(2999, 12, 31)


def _one_of(*values: Any) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(value, value) for value in values], required=False)


def id_field() -> forms.IntegerField:
    return forms.IntegerField(min_value=1, max_value=2**62, required=False)


class DayField(forms.DateField):
    """A day as a date input sends it. A mistyped year is brought within reach."""

    input_formats = ["%Y-%m-%d"]  # noqa: RUF012

    def clean(self, value: Any) -> date | None:
        day = super().clean(value)
        return day and min(max(day, _FIRST_DAY), _LAST_DAY)


class Repeated(forms.Field):
    """A parameter that may be given several times."""

    widget = forms.MultipleHiddenInput

    def __init__(self, each: forms.Field, most: int = 20) -> None:
        super().__init__(required=False)
        self.each, self.most = each, most

    def clean(self, value: Any) -> tuple[Any, ...]:
        values = dict.fromkeys(self.each.clean(one) for one in value or ())
        if len(values) > self.most:
            raise forms.ValidationError("Too many values.")
        return tuple(one for one in values if one)


class _Query(forms.Form):
    period = _one_of(*periods.LENGTHS, ALL, CUSTOM, UNDATED)
    start = DayField(required=False)
    end = DayField(required=False)
    product = Repeated(id_field())
    category = id_field()
    variant = forms.CharField(required=False)
    source = forms.CharField(required=False)
    stars = forms.RegexField(r"^[1-5](,[1-5]){0,4}\Z", required=False)
    aspect = Repeated(forms.CharField(max_length=50, required=False))
    polarity = _one_of(*Polarity.values)
    q = forms.CharField(max_length=200, required=False)
    answered = _one_of("yes", "no")
    status = _one_of(*Status.values, ALL)


def read_filters(
    request: HttpRequest, shop: Shop, *, default_period: bool = True, product: int | None = None
) -> Selection:
    """What the address asks for. A value that the bar could not have sent is a BadRequest.

    `product` is for a page that names one in its path.
    """
    form = _Query(request.GET)
    if not form.is_valid():
        raise BadRequest(f"These filters cannot be read: {', '.join(form.errors)}.")
    asked = form.cleaned_data
    selection = Selection(
        shop,
        products=(product,) if product else asked["product"],
        category=asked["category"],
        aspects=asked["aspect"],
        polarity=asked["polarity"],
        ratings=tuple(sorted({int(star) for star in asked["stars"].split(",") if star})),
        variant=asked["variant"],
        source=asked["source"],
        words=asked["q"],
        answered={"yes": True, "no": False}.get(asked["answered"]),
        status=None if asked["status"] == ALL else asked["status"] or Status.PUBLISHED,
    )
    period, start, end = asked["period"], asked["start"], asked["end"]
    if period.isdigit():
        return periods.latest(selection, int(period))
    if period == UNDATED:
        return selection.but(dated=False)
    if period != ALL and (start or end):
        return between(selection, start, end)
    return periods.default(selection) if default_period and not period else selection


def between(selection: Selection, start: date | None, end: date | None) -> Selection:
    if start and end and end < start:
        start, end = end, start
    return selection.but(start=start, end=end, dated=None)


def parameters(selection: Selection) -> list[tuple[str, Any]]:
    """What `read_filters` reads as this selection, on any page and on any later day."""
    start = selection.start or (_FIRST_DAY if selection.dated and not selection.end else None)
    period = UNDATED if selection.dated is False else ALL
    pairs = [
        ("period", "" if start or selection.end else period),
        ("start", start),
        ("end", selection.end),
        *(("product", product) for product in selection.products),
        ("category", selection.category),
        ("variant", selection.variant),
        ("source", selection.source),
        ("stars", ",".join(map(str, selection.ratings))),
        *(("aspect", aspect) for aspect in selection.aspects),
        ("polarity", selection.polarity),
        ("q", selection.words),
        ("answered", {True: "yes", False: "no", None: ""}[selection.answered]),
        ("status", "" if selection.status == Status.PUBLISHED else selection.status or ALL),
    ]
    return [(name, str(value)) for name, value in pairs if value]


def query_for(selection: Selection) -> str:
    return "&".join(map(_encoded, parameters(selection)))


@lru_cache(maxsize=4096)  # the links on a page share most of their parameters
def _encoded(parameter: tuple[str, Any]) -> str:
    return urlencode([parameter])


def reviews_url(selection: Selection) -> str:
    """The inbox page that lists exactly this selection."""
    return f"{_inbox_path(selection.shop.slug)}?{query_for(selection)}"


@lru_cache  # a page of charts holds hundreds of these links
def _inbox_path(shop: str) -> str:
    return reverse("dashboard:reviews", args=[shop])
