"""The measurements. Each prints its own lines."""

import gzip
import http.client
import json
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from statistics import median

from benchmarks.scale.client import Client, p95
from benchmarks.scale.routes import TARGETS_MS, routes
from benchmarks.scale.shop import LargeShop
from tests.support.services import Redis, wait_until

REPEATS = 20
LOAD_CONNECTIONS, LOAD_SECONDS = 32, 60
RETAG_SECONDS = 30
PRODUCT_PAGE = "/shops/big/products/phone-0/"
_API = "/api/v1/shops/big"
_START_RETAG = """
from reviews.catalog.models import Shop
from reviews.tagging import jobs, models
jobs.start(models.RetagJob(shop=Shop.objects.get()), by="benchmark")
"""
_CANCEL_RETAG = """
from reviews.tagging import jobs
for job in jobs.unfinished():
    jobs.cancel(job)
    print(job.rate)
"""


def _serve(shop: LargeShop) -> tuple[str, Client]:
    url = shop.installation.serve(workers=2).url
    client = Client(url, shop.facts)
    client.time("/readyz")
    time.sleep(5)  # for the other processes to finish starting
    return url, client


def pages(shop: LargeShop) -> None:
    """Khenche caches no response. The first request to each address is not counted."""
    _, client = _serve(shop)
    print(f"\n{'median':>8}{'p95':>8}{'target':>8}  ms")
    for group, paths in routes(shop.facts).items():
        for path in paths:
            times = [client.time(path) for _ in range(1 + REPEATS)][1:]
            verdict = "over" if p95(times) > TARGETS_MS[group] else ""
            line = f"{median(times):8.0f}{p95(times):8.0f}{TARGETS_MS[group]:8} {verdict:5}{path}"
            print(line, flush=True)


def load(shop: LargeShop) -> None:
    url, _ = _serve(shop)
    deadline, facts = time.monotonic() + LOAD_SECONDS, shop.facts

    def visit(_: int) -> tuple[int, int]:
        client, served, errors = Client(url, facts), 0, 0
        while time.monotonic() < deadline:
            try:
                client.time(PRODUCT_PAGE)
                served += 1
            except (OSError, http.client.HTTPException):
                client, errors = Client(url, facts), errors + 1
        return served, errors

    with ThreadPoolExecutor(LOAD_CONNECTIONS) as pool:
        served, errors = map(sum, zip(*pool.map(visit, range(LOAD_CONNECTIONS)), strict=True))
    print(f"\nProduct page under load: {served / LOAD_SECONDS:.0f} requests/s, {errors} errors")


def retag(shop: LargeShop) -> None:
    """Pages, and the wait for a new review's tags, while the worker re-tags everything."""
    _, client = _serve(shop)
    every = routes(shop.facts)
    paths = cycle([*every["shopper"], *every["api"], *every["dashboard"]])
    shop.installation.run("shell", "-c", _START_RETAG)
    deadline, times, waits = time.monotonic() + RETAG_SECONDS, [], []
    while time.monotonic() < deadline:
        times += [client.time(next(paths)) for _ in range(30)]
        waits.append(_wait_for_tags(client))
    shop.installation.run("shell", "-c", _CANCEL_RETAG)
    print(f"\nDuring a re-tag: pages p95 {p95(times):.0f} ms, tags within {max(waits):.1f} s")


def _wait_for_tags(client: Client) -> float:
    def answer(path: str, body: bytes | None = None) -> dict:
        client.time(path, body=body)
        packed = client.body.startswith(b"\x1f\x8b")
        return json.loads(gzip.decompress(client.body) if packed else client.body)

    began = time.perf_counter()
    review = answer(f"{_API}/products/phone-9/reviews", '{"text": "Pin rất trâu"}'.encode())
    wait_until(lambda: answer(f"{_API}/reviews/{review['id']}")["labels"], what="the tags")
    return time.perf_counter() - began


def workers(shop: LargeShop) -> None:
    """The re-tagging rate of one worker and of two: Celery's, where the store is PostgreSQL."""
    installation, redis = shop.installation, Redis()
    if "DATABASE_URL" in installation.env:
        installation.env["REDIS_URL"] = redis.url
    try:
        for count in (1, 2):
            for _ in range(count):
                installation.start("worker")
            if "REDIS_URL" in installation.env:
                installation.start("scheduler")
            time.sleep(5)
            installation.run("shell", "-c", _START_RETAG)
            time.sleep(min(RETAG_SECONDS, shop.size / 10_000))
            rate = installation.run("shell", "-v0", "-c", _CANCEL_RETAG).stdout.strip()
            installation.stop()
            print(f"Re-tagging with {count} worker(s): {rate.partition('.')[0]} reviews/s")
    finally:
        installation.env.pop("REDIS_URL", None)
        redis.stop()


def commands(shop: LargeShop) -> None:
    print()
    scratch = shop.installation.home / "scratch"
    shop.time_command("export_reviews", "--shop", "big")
    shop.time_command("alerts", "--shop", "big")
    shop.time_command("verify")
    shop.time_command("backup_shop", scratch, "--shop", "big")
    scratch.unlink()
    shop.time_command("retag", "--shop", "big", "--product", "phone-1")


STEPS = {step.__name__: step for step in (pages, load, retag, workers, commands)}
