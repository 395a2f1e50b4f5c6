"""Issues and revokes a shop's API keys."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from reviews.catalog import keys
from reviews.catalog.models import Role, Shop
from reviews.dashboard.access import ShopRequest, shop_view


class KeyForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("What is it for?"), max_length=100)
    access = forms.ChoiceField(
        label=gettext_lazy("Access"),
        choices=[("read", gettext_lazy("Read only")), ("write", gettext_lazy("Read and write"))],
        help_text=gettext_lazy(
            "Any key reads hidden reviews, full names and phone numbers. Keep it on your server,"
            " never in a web page."
        ),
    )


@shop_view(Role.OWNER)
@never_cache
def listing(request: ShopRequest, shop: Shop) -> HttpResponse:
    form, secret = KeyForm(request.POST or None), None
    if form.is_valid():
        can_write = form.cleaned_data["access"] == "write"
        form, secret = KeyForm(), keys.issue(shop, form.cleaned_data["name"], can_write=can_write)
    context = {
        "form": form,
        "secret": secret,
        "keys": shop.keys.order_by("-pk"),
        "address": settings.KHENCHE_URL,
    }
    return render(request, "dashboard/keys/keys.html", context)


@shop_view(Role.OWNER)
@require_POST
def revoke(request: ShopRequest, shop: Shop, key: int) -> HttpResponse:
    get_object_or_404(shop.keys, pk=key).delete()
    messages.success(request, _("The key is revoked."))
    return redirect("dashboard:keys", shop.slug)
