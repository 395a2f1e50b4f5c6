"""The table of a shop's products."""

from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from nlp.text import fold
from reviews.catalog import bundles
from reviews.catalog.counting import Count
from reviews.catalog.models import OVERALL_ASPECT, Product
from reviews.catalog.selection import Selection
from reviews.catalog.templatetags.khenche import number
from reviews.dashboard.analytics import tables
from reviews.dashboard.analytics.overview import product_cell
from reviews.dashboard.analytics.tables import Cell, Table
from reviews.dashboard.filters import reviews_url
from reviews.insights import profiles
from reviews.insights.estimates import FEWEST_FOR_A_HINT, Estimate
from reviews.insights.profiles import Profile

Row = tuple[Product, Profile]

ORDERS = {
    "reviews": gettext_lazy("Most reviewed first"),
    "worst": gettext_lazy("Lowest stars first"),
    "best": gettext_lazy("Highest stars first"),
    "blamed": gettext_lazy("Lowest net sentiment first"),
    "name": gettext_lazy("By name"),
}


def products_of(selection: Selection) -> QuerySet[Product]:
    products = Product.objects.filter(shop=selection.shop)
    if selection.products:
        products = products.filter(pk__in=selection.products)
    return products.filter(category=selection.category) if selection.category else products


def ranked(selection: Selection, *, order: str, name: str) -> list[Row]:
    """The products whose names hold every word of `name`, with or without diacritics."""
    products = products_of(selection).only("slug", "name").order_by("name")
    words = fold(name).split()
    ratings = profiles.ratings_by_product(selection)
    rows = [
        (product, Profile(selection, ratings.get(product.pk, {})))
        for product in products
        if all(word in fold(product.name) for word in words)
    ]
    keys: dict[str, Callable[[Profile], Any]] = {
        "reviews": lambda profile: -profile.total.reviews,
        "worst": lambda profile: _rank(profile.stars, 1),
        "best": lambda profile: _rank(profile.stars, -1),
        "blamed": lambda profile: _rank(profile.net, 1),
    }
    return sorted(rows, key=lambda row: keys[order](row[1])) if order in keys else rows


def table(rows: Sequence[Row], selection: Selection) -> Table:
    names = bundles.aspect_names(selection.shop)
    aspects = profiles.aspects_by_product(selection, [product.pk for product, _profile in rows])
    head = [_("Product"), _("Reviews"), _("Average stars"), _("Net sentiment")]
    cells = []
    for product, profile in rows:
        own, counts = selection.but(products=(product.pk,)), aspects.get(product.pk, {})
        cells.append(
            [
                product_cell(product, selection),
                tables.count_cell(profile.total.reviews, own),
                tables.stars_cell(profile.stars, own),
                tables.net_cell(profile.net, own),
                *(_most(polarity, counts, own, names) for polarity in ("positive", "negative")),
            ]
        )
    return Table(_("Products"), [*head, _("Most praised"), _("Most blamed")], cells)


def _rank(estimate: Estimate | None, sign: int) -> tuple[bool, bool, float]:
    """Products with too few reviews to judge come after the rest."""
    return (True, True, 0) if estimate is None else (False, estimate.is_thin, sign * estimate.value)


def _most(
    polarity: str, counts: dict[str, Count], selection: Selection, names: dict[str, str]
) -> Cell:
    said = {aspect: getattr(count, polarity) for aspect, count in sorted(counts.items())}
    said.pop(OVERALL_ASPECT, None)
    aspect = max(said, key=said.__getitem__, default="")
    if said.get(aspect, 0) < FEWEST_FOR_A_HINT:
        return Cell()
    url = reviews_url(selection.but(aspects=(aspect,), polarity=polarity))
    return Cell(f"{names.get(aspect, aspect)} ({number(said[aspect])})", url)
