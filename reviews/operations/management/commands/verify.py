from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from reviews.catalog import queue, verifying
from reviews.catalog.management.base import StoreCommand, get_shop
from reviews.catalog.models import Shop


class Command(StoreCommand):
    help = "Recount and check the store."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--shop", metavar="SLUG", help="default: every shop")
        parser.add_argument("--rebuild", action="store_true", help="rebuild the counts first")

    def handle(self, *, shop: str | None, rebuild: bool, **options: Any) -> None:
        faults = 0
        for one in [get_shop(shop)] if shop else Shop.objects.order_by("slug"):
            if rebuild:
                verifying.rebuild(one)
            problems = verifying.problems(one)
            faults += len(problems)
            for line in problems or [f"ok, {queue.waiting(one).count()} waiting for tags"]:
                self.stdout.write(f"{one.slug}: {line}")
        if faults:
            raise CommandError(f"{faults} mismatches found.")
