"""Re-tagging of the shop's own reviews."""

import logging
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from nlp import TaggerError
from reviews.catalog.models import Review, Role, Shop
from reviews.dashboard.access import ShopRequest, shop_view
from reviews.tagging import jobs, previews, scopes
from reviews.tagging.forms import ScopeForm
from reviews.tagging.models import RetagJob

logger = logging.getLogger(__name__)

MOST_LISTED = 50
MOST_SUGGESTED = 500


@shop_view(Role.EDITOR)
def retag(request: ShopRequest, shop: Shop) -> HttpResponse:
    form = ScopeForm(request.POST if request.method == "POST" else None, shop=shop)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        if "start" in request.POST:
            job = jobs.start_or_resume(form.instance, by=request.user.get_username())
            return redirect("dashboard:retag_job", shop.slug, job.pk)
        try:
            context["preview"] = previews.preview(form.instance)
        except TaggerError as error:  # its words may name the server's folders
            logger.warning("No preview for the shop %s: %s", shop.slug, error)
            messages.error(request, _("This model cannot be previewed here."))
    history = jobs.history().filter(shop=shop)[:MOST_LISTED]
    context["history"] = [(job, scopes.describe(job)) for job in history]
    context["product_names"] = shop.products.values_list("name", flat=True)[:MOST_SUGGESTED]
    return render(request, "dashboard/tagging/jobs.html", context)


@shop_view(Role.EDITOR)
def follow(request: ShopRequest, shop: Shop, job: int) -> HttpResponse:
    found = get_object_or_404(jobs.history(), shop=shop, pk=job)
    if control := jobs.CONTROLS.get(request.POST.get("control", "")):
        control(found)
        return redirect(request.path)
    context = {"job": found, "scope": scopes.describe(found)}
    if found.failed and not request.htmx:
        failing = RetagJob(shop=shop, only_failed=True)
        ids = scopes.ids_between(failing, 0, found.last_id, MOST_LISTED)
        context["failures"] = Review.objects.filter(pk__in=ids).select_related("tagging")
    return render(request, "dashboard/tagging/job.html", context)
