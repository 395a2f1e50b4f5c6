import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reviews.api import gate
from reviews.api.v1 import api
from reviews.catalog import keys
from tests.reviews.api.conftest import Caller, refusal
from tests.support.store import add_review

OPEN = {
    "/products",
    "/products/{product}",
    "/products/{product}/aspects",
    "/products/{product}/reviews",
}
OPERATIONS = [
    (method, path.removeprefix("/api/v1/shops/{shop}"))
    for path, methods in api.get_openapi_schema()["paths"].items()
    for method in methods
]


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_each_operation_admits_only_its_callers(method, path, shop, other_shop, reader, people):
    review = add_review(shop, "Tốt")
    url = path.format(product="alpha", review=review.pk, job=1)
    is_open, writes = method == "get" and path in OPEN, method != "get" and path != "/tag"

    def status(caller):
        return caller.generic(method, caller.root + url, "{}", "application/json").status_code

    logged_in = Caller()
    logged_in.force_login(people.owner)
    assert status(Caller()) == status(logged_in) == (200 if is_open else 401)
    assert status(Caller("khenche_wrong")) == 401
    assert status(Caller(keys.issue(other_shop, "rival", can_write=True))) == 403
    assert (status(reader) == 403) == writes
    shop.is_public = False
    shop.save()
    assert status(Caller()) == status(Caller(shop="absent")) == (404 if is_open else 401)
    assert status(Caller(keys.issue(shop, "own", can_write=True))) not in (401, 403, 500)


def test_a_key_reaches_no_other_shops_rows(writer, other_shop):
    review = add_review(other_shop, "Của họ", product="Beta")
    for method in ("patch", "delete"):
        assert refusal(writer.send(method, f"/reviews/{review.pk}", {})) == (404, "review")
        assert refusal(writer.send(method, "/products/beta", {})) == (404, "product")
    assert refusal(writer.read(f"/reviews/{review.pk}")) == (404, "review")
    assert writer.items("/reviews", status="any") == writer.items("/products") == []


def test_visitors_see_contact_details_masked(shop, visitor, reader):
    text = "Gọi 0912345678 😀 [pin trâu|BATTERY+]"
    private = {"source": "crm", "external_id": "order-77", "variant": "Đen 0987654321"}
    add_review(shop, text, author="Nguyễn Văn An", reply="Gửi an@example.com", **private)

    response = visitor.read("/products/alpha/reviews")
    [item] = response.json()["items"]
    [[start, end, label]] = item["labels"]
    assert (item["text"][start:end], label) == ("pin trâu", "BATTERY#POSITIVE")
    assert item["author"] == "N. V. An"
    assert not re.search("0912|0987|example|Nguyễn|crm|order-77|posted_at", response.text)
    assert response["Access-Control-Allow-Origin"] == "*"
    assert "sku" not in visitor.read("/products/alpha").json()

    response = reader.read("/products/alpha/reviews")
    assert "0912345678" in response.text and "order-77" in response.text
    assert "Access-Control-Allow-Origin" not in response


def test_filters_tell_visitors_nothing_hidden(shop, visitor, reader):
    add_review(shop, "Gọi 0912345678 nhé", variant="0987654321")
    for status in ("hidden", "pending"):
        add_review(shop, "[bí mật|BATTERY-]", status=status, rating=1)
    reviews, aspects = "/products/alpha/reviews", "/products/alpha/aspects"

    assert len(visitor.items(reviews, q="gọi")) == 1
    for query in ({"q": "0912345678"}, {"q": "mật"}, {"aspect": "BATTERY"}, {"rating": 1}):
        assert visitor.items(reviews, **query) == []
    assert visitor.items(aspects) == []
    assert visitor.items("/products")[0]["reviews"] == 1
    closed = {"variant": "0987654321", "source": "test", "start": "2024-01-01"}
    for name, value in closed.items():
        assert refusal(visitor.read(aspects, **{name: value})) == (401, name)
    for name, value in (closed | {"status": "any", "answered": "false"}).items():
        assert refusal(visitor.read(reviews, **{name: value})) == (401, name)
    assert len(reader.items(reviews, status="any")) == 3


def test_what_goes_wrong_outside_a_view_is_json_too(writer, settings):
    assert refusal(writer.read("/products/")) == (404, "path")
    assert refusal(writer.post("/api/v2/anything")) == (404, "path")
    response = writer.send("put", "/products", {})
    assert refusal(response) == (405, "method") and "POST" in response["Allow"]
    for body in ('{"name": ', b'{"name": "\xe0"}', "[" * 100_000):
        assert refusal(writer.send("post", "/products", body)) == (400, "body")
    assert refusal(writer.send("post", "/products", "")) == (422, "body")
    assert refusal(writer.send("post", "/products", [])) == (422, "body")
    huge = " " * (settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
    assert refusal(writer.send("post", "/products", huge)) == (413, "body")
    chunked = writer.generic("POST", f"{writer.root}/tag", headers={"Transfer-Encoding": "chunked"})
    assert refusal(chunked) == (411, "Content-Length")
    assert refusal(writer.read("/products", x=["1"] * 2000)) == (400, "query")


def test_each_caller_has_its_own_rate(visitor, reader, settings, monkeypatch):
    settings.KHENCHE_API_RATE = 2
    monkeypatch.setattr(gate, "time", lambda: 6_000_015)
    with CaptureQueriesContext(connection) as queries:
        assert [visitor.read("/products").status_code for _ in range(2)] == [200, 200]
        refused = visitor.read("/products")
        assert reader.read("/products").status_code == 200
    assert refusal(refused) == (429, "rate") and refused["Retry-After"] == "45"
    assert all(query["sql"].startswith("SELECT") for query in queries)
    assert Caller("a guess").read("/products").status_code == 429
    assert visitor.get(f"{visitor.root}/products", REMOTE_ADDR="192.0.2.9").status_code == 200
    monkeypatch.setattr(gate, "time", lambda: 6_000_060)
    assert visitor.read("/products").status_code == 200
