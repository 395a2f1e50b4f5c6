from collections.abc import Callable
from typing import Any

from csp.constants import UNSAFE_INLINE
from csp.decorators import csp_update
from django.core.paginator import Paginator
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from reviews.catalog import counting, queue
from reviews.catalog.models import Product, Role, Shop, Status
from reviews.catalog.selection import Selection
from reviews.dashboard.access import ShopRequest, View, shop_view
from reviews.dashboard.analytics import overview as overviews
from reviews.dashboard.analytics import product_list, report
from reviews.dashboard.analytics.compare_form import Choice
from reviews.dashboard.analytics.comparison import Comparison
from reviews.dashboard.filters import parameters, read_filters
from reviews.dashboard.templatetags.dashboard_filters import Menu
from reviews.insights import periods

PRODUCTS_A_PAGE = 30

# Plotly styles its charts inline, and passes through a blob to make a picture of one.
draws_charts: Callable[[View], View] = csp_update(
    {"style-src": [UNSAFE_INLINE], "img-src": ["blob:"]}
)


@shop_view(Role.VIEWER)
@draws_charts
def overview(request: ShopRequest, shop: Shop) -> HttpResponseBase:
    return _overview(request, read_filters(request, shop), None)


@shop_view(Role.VIEWER)
@draws_charts
def product(request: ShopRequest, shop: Shop, product: str) -> HttpResponseBase:
    found = get_object_or_404(Product, shop=shop, slug=product)
    return _overview(request, read_filters(request, shop, product=found.pk), found)


@shop_view(Role.VIEWER)
def products(request: ShopRequest, shop: Shop) -> HttpResponseBase:
    selection = _bar_only(read_filters(request, shop, default_period=False))
    order = request.GET.get("order", "")
    order = order if order in product_list.ORDERS else "reviews"
    rows = product_list.ranked(selection, order=order, name=request.GET.get("name", ""))
    if _wants_workbook(request):
        return report.workbook("products", selection, [product_list.table(rows, selection)])
    page = Paginator(rows, PRODUCTS_A_PAGE).get_page(request.GET.get("page"))
    table = product_list.table(list(page), selection)
    orders = {key: str(label) for key, label in product_list.ORDERS.items()}
    context = {
        "page": page,
        "table": table,
        "rows": [(row[0], cells) for row, cells in zip(page, table.rows, strict=True)],
        "order": Menu("order", _("Order"), orders, order),
        "compare_filters": parameters(selection.but(products=(), category=None)),
        "has_products": bool(rows) or shop.products.exists(),
    }
    return _render(request, "products", selection, context)


@shop_view(Role.VIEWER)
@draws_charts
def compare(request: ShopRequest, shop: Shop) -> HttpResponseBase:
    choice = Choice(request.GET, _bar_only(read_filters(request, shop)))
    comparison = Comparison(choice.sides())
    totals, chart = comparison.totals(), comparison.chart()
    if _wants_workbook(request):
        found = [totals, chart.table] if chart else [totals]
        return report.workbook("comparison", choice.selection, found)
    context = {"choice": choice, "comparison": comparison, "totals": totals, "chart": chart}
    return _render(request, "compare", choice.selection, context)


def _overview(request: ShopRequest, asked: Selection, product: Product | None) -> HttpResponseBase:
    selection, aspect = _bar_only(asked), next(iter(asked.aspects), "")
    view = overviews.build(selection, aspect=aspect, step=request.GET.get("step", ""))
    if _wants_workbook(request):
        findings = report.findings(selection, view.aspects) if view.aspects else []
        return report.workbook("report", selection, view.tables() + findings)
    everything = Selection(selection.shop, products=(product.pk,) if product else ())
    undated = selection.but(start=None, end=None, dated=False)
    pending = everything.but(status=Status.PENDING)
    context = {
        "view": view,
        "product": product,
        "aspect": aspect,
        "steps": {"day": _("Day"), "week": _("Week"), "month": _("Month")},
        "has_reviews": bool(view.now.by_rating) or everything.reviews().exists(),
        "ends_long_ago": periods.ends_long_ago(selection),
        "undated": undated,
        "undated_count": counting.undated(selection),
        "has_model": bool(view.aspects) or _has_model(selection),
        "is_tagging": queue.waiting(selection.shop).exists(),
        "pending": pending,
        "pending_count": pending.reviews().count(),
    }
    return _render(request, "overview", selection, context)


def _has_model(selection: Selection) -> bool:
    return product_list.products_of(selection).exclude(category__bundle=None).exists()


def _bar_only(selection: Selection) -> Selection:
    """Without the inbox's own filters, which these pages do not show."""
    return selection.but(aspects=(), polarity="", words="", answered=None, status=Status.PUBLISHED)


def _wants_workbook(request: ShopRequest) -> bool:
    return request.GET.get("format") == "xlsx"


def _render(
    request: ShopRequest, page: str, selection: Selection, context: dict[str, Any]
) -> HttpResponseBase:
    context |= {"selection": selection, "scope": report.scope(selection)}
    return render(request, f"dashboard/analytics/{page}.html", context)
