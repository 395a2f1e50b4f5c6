import re
import subprocess
import sys
from datetime import datetime, time, timedelta
from html import unescape
from urllib.parse import urlsplit

import pytest
from django.template import Context, Template

from reviews.dashboard.filters import read_filters
from reviews.insights.alerts import watching
from reviews.insights.models import Alert, OptOut
from tests.reviews.insights.incident import add_incident
from tests.support.browser import assert_accessible, log_in
from tests.support.store import add_reviews

ROOT = "/dashboard/main/"
PAGES = ("fix-first/", "words/", "words/?aspect=BATTERY&period=30", "alerts/")
HTMX = {"HX-Request": "true"}


@pytest.fixture
def alert(shop):
    add_incident(shop)
    watching.evaluate(shop)
    return Alert.objects.get()


@pytest.fixture
def owner(client, people):
    client.force_login(people.owner)
    return client


def counted_links(html):
    found = re.findall(r'href="([^"]+)" data-count="(\d+)"', html)
    return [(unescape(url), int(count)) for url, count in found]


def listed(client, rf, shop, url):
    if urlsplit(url).path == ROOT + "reviews/":
        return read_filters(rf.get(url), shop, default_period=False).reviews().count()
    pages = client.get(url).context["page"].paginator.page_range
    return sum(client.get(f"{url}&page={page}").text.count("<article") for page in pages)


@pytest.mark.parametrize(
    ("path", "headers"), [*((path, {}) for path in PAGES), ("fix-first/", HTMX), ("words/", HTMX)]
)
def test_every_number_equals_the_list_that_it_opens(
    owner, rf, shop, alert, path, headers, django_assert_max_num_queries
):
    with django_assert_max_num_queries(15):
        html = owner.get(ROOT + path, headers=headers).text

    assert ("<html" in html) == (not headers)
    assert counted_links(html)
    for url, count in counted_links(html):
        assert listed(owner, rf, shop, url) == count, url


def test_who_may_read_and_who_may_act(client, people, alert):
    expected = {"viewer": (200, 403), "rival": (404, 404), "outsider": (404, 404)}
    for name, (reading, acting) in (expected | {"editor": (200, 302), "owner": (200, 302)}).items():
        assert (Alert.objects.get().acknowledged_at is None) == (name != "owner")
        client.force_login(getattr(people, name))
        for path in (*PAGES, "words/reviews/"):
            assert client.get(ROOT + path).status_code == reading
        for path in ("alerts/check/", f"alerts/{alert.pk}/acknowledge/"):
            assert client.post(ROOT + path).status_code == acting
    assert Alert.objects.get().acknowledged_by == people.editor

    client.force_login(people.rival)
    assert client.post(f"/dashboard/other/alerts/{alert.pk}/acknowledge/").status_code == 404
    assert "Alpha" not in client.get("/dashboard/other/alerts/").text


def test_acknowledging_clears_the_notice_and_outlasts_the_next_look(owner, shop, alert):
    notice = Template("{% load dashboard_findings %}{% open_alerts shop %}")
    assert [count for _url, count in counted_links(notice.render(Context({"shop": shop})))] == [
        30,
        50,
    ]

    owner.post(f"{ROOT}alerts/{alert.pk}/acknowledge/")
    page = owner.post(ROOT + "alerts/check/", follow=True)

    assert notice.render(Context({"shop": shop})).strip() == ""
    assert "Đã ghi nhận" in page.text


def test_the_page_says_whether_mail_goes_out_and_lets_one_opt_out(owner, settings):
    assert "EMAIL_URL" in owner.get(ROOT + "alerts/").text
    settings.EMAIL_ENABLED = True
    assert "EMAIL_URL" not in owner.get(ROOT + "alerts/").text

    for choice, opted_out in (("off", True), ("off", True), ("on", False)):
        page = owner.post(ROOT + "alerts/mail/", {"mail": choice}, follow=True)
        assert OptOut.objects.exists() == opted_out
        assert ("owner@example.com" in page.text) != opted_out


def test_empty_shops_and_stale_links_get_a_plain_page(owner):
    for path in (*PAGES, "words/reviews/?theme=gone&half=x&page=-1", "alerts/?page=99"):
        assert owner.get(ROOT + path).status_code == 200
        assert owner.get(ROOT + path, headers=HTMX).status_code == 200


def test_reviewers_words_stay_text(owner, shop):
    add_reviews(shop, ["[<b>hao pin</b>|BATTERY-]"] * 4, product="<b>Alpha</b>")

    page = owner.get(ROOT + "words/").text
    [(url, _count)] = counted_links(page)

    for html in (page, owner.get(url).text):
        assert "&lt;b&gt;hao pin" in html
        assert "<b>" not in html


def test_the_web_process_starts_without_scipy():
    program = (
        "import sys, django; django.setup(); import reviews.config.urls, reviews.insights.tasks;"
        " sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_from_an_alert_to_its_reviews_on_a_phone(live_server, open_page, people, alert):
    page = open_page(390)
    log_in(page, live_server.url, people.editor)
    page.goto(live_server.url + ROOT + "fix-first/")
    assert_accessible(page)
    page.goto(live_server.url + ROOT + "alerts/")
    page.get_by_role("button", name="Ghi nhận").click()
    page.get_by_text("Đã ghi nhận").wait_for()
    assert_accessible(page)

    page.get_by_role("link", name="Khách nói gì").click()
    page.wait_for_url("**/words/?*")
    assert_accessible(page)
    page.get_by_role("link", name="Pin tụt nhanh").click()

    page.get_by_text("30 đánh giá nói điều này.").wait_for()
    assert_accessible(page)


def test_more_alerts_take_no_more_queries(owner, rf, shop, alert, django_assert_num_queries):
    for days, aspect in enumerate(["CAMERA", "SCREEN", "PRICE", "DESIGN", "STORAGE"]):
        with django_assert_num_queries(9):
            html = owner.get(ROOT + "alerts/").text
        assert html.count("<article") == 1 + days
        for url, count in counted_links(html):
            assert listed(owner, rf, shop, url) == count, url
        alert.pk, alert.aspect, alert.start = None, aspect, alert.start - timedelta(days=1)
        alert.product_id = blamed_product(shop, aspect, alert)
        alert.save()


def test_the_overviews_notice_takes_three_queries(shop, alert, django_assert_num_queries):
    notice = Template("{% load dashboard_findings %}{% open_alerts shop %}")
    with django_assert_num_queries(3):
        html = notice.render(Context({"shop": shop}))
    assert [count for _url, count in counted_links(html)] == [
        alert.complaints.reviews().count(),
        alert.reviews.reviews().count(),
    ]


def blamed_product(shop, aspect, alert):
    noon = datetime.combine(alert.end, time(12), shop.zone)
    rows = [{"text": f"[tệ|{aspect}-]", "posted_at": noon - timedelta(days=d)} for d in (0, 1, 60)]
    return shop.reviews.get(pk=add_reviews(shop, rows, product=aspect)[0]).product_id
