"""Recounts a shop from its reviews, to check or to rebuild what ledger.py maintains."""

from collections.abc import Callable, Iterator

from django.db import models
from django.db.models.functions import Length

from nlp import Span
from reviews.catalog import ledger
from reviews.catalog.models import DayCount, Mention, Review, Shop
from reviews.catalog.tags import spans_fit

Advance = Callable[[int], None]


def problems(shop: Shop, advance: Advance = lambda done: None) -> list[str]:
    """Whatever is inconsistent in the shop."""
    found: list[str] = []
    tally = ledger.Tally()
    with ledger.snapshot():
        for batch in ledger.in_batches(shop.reviews.all()):
            facts = ledger.read_facts(shop, batch)
            for one in facts.values():
                tally.add(one)
            found += _span_problems(batch)
            found += _mention_problems(facts)
            advance(len(batch))
        for model, rows in tally.rows().items():
            key, sums = ledger.TABLES[model]
            stored = _counts(shop, model).values_list(*key, *sums)
            difference = set(rows) ^ {row for row in stored if any(row[len(key) :])}
            if wrong := {row[: len(key)] for row in difference}:
                found.append(f"{model.__name__}: {len(wrong)} rows differ from a recount")
    return found


def rebuild(shop: Shop, advance: Advance = lambda done: None) -> None:
    with ledger.locked(shop):
        for model in ledger.TABLES:
            _counts(shop, model).delete()
        for batch in ledger.in_batches(shop.reviews.all()):
            Mention.objects.filter(review__in=batch).delete()
            ledger.book(shop, {}, ledger.read_facts(shop, batch))
            advance(len(batch))


def _counts(shop: Shop, model: type[models.Model]) -> models.QuerySet[models.Model]:
    path = "category__shop" if model is DayCount else "product__shop"
    return model._default_manager.filter(**{path: shop})


def _span_problems(review_ids: list[int]) -> Iterator[str]:
    rows = Review.objects.filter(pk__in=review_ids).values_list(
        "pk",
        Length("text"),
        "text_version",
        "tagging__text_version",
        "tagging__spans",
        "correction__text_version",
        "correction__spans",
    )
    for pk, length, version, tagged_version, predicted, corrected_version, corrected in rows:
        if predicted is None:
            yield f"review {pk} is neither tagged nor queued"
        elif predicted and tagged_version != version:
            yield f"review {pk} has the spans of an earlier text"
        for spans in (predicted, corrected if corrected_version == version else None):
            if spans and not spans_fit([Span(*span) for span in spans], length):
                yield f"review {pk} has spans that overlap or lie outside its text"


def _mention_problems(facts: dict[int, ledger.Facts]) -> list[str]:
    expected = {row for pk, one in facts.items() for row in ledger.mention_rows(pk, one)}
    stored = Mention.objects.filter(review__in=facts).values_list(*ledger.MENTION_FIELDS)
    wrong = sorted({row[0] for row in expected ^ set(stored)})
    return [f"review {pk} is listed under other aspects than its spans name" for pk in wrong]
