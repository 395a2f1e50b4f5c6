"""E-mails a shop's people, once for each thing that there is to tell."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from reviews.catalog import privacy
from reviews.catalog.models import Shop
from reviews.insights.models import Alert, Mailed
from reviews.insights.phrases import recurring

CLAIM_LIFETIME = timedelta(minutes=10)
MAX_ALERTS = 20  # in one message; the dashboard has the rest

M = TypeVar("M", bound=Mailed)


def recipients(shop: Shop) -> list[str]:
    members = shop.members.filter(user__is_active=True, opt_out=None).exclude(user__email="")
    return sorted(set(members.values_list("user__email", flat=True)))


def can_send(shop: Shop) -> bool:
    return settings.EMAIL_ENABLED and bool(recipients(shop))


@contextmanager
def sending(things: QuerySet[M]) -> Iterator[list[M]]:
    """Claim those not yet sent. They count as sent, unless the block raises."""
    now = timezone.now()
    free = things.filter(Q(claimed_until=None) | Q(claimed_until__lt=now), emailed_at=None)
    with transaction.atomic():
        claimed = list(free.select_for_update(skip_locked=True, of=["self"]))
        mine = things.model._default_manager.filter(pk__in=[thing.pk for thing in claimed])
        mine.update(claimed_until=now + CLAIM_LIFETIME)
    try:
        with translation.override(settings.LANGUAGE_CODE):
            yield claimed
        mine.update(emailed_at=timezone.now())
    finally:
        mine.update(claimed_until=None)


def render(shop: Shop, template: str, context: Mapping[str, Any]) -> str:
    dashboard = f"{settings.KHENCHE_URL}/dashboard/{shop.slug}/"
    return render_to_string(template, {"shop": shop, "dashboard": dashboard, **context})


def send(shop: Shop, subject: str, body: str) -> None:
    """One message for everyone, so that a retry cannot reach some of them twice."""
    subject = " ".join(f"[{shop.name}] {subject}".split())[:200]
    headers = {"Auto-Submitted": "auto-generated"}
    EmailMessage(subject, body, to=recipients(shop), headers=headers).send()


def send_alerts(shop: Shop) -> None:
    """Alerts that rose together share a message. One that was acknowledged needs none."""
    if not can_send(shop):
        return
    with sending(Alert.objects.current(shop).filter(acknowledged_at=None)) as alerts:
        if not alerts:
            return
        if len(alerts) == 1:
            names = {"aspect": alerts[0].aspect_name, "product": alerts[0].product.name}
            subject = _("Complaints are rising: %(product)s, %(aspect)s") % names
        else:
            subject = _("%(count)s new alerts") % {"count": len(alerts)}
        shown = [(alert, _words_of(alert)) for alert in alerts[:MAX_ALERTS]]
        context = {"alerts": shown, "more": len(alerts) - len(shown)}
        send(shop, subject, render(shop, "insights/alerts.txt", context))


def _words_of(alert: Alert) -> list[tuple[str, int]]:
    themes = recurring.read(alert.complaints, {}, trends=False).complaints
    return [(privacy.mask(theme.label), theme.count) for theme in themes[:3]]
