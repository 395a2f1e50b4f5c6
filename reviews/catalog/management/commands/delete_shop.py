from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from reviews.catalog import shops
from reviews.catalog.management.base import StoreCommand, get_shop


class Command(StoreCommand):
    help = "Delete a shop with all its products and reviews."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--yes", action="store_true", help="confirm; it cannot be undone")

    def handle(self, *, slug: str, yes: bool, **options: Any) -> None:
        shop = get_shop(slug)
        if not yes:
            raise CommandError(
                f"This deletes {shop.reviews.count():,} reviews for good. "
                "Save them with backup_shop, then add --yes."
            )
        shops.delete_shop(shop)
        self.note(f"Deleted the shop {slug!r}.")
