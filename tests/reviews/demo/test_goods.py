import re
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from nlp.bundle import read_manifest
from reviews.catalog import counting
from reviews.catalog.selection import Selection
from reviews.demo import goods
from reviews.demo.loading import create_sample_shop
from reviews.insights.alerts.watching import evaluate
from reviews.insights.models import Alert
from reviews.tagging import batches
from reviews.tagging.fitness import better_model

NOW = datetime(2026, 3, 14, 5, 30, tzinfo=UTC)


def test_reviews_are_clean_and_the_same_on_any_day():
    reviews = list(goods.generate_goods(now=NOW))
    assert set(Counter(review.product for review in reviews).values()) == {80}
    assert len({review.id for review in reviews}) == 720
    for review in reviews:
        assert review.text and not re.search(r"[{}<|]|  |\bmáy\b", review.text + review.reply)
        assert NOW - timedelta(days=365) < review.posted_at < NOW
    later = goods.generate_goods(now=NOW + timedelta(days=40))
    assert [replace(r, posted_at=r.posted_at - timedelta(days=40)) for r in later] == reviews


def test_each_category_speaks_of_the_aspects_of_its_model():
    reviews = list(goods.generate_goods(now=NOW))
    for model, category in goods.categories().items():
        assert set(category["aspects"]) == {aspect.code for aspect in read_manifest(model).aspects}
        names = {product["name"] for product in category["products"]}
        assert better_model((r.text for r in reviews if r.product in names), model) is None


def test_the_tagged_shop_shows_each_products_character_and_only_the_phones_alert(db):
    shop = create_sample_shop()
    batches.finish(shop)
    evaluate(shop)
    assert [(a.product.sku, a.aspect) for a in Alert.objects.all()] == [("HA-12", "BATTERY")]
    for category in goods.categories().values():
        for product in category["products"]:
            pk = shop.products.get(sku=product["sku"]).pk
            counts = counting.count_by(Selection(shop, products=(pk,)), "aspect")
            strong, weak = counts[product["strength"]], counts[product["weakness"]]
            assert strong.negative / strong.reviews < weak.negative / weak.reviews
