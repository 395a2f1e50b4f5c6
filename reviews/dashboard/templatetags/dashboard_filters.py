"""The filter bar, and links to the reviews behind a number."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django import template
from django.http import QueryDict
from django.utils.translation import gettext as _

from reviews.catalog import counting
from reviews.catalog.selection import Selection
from reviews.dashboard import filters
from reviews.insights import periods

register = template.Library()
register.filter("query", filters.query_for)
register.filter("reviews_url", filters.reviews_url)

_BAR_PARAMETERS = {"period", "start", "end", "product", "category", "variant", "source", "stars"}


class Menu(NamedTuple):
    name: str
    label: str
    options: dict[str, str]
    chosen: str


@register.filter
def period(selection: Selection) -> str:
    """The selection's days in words."""
    start, end = (day and f"{day:%d/%m/%Y}" for day in (selection.start, selection.end))
    if start and end:
        return start if start == end else f"{start} – {end}"
    if start or end:
        return (_("From %(day)s") if start else _("Up to %(day)s")) % {"day": start or end}
    return _("Without a date") if selection.dated is False else _("All time")


def describe(selection: Selection) -> dict[str, str]:
    """The bar's filters in words, for a reader who does not see it."""
    shop = selection.shop
    products = shop.products.filter(pk__in=selection.products)
    categories = shop.categories.filter(pk__in=[selection.category])
    found = {
        _("Period"): period(selection),
        _("Product"): ", ".join(products.values_list("name", flat=True)),
        _("Category"): ", ".join(categories.values_list("name", flat=True)),
        _("Variant"): selection.variant,
        _("Source"): selection.source,
        _("Stars"): ", ".join(f"{star} ★" for star in selection.ratings),
    }
    return {label: value for label, value in found.items() if value}


@register.inclusion_tag("dashboard/filter_bar.html", takes_context=True)
def filter_bar(
    context: template.RequestContext,
    selection: Selection,
    without: str = "",
    own: str = "",
) -> dict[str, Any]:
    """`without` names menus to leave out, and `own` the parameters of the page's own controls.

    Such controls join the bar with form="filters". The page's other parameters are kept.
    """
    query = context["request"].GET
    dropped = _BAR_PARAMETERS | {"after", "page", *own.split()}
    return {
        "selection": selection,
        "period": _period_menu(selection, query),
        "menus": [menu for menu in _menus(selection, without.split()) if _offers_a_choice(menu)],
        "kept": [
            (name, value)
            for name, values in query.lists()
            if name not in dropped
            for value in values
        ],
        "reset_url": context["request"].path if query else "",
    }


def _period_menu(selection: Selection, query: QueryDict) -> Menu:
    options = {str(days): _("Latest %(days)s days") % {"days": days} for days in periods.LENGTHS}
    options |= {filters.ALL: _("All time"), filters.CUSTOM: _("Choose dates")}
    if selection.dated is False:
        options[chosen := filters.UNDATED] = _("Without a date")
    elif not (selection.start or selection.end):
        chosen = filters.ALL
    elif query.get("period", "").isdigit() or not (query.get("start") or query.get("end")):
        chosen = str(periods.length(selection))
    else:
        chosen = filters.CUSTOM
    return Menu("period", _("Period"), options, chosen)


def _menus(selection: Selection, without: list[str]) -> Iterable[Menu]:
    shop = selection.shop
    if "product" not in without:
        products = shop.products.order_by("name").values_list("pk", "name")
        for chosen in selection.products or [None]:
            yield _menu("product", _("Product"), _("All products"), products, chosen)
    if "category" not in without:
        categories = shop.categories.order_by("name").values_list("pk", "name")
        yield _menu("category", _("Category"), _("All categories"), categories, selection.category)
    variants = [(value, value) for value in counting.facet_values(selection, "variant")]
    yield _menu("variant", _("Variant"), _("All variants"), variants, selection.variant)
    sources = [(value, value) for value in counting.facet_values(selection, "source")]
    yield _menu("source", _("Source"), _("All sources"), sources, selection.source)
    stars = [(star, f"{star} ★") for star in "54321"] + [("4,5", "4-5 ★"), ("1,2,3", "1-3 ★")]
    yield _menu("stars", _("Stars"), _("All stars"), stars, ",".join(map(str, selection.ratings)))


def _menu(
    name: str, label: str, anything: str, choices: Iterable[tuple[Any, str]], chosen: Any
) -> Menu:
    options = {"": anything} | {str(value): text for value, text in choices}
    chosen = str(chosen or "")
    options.setdefault(chosen, chosen)  # a filter in force always shows
    return Menu(name, label, options, chosen)


def _offers_a_choice(menu: Menu) -> bool:
    return bool(menu.chosen) or len(menu.options) > 2
