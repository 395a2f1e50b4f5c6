from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import UserCreationForm, UsernameField
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from reviews.dashboard.models import Preferences

PASSWORD_ADVICE = _("At least 8 characters, not only digits, and not a common password.")


def email_field() -> forms.EmailField:
    help_text = _("For alerts, and for resetting a forgotten password.")
    return forms.EmailField(label=_("E-mail"), required=False, max_length=254, help_text=help_text)


class NewAccountForm(UserCreationForm):
    username = UsernameField(
        label=_("Username"), max_length=150, help_text=_("Letters and digits, without spaces.")
    )
    email = email_field()

    class Meta:
        model = User
        fields = ("username", "email")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_ADVICE
        self.fields["password2"].help_text = ""


class EmailForm(forms.Form):
    """Asks for the password, since whoever sets the address can then reset that."""

    email = email_field()
    password = forms.CharField(
        label=_("Current password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data, initial={"email": user.email})
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("This is not your password."))

    def save(self) -> None:
        self.user.email = self.cleaned_data["email"]
        self.user.save(update_fields=["email"])


class LanguageForm(forms.Form):
    language = forms.ChoiceField(label=_("Language"), choices=settings.LANGUAGES)

    def save(self, user: User) -> None:
        Preferences.objects.update_or_create(self.cleaned_data, user=user)
