"""One shop with phones, clothes, lipstick, other goods and a category that has no model."""

import io
import json
from datetime import timedelta
from html import unescape

import pytest
from django.core.management import call_command
from django.utils import timezone
from openpyxl import load_workbook

from reviews.catalog import counting, products, shops
from reviews.catalog.selection import Selection
from reviews.insights.alerts.watching import evaluate
from reviews.tagging import batches
from tests.support.store import add_review, add_reviews

DASHBOARD = "/dashboard/main/"
# By category, which is also the product's name: an aspect's code and name, praise and blame.
GOODS = {
    "phones": ("BATTERY", "Pin", "pin rất trâu", "pin tụt nhanh"),
    "fashion": ("FABRIC", "Chất vải", "vải rất mát", "vải quá mỏng"),
    "beauty": ("SMELL", "Mùi hương", "mùi rất thơm", "mùi hơi hắc"),
    "general": ("PACKAGING", "Đóng gói", "đóng gói cẩn thận", "đóng gói sơ sài"),
}
NAMES = [name for _, name, _, _ in GOODS.values()]
ONLY_THEIRS = {"phones": "Camera", "fashion": "Chất vải", "beauty": "Mùi hương"}


@pytest.fixture
def goods(shop, people, client):
    """Each product has 40 reviews, which all praise its price; 8 blame its own aspect."""
    client.force_login(people.owner)
    made = {}
    for slug in (*GOODS, "books"):
        category = shop.categories.filter(slug=slug).first() or shops.create_category(shop, slug)
        made[slug] = products.find_or_create(shop, name=slug, category=category)
    for slug, (code, _, praise, blame) in GOODS.items():
        rows = [
            {
                "text": f"[giá rẻ|PRICE+], [{praise}|{code}+]"
                if day % 5
                else f"[giá rẻ|PRICE+], [{blame}|{code}-]",
                "rating": 5 if day % 5 else 2,
                "posted_at": timezone.now() - timedelta(days=day),
            }
            for day in range(1, 41)
        ]
        add_reviews(shop, rows, product=made[slug])
    add_review(shop, "Sách hay", product=made["books"], rating=4, posted_at=timezone.now())
    return made


def page(client, path, **query):
    response = client.get(path, query)
    assert response.status_code == 200, (path, query)
    return unescape(response.content.decode())


def cells(response):
    book = load_workbook(io.BytesIO(response.getvalue()))
    return {value for sheet in book for row in sheet.values for value in row}


def test_every_page_opens_for_the_shop_and_for_each_category(client, goods):
    for path in ("", "products/", "compare/", "fix-first/", "words/", "reviews/", "export/"):
        for product in (None, *goods.values()):
            page(client, DASHBOARD + path, category=product.category_id if product else "")
    for path in ("alerts/", "tags/", "tags/jobs/", "settings/products/", "settings/categories/"):
        page(client, DASHBOARD + path)
    assert all(slug in page(client, "/shops/main/") for slug in goods)


def test_a_product_shows_the_aspects_of_its_own_category(client, goods):
    for slug, product in goods.items():
        shown = [
            page(client, f"/shops/main/products/{slug}/"),
            page(client, f"/shops/main/widget/vi/products/{slug}/"),
            page(client, f"{DASHBOARD}products/{slug}/"),
            page(client, f"{DASHBOARD}tags/{product.reviews.first().pk}/"),
        ]
        for html in shown:
            assert slug == "books" or GOODS[slug][1] in html
            assert not [
                name for other, name in ONLY_THEIRS.items() if other != slug and name in html
            ]
        items = client.get(f"/api/v1/shops/main/products/{slug}/aspects").json()["items"]
        counts = {item["aspect"]: (item["positive"], item["negative"]) for item in items}
        expected = {"PRICE": (40, 0), GOODS[slug][0]: (32, 8)} if slug in GOODS else {}
        assert {code: pair for code, pair in counts.items() if any(pair)} == expected


def test_charts_and_reports_hold_every_category_or_the_one_chosen(client, goods):
    assert all(name in page(client, DASHBOARD, period="all") for name in NAMES)
    assert set(NAMES) <= cells(client.get(DASHBOARD, {"format": "xlsx", "period": "all"}))
    query = {"format": "xlsx", "category": goods["beauty"].category_id}
    assert cells(client.get(DASHBOARD, query)) & set(NAMES) <= {"Mùi hương", "Đóng gói"}
    dashboard = page(
        client, f"{DASHBOARD}compare/", product=goods["fashion"].pk, against=goods["beauty"].pk
    )
    storefront = page(client, "/shops/main/compare/", product=["fashion", "beauty", "books"])
    for html in (dashboard, storefront):
        assert "Chất vải" in html and "Mùi hương" in html


def test_a_shared_aspect_is_counted_across_categories_and_exported(client, shop, goods):
    assert counting.size(Selection(shop, aspects=("PRICE",))) == 160
    response = client.get(f"{DASHBOARD}export/", {"format": "jsonl", "polarity": "negative"})
    rows = [json.loads(line) for line in response.getvalue().splitlines()]
    assert len(rows) == 32
    assert {(row["product"], row["labels"][1][2]) for row in rows} == {
        (slug, f"{code}#NEGATIVE") for slug, (code, *_) in GOODS.items()
    }
    query = {"format": "xlsx", "category": goods["fashion"].category_id}
    assert cells(client.get(f"{DASHBOARD}export/", query)) & set(goods) == {"fashion"}


def test_an_alert_names_the_aspect_of_its_category(client, shop, goods, capsys):
    rows = [
        {"text": text, "rating": 3, "posted_at": timezone.now() - timedelta(days=first + i % 10)}
        for text, first, count in (("[vải mát|FABRIC+]", 60, 200), ("[vải xù|FABRIC-]", 0, 60))
        for i in range(count)
    ]
    add_reviews(shop, rows, product=goods["fashion"])
    evaluate(shop)
    assert "chất vải" in page(client, f"{DASHBOARD}alerts/").lower()
    call_command("alerts", "--shop", "main", "--json")
    alerts = json.loads(capsys.readouterr().out)
    assert [(alert["product"], alert["aspect"]) for alert in alerts] == [("fashion", "FABRIC")]


def test_moving_a_product_tags_it_with_the_model_of_its_new_category(client, shop, people):
    client.force_login(people.editor)
    review = add_review(shop, "Vải rất mát, giao hàng chậm", tagged=False, product="Áo")
    for slug, expected in {
        "fashion": {"FABRIC#POSITIVE", "DELIVERY#NEGATIVE"},
        "general": {"DELIVERY#NEGATIVE"},
        "books": set(),
    }.items():
        batches.finish(shop)
        shops.create_category(shop, slug)
        client.post(f"{DASHBOARD}settings/products/categorise/", {"to": slug, "product": "ao"})
        batches.finish(shop)
        review = shop.reviews.get(pk=review.pk)
        assert {span.label for span in review.spans} == expected
        counted = counting.count_by(Selection(shop), "aspect")
        assert {code for code, found in counted.items() if found.reviews} == {
            label.split("#")[0] for label in expected
        }
