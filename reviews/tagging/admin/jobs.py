"""Starts, follows and steers re-tagging jobs."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.validators import RegexValidator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _

from nlp import TaggerError
from reviews.catalog.admin import SiteAdmin
from reviews.tagging import jobs, previews, scopes
from reviews.tagging.admin.pages import page, route
from reviews.tagging.forms import ScopeForm
from reviews.tagging.models import RetagJob


class SelectionForm(ScopeForm):
    chosen = forms.CharField(
        required=False,
        widget=forms.HiddenInput,
        validators=[RegexValidator(r"^[0-9]{1,18}(,[0-9]{1,18}){0,999}$")],
    )

    def clean_chosen(self) -> str:
        if chosen := self.cleaned_data["chosen"]:
            self.instance.review_ids = sorted(set(map(int, chosen.split(","))))
        return chosen


@admin.register(RetagJob)
class RetagJobAdmin(SiteAdmin):
    list_display = ("scope", "model_names", "state", "progress", "by", "created_at")
    search_fields = ("shop__name", "shop__slug", "started_by")
    sortable_by = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[RetagJob]:
        return jobs.history()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def get_urls(self) -> list[URLPattern]:
        return [
            route("add/", new_job, "tagging_retagjob_add"),
            route("<int:object_id>/change/", job_page, "tagging_retagjob_change"),
            route("", self.changelist_view, "tagging_retagjob_changelist"),
        ]

    @admin.display(description=_("Reviews"))
    def scope(self, job: RetagJob) -> str:
        return scopes.describe(job)

    @admin.display(description=_("Progress"))
    def progress(self, job: RetagJob) -> str:
        return f"{job.done} / {'…' if job.total is None else job.total}"

    @admin.display(description=_("by"))
    def by(self, job: RetagJob) -> str:
        return job.started_by or str(_("command line"))


def new_job(request: HttpRequest) -> HttpResponse:
    """The list of reviews sends its filter here, or its ticked rows."""
    data = (request.POST if request.method == "POST" else request.GET).copy()
    if "selection" in data:
        if not (ticked := data.getlist("review")):
            messages.warning(request, _("Tick some reviews first."))
            return redirect("admin:catalog_review_changelist")
        data["chosen"] = ",".join(ticked)
    form = SelectionForm(data)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        if "start" in request.POST:
            job = jobs.start_or_resume(form.instance, by=request.user.get_username())
            return redirect("admin:tagging_retagjob_change", job.pk)
        if "preview" in data:
            try:
                context["preview"] = previews.preview(form.instance)
            except TaggerError as error:
                messages.error(request, str(error))
    return page(request, "new_job", str(_("Re-tag reviews")), **context)


def job_page(request: HttpRequest, object_id: int) -> HttpResponse:
    job = get_object_or_404(jobs.history(), pk=object_id)
    if control := jobs.CONTROLS.get(request.POST.get("control", "")):
        control(job)
        return redirect(request.path)
    return page(request, "job", f"{job} {scopes.describe(job)}", job=job, show_error=True)
