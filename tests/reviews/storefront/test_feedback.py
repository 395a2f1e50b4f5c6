from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from reviews.catalog import writing
from reviews.catalog.models import Status, TagReport
from reviews.storefront import limits
from reviews.storefront.models import Allowance
from tests.reviews.storefront.pages import ALPHA
from tests.support.store import add_review

HTMX = {"HX-Request": "true"}


@pytest.fixture
def review(shop):
    return add_review(shop, "[pin trâu|BATTERY+]")


def write(client, text="Dùng rất thích", *, forwarded="", **fields):
    data = {"rating": 5, "text": text, **fields}
    return client.post(ALPHA + "write/", data, headers={"X-Forwarded-For": forwarded}, follow=True)


def written(shop):
    return shop.reviews.filter(source="storefront")


def test_a_review_waits_for_approval_by_default(client, shop, review):
    page = write(client, author="Lê Thu Hà").text

    assert "sau khi cửa hàng duyệt" in page
    assert "Dùng rất thích" not in page
    writing.set_status(shop, [written(shop).get(author="Lê Thu Hà").pk], Status.PUBLISHED)
    assert "Dùng rất thích" in client.get(ALPHA).text


def test_a_shop_may_publish_at_once(client, shop, review):
    shop.needs_approval = False
    shop.save()
    assert "Dùng rất thích" in write(client).text


def test_a_double_tap_sends_one_review(client, shop, review):
    write(client)
    write(client)
    write(client, forwarded="203.0.113.9")
    assert written(shop).count() == 2


@pytest.mark.parametrize(
    "fields",
    [{"rating": ""}, {"rating": 6}, {"text": " \n\x00"}, {"text": "a" * 5001}],
    ids=["no stars", "six stars", "no words", "too long"],
)
def test_a_faulty_review_comes_back_with_what_was_typed(client, shop, review, fields):
    page = write(client, author="Thu Hà", **fields).text
    assert "errorlist" in page
    assert 'value="Thu Hà"' in page
    assert not written(shop).exists()


def test_a_line_break_counts_once_as_it_does_in_the_browser(client, shop, review):
    write(client, "a\r\n" * 2500)
    assert len(written(shop).get().text) == 4999


def test_the_honeypot_swallows_robots_quietly(client, shop, review):
    assert "Cảm ơn bạn" in write(client, homepage="spam").text
    client.post(f"{ALPHA}reviews/{review.pk}/report/", {"homepage": "spam"})
    assert not written(shop).exists()
    assert not TagReport.objects.exists()


def test_forms_need_the_csrf_token(shop, review):
    assert write(Client(enforce_csrf_checks=True)).status_code == 403


@pytest.mark.parametrize(
    ("same_visitor", "neighbour"),
    [
        ("198.51.100.{}, 203.0.113.1", "203.0.113.2"),
        ("2001:db8:0:1::{}", "2001:db8:0:2::1"),
        ("::ffff:203.0.113.1", "::ffff:203.0.113.2"),
    ],
)
def test_the_limit_is_per_visitor_behind_a_proxy(client, shop, review, same_visitor, neighbour):
    sent = [write(client, f"lần {n}", forwarded=same_visitor.format(n)) for n in range(1, 7)]

    assert [response.status_code for response in sent] == [200] * 5 + [429]
    assert "lần 6</textarea>" in sent[-1].text
    assert write(client, forwarded=neighbour).status_code == 200
    assert written(shop).count() == 6


def test_the_limit_lifts_and_old_traces_go(client, shop, review):
    for number in range(5):
        write(client, f"lần {number}")
    write(client, forwarded="203.0.113.9")
    Allowance.objects.update(expires_at=timezone.now())

    assert write(client).status_code == 200
    assert Allowance.objects.count() == 1


def test_a_limit_holds_across_connections(transactional_db, rf):
    def attempt(_):
        try:
            return limits.REVIEWS_A_SHOP.allows(rf.post("/"), 1)
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(attempt, range(18))) == 5


def test_each_visitor_votes_and_reports_once(client, review):
    for address in ("203.0.113.1", "203.0.113.1", "203.0.113.2"):
        for action in ("helpful", "report"):
            client.post(f"{ALPHA}reviews/{review.pk}/{action}/", REMOTE_ADDR=address)

    review.refresh_from_db()
    assert (review.helpful_count, review.report.count) == (2, 2)


def test_votes_have_a_rate_limit(client, review, monkeypatch):
    monkeypatch.setattr(limits, "FEEDBACK_A_SHOP", limits.FEEDBACK_A_SHOP._replace(times=1))
    client.post(f"{ALPHA}reviews/{review.pk}/helpful/", headers=HTMX)

    assert client.post(f"{ALPHA}reviews/{review.pk}/report/", headers=HTMX).status_code == 429
    assert not TagReport.objects.exists()


@pytest.mark.parametrize(
    ("referer", "back"),
    [(f"http://testserver{ALPHA}?stars=5",) * 2, ("https://example.com/", ALPHA), ("", ALPHA)],
)
def test_a_vote_without_scripts_returns_only_to_this_site(client, review, referer, back):
    response = client.post(f"{ALPHA}reviews/{review.pk}/helpful/", headers={"Referer": referer})
    assert response.url == back
