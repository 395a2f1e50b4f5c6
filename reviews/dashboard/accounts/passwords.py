"""Resets a forgotten password: by e-mail, or by a link that a shop's owner passes on."""

from collections.abc import Iterator
from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from reviews.catalog.access import role_of
from reviews.catalog.models import Role
from reviews.dashboard.accounts.account import spent_link
from reviews.dashboard.accounts.account_forms import PASSWORD_ADVICE

SECONDS_BETWEEN_MAILS = 300


class ResetForm(PasswordResetForm):
    def get_users(self, email: str) -> Iterator[Any]:
        """Leaves out whoever was just written to, so that the form cannot flood a mailbox."""
        for user in super().get_users(email):
            if cache.add(f"password-reset:{user.pk}", True, SECONDS_BETWEEN_MAILS):
                yield user


def forgotten(request: HttpRequest) -> HttpResponse:
    form = ResetForm(request.POST or None) if settings.EMAIL_ENABLED else None
    if form is None or not form.is_valid():
        return render(request, "registration/forgotten.html", {"form": form})
    form.save(
        request=request,
        subject_template_name="registration/reset_subject.txt",
        email_template_name="registration/reset_mail.txt",
        extra_email_context={"address": settings.KHENCHE_URL},
    )
    messages.success(request, _("If an account has this address, a link is on its way."))
    return redirect("login")


def is_within_reach(issuer: User, user: User) -> bool:
    """Whoever holds the link gets the account, so it must open nothing beyond the one shop."""
    if issuer == user or user.is_superuser or user.is_staff:
        return False
    return issuer.is_superuser or user.memberships.count() == 1


def may_reset(issuer: User, user: User) -> bool:
    roles = {role_of(issuer, member.shop) for member in user.memberships.all()}
    return issuer.is_active and roles == {Role.OWNER} and is_within_reach(issuer, user)


def link_from(issuer: User, user: User) -> str:
    token = _tokens_of(issuer.pk).make_token(user)
    arguments = [issuer.pk, urlsafe_base64_encode(str(user.pk).encode()), token]
    return settings.KHENCHE_URL + reverse("issued_reset", args=arguments)


def _tokens_of(issuer_id: int) -> PasswordResetTokenGenerator:
    """Salted apart, so that a token passes neither as another issuer's nor as an e-mailed one."""
    tokens = PasswordResetTokenGenerator()
    tokens.key_salt = f"khenche.issued-reset.{issuer_id}"
    return tokens


class ResetView(auth_views.PasswordResetConfirmView):
    template_name = "registration/new_password.html"
    success_url = reverse_lazy("login")

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        if not self.validlink:
            return spent_link(self.request)
        context["form"].fields["new_password1"].help_text = PASSWORD_ADVICE
        context["form"].fields["new_password2"].help_text = ""
        return super().render_to_response(context, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, _("Your password is changed. Log in with it now."))
        return super().form_valid(form)


class IssuedResetView(ResetView):
    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        self.token_generator = _tokens_of(kwargs["issuer"])

    def get_user(self, uidb64: str) -> User | None:
        """Checks again at each use: the account may have joined another shop meanwhile."""
        user = cast(User | None, super().get_user(uidb64))
        issuer = User.objects.filter(pk=self.kwargs["issuer"]).first()
        return user if user and issuer and may_reset(issuer, user) else None
