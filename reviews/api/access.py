"""Who may call what. Each of these puts the shop in the path into `request.auth`."""

from typing import Any

from ninja.security.base import AuthBase

from reviews.api.errors import Errors, Refusal
from reviews.api.gate import ApiRequest
from reviews.catalog.models import Product, Shop


class Key(AuthBase):
    openapi_type = "http"
    openapi_scheme = "bearer"

    def __init__(self, *, optional: bool = False, writes: bool = False) -> None:
        super().__init__()
        self.optional, self.writes = optional, writes

    def __call__(self, request: Any) -> Shop:
        slug, key = request.resolver_match.kwargs["shop"], request.key
        if key is None and not self.optional:
            raise Refusal(401, "Authorization", "This needs a key: `Authorization: Bearer KEY`.")
        if key is None:
            if shop := Shop.objects.filter(slug=slug, is_public=True).first():
                return shop
            raise Refusal(404, "shop", "There is no such public shop. A private one needs a key.")
        if key.shop.slug != slug:
            raise Refusal(403, "shop", "The key belongs to another shop.")
        if self.writes and not key.can_write:
            raise Refusal(403, "Authorization", "This key may only read.")
        return key.shop


def _options(key: Key) -> dict[str, Any]:
    schema = {"$ref": f"#/components/schemas/{Errors.__name__}"}
    refusal = {"description": "Refused", "content": {"application/json": {"schema": schema}}}
    extra = {"responses": {"4XX": refusal}, "security": [{}] if key.optional else []}
    # What a caller may not see is left unset, and so is absent from the answer.
    return {"auth": key, "openapi_extra": extra, "exclude_unset": True}


PUBLIC = _options(Key(optional=True))
READ = _options(Key())
WRITE = _options(Key(writes=True))


def product_of(request: ApiRequest, slug: str) -> Product:
    if product := request.auth.products.select_related("category").filter(slug=slug).first():
        return product
    raise Refusal(404, "product", "The shop has no product with this slug.")
