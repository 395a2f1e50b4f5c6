"""Loads each model once a process, from the package or from its copy in the database."""

import hashlib
import json
import logging
import time
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from django.conf import settings
from filelock import FileLock

from nlp import BundleError, Tagger
from nlp.bundle import (
    GRAPH,
    MANIFEST,
    VOCABULARY,
    WEIGHTS,
    checksum,
    locate,
    read_manifest,
    shipped_names,
)
from reviews.catalog.models import Bundle
from reviews.tagging.models import BundleSource, LoadFailure

logger = logging.getLogger(__name__)

FILES = {VOCABULARY, WEIGHTS, GRAPH}
RETRY_SECONDS = 30

_loading = Lock()
_failures: dict[int, tuple[float, str]] = {}  # by bundle: when, and why


def tagger_for(bundle: Bundle, device: str | None = None) -> Tagger:
    """The bundle's tagger, on KHENCHE_DEVICE unless told. Raises TaggerError if it cannot load."""
    with _loading:
        return _load(bundle, bundle.fingerprint, device or settings.KHENCHE_DEVICE)


def light_tagger_for(bundle: Bundle) -> Tagger:
    """For the web process, which must never load torch."""
    source = BundleSource.objects.filter(bundle=bundle).first()
    if source and GRAPH not in json.loads(source.manifest)["checksums"]:
        raise BundleError(f"{bundle} needs torch, so only workers and commands can run it.")
    return tagger_for(bundle, "cpu")


@lru_cache(maxsize=8)
def _load(bundle: Bundle, fingerprint: str, device: str) -> Tagger:
    return Tagger.load(folder_of(bundle), device=device, threads=settings.KHENCHE_THREADS)


def is_in_this_release(bundle: Bundle) -> bool:
    name = bundle.name
    return name in shipped_names() and read_manifest(name).fingerprint == bundle.fingerprint


def manifest_of(bundle: Bundle) -> dict[str, Any]:
    """The manifest's fields, without fetching the bundle. Empty if its files are gone."""
    if is_in_this_release(bundle):
        return json.loads(read_manifest(bundle.name).to_json())
    return json.loads(bundle.source.manifest) if hasattr(bundle, "source") else {}


def folder_of(bundle: Bundle) -> Path:
    """Where the bundle's files are on this machine. Missing or damaged ones are fetched."""
    if is_in_this_release(bundle):
        return locate(bundle.name)
    source = BundleSource.objects.filter(bundle=bundle).first()
    if source is None:
        raise BundleError(f"{bundle} came with another release of Khenche, and is not in this one.")
    manifest = source.manifest.encode()
    folder = settings.KHENCHE_HOME / "models" / checksum(manifest)[:16]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        for name, digest in json.loads(manifest)["checksums"].items():
            # A manifest that came in a backup could name any path.
            if name in FILES and _digest(folder / name) != digest:
                parts = source.parts.filter(file=name).order_by("pk")
                with (folder / name).open("wb") as file:
                    file.writelines(parts.values_list("content", flat=True).iterator(chunk_size=1))
        if _digest(folder / MANIFEST) != checksum(manifest):
            (folder / MANIFEST).write_bytes(manifest)
    return folder


def _digest(path: Path) -> str | None:
    if not path.exists():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def note_failure(bundle: Bundle, error: Exception) -> None:
    """Leave the model alone for a while in this process, and tell the admin why."""
    message = f"The model {bundle} cannot be used: {error}"
    logger.error(message)
    _failures[bundle.pk] = time.monotonic(), message
    _load.cache_clear()
    LoadFailure.objects.update_or_create({"error": message}, bundle=bundle)


def note_success(bundle: Bundle) -> None:
    _failures.pop(bundle.pk, None)
    if hasattr(bundle, "failure"):
        LoadFailure.objects.filter(bundle=bundle).delete()


def recent_failures() -> dict[int, str]:
    """Why each model that this process will not try yet failed, by the bundle's id."""
    oldest = time.monotonic() - RETRY_SECONDS
    return {pk: message for pk, (when, message) in _failures.copy().items() if when > oldest}
