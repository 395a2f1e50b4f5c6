"""The shop's own settings."""

from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from reviews.catalog import ledger, shops
from reviews.catalog.inputs import normalise
from reviews.catalog.models import Role, Shop
from reviews.dashboard.access import ShopRequest, shop_view

_ZONES = [(name, name) for name in sorted(available_timezones() - {"localtime", "Factory"})]


class ShopForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Shop name"), max_length=200)
    time_zone = forms.ChoiceField(
        label=gettext_lazy("time zone"),
        choices=_ZONES,
        help_text=gettext_lazy("Charts count days, weeks and months in this zone."),
    )
    is_public = forms.BooleanField(
        label=gettext_lazy("Publish the shop"),
        required=False,
        help_text=gettext_lazy(
            "Anyone can then read its published reviews on the shoppers’ pages, in the widget and"
            " through the API. Phone numbers and e-mail addresses are masked, and names shortened."
        ),
    )
    needs_approval = forms.BooleanField(
        label=gettext_lazy("Shoppers’ new reviews wait for approval"), required=False
    )

    def save(self, shop: Shop) -> None:
        values = self.cleaned_data | {"name": normalise(self.cleaned_data["name"])}
        with ledger.locked(shop):
            shops.set_time_zone(shop, values.pop("time_zone"))
            Shop.objects.filter(pk=shop.pk).update(**values)


@shop_view(Role.EDITOR)
def start(request: ShopRequest, shop: Shop) -> HttpResponse:
    """Editors have the Settings tab too, but its first page is the owners'."""
    if not request.is_owner:
        if request.method == "POST":
            raise PermissionDenied
        return redirect("dashboard:manage_products", shop.slug)
    form = ShopForm(request.POST or None, initial=forms.model_to_dict(shop))
    if form.is_valid():
        form.save(shop)
        messages.success(request, _("Saved."))
        return redirect("dashboard:settings", shop.slug)
    context = {"form": form, "address": settings.KHENCHE_URL}
    return render(request, "dashboard/accounts/shop.html", context)
