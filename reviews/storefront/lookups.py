"""Finds what an address names, within its shop. Anything unpublished is a 404."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from reviews.catalog import paging
from reviews.catalog.access import check_visible
from reviews.catalog.models import Product, Review, Shop, Status


def get_product(shop: Shop, slug: str) -> Product:
    return get_object_or_404(shop.products.select_related("category__bundle"), slug=slug)


def visible_product(request: HttpRequest, shop: str, slug: str) -> Product:
    """With its shop, in one query."""
    products = Product.objects.select_related("shop", "category__bundle")
    found = get_object_or_404(
        products.defer("category__bundle__scores"), shop__slug=shop, slug=slug
    )
    check_visible(request, found.shop)
    return found


def get_review(product: Product, review_id: int) -> Review:
    reviews = paging.with_spans(product.reviews.all())
    return get_object_or_404(reviews, pk=review_id, status=Status.PUBLISHED)
