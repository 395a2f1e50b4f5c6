"""Which model serves a category."""

from typing import Any

from nlp.bundle import Manifest, read_manifest, shipped_names
from reviews.catalog.models import Bundle, Category, Shop


def register(manifest: Manifest, *, is_shipped: bool = False) -> Bundle:
    values: dict[str, Any] = {
        "aspects": [{"code": a.code, "vi": a.vi, "en": a.en} for a in manifest.aspects],
        "scores": manifest.scores,
        "is_shipped": is_shipped,
    }
    key = {"name": manifest.name, "fingerprint": manifest.fingerprint}
    return Bundle.objects.get_or_create(values, **key)[0]


def register_shipped() -> dict[str, Bundle]:
    """The models in this release, by name. Categories on an earlier release's move to them."""
    current = {name: register(read_manifest(name), is_shipped=True) for name in shipped_names()}
    for name, bundle in current.items():
        behind = Category.objects.filter(bundle__name=name, bundle__is_shipped=True)
        if (behind := behind.exclude(bundle=bundle)).exists():
            behind.update(bundle=bundle)
    return current


def aspect_names(shop: Shop) -> dict[str, str]:
    """The names of all the shop's aspects in the active language, by code."""
    bundles = Bundle.objects.filter(categories__shop=shop).order_by("pk")
    return {code: name for bundle in bundles for code, name in bundle.aspect_names().items()}
