from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from reviews.catalog import bundles
from reviews.catalog.models import Role, Shop
from reviews.dashboard.access import ShopRequest, shop_view
from reviews.dashboard.filters import read_filters
from reviews.insights import costs


@shop_view(Role.VIEWER)
@require_safe
@vary_on_headers("HX-Request")
def fix_first(request: ShopRequest, shop: Shop) -> HttpResponse:
    selection = read_filters(request, shop)
    ranking = costs.rank(selection, bundles.aspect_names(shop))
    context = {
        "selection": selection,
        "ranking": ranking,
        "scale": max((cost.overall.high for cost in ranking.clear if cost.overall), default=1),
        "least": costs.MIN_COMPLAINTS,
    }
    name = "fix_first_card" if request.htmx else "fix_first"
    return render(request, f"dashboard/findings/{name}.html", context)
