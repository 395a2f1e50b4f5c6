"""Everything on the overview, which is also the page of one product."""

from dataclasses import dataclass, field

from django.urls import reverse

from reviews.catalog import bundles
from reviews.catalog.models import Product
from reviews.catalog.selection import Selection
from reviews.dashboard.analytics import charts, headline, time_charts
from reviews.dashboard.analytics.charts import Chart
from reviews.dashboard.analytics.heat_map import heat_map
from reviews.dashboard.analytics.tables import Cell, Table
from reviews.dashboard.filters import query_for
from reviews.insights import changes, periods, profiles, trends
from reviews.insights.profiles import Profile

HEAT_MAP_PRODUCTS = 12
HEAT_MAP_ASPECTS = 12


@dataclass
class Overview:
    now: Profile
    before: Profile | None
    measures: list[headline.Measure]
    # The names of the aspects that these reviews mention, by code.
    aspects: dict[str, str] = field(default_factory=dict)
    stories: list[headline.Story] = field(default_factory=list)
    trend: trends.Trend | None = None
    charts: dict[str, Chart] = field(default_factory=dict)

    def tables(self) -> list[Table]:
        stories = [headline.stories_table(self.stories)] if self.stories else []
        drawn = [chart.table for chart in self.charts.values()]
        return [headline.measures_table(self.measures), *stories, *drawn]


def build(selection: Selection, *, aspect: str = "", step: str = "") -> Overview:
    """`aspect` and `step` are for the charts over time."""
    now = profiles.profile(selection)
    previous = periods.previous(selection)
    before = profiles.profile(previous) if previous and now.by_rating else None
    view = Overview(now, before, headline.measures(now, before))
    if not now.by_rating:
        return view
    names = bundles.aspect_names(selection.shop)
    view.aspects = {code: names.get(code, code) for code in now.by_aspect}
    view.trend = trends.trend(selection, reviews=now.total.reviews, step=step, aspect=aspect)
    products = _busiest(now)
    if before and before.by_aspect:
        view.stories = _stories(now, before, products, view.aspects)

    drawn = []
    if view.aspects:
        drawn.append(charts.aspects_chart(now, view.aspects))
    if view.aspects and view.trend:
        drawn.append(time_charts.opinions_chart(view.trend, aspect, names.get(aspect, aspect)))
    if products:
        said = [
            code for code in view.aspects if any(code in p.by_aspect for _, p in products.values())
        ]
        columns = {code: view.aspects[code] for code in said[:HEAT_MAP_ASPECTS]}
        drawn.append(heat_map(list(products.values()), columns))
    if view.trend:
        drawn.append(time_charts.volume_chart(view.trend))
    if now.stars:
        drawn.append(charts.stars_chart(now))
    view.charts = {chart.name: chart for chart in drawn}
    return view


def product_cell(product: Product, selection: Selection) -> Cell:
    """The product's name, which opens its page with the same filters."""
    path = reverse("dashboard:product", args=[selection.shop.slug, product.slug])
    return Cell(product.name, f"{path}?{query_for(selection.but(products=(), category=None))}")


def _busiest(whole: Profile) -> dict[int, tuple[Cell, Profile]]:
    """The most reviewed products with their opinions; none where there is only one."""
    selection = whole.selection
    if selection.only_product or not whole.by_aspect:
        return {}
    ids = profiles.busiest_products(selection, HEAT_MAP_PRODUCTS)
    if len(ids) < 2:
        return {}
    counts = profiles.aspects_by_product(selection, ids)
    products = Product.objects.in_bulk(ids)
    return {
        pk: (
            product_cell(products[pk], selection),
            Profile(selection.but(products=(pk,)), by_aspect=counts[pk]),
        )
        for pk in ids
        if pk in counts
    }


def _stories(
    now: Profile, before: Profile, products: dict[int, tuple[Cell, Profile]], names: dict[str, str]
) -> list[headline.Story]:
    earlier = profiles.aspects_by_product(before.selection, products)
    pairs = [
        (profile, Profile(before.selection.but(products=(pk,)), by_aspect=earlier.get(pk, {})))
        for pk, (_name, profile) in products.items()
    ]
    named: dict[tuple[int, ...], Cell] = {(pk,): name for pk, (name, _profile) in products.items()}
    return [
        headline.story(change, named.get(change.now.selection.products), names[change.aspect])
        for change in changes.find([*pairs, (now, before)])
    ]
