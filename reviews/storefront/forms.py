from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from reviews.catalog.inputs import normalise

MAX_REVIEW_LENGTH = 5000


class _StoredText(forms.CharField):
    """Measured as it will be stored: a browser sends two characters for each line break."""

    def to_python(self, value: Any) -> str:
        return normalise(super().to_python(value) or "")


class ReviewForm(forms.Form):
    rating = forms.TypedChoiceField(
        choices=[(stars, stars) for stars in range(1, 6)],
        coerce=int,
        error_messages={"required": _("Choose from 1 to 5 stars.")},
    )
    text = _StoredText(
        label=_("Your review"),
        help_text=_("Phone numbers and e-mail addresses are hidden from other shoppers."),
        max_length=MAX_REVIEW_LENGTH,
        widget=forms.Textarea({"rows": 6}),
        error_messages={"required": _("Write a few words about the product.")},
    )
    author = _StoredText(
        label=_("Your name (optional)"),
        help_text=_("It is shortened: Nguyễn Văn An shows as N. V. An."),
        max_length=100,
        required=False,
        widget=forms.TextInput({"autocomplete": "name"}),
    )
