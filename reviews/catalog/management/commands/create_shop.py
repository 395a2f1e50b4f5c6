from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import CommandError

from nlp.bundle import shipped_names
from reviews.catalog import shops
from reviews.catalog.management.base import StoreCommand
from reviews.catalog.models import Shop


class Command(StoreCommand):
    help = "Create a shop and its default category."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the shop's name in addresses, such as my-shop")
        parser.add_argument("--name", default="", help="the name that people see")
        parser.add_argument(
            "--category",
            default=shops.DEFAULT_CATEGORY,
            help=f"{', '.join(shipped_names())}, or any other word for a shop without aspects",
        )
        parser.add_argument("--public", action="store_true", help="open it to shoppers now")
        parser.add_argument("--owner", metavar="USERNAME", help="an existing account")

    def handle(self, *, slug: str, name: str, category: str, public: bool, **options: Any) -> None:
        if Shop.objects.filter(slug=slug).exists():
            raise CommandError(f"The shop {slug!r} already exists.")
        owner = None
        if username := options["owner"]:
            owner = User.objects.filter(username=username).first()
            if owner is None:
                raise CommandError(f"There is no account {username!r}.")
        shop = shops.create_shop(slug, name=name, category=category, is_public=public, owner=owner)
        self.note(f"Created the {'public' if public else 'private'} shop {shop.slug!r}.")
        if category not in shipped_names():
            self.note(f"No model serves {category!r}: its reviews get stars and search only.")
