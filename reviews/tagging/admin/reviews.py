"""Browses reviews by the same filter that re-tags them. Editing is the dashboard's job."""

from typing import Any

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.translation import gettext as _

from reviews.catalog import paging
from reviews.catalog.admin import SiteAdmin
from reviews.catalog.models import Review
from reviews.tagging import scopes
from reviews.tagging.admin.pages import page, route
from reviews.tagging.forms import ScopeForm
from reviews.tagging.models import RetagJob

PAGE_SIZE = 50
# A page looks through at most this many reviews, however few of them match.
WINDOW = 50_000


@admin.register(Review)
class ReviewAdmin(SiteAdmin):
    def get_urls(self) -> list[URLPattern]:
        # In place of Django's list, which counts the table and pages by offset.
        return [
            route("", review_list, "catalog_review_changelist"),
            route("<int:object_id>/change/", review, "catalog_review_change"),
        ]


def review(request: HttpRequest, object_id: int) -> HttpResponse:
    found = get_object_or_404(Review, pk=object_id)
    return redirect("dashboard:correct", found.shop.slug, found.pk)


def review_list(request: HttpRequest) -> HttpResponse:
    form = ScopeForm(request.GET)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        last, given = scopes.last_review_id(), request.GET.get("last", "")[:18]
        found, older = _page(form.instance, min(int(given), last) if given.isdecimal() else last)
        context |= {"reviews": found, "older": older}
    return page(request, "reviews", _("Reviews"), **context)


def _page(scope: RetagJob, last: int) -> tuple[list[Review], int]:
    """The newest reviews up to an id, and the id at which the next page begins, or 0."""
    floor = max(last - WINDOW, 0)
    within = Q(pk__gt=floor)
    if owner := scope.product or scope.shop:
        owned = owner.reviews.values("pk")
        if not owned[WINDOW : WINDOW + 1].exists():
            floor, within = 0, Q(pk__in=owned)
    matching = scopes.reviews(scope).filter(within, pk__lte=last).order_by("-pk")
    ids = list(matching.values_list("pk", flat=True)[: PAGE_SIZE + 1])
    shown = paging.with_spans(Review.objects.filter(pk__in=ids[:PAGE_SIZE]).order_by("-pk"))
    found = list(shown.select_related("shop", "product").prefetch_related("tagging__bundle"))
    for one in found:
        one.aspect_names = one.tagging.bundle.aspect_names() if one.tagging.bundle else {}  # type: ignore[attr-defined]
    return found, ids[PAGE_SIZE] if len(ids) > PAGE_SIZE else floor
