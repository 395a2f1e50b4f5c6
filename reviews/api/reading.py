"""Lists reviews, and decides how much of each a caller sees."""

from datetime import date, datetime
from typing import Annotated, Any, Literal

from django.core.exceptions import BadRequest
from ninja import Path, Query, Router
from pydantic import BaseModel, Field, WithJsonSchema

from reviews.api.access import PUBLIC, READ, product_of
from reviews.api.errors import Refusal
from reviews.api.gate import ApiRequest
from reviews.api.parameters import Paging, Scope, StatusName, Text, check_aspects, next_url
from reviews.catalog import paging
from reviews.catalog.models import Product, Review
from reviews.catalog.privacy import mask, shorten_name

router = Router(tags=["Reviews"])

# Described as a plain array, since many OpenAPI tools cannot read a tuple.
_ARRAY = {"type": "array", "items": {"type": ["integer", "string"]}, "minItems": 3, "maxItems": 3}
Label = Annotated[tuple[int, int, str], WithJsonSchema(_ARRAY)]


class ReviewOut(BaseModel):
    id: int
    product: str
    text: str
    labels: list[Label] = Field(
        description="Start, end and label. Offsets count code points of `text`.",
        examples=[[[0, 12, "BATTERY#POSITIVE"]]],
    )
    is_tagged: bool = Field(description="False while the labels are still to come.")
    rating: int | None
    day: date | None = Field(description="In the shop's time zone.")
    author: str
    variant: str
    reply: str
    helpful_count: int
    posted_at: datetime | None = Field(None, description="Only with a key, as are those below.")
    status: StatusName = "published"
    source: str = ""
    external_id: str = ""
    is_corrected: bool = Field(False, description="Whether a person set the labels.")


class ReviewPage(BaseModel):
    items: list[ReviewOut]
    next: str | None


class ReviewFilters(Paging, Scope):
    aspect: list[Text] = Field([], max_length=5, description="A code. Repeat it to ask for all.")
    polarity: Literal["positive", "neutral", "negative"] | None = Field(
        None, description="Of those aspects, or of any if none is given."
    )
    q: Text = Field("", description="Words that the text must hold. Diacritics are optional.")
    status: Literal[StatusName, "any"] = Field("published", description="Others need a key.")
    answered: bool | None = Field(None, description="Needs a key.")


class ProductReviewFilters(ReviewFilters):
    order: Literal["newest", "helpful"] = "newest"


@router.get("/products/{slug:product}/reviews", response=ReviewPage, **PUBLIC)
def list_product_reviews(
    request: ApiRequest, shop: Path[str], product: str, filters: Query[ProductReviewFilters]
) -> Any:
    """Without a key, contact details are masked and names shortened."""
    return _page(request, filters, product_of(request, product), filters.order)


@router.get("/reviews", response=ReviewPage, **READ)
def list_reviews(request: ApiRequest, shop: Path[str], filters: Query[ReviewFilters]) -> Any:
    """Of all products, newest first."""
    return _page(request, filters, None, "newest")


@router.get("/reviews/{int:review}", response=ReviewOut, **READ)
def get_review(request: ApiRequest, shop: Path[str], review: int) -> Any:
    return shown(request, review_of(request, review))


def review_of(request: ApiRequest, pk: int) -> Review:
    reviews = paging.with_spans(Review.objects.filter(pk=pk, shop=request.auth))
    if review := reviews.select_related("product").first():
        return review
    raise Refusal(404, "review", "The shop has no review with this id.")


def shown(request: ApiRequest, review: Review) -> ReviewOut:
    values: dict[str, Any] = {
        "id": review.pk,
        "product": review.product.slug,
        "labels": review.labels,
        "is_tagged": review.is_tagged or review.is_corrected,
        "rating": review.rating,
        "day": review.day,
        "helpful_count": review.helpful_count,
    }
    if request.key is None:
        values |= {name: mask(getattr(review, name)) for name in ("text", "variant", "reply")}
        return ReviewOut(**values, author=shorten_name(review.author))
    rest = {name: getattr(review, name) for name in ReviewOut.model_fields if name not in values}
    return ReviewOut(**values, **rest)


def _page(
    request: ApiRequest, filters: ReviewFilters, product: Product | None, order: str
) -> ReviewPage:
    check_aspects(request.auth, filters.aspect)
    selection = filters.selection(request, product).but(
        aspects=tuple(filters.aspect),
        polarity=filters.polarity or "",
        words=filters.q,
        answered=filters.answered,
        status=None if filters.status == "any" else filters.status,
    )
    try:
        page = paging.page(selection, order=order, after=filters.after, size=filters.limit)
    except BadRequest as error:
        raise Refusal(422, "after", str(error)) from error
    items = [shown(request, review) for review in page.reviews]
    return ReviewPage(items=items, next=next_url(request, page.next_cursor))
