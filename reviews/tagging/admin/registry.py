"""The registry of models, and the page that chooses a category's."""

from pathlib import Path
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _

from nlp import TaggerError
from reviews.catalog.admin import SiteAdmin
from reviews.catalog.models import Bundle, Category
from reviews.catalog.templatetags.khenche import number
from reviews.tagging import corrections, fine_tuning, hub, loading, previews, registry
from reviews.tagging.admin.pages import page, route
from reviews.tagging.models import Activation, RetagJob


class AddForm(forms.Form):
    folder = forms.CharField(
        label=_("Folder on the server"), required=False, help_text=_("It holds manifest.json.")
    )
    repository = forms.CharField(
        label=_("Or a repository on the Hugging Face Hub"),
        required=False,
        help_text=_("owner/name, or owner/name@revision"),
    )

    def clean(self) -> None:
        if sum(map(bool, self.cleaned_data.values())) != 1:
            raise ValidationError(_("Give either a folder or a repository."))


class ChoiceForm(forms.Form):
    bundle = forms.ModelChoiceField(
        Bundle.objects.none(), label=_("model"), required=False, empty_label=_("No model")
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data, label_suffix="")
        self.fields["bundle"].queryset = registry.usable()  # type: ignore[attr-defined]


@admin.register(Bundle)
class BundleAdmin(SiteAdmin):
    change_list_template = "admin/tagging/models.html"
    list_display = ("__str__", "origin", "span_f1", "review_f1", "problem")
    fields = (*list_display[1:], "aspect_list", "terms")
    ordering = ("name", "-pk")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Bundle]:
        return super().get_queryset(request).select_related("source", "failure")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def get_urls(self) -> list[URLPattern]:
        return [
            route("add/", add_model, "catalog_bundle_add"),
            route("serving/", serving, "models_serving"),
            route("category/<int:category>/", category_model, "category_model"),
            *super().get_urls(),
        ]

    @admin.display(description=_("Origin"))
    def origin(self, bundle: Bundle) -> str:
        if hasattr(bundle, "source"):
            return " · ".join(filter(None, (bundle.source.origin, bundle.source.added_by)))
        is_here = loading.is_in_this_release(bundle)
        return str(_("This release") if is_here else _("Another release"))

    @admin.display(description=_("F1 on exact spans"))
    def span_f1(self, bundle: Bundle) -> str | None:
        return _score(bundle, "span")

    @admin.display(description=_("F1 on each review’s labels"))
    def review_f1(self, bundle: Bundle) -> str | None:
        return _score(bundle, "review")

    @admin.display(description=_("error"))
    def problem(self, bundle: Bundle) -> str | None:
        return bundle.failure.error if hasattr(bundle, "failure") else None

    @admin.display(description=_("Aspects"))
    def aspect_list(self, bundle: Bundle) -> str:
        return ", ".join(f"{name} ({code})" for code, name in bundle.aspect_names().items())

    @admin.display(description=_("Terms of its training data"))
    def terms(self, bundle: Bundle) -> str | None:
        training = loading.manifest_of(bundle).get("training")
        return training.get("terms") if isinstance(training, dict) else None


def _score(bundle: Bundle, level: str) -> str | None:
    score = registry.scores(bundle).get(level)
    return None if score is None else number(score, 1)


@admin.register(Activation)
class ActivationAdmin(SiteAdmin):
    list_display = ("created_at", "shop", "category", "previous", "bundle", "is_undone", "made_by")
    list_display_links = None
    list_select_related = ("category__shop", "previous", "bundle")

    @admin.display(description=_("shop"))
    def shop(self, change: Activation) -> str:
        return change.category.shop.name


def add_model(request: HttpRequest) -> HttpResponse:
    form = AddForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        folder, by = form.cleaned_data["folder"], request.user.get_username()
        try:
            if folder:
                bundle = registry.add_folder(Path(folder), by=by)
            else:
                bundle = hub.add_repository(form.cleaned_data["repository"], by=by)
        except (TaggerError, OSError) as error:
            form.add_error(None, str(error))
        else:
            message = _("%(model)s is in the registry. Choose a category to use it.")
            messages.success(request, message % {"model": bundle})
            return redirect("admin:catalog_bundle_changelist")
    return page(request, "add_model", str(_("Add a model")), form=form)


def serving(request: HttpRequest) -> HttpResponse:
    """Counting stale reviews reads them all, so pages ask for this after they have loaded."""
    stale = registry.recent_stale_counts()
    categories = Category.objects.select_related("shop", "bundle").defer("bundle__scores")
    rows = [(category, stale.get(category.pk, 0)) for category in categories.order_by("shop", "pk")]
    return page(request, "serving", "", rows=rows, stale=sum(stale.values()))


def category_model(request: HttpRequest, category: int) -> HttpResponse:
    chosen = get_object_or_404(Category.objects.select_related("shop", "bundle"), pk=category)
    form = ChoiceForm(request.POST or {"bundle": request.GET.get("bundle", chosen.bundle_id)})
    context: dict[str, Any] = {}
    try:
        if response := _act(request, chosen, form):
            return response
        if "preview" in request.POST and form.is_valid():
            bundle = form.cleaned_data["bundle"]
            context["preview"] = previews.preview(RetagJob(category=chosen), {chosen.pk: bundle})
    except (TaggerError, ValidationError) as error:
        messages.error(request, getattr(error, "message", str(error)))
    return page(
        request,
        "category_model",
        f"{chosen.shop} · {chosen}",
        category=chosen,
        form=form,
        last_change=registry.last_change(chosen),
        corrections=corrections.made_in(chosen.shop, chosen).count(),
        **context,
    )


def _act(request: HttpRequest, category: Category, form: ChoiceForm) -> HttpResponse | None:
    by = request.user.get_username()
    if "fine_tune" in request.POST:
        return redirect("admin:tagging_finetuning_change", fine_tuning.start(category, by=by).pk)
    if "roll_back" in request.POST:
        job = registry.roll_back(category, by=by)
    elif "activate" in request.POST and "bundle" in request.POST and form.is_valid():
        job = registry.activate(category, form.cleaned_data["bundle"], by=by)
    else:
        return None
    return redirect("admin:tagging_retagjob_change", job.pk)
