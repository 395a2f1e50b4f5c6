from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from reviews.catalog.models import Member, Role, Shop
from reviews.dashboard.access import ShopRequest, shop_view
from reviews.insights.models import Alert, OptOut, counted

ALERTS_A_PAGE = 5
PAST_ALERTS = 30


@shop_view(Role.VIEWER)
@require_safe
def alerts(request: ShopRequest, shop: Shop) -> HttpResponse:
    unseen_first = F("acknowledged_at").desc(nulls_first=True)
    current = Alert.objects.current(shop).order_by(unseen_first, "p_value", "pk")
    page = Paginator(current, ALERTS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "alerts": counted(page),
        "past": Alert.objects.of(shop).exclude(closed_at=None).order_by("-closed_at")[:PAST_ALERTS],
        "mail_is_set_up": settings.EMAIL_ENABLED,
        "member": Member.objects.filter(shop=shop, user=request.user)
        .select_related("opt_out")
        .first(),
    }
    return render(request, "dashboard/findings/alerts.html", context)


@shop_view(Role.EDITOR)
@require_POST
def check(request: ShopRequest, shop: Shop) -> HttpResponse:
    from reviews.insights.alerts import watching  # keeps SciPy out of the server's start-up

    watching.evaluate(shop)
    if watching.unsettled_products(shop):
        messages.info(request, _("Checked, except for products that are still being tagged."))
    else:
        messages.success(request, _("Checked just now."))
    return redirect("dashboard:alerts", shop.slug)


@shop_view(Role.EDITOR)
@require_POST
def acknowledge(request: ShopRequest, shop: Shop, alert: int) -> HttpResponse:
    found = get_object_or_404(Alert, product__shop=shop, pk=alert)
    unseen = Alert.objects.filter(pk=found.pk, acknowledged_at=None)
    unseen.update(acknowledged_at=timezone.now(), acknowledged_by=request.user)
    return redirect("dashboard:alerts", shop.slug)


@shop_view(Role.VIEWER)
@require_POST
def choose_mail(request: ShopRequest, shop: Shop) -> HttpResponse:
    member = get_object_or_404(Member, shop=shop, user=request.user)
    if request.POST.get("mail") == "off":
        OptOut.objects.get_or_create(member=member)
    else:
        OptOut.objects.filter(member=member).delete()
    return redirect("dashboard:alerts", shop.slug)
