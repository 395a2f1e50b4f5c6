from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandError
from django.db.models import Q

from reviews.catalog import queue, verifying
from reviews.catalog.management.base import StoreCommand, get_shop, progress
from reviews.catalog.models import Shop, Tagging
from reviews.tagging import jobs
from reviews.transfer.models import ACTIVE


class Command(StoreCommand):
    help = "Recount and check the store, and list unfinished jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--shop", metavar="SLUG", help="default: every shop")
        parser.add_argument("--rebuild", action="store_true", help="rebuild the counts first")

    def handle(self, *, shop: str | None, rebuild: bool, **options: Any) -> None:
        faults = 0
        for one in [get_shop(shop)] if shop else Shop.objects.order_by("slug"):
            with progress(f"Checking {one.slug}", one.reviews.count() * (1 + rebuild)) as advance:
                if rebuild:
                    verifying.rebuild(one, advance)
                problems = verifying.problems(one, advance)
            faults += len(problems)
            for line in [*(problems or ["ok"]), *_unfinished(one)]:
                self.stdout.write(f"{one.slug}: {line}")
        if faults:
            raise CommandError(f"{faults} mismatches. --rebuild mends counts, and retag spans.")


def _unfinished(shop: Shop) -> Iterator[str]:
    """Work that can still be finished, which is no fault."""
    if waiting := queue.backlog(shop):
        yield f"{waiting} reviews wait for a worker"
    if failed := Tagging.objects.filter(review__shop=shop).exclude(error="").count():
        yield f"{failed} reviews could not be tagged; try them again with retag --failed"
    for job in jobs.unfinished().filter(Q(shop=shop) | Q(shop=None)):
        yield (
            f"re-tagging job {job} is unfinished after {job.done} reviews; "
            + ("it is paused" if job.state == "paused" else "a worker or retag will resume it")
        )
    for upload in shop.imports.filter(state__in=ACTIVE):
        yield (
            f"the import of {upload} is unfinished after {upload.rows_done} rows; "
            + ("a worker will resume it" if upload.is_upload else "import the file again")
        )
