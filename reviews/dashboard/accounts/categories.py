"""A shop's categories. Each picks the model that tags its products' reviews."""

import secrets

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from nlp.bundle import shipped_names
from nlp.text import fold
from reviews.catalog import ledger, shops
from reviews.catalog.inputs import normalise
from reviews.catalog.models import Category, Role, Shop
from reviews.dashboard.access import ShopRequest, shop_view
from reviews.transfer.categories import GOODS

NO_MODEL = "other"


def name_of_goods(model: str) -> str:
    return _("Other goods") if model == NO_MODEL else str(GOODS.get(model, model.capitalize()))


def model_choices() -> list[tuple[str, str]]:
    names = sorted(shipped_names(), key=lambda name: name != shops.DEFAULT_CATEGORY)
    untagged = _("No model: stars and search only")
    return [*((name, name_of_goods(name)) for name in names), (NO_MODEL, untagged)]


def free_slug(name: str, taken: set[str], fallback: str) -> str:
    slug = slugify(fold(name))[:40].strip("-") or fallback
    return f"{slug}-{secrets.token_hex(2)}" if slug in taken else slug


class RenameForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("name"), max_length=100)

    def clean_name(self) -> str:
        return normalise(self.cleaned_data["name"])


class CategoryForm(RenameForm):
    model = forms.ChoiceField(label=gettext_lazy("model"), choices=model_choices)


@shop_view(Role.EDITOR)
def categories(request: ShopRequest, shop: Shop) -> HttpResponse:
    form = CategoryForm(request.POST or None)
    if form.is_valid():
        with ledger.locked(shop):
            taken = set(shop.categories.values_list("slug", flat=True))
            slug = free_slug(form.cleaned_data["name"], taken, "category")
            shops.create_category(shop, slug, **form.cleaned_data)
        return _done(request, shop, _("The category is added. Now move products into it."))
    listed = shop.categories.select_related("bundle").annotate(size=Count("products"))
    context = {"form": form, "categories": listed.order_by("-is_default", "name")}
    return render(request, "dashboard/accounts/categories.html", context)


@shop_view(Role.EDITOR)
@require_POST
def rename_category(request: ShopRequest, shop: Shop, category: int) -> HttpResponse:
    found, form = get_object_or_404(shop.categories, pk=category), RenameForm(request.POST)
    if not form.is_valid():
        return _refused(request, shop, _("A category needs a name of at most 100 characters."))
    Category.objects.filter(pk=found.pk).update(name=form.cleaned_data["name"])
    return _done(request, shop, _("Saved."))


@shop_view(Role.EDITOR)
@require_POST
def make_default(request: ShopRequest, shop: Shop, category: int) -> HttpResponse:
    with ledger.locked(shop):
        found = get_object_or_404(shop.categories, pk=category)
        shop.categories.update(is_default=False)
        shop.categories.filter(pk=found.pk).update(is_default=True)
    return _done(request, shop, _("New products now go to “%(name)s”.") % {"name": found.name})


@shop_view(Role.EDITOR)
@require_POST
def delete_category(request: ShopRequest, shop: Shop, category: int) -> HttpResponse:
    with ledger.locked(shop):
        found = get_object_or_404(shop.categories, pk=category)
        if found.is_default or found.products.exists():
            reason = _("Only an empty category that is not the default can be deleted.")
            return _refused(request, shop, reason)
        found.delete()
    return _done(request, shop, _("The category is deleted."))


def _done(request: ShopRequest, shop: Shop, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("dashboard:categories", shop.slug)


def _refused(request: ShopRequest, shop: Shop, message: str) -> HttpResponse:
    messages.error(request, message)
    return redirect("dashboard:categories", shop.slug)
