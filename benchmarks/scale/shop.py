"""Builds a shop of 500 products over three years, the biggest with a tenth of the reviews."""

import csv
import json
import os
import time
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

from reviews.demo.generate import generate
from tests.support.installation import Installation

PRODUCTS = 500
_LOG_IN = """
import json
from django.contrib.auth.models import User
from django.test import Client
from reviews.catalog import keys
from reviews.catalog.models import Member, Shop
shop, user = Shop.objects.get(), User.objects.create_superuser("owner")
Member.objects.create(shop=shop, user=user, role="owner")
client = Client()
client.force_login(user, "django.contrib.auth.backends.ModelBackend")
product = shop.products.get(slug="phone-0")
print(json.dumps({
    "session": client.cookies["sessionid"].value,
    "key": keys.issue(shop, "benchmark", can_write=True),
    "product": product.pk,
    "category": product.category_id,
    "review": product.reviews.values_list("pk", flat=True)[0],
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
        write_reviews(file, self.size)
        self.installation.run("create_shop", "big", "--public")
        self.time_command("import_reviews", file, "--shop", "big")
        file.unlink()
        self._facts.write_text(self.installation.run("shell", "-v0", "-c", _LOG_IN).stdout)

    def time_command(self, *arguments: object) -> float:
        began = time.perf_counter()
        process = self.installation.start(*arguments)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        assert status == 0, process.log.read_text()
        process.log.unlink()
        print(f"{arguments[0]:28}{seconds:8.1f} s{usage.ru_maxrss / 1024:8.0f} MB", flush=True)
        return seconds


def write_reviews(path: Path, size: int) -> None:
    rng = Random(0)
    others = [1 / (rank + 5) for rank in range(1, PRODUCTS)]
    shares = list(accumulate([sum(others) / 9, *others]))
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(
            "review_id product sku content rating date author variant reply likes".split()  # noqa: SIM905
        )
        for one in generate(now=datetime.now(UTC), count=size, days=3 * 365):
            [product] = rng.choices(range(PRODUCTS), cum_weights=shares)
            where = (one.id, f"Phone {product}", f"SKU-{product}")
            what = (one.text, one.rating, one.posted_at.isoformat(), one.author, one.variant)
            writer.writerow([*where, *what, one.reply, one.helpful_count])
