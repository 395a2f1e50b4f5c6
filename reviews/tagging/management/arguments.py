"""Turns the names in commands' arguments into what they name."""

from argparse import ArgumentTypeError
from datetime import date
from pathlib import Path

from django.core.management.base import CommandError

from nlp.bundle import shipped_names
from reviews.catalog.management.base import progress
from reviews.catalog.models import Bundle, Category, Shop
from reviews.tagging import jobs, registry
from reviews.tagging.models import RetagJob, State


def day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError("write the day like 2025-03-31") from None


def get_category(shop: Shop, slug: str | None) -> Category:
    """Without a slug, the shop's default one."""
    categories = shop.categories.all()
    found = categories.filter(slug=slug) if slug else categories.filter(is_default=True)
    if category := found.first():
        return category
    slugs = ", ".join(category.slug for category in categories)
    raise CommandError(f"The shop {shop.slug} has no category {slug!r}. It has: {slugs}.")


def get_bundle(name_or_folder: str) -> Bundle:
    """A folder is added to the registry. A known name wins over a folder; `./name` does not."""
    is_known = name_or_folder in shipped_names() or Bundle.objects.filter(name=name_or_folder)
    if not is_known and Path(name_or_folder).is_dir():
        return registry.add_folder(Path(name_or_folder).resolve())
    return registry.find(name_or_folder)


def wait_for(job: RetagJob) -> str:
    """Work on the job until it ends, and return a line that sums it up."""
    with progress("Re-tagging", jobs.count(job)) as advance:
        shown = 0

        def report(job: RetagJob) -> None:
            nonlocal shown
            advance(job.done - shown)
            shown = job.done

        jobs.Runner().finish(job, report)
    if job.state != State.FINISHED:
        raise CommandError(f"Job {job} was {job.state} after {job.done:,} reviews.")
    summary = f"Re-tagged {job.done - job.failed:,} reviews in {job.seconds:.1f} s."
    return summary + (f" Set aside {job.failed:,} that failed." if job.failed else "")
