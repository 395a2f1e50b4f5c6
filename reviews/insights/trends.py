"""A selection cut into days, weeks or months of the shop's calendar."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from reviews.catalog import counting
from reviews.catalog.counting import Count, add
from reviews.catalog.models import ANY_ASPECT
from reviews.catalog.selection import Selection
from reviews.insights import periods
from reviews.insights.profiles import Profile

STEP_DAYS = {"day": 1, "week": 7, "month": 30}
MOST_POINTS = 370
# The step that is chosen unasked is the finest with no more points than this, and with at least
# this many reviews a point.
USUAL_POINTS, USUAL_REVIEWS = 60, 15


@dataclass(frozen=True)
class Trend:
    step: str
    possible_steps: list[str]
    # One for every step from first to last, those without reviews too.
    points: list[Profile]

    def is_partial(self, point: Profile) -> bool:
        """Whether the period's start or end cuts this week or month short."""
        start, end = point.selection.start, point.selection.end
        assert start and end
        return next(_steps(start, end, self.step)) != (start, end)


def trend(selection: Selection, *, reviews: int, step: str = "", aspect: str = "") -> Trend | None:
    """`reviews` is the selection's size, and `aspect` one to count too. None without dates."""
    if not (extent := periods.extent(selection)):
        return None
    days = (extent[1] - extent[0]).days + 1
    possible = [s for s, size in STEP_DAYS.items() if days / size <= MOST_POINTS or s == "month"]
    if step not in possible:
        step = _usual_step(days, reviews)
    ratings = _by_step(selection, step, "rating")
    aspects = _by_step(selection, step, about=aspect) if aspect else {}
    if not ratings:
        return None
    first, last = extent
    if days / STEP_DAYS[step] > MOST_POINTS:  # decades were asked for: keep to those with reviews
        first, last = max(first, min(ratings)), min(last, periods.month_end(max(ratings)))
    points = [
        Profile(
            selection.but(start=max(start, first), end=min(end, last)),
            ratings.get(start, {}),
            aspects.get(start, {}),
        )
        for start, end in _steps(first, last, step)
    ]
    return Trend(step, possible, points)


def _usual_step(days: int, reviews: int) -> str:
    if days <= 14 or (days <= USUAL_POINTS and reviews >= USUAL_REVIEWS * days):
        return "day"
    weeks = days / 7
    if weeks <= 14 or (weeks <= USUAL_POINTS and reviews >= USUAL_REVIEWS * weeks):
        return "week"
    return "month"


def _step_start(day: date, step: str) -> date:
    if step == "month":
        return day.replace(day=1)
    return day - timedelta(days=day.weekday()) if step == "week" else day


def _steps(first: date, last: date, step: str) -> Iterator[tuple[date, date]]:
    start = _step_start(first, step)
    while start <= last:
        is_month = step == "month"
        end = periods.month_end(start) if is_month else start + timedelta(STEP_DAYS[step] - 1)
        yield start, end
        start = end + timedelta(days=1)


def _by_step(
    selection: Selection, step: str, *by: counting.Group, about: str = ANY_ASPECT
) -> dict[date, dict[Any, Count]]:
    """Each step's counts, by the further group if there is one, or else under `about`."""
    steps: dict[date, dict[Any, Count]] = defaultdict(dict)
    counts = counting.count(selection, "month" if step == "month" else "day", *by, about=about)
    for (day, *group), count in counts.items():
        sums, key = steps[_step_start(day, step)], group[0] if group else about
        sums[key] = add((sums[key], count)) if key in sums else count
    return dict(steps)
