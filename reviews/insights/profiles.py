"""What a set of reviews comes to: its size, its stars, and its opinions of each aspect."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import sub
from typing import Any

from reviews.catalog import counting
from reviews.catalog.counting import Count, add
from reviews.catalog.selection import Selection
from reviews.insights import estimates, periods
from reviews.insights.estimates import Estimate
from reviews.insights.stars import Stars


@dataclass(frozen=True)
class Profile:
    selection: Selection
    by_rating: dict[int, Count] = field(default_factory=dict)
    by_aspect: dict[str, Count] = field(default_factory=dict)

    @property
    def total(self) -> Count:
        return add(self.by_rating.values())

    @property
    def stars(self) -> Estimate | None:
        reviews = {rating: count.reviews for rating, count in self.by_rating.items()}
        return estimates.mean_stars(Stars(reviews))

    @property
    def net(self) -> Estimate | None:
        """None where no opinion was found: reviews that no model has read are not neutral."""
        total = self.total
        has_opinions = total.positive or total.neutral or total.negative
        return estimates.net_sentiment(total) if has_opinions else None

    def net_of(self, aspect: str) -> Estimate | None:
        return estimates.net_sentiment(self.by_aspect.get(aspect, Count()))

    def without(self, part: "Profile") -> "Profile":
        """The counts that remain when some of these reviews are taken away."""
        return Profile(
            self.selection,
            _less(self.by_rating, part.by_rating),
            _less(self.by_aspect, part.by_aspect),
        )


def profile(selection: Selection) -> Profile:
    """Its aspects run from the most mentioned to the least."""
    by_rating, by_aspect = counting.by_rating_and_by_aspect(selection)
    ranked = sorted(by_aspect.items(), key=lambda item: (-item[1].reviews, item[0]))
    return Profile(selection, by_rating, dict(ranked))


def ratings_by_product(selection: Selection) -> dict[int, dict[int, Count]]:
    return _by_product(selection, "rating")


def aspects_by_product(selection: Selection, ids: Iterable[int]) -> dict[int, dict[str, Count]]:
    products = tuple(ids)
    return _by_product(selection.but(products=products), "aspect") if products else {}


def busiest_products(selection: Selection, most: int) -> list[int]:
    """Ranked over the whole months that the period touches, which the running counts hold."""
    sizes = counting.size_by_product(periods.whole_months(selection))
    return sorted(sizes, key=lambda product: (-sizes[product], product))[:most]


def _by_product(selection: Selection, group: counting.Group) -> dict[int, dict[Any, Count]]:
    products: dict[int, dict[Any, Count]] = defaultdict(dict)
    for (product, key), count in counting.count(selection, "product", group).items():
        products[product][key] = count
    return dict(products)


def _less(whole: dict[Any, Count], part: dict[Any, Count]) -> dict[Any, Count]:
    return {key: Count(*map(sub, count, part.get(key, Count()))) for key, count in whole.items()}
