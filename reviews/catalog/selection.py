"""A filtered view of a shop's reviews. Lists, counts and exports all start from one."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any, TypeVar

from django.db.models import Exists, OuterRef, QuerySet

from reviews.catalog import search
from reviews.catalog.models import ANY_ASPECT, Gist, Mention, Review, Shop, Status
from reviews.catalog.models.gists import says

RowT = TypeVar("RowT", Review, Gist)


@dataclass(frozen=True)
class Selection:
    shop: Shop
    products: tuple[int, ...] = ()
    category: int | None = None
    # A review must mention every one of the aspects, each with the polarity if one is given.
    # A polarity alone asks for it on any aspect.
    aspects: tuple[str, ...] = ()
    polarity: str = ""
    ratings: tuple[int, ...] = ()
    variant: str = ""
    source: str = ""
    words: str = ""
    # Days in the shop's zone, both included. Either one leaves the undated reviews out.
    start: date | None = None
    end: date | None = None
    dated: bool | None = None
    answered: bool | None = None
    status: str | None = Status.PUBLISHED  # None for every status

    def but(self, **changes: Any) -> "Selection":
        return Selection(**vars(self) | changes)  # twice as quick as dataclasses.replace

    @property
    def required_aspects(self) -> tuple[str, ...]:
        return self.aspects or ((ANY_ASPECT,) if self.polarity else ())

    @property
    def only_product(self) -> int | None:
        return self.products[0] if len(self.products) == 1 else None

    def mention_filter(self, aspect: str) -> dict[str, Any]:
        """It names the product or the shop, which lets the database start from the mentions."""
        scope = {"product": self.only_product} if self.only_product else {"shop": self.shop.pk}
        return {"aspect": aspect, **scope} | ({self.polarity: True} if self.polarity else {})

    def reviews(self) -> QuerySet[Review]:
        """The reviews, in no order. paging.py orders them and loads their spans."""
        return self.with_mentions(self.aspects)

    def with_mentions(self, aspects: tuple[str, ...]) -> QuerySet[Review]:
        """Like `reviews`, for a caller that joins some of the required mentions itself."""
        reviews = self._narrow(Review.objects.all())
        if self.answered is not None:
            reviews = reviews.exclude(reply="") if self.answered else reviews.filter(reply="")
        if self.polarity and not self.aspects:
            reviews = reviews.filter(**{f"gist__{self.polarity}": True})
        for aspect in aspects:
            mentions = Mention.objects.filter(review=OuterRef("pk"), **self.mention_filter(aspect))
            reviews = reviews.filter(Exists(mentions))
        return reviews

    def gists(self) -> QuerySet[Gist]:
        """The same reviews' gists, which are quicker to count."""
        gists = self._narrow(Gist.objects.all())
        if self.variant and not self.only_product:
            gists = gists.filter(shop=self.shop.pk)  # the variants' index starts with it
        if self.answered is not None:
            gists = gists.filter(answered=self.answered)
        return gists.filter(*(says(aspect, self.polarity) for aspect in self.required_aspects))

    def _narrow(self, rows: QuerySet[RowT]) -> QuerySet[RowT]:
        """Apply the filters that reviews and gists spell alike."""
        rows = rows.filter(**self._plain_filters())
        if self.status not in (None, Status.PUBLISHED):
            rows = rows.exclude(status=Status.PUBLISHED)  # names the partial index
        if self.words.strip():
            if not (terms := search.query_terms(self.words)):
                return rows.none()
            rows = rows.filter(pk__in=search.matching_ids(terms, self.only_product))
        return rows

    def _plain_filters(self) -> dict[str, Any]:
        # For one product, the shop is checked through it, which leaves the planner one index.
        filters = {
            "product__shop" if self.products else "shop": self.shop.pk,
            "product__in": self.products,
            "product__category": self.category,
            "rating__in": self.ratings,
            "variant": self.variant,
            "source": self.source,
            "status": self.status,
        }
        return {name: value for name, value in filters.items() if value} | self.recency_filter()

    def recency_filter(self) -> dict[str, Any]:
        """The period, as lookups that fit reviews and mentions alike."""
        filters = {}
        if self.start:
            filters["recency__gte"] = self._instant(self.start, time.min)
        if self.end:
            filters["recency__lte"] = self._instant(self.end, time(23, 59, 59, fold=1))
        if self.start or self.end or self.dated:
            filters["recency__gt"] = 0
        if self.dated is False:
            filters["recency"] = 0
        return filters

    def _instant(self, day: date, clock: time) -> int:
        return int(datetime.combine(day, clock, self.shop.zone).timestamp())
