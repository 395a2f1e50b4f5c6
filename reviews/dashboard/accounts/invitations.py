"""Links that let one person join a shop, once."""

import logging
from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from reviews.catalog.access import role_of
from reviews.catalog.keys import digest, new_secret
from reviews.catalog.models import Shop
from reviews.dashboard.accounts.account import log_in, spent_link
from reviews.dashboard.accounts.account_forms import NewAccountForm
from reviews.dashboard.models import Invitation

logger = logging.getLogger(__name__)

LIFETIME = timedelta(days=7)
MOST_OPEN = 100


def still_open() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def invite(shop: Shop, *, sender: User, role: str, email: str = "") -> str:
    """Returns the link. It replaces any earlier one for the same address."""
    shop.invitations.filter(expires_at__lte=timezone.now()).delete()
    if email:
        shop.invitations.filter(email__iexact=email).delete()
    if shop.invitations.count() >= MOST_OPEN:
        raise ValidationError(_("Too many invitations are open. Withdraw some first."))
    secret, expires_at = new_secret(), timezone.now() + LIFETIME
    shop.invitations.create(
        email=email, role=role, sender=sender, digest=digest(secret), expires_at=expires_at
    )
    return settings.KHENCHE_URL + reverse("join", args=[secret])


def send(shop: Shop, *, email: str, link: str) -> bool:
    """Whether the mail server took the message."""
    subject = _("Join %(shop)s on Khenche") % {"shop": " ".join(shop.name.split())}
    body = render_to_string("registration/invitation_mail.txt", {"shop": shop, "link": link})
    try:
        send_mail(subject, body, None, [email])
    except OSError as error:
        logger.warning("An invitation could not be sent: %s", error)
        return False
    return True


@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    found = still_open().filter(digest=digest(secret))
    invitation = found.select_related("shop").first()
    if invitation is None:
        return spent_link(request)
    shop, user = invitation.shop, request.user
    if role_of(user, shop):
        # Most likely the owner, trying the link out. It stays good for the one invited.
        messages.info(request, _("You already belong to this shop, so the link is still unused."))
        return redirect("dashboard:overview", shop.slug)
    form = NewAccountForm(request.POST or None, initial={"email": invitation.email})
    if request.method != "POST" or not (user.is_authenticated or form.is_valid()):
        return render(request, "registration/join.html", {"invitation": invitation, "form": form})
    with transaction.atomic():
        # Of two requests at once, only one finds the invitation to delete.
        if not found.delete()[0]:
            return spent_link(request)
        member = user if user.is_authenticated else form.save()
        shop.members.create(user=member, role=invitation.role)
    log_in(request, member)
    return redirect("dashboard:overview", shop.slug)
