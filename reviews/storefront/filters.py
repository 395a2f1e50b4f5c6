"""The state of a product page, which lives wholly in its address."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.core.exceptions import BadRequest
from django.http import QueryDict

from reviews.catalog import paging
from reviews.catalog.inputs import MAX_LENGTHS, normalise
from reviews.catalog.models import Polarity, Product
from reviews.catalog.privacy import mask
from reviews.catalog.selection import Selection

MAX_QUERY_LENGTH = 200
DEFAULT_ORDER = "newest"
RATINGS = (5, 4, 3, 2, 1)


@dataclass(frozen=True)
class Filters:
    path: str
    selection: Selection
    order: str = DEFAULT_ORDER

    def parameters(self, **changes: Any) -> list[tuple[str, Any]]:
        """The query for these filters, with some of the selection's fields changed."""
        state = vars(self.selection) | changes
        pairs = [
            *(("aspect", aspect) for aspect in state["aspects"]),
            ("polarity", state["polarity"]),
            *(("stars", rating) for rating in state["ratings"]),
            ("variant", state["variant"]),
            ("q", state["words"]),
            ("sort", "" if self.order == DEFAULT_ORDER else self.order),
            ("after", state.get("after")),
        ]
        return [(name, value) for name, value in pairs if value]

    def query(self, **changes: Any) -> str:
        parameters = self.parameters(**changes)
        return f"?{urlencode(parameters)}" if parameters else ""

    def link(self, **changes: Any) -> str:
        return f"{self.path}{self.query(**changes)}#reviews"

    def cleared(self) -> "Filters":
        everything = Selection(self.selection.shop, self.selection.products)
        return Filters(self.path, everything, self.order)


def read_filters(query: QueryDict, product: Product, path: str) -> Filters:
    """Raises BadRequest for a value that the page could not have offered."""
    known = {code.upper(): code for code in product.category.aspect_names()}
    codes = [one_of(code.upper(), known) for code in query.getlist("aspect") if code]
    stars = one_of(query.get("stars", ""), [str(rating) for rating in RATINGS])
    variant = read_text(query, "variant", MAX_LENGTHS["variant"])
    if mask(variant) != variant:  # or guessing at it would tell what is behind the mask
        raise BadRequest("A masked variant is no filter.")
    selection = Selection(
        product.shop,
        products=(product.pk,),
        aspects=tuple(known[code] for code in dict.fromkeys(codes)),
        polarity=one_of(query.get("polarity", "").lower(), Polarity.values),
        ratings=(int(stars),) if stars else (),
        variant=variant,
        words=read_text(query, "q"),
    )
    return Filters(path, selection, one_of(query.get("sort", ""), paging.ORDERS) or DEFAULT_ORDER)


def read_text(query: QueryDict, name: str, limit: int = MAX_QUERY_LENGTH) -> str:
    text = normalise(query.get(name, ""))
    if len(text) > limit:
        raise BadRequest(f"{name} is longer than {limit} characters.")
    return text


def one_of(value: str, choices: Collection[str]) -> str:
    if value and value not in choices:
        raise BadRequest("This is not one of the page's choices.")
    return value
