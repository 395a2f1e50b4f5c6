from collections.abc import Mapping

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from reviews.catalog import search
from reviews.catalog.access import visible_shop
from reviews.catalog.models import Category, Shop
from reviews.insights import ranking
from reviews.storefront import shelf
from reviews.storefront.filters import one_of, read_text

PAGE_SIZE = 24
BY_STARS = "stars"


@require_safe
def shop_page(request: HttpRequest, shop: str) -> HttpResponse:
    found = visible_shop(request, shop)
    categories = {c.slug: c for c in found.categories.select_related("bundle").order_by("name")}
    names = {category.pk: category.aspect_names() for category in categories.values()}
    aspects = {code: name for known in names.values() for code, name in known.items()}

    words = read_text(request.GET, "q")
    category = categories.get(one_of(request.GET.get("category", ""), categories))
    sort = one_of(request.GET.get("sort", ""), [BY_STARS, *aspects])

    ids = ranking.best_first(_search(found, category, words), _scores(found, sort))
    page = Paginator(ids, PAGE_SIZE).get_page(request.GET.get("page"))
    products = found.products.in_bulk(page.object_list)
    items = shelf.make_items(found, [products[pk] for pk in page if pk in products], names)
    context = {
        "shop": found,
        "categories": categories.values(),
        "category": category,
        "aspects": aspects,
        "words": words,
        "sort": sort,
        "page": page,
        "items": [(i, i.opinion(sort, "positive") if sort in i.names else None) for i in items],
    }
    return render(request, "storefront/shop.html", context)


def _search(shop: Shop, category: Category | None, words: str) -> list[int]:
    products = (category.products if category else shop.products).order_by("pk")
    if not words:
        return list(products.values_list("pk", flat=True))
    terms = search.query_terms(words)
    rows = products.values_list("pk", "name", "sku")
    return [pk for pk, name, sku in rows if terms and shelf.name_matches(f"{name} {sku}", terms)]


def _scores(shop: Shop, sort: str) -> Mapping[int, float]:
    if not sort:
        return ranking.by_reviews(shop)
    return ranking.by_stars(shop) if sort == BY_STARS else ranking.by_aspect(shop, sort)
