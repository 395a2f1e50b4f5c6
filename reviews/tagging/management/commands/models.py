from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from reviews.catalog.management.base import StoreCommand, get_shop
from reviews.catalog.models import Category
from reviews.tagging import hub, loading, registry
from reviews.tagging.management.arguments import get_bundle, get_category, wait_for


class Command(StoreCommand):
    help = "List, add, activate or roll back tagging models."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", metavar="ACTION")
        actions.add_parser("list", help="the models, and what each category uses (the default)")
        add = actions.add_parser("add", help="copy a model into the database")
        add.add_argument("source", metavar="DIR|hf:OWNER/NAME[@REVISION]")
        activate = actions.add_parser("activate", help="switch a category's model, and re-tag")
        activate.add_argument("model", metavar="NAME[@VERSION]")
        rollback = actions.add_parser("rollback", help="undo the last switch, and re-tag")
        for action in (activate, rollback):
            action.add_argument("--shop", metavar="SLUG", required=True)
            action.add_argument("--category", metavar="SLUG", help="default: the shop's default")

    def handle(self, *, action: str | None, **options: Any) -> None:
        if action in (None, "list"):
            self._list()
        elif action == "add":
            self._add(options["source"])
        else:
            category = get_category(get_shop(options["shop"]), options["category"])
            self._switch(category, options.get("model"))

    def _list(self) -> None:
        for bundle in registry.usable():
            scores = [f"{level} F1 {f1:.1f}" for level, f1 in registry.scores(bundle).items()]
            facts = ["shipped" if bundle.is_shipped else "added", f"{len(bundle.aspects)} aspects"]
            self.stdout.write(f"{bundle}: {', '.join(facts + scores)}")
        stale = registry.stale_counts()
        for category in Category.objects.select_related("shop", "bundle").order_by("shop", "pk"):
            self.stdout.write(
                f"{category.shop.slug}/{category.slug} uses {category.bundle or 'no model'}; "
                f"{stale.get(category.pk, 0):,} stale reviews"
            )

    def _add(self, source: str) -> None:
        if source.startswith("hf:"):
            bundle = hub.add_repository(source.removeprefix("hf:"))
        elif Path(source).is_dir():
            bundle = registry.add_folder(Path(source).resolve())
        else:
            raise CommandError(f"There is no folder {source}. For the Hub, write hf:OWNER/NAME.")
        self.stdout.write(str(bundle))

    def _switch(self, category: Category, model: str | None) -> None:
        if model is None:
            job = registry.roll_back(category)
        else:
            bundle = get_bundle(model)
            loading.tagger_for(bundle)  # a model that cannot load must not come to serve
            job = registry.activate(category, bundle)
        self.note(f"{category.shop.slug}/{category.slug} now uses {category.bundle or 'no model'}.")
        self.stdout.write(wait_for(job))
