import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from reviews.catalog.management.base import StoreCommand, get_shop, progress
from reviews.transfer.backups.saving import backup_chunks
from reviews.transfer.management.files import write_output


class Command(StoreCommand):
    help = "Save a whole shop, corrections included, to one file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, nargs="?", help="such as shop.khenche.gz; default: standard output")
        add("--shop", required=True, metavar="SLUG")
        add(
            "--with-passwords",
            action="store_true",
            help="include the members' password hashes, so that they can log in after a move",
        )

    def handle(self, *, file: Path | None, with_passwords: bool, **options: Any) -> None:
        shop = get_shop(options["shop"])
        if file is None and sys.stdout.isatty():
            raise CommandError("A backup is not text: name a file to write.")
        with progress("Backing up", shop.reviews.count()) as advance:
            write_output(file, backup_chunks(shop, with_passwords=with_passwords, advance=advance))
