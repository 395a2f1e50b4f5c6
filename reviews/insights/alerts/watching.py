"""Looks at a shop's counts, and opens, updates and closes its alerts."""

from datetime import date, timedelta

import numpy as np
from django.db.models import Q
from django.utils import timezone

from reviews.catalog import counting, ledger, queue
from reviews.catalog.models import Priority, Shop
from reviews.catalog.selection import Selection
from reviews.insights.alerts import detection
from reviews.insights.alerts.detection import DAYS, Counts
from reviews.insights.models import Alert
from reviews.tagging import jobs, scopes
from reviews.tagging.models import State

HISTORY_DAYS = 182

Pair = tuple[int, str]  # a product's id and an aspect


def unsettled_products(shop: Shop) -> set[int]:
    """Products in the middle of an import or a re-tag, whose counts are not yet comparable."""
    in_bulk = queue.waiting(shop).filter(priority=Priority.BULK)
    unsettled = set(in_bulk.values_list("review__product", flat=True).distinct())
    for job in jobs.unfinished().filter(Q(shop=shop) | Q(shop=None), state=State.RUNNING):
        # Old reviews get the new model first, and two models may see blame differently.
        behind = scopes.stale(scopes.reviews(job)).filter(shop=shop)
        unsettled.update(behind.values_list("product", flat=True).distinct())
    return unsettled


def evaluate(shop: Shop) -> None:
    """Bring the shop's alerts up to date. Running it again, or twice at once, changes nothing."""
    today = timezone.localdate(timezone=shop.zone)
    # From the first of a month, which the running counts answer by themselves.
    history_start = (today - timedelta(days=HISTORY_DAYS)).replace(day=1)
    unsettled = unsettled_products(shop)
    pairs, counts = _read(shop, history_start, today)
    unsettled |= unsettled_products(shop)
    aspects = np.array([aspect for _product, aspect in pairs])
    evidence, raises, stays = detection.judge(counts, aspects)
    rises = {pairs[row]: row for row in np.flatnonzero(stays) if pairs[row][0] not in unsettled}

    now = timezone.now()
    with ledger.locked(shop):
        existing = set(shop.products.values_list("pk", flat=True))
        alerts = Alert.objects.filter(product__shop=shop)
        current = {(a.product_id, a.aspect): a for a in alerts.filter(closed_at=None)}
        ended = [
            a.pk for pair, a in current.items() if pair not in rises and pair[0] not in unsettled
        ]
        alerts.filter(pk__in=ended).update(closed_at=now)
        for (product, aspect), row in rises.items():
            start, p = today - timedelta(days=int(evidence.days[row]) - 1), float(evidence.p[row])
            alert = current.get((product, aspect))
            if alert is None and raises[row] and product in existing:
                # A rise that wavers around the level is one alert, and one e-mail.
                same = alerts.filter(product=product, aspect=aspect, end__gte=start)
                alert = same.order_by("end").last() or Alert(
                    product_id=product, aspect=aspect, raised_at=now
                )
            if alert is not None:
                _save(alert, history_start=history_start, start=start, end=today, p_value=p)


def _save(alert: Alert, **figures: object) -> None:
    """Only these fields, so as not to undo an acknowledgement or a sender's claim."""
    for name, value in {**figures, "closed_at": None}.items():
        setattr(alert, name, value)
    alert.save(update_fields=[*figures, "closed_at"] if alert.pk else None)


def _read(shop: Shop, history_start: date, today: date) -> tuple[list[Pair], Counts]:
    """A row for each aspect of each product that has had reviews lately."""
    first = today - timedelta(days=DAYS - 1)
    lately = Selection(shop, start=first, end=today)
    before = Selection(shop, start=history_start, end=first - timedelta(days=1))
    daily = counting.count(lately, "product", "day")
    active = {product for product, _day in daily}
    pairs = [
        (product.pk, aspect)
        for product in shop.products.select_related("category").prefetch_related("category__bundle")
        if product.pk in active
        for aspect in product.category.aspect_names()
    ]

    volumes = {product: np.zeros(DAYS + 1, dtype=int) for product in active}
    for (product, day), found in daily.items():
        volumes[product][(today - day).days] = found.reviews
    for product, found in counting.count_by(before, "product").items():
        if product in active:
            volumes[product][DAYS] = found.reviews
    reviews = np.array([volumes[product] for product, _aspect in pairs]).reshape(-1, DAYS + 1)

    rows = {pair: row for row, pair in enumerate(pairs)}
    complaints = np.zeros_like(reviews)
    for (product, aspect, day), found in counting.count(lately, "product", "aspect", "day").items():
        if (product, aspect) in rows:
            complaints[rows[product, aspect], (today - day).days] = found.negative
    for (product, aspect), found in counting.count(before, "product", "aspect").items():
        if (product, aspect) in rows:
            complaints[rows[product, aspect], DAYS] = found.negative
    # A review that arrived between the queries must not make complaints outnumber reviews.
    return pairs, Counts(np.maximum(reviews, complaints), complaints)
