"""Finds, creates, renames, merges and categorises products."""

import re
import secrets
from collections.abc import Iterator, Sequence
from operator import attrgetter

from django.core.exceptions import ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext as _

from nlp.text import fold
from reviews.catalog import bulk, ledger, writing
from reviews.catalog.inputs import clean_text
from reviews.catalog.models import Category, Product, ProductName, Review, Shop

_MAX_LENGTHS = {"external_id": 200, "sku": 200, "name": 500}
_RUNNING_NUMBER = re.compile(r"\D{0,4}0*\d{1,3}")  # 7, SP007, SKU-12
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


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
    wanted = {"name": name, "external_id": external_id, "sku": sku}
    return find_or_create_many(shop, [wanted], category=category)[0][0]


def find_or_create_many(
    shop: Shop, wanted: Sequence[dict[str, str]], *, category: Category | None = None
) -> tuple[list[Product], list[Product]]:
    """The product for each name, external_id and sku, in order; and those that are new."""
    cleaned = [_clean(**values) for values in wanted]
    if not all(any(values.values()) for values in cleaned):
        raise ValidationError({"product": _("A product needs a name, an id or a SKU.")})
    with ledger.locked(shop):
        keys = [key for values in cleaned for key in _keys(values)]
        names = dict(
            ProductName.objects.filter(shop=shop, key__in=keys).values_list("key", "product")
        )
        stored = Product.objects.in_bulk(set(names.values()))
        known = {key: stored[pk] for key, pk in names.items()}
        found, new = [], []
        for values in cleaned:
            product = _match(values, known)
            if product is None:
                title = values["name"] or values["sku"] or values["external_id"]
                category = category or shop.categories.get(is_default=True)
                product = Product(shop=shop, category=category, name=title)
                new.append(product)
            for key in _keys(values):
                known.setdefault(key, product)
            learnt = [
                field
                for field in ("external_id", "sku")
                if values[field]
                and not getattr(product, field)
                and known[_key(field, values[field])] == product
            ]
            for field in learnt:
                setattr(product, field, values[field])
            if learnt and product.pk:
                product.save(update_fields=learnt)
            found.append(product)
        _give_slugs(shop, new)
        Product.objects.bulk_create(new)
        rows = [(shop.pk, product.pk, key) for key, product in known.items() if key not in names]
        bulk.insert(ProductName, ["shop", "product", "key"], rows)
    return found, new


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
        with ledger.recounting(product):
            product.category = category
            product.save(update_fields=["category"])
        if not same_model:
            for batch in ledger.in_batches(product.reviews.all()):
                with ledger.changing(product.shop, batch):
                    writing.tag_afresh(batch)


def merge(product: Product, *, into: Product) -> None:
    """Move every name to another product, and every review that it lacks. Delete this one."""
    if product == into or product.shop_id != into.shop_id:
        raise ValidationError(_("Choose another product of this shop."))
    with ledger.locked(into.shop):
        for batch in ledger.in_batches(product.reviews.all()):
            writing.delete_reviews(into.shop, _spare_copies(batch, into))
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
    return [_key(field, value) for field, value in values.items() if value]


def _key(field: str, value: str) -> str:
    return f"{field}:{value.lower()}"[:600]


def _match(values: dict[str, str], known: dict[str, Product]) -> Product | None:
    """Two files may each number their products from 1, so another name can outrank an id."""
    by_name = known.get(_key("name", values["name"]))
    for field, value in values.items():
        if product := known.get(_key(field, value)):
            is_unnamed = not values["name"] or product.name in (product.external_id, product.sku)
            if product == by_name or is_unnamed or _is_renamed(product, values["name"], value):
                return product
    return None


def _is_renamed(product: Product, name: str, shared_id: str) -> bool:
    """A running number proves little, so with one the name may only have gained or lost words."""
    if not _RUNNING_NUMBER.fullmatch(shared_id):
        return bool(_words(product.name) & _words(name))
    old, new = (_words(_BRACKETED.sub(" ", one)) for one in (product.name, name))
    return bool(old and new) and (old <= new or new <= old)


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", fold(name)))


def _spare_copies(review_ids: list[int], other: Product) -> Iterator[int]:
    """Of each review that both products hold, the copy to drop.

    A product that is renamed at its source comes in again, with all its reviews.
    """
    reviews = Review.objects.select_related("correction")
    moving = {review.identity: review for review in reviews.filter(pk__in=review_ids)}
    said = attrgetter("text", "rating", "author", "posted_at")
    for theirs in reviews.filter(identity__in=moving, product=other):
        ours = moving[theirs.identity]
        # With no id, author or time, the same words are another buyer's.
        if said(ours) == said(theirs) and (ours.external_id or ours.author or ours.posted_at):
            spare = min(ours, theirs, key=lambda r: (_has_work(r), r.status != "published", -r.pk))
            if not _has_work(spare):
                yield spare.pk


def _has_work(review: Review) -> bool:
    return review.status_set_by_staff or review.reply_set_by_staff or hasattr(review, "correction")


def _remember(product: Product, values: dict[str, str]) -> None:
    names = [ProductName(shop_id=product.shop_id, product=product, key=k) for k in _keys(values)]
    ProductName.objects.bulk_create(names, ignore_conflicts=True)


def _give_slugs(shop: Shop, new: list[Product]) -> None:
    for product in new:
        words = fold(product.name).replace("/", " ").replace("+", " plus ")
        product.slug = slugify(words)[:80].strip("-") or "product"
    clashing = shop.products.filter(slug__in=[product.slug for product in new])
    taken = set(clashing.values_list("slug", flat=True))
    for product in new:
        if product.slug in taken:
            product.slug += f"-{secrets.token_hex(3)}"
        taken.add(product.slug)
