"""The weekly digest: last week against the one before, what to fix, and in whose words."""

from datetime import date, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from reviews.catalog import bundles, counting, privacy, queue
from reviews.catalog.models import Priority, Shop
from reviews.catalog.selection import Selection
from reviews.insights import costs, mail
from reviews.insights.models import Alert, Digest
from reviews.insights.phrases import recurring
from reviews.insights.stars import stars_of

SEND_HOUR = 8  # on Monday, in the shop's zone
COST_DAYS = 90  # a week holds too few reviews to tell what an aspect costs

_WEEK = timedelta(days=7)
_DAY = timedelta(days=1)


def due_week(shop: Shop) -> date:
    """The Monday of the latest week whose digest is due."""
    day = (timezone.localtime(timezone=shop.zone) - timedelta(hours=SEND_HOUR)).date()
    return day - day.weekday() * _DAY - _WEEK


def write(shop: Shop, monday: date) -> str:
    sunday = monday + _WEEK - _DAY
    week = Selection(shop, start=monday, end=sunday)
    before = week.but(start=monday - _WEEK, end=monday - _DAY)
    names = bundles.aspect_names(shop)
    now, then = counting.count_by(week, "aspect"), counting.count_by(before, "aspect")
    blamed = sorted((a for a in now if now[a].negative), key=lambda a: (-now[a].negative, a))
    reading = recurring.read(week, names, trends=False)
    alerts = Alert.objects.current(shop)
    context = {
        "week": week,
        "stars": stars_of(week),
        "stars_before": stars_of(before),
        "alerts": alerts[: mail.MAX_ALERTS],
        "more": max(alerts.count() - mail.MAX_ALERTS, 0),
        "blamed": [
            (names.get(a, a), now[a].negative, then.get(a, counting.Count()).negative)
            for a in blamed[:5]
        ],
        "reading": reading,
        "words": [
            (title, [(privacy.mask(theme.label), theme.count) for theme in themes[:3]])
            for title, themes in (
                (_("Recurring complaints"), reading.complaints),
                (_("Recurring praise"), reading.praise),
            )
        ],
        "cost_days": COST_DAYS,
        "costs": costs.rank(week.but(start=sunday - (COST_DAYS - 1) * _DAY), names).clear[:3],
    }
    return mail.render(shop, "insights/digest.txt", context)


def send_if_due(shop: Shop) -> None:
    """A missed Monday is made up later that week. A shop with nothing to report gets no mail."""
    monday = due_week(shop)
    digests = Digest.objects.filter(shop=shop, monday=monday)
    if not mail.can_send(shop) or digests.exclude(emailed_at=None).exists():
        return
    fortnight = Selection(shop, start=monday - _WEEK, end=monday + _WEEK - _DAY)
    if not counting.size(fortnight) or queue.waiting(shop).filter(priority=Priority.BULK).exists():
        return
    Digest.objects.get_or_create(shop=shop, monday=monday)
    with mail.sending(digests) as claimed:
        if claimed:
            subject = _("Your reviews in the week of %(day)s") % {"day": f"{monday:%d/%m/%Y}"}
            mail.send(shop, subject, write(shop, monday))
