from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from reviews.catalog.management.base import StoreCommand, progress
from reviews.transfer.backups.restoring import restore
from reviews.transfer.errors import TransferError
from reviews.transfer.management.files import open_input


class Command(StoreCommand):
    help = "Make a shop from a backup. An existing shop is never overwritten."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the backup, or - for standard input")
        parser.add_argument("--shop", default="", metavar="SLUG", help="default: as it was")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            with open_input(file) as stream, progress("Restoring", None) as advance:
                shop, notes = restore(stream, slug=options["shop"], advance=advance)
        except TransferError as error:
            raise CommandError(str(error)) from None
        for note in notes:
            self.note(note)
        self.stdout.write(f"Restored {shop.slug!r} with {shop.reviews.count()} reviews.")
