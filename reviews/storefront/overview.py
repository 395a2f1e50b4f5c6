"""The top of a product page: stars, pros and cons. It ignores the page's filters."""

from functools import cached_property
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.html import json_script
from django.utils.safestring import SafeString, mark_safe

from reviews.catalog.models import Polarity, Product
from reviews.insights import summaries
from reviews.insights.stars import Stars
from reviews.storefront import excerpts
from reviews.storefront.facets import Choice, Facets, star_label
from reviews.storefront.filters import RATINGS

LONGEST_QUOTE = 140


class Point(NamedTuple):
    claim: summaries.Claim
    name: str
    link: str
    quote: str


class Overview:
    def __init__(self, product: Product, facets: Facets) -> None:
        self.product, self.names, self.filters = product, facets.names, facets.filters.cleared()
        # Under no filter but aspects and polarity, the chips' counts serve here too.
        is_shared = facets.scope == self.filters.selection
        self.counts = facets if is_shared else Facets(self.filters, self.names)
        self.stars = Stars({key: count.reviews for key, count in self.counts.by_rating.items()})

    def star_rows(self) -> list[Choice]:
        return [
            Choice(
                str(rating),
                star_label(rating),
                self.filters.link(ratings=[rating]),
                size=self.stars.by_rating.get(rating, 0),
            )
            for rating in RATINGS
        ]

    @cached_property
    def points(self) -> list[Point]:
        counts = {
            code: count for code, count in self.counts.by_aspect.items() if code in self.names
        }
        quotes = summaries.quotes(self.product.pk, summaries.pros_and_cons(counts))
        return [
            Point(
                claim,
                self.names[claim.aspect],
                self.filters.link(aspects=[claim.aspect], polarity=claim.polarity.value),
                excerpts.opening(quote, LONGEST_QUOTE),
            )
            for claim, quote in quotes.items()
        ]

    def pros(self) -> list[Point]:
        return [point for point in self.points if point.claim.polarity == Polarity.POSITIVE]

    def cons(self) -> list[Point]:
        return [point for point in self.points if point.claim.polarity == Polarity.NEGATIVE]

    def address(self) -> str:
        return f"{settings.KHENCHE_URL}{self.filters.path}"

    def structured_data(self) -> SafeString:
        """schema.org data for search engines, as a script element."""
        data: dict[str, Any] = {
            "@context": "https://schema.org",
            "@type": "Product",
            "name": self.product.name,
            "url": self.address(),
        }
        if self.product.sku:
            data["sku"] = self.product.sku
        if self.stars.mean:
            data["aggregateRating"] = {
                "@type": "AggregateRating",
                "ratingValue": round(self.stars.mean, 1),
                "ratingCount": self.stars.rated,
                "bestRating": 5,
                "worstRating": 1,
            }
        return mark_safe(json_script(data).replace("application/json", "application/ld+json", 1))
