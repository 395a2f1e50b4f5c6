"""Products with a past, for the tests of alerts."""

from datetime import timedelta

from django.utils import timezone

from tests.support.store import add_reviews

COMPLAINT, CONTENT = "Máy này [pin tụt nhanh|BATTERY-]", "[pin trâu|BATTERY+]"


def add_days(shop, days_ago, *, complaints, reviews=5, product="Alpha", tagged=True):
    """On each of the days, so many reviews, of which so many complain of the battery."""
    rows = [
        {
            "text": COMPLAINT if number < complaints else CONTENT,
            "rating": 2 if number < complaints else 5,
            "posted_at": timezone.now() - timedelta(days=age),
        }
        for age in days_ago
        for number in range(reviews)
    ]
    return add_reviews(shop, rows, product=product, tagged=tagged)


def add_history(shop, product="Alpha", shift=0):
    """150 reviews, of which a tenth complain."""
    days = range(14 + shift, 74 + shift, 4)
    return add_days(shop, days, complaints=1, reviews=10, product=product)


def add_incident(shop, product="Alpha", shift=0):
    """After that history, 30 complaints in the 50 reviews of the last ten days."""
    add_history(shop, product, shift)
    return add_days(shop, range(shift, 10 + shift), complaints=3, product=product)
