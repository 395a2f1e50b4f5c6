"""Recounts a shop from its reviews, to check or to rebuild what ledger.py maintains."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from django.db import models
from django.db.models.functions import Length

from nlp import Span
from reviews.catalog import ledger
from reviews.catalog.ledger import Row
from reviews.catalog.models import DayCount, Gist, Mention, Review, Shop
from reviews.catalog.models.gists import read_opinions
from reviews.catalog.tags import spans_fit

Advance = Callable[[int], None]
Table = type[models.Model]

REVIEWS_AT_ONCE = 20_000


def problems(shop: Shop, advance: Advance = lambda done: None) -> list[str]:
    """Whatever is inconsistent in the shop."""
    found: list[str] = []
    wrong: Counter[Table] = Counter()
    days: Counter[Row] = Counter()  # by category, so these add up over all the products
    with ledger.snapshot():
        for products in _few_products_at_a_time(shop):
            tally = ledger.Tally()
            for batch in ledger.in_batches(Review.objects.filter(product__in=products)):
                facts = ledger.read_facts(shop, batch)
                for one in facts.values():
                    tally.add(one)
                found += [*_span_problems(batch), *_copy_problems(shop, facts)]
                advance(len(batch))
            tables = tally.rows()
            days.update(_cells(DayCount, tables.pop(DayCount)))
            for model, rows in tables.items():
                stored = model._default_manager.filter(product__in=products)
                wrong[model] += _differing(_cells(model, rows), stored)
        wrong[DayCount] = _differing(days, _counts(shop, DayCount))
    return found + [f"{m.__name__}: {n} rows differ from a recount" for m, n in wrong.items() if n]


def rebuild(shop: Shop, advance: Advance = lambda done: None) -> None:
    with ledger.locked(shop):
        for model in ledger.TABLES:
            _counts(shop, model).delete()
        Gist.objects.filter(shop=shop).delete()
        for batch in ledger.in_batches(shop.reviews.all()):
            Mention.objects.filter(review__in=batch).delete()
            ledger.book(shop, {}, ledger.read_facts(shop, batch))
            advance(len(batch))


def _few_products_at_a_time(shop: Shop) -> Iterator[list[int]]:
    """So that the recount in memory is of a few products, and not of the shop."""
    sizes = dict(shop.reviews.values_list("product").annotate(models.Count("pk")))
    chosen, reviews = [], 0
    for product in list(shop.products.values_list("pk", flat=True)):
        chosen.append(product)
        reviews += sizes.get(product, 0)
        if reviews >= REVIEWS_AT_ONCE or len(chosen) == ledger.BATCH_SIZE:
            yield chosen
            chosen, reviews = [], 0
    yield chosen


def _counts(shop: Shop, model: Table) -> models.QuerySet[models.Model]:
    path = "shop" if model is DayCount else "product__shop"
    return model._default_manager.filter(**{path: shop})


def _cells(model: Table, rows: Iterable[Row]) -> dict[Row, int]:
    """Each sum that is not zero, by its row's key and its column."""
    width = len(ledger.TABLES[model][0])
    return {
        (row[:width], column): value
        for row in rows
        for column, value in enumerate(row[width:])
        if value
    }


def _differing(expected: dict[Row, int], stored: models.QuerySet[models.Model]) -> int:
    key, sums = ledger.TABLES[stored.model]
    cells = _cells(stored.model, stored.values_list(*key, *sums))
    return len({row for (row, _column), _value in expected.items() ^ cells.items()})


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


def _copy_problems(shop: Shop, facts: dict[int, ledger.Facts]) -> Iterator[str]:
    expected = {row for pk, one in facts.items() for row in ledger.mention_rows(pk, one)}
    stored = Mention.objects.filter(review__in=facts).values_list(*ledger.MENTION_FIELDS)
    for pk in sorted({row[0] for row in expected ^ set(stored)}):
        yield f"review {pk} is listed under other aspects than its spans name"

    gists = [(shop.pk, *ledger.gist_row(pk, one)) for pk, one in facts.items()]
    kept = Gist.objects.filter(review__in=facts).values_list("shop", *ledger.GIST_FIELDS)
    # The order of the opinions' lines means nothing.
    ours, theirs = ({(*r[:-1], read_opinions(r[-1])) for r in rows} for rows in (gists, kept))
    for pk in sorted({row[1] for row in ours ^ theirs}):
        yield f"review {pk} is counted otherwise than it is stored"
