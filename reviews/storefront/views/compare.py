from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from reviews.catalog.access import visible_shop
from reviews.catalog.counting import Count
from reviews.catalog.inputs import normalise
from reviews.insights.intervals import wilson
from reviews.insights.summaries import MIN_REVIEWS
from reviews.storefront.facets import Choice
from reviews.storefront.shelf import Item, make_items

MOST_PRODUCTS = 4


class Cell(NamedTuple):
    praise: Choice
    blame: Choice
    split: Count
    leads: bool

    @property
    def percent(self) -> int | None:
        """The share of praise, given enough reviews for a percentage to mean something."""
        reviews = self.split.reviews
        return round(100 * self.split.positive / reviews) if reviews >= MIN_REVIEWS else None


@require_safe
def compare_page(request: HttpRequest, shop: str) -> HttpResponse:
    found = visible_shop(request, shop)
    asked = list(dict.fromkeys(filter(None, map(normalise, request.GET.getlist("product")))))
    slugs = asked[:MOST_PRODUCTS]
    chosen = found.products.filter(slug__in=slugs).select_related("category__bundle")
    products = sorted(chosen, key=lambda product: slugs.index(product.slug))
    if len(products) < len(slugs):
        raise Http404
    items = make_items(
        found, products, {p.category_id: p.category.aspect_names() for p in products}
    )
    others = found.products.exclude(slug__in=slugs).order_by("name").values_list("slug", "name")
    context = {
        "shop": found,
        "columns": [(i, [slug for slug in slugs if slug != i.product.slug]) for i in items],
        "rows": _rows(items),
        "others": others if len(slugs) < MOST_PRODUCTS else [],
        "is_cut_short": len(asked) > MOST_PRODUCTS,
    }
    return render(request, "storefront/compare.html", context)


def _rows(items: list[Item]) -> list[tuple[str, list[Cell | None]]]:
    """A row for each aspect that anyone mentions, the most discussed first."""
    names = {code: item.names[code] for item in items for code in item.counts}
    said = {code: [item.counts.get(code, Count()) for item in items] for code in names}
    codes = sorted(names, key=lambda code: (-sum(count.reviews for count in said[code]), code))
    return [(names[code], [_cell(item, code, said[code]) for item in items]) for code in codes]


def _cell(item: Item, aspect: str, row: list[Count]) -> Cell | None:
    count = item.counts.get(aspect)
    if count is None:
        return None
    praise, blame = item.opinion(aspect, "positive"), item.opinion(aspect, "negative")
    return Cell(praise, blame, count, _leads(count, row))


def _leads(count: Count, row: list[Count]) -> bool:
    """Whether even the low end of its share of praise is above the share of every rival."""
    rivals = [other for other in row if other is not count and other.reviews]
    least = wilson(count.positive, count.reviews)[0]
    is_ahead = all(least > other.positive / other.reviews for other in rivals)
    return bool(rivals) and count.reviews >= MIN_REVIEWS and is_ahead
