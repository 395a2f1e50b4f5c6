"""Stores the sample shop."""

from dataclasses import asdict
from itertools import chain

from django.db import transaction
from django.utils import timezone

from reviews.catalog import products, shops, writing
from reviews.catalog.inputs import ReviewInput
from reviews.catalog.models import Shop
from reviews.demo import goods
from reviews.demo.generate import PHONES, generate

SLUG = "demo"


@transaction.atomic
def create_sample_shop() -> Shop:
    shop = shops.create_shop(SLUG, name="Cửa Hàng Mẫu", is_public=True)
    shop.is_sample = True
    shop.save(update_fields=["is_sample"])
    shop.categories.update(name="Điện thoại")
    ids = {p.name: products.find_or_create(shop, name=p.name, sku=p.sku).pk for p in PHONES}
    for slug, described in goods.categories().items():
        category = shops.create_category(shop, slug, name=described["name"])
        for product in described["products"]:
            name, sku = product["name"], product["sku"]
            ids[name] = products.find_or_create(shop, name=name, sku=sku, category=category).pk
    inputs, now = [], timezone.now()
    for sample in chain(generate(now=now), goods.generate_goods(now=now)):
        values = asdict(sample)
        product_id, external_id = ids[values.pop("product")], values.pop("id")
        inputs.append(
            ReviewInput(product_id=product_id, external_id=external_id, source="sample", **values)
        )
    writing.upsert_reviews(shop, inputs)
    return shop
