"""Reviews by stars, and their mean."""

from collections import defaultdict
from dataclasses import dataclass

from reviews.catalog import counting
from reviews.catalog.selection import Selection


@dataclass(frozen=True)
class Stars:
    by_rating: dict[int, int]  # rating 0 holds the reviews without stars

    @property
    def reviews(self) -> int:
        return sum(self.by_rating.values())

    @property
    def rated(self) -> int:
        return self.reviews - self.by_rating.get(0, 0)

    @property
    def mean(self) -> float | None:
        if not self.rated:
            return None
        return sum(rating * count for rating, count in self.by_rating.items()) / self.rated


def stars_of(selection: Selection) -> Stars:
    counts = counting.count_by(selection, "rating")
    return Stars({rating: count.reviews for rating, count in counts.items()})


def stars_by_product(selection: Selection) -> dict[int, Stars]:
    """By product id. A product without reviews gets empty Stars when looked up."""
    products: dict[int, Stars] = defaultdict(lambda: Stars({}))
    for (product_id, rating), count in counting.count(selection, "product", "rating").items():
        products[product_id].by_rating[rating] = count.reviews
    return products
