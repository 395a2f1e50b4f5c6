from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from nlp.devices import require_torch
from reviews.catalog.management.base import StoreCommand, get_shop
from reviews.tagging import fine_tuning
from reviews.tagging.management.arguments import get_category
from reviews.tagging.models import State


class Command(StoreCommand):
    help = "Train a category's model further on its corrections, and compare the two."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--shop", metavar="SLUG", required=True)
        parser.add_argument("--category", metavar="SLUG", help="default: the shop's default")

    def handle(self, *, shop: str, category: str | None, **options: Any) -> None:
        require_torch("Fine-tuning")
        chosen = get_category(get_shop(shop), category)
        job = fine_tuning.start(chosen)
        fine_tuning.run(job, self.note)
        job.refresh_from_db()
        if job.is_open:
            raise CommandError(f"A worker has taken job {job}. Follow it in the admin.")
        if job.state != State.FINISHED:
            raise CommandError(f"Job {job} {job.state}. {job.message}")
        found = job.comparison
        self.stdout.write(f"{job.result}, on {found['held_out']} held-out corrections:")
        for level, before in found["before"].items():
            self.stdout.write(f"  {level} F1 {before:.1f} -> {found['after'][level]:.1f}")
        if found["unseen"]:
            self.stdout.write(f"Agreement on other reviews: {found['agreement']:.1f}")
        self.note(
            f"To use it: khenche models activate {job.result} "
            f"--shop {shop} --category {chosen.slug}"
        )
