"""The category of an import's new products, and a warning when its reviews do not fit theirs."""

from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from nlp.bundle import shipped_names
from reviews.catalog import ledger, products, shops
from reviews.catalog.models import Category, Shop
from reviews.tagging.fitness import better_model
from reviews.transfer.errors import BadValue
from reviews.transfer.planning import Plan
from reviews.transfer.rows import ProductKey, RowReader

GOODS = {
    "phones": gettext_lazy("Phones"),
    "fashion": gettext_lazy("Fashion"),
    "beauty": gettext_lazy("Beauty"),
    "general": gettext_lazy("Other goods"),
}
MOST_PRODUCTS = 20  # looked up, so that a preview's queries stay few


class Misfit(NamedTuple):
    category: str  # its name
    suggestion: str  # a key of options()
    suggestion_name: str
    is_for_new_products: bool  # and so mended by the import's own choice

    def __str__(self) -> str:
        names = {"category": self.category, "other": self.suggestion_name}
        if self.is_for_new_products:
            message = _(
                "These reviews do not seem to fit the category “%(category)s”. "
                "Choose “%(other)s” for new products."
            )
        else:
            message = _(
                "Reviews of products that you already have do not seem to fit their category, "
                "“%(category)s”. Move those products to “%(other)s” in the settings."
            )
        return message % names


def options(shop: Shop) -> dict[str, str]:
    """Names by slug: the shop's categories, default first, then shipped models that it lacks."""
    own = list(shop.categories.select_related("bundle").order_by("-is_default", "name"))
    taken = {one.slug for one in own} | {one.bundle.name for one in own if one.bundle}
    lacking = [name for name in GOODS if name in shipped_names() and name not in taken]
    return {one.slug: one.name for one in own} | {name: str(GOODS[name]) for name in lacking}


def for_new_products(shop: Shop, slug: str) -> Category | None:
    """The category that one of options() stands for, made if need be. None means the default."""
    if not slug:
        return None
    with ledger.locked(shop):
        category = shop.categories.filter(slug=slug).first()
        if category is None and slug in GOODS:
            category = shops.create_category(shop, slug, name=str(GOODS[slug]))
    return category


def misfits(shop: Shop, plan: Plan, chosen: str = "") -> list[Misfit]:
    """Judged on the file's first rows. `chosen` is the option for new products."""
    own = {one.pk: one for one in shop.categories.select_related("bundle")}
    names = options(shop)
    models = {slug: slug for slug in names}
    models |= {one.slug: one.bundle.name if one.bundle else "" for one in own.values()}
    chosen = chosen if chosen in names else next(iter(names))

    groups: dict[tuple[str, bool], list[str]] = defaultdict(list)
    by_product = _texts_by_product(shop, plan)
    for key in sorted(by_product, key=lambda key: -len(by_product[key]))[:MOST_PRODUCTS]:
        with suppress(ValidationError):
            product = products.find(shop, **key._asdict())
            slug = own[product.category_id].slug if product else chosen
            groups[slug, not product] += by_product[key]
    found = []
    for (slug, is_new), texts in groups.items():
        better = better_model(texts, models[slug])
        if other := next((option for option in names if models[option] == better), None):
            found.append(Misfit(names[slug], other, names[other], is_new))
    return found


def _texts_by_product(shop: Shop, plan: Plan) -> dict[ProductKey, list[str]]:
    reader = RowReader(plan, shop.zone)
    unnamed = ProductKey(plan.choices.product, "", "")
    texts: dict[ProductKey, list[str]] = defaultdict(list)
    for record in plan.survey.sample:
        with suppress(BadValue):
            if row := reader.read(record):
                texts[row.product if any(row.product) else unnamed].append(row.fields["text"])
    return texts
