import random
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.store import add_reviews

NEWEST = datetime(2024, 3, 31, 5, tzinfo=UTC)
ODD_NAME = '=1+1 <b>Beta</b> <a href="/x">%{x}</a>'


@pytest.fixture
def stocked(shop, other_shop):
    """Two months of reviews with a quiet week, in the second of which Alpha's battery fails."""
    chance = random.Random(4)
    for product in ("Alpha", ODD_NAME):
        rows = []
        for index in range(120):
            days_ago = index // 2
            if 7 <= days_ago < 14:
                continue
            fails = product == "Alpha" and days_ago < 30
            battery = "[pin tụt nhanh quá, gọi 0912345678|BATTERY-]" if fails else "[trâu|BATTERY+]"
            extra = chance.choice(["", "[ổn|SER&ACC=]", "[nét|CAMERA+] mà [chậm|CAMERA-]"])
            rows.append(
                {
                    "text": f"{battery} {extra}",
                    "rating": chance.choice([None, 1, 2] if fails else [None, 4, 5]),
                    "posted_at": NEWEST - timedelta(days=days_ago),
                    "variant": chance.choice(["Đen", "Trắng & vàng"]),
                }
            )
        rows += [{"rating": 3}, {"text": "[tệ|PRICE-]", "status": "hidden", "posted_at": NEWEST}]
        add_reviews(shop, rows, product=product)
    add_reviews(other_shop, [{"text": "[xấu|DESIGN-]", "posted_at": NEWEST}], product="Gamma")
    return shop


@pytest.fixture
def viewer(client, people):
    client.force_login(people.viewer)
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "en"
    return client
