"""A narrow copy of each review, to count from where no running count answers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from django.db import models
from django.db.models import Q, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan

from reviews.catalog.models.reviews import Review, Status
from reviews.catalog.models.shops import Product, Shop
from reviews.catalog.models.tags import ANY_ASPECT

Flags = tuple[bool, ...]  # positive, neutral, negative

_SIGNS = {"positive": "+", "neutral": "=", "negative": "-"}
_THE_REST = ("day", "product", "rating", "answered", *_SIGNS, "status", "source", "opinions")


class Gist(models.Model):
    """All that filters ask of a review, so that counting needs no join. ledger.py writes it."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, db_constraint=False)
    shop = models.ForeignKey(
        Shop, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    product = models.ForeignKey(
        Product, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    recency = models.BigIntegerField()
    day = models.DateField(null=True)
    rating = models.SmallIntegerField(null=True)
    answered = models.BooleanField()
    # Of anything in the review.
    positive = models.BooleanField()
    neutral = models.BooleanField()
    negative = models.BooleanField()
    status = models.CharField(max_length=10)
    source = models.CharField(max_length=100)
    variant = models.CharField(max_length=300)
    opinions = models.TextField(help_text="A line for each: its sign, a tab, the aspect.")

    class Meta:
        indexes = (
            models.Index(fields=["shop", "recency"], name="gist_shop"),
            models.Index(fields=["product", "recency"], name="gist_product"),
            # With every column, so that a variant's reviews are read side by side.
            models.Index(fields=["shop", "variant", "recency", *_THE_REST], name="gist_variant"),
            models.Index(
                fields=["shop", "status", "recency"],
                condition=~Q(status=Status.PUBLISHED),
                name="gist_unpublished",
            ),
        )

    def __str__(self) -> str:
        return f"Gist of review {self.pk}"


def overall(opinions: Iterable[Flags]) -> Flags:
    """Whether anything is praised, anything neutral, and anything blamed."""
    return tuple(map(any, zip((False, False, False), *opinions, strict=True)))


def write_opinions(opinions: Mapping[str, Flags]) -> str:
    return "".join(_lines(*item) for item in sorted(opinions.items()))


@lru_cache(maxsize=4096)
def _lines(aspect: str, flags: Flags) -> str:
    signs = (sign for sign, is_said in zip(_SIGNS.values(), flags, strict=True) if is_said)
    return "".join(f"{sign}\t{aspect}\n" for sign in signs)


@dataclass(frozen=True, eq=False)
class Opinion:
    """Each exists once, so it can be hashed by identity, which is what makes tallies quick."""

    aspect: str
    flags: Flags


_the_opinion = cache(Opinion)


@lru_cache(maxsize=30_000)
def read_opinions(text: str) -> tuple[Opinion, ...]:
    """Each aspect with its flags, and ANY_ASPECT with those of the whole review."""
    lines = text.split("\n")[:-1]
    found = {
        aspect: tuple(f"{sign}\t{aspect}" in lines for sign in _SIGNS.values())
        for aspect in sorted({line[2:] for line in lines})
    }
    found[ANY_ASPECT] = overall(found.values())
    return tuple(map(_the_opinion, found, found.values()))


def says(aspect: str, polarity: str = "") -> Q:
    """Matches the gists that mention an aspect, with the polarity if one is given."""
    if aspect == ANY_ASPECT:
        return Q((polarity, True)) if polarity else Q()
    if "\n" in aspect:  # no code, and it could match two lines
        return Q(pk__in=[])
    # Not `contains`, which ignores case on SQLite.
    line = f"{_SIGNS.get(polarity, '')}\t{aspect}\n"
    return Q(GreaterThan(StrIndex("opinions", Value(line)), 0))
