"""Which days a view covers, and which days it is compared with."""

from datetime import date, timedelta

from django.utils import timezone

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


def length(selection: Selection) -> int | None:
    if selection.start and selection.end:
        return (selection.end - selection.start).days + 1
    return None


def previous(selection: Selection) -> Selection | None:
    """As many days again, just before. An open period has nothing before it."""
    if not (selection.start and (days := length(selection))):
        return None
    return _ending(selection, selection.start - timedelta(days=1), days)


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
