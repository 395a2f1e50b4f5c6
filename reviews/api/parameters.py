"""What callers send in queries, and the pieces that bodies share."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from reviews.api.errors import Refusal
from reviews.api.gate import ApiRequest
from reviews.catalog import bundles
from reviews.catalog.inputs import normalise
from reviews.catalog.models import Category, Product, Shop
from reviews.catalog.privacy import mask
from reviews.catalog.selection import Selection

MOST_ON_A_PAGE = 200
# The shopper's page has no filter but these, so a caller without a key has none either.
OPEN_FILTERS = {"aspect", "polarity", "rating", "variant", "q", "order", "limit", "after"}

Text = Annotated[str, Field(max_length=300), AfterValidator(normalise)]
Stars = Annotated[int, Field(ge=1, le=5)]
Day = Annotated[date, Field(ge=date(1970, 1, 1), lt=date(2200, 1, 1))]
StatusName = Literal["published", "pending", "hidden"]


class Body(BaseModel):
    # A misspelt field is an error, not a value that is silently lost.
    model_config = ConfigDict(extra="forbid")


class Paging(BaseModel):
    limit: int = Field(50, ge=1, le=MOST_ON_A_PAGE)
    after: Text = Field("", description="Set for you in the `next` URL.")


class Scope(BaseModel):
    rating: list[Stars] = Field([], max_length=5, description="Repeat it for several.")
    variant: Text = ""
    source: Text = Field("", description="Needs a key.")
    category: Text = Field("", description="A category's slug. Needs a key.")
    start: Day | None = Field(None, description="The first day, in the shop's zone. Needs a key.")
    end: Day | None = Field(None, description="The last day. Needs a key.")

    def selection(self, request: ApiRequest, product: Product | None) -> Selection:
        if request.key is None:
            self._check_open()
        if self.start and self.end and self.start > self.end:
            raise Refusal(422, "end", "The period ends before it starts.")
        return Selection(
            request.auth,
            products=(product.pk,) if product else (),
            category=category_of(request.auth, self.category).pk if self.category else None,
            ratings=tuple(self.rating),
            variant=self.variant,
            source=self.source,
            start=self.start,
            end=self.end,
        )

    def _check_open(self) -> None:
        for name in self.model_dump(exclude_defaults=True, exclude=OPEN_FILTERS):
            raise Refusal(401, name, "This filter needs a key.")
        if mask(self.variant) != self.variant:
            # An answer would confirm a guess at what the mask hides.
            raise Refusal(401, "variant", "Filtering by contact details needs a key.")


def category_of(shop: Shop, slug: str) -> Category:
    """The category with this slug, or the default one for none."""
    wanted: dict[str, Any] = {"slug": slug} if slug else {"is_default": True}
    if category := shop.categories.select_related("bundle").filter(**wanted).first():
        return category
    raise Refusal(422, "category", "The shop has no category with this slug.")


def check_aspects(shop: Shop, codes: list[str]) -> None:
    known = bundles.aspect_names(shop) if codes else {}
    if not set(codes) <= set(known):
        raise Refusal(422, "aspect", f"The shop's aspects are: {', '.join(known) or 'none'}.")


def next_url(request: ApiRequest, cursor: str | None) -> str | None:
    if cursor is None:
        return None
    query = request.GET.copy()
    query["after"] = cursor
    return request.build_absolute_uri(f"?{query.urlencode()}")
