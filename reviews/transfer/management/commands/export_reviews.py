import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from reviews.catalog import bundles, counting
from reviews.catalog.management.base import StoreCommand, get_shop, progress
from reviews.catalog.models import Polarity, Shop, Status
from reviews.catalog.selection import Selection
from reviews.tagging.management.arguments import day
from reviews.tagging.scopes import find_product
from reviews.transfer.exporting import CONTENT_TYPES, export_chunks
from reviews.transfer.management.files import write_output


class Command(StoreCommand):
    help = "Export a shop's reviews as JSON Lines with spans, CSV or XLSX."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--shop", required=True, metavar="SLUG")
        add("--output", "-o", type=Path, metavar="FILE", help="default: standard output")
        add("--format", choices=CONTENT_TYPES, help="default: by FILE's ending, or else jsonl")
        add("--product", metavar="NAME", help="its name, slug, id or SKU")
        add("--aspect", action="append", default=[], metavar="CODE", help="such as BATTERY")
        add("--polarity", choices=Polarity.values)
        add("--rating", type=int, choices=range(1, 6), action="append", default=[])
        add("--status", choices=Status.values, help="default: every status")
        add("--source", default="", metavar="NAME")
        add("--search", default="", metavar="WORDS")
        add("--since", type=day, metavar="YYYY-MM-DD")
        add("--until", type=day, metavar="YYYY-MM-DD")

    def handle(self, *, output: Path | None, **options: Any) -> None:
        selection = _selection(get_shop(options["shop"]), options)
        ending = output.suffix.lower().lstrip(".") if output else ""
        file_format = options["format"] or (ending if ending in CONTENT_TYPES else "jsonl")
        if file_format == "xlsx" and output is None and sys.stdout.isatty():
            raise CommandError("A workbook is not text: name a file with --output.")
        with progress("Exporting", counting.size(selection)) as advance:
            write_output(output, export_chunks(selection, file_format, advance))


def _selection(shop: Shop, options: dict[str, Any]) -> Selection:
    known = bundles.aspect_names(shop)
    if unknown := [code for code in options["aspect"] if code not in known]:
        raise CommandError(f"There is no aspect {unknown[0]!r}. Use one of: {', '.join(known)}.")
    return Selection(
        shop,
        products=(find_product(shop, options["product"]).pk,) if options["product"] else (),
        aspects=tuple(options["aspect"]),
        polarity=options["polarity"] or "",
        ratings=tuple(options["rating"]),
        status=options["status"],
        source=options["source"],
        words=options["search"],
        start=options["since"],
        end=options["until"],
    )
