"""Creates, upserts, edits and deletes reviews."""

from datetime import datetime
from typing import Annotated, Any

from django.utils import timezone
from ninja import Path, Status
from pydantic import BaseModel, Field

from reviews.api.access import WRITE, product_of
from reviews.api.errors import Refusal, fields_under
from reviews.api.gate import ApiRequest
from reviews.api.parameters import Body, Stars, StatusName, Text
from reviews.api.reading import ReviewOut, review_of, router, shown
from reviews.catalog import ledger, writing
from reviews.catalog.inputs import MAX_HELPFUL_COUNT, MAX_LENGTHS, ReviewInput
from reviews.catalog.models import Review, Shop
from reviews.catalog.models import Status as ReviewStatus

MOST_IN_BULK = 1000


class ReviewChange(Body):
    text: str = Field("", max_length=MAX_LENGTHS["text"], examples=["Pin rất trâu."])
    rating: Annotated[Stars, Field(strict=True)] | None = None
    posted_at: datetime | None = Field(None, description="With no offset, in the shop's zone.")
    author: str = Field("", max_length=MAX_LENGTHS["author"])
    variant: str = Field("", max_length=MAX_LENGTHS["variant"])
    reply: str = Field("", max_length=MAX_LENGTHS["reply"])
    status: StatusName = "published"
    helpful_count: int = Field(0, ge=0, le=MAX_HELPFUL_COUNT)

    def values(self, shop: Shop) -> dict[str, Any]:
        """The fields that were sent."""
        values = self.model_dump(exclude_unset=True, exclude={"product"})
        if self.posted_at and timezone.is_naive(self.posted_at):
            values["posted_at"] = self.posted_at.replace(tzinfo=shop.zone)
        return values


class NewReview(ReviewChange):
    source: str = Field("api", min_length=1, max_length=MAX_LENGTHS["source"])
    external_id: str = Field(
        "",
        max_length=MAX_LENGTHS["external_id"],
        coerce_numbers_to_str=True,
        description="Your id for it. With one, sending the review again updates it.",
    )

    def checked(self, shop: Shop, product_id: int) -> ReviewInput:
        values = {"status": "", **self.values(shop), "source": self.source}
        return ReviewInput(product_id=product_id, **values)


class BulkReview(NewReview):
    product: Text = Field(description="Its slug.")


class Bulk(Body):
    items: list[BulkReview] = Field(max_length=MOST_IN_BULK)


class BulkResult(BaseModel):
    created: int
    updated: int
    unchanged: int
    ids: list[int] = Field(description="In the order of the items.")


@router.post("/products/{slug:product}/reviews", response={200: ReviewOut, 201: ReviewOut}, **WRITE)
def create_review(request: ApiRequest, shop: Path[str], product: str, body: NewReview) -> Any:
    """It needs text or stars, and is dated now unless told. Its labels follow in a moment."""
    with ledger.locked(request.auth):
        review = body.checked(request.auth, product_of(request, product).pk)
        known = Review.objects.filter(product=review.product_id, identity=review.identity)
        if "posted_at" not in body.model_fields_set and not (review.identity and known.exists()):
            review.posted_at = timezone.now()
        result = writing.upsert_reviews(request.auth, [review])
        stored = review_of(request, result.ids[0])
    return Status(201 if result.created else 200, shown(request, stored))


@router.post("/reviews/bulk", response=BulkResult, **WRITE)
def upsert_reviews(request: ApiRequest, shop: Path[str], body: Bulk) -> Any:
    """Stores all the items or none. One without `posted_at` is undated."""
    with ledger.locked(request.auth):
        named = request.auth.products.filter(slug__in={item.product for item in body.items})
        product_ids = dict(named.values_list("slug", "pk"))
        reviews = []
        for index, item in enumerate(body.items):
            if item.product not in product_ids:
                message = "The shop has no product with this slug. Create the product first."
                raise Refusal(422, f"items.{index}.product", message)
            with fields_under(f"items.{index}."):
                reviews.append(item.checked(request.auth, product_ids[item.product]))
        result = writing.upsert_reviews(request.auth, reviews)
    return BulkResult.model_validate(result, from_attributes=True)


@router.patch("/reviews/{int:review}", response=ReviewOut, **WRITE)
def edit_review(request: ApiRequest, shop: Path[str], review: int, body: ReviewChange) -> Any:
    """Changes the fields that are sent. A status or reply set here outlasts later imports."""
    with ledger.locked(request.auth):
        ids, values = [review_of(request, review).pk], body.values(request.auth)
        writing.edit_reviews(request.auth, {review: values})
        if "status" in values:
            writing.set_status(request.auth, ids, ReviewStatus(body.status))
        if "reply" in values:
            writing.set_reply(request.auth, ids, body.reply)
        return shown(request, review_of(request, review))


@router.delete("/reviews/{int:review}", response={204: None}, **WRITE)
def delete_review(request: ApiRequest, shop: Path[str], review: int) -> Any:
    writing.delete_reviews(request.auth, [review_of(request, review).pk])
    return Status(204, None)
