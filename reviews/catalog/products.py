"""Finds, creates, renames, merges and categorises products."""

import secrets

from django.core.exceptions import ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext as _

from nlp.text import fold
from reviews.catalog import ledger, queue, writing
from reviews.catalog.inputs import clean_text
from reviews.catalog.models import Category, Product, ProductName, Shop

_MAX_LENGTHS = {"external_id": 200, "sku": 200, "name": 500}


def find(shop: Shop, *, name: str = "", external_id: str = "", sku: str = "") -> Product | None:
    """The product that has, or once had, this id, or else this SKU, or else this name."""
    keys = _keys(_clean(name=name, external_id=external_id, sku=sku))
    names = ProductName.objects.filter(shop=shop, key__in=keys).select_related("product")
    known = {entry.key: entry.product for entry in names}
    return next((known[key] for key in keys if key in known), None)


def find_or_create(
    shop: Shop,
    *,
    name: str = "",
    external_id: str = "",
    sku: str = "",
    category: Category | None = None,
) -> Product:
    values = _clean(name=name, external_id=external_id, sku=sku)
    if not any(values.values()):
        raise ValidationError({"product": _("A product needs a name, an id or a SKU.")})
    with ledger.locked(shop):
        product = find(shop, **values)
        if product is None:
            title = values["name"] or values["sku"] or values["external_id"]
            product = Product(shop=shop, name=title, slug=_free_slug(shop, title))
            product.category = category or shop.categories.get(is_default=True)
        product.external_id = product.external_id or values["external_id"]
        product.sku = product.sku or values["sku"]
        product.save()
        _remember(product, values)
    return product


def update(product: Product, *, name: str, external_id: str, sku: str) -> None:
    """The slug stays, so that links keep working, and files may go on using the old values."""
    values = _clean(name=name, external_id=external_id, sku=sku)
    if not values["name"]:
        raise ValidationError({"name": _("A product needs a name, an id or a SKU.")})
    with ledger.locked(product.shop):
        stored = Product.objects.get(pk=product.pk)
        for field, value in values.items():
            other = find(product.shop, **{field: value})
            if other and other != product and value != getattr(stored, field):
                message = _("“%(name)s” already uses this. Merge the two products instead.")
                raise ValidationError({field: message % {"name": other.name}})
            setattr(product, field, value)
        product.save(update_fields=list(values))
        _remember(product, values)


def set_category(product: Product, category: Category) -> None:
    """Move a product, and tag its reviews again if that changes the model."""
    if category.shop_id != product.shop_id:
        raise Category.DoesNotExist("The category belongs to another shop.")
    with ledger.locked(product.shop):
        same_model = Category.objects.get(products=product).bundle_id == category.bundle_id
        product.category = category
        product.save(update_fields=["category"])
        if not same_model:
            for batch in ledger.in_batches(product.reviews.all()):
                with ledger.changing(product.shop, batch):
                    queue.start_over(batch)


def merge(product: Product, *, into: Product) -> None:
    """Move every review and name to another product, and delete this one."""
    if product == into or product.shop_id != into.shop_id:
        raise ValidationError(_("Choose another product of this shop."))
    with ledger.locked(into.shop):
        for batch in ledger.in_batches(product.reviews.all()):
            writing.edit_reviews(into.shop, {pk: {"product_id": into.pk} for pk in batch})
        product.names.update(product=into)
        product.delete()


def delete(product: Product) -> None:
    with ledger.locked(product.shop):
        for batch in ledger.in_batches(product.reviews.all()):
            writing.delete_reviews(product.shop, batch)
        product.delete()


def _clean(**values: str) -> dict[str, str]:
    return {
        field: " ".join(clean_text(field, values[field], limit).split())
        for field, limit in _MAX_LENGTHS.items()
    }


def _keys(values: dict[str, str]) -> list[str]:
    return [f"{field}:{value.lower()}"[:600] for field, value in values.items() if value]


def _remember(product: Product, values: dict[str, str]) -> None:
    names = [ProductName(shop_id=product.shop_id, product=product, key=k) for k in _keys(values)]
    ProductName.objects.bulk_create(names, ignore_conflicts=True)


def _free_slug(shop: Shop, name: str) -> str:
    slug = slugify(fold(name).replace("/", " ").replace("+", " plus "))[:80].strip("-") or "product"
    return f"{slug}-{secrets.token_hex(3)}" if shop.products.filter(slug=slug).exists() else slug
