"""Which days a view covers, and which days it is compared with."""

from calendar import monthrange
from datetime import date, timedelta

from django.utils import timezone

from reviews.catalog.inputs import EARLIEST
from reviews.catalog.selection import Selection

LENGTHS = (7, 30, 90, 365)
# Fewer reviews than this say too little, so the default period stretches until it holds them.
ENOUGH_REVIEWS = 100


def latest(selection: Selection, days: int) -> Selection:
    """The days up to the newest review, so that an old import still shows something."""
    newest = _newest_days(selection, 1)
    return _ending(selection, newest[0] if newest else _today(selection), days)


def default(selection: Selection) -> Selection:
    """The shortest usual period, from a month up, with enough reviews; or else all time."""
    newest = _newest_days(selection, ENOUGH_REVIEWS)
    if len(newest) == ENOUGH_REVIEWS:
        for days in LENGTHS[1:]:
            if (newest[0] - newest[-1]).days < days:
                return _ending(selection, newest[0], days)
    return selection


def ends_long_ago(selection: Selection) -> bool:
    """Whether the period ends at the newest review, and that is more than a week old."""
    end = selection.end
    return bool(end and (_today(selection) - end).days > 7 and _newest_days(selection, 1) == [end])


def length(selection: Selection) -> int | None:
    if selection.start and selection.end:
        return (selection.end - selection.start).days + 1
    return None


def previous(selection: Selection) -> Selection | None:
    """As many days again, just before. An open period has nothing before it."""
    days = length(selection)
    if not (selection.start and days) or selection.start.year - days // 365 <= EARLIEST.year:
        return None
    return _ending(selection, selection.start - timedelta(days=1), days)


def whole_months(selection: Selection) -> Selection:
    start, end = selection.start, selection.end
    return selection.but(start=start and start.replace(day=1), end=end and month_end(end))


def month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def extent(selection: Selection) -> tuple[date, date] | None:
    """The period's first and last days. An open end stops at the furthest dated review."""
    if selection.dated is False:
        return None
    days = selection.but(dated=True).reviews().values_list("day", flat=True)
    first = selection.start or days.order_by("recency").first()
    last = first and (selection.end or days.order_by("-recency").first())
    return (first, last) if first and last else None


def _ending(selection: Selection, end: date, days: int) -> Selection:
    return selection.but(start=end - timedelta(days=days - 1), end=end)


def _today(selection: Selection) -> date:
    return timezone.localdate(timezone=selection.shop.zone)


def _newest_days(selection: Selection, how_many: int) -> list[date]:
    """Stars, aspects and words are left out, so that narrowing by them keeps the period."""
    kept = ("products", "category", "variant", "source")
    scope = Selection(selection.shop, **{name: getattr(selection, name) for name in kept})
    reviews = scope.but(end=_today(selection)).reviews().order_by("-recency")
    return [day for day in reviews.values_list("day", flat=True)[:how_many] if day]
