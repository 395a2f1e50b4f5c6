"""The product page inside a frame on the shop's own site.

Any site may frame it, so it only reads, shows public shops alone, and uses no cookie.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from csp.decorators import csp_replace
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import translation
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from reviews.catalog import products
from reviews.catalog.models import Product, Shop
from reviews.storefront.lookups import get_product
from reviews.storefront.views.product import show_product, show_review

View = Callable[..., HttpResponse]
# Its own annotations know only of views without arguments.
_any_site_may_frame: Callable[..., Any] = csp_replace({"frame-ancestors": ["*"]})


def framed(view: View) -> View:
    @require_safe
    @xframe_options_exempt
    @_any_site_may_frame
    @wraps(view)
    def wrapper(request: HttpRequest, shop: str, language: str, **kwargs: Any) -> HttpResponse:
        if language not in dict(settings.LANGUAGES):
            raise Http404
        translation.activate(language)
        return view(request, get_object_or_404(Shop, slug=shop, is_public=True), **kwargs)

    return wrapper


@framed
def by_key(request: HttpRequest, shop: Shop) -> HttpResponse:
    keys = {"external_id": request.GET.get("id", ""), "sku": request.GET.get("sku", "")}
    try:
        known = products.find(shop, **keys)
    except ValidationError:  # too long to be any product's
        known = None
    if known is None:
        # Usually a product that nobody has reviewed yet, which is what shoppers should read.
        return render(request, "storefront/unknown_product.html", status=404)
    product = get_product(shop, known.slug)
    return show_product(request, product, _path(product), embedded=True)


@framed
def by_slug(request: HttpRequest, shop: Shop, product: str) -> HttpResponse:
    found = get_product(shop, product)
    return show_product(request, found, _path(found), embedded=True)


@framed
def whole_review(request: HttpRequest, shop: Shop, product: str, review: int) -> HttpResponse:
    found = get_product(shop, product)
    return show_review(request, found, review, _path(found), embedded=True)


def _path(product: Product) -> str:
    arguments = [product.shop.slug, translation.get_language(), product.slug]
    return reverse("storefront:widget_product", args=arguments)
