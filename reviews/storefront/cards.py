"""A review as outsiders may see it. Templates get these, and never the review itself."""

from collections.abc import Mapping
from datetime import timedelta
from functools import lru_cache
from typing import NamedTuple

from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from nlp import Span
from reviews.catalog import highlights
from reviews.catalog.models import Polarity, Priority, Review
from reviews.catalog.privacy import mask, shorten_name
from reviews.catalog.search import find_words
from reviews.catalog.selection import Selection
from reviews.storefront import excerpts
from reviews.storefront.filters import Filters

# A page looks out for a new review's tags this long. Past that, no worker is likely to be up.
PATIENCE = timedelta(seconds=15)


class Card(NamedTuple):
    id: str
    path: str
    rating: int | None
    author: str
    day: str
    iso_day: str
    variant: str
    text: SafeString
    reply: str
    is_shortened: bool
    badges: SafeString
    helpful_count: int
    awaits_tags: bool
    expects_tags_soon: bool


def make_card(
    review: Review, filters: Filters, names: Mapping[str, str], *, whole: bool = False
) -> Card:
    selection = filters.selection
    text, reply, spans = mask(review.text), mask(review.reply), review.spans
    matching = highlights.matching(spans, selection)
    uncut = (text, reply)
    if not whole:
        window = excerpts.window(text, _first_match(text, matching, selection))
        text, matching = excerpts.excerpt(text, matching, *window)
        reply = excerpts.opening(reply)
    awaits_tags = bool(names and text and review.tagging.queued_at and not review.is_tagged)
    return Card(
        id=str(review.pk),
        path=f"{filters.path}reviews/{review.pk}/",
        rating=review.rating,
        author=shorten_name(review.author),
        day=f"{review.day:%d/%m/%Y}" if review.day else "",
        iso_day=str(review.day or ""),
        variant=mask(review.variant),
        text=excerpts.marked(text, matching, selection.words, names),
        reply=reply,
        is_shortened=(text, reply) != uncut,
        badges=_badges(spans, names),
        helpful_count=review.helpful_count,
        awaits_tags=awaits_tags,
        expects_tags_soon=awaits_tags and _is_next_in_line(review),
    )


def _first_match(text: str, matching: list[Span], selection: Selection) -> int:
    if selection.words and (found := find_words(text, selection.words)):
        return found[0][0]
    return matching[0].start if matching and selection.required_aspects else 0


def _badges(spans: list[Span], names: Mapping[str, str]) -> SafeString:
    said = dict.fromkeys((names[s.aspect], s.polarity) for s in spans if s.aspect in names)
    language = get_language()
    return mark_safe("".join(_badge(name, polarity, language) for name, polarity in said))


@lru_cache(maxsize=1024)
def _badge(name: str, polarity: str, language: str) -> SafeString:
    side = Polarity[polarity]
    html = '<span class="badge signed {}">{}<span class="unseen">: {}</span></span>'
    return format_html(html, side, name, side.label)


def _is_next_in_line(review: Review) -> bool:
    tagging = review.tagging
    is_recent = tagging.queued_at is not None and timezone.now() - tagging.queued_at < PATIENCE
    return is_recent and tagging.priority == Priority.SINGLE
