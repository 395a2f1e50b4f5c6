"""Products side by side, as the shop page and the comparison show them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.urls import reverse

from nlp.text import canonical, fold
from reviews.catalog import counting
from reviews.catalog.counting import Count
from reviews.catalog.models import Product, Shop
from reviews.catalog.selection import Selection
from reviews.insights import summaries
from reviews.insights.stars import Stars, stars_by_product
from reviews.storefront.facets import Choice
from reviews.storefront.filters import Filters


@dataclass(frozen=True)
class Item:
    product: Product
    filters: Filters
    stars: Stars
    counts: dict[str, Count]
    names: Mapping[str, str]

    def standouts(self) -> list[Choice]:
        return [self.opinion(c.aspect, c.polarity.value) for c in summaries.standouts(self.counts)]

    def opinion(self, aspect: str, polarity: str) -> Choice:
        count = self.counts.get(aspect, Count())
        link = self.filters.link(aspects=[aspect], polarity=polarity)
        size = getattr(count, polarity or "reviews")
        return Choice(polarity, self.names[aspect], link, size=size, split=count)


def make_items(
    shop: Shop, products: Sequence[Product], names: Mapping[int, Mapping[str, str]]
) -> list[Item]:
    """`names` holds each category's aspect names. Two queries serve any number of products."""
    if not products:
        return []
    selection = Selection(shop, products=tuple(product.pk for product in products))
    stars = stars_by_product(selection)
    counts: dict[int, dict[str, Count]] = defaultdict(dict)
    for (product_id, aspect), count in counting.count(selection, "product", "aspect").items():
        counts[product_id][aspect] = count
    items = []
    for product in products:
        path = reverse("storefront:product", args=[shop.slug, product.slug])
        known = names[product.category_id]
        said = {code: count for code, count in counts[product.pk].items() if code in known}
        filters = Filters(path, Selection(shop, products=(product.pk,)))
        items.append(Item(product, filters, stars[product.pk], said, known))
    return items


def name_matches(name: str, terms: Sequence[str]) -> bool:
    """Whether each term begins a word of the name, by the rules of the reviews' search."""
    words = _words_of(name)
    return all(f" {term}" in words for term in terms)


@lru_cache(maxsize=20_000)
def _words_of(name: str) -> str:
    words = re.findall(r"[^\W_]+", name)
    return "".join(f" {canonical(word)} {fold(word)}" for word in words)
