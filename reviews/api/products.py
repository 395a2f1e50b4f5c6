"""Products, and the categories that they belong to."""

from typing import Any

from ninja import Path, Query, Router, Status
from pydantic import BaseModel, Field

from reviews.api.access import PUBLIC, READ, WRITE, product_of
from reviews.api.errors import Refusal
from reviews.api.gate import ApiRequest
from reviews.api.parameters import Body, Paging, Text, category_of, next_url
from reviews.catalog import ledger, products
from reviews.catalog.models import Product
from reviews.catalog.selection import Selection
from reviews.insights.stars import stars_by_product

router = Router(tags=["Products"])


class ProductOut(BaseModel):
    slug: str
    name: str
    reviews: int = Field(description="Published ones.")
    rating: float | None = Field(description="Their mean stars.")
    stars: dict[str, int] = Field(description="How many gave 1 to 5 stars.")
    category: str = Field(default="", description="Only with a key, as are the fields below.")
    external_id: str = ""
    sku: str = ""


class ProductPage(BaseModel):
    items: list[ProductOut]
    next: str | None


class ProductFilters(Paging):
    external_id: Text = Field("", description="Finds a product by the id that your site gives it.")
    sku: Text = ""


class ProductChange(Body):
    name: str = Field("", min_length=1, max_length=500)
    external_id: str = Field("", max_length=200)
    sku: str = Field("", max_length=200)
    category: Text = Field("", description="A category's slug.")


class NewProduct(ProductChange):
    name: str = Field(min_length=1, max_length=500)


class CategoryOut(BaseModel):
    slug: str
    name: str
    is_default: bool
    model: str | None
    aspects: list[str]


class Categories(BaseModel):
    items: list[CategoryOut]


@router.get("/products", response=ProductPage, **PUBLIC)
def list_products(request: ApiRequest, shop: Path[str], filters: Query[ProductFilters]) -> Any:
    """In the order of their slugs."""
    listed = request.auth.products.select_related("category").filter(slug__gt=filters.after)
    if filters.external_id or filters.sku:
        # Both are open to anyone, as they are to the widget.
        match = products.find(request.auth, external_id=filters.external_id, sku=filters.sku)
        listed = listed.filter(pk=match.pk) if match else listed.none()
    found = list(listed.order_by("slug")[: filters.limit + 1])
    page = found[: filters.limit]
    cursor = page[-1].slug if len(found) > len(page) else None
    return ProductPage(items=_shown(request, page), next=next_url(request, cursor))


@router.post("/products", response={200: ProductOut, 201: ProductOut}, **WRITE)
def create_product(request: ApiRequest, shop: Path[str], body: NewProduct) -> Any:
    """Answers 200 with the product that already has this id, SKU or name, if there is one."""
    names = body.model_dump(exclude={"category"})
    with ledger.locked(request.auth):
        category = category_of(request.auth, body.category)
        known = products.find(request.auth, **names)
        if known:  # a shop's own site means its ids, whatever name comes with them
            names["name"] = known.name
        product = products.find_or_create(request.auth, category=category, **names)
    return Status(200 if known else 201, _shown(request, [product])[0])


@router.get("/products/{slug:product}", response=ProductOut, **PUBLIC)
def get_product(request: ApiRequest, shop: Path[str], product: str) -> Any:
    return _shown(request, [product_of(request, product)])[0]


@router.patch("/products/{slug:product}", response=ProductOut, **WRITE)
def edit_product(request: ApiRequest, shop: Path[str], product: str, body: ProductChange) -> Any:
    """Changes the fields that are sent. The slug stays."""
    with ledger.locked(request.auth):
        found = product_of(request, product)
        names = {"name": found.name, "external_id": found.external_id, "sku": found.sku}
        products.update(found, **names | body.model_dump(exclude_unset=True, exclude={"category"}))
        if body.category:
            products.set_category(found, category_of(request.auth, body.category))
    return _shown(request, [found])[0]


@router.delete("/products/{slug:product}", response={204: None}, **WRITE)
def delete_product(
    request: ApiRequest, shop: Path[str], product: str, with_reviews: bool = False
) -> Any:
    """A product that has reviews is deleted only `with_reviews`."""
    with ledger.locked(request.auth):
        found = product_of(request, product)
        if not with_reviews and found.reviews.exists():
            raise Refusal(409, "with_reviews", "The product has reviews. Set this to delete them.")
        products.delete(found)
    return Status(204, None)


@router.get("/categories", response=Categories, **READ)
def list_categories(request: ApiRequest, shop: Path[str]) -> Any:
    """A product's category picks the model that tags its reviews."""
    items = [
        CategoryOut(
            slug=category.slug,
            name=category.name,
            is_default=category.is_default,
            model=category.bundle.name if category.bundle else None,
            aspects=list(category.aspect_names()),
        )
        for category in request.auth.categories.select_related("bundle").order_by("slug")
    ]
    return Categories(items=items)


def _shown(request: ApiRequest, listed: list[Product]) -> list[ProductOut]:
    if not listed:
        return []
    counts = stars_by_product(Selection(request.auth, products=tuple(one.pk for one in listed)))
    shown = []
    for product in listed:
        stars = counts[product.pk]
        item = ProductOut(
            slug=product.slug,
            name=product.name,
            reviews=stars.reviews,
            rating=stars.mean and round(stars.mean, 2),
            stars={str(rating): stars.by_rating.get(rating, 0) for rating in range(1, 6)},
        )
        if request.key:
            item.category = product.category.slug
            item.external_id, item.sku = product.external_id, product.sku
        shown.append(item)
    return shown
