"""Stores what models predict and what people correct."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from nlp import Span
from reviews.catalog import bulk, ledger, search, throughput
from reviews.catalog.models import (
    Correction,
    Polarity,
    Review,
    SearchWords,
    Shop,
    Tagging,
    TagReport,
)


class Subject(NamedTuple):
    """A review as it stood when it was read for tagging."""

    review_id: int
    shop_id: int
    product_id: int
    bundle_id: int | None
    text_version: int
    text: str


class Prediction(NamedTuple):
    subject: Subject
    spans: Sequence[Span]
    error: str = ""


_SUBJECT = ("pk", "shop", "product", "product__category__bundle", "text_version")
_DEQUEUED = {"priority": None, "queued_at": None, "claimed_until": None}


def read_subjects(review_ids: Sequence[int]) -> list[Subject]:
    rows = Review.objects.filter(pk__in=review_ids).order_by("pk").values_list(*_SUBJECT, "text")
    return [Subject._make(row) for row in rows]


def save_predictions(shop: Shop, predictions: Sequence[Prediction]) -> int:
    """Store spans and search terms, and take the reviews off the queue. Returns how many.

    A review whose text, product or model changed meanwhile is left as it is.
    """
    # The busiest write of all: it works out the new facts, where `changing` would read them back.
    with ledger.locked(shop):
        before = ledger.read_facts(shop, [item.subject.review_id for item in predictions])
        after = before.copy()
        rows = Review.objects.filter(pk__in=list(before)).values_list(
            *_SUBJECT, "search_words", "correction__text_version"
        )
        current = {row[:-2]: row[-2:] for row in rows}
        valid = [item for item in predictions if item.subject[:-1] in current]
        words = []
        for subject, spans, error in valid:
            pk = subject.review_id
            is_indexed, corrected_version = current[subject[:-1]]
            if error:  # set aside, with whatever spans this text already had
                Tagging.objects.filter(pk=pk).update(error=error, **_DEQUEUED)
            elif corrected_version != subject.text_version:
                after[pk] = before[pk]._replace(opinions=ledger.opinions_in(spans))
            if not is_indexed:
                words.append((pk, search.index_terms(subject.text, subject.product_id)))
        _store([item for item in valid if not item.error])
        ledger.book(shop, before, after)
        bulk.insert(SearchWords, ["review", "words"], words)
        throughput.record(shop, len(valid))
    return len(valid)


def _store(predictions: Sequence[Prediction]) -> None:
    names = ["review", "bundle", "text_version", "spans", "lowest_confidence"]
    rows = [
        (
            subject.review_id,
            subject.bundle_id,
            subject.text_version,
            [[*span[:4], round(span.confidence, 3)] for span in spans],
            min((span.confidence for span in spans), default=None),
        )
        for subject, spans, _error in predictions
    ]
    shared = {"error": "", **_DEQUEUED}
    bulk.insert(Tagging, names, rows, shared=shared, replace=[*names[1:], *shared])


def save_correction(
    review: Review, spans: Sequence[Span], *, text_version: int, author: User | None
) -> None:
    """Replace the model's spans with a person's, marked on the given version of the text."""
    spans = sorted(spans)
    with ledger.changing(review.shop, [review.pk]):
        review.refresh_from_db()
        if review.text_version != text_version:
            raise ValidationError(_("The review was edited meanwhile. Please mark it again."))
        if not spans_fit(spans, len(review.text)):
            raise ValidationError(_("Marks must lie inside the text and must not overlap."))
        aspects = review.product.category.aspect_names()
        polarities = Polarity.names
        if any(span.aspect not in aspects or span.polarity not in polarities for span in spans):
            raise ValidationError(_("This product's category has no such label."))
        values = {
            "spans": [[*span[:4], 1.0] for span in spans],
            "text_version": text_version,
            "text": review.text,
            "author": author,
            "saved_at": timezone.now(),
        }
        review.correction, _created = Correction.objects.update_or_create(values, review=review)
        TagReport.objects.filter(review=review).delete()


def remove_correction(review: Review) -> None:
    with ledger.changing(review.shop, [review.pk]):
        Correction.objects.filter(review=review).delete()


def report_wrong_tag(review: Review) -> None:
    now = timezone.now()
    report, created = TagReport.objects.get_or_create({"reported_at": now}, review=review)
    if not created:
        TagReport.objects.filter(pk=report.pk).update(count=F("count") + 1, reported_at=now)


def spans_fit(spans: Sequence[Span], length: int) -> bool:
    """Whether the spans are in order, apart, and inside a text of this length."""
    position = 0
    for span in spans:
        if not position <= span.start < span.end <= length:
            return False
        position = span.end
    return True
