"""Which reviews a re-tagging job means."""

from collections.abc import Iterator

from django.core.exceptions import ValidationError
from django.db.models import F, Max, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from reviews.catalog import products
from reviews.catalog.models import Bundle, Category, Product, Review, Shop
from reviews.tagging.models import Activation, RetagJob

RELATED = ("shop", "category", "product", "tagged_by")
FIELDS = (*RELATED, "since", "until", "confidence_below", "only_stale", "only_failed")


def reviews(scope: RetagJob) -> QuerySet[Review]:
    """Reviews of every status. Made for walking in order of id."""
    found = Review.objects.all()
    owners = {
        "shop": scope.shop_id,
        "product": scope.product_id,
        "product__category": scope.category_id,
    }
    for number, (name, pk) in enumerate(owners.items()):
        if pk is not None:
            # "+ 0" keeps the planner off the shop's index, which it would sort for each batch.
            found = found.alias(**{f"key{number}": F(name) + 0}).filter(**{f"key{number}": pk})
    filters = {
        "pk__in": scope.review_ids,
        "day__gte": scope.since,
        "day__lte": scope.until,
        "tagging__bundle": scope.tagged_by_id,
        "tagging__lowest_confidence__lt": scope.confidence_below,
    }
    found = found.filter(**{name: value for name, value in filters.items() if value is not None})
    if scope.only_failed:
        found = found.filter(tagging__error__gt="")
    return stale(found) if scope.only_stale else found


def stale(among: QuerySet[Review]) -> QuerySet[Review]:
    """Those that another model tagged than the one that now serves their category."""
    return among.alias(
        used=Coalesce("tagging__bundle", 0), serving=Coalesce("product__category__bundle", 0)
    ).filter(~Q(used=F("serving")), tagging__text_version__isnull=False)


def categories(scope: RetagJob) -> QuerySet[Category]:
    filters = {"shop": scope.shop_id, "pk": scope.category_id, "products": scope.product_id}
    found = Category.objects.filter(**{name: pk for name, pk in filters.items() if pk is not None})
    return found.select_related("shop", "bundle").order_by("pk")


def models_of(shop: Shop) -> QuerySet[Bundle]:
    """Those that may have tagged its reviews. Other shops' own models are not its business."""
    earlier = Activation.objects.filter(category__shop=shop).values("previous")
    used = Q(is_shipped=True) | Q(pk__in=shop.categories.values("bundle")) | Q(pk__in=earlier)
    return Bundle.objects.filter(used).defer("scores").order_by("name", "-pk")


def find_product(shop: Shop, name: str) -> Product:
    product = shop.products.filter(slug=name).first() or products.find(
        shop, name=name, external_id=name[:200], sku=name[:200]
    )
    if product is None:
        raise ValidationError(_("The shop has no product “%(name)s”.") % {"name": name})
    return product


def last_review_id() -> int:
    return Review.objects.aggregate(last=Max("pk", default=0))["last"]


def ids_between(scope: RetagJob, after: int, last: int, limit: int) -> list[int]:
    """The first ids in scope. Windows that widen keep each query's cost near what it passes."""
    in_order = reviews(scope).order_by("pk").values_list("pk", flat=True)
    found: list[int] = []
    width = limit
    while after < last and len(found) < limit:
        end = min(after + width, last)
        found += in_order.filter(pk__gt=after, pk__lte=end)[: limit - len(found)]
        after, width = end, width * 2
    return found


def describe(scope: RetagJob) -> str:
    """The scope in words. Load the job with select_related(*RELATED)."""
    return " · ".join(_conditions(scope)) or _("Every review")


def _conditions(scope: RetagJob) -> Iterator[str]:
    for name in ("shop", "category", "product"):
        if scope.serializable_value(name) is not None:
            yield str(getattr(scope, name) or _("(deleted)"))
    if scope.review_ids is not None:
        yield _("chosen reviews: %(count)s") % {"count": len(scope.review_ids)}
    if scope.since:
        yield _("from %(day)s") % {"day": date_format(scope.since, "d/m/Y")}
    if scope.until:
        yield _("until %(day)s") % {"day": date_format(scope.until, "d/m/Y")}
    if scope.tagged_by_id:
        yield _("tagged by %(model)s") % {"model": scope.tagged_by or _("(deleted)")}
    if scope.confidence_below is not None:
        yield _("confidence below %(limit)s") % {"limit": f"{scope.confidence_below:.0%}"}
    if scope.only_stale:
        yield _("tagged by an earlier model")
    if scope.only_failed:
        yield _("could not be tagged")
