from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from reviews.catalog.selection import Selection
from reviews.insights import periods, trends
from tests.support.store import add_reviews


def on(*moment):
    return {"text": "[pin trâu|BATTERY+]", "rating": 5, "posted_at": datetime(*moment, tzinfo=UTC)}


def outline(trend):
    return [(p.selection.start.day, p.selection.end.day, p.total.reviews) for p in trend.points]


def test_weeks_run_from_monday_in_the_shops_zone_and_keep_their_gaps(shop):
    # Sunday 3 March at 17:30 UTC is already Monday in Vietnam.
    add_reviews(shop, [on(2024, 3, 3, 16, 30), on(2024, 3, 3, 17, 30), on(2024, 3, 19), "no date"])
    march = Selection(shop, start=date(2024, 3, 1), end=date(2024, 3, 20))
    trend = trends.trend(march, reviews=3, step="week", aspect="BATTERY")
    assert outline(trend) == [(1, 3, 1), (4, 10, 1), (11, 17, 0), (18, 20, 1)]
    assert [trend.is_partial(point) for point in trend.points] == [True, False, False, True]
    assert [point.stars and point.stars.value for point in trend.points] == [5, 5, None, 5]
    assert trend.points[1].by_aspect["BATTERY"].positive == 1


def test_all_time_runs_from_the_first_review_to_the_last(shop):
    add_reviews(shop, [on(2023, 12, 20), on(2024, 2, 29), on(2024, 4, 2)])
    trend = trends.trend(Selection(shop), reviews=3)
    assert trend.step == "month"
    assert outline(trend) == [(20, 31, 1), (1, 31, 0), (1, 29, 1), (1, 31, 0), (1, 2, 1)]


def test_centuries_are_not_drawn_day_by_day(shop):
    add_reviews(shop, [on(2024, 2, 10)])
    ages = Selection(shop, start=date(1970, 1, 2), end=date(2999, 12, 31))
    assert outline(trends.trend(ages, reviews=1, step="day")) == [(1, 29, 1)]
    assert periods.previous(ages) is None


def test_undated_reviews_have_no_trend(shop):
    add_reviews(shop, ["no date"])
    assert trends.trend(Selection(shop), reviews=1) is None


@pytest.mark.parametrize(("hours_apart", "days"), [(1, 30), (12, 90), (48, 365), (240, None)])
def test_the_default_period_ends_at_the_newest_review_and_holds_enough(shop, hours_apart, days):
    newest = datetime(2021, 6, 15, 5, tzinfo=UTC)
    rows = [
        {"rating": 4, "posted_at": newest - timedelta(hours=hours_apart * i)} for i in range(100)
    ]
    add_reviews(shop, [*rows, {"rating": 1, "posted_at": timezone.now() + timedelta(days=400)}])
    default = periods.default(Selection(shop))
    assert (periods.length(default), default.end) == (days, days and date(2021, 6, 15))


def test_the_previous_period_is_as_long_and_just_before(shop):
    before = periods.previous(Selection(shop, start=date(2024, 3, 1), end=date(2024, 3, 10)))
    assert (before.start, before.end) == (date(2024, 2, 20), date(2024, 2, 29))
    assert periods.previous(Selection(shop, start=date(2024, 3, 1))) is None
