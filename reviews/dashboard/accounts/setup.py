"""The one-time link that creates a new installation's first account, the site's admin."""

from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from reviews.catalog.keys import digest, new_secret
from reviews.dashboard.accounts.account import log_in, spent_link
from reviews.dashboard.accounts.account_forms import NewAccountForm
from reviews.dashboard.models import SetupLink


def first_account_path() -> str | None:
    """A new link's path, or None once there is an account."""
    if User.objects.exists():
        return None
    secret = new_secret()
    SetupLink.objects.create(digest=digest(secret))
    return reverse("first_account", args=[secret])


@never_cache
def first_account(request: HttpRequest, secret: str) -> HttpResponse:
    if User.objects.exists() or not SetupLink.objects.filter(digest=digest(secret)).exists():
        return spent_link(request)
    form = NewAccountForm(request.POST or None)
    if not form.is_valid():
        return render(request, "registration/first_account.html", {"form": form})
    with transaction.atomic():
        # Of two requests at once, only one finds links to delete.
        if not SetupLink.objects.all().delete()[0]:
            return spent_link(request)
        form.instance.is_staff = form.instance.is_superuser = True
        user = form.save()
    log_in(request, user)
    return redirect("new_shop")
