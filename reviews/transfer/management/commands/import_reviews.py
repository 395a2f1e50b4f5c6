import json
import shlex
from argparse import ArgumentParser, ArgumentTypeError
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.utils import timezone

from reviews.catalog import queue
from reviews.catalog.inputs import MAX_LENGTHS, clean_text, normalise
from reviews.catalog.management.base import StoreCommand, get_shop, progress
from reviews.catalog.models import Shop
from reviews.tagging import batches
from reviews.tagging.management.arguments import day
from reviews.transfer import categories, claims, importing, layouts, remarks
from reviews.transfer.errors import NeedsAnswer, TransferError
from reviews.transfer.guessing import suggest_columns
from reviews.transfer.management.files import open_input, write_output
from reviews.transfer.models import Import, State
from reviews.transfer.planning import PARTS, Choices, Plan
from reviews.transfer.rejections import rejected_csv
from reviews.transfer.survey import Survey

ADVICE = {
    "text": "Supply it with --map, such as --map {suggestion}.",
    "rating": "Supply it with --map rating=COLUMN, or --map rating= for none.",
    "scale": "Supply the highest possible rating with --scale, such as --scale 10.",
    "columns": "Give --map a name or a position.",
}


def mapping(text: str) -> list[tuple[str, str]]:
    """Reads `text=2,rating=1`. A comma that no part's name follows belongs to a column's name."""
    pairs: list[tuple[str, str]] = []
    for piece in text.split(","):
        part, equals, column = piece.partition("=")
        if equals and part.strip() in PARTS:
            pairs.append((part.strip(), column))
        elif pairs and not equals:
            pairs[-1] = (pairs[-1][0], f"{pairs[-1][1]},{piece}")
        else:
            raise ArgumentTypeError(f"write PART=COLUMN, where PART is one of {', '.join(PARTS)}")
    return pairs


def scale(text: str) -> int:
    if not text.isdecimal() or not 2 <= int(text) <= 100:
        raise ArgumentTypeError("give a whole number from 2 to 100")
    return int(text)


def past_day(text: str) -> date:
    found = day(text)
    if not date(2000, 1, 1) <= found <= date.today() + timedelta(days=1):
        raise ArgumentTypeError("give a day from 2000 up to today")
    return found


