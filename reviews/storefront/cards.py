"""A review as outsiders may see it. Templates get these, and never the review itself."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import NamedTuple

from django.utils import timezone
from django.utils.safestring import SafeString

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


class Tag(NamedTuple):
    name: str
    polarity: str
    opinion: str


class Card(NamedTuple):
    id: str
    path: str
    rating: int | None
    author: str
    day: date | None
    variant: str
    text: SafeString
    reply: str
    is_shortened: bool
    tags: list[Tag]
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
        day=review.day,
        variant=mask(review.variant),
        text=excerpts.marked(text, matching, selection.words, names),
        reply=reply,
        is_shortened=(text, reply) != uncut,
        tags=_tags(spans, names),
        helpful_count=review.helpful_count,
        awaits_tags=awaits_tags,
        expects_tags_soon=awaits_tags and _is_next_in_line(review),
    )


def _first_match(text: str, matching: list[Span], selection: Selection) -> int:
    if selection.words and (found := find_words(text, selection.words)):
        return found[0][0]
    return matching[0].start if matching and selection.required_aspects else 0


def _tags(spans: list[Span], names: Mapping[str, str]) -> list[Tag]:
    opinions = dict.fromkeys((span.aspect, Polarity[span.polarity]) for span in spans)
    return [
        Tag(names[aspect], polarity.value, str(polarity.label))
        for aspect, polarity in opinions
        if aspect in names
    ]


def _is_next_in_line(review: Review) -> bool:
    tagging = review.tagging
    is_recent = tagging.queued_at is not None and timezone.now() - tagging.queued_at < PATIENCE
    return is_recent and tagging.priority == Priority.SINGLE
