"""Builds a shop of 500 products over three years, the biggest with a tenth of the reviews."""

import csv
import json
import os
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

from reviews.demo.generate import generate
from tests.support.installation import Installation

PRODUCTS = 500
# In a thousand reviews.
SOURCES = {"shopee": 600, "tiki": 300, "website": 99, "sendo": 1}
STATUSES = {"published": 988, "hidden": 10, "pending": 2}
UNDATED = 5

# Those of Khenche's own export, the one format in which each row names its source.
_COLUMNS = (
    *("external_id", "product", "product_sku", "text", "rating", "posted_at", "author"),
    *("variant", "reply", "helpful_count", "source", "status", "source_key"),
)
_SETTLE_IN = """
import json
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from reviews.catalog import keys
from reviews.catalog.models import Member, Shop
from reviews.tagging import jobs, models
shop, user = Shop.objects.get(), User.objects.create_superuser("owner")
Member.objects.create(shop=shop, user=user, role="owner")
client = Client()
client.force_login(user, "django.contrib.auth.backends.ModelBackend")
product = shop.products.get(slug="phone-0")
jobs.cancel(job := jobs.start(models.RetagJob(shop=shop), by="benchmark"))
if connection.vendor == "postgresql":  # as autovacuum would, in the minutes after an import
    connection.cursor().execute("VACUUM ANALYZE")
print(json.dumps({
    "session": client.cookies["sessionid"].value,
    "key": keys.issue(shop, "benchmark", can_write=True),
    "product": product.pk,
    "category": product.category_id,
    "review": product.reviews.filter(status="published").values_list("pk", flat=True)[0],
    "import": shop.imports.get().pk,
    "retag": job.pk,
}))
"""


class LargeShop:
    def __init__(self, installation: Installation, size: int) -> None:
        self.installation, self.size = installation, size
        self._facts = installation.home / "facts.json"

    @property
    def facts(self) -> dict[str, Any]:
        """A login, a key, and the ids that addresses need."""
        return json.loads(self._facts.read_text())

    def build(self) -> None:
        if self._facts.exists():
            return
        file = self.installation.home / "reviews.csv"
        with ProcessPoolExecutor(1) as apart:  # a command's peak memory starts at its parent's
            apart.submit(write_reviews, file, self.size).result()
        self.installation.run("create_shop", "big", "--public")
        self.time_command("import_reviews", file, "--shop", "big")
        file.unlink()
        self.installation.run("alerts", "--shop", "big")
        self._facts.write_text(self.installation.run("shell", "-v0", "-c", _SETTLE_IN).stdout)

    def time_command(self, *arguments: object, check: bool = True) -> None:
        began = time.perf_counter()
        process = self.installation.start(*arguments)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        assert status == 0 or not check, process.log.read_text()
        process.log.unlink()
        line = " ".join(word.name if isinstance(word, Path) else str(word) for word in arguments)
        print(f"{seconds:8.1f} s{usage.ru_maxrss / 1024:6.0f} MB  {line}", flush=True)


def write_reviews(path: Path, size: int) -> None:
    rng = Random(0)
    others = [1 / (rank + 5) for rank in range(1, PRODUCTS)]
    shares = list(accumulate([sum(others) / 9, *others]))
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(_COLUMNS)
        for one in generate(now=datetime.now(UTC), count=size, days=3 * 365):
            [product] = rng.choices(range(PRODUCTS), cum_weights=shares)
            [source], [status] = (rng.choices(list(w), w.values()) for w in (SOURCES, STATUSES))
            posted_at = "" if rng.randrange(1000) < UNDATED else one.posted_at.isoformat()
            where = (one.id, f"Phone {product}", f"SKU-{product}")
            what = (one.text, one.rating, posted_at, one.author, one.variant, one.reply)
            writer.writerow([*where, *what, one.helpful_count, source, status, ""])
