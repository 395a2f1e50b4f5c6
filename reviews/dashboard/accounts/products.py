"""Adds, renames, merges, categorises and deletes products."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from nlp.text import fold
from reviews.catalog import counting, ledger, products
from reviews.catalog.inputs import normalise
from reviews.catalog.models import Category, Product, Role, Shop
from reviews.catalog.selection import Selection
from reviews.dashboard.access import ShopRequest, shop_view

PAGE_SIZE = 250


class ProductForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("name"), max_length=500)
    category = forms.ModelChoiceField(
        Category.objects.none(),
        label=gettext_lazy("category"),
        empty_label=None,
        help_text=gettext_lazy("If the category has another model, the reviews are tagged again."),
    )
    external_id = forms.CharField(
        label=gettext_lazy("product id on your site"), max_length=200, required=False
    )
    sku = forms.CharField(label="SKU", max_length=200, required=False)

    def __init__(self, shop: Shop, data: Any, product: Product | None) -> None:
        super().__init__(data, initial=forms.model_to_dict(product) if product else None)
        self.shop, self.product = shop, product
        choices = shop.categories.order_by("-is_default", "name")
        self.fields["category"].queryset = choices  # type: ignore[attr-defined]

    def save(self) -> None:
        values = dict(self.cleaned_data)
        category = values.pop("category")
        with ledger.locked(self.shop):
            if self.product:
                products.update(self.product, **values)
                products.set_category(self.product, category)
            elif other := products.find(self.shop, **values):
                message = _("The shop already has this product, as “%(name)s”.")
                raise ValidationError(message % {"name": other.name})
            else:
                products.find_or_create(self.shop, category=category, **values)


@shop_view(Role.EDITOR)
def listing(request: ShopRequest, shop: Shop) -> HttpResponse:
    categories = list(shop.categories.order_by("name"))
    found = shop.products.all()
    if chosen := [one for one in categories if one.slug == request.GET.get("category")]:
        found = found.filter(category=chosen[0])
    # Matched here, since neither database ignores Vietnamese diacritics by itself.
    words = fold(request.GET.get("q", "")).split()
    rows = found.values("pk", "slug", "name", "sku", "external_id", "category__name")
    keyed = sorted((fold("{name} {sku} {external_id}".format(**r)), r["pk"], r) for r in rows)
    matches = [row for key, _pk, row in keyed if all(word in key for word in words)]
    page = Paginator(matches, PAGE_SIZE).get_page(request.GET.get("page"))
    counts = counting.count_by(Selection(shop, products=tuple(r["pk"] for r in page)), "product")
    context = {
        "page": page,
        "rows": [(row, counts.get(row["pk"], counting.Count()).reviews) for row in page],
        "categories": categories,
    }
    return render(request, "dashboard/accounts/products.html", context)


@shop_view(Role.EDITOR)
def edit(request: ShopRequest, shop: Shop, product: str = "") -> HttpResponse:
    found = get_object_or_404(shop.products, slug=product) if product else None
    form = ProductForm(shop, request.POST or None, found)
    context = {
        "form": form,
        "name": found.name if found else "",
        "slug": product,
        "others": shop.products.exclude(slug=product).order_by("name").values("slug", "name"),
    }
    if form.is_valid():
        try:
            form.save()
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, _("Saved."))
            return _back(request, shop)
    return render(request, "dashboard/accounts/product.html", context)


@shop_view(Role.EDITOR)
@require_POST
def categorise(request: ShopRequest, shop: Shop) -> HttpResponse:
    category = get_object_or_404(shop.categories, slug=normalise(request.POST.get("to", "")))
    chosen = _chosen(request, shop)
    for product in chosen:
        products.set_category(product, category)
    done = ngettext(
        "%(count)s product is now in “%(name)s”.",
        "%(count)s products are now in “%(name)s”.",
        len(chosen),
    )
    messages.success(request, done % {"count": len(chosen), "name": category.name})
    return _back(request, shop)


@shop_view(Role.EDITOR)
@require_POST
def merge(request: ShopRequest, shop: Shop) -> HttpResponse:
    chosen = _chosen(request, shop)
    if len(chosen) < 2:
        messages.error(request, _("Tick at least two products to merge."))
        return _back(request, shop)
    kept = next((one for one in chosen if one.slug == request.POST.get("keep")), None)
    if kept is None:
        return _ask(request, shop, "merge_products.html", chosen)
    with ledger.locked(shop):
        for product in chosen:
            if product != kept:
                products.merge(product, into=kept)
    messages.success(request, _("The products are merged into “%(name)s”.") % {"name": kept.name})
    return _back(request, shop)


@shop_view(Role.EDITOR)
@require_POST
def delete(request: ShopRequest, shop: Shop) -> HttpResponse:
    chosen = _chosen(request, shop)
    if chosen and "confirmed" not in request.POST:
        return _ask(request, shop, "delete_products.html", chosen)
    for product in chosen:
        products.delete(product)
    done = ngettext("%(count)s product is deleted.", "%(count)s products are deleted.", len(chosen))
    messages.success(request, done % {"count": len(chosen)})
    return _back(request, shop)


def _chosen(request: ShopRequest, shop: Shop) -> list[Product]:
    slugs = [normalise(slug) for slug in request.POST.getlist("product")]
    return list(shop.products.filter(slug__in=slugs).order_by("name"))


def _ask(request: ShopRequest, shop: Shop, template: str, chosen: list[Product]) -> HttpResponse:
    """Shows what is at stake, unpublished reviews included, with the largest product first."""
    everything = Selection(shop, products=tuple(one.pk for one in chosen), status=None)
    counts = counting.count_by(everything, "product")
    rows = [(one, counts.get(one.pk, counting.Count()).reviews) for one in chosen]
    rows.sort(key=lambda row: -row[1])
    return render(request, f"dashboard/accounts/{template}", {"rows": rows})


def _back(request: ShopRequest, shop: Shop) -> HttpResponse:
    """To the list, with the search and page that it had."""
    return redirect(reverse("dashboard:manage_products", args=[shop.slug], query=request.GET))
