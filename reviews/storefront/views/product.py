"""A product's page, whole or in the parts that htmx asks for. The widget shows the same."""

from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import push_url

from reviews.catalog import paging
from reviews.catalog.models import Product
from reviews.storefront.cards import make_card
from reviews.storefront.facets import Facets, star_label
from reviews.storefront.filters import RATINGS, Filters, read_filters
from reviews.storefront.lookups import get_review, visible_product
from reviews.storefront.overview import Overview

PAGE_SIZE = 10


@require_safe
def product_page(request: HttpRequest, shop: str, product: str) -> HttpResponse:
    found = visible_product(request, shop, product)
    return show_product(request, found, product_path(found))


@require_safe
def review_page(request: HttpRequest, shop: str, product: str, review: int) -> HttpResponse:
    found = visible_product(request, shop, product)
    return show_review(request, found, review, product_path(found))


def product_path(product: Product) -> str:
    return reverse("storefront:product", args=[product.shop.slug, product.slug])


@vary_on_headers("HX-Target")
def show_product(
    request: HttpRequest, product: Product, path: str, *, embedded: bool = False
) -> HttpResponse:
    context = _frame(product, path, embedded)
    try:
        filters = read_filters(request.GET, product, path)
        context |= _listing(product, filters, request.GET.get("after", ""))
    except BadRequest:
        return render(request, "storefront/bad_filter.html", context, status=400)
    part = request.headers.get("HX-Target")
    if part == "more":
        return render(request, "storefront/parts/list.html", context)

    facets = Facets(filters, context["names"])
    context |= {"facets": facets, "ratings": [(n, star_label(n)) for n in RATINGS]}
    if part == "reviews":
        response = render(request, "storefront/parts/reviews.html", context)
        # The address as the links spell it, without the form's empty fields.
        is_a_step = "HX-Boosted" in request.headers and not embedded
        return push_url(response, path + filters.query() if is_a_step else False)
    context["overview"] = Overview(product, facets)
    return render(request, "storefront/product.html", context)


@vary_on_headers("HX-Request")
def show_review(
    request: HttpRequest, product: Product, review_id: int, path: str, *, embedded: bool = False
) -> HttpResponse:
    filters = read_filters(request.GET, product, path)
    context = _frame(product, path, embedded)
    context["filters"] = filters
    review = get_review(product, review_id)
    context["cards"] = [make_card(review, filters, context["names"], whole=True)]
    if "HX-Request" in request.headers:
        return render(request, "storefront/parts/cards.html", context | {"has_focus": True})
    return render(request, "storefront/review.html", context)


def _frame(product: Product, path: str, embedded: bool) -> dict[str, Any]:
    return {
        "layout": "storefront/embedded.html" if embedded else "storefront/base.html",
        "embedded": embedded,
        "shop": product.shop,
        "product": product,
        "path": path,
        "names": product.category.aspect_names(),
    }


def _listing(product: Product, filters: Filters, after: str) -> dict[str, Any]:
    names = product.category.aspect_names()
    page = paging.page(
        filters.selection, order=filters.order, after=after, size=PAGE_SIZE, with_products=False
    )
    cards = [make_card(review, filters, names) for review in page.reviews]
    return {
        "filters": filters,
        "cards": cards,
        "is_continued": bool(after),
        "next_link": page.next_cursor and filters.link(after=page.next_cursor),
        "awaits_tags": any(card.awaits_tags for card in cards),
        "expects_tags_soon": any(card.expects_tags_soon for card in cards),
    }
