"""Logging in, and one's own account."""

from typing import cast

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from reviews.dashboard.accounts.account_forms import PASSWORD_ADVICE, EmailForm, LanguageForm
from reviews.dashboard.models import Preferences


class LoginView(auth_views.LoginView):
    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        return _in_own_language(super().form_valid(form), form.get_user())


def log_in(request: HttpRequest, user: User) -> None:
    auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def spent_link(request: HttpRequest) -> HttpResponse:
    return render(request, "registration/spent_link.html", status=404)


@login_required
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    sent = {request.POST.get("form"): request.POST}
    language = LanguageForm(sent.get("language"), initial={"language": get_language()})
    email = EmailForm(user, sent.get("email"))
    password = PasswordChangeForm(user, sent.get("password"))
    if language.is_valid():
        language.save(user)
        return _in_own_language(redirect("account"), user)
    if email.is_valid():
        email.save()
        messages.success(request, _("Your e-mail address is saved."))
        return redirect("account")
    if password.is_valid():
        auth.update_session_auth_hash(request, password.save())
        messages.success(request, _("Your password is changed. Other devices are logged out."))
        return redirect("account")
    password.fields["old_password"].widget.attrs.pop("autofocus")
    password.fields["new_password1"].help_text = PASSWORD_ADVICE
    password.fields["new_password2"].help_text = ""
    forms = {"language": language, "email": email, "password": password}
    return render(request, "registration/account.html", {"forms": forms})


def _in_own_language(response: HttpResponse, user: User) -> HttpResponse:
    if preferences := Preferences.objects.filter(user=user).first():
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME, preferences.language, settings.LANGUAGE_COOKIE_AGE
        )
    return response
