"""Creates shops and categories, and makes the changes to them that touch reviews."""

from django.contrib.auth.models import User
from django.db import transaction

from reviews.catalog import bundles, ledger, products
from reviews.catalog.models import Category, Member, Review, Role, Shop
from reviews.catalog.models.shops import validate_time_zone
from reviews.catalog.writing import place_in_time

DEFAULT_CATEGORY = "phones"


@transaction.atomic
def create_shop(
    slug: str,
    *,
    name: str = "",
    category: str = DEFAULT_CATEGORY,
    is_public: bool = False,
    owner: User | None = None,
) -> Shop:
    shop = Shop(slug=slug, name=name or slug, is_public=is_public)
    shop.full_clean()
    shop.save()
    create_category(shop, category, is_default=True)
    if owner:
        Member.objects.create(shop=shop, user=owner, role=Role.OWNER)
    return shop


def create_category(
    shop: Shop, slug: str, *, name: str = "", model: str | None = None, is_default: bool = False
) -> Category:
    """`model` names a shipped model and defaults to the slug. Without one, nothing is tagged."""
    bundle = bundles.register_shipped().get(slug if model is None else model)
    category = Category(
        shop=shop, slug=slug, name=name or slug, bundle=bundle, is_default=is_default
    )
    category.full_clean()
    category.save()
    return category


def delete_shop(shop: Shop) -> None:
    """A product at a time, since Django would load every review at once to delete them."""
    for product in shop.products.all():
        products.delete(product)
    shop.delete()


def set_time_zone(shop: Shop, name: str) -> None:
    """Change the zone, and move each review to its day there."""
    validate_time_zone(name)
    with ledger.locked(shop):
        if shop.time_zone == name:
            return
        shop.time_zone = name
        shop.save(update_fields=["time_zone"])
        for batch in ledger.in_batches(shop.reviews.exclude(posted_at=None)):
            with ledger.changing(shop, batch):
                moved = [
                    Review(pk=pk, day=day)
                    for pk, posted_at, old_day in Review.objects.filter(pk__in=batch).values_list(
                        "pk", "posted_at", "day"
                    )
                    if (day := place_in_time(posted_at, shop.zone)[0]) != old_day
                ]
                Review.objects.bulk_update(moved, ["day"])
