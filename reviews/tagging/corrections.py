"""Which reviews most need a person's eye, and what people have marked so far."""

from collections.abc import Iterator

from django.db.models import F, Q, QuerySet

from nlp import Span, files
from nlp.metrics import as_labels
from reviews.catalog import paging
from reviews.catalog.models import Category, Correction, Review, Shop, TagReport
from reviews.tagging.json_lines import json_line

# Doubtful tags are sought among this many of the newest reviews, so that the cost is bounded.
NEWEST = 10_000


def to_correct(shop: Shop, size: int) -> list[Review]:
    """Reported reviews, then those edited since they were corrected, then the least confident."""
    ids: dict[int, None] = {}
    for source in (_reported, _outdated, _doubtful):
        if len(ids) < size:
            ids |= dict.fromkeys(source(shop).values_list("pk", flat=True)[:size])
    found = paging.with_spans(Review.objects.select_related("product", "report")).in_bulk(ids)
    return [found[pk] for pk in ids if pk in found][:size]


def _of_shop(shop: Shop) -> Q:
    """For tables that are far smaller than the shop, whose index must not lead the query."""
    has_model = Q(review__product__category__bundle__isnull=False)
    return Q(shop_key=shop.pk) & has_model & ~Q(review__text="")


def _reported(shop: Shop) -> QuerySet[TagReport]:
    reports = TagReport.objects.alias(shop_key=F("review__shop") + 0).filter(_of_shop(shop))
    return reports.order_by("-count", "-reported_at")


def _outdated(shop: Shop) -> QuerySet[Correction]:
    marked = Correction.objects.alias(shop_key=F("review__shop") + 0).filter(_of_shop(shop))
    return marked.exclude(text_version=F("review__text_version")).order_by("-pk")


def _doubtful(shop: Shop) -> QuerySet[Review]:
    newest = shop.reviews.order_by("-recency", "-pk").values("pk")[:NEWEST]
    tagged = Review.objects.filter(pk__in=newest, tagging__lowest_confidence__isnull=False)
    return tagged.filter(correction=None).order_by("tagging__lowest_confidence", "-pk")


def made_in(shop: Shop, category: Category | None = None) -> QuerySet[Correction]:
    found = Correction.objects.alias(shop_key=F("review__shop") + 0).filter(shop_key=shop.pk)
    if category is None:
        return found
    return found.alias(key=F("review__product__category") + 0).filter(key=category.pk)


def labelled(corrections: QuerySet[Correction]) -> Iterator[files.Review]:
    """Each with the text that was marked, even if the review has changed since."""
    for text, spans in corrections.order_by("pk").values_list("text", "spans").iterator():
        yield files.Review(text, as_labels([Span(*span) for span in spans]))


def training_line(review: files.Review) -> str:
    return json_line(review._asdict())
