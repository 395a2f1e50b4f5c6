"""Compares headers and keywords regardless of case, diacritics and punctuation."""

import re
import unicodedata
from functools import lru_cache

CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
ACCENTS = re.compile("[\u0300-\u036f]")
WORD = re.compile(r"[a-z0-9]+")


@lru_cache(maxsize=4096)
def words(text: str) -> str:
    """`Nội_dung (reviewText)` becomes `noi dung review text`."""
    plain = ACCENTS.sub("", unicodedata.normalize("NFKD", text[:300]))
    return " ".join(WORD.findall(CAMEL_HUMP.sub(" ", plain).lower().replace("đ", "d")))


def key(text: str) -> str:
    """`review_id`, `Review ID` and `reviewid` share one key."""
    return words(text).replace(" ", "")


def keys(listing: str) -> tuple[str, ...]:
    """The keys of a comma-separated list of names, in order."""
    return tuple(key(name) for name in listing.split(","))


def phrases(listing: str) -> tuple[str, ...]:
    return tuple(words(phrase) for phrase in listing.split(","))


def mentions(text: str, wanted: tuple[str, ...]) -> bool:
    padded = f" {words(text)} "
    return any(f" {phrase} " in padded for phrase in wanted)
