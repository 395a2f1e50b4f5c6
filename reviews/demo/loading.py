"""Stores the sample shop."""

from dataclasses import asdict

from django.db import transaction
from django.utils import timezone

from reviews.catalog import products, shops, writing
from reviews.catalog.inputs import ReviewInput
from reviews.catalog.models import Shop
from reviews.demo.generate import PHONES, generate

SLUG = "demo"


@transaction.atomic
def create_sample_shop() -> Shop:
    shop = shops.create_shop(SLUG, name="Di Động Mẫu", is_public=True)
    shop.is_sample = True
    shop.save(update_fields=["is_sample"])
    shop.categories.update(name="Điện thoại")
    ids = {p.name: products.find_or_create(shop, name=p.name, sku=p.sku).pk for p in PHONES}
    inputs = []
    for sample in generate(now=timezone.now()):
        values = asdict(sample)
        product_id, external_id = ids[values.pop("product")], values.pop("id")
        inputs.append(
            ReviewInput(product_id=product_id, external_id=external_id, source="sample", **values)
        )
    writing.upsert_reviews(shop, inputs)
    return shop
