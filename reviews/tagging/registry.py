"""Adds models to the database, and chooses which one serves a category."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Max, QuerySet
from django.utils.translation import gettext as _

from nlp import BundleError, Tagger
from nlp.bundle import (
    GRAPH,
    MANIFEST,
    VOCABULARY,
    WEIGHTS,
    Manifest,
    checksum,
    read_file,
    read_manifest,
    shipped_names,
)
from nlp.metrics import LEVELS
from reviews.catalog import bundles, ledger
from reviews.catalog.models import Bundle, Category, Review
from reviews.tagging import jobs, loading, scopes
from reviews.tagging.batches import PLAIN_TEXT
from reviews.tagging.models import Activation, BundleSource, RetagJob

LARGEST_FILE = 2 * 2**30
LARGEST_MANIFEST = 2**20
_PART_SIZE = 4 * 2**20
_NAME = re.compile(r"\w[\w .+-]{0,99}")
_ASPECT_CODE = re.compile(r"\w[\w &/.+-]{0,49}")


def add_folder(folder: Path, *, origin: str = "", by: str = "") -> Bundle:
    """Check a bundle and copy it into the database. Adding one twice changes nothing."""
    if not (folder / MANIFEST).is_file():
        raise BundleError(f"{folder} is not a model's folder: it holds no {MANIFEST}.")
    check_size(MANIFEST, (folder / MANIFEST).stat().st_size)
    manifest = read_servable_manifest(folder)
    for name in manifest.checksums:
        if (folder / name).is_file():
            check_size(name, (folder / name).stat().st_size)
        read_file(folder, manifest, name)
    if GRAPH in manifest.checksums:  # the others need torch, and are first tried by a worker
        _try_out(folder)
    with transaction.atomic():
        bundles.register_shipped()
        bundle = bundles.register(manifest)
        if loading.is_in_this_release(bundle):
            return bundle
        values = {"manifest": manifest.to_json(), "origin": (origin or str(folder))[:500]}
        source, is_new = BundleSource.objects.get_or_create(
            values | {"added_by": by}, bundle=bundle
        )
        for name in manifest.checksums if is_new else ():
            for content in _parts(folder / name):
                source.parts.create(file=name, content=content)
        # An earlier release's model is now the admin's own, which upgrades leave in place.
        bundle.is_shipped = False
        bundle.save(update_fields=["is_shipped"])
    return bundle


def check_size(name: str, size: int) -> None:
    limit = LARGEST_MANIFEST if name == MANIFEST else LARGEST_FILE
    if size > limit:
        raise BundleError(f"{name} is larger than the limit of {limit // 2**20:,} MB.")


def read_servable_manifest(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    codes = [aspect.code for aspect in manifest.aspects]
    if manifest.task != "aspect#polarity":
        raise BundleError(f"This model finds only the {manifest.task}, so it cannot serve a shop.")
    if not isinstance(manifest.name, str) or not _NAME.fullmatch(manifest.name):
        raise BundleError("A model's name is up to 100 letters, digits, spaces, dots and dashes.")
    if not {VOCABULARY, WEIGHTS} <= manifest.checksums.keys() <= loading.FILES:
        raise BundleError(f"{MANIFEST} must list {VOCABULARY}, {WEIGHTS} and at most {GRAPH} too.")
    if not (
        codes
        and all(isinstance(part, str) and part for aspect in manifest.aspects for part in aspect)
        and all(map(_ASPECT_CODE.fullmatch, codes))
        and len(set(codes)) == len(codes)
    ):
        raise BundleError("Each aspect needs its own code of up to 50 letters, and two names.")
    try:
        json.dumps(manifest.scores, allow_nan=False)
    except ValueError as error:
        raise BundleError(f"The scores in {MANIFEST} are not all numbers.") from error
    return manifest


def _try_out(folder: Path) -> None:
    try:
        Tagger.load(folder, device="cpu", threads=1).tag(PLAIN_TEXT)
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise BundleError(f"The model does not run: {error}") from error


def _parts(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, _PART_SIZE), b"")


def usable() -> QuerySet[Bundle]:
    """Every model whose files are at hand: not those that only earlier releases shipped."""
    shipped = [one.pk for one in Bundle.objects.defer("scores") if loading.is_in_this_release(one)]
    found = Bundle.objects.filter(pk__in=shipped) | Bundle.objects.filter(source__isnull=False)
    return found.order_by("name", "-pk")


def find(name: str) -> Bundle:
    """A shipped model, the newest added one of this name, or `name@version`."""
    if name in shipped_names():
        return bundles.register_shipped()[name]
    plain, _at, version = name.partition("@")
    known = Bundle.objects.filter(name=plain, fingerprint__startswith=version)
    if bundle := known.order_by("pk").last():
        return bundle
    raise BundleError(f"There is no model {name!r}. Choose from: {', '.join(map(str, usable()))}.")


def fits(bundle: Bundle, category: Category) -> bool:
    """Whether the model knows every aspect that the category has now."""
    return bool(category.bundle) and category.aspect_names().keys() <= bundle.aspect_names().keys()


def switch(
    category: Category, bundle: Bundle | None, *, by: str = "", is_rollback: bool = False
) -> bool:
    """Make the model serve the category, which leaves its reviews stale. False if it did so."""
    if bundle and not usable().filter(pk=bundle.pk).exists():
        message = _("%(model)s came with another release of Khenche. Add it from a folder first.")
        raise ValidationError(message % {"model": bundle})
    with ledger.locked(category.shop):
        category.refresh_from_db(fields=["bundle"])
        if category.bundle == bundle:
            return False
        Activation.objects.create(
            category=category,
            bundle=bundle,
            previous=category.bundle,
            made_by=by,
            is_rollback=is_rollback,
        )
        category.bundle = bundle
        category.save(update_fields=["bundle"])
    return True


@transaction.atomic
def activate(
    category: Category, bundle: Bundle | None, *, by: str = "", is_rollback: bool = False
) -> RetagJob:
    """Switch models, and start the job that brings the category's reviews up to date."""
    switch(category, bundle, by=by, is_rollback=is_rollback)
    return jobs.start(RetagJob(shop=category.shop, category=category, only_stale=True), by=by)


