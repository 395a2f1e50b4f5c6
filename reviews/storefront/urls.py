from django.urls import path

from reviews.storefront.views import compare, feedback, product, shop, widget

app_name = "storefront"

_PRODUCT = "products/<slug:product>/"
_REVIEW = _PRODUCT + "reviews/<int:review>/"
_WIDGET = "widget/<slug:language>/"

urlpatterns = [
    path("", shop.shop_page, name="shop"),
    path("compare/", compare.compare_page, name="compare"),
    path(_PRODUCT, product.product_page, name="product"),
    path(_PRODUCT + "write/", feedback.write, name="write"),
    path(_REVIEW, product.review_page, name="review"),
    path(_REVIEW + "helpful/", feedback.vote, name="vote"),
    path(_REVIEW + "report/", feedback.report, name="report"),
    path(_WIDGET, widget.by_key, name="widget"),
    path(_WIDGET + _PRODUCT, widget.by_slug, name="widget_product"),
    path(_WIDGET + _REVIEW, widget.whole_review, name="widget_review"),
]
