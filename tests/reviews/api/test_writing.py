import unicodedata

import pytest
from django.utils import timezone

from reviews.catalog import products, shops
from reviews.catalog.models import Review
from reviews.tagging import batches
from tests.reviews.api.conftest import refusal
from tests.support.store import add_review

REVIEWS = "/products/alpha/reviews"


@pytest.fixture(autouse=True)
def alpha(shop):
    return products.find_or_create(shop, name="Alpha")


def test_a_review_is_created_tagged_edited_and_deleted(shop, writer):
    text = unicodedata.normalize("NFD", "Pin rất trâu\r\n")
    response = writer.send("post", REVIEWS, {"text": text, "rating": 5})
    created = response.json()
    assert response.status_code == 201
    assert (created["text"], created["is_tagged"]) == ("Pin rất trâu", False)
    assert created["day"] == str(timezone.localdate())
    batches.finish(shop)
    path = f"/reviews/{created['id']}"
    assert writer.read(path).json()["labels"][0][2] == "BATTERY#POSITIVE"

    edited = writer.send("patch", path, {"text": "Loa rè", "posted_at": "2025-03-01T23:30"}).json()
    assert (edited["labels"], edited["is_tagged"], edited["rating"]) == ([], False, 5)
    assert (edited["posted_at"], edited["day"]) == ("2025-03-01T16:30:00Z", "2025-03-01")
    assert refusal(writer.send("patch", path, {"text": "", "rating": None})) == (422, "text")

    assert writer.send("delete", path).status_code == 204
    assert writer.read("/products/alpha").json()["reviews"] == 0


def test_sending_a_review_again_neither_publishes_nor_redates_it(writer):
    first = writer.send("post", REVIEWS, {"external_id": 7, "text": "Tạm", "status": "hidden"})
    again = writer.send("post", REVIEWS, {"external_id": "7", "text": "Ổn"})
    assert again.status_code == 200
    assert again.json() == first.json() | {"text": "Ổn"}


def test_moderation_outlasts_an_upsert(writer):
    body = {"external_id": "7", "text": "Tạm", "status": "published", "reply": "Cũ"}
    pk = writer.send("post", REVIEWS, body).json()["id"]
    writer.send("patch", f"/reviews/{pk}", {"status": "hidden", "reply": "Mới"})
    again = writer.send("post", REVIEWS, body).json()
    assert (again["status"], again["reply"]) == ("hidden", "Mới")


def test_a_bulk_upsert_can_be_repeated(writer):
    items = [{"product": "alpha", "external_id": str(n), "rating": 4} for n in range(3)]
    first = writer.send("post", "/reviews/bulk", {"items": items}).json()
    items[1]["rating"] = 2
    second = writer.send("post", "/reviews/bulk", {"items": items}).json()
    assert first["created"] == 3
    assert second == {"created": 0, "updated": 1, "unchanged": 2, "ids": first["ids"]}
    assert Review.objects.get(rating=2).pk == first["ids"][1]
    assert not Review.objects.exclude(posted_at=None)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"rating": 6}, "rating"),
        ({"rating": True}, "rating"),
        ({"text": " "}, "text"),
        ({"text": "a" * 50_001}, "text"),
        ({"product": "absent"}, "product"),
        ({"posted_at": "0001-01-01T00:00"}, "posted_at"),
        ({"ratting": 5}, "ratting"),
    ],
)
def test_one_bad_item_is_named_and_nothing_is_stored(writer, change, field):
    good = {"product": "alpha", "text": "Tốt"}
    response = writer.send("post", "/reviews/bulk", {"items": [good, good | change]})
    assert refusal(response) == (422, f"items.1.{field}")
    assert response.json()["errors"][0]["message"].isascii()  # English, not the site's language
    assert not Review.objects.exists()


def test_a_bulk_upsert_has_a_size_limit(writer):
    items = [{"product": "alpha", "rating": 5}] * 1001
    assert refusal(writer.send("post", "/reviews/bulk", {"items": items})) == (422, "items")


def test_products_are_managed(shop, writer):
    shops.create_category(shop, "cases")
    body = {"name": "Ốp lưng", "sku": "OP-1"}
    assert [writer.send("post", "/products", body).status_code for _ in range(2)] == [201, 200]
    edited = writer.send("patch", "/products/op-lung", {"name": "Ốp", "category": "cases"}).json()
    assert (edited["name"], edited["sku"], edited["category"]) == ("Ốp", "OP-1", "cases")
    assert refusal(writer.send("patch", "/products/op-lung", {"name": "alpha"})) == (422, "name")
    assert [item["model"] for item in writer.items("/categories")] == [None, "phones"]

    add_review(shop, "Tốt", status="hidden")
    assert refusal(writer.send("delete", "/products/alpha")) == (409, "with_reviews")
    assert writer.send("delete", "/products/alpha?with_reviews=true").status_code == 204
    assert not Review.objects.exists()
