from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.utils import translation

from reviews.catalog.management.base import StoreCommand, get_shop
from reviews.insights import digest


class Command(StoreCommand):
    help = "Print the latest weekly digest, without sending it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--shop", required=True, metavar="SLUG")
        parser.add_argument("--language", choices=dict(settings.LANGUAGES), default="vi")

    def handle(self, *args: Any, **options: Any) -> None:
        shop = get_shop(options["shop"])
        with translation.override(options["language"]):
            self.stdout.write(digest.write(shop, digest.due_week(shop)))
