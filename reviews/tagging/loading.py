"""Loads each model once a process."""

from functools import lru_cache

from django.conf import settings

from nlp import Tagger
from reviews.catalog.models import Bundle


def tagger_for(bundle: Bundle) -> Tagger:
    return _load(bundle.name, bundle.fingerprint)


@lru_cache(maxsize=8)
def _load(name: str, fingerprint: str) -> Tagger:
    return Tagger.load(name, device=settings.KHENCHE_DEVICE, threads=settings.KHENCHE_THREADS)