class Command(StoreCommand):
    help = "Import reviews from CSV, TSV, XLSX, XLS, JSON, JSON Lines or Google's review feed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="the file, or - for standard input")
        add("--shop", required=True, metavar="SLUG")
        add("--product", default="", metavar="NAME", help="the product of rows that name none")
        add("--category", default="", metavar="SLUG", help="of new products; default: the shop's")
        add("--source", default="", metavar="NAME", help="default: the platform detected")
        add(
            "--map",
            type=mapping,
            action="extend",
            default=[],
            metavar="PART=COLUMN,...",
            help=f"a column, by name or position, or nothing, for any of: {', '.join(PARTS)}",
        )
        add("--scale", type=scale, metavar="N", help="the highest possible rating, if not 5")
        add(
            "--saved-on",
            type=past_day,
            metavar="YYYY-MM-DD",
            help="the day '2 tuần trước' counts from",
        )
        add("--date-order", choices=["day-first", "month-first"], help="of dates like 01/02/2025")
        add("--rejected", type=Path, metavar="FILE.csv", help="where to write rejected rows")
        add("--dry-run", action="store_true", help="show the columns found, and store nothing")
        add("--no-wait", action="store_true", help="leave the tagging to a worker")
        add("--json", action="store_true", help="print the counts as JSON")

    def handle(self, *, file: Path, **options: Any) -> None:
        shop = get_shop(options["shop"])
        if options["category"] not in ("", *(known := categories.options(shop))):
            raise CommandError(f"--category must be one of: {', '.join(known)}.")
        with importing.Reading() as reading:
            try:
                with open_input(file) as stream, progress("Reading", None) as advance:
                    reading.read(stream, advance)
                plan = self.plan(shop, reading.survey, _choices(options))
            except NeedsAnswer as question:
                raise CommandError(f"{question} {_advice(question, reading.survey)}") from None
            except TransferError as error:
                raise CommandError(str(error)) from None
            found = ", ".join(f"{part}={'+'.join(names)}" for part, names in plan.mapping.items())
            summary = f"{reading.survey.rows} rows from {plan.source_name}: {found}"
            for misfit in categories.misfits(shop, plan, plan.choices.category):
                option = f" (--category {misfit.suggestion})" if misfit.is_for_new_products else ""
                self.note(f"{misfit}{option}")
            if options["dry_run"]:
                self.stdout.write(summary)
                return
            self.note(summary)
            job = self.store(shop, file, reading, plan)

        self.report(job, options["rejected"])
        if not options["no_wait"]:
            with progress("Tagging", queue.backlog(shop)) as advance:
                batches.finish(shop, advance)
        counts = job.counts()
        in_words = ", ".join(f"{count} {name}" for name, count in counts.items())
        self.stdout.write(json.dumps(counts) if options["json"] else in_words)
        if job.rejected == job.rows:
            raise CommandError("Every row was rejected.")

    def plan(self, shop: Shop, survey: Survey, choices: Choices) -> Plan:
        if (completed := layouts.recall(shop, survey, choices)) != choices:
            self.note("Using the choices made for an earlier file with these columns.")
        plan = Plan.make(survey, completed)
        plan.check()
        return plan

    def store(self, shop: Shop, file: Path, reading: importing.Reading, plan: Plan) -> Import:
        job = Import.objects.create(
            shop=shop,
            file_name=normalise(file.name)[-200:],
            choices=plan.choices.to_json(),
            state=State.RUNNING,
            claimed_until=timezone.now() + claims.LIFETIME,
        )
        try:
            with progress("Storing", reading.survey.rows) as advance:
                importing.store(job, reading, plan, advance)
        except claims.LostClaim:
            raise CommandError("The import was undone from the dashboard.") from None
        # This run has finished what an interrupted one began.
        earlier = shop.imports.filter(state=State.RUNNING, is_upload=False, file_name=job.file_name)
        earlier.update(state=State.FAILED, claimed_until=None)
        return job

    def report(self, job: Import, rejected_file: Path | None) -> None:
        for sentence in remarks.describe(job.remarks):
            self.note(sentence.replace("was saved.", "was saved (--saved-on)."))
        for row in job.rejected_rows.order_by("pk")[:5]:
            self.note(f"Rejected row {row.number}: {row.reason}")
        if job.rejected and not rejected_file:
            rejected_file = settings.KHENCHE_HOME / f"import-{job.pk}-rejected.csv"
        if rejected_file:
            write_output(rejected_file, rejected_csv(job))
            self.note(f"The rejected rows, with their reasons, are in {rejected_file}")


def _choices(options: dict[str, Any]) -> Choices:
    columns: dict[str, list[str]] = {}
    for part, column in options["map"]:
        columns.setdefault(part, []).extend(filter(None, [normalise(column)]))
    order = options["date_order"]
    return Choices(
        columns=columns,
        scale=options["scale"],
        saved_on=options["saved_on"],
        category=options["category"],
        month_first=order and order == "month-first",
        product=clean_text("--product", options["product"], 500),
        source=clean_text("--source", options["source"], MAX_LENGTHS["source"]),
    )


def _advice(question: NeedsAnswer, survey: Survey) -> str:
    if question.option == "scale":
        return ADVICE["scale"]
    likely = {"text": ["COLUMN"]} | suggest_columns(survey)
    suggestion = shlex.quote(",".join(f"{part}={name}" for part, [name] in likely.items()))
    examples = [
        f"{name} ({' '.join(''.join(column.sample[:1]).split())[:25]!r})"
        for name, column in list(survey.columns.items())[:30]
    ]
    advice = ADVICE[question.option].format(suggestion=suggestion)
    return f"{advice} The columns are: {', '.join(examples)}."
