"""A shop in a running installation, used from outside, with a record of what it should hold."""

import json
from datetime import UTC, datetime
from itertools import islice

import requests

from nlp import Tagger
from reviews.demo.generate import generate
from tests.support.services import wait_until

CORRECTED = "Pin rất trâu, camera chụp đẹp"
CORRECTION = [[0, 3, "PRICE#NEUTRAL"]]  # nothing that a model would say
SET_UP = f"""
from nlp import Span
from reviews.catalog import keys, products, shops, tags, writing
from reviews.catalog.inputs import ReviewInput
shop = shops.create_shop("main", is_public=True)
product = products.find_or_create(shop, name="Alpha")
review = ReviewInput(product_id=product.pk, source="test", text={CORRECTED!r})
review = shop.reviews.get(pk=writing.upsert_reviews(shop, [review]).ids[0])
tags.save_correction(review, [Span(0, 3, "PRICE", "NEUTRAL", 1)], text_version=1, author=None)
print(keys.issue(shop, "test", can_write=True))
"""


class RunningShop:
    def __init__(self, installation, server):
        self.installation, self.server = installation, server
        self.key = installation.run("shell", "-v0", "-c", SET_UP).stdout.strip()
        samples = generate(now=datetime(2026, 1, 1, tzinfo=UTC), count=30_000)
        self._texts = (f"{sample.text} #{number}".strip() for number, sample in enumerate(samples))
        self._tagger = Tagger.load(device="cpu", threads=1)
        self.expected = {CORRECTED: CORRECTION}

    def call(self, method, path, **options):
        url, headers = f"{self.server.url}/api/v1/shops/main/{path}", {}
        headers["Authorization"] = f"Bearer {self.key}"
        response = requests.request(method, url, headers=headers, timeout=60, **options)
        assert response.ok, response.text
        return response.json()

    def new_texts(self, count):
        texts = list(islice(self._texts, count))
        for text, spans in zip(texts, self._tagger.tag(texts), strict=True):
            self.expected[text] = [[span.start, span.end, span.label] for span in spans]
        return texts

    def post(self, count=1):
        """Returns the new reviews' ids."""
        items = [{"product": "alpha", "text": text} for text in self.new_texts(count)]
        return self.call("POST", "reviews/bulk", json={"items": items})["ids"]

    def edit(self, review_id):
        del self.expected[self.call("GET", f"reviews/{review_id}")["text"]]
        self.call("PATCH", f"reviews/{review_id}", json={"text": self.new_texts(1)[0]})

    def file_of(self, count):
        path = self.installation.home / f"reviews-{len(self.expected)}.jsonl"
        rows = [{"product": "Alpha", "text": text, "rating": 4} for text in self.new_texts(count)]
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    def assert_settles(self, is_idle):
        """Within a minute all work is done; nothing is lost or doubled; the counts are right."""
        wait_until(is_idle, seconds=60, what="the work to resume and finish")
        rows = self.installation.exported("main")
        assert len(rows) == len(self.expected)
        assert {row["text"]: row["labels"] for row in rows} == self.expected
        assert self.installation.run("verify").stdout == "main: ok\n"


# Counts what is left to do, in SQL that both databases take.
UNFINISHED = """
SELECT (SELECT count(*) FROM catalog_tagging WHERE priority IS NOT NULL)
     + (SELECT count(*) FROM tagging_retagjob WHERE state = 'running')
"""
