"""A store that an earlier release made opens whole."""

import json

import pytest

# What the first schema stored for reviews of every kind, but for the counts, which are made anew.
_FILL = """
from datetime import UTC, datetime
from django.db import connection
from django.db.migrations.loader import MigrationLoader
apps = MigrationLoader(connection).project_state(("catalog", "0002_search_index")).apps
def make(model, **values):
    return apps.get_model("catalog", model).objects.create(**values)
shop = make("Shop", slug="old", name="Old")
category = make("Category", shop=shop, slug="phones", name="Phones", is_default=True)
product = make("Product", shop=shop, category=category, slug="alpha", name="Alpha")
noon = datetime(2026, 1, 31, 5, tzinfo=UTC)
dated = {"posted_at": noon, "day": noon.date(), "recency": int(noon.timestamp())}
mixed = [("BATTERY", "POSITIVE"), ("BATTERY", "NEGATIVE"), ("SER&ACC", "NEUTRAL")]
for fields, labels in [
    (dated | {"rating": 5, "source": "tiki", "variant": "Đen", "reply": "Cảm ơn"}, mixed),
    (dated | {"rating": 5, "source": "tiki"}, mixed[:1]),
    (dated | {"rating": 5, "source": "shopee"}, []),
    (dated | {"source": "shopee", "status": "hidden"}, mixed),
    ({"source": "shopee", "recency": 0}, mixed[1:]),
]:
    review = make("Review", shop=shop, product=product, text="pin ổn", **fields)
    spans = [[i, i + 1, *label, 0.9] for i, label in enumerate(labels)]
    make("Tagging", review=review, spans=spans, text_version=1)
    for aspect in {"*", *dict(labels)} if labels else ():
        said = {polarity.lower() for code, polarity in labels if aspect in ("*", code)}
        flags = {name: name in said for name in ("positive", "neutral", "negative")}
        where = {"shop": shop, "product": product, "recency": review.recency}
        make("Mention", review=review, aspect=aspect, **flags, **where)
for facet, value, size in [("source", "tiki", 2), ("source", "shopee", 2), ("variant", "Đen", 1)]:
    make("FacetCount", product=product, facet=facet, value=value, reviews=size)
"""
_COUNT = """
import json
from reviews.catalog import counting
from reviews.catalog.models import Shop
from reviews.catalog.selection import Selection
shop = Shop.objects.get()
views = [Selection(shop), Selection(shop, source="tiki"), Selection(shop, variant="Đen")]
print(json.dumps([counting.count_by(view, "aspect")["BATTERY"] for view in views]))
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_gists_and_finer_counts_are_filled_in(installation, request, database):
    url = request.getfixturevalue("postgres").new_database() if database == "postgresql" else ""
    khenche = installation(DATABASE_URL=url)
    khenche.run("migrate", "catalog", "0002")
    khenche.run("shell", "-c", _FILL)

    assert khenche.run("verify").stdout == "old: ok\n"
    counts = json.loads(khenche.run("shell", "-v0", "-c", _COUNT).stdout)
    assert counts == [[3, 2, 0, 2], [2, 2, 0, 1], [1, 1, 0, 1]]
