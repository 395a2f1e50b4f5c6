from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.db import transaction

from reviews.catalog.management.base import StoreCommand, get_shop
from reviews.catalog.models import Bundle, Category
from reviews.tagging import jobs, loading, previews, registry, scopes
from reviews.tagging.management.arguments import day, get_bundle, get_category, wait_for
from reviews.tagging.models import RetagJob

_NARROWING = ("product", "since", "until", "tagged_by", "confidence_below", "only_failed")


class Command(StoreCommand):
    help = "Tag reviews again, and wait. Run again after a crash, it finishes the job."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--shop", metavar="SLUG", help="default: every shop")
        add(
            "--model",
            metavar="NAME",
            help="first make this model (a name or a folder) serve the categories that it fits",
        )
        add("--category", metavar="SLUG")
        add("--product", metavar="NAME", help="its name, slug, id or SKU")
        add("--since", type=day, metavar="YYYY-MM-DD", help="posted on or after this day")
        add("--until", type=day, metavar="YYYY-MM-DD", help="posted on or before this day")
        add("--tagged-by", metavar="NAME[@VERSION]", help="last tagged by this model")
        add("--confidence-below", type=float, metavar="P", help="with a tag below this, 0 to 1")
        add("--stale", dest="only_stale", action="store_true", help="tagged by an earlier model")
        add("--failed", dest="only_failed", action="store_true", help="set aside with an error")
        add("--preview", action="store_true", help="show the changes on a sample; store no tags")

    def handle(self, *, model: str | None, preview: bool, **options: Any) -> None:
        scope = _read_scope(options)
        if model and not preview and any(options[name] for name in _NARROWING):
            raise CommandError(
                "A model serves a whole category, so --model goes only with "
                "--shop, --category and --stale."
            )
        bundle = get_bundle(model) if model else None
        switching = self._categories_for(bundle, scope) if bundle else []
        if preview:
            instead = {category.pk: bundle for category in switching}
            self._show(previews.preview(scope, instead, loading.tagger_for))
            return
        if bundle:
            loading.tagger_for(bundle)  # a model that cannot load must not come to serve
        with transaction.atomic():
            for category in switching:
                if registry.switch(category, bundle):
                    self.note(f"{category.shop.slug}/{category.slug} now uses {bundle}.")
            job = jobs.start_or_resume(scope)
        if job is not scope:
            self.note(f"Resuming job {job} after {job.done:,} reviews.")
        self.stdout.write(wait_for(job))

    def _categories_for(self, bundle: Bundle, scope: RetagJob) -> list[Category]:
        """The one category that the arguments name, or else those with the model's aspects."""
        categories = list(scopes.categories(scope))
        if scope.shop and len(categories) == 1:
            return categories
        fitting = [category for category in categories if registry.fits(bundle, category)]
        if categories and not fitting:
            raise CommandError(
                f"No category has the aspects of {bundle}. Name one with --shop and --category."
            )
        for category in categories:
            if category not in fitting:
                self.note(f"{category.shop.slug}/{category.slug} has other aspects: not switched.")
        return fitting

    def _show(self, preview: previews.Preview) -> None:
        write = self.stdout.write
        write(f"{preview.changed} of {preview.sampled} sampled reviews would change.\n\n")
        write(f"{'label':28}{'before':>8}{'after':>8}{'gained':>8}{'lost':>8}")
        for row in preview.labels:
            write(f"{row.label:28}{row.before:8}{row.after:8}{row.gained:8}{row.lost:8}")
        for review, *sides in preview.examples:
            write(f"\nreview {review.pk}")
            for title, spans in zip(("before", "after"), sides, strict=True):
                marks = [f"{review.text[span.start : span.end]!r} {span.label}" for span in spans]
                write(f"  {title:7}{'; '.join(marks) or '-'}")


def _read_scope(options: dict[str, Any]) -> RetagJob:
    plain = [name for name in scopes.FIELDS if name not in scopes.RELATED]
    scope = RetagJob(**{name: options[name] for name in plain})
    if options["shop"] is not None:
        scope.shop = get_shop(options["shop"])
        if options["category"]:
            scope.category = get_category(scope.shop, options["category"])
        if options["product"]:
            scope.product = scopes.find_product(scope.shop, options["product"])
    elif options["category"] or options["product"]:
        raise CommandError("--category and --product need --shop.")
    if options["tagged_by"]:
        scope.tagged_by = registry.find(options["tagged_by"])
    scope.full_clean(exclude=["ended_at", "total"])
    return scope
