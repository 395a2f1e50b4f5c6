"""The home page, and creating a shop."""

from typing import cast

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from reviews.catalog import shops
from reviews.catalog.inputs import normalise
from reviews.catalog.models import Role, Shop
from reviews.dashboard.accounts.categories import free_slug, model_choices, name_of_goods


class NewShopForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Shop name"), max_length=200)
    slug = forms.RegexField(
        r"^[A-Za-z0-9_-]+\Z",
        label=gettext_lazy("Name in links (optional)"),
        required=False,
        strip=True,
        max_length=50,
        help_text=gettext_lazy("As in /shops/sen-mobile/. It cannot be changed later."),
        error_messages={
            "invalid": gettext_lazy("Use letters without diacritics, digits and hyphens.")
        },
    )
    category = forms.ChoiceField(
        label=gettext_lazy("What do you sell?"),
        choices=model_choices,
        help_text=gettext_lazy("You can add other categories later."),
    )

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"].lower()
        taken = set(Shop.objects.values_list("slug", flat=True))
        if slug in taken:
            raise forms.ValidationError(_("Another shop already has this name in its links."))
        return slug or free_slug(self.cleaned_data.get("name", ""), taken, "shop")


def may_create_shops(user: User | AnonymousUser) -> bool:
    """Not invited staff: a shop can publish pages under the site's address."""
    if not user.is_authenticated:
        return False
    return user.is_superuser or user.memberships.filter(role=Role.OWNER).exists()


def home(request: HttpRequest) -> HttpResponse:
    user, listed = request.user, Shop.objects.order_by("name")
    if not user.is_authenticated:
        context = {"shops": listed.filter(is_public=True), "is_new": not User.objects.exists()}
        return render(request, "dashboard/accounts/welcome.html", context)
    context = {
        "shops": listed if user.is_superuser else listed.filter(members__user=user),
        "may_create": may_create_shops(user),
    }
    return render(request, "dashboard/accounts/home.html", context)


@login_required
def new_shop(request: HttpRequest) -> HttpResponse:
    if not may_create_shops(request.user):
        raise PermissionDenied
    form = NewShopForm(request.POST or None)
    if not form.is_valid():
        return render(request, "dashboard/accounts/new_shop.html", {"form": form})
    name, slug, category = (form.cleaned_data[key] for key in ("name", "slug", "category"))
    owner = cast(User, request.user)
    shop = shops.create_shop(slug, name=normalise(name), category=category, owner=owner)
    shop.categories.update(name=name_of_goods(category))
    messages.success(request, _("Your shop is ready, and private. Now bring in its reviews."))
    return redirect("dashboard:imports", shop.slug)
