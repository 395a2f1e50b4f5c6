from argparse import ArgumentParser
from typing import Any

from reviews.catalog.management.base import StoreCommand, get_shop
from reviews.tagging import corrections
from reviews.tagging.management.arguments import get_category


class Command(StoreCommand):
    help = "Print a shop's corrections in the training format."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--shop", metavar="SLUG", required=True)
        parser.add_argument("--category", metavar="SLUG", help="default: every category")

    def handle(self, *, shop: str, category: str | None, **options: Any) -> None:
        owner = get_shop(shop)
        made = corrections.made_in(owner, get_category(owner, category) if category else None)
        for review in corrections.labelled(made):
            self.stdout.write(corrections.training_line(review))
