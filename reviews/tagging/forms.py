"""The form that chooses what to re-tag, in the admin and in the dashboard."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from reviews.catalog.models import Bundle, Product, Shop
from reviews.tagging import scopes
from reviews.tagging.models import RetagJob

_DAY = forms.DateInput({"type": "date"}, format="%Y-%m-%d")


class ScopeForm(forms.ModelForm):
    """Once valid, its `instance` is the scope. Given a shop, it can choose no other."""

    # Typed, since a shop may have too many products for a list.
    product_name = forms.CharField(
        label=_("Product"),
        required=False,
        max_length=500,
        widget=forms.TextInput({"list": "product-names", "placeholder": _("Name or SKU")}),
    )
    confidence_below = forms.TypedChoiceField(
        label=_("Has a tag with confidence below"),
        choices=[("", "—"), *((step / 10, f"{step}0%") for step in range(3, 10))],
        coerce=float,
        empty_value=None,
        required=False,
    )
    field_order = ("shop", "product_name", "since", "until", "tagged_by", "confidence_below")

    class Meta:
        model = RetagJob
        fields = tuple(name for name in scopes.FIELDS if name not in ("category", "product"))
        widgets = {"since": _DAY, "until": _DAY}  # noqa: RUF012

    def __init__(self, data: Any = None, *, shop: Shop | None = None) -> None:
        super().__init__(data, instance=RetagJob(shop=shop), label_suffix="")
        fields: dict[str, Any] = self.fields
        fields["tagged_by"].empty_label = _("Any model")
        fields["shop"].empty_label = _("Every shop")
        if shop:
            del fields["shop"]
            fields["tagged_by"].queryset = scopes.models_of(shop)
        else:
            fields["tagged_by"].queryset = Bundle.objects.defer("scores").order_by("name", "-pk")

    def clean_product_name(self) -> Product | None:
        shop = self.cleaned_data.get("shop", self.instance.shop)
        if not (name := self.cleaned_data["product_name"]):
            return None
        if shop is None:
            raise ValidationError(_("Choose the product’s shop too."))
        self.instance.product = scopes.find_product(shop, name)
        return self.instance.product
