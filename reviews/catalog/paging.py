"""Keyset paging: the hundredth page costs what the first does."""

import re
from dataclasses import dataclass

from django.core.exceptions import BadRequest
from django.db.models import BigIntegerField, F, Func, Q, QuerySet, Value
from django.db.models.lookups import LessThan

from reviews.catalog.models import Review, Status
from reviews.catalog.selection import Selection

ORDERS = {
    "newest": ("recency", "pk"),
    "helpful": ("helpful_count", "recency", "pk"),
}
NEAREST = 1000
_FEW = (Status.PENDING, Status.HIDDEN)
_CURSOR_PART = re.compile(r"[0-9]{1,18}")


class _Row(Func):
    template = "(%(expressions)s)"
    output_field = BigIntegerField()


@dataclass(frozen=True)
class Page:
    reviews: list[Review]
    next_cursor: str | None


def with_spans(reviews: QuerySet[Review]) -> QuerySet[Review]:
    return reviews.select_related("tagging", "correction")


def page(
    selection: Selection,
    *,
    order: str = "newest",
    after: str = "",
    size: int = 20,
    with_products: bool = True,
) -> Page:
    """The reviews after a cursor, with their spans. A bad cursor is a BadRequest."""

    def load(reviews: QuerySet[Review]) -> list[Review]:
        reviews = reviews.select_related("product") if with_products else reviews
        return list(with_spans(reviews)[: size + 1])

    if not selection.words.strip():
        found = load(_ordered(selection, order, after))
    else:
        # The database cannot tell how far apart the matches lie, and could read the whole shop
        # in order for a word that it lacks. So try the nearest reviews, and then sort the matches.
        nearest = _ordered(selection.but(words=""), order, after).values("pk")[:NEAREST]
        among = Selection(selection.shop, selection.products, words=selection.words, status=None)
        unindexed = [(F(key) + 0).desc() for key in ORDERS[order]]
        found = load(among.reviews().filter(pk__in=nearest).order_by(*unindexed))
        if len(found) <= size:
            found = load(_ordered(selection, order, after).order_by(*unindexed))
    if len(found) <= size:
        return Page(found, None)
    last = found[size - 1]
    return Page(found[:size], "-".join(str(getattr(last, name)) for name in ORDERS[order]))


def _ordered(selection: Selection, order: str, after: str) -> QuerySet[Review]:
    keys: tuple[str, ...] = ORDERS[order]
    aspects = selection.aspects
    is_narrow = selection.words or len(selection.products) > 1 or selection.status in _FEW
    if aspects and order == "newest" and not is_narrow:
        # Walk the mentions' own index, so that a rare aspect is as quick as a common one.
        join = selection.mention_filter(aspects[0]) | selection.recency_filter()
        reviews: QuerySet[Review] = (
            selection.with_mentions(aspects[1:])
            .filter(**{f"mentions__{name}": value for name, value in join.items()})
            .alias(mention_recency=F("mentions__recency"), mention_review=F("mentions__review"))
        )
        keys = ("mention_recency", "mention_review")
    else:
        reviews = selection.reviews()
    if after:
        reviews = reviews.filter(_before(keys, _parse(after, len(keys))))
    return reviews.order_by(*(f"-{key}" for key in keys))


def _parse(cursor: str, length: int) -> list[int]:
    parts = cursor.split("-")
    if len(parts) != length or not all(_CURSOR_PART.fullmatch(part) for part in parts):
        raise BadRequest("This is not a paging cursor.")
    return [int(part) for part in parts]


def _before(keys: tuple[str, ...], values: list[int]) -> Q:
    """A comparison of whole rows, which both databases answer with one seek in the index."""
    return Q(LessThan(_Row(*map(F, keys)), _Row(*map(Value, values))))
