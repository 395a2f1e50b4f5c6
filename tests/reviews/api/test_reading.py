from datetime import UTC, datetime

import pytest

from reviews.catalog import products
from reviews.tagging.models import RetagJob
from reviews.transfer.models import Import
from tests.reviews.api.conftest import refusal
from tests.support.store import add_review, add_reviews


@pytest.fixture
def stocked(shop):
    def on(day, hour=3):
        return datetime(2025, 3, day, hour, tzinfo=UTC)

    rows = [
        {"text": "[pin trâu|BATTERY+] mà [sạc chậm|BATTERY-]", "rating": 4, "posted_at": on(1)},
        {"text": "[pin yếu|BATTERY-]", "rating": 1, "posted_at": on(2, 18), "helpful_count": 9},
        {"text": "[màn đẹp|SCREEN+]", "rating": 5, "posted_at": on(4), "reply": "Cảm ơn"},
        {"text": "[pin tạm|BATTERY=]", "variant": "Đen"},
    ]
    add_reviews(shop, rows)
    add_review(shop, "[pin tệ|BATTERY-]", product="Beta", rating=2, posted_at=on(31, 20))


def walk(caller, path, **query):
    page = caller.read(path, **query).json()
    items = page["items"]
    while page["next"]:
        page = caller.get(page["next"]).json()
        items += page["items"]
    return items


def test_each_count_equals_its_list(stocked, visitor):
    summary = visitor.items("/products/alpha/aspects")
    assert [(item["aspect"], item["reviews"], item["negative"]) for item in summary] == [
        ("BATTERY", 3, 2),
        ("SCREEN", 1, 0),
    ]
    assert summary[0]["names"] == {"vi": "Pin", "en": "Battery"}
    for item in summary:
        for polarity in ("positive", "neutral", "negative"):
            query = {"aspect": item["aspect"], "polarity": polarity, "limit": 1}
            assert len(walk(visitor, "/products/alpha/reviews", **query)) == item[polarity]


def test_reviews_are_filtered_and_ordered(stocked, reader):
    def ratings(path="/reviews", **query):
        return [item["rating"] for item in walk(reader, path, limit=2, **query)]

    assert ratings() == [2, 5, 1, 4, None]
    assert ratings("/products/alpha/reviews", order="helpful") == [1, 5, 4, None]
    assert ratings(rating=[1, 2]) == [2, 1]
    assert ratings(q="man dep") == ratings(answered="true") == [5]
    assert ratings(start="2025-03-03", end="2025-03-03") == [1]
    assert ratings(variant="Đen") == [None]


def test_products_are_paged_and_found_by_id(stocked, shop, visitor):
    products.find_or_create(shop, name="Gamma", external_id="77")
    listed = walk(visitor, "/products", limit=2)
    assert [(item["slug"], item["reviews"], item["rating"]) for item in listed] == [
        ("alpha", 4, 3.33),
        ("beta", 1, 2),
        ("gamma", 0, None),
    ]
    assert listed[1]["stars"] == {"1": 0, "2": 1, "3": 0, "4": 0, "5": 0}
    assert visitor.items("/products", external_id="77") == listed[2:]
    assert visitor.items("/products", sku="none") == []


def test_trends_follow_the_shops_calendar(stocked, reader):
    def trend(path="/trends", **query):
        return [(i["start"], i["reviews"], i["negative"]) for i in reader.items(path, **query)]

    assert trend() == [("2025-03-01", 3, 2), ("2025-04-01", 1, 1)]
    assert trend("/products/alpha/trends", by="week") == [
        ("2025-02-24", 1, 1),
        ("2025-03-03", 2, 1),
    ]
    assert trend(by="day", aspect="SCREEN") == [("2025-03-04", 1, 0)]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("aspect", "PIN"),
        ("polarity", "bad"),
        ("rating", "6"),
        ("limit", "201"),
        ("after", "x"),
        ("start", "03/04/2025"),
        ("category", "absent"),
    ],
)
def test_a_bad_filter_is_named(reader, name, value):
    assert refusal(reader.read("/reviews", **{name: value})) == (422, name)


@pytest.mark.parametrize(
    "path",
    ["/products", "/reviews", "/products/alpha/reviews", "/products/alpha/aspects", "/trends"],
)
def test_reads_take_few_queries(stocked, reader, path, django_assert_max_num_queries):
    with django_assert_max_num_queries(4):
        assert reader.items(path)


def test_jobs_are_the_shops_own(shop, other_shop, reader):
    add_review(shop, "Tốt", tagged=False)
    add_review(other_shop, "Tốt", tagged=False)
    running = Import.objects.create(shop=shop, state="running", rows=9, rows_done=4, created=4)
    retag = RetagJob.objects.create(shop=shop, state="finished", total=3, done=3)
    theirs = Import.objects.create(shop=other_shop, state="done")
    site_wide = RetagJob.objects.create()

    jobs = reader.read("/jobs").json()
    assert jobs["untagged"] == 1
    assert jobs["imports"] == [reader.read(f"/jobs/imports/{running.pk}").json()]
    assert jobs["retags"] == [reader.read(f"/jobs/retags/{retag.pk}").json()]
    progress = [(j["is_active"], j["done"], j["total"]) for j in jobs["imports"] + jobs["retags"]]
    assert progress == [(True, 4, 9), (False, 3, 3)]
    assert refusal(reader.read(f"/jobs/imports/{theirs.pk}")) == (404, "job")
    assert refusal(reader.read(f"/jobs/retags/{site_wide.pk}")) == (404, "job")