def last_change(category: Category) -> Activation | None:
    """The change that a rollback would undo."""
    standing = Activation.objects.filter(category=category, is_undone=False, is_rollback=False)
    return standing.order_by("pk").last()


def roll_back(category: Category, *, by: str = "") -> RetagJob:
    """Undo the latest change of model. Done again, it undoes the one before."""
    with ledger.locked(category.shop):
        change = last_change(category)
        if change is None:
            raise ValidationError(_("This category has no change of model to roll back."))
        change.is_undone = True
        change.save(update_fields=["is_undone"])
        previous = change.previous
        if previous and previous.is_shipped:
            previous = bundles.register_shipped().get(previous.name, previous)
        return activate(category, previous, by=by, is_rollback=True)


def stale_counts() -> dict[int, int]:
    """How many reviews of each category are stale, by its id. It reads every review."""
    stale = scopes.stale(Review.objects.all()).values_list("product__category")
    return dict(stale.annotate(reviews=Count("*")).order_by())


def recent_stale_counts() -> dict[int, int]:
    """As of five minutes ago at most, and counted afresh once a model changes or a job ends."""
    serving = list(Category.objects.order_by("pk").values_list("pk", "bundle"))
    ended = RetagJob.objects.aggregate(last=Max("ended_at"))["last"]
    key = f"stale-{checksum(repr((serving, ended)).encode())}"
    return cache.get_or_set(key, stale_counts, 300) or {}


def scores(bundle: Bundle) -> dict[str, float]:
    """The micro F1 that the manifest states at each level, where it states one."""
    found = {}
    for level in LEVELS:
        with suppress(KeyError, TypeError, ValueError):
            found[level] = float(bundle.scores[level]["aspect#polarity"]["micro"]["f1"])
    return found
