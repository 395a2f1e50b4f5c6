import json
import re
from datetime import date
from html import unescape

import plotly.graph_objects as go
import pytest
from django.test import RequestFactory

from reviews.catalog import products, shops
from reviews.dashboard.filters import read_filters
from tests.reviews.dashboard.analytics.conftest import NEWEST
from tests.support.store import add_reviews

PAGES = ["", "products/", "products/alpha/", "compare/"]


def view_of(client, address=""):
    return client.get(f"/dashboard/main/{address}").context["view"]


def listed(shop, url):
    """Counted from the reviews themselves, and not from the running counts."""
    selection = read_filters(RequestFactory().get(url), shop, default_period=False)
    return selection.reviews().count()


def figures(response):
    blocks = re.findall(r'<script type="application/json">(.*?)</script>', response.text)
    return [json.loads(block) for block in blocks]


def test_each_page_is_for_the_shops_members_only(client, people, shop):
    add_reviews(shop, ["[trâu|BATTERY+]"])
    urls = [f"/dashboard/main/{page}{query}" for page in PAGES for query in ("", "?format=xlsx")]
    assert {client.get(url).status_code for url in urls} == {302}
    for name, status in {"owner": 200, "viewer": 200, "rival": 404, "outsider": 404}.items():
        client.force_login(getattr(people, name))
        assert {client.get(url).status_code for url in urls} == {status}


def test_another_shops_product_shows_nothing(viewer, stocked, other_shop):
    theirs = other_shop.products.get()
    assert viewer.get(f"/dashboard/main/products/{theirs.slug}/").status_code == 404
    for page in ("", "products/", "compare/", "reviews/"):
        text = viewer.get(f"/dashboard/main/{page}?product={theirs.pk}&against={theirs.pk}").text
        assert "Gamma" not in text
        assert "DESIGN&" not in text


def test_an_old_shop_opens_on_its_last_month_and_says_what_changed(viewer, stocked):
    view = view_of(viewer)
    assert (view.now.selection.start, view.now.selection.end) == (date(2024, 3, 2), NEWEST.date())
    reviews, stars, _net = view.measures
    assert (reviews.now.value, reviews.before.value, reviews.change.text) == (92, 120, "−28")
    assert stars.change.note == "a clear fall"
    first = view.stories[0]
    assert (first.subject.text, first.verdict.text) == ("Battery · Alpha", "More blame")
    assert (first.now.note, first.before.note) == ("46/46", "0/60")
    assert first.quotes[0].startswith("pin tụt nhanh quá")
    assert "0912345678" not in first.quotes[0]


@pytest.fixture(autouse=True)
def _a_month_is_enough(monkeypatch):
    monkeypatch.setattr("reviews.insights.periods.ENOUGH_REVIEWS", 40)


@pytest.mark.parametrize(
    "address",
    [
        "?aspect=CAMERA",
        "?period=all&stars=4,5&step=month",
        "products/alpha/?start=2024-02-10&end=2024-03-29&variant=Trắng+%26+vàng",
        "products/?period=30",
        "compare/?against=shop&against=previous&product={alpha}",
    ],
)
def test_every_number_equals_the_reviews_that_it_opens(viewer, stocked, address):
    alpha = stocked.products.get(slug="alpha").pk
    page = viewer.get(f"/dashboard/main/{address.format(alpha=alpha)}").text
    links = re.findall(
        r'href="(/dashboard/main/reviews/[^"]+)"[^>]*>([^<]+)</a>(?: <small[^>]*>([^<]*))?', page
    )
    checked = {}
    for url, text, note in links:
        if stated := re.search(r"n=(\d+)", note) or re.search(r"(?:^|\()(\d+)(?:$|\)|/)", text):
            checked[unescape(url), int(stated[1])] = listed(stocked, unescape(url))
    assert len(checked) >= 8
    assert [stated for _url, stated in checked] == list(checked.values())


def test_every_bar_is_as_long_as_its_list(viewer, stocked):
    drawn = figures(viewer.get("/dashboard/main/"))
    bars = [trace for figure in drawn for trace in figure["data"] if trace["type"] == "bar"]
    assert len(bars) == 5
    for trace in bars:
        lengths = trace["x" if trace.get("orientation") == "h" else "y"]
        sizes = [listed(stocked, url) if url else 0 for url in trace["customdata"]]
        assert [abs(length or 0) for length in lengths] == sizes


