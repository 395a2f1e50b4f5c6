"""The recurring complaints and praise of a selection, read from its newest reviews."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.utils import translation

from nlp import Span
from reviews.catalog import bundles, counting
from reviews.catalog.models.reviews import CURRENT_SPANS
from reviews.catalog.selection import Selection
from reviews.insights.intervals import wilson
from reviews.insights.phrases.grouping import Group, Phrase, group_phrases

MAX_REVIEWS = 1000
MAX_QUOTE_LENGTH = 80
MIN_FOR_TREND = 10

_DAY = timedelta(days=1)


class Half(NamedTuple):
    """The first or the second half of the days that were read, and all their reviews."""

    start: date
    end: date
    reviews: int


class Share(NamedTuple):
    half: Half
    review_ids: list[int]

    @property
    def percent(self) -> float:
        return 100 * len(self.review_ids) / self.half.reviews

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(len(self.review_ids), self.half.reviews)


class Trend(NamedTuple):
    earlier: Share
    later: Share

    @property
    def direction(self) -> int:
        """1 or -1 if the shares' intervals do not overlap, and otherwise 0."""
        if len(self.earlier.review_ids) + len(self.later.review_ids) < MIN_FOR_TREND:
            return 0
        before, after = self.earlier.interval, self.later.interval
        return (after[0] > before[1]) - (after[1] < before[0])


@dataclass(frozen=True)
class Theme:
    """One thing that many reviews say."""

    aspect: str
    aspect_name: str
    polarity: str
    key: str
    label: str
    phrases: list[Phrase]  # one a review, newest first
    trend: Trend | None

    @property
    def address(self) -> str:
        return f"{self.aspect}:{self.polarity}:{self.key}"

    @property
    def count(self) -> int:
        return len(self.phrases)

    @property
    def quotes(self) -> list[str]:
        """The newest two wordings that say more than the label, or failing those, others."""
        texts = (" ".join(phrase.text.split()) for phrase in self.phrases[:50])
        brief = {text.lower(): text for text in texts if len(text) <= MAX_QUOTE_LENGTH}
        brief.pop(self.label, None)
        return sorted(brief.values(), key=lambda text: len(text) <= len(self.label) + 8)[:2]


@dataclass(frozen=True)
class Reading:
    themes: list[Theme]  # largest first
    reviews: int  # how many were read
    is_partial: bool  # whether the selection has older ones

    @property
    def complaints(self) -> list[Theme]:
        return [theme for theme in self.themes if theme.polarity == "negative"]

    @property
    def praise(self) -> list[Theme]:
        return [theme for theme in self.themes if theme.polarity == "positive"]


def read(selection: Selection, aspect_names: Mapping[str, str], *, trends: bool = True) -> Reading:
    """Group what is said of the selection's aspects, or of all aspects if it names none.

    `aspect_names` are for display. The groups are the same in every language.
    """
    rows = _newest(selection)
    is_partial, rows = len(rows) > MAX_REVIEWS, rows[:MAX_REVIEWS]
    said: dict[tuple[str, str], list[Phrase]] = defaultdict(list)
    for pk, _day, text, spans in rows:
        for span in map(Span._make, spans):
            wanted = not selection.aspects or span.aspect in selection.aspects
            if wanted and span.polarity != "NEUTRAL":
                phrase = Phrase(pk, text[span.start : span.end], span)
                said[span.aspect, span.polarity.lower()].append(phrase)

    days = {pk: day for pk, day, *_rest in rows if day}
    halves = _halves(selection, list(days.values()), is_partial) if trends and said else None
    vietnamese = _vietnamese_names(selection)
    themes = [
        Theme(
            aspect,
            aspect_names.get(aspect, aspect),
            polarity,
            group.key,
            group.label,
            group.phrases,
            halves and Trend(*(_share(group, half, days) for half in halves)),
        )
        for (aspect, polarity), phrases in sorted(said.items())
        for group in group_phrases(phrases, vietnamese.get(aspect, ""))
    ]
    return Reading(sorted(themes, key=lambda theme: -theme.count), len(rows), is_partial)


def _newest(selection: Selection) -> list[tuple[int, date | None, str, list[list[Any]]]]:
    """Plain rows: a thousand Review objects would take most of a page's time."""
    reviews = selection.reviews().order_by("-recency", "-pk")
    return list(reviews.values_list("pk", "day", "text", CURRENT_SPANS)[: MAX_REVIEWS + 1])


def _vietnamese_names(selection: Selection) -> dict[str, str]:
    with translation.override("vi"):
        return bundles.aspect_names(selection.shop)


def _halves(selection: Selection, days: list[date], is_partial: bool) -> tuple[Half, Half] | None:
    if not days:
        return None
    first, last = min(days) + is_partial * _DAY, max(days)  # the oldest day may be half read
    if first >= last:
        return None
    middle = first + (last - first) // 2
    # Of all reviews, since a rise in one complaint also swells the aspect's own mentions.
    everything = selection.but(aspects=(), polarity="")
    earlier, later = (
        Half(start, end, counting.size(everything.but(start=start, end=end)))
        for start, end in ((first, middle), (middle + _DAY, last))
    )
    return (earlier, later) if min(earlier.reviews, later.reviews) >= MIN_FOR_TREND else None


def _share(group: Group, half: Half, days: dict[int, date]) -> Share:
    ids = (phrase.review_id for phrase in group.phrases)
    return Share(half, [pk for pk in ids if pk in days and half.start <= days[pk] <= half.end])
