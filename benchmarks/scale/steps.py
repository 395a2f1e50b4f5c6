"""The measurements. Each prints its own lines."""

import http.client
import re
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from statistics import median

from benchmarks.scale.client import METRICS_TOKEN, Client, p95
from benchmarks.scale.routes import API, BOARD, PAGE, TARGETS_MS, routes
from benchmarks.scale.shop import LargeShop
from benchmarks.scale.writes import one_round
from tests.support.services import Redis, wait_until

REPEATS, WRITE_ROUNDS = 20, 5
LOAD_CONNECTIONS, LOAD_SECONDS = 32, 60
RETAG_SECONDS = 30
FORMATS = ("jsonl", "csv", "xlsx")
_FORGET_VISITORS = """
from reviews.storefront.models import Allowance
Allowance.objects.all().delete()
"""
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
    shop.installation.env["KHENCHE_METRICS_TOKEN"] = METRICS_TOKEN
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
        found = []
        for path in paths:
            times = [client.time(path) for _ in range(1 + REPEATS)][1:]
            found.append(p95(times))
            verdict = "over" if found[-1] > TARGETS_MS[group] else ""
            line = f"{median(times):8.0f}{found[-1]:8.0f}{TARGETS_MS[group]:8} {verdict:5}{path}"
            print(line, flush=True)
        print(f"Group {group}: p95 {median(found):.0f} in the middle, {max(found):.0f} at most\n")


def writes(shop: LargeShop) -> None:
    shop.installation.run("shell", "-c", _FORGET_VISITORS)  # or a rerun meets the rate limits
    _, client = _serve(shop)
    times = defaultdict(list)
    for _ in range(WRITE_ROUNDS):
        for name, milliseconds in one_round(client):
            times[name].append(milliseconds)
    print(f"\n{'median':>8}  ms")
    for name, found in times.items():
        print(f"{median(found):8.0f}  {name}")


def load(shop: LargeShop) -> None:
    url, _ = _serve(shop)
    deadline, facts = time.monotonic() + LOAD_SECONDS, shop.facts

    def visit(_: int) -> tuple[int, int]:
        client, served, errors = Client(url, facts), 0, 0
        while time.monotonic() < deadline:
            try:
                client.time(PAGE)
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
    def is_tagged() -> bool:
        client.time(review)
        return bool(client.answer()["labels"])

    began = time.perf_counter()
    client.time(f"{API}/products/phone-9/reviews", {"text": "Pin rất trâu"})
    review = f"{API}/reviews/{client.answer()['id']}"
    wait_until(is_tagged, what="the tags")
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
    for command in ("alerts", "digest", "export_corrections", "verify"):
        shop.time_command(command, "--shop", "big")
    shop.time_command("status", check=False)  # it fails when no worker is alive
    shop.time_command("models", "list")
    shop.time_command("retag", "--shop", "big", "--product", "phone-1")


def exports(shop: LargeShop) -> None:
    print()
    for ending in FORMATS:
        file = shop.installation.home / f"export.{ending}"
        shop.time_command("export_reviews", "--shop", "big", "--output", file)
        file.unlink()


def downloads(shop: LargeShop) -> None:
    """Exports through the page, and the peak memory of the server's largest process (on Linux)."""
    print()
    for ending in FORMATS:
        _, client = _serve(shop)
        began = time.perf_counter()
        response = client.open(f"{BOARD}/export/?format={ending}")
        while response.read(2**20):
            pass
        seconds, server = time.perf_counter() - began, shop.installation.processes[-1]
        print(f"{seconds:8.1f} s{_peak_of_children(server.pid):6.0f} MB  export/?format={ending}")
        shop.installation.stop()


def _peak_of_children(parent: int) -> float:
    """Of the main thread's children, which are the web processes."""
    children = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
    reports = "".join(Path(f"/proc/{pid}/status").read_text() for pid in children)
    return max(map(int, re.findall(r"VmHWM:\s*(\d+)", reports))) / 1024


def backups(shop: LargeShop) -> None:
    """Last, since the copy leaves dead rows behind."""
    print()
    file = shop.installation.home / "backup.gz"
    shop.time_command("backup_shop", file, "--shop", "big")
    shop.time_command("restore_shop", file, "--shop", "copy")
    file.unlink()
    shop.time_command("delete_shop", "copy", "--yes")


_IN_ORDER = (pages, load, writes, retag, workers, commands, exports, downloads, backups)
STEPS = {step.__name__: step for step in _IN_ORDER}
