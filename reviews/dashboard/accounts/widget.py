"""The line that embeds a product's reviews in another site."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.utils.html import escape

from reviews.catalog.models import Product, Role, Shop
from reviews.dashboard.access import ShopRequest, shop_view

# How each platform's theme writes the id of the product on the page.
THEMES = {
    "Haravan, Sapo, Shopify": "{{ product.id }}",
    "WooCommerce": "<?php echo esc_attr(get_the_ID()); ?>",
}


@shop_view(Role.EDITOR)
def snippets(request: ShopRequest, shop: Shop) -> HttpResponse:
    products = list(shop.products.order_by("name"))
    chosen = [product for product in products if product.slug == request.GET.get("product")]
    product = next(iter(chosen or products), None)
    context = {
        "themes": [(name, _snippet(shop, "product-id", code)) for name, code in THEMES.items()],
        "products": products,
        "product": product,
        "snippet": _snippet_for(shop, product) if product else "",
        "is_local": urlsplit(settings.KHENCHE_URL).hostname in ("127.0.0.1", "localhost", "::1"),
    }
    return render(request, "dashboard/accounts/widget.html", context)


def _snippet_for(shop: Shop, product: Product) -> str:
    if product.external_id:
        return _snippet(shop, "product-id", escape(product.external_id))
    return _snippet(shop, "sku", escape(product.sku)) if product.sku else ""


def _snippet(shop: Shop, attribute: str, html: str) -> str:
    script = settings.KHENCHE_URL + static("storefront/widget.js")
    attributes = f'data-shop="{shop.slug}" data-{attribute}="{html}"'
    return f'<script async src="{script}" {attributes}></script>'