def test_days_without_reviews_are_gaps_and_days_without_blame_are_zeros(viewer, stocked):
    view = view_of(viewer, "?start=2024-03-16&end=2024-03-26&step=day&aspect=BATTERY&stars=4,5")
    blame = view.charts["trend"].figure["data"][2]
    assert blame["y"][2:9] == [None] * 7
    assert {y for y in blame["y"] if y is not None} == {0}
    assert view.charts["volume"].figure["data"][0]["y"][2:9] == [None] * 7


def test_three_reviews_make_no_claim(viewer, shop):
    for product, mark in (("Alpha", "-"), ("Beta", "+")):
        rows = [{"text": f"[pin|BATTERY{mark}]", "rating": 1, "posted_at": NEWEST}] * 3
        earlier = {"text": "[pin|BATTERY+]", "rating": 5, "posted_at": NEWEST.replace(day=20)}
        add_reviews(shop, [*rows, *[earlier] * 20], product=product)
    view = view_of(viewer, "?period=7")
    assert view.stories == []
    assert view.measures[1].change.note == "too few reviews to compare"
    thin, firm = view.charts["heat"].figure["data"]
    assert (thin["z"], thin["text"], firm["z"]) == ([[0], [0]], [["(3)"]] * 2, [[None]] * 2)


@pytest.mark.parametrize("address", ["", "compare/?against=previous"])
def test_plotly_accepts_every_figure(viewer, stocked, address):
    drawn = figures(viewer.get(f"/dashboard/main/{address}"))
    assert drawn
    for figure in drawn:
        checked = go.Figure(figure["data"], figure["layout"] | {"template": "none"})
        if phone := figure.get("phone"):
            checked.update_layout(phone["layout"]).update_traces(phone["trace"])


def test_a_shop_without_reviews_is_guided_to_import(viewer, people):
    for page in ("", "products/", "reviews/"):
        assert "Ask the shop’s owner" in viewer.get(f"/dashboard/main/{page}").text
    viewer.force_login(people.editor)
    assert "Import reviews" in viewer.get("/dashboard/main/").text


@pytest.mark.parametrize("query", ["", "?period=all"])
def test_the_page_says_how_many_reviews_have_no_date(viewer, stocked, query):
    page = viewer.get(f"/dashboard/main/{query}").text
    [url] = re.findall(r'<a href="([^"]+)">Reviews without a date: 2\.</a>', page)
    assert listed(stocked, unescape(url)) == 2


def test_a_shop_without_dates_has_no_charts_over_time(viewer, shop):
    add_reviews(shop, [{"text": "[trâu|BATTERY+]", "rating": 5}])
    response = viewer.get("/dashboard/main/")
    assert list(response.context["view"].charts) == ["aspects", "stars"]
    assert "have no dates" in response.text
    assert "count only under “All time”" in viewer.get("/dashboard/main/?period=30").text


def test_a_category_without_a_model_gets_stars_and_no_sentiment(viewer, stocked):
    books = shops.create_category(stocked, "books")
    novel = products.find_or_create(stocked, name="Novel", category=books)
    add_reviews(stocked, [{"text": "hay", "rating": 5, "posted_at": NEWEST}], product=novel)
    response = viewer.get(f"/dashboard/main/?category={books.pk}")
    assert list(response.context["view"].charts) == ["volume", "stars"]
    assert "has no model" in response.text
    assert "Net sentiment" not in response.text


@pytest.mark.parametrize(
    ("page", "most"), [("", 26), ("products/alpha/", 21), ("products/", 11), ("compare/", 13)]
)
def test_queries_do_not_grow_with_the_products(
    viewer, stocked, django_assert_max_num_queries, page, most
):
    for index in range(15):
        add_reviews(stocked, [{"text": "[ok|PRICE+]", "posted_at": NEWEST}], product=f"P{index}")
    with django_assert_max_num_queries(most):
        viewer.get(f"/dashboard/main/{page}")
