"""How near does a re-tag, database writes included, come to the bare tagger's rate?

Both are timed by CPU, on one thread, over the same reviews; PostgreSQL's own CPU counts too.
The store is a throwaway one. Run it from the repository's root:

    python -m benchmarks.retagging REVIEWS.jsonl [--database postgresql] [--reviews N]
"""

import os
import time
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import django

from nlp import Span
from nlp.files import read_reviews
from reviews.cli import collect_garbage_rarely
from tests.support.services import Postgres

BATCH = 2000


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path, help='lines of {"text"}')
    parser.add_argument("--database", choices=("sqlite", "postgresql"), default="sqlite")
    parser.add_argument("--reviews", type=int, default=10_000)
    options = parser.parse_args()
    texts = [review.text for review in read_reviews(options.file) if review.text.strip()]
    with ExitStack() as cleanup:
        home = cleanup.enter_context(TemporaryDirectory())
        os.environ |= {"KHENCHE_HOME": home, "KHENCHE_DEVICE": "cpu", "KHENCHE_THREADS": "1"}
        os.environ |= {"DATABASE_URL": "", "REDIS_URL": ""}
        server = None
        if options.database == "postgresql":
            server = Postgres()
            cleanup.callback(server.remove)
            os.environ["DATABASE_URL"] = server.new_database()
        os.environ["DJANGO_SETTINGS_MODULE"] = "reviews.config.settings"
        django.setup()
        collect_garbage_rarely()  # as every command and worker does
        measure(list(islice(cycle(texts), options.reviews)), server)


def cpu_seconds(server: Postgres | None) -> float:
    """Of this process, and of all the server's, living or ended. The latter needs Linux."""
    if server is None:
        return time.process_time()
    parent = (server.folder / "data/postmaster.pid").read_text().split()[0]
    ticks = 0
    for pid in (parent, *Path(f"/proc/{parent}/task/{parent}/children").read_text().split()):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        ticks += sum(map(int, fields[11:15]))
    return time.process_time() + ticks / os.sysconf("SC_CLK_TCK")


def measure(texts: list[str], server: Postgres | None) -> None:
    from reviews.catalog import ledger, products, shops, store, tags, verifying, writing
    from reviews.catalog.inputs import ReviewInput
    from reviews.tagging import batches, jobs, loading
    from reviews.tagging.models import RetagJob

    store.prepare()
    shop, rng = shops.create_shop("bench"), Random(0)
    ids = [products.find_or_create(shop, name=f"Phone {n}").pk for n in range(50)]
    first_day, step = datetime(2024, 1, 1, tzinfo=UTC), timedelta(days=730) / len(texts)
    inputs = [
        ReviewInput(
            product_id=rng.choice(ids),
            source="bench",
            text=text,
            rating=rng.randint(1, 5),
            posted_at=first_day + number * step,
        )
        for number, text in enumerate(texts)
    ]
    for start in range(0, len(inputs), BATCH):
        writing.upsert_reviews(shop, inputs[start : start + BATCH])
    batches.finish(shop)
    tagger = loading.tagger_for(shop.categories.get().bundle)

    def timed(work: Callable[[], object], server: Postgres | None = None) -> float:
        began = cpu_seconds(server)
        work()
        return cpu_seconds(server) - began

    def tag_only() -> None:
        for start in range(0, len(inputs), BATCH):
            tagger.tag([one.text for one in inputs[start : start + BATCH]])

    def spoil(share: float) -> None:
        """Give some reviews a wrong tag, which the re-tag has to take out of the counts."""
        wrong = [Span(0, 1, "STORAGE", "NEUTRAL", 0.5)]
        for batch in ledger.in_batches(shop.reviews.all()):
            chosen = tags.read_subjects(rng.sample(batch, int(share * len(batch))))
            tags.save_predictions(shop, [tags.Prediction(subject, wrong) for subject in chosen])

    print("| Reviews whose labels change | Bare, a second | Re-tag, a second | Share |")
    for share in (0, 0.25, 1):
        spoil(share)
        bare = timed(tag_only)
        full = timed(lambda: jobs.Runner().finish(jobs.start(RetagJob(shop=shop))), server)
        rates = f"{len(texts) / bare:,.0f} | {len(texts) / full:,.0f}"
        print(f"| {share:.0%} | {rates} | {bare / full:.0%} |", flush=True)
    assert not verifying.problems(shop)


if __name__ == "__main__":
    main()
