"""Rate limits for visitors. They live in the database, so every process sees the same ones."""

from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network
from typing import NamedTuple

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from reviews.storefront.models import Allowance


class Limit(NamedTuple):
    name: str
    times: int
    period: timedelta

    def allows(self, request: HttpRequest, subject_id: int) -> bool:
        """Use up one of the visitor's turns on a shop or review, if any is left."""
        now = timezone.now()
        key = fingerprint(request, self.name, subject_id)
        Allowance.objects.filter(expires_at__lte=now).delete()
        with transaction.atomic():
            Allowance.objects.get_or_create({"expires_at": now + self.period}, key=key)
            left = Allowance.objects.filter(key=key, used__lt=self.times)
            return bool(left.update(used=F("used") + 1))


HOUR = timedelta(hours=1)
MONTH = timedelta(days=30)

REVIEWS_A_SHOP = Limit("reviews", 5, HOUR)
FEEDBACK_A_SHOP = Limit("feedback", 60, HOUR)
VOTES_A_REVIEW = Limit("vote", 1, MONTH)
REPORTS_A_REVIEW = Limit("report", 1, MONTH)


def fingerprint(request: HttpRequest, *about: object) -> str:
    """Stands for this visitor doing this thing, without giving their address away."""
    message = repr((_network(request.META.get("REMOTE_ADDR", "")), *about))
    return salted_hmac("khenche.visitor", message, algorithm="sha256").hexdigest()


def _network(remote_address: str) -> str:
    """One IPv6 subscriber holds a whole /64, and may pick any address in it."""
    if ":" not in remote_address:
        return remote_address
    address = IPv6Address(remote_address)
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
