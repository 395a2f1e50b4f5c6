"""Follows fine-tuning jobs. A category's page in registry.py starts them."""

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _

from reviews.catalog.admin import SiteAdmin
from reviews.tagging import fine_tuning
from reviews.tagging.admin.pages import page, route
from reviews.tagging.models import FineTuning


@admin.register(FineTuning)
class FineTuningAdmin(SiteAdmin):
    list_display = ("__str__", "shop", "category", "base", "result", "state", "created_at")
    list_display_links = ("__str__", "shop")
    list_select_related = ("category__shop", "base", "result")

    def get_urls(self) -> list[URLPattern]:
        return [
            route("<int:object_id>/change/", job_page, "tagging_finetuning_change"),
            route("", self.changelist_view, "tagging_finetuning_changelist"),
        ]

    @admin.display(description=_("shop"))
    def shop(self, job: FineTuning) -> str:
        return job.category.shop.name


def job_page(request: HttpRequest, object_id: int) -> HttpResponse:
    job = get_object_or_404(FineTuning, pk=object_id)
    if "cancel" in request.POST:
        fine_tuning.cancel(job)
        return redirect(request.path)
    return page(request, "fine_tuning", f"{job} {job.category.shop} · {job.category}", job=job)
