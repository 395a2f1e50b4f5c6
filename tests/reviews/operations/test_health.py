from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from reviews.catalog.models import Tagging
from reviews.operations import heartbeats
from reviews.operations.models import Duty, Heartbeat
from tests.support.services import free_port
from tests.support.store import add_reviews


def status_page(client):
    return client.get("/status/", headers={"Accept-Language": "en"}).text


def test_the_status_page_says_when_no_worker_is_alive(admin_client):
    assert "No worker is alive" in status_page(admin_client)
    heartbeats.beat(Duty.WORKER)
    assert "Everything is running" in status_page(admin_client)
    Heartbeat.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    assert "No worker is alive" in status_page(admin_client)


def test_the_status_page_misses_redis_and_the_scheduler(admin_client, settings):
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}/0"
    page = status_page(admin_client)
    assert "Redis is out of reach" in page
    assert "No scheduler is alive" in page


def test_only_admins_see_the_status_page(client, people):
    assert client.get("/status/").status_code == 302
    client.force_login(people.owner)
    assert client.get("/status/").status_code == 403


def test_metrics(client, shop, settings):
    settings.KHENCHE_METRICS_TOKEN = "secret"
    add_reviews(shop, ["tốt"] * 30)
    waiting = add_reviews(shop, ["tốt"] * 2, tagged=False)
    Tagging.objects.filter(pk=waiting[0]).update(queued_at=timezone.now() - timedelta(hours=1))
    text = client.get("/metrics", headers={"Authorization": "Bearer secret"}).text
    values = {one.name: one.samples[0].value for one in text_string_to_metric_families(text)}
    assert values["khenche_backlog_reviews"] == 2
    assert values["khenche_tagged_reviews_per_second"] == 0.5
    assert values["khenche_oldest_waiting_seconds"] == pytest.approx(3600, abs=60)


@pytest.mark.parametrize(("token", "sent"), [("", "Bearer "), ("secret", "Bearer wrong")])
def test_metrics_need_the_token(client, settings, token, sent):
    settings.KHENCHE_METRICS_TOKEN = token
    assert client.get("/metrics", headers={"Authorization": sent}).status_code == 403
