from datetime import UTC, date, datetime, timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from reviews.config.celery import app
from reviews.insights import digest
from reviews.insights.models import Alert, OptOut
from reviews.insights.tasks import watch_shops
from tests.reviews.insights.incident import COMPLAINT, CONTENT, add_incident
from tests.support.services import free_port
from tests.support.store import add_reviews

# 08:00 on a Monday in Vietnam.
MONDAY = datetime(2026, 3, 9, 1, tzinfo=UTC)


@pytest.fixture(autouse=True)
def _mail_is_set_up(settings):
    settings.EMAIL_ENABLED = True


@pytest.fixture
def set_clock(monkeypatch):
    return lambda moment: monkeypatch.setattr(timezone, "now", lambda: moment)


def alert_mails(outbox):
    return [message for message in outbox if "Bản tin" not in message.subject]


def test_the_scheduler_runs_the_task(settings):
    assert watch_shops.name in settings.PERIODIC_TASKS
    assert app.conf.beat_schedule[watch_shops.name]["schedule"] == 15 * 60


def test_an_alert_is_mailed_once_to_the_people_who_want_it(shop, people, mailoutbox):
    OptOut.objects.create(member=people.viewer.memberships.get())
    add_incident(shop, "A&B <Pro>")

    watch_shops()
    watch_shops()
    call_command("alerts", "--shop", "main", stdout=StringIO())

    [message] = alert_mails(mailoutbox)
    assert message.to == ["editor@example.com", "owner@example.com"]
    assert "A&B <Pro>, Pin" in message.subject
    for part in ("A&B <Pro>", "30 trên 50", "“pin tụt nhanh” (30)", "/dashboard/main/alerts/"):
        assert part in message.body


def test_alerts_that_rise_together_share_a_message(shop, people, mailoutbox):
    shop.name = "Sen\nBcc: someone@example.com"
    shop.save()
    add_incident(shop, "Alpha")
    add_incident(shop, "Beta")

    watch_shops()

    [message] = alert_mails(mailoutbox)
    assert "Alpha" in message.body
    assert "Beta" in message.body
    assert message.message()["Bcc"] is None


def test_mail_that_could_not_go_is_sent_later(shop, people, settings, mailoutbox, caplog):
    add_incident(shop)
    settings.EMAIL_ENABLED = False
    watch_shops()
    settings.EMAIL_ENABLED, working = True, settings.EMAIL_BACKEND
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    watch_shops()
    assert not mailoutbox
    assert "send_alerts failed" in caplog.text

    settings.EMAIL_BACKEND = working
    watch_shops()

    assert len(alert_mails(mailoutbox)) == 1


def test_another_senders_claim_holds_until_it_expires(shop, people, settings, mailoutbox):
    add_incident(shop)
    settings.EMAIL_ENABLED = False
    watch_shops()
    settings.EMAIL_ENABLED = True

    for minutes, expected in ((5, 0), (-5, 1)):
        Alert.objects.update(claimed_until=timezone.now() + timedelta(minutes=minutes))
        watch_shops()
        assert len(alert_mails(mailoutbox)) == expected


def test_the_digest_is_due_on_monday_morning_in_the_shops_zone(shop, set_clock):
    set_clock(MONDAY - timedelta(minutes=1))
    assert digest.due_week(shop) == date(2026, 2, 23)
    set_clock(MONDAY)
    assert digest.due_week(shop) == date(2026, 3, 2)


def test_one_digest_goes_each_week_that_has_something_to_tell(shop, people, set_clock, mailoutbox):
    last_week, before = MONDAY - timedelta(days=3), MONDAY - timedelta(days=10)
    rows = [{"text": COMPLAINT, "rating": 2, "posted_at": last_week}] * 4
    rows += [{"text": CONTENT, "rating": 5, "posted_at": day} for day in (last_week, before)]
    add_reviews(shop, rows)

    for days, sent in ((0, 1), (0, 1), (6, 1), (9, 2), (30, 2)):
        set_clock(MONDAY + timedelta(days=days))
        watch_shops()
        assert len(mailoutbox) == sent

    body = mailoutbox[0].body
    assert "Số đánh giá: 5 (tuần trước đó: 1)" in body
    assert "Số sao: 2,60, n = 5" in body
    assert "- Pin: 4 (tuần trước đó: 0)" in body
    assert "“pin tụt nhanh” (4)" in body
    assert "/dashboard/main/?start=2026-03-02&end=2026-03-08" in body
    assert "rival@example.com" not in mailoutbox[0].to


def test_the_digest_can_be_read_without_sending_it(shop, people, mailoutbox):
    output = StringIO()

    call_command("digest", "--shop", "main", "--language", "en", stdout=output)

    assert "Reviews: 0" in output.getvalue()
    assert not mailoutbox
