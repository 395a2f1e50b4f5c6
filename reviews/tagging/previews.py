"""What a re-tag would change, tried on a sample. Nothing is stored."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from nlp import Span, Tagger
from reviews.catalog import paging
from reviews.catalog.models import Bundle, Polarity, Review
from reviews.tagging import scopes
from reviews.tagging.loading import light_tagger_for
from reviews.tagging.models import RetagJob

SAMPLE_SIZE = 200
MOST_EXAMPLES = 10
_SLICES = 10


class LabelChange(NamedTuple):
    """How many of the sample's reviews have a label."""

    label: str
    aspect_name: str
    polarity: Polarity
    before: int
    after: int
    gained: int
    lost: int


class Example(NamedTuple):
    review: Review
    before: Sequence[Span]
    after: Sequence[Span]


@dataclass
class Preview:
    sampled: int = 0
    changed: int = 0
    labels: list[LabelChange] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    aspect_names: dict[str, str] = field(default_factory=dict)


def preview(
    scope: RetagJob,
    instead: Mapping[int, Bundle | None] | None = None,
    load: Callable[[Bundle], Tagger] = light_tagger_for,
) -> Preview:
    """`instead` gives, by category id, models to try in place of those that serve."""
    groups: dict[Bundle | None, list[Review]] = defaultdict(list)
    for review in _sample(scope):
        category = review.product.category
        groups[(instead or {}).get(category.pk, category.bundle)].append(review)
    pairs = []
    for bundle, reviews in groups.items():
        found = load(bundle).tag([one.text for one in reviews]) if bundle else [()] * len(reviews)
        pairs += [
            # A correction outranks any model.
            Example(review, review.spans, review.spans if review.is_corrected else spans)
            for review, spans in zip(reviews, found, strict=True)
        ]
    earlier = Bundle.objects.filter(pk__in={pair.review.tagging.bundle_id for pair in pairs})
    names = {
        code: name
        for bundle in (*earlier, *filter(None, groups))
        for code, name in bundle.aspect_names().items()
    }
    changed = [pair for pair in pairs if _placed(pair.before) != _placed(pair.after)]
    # A label won or lost moves a count, so those come before spans that only shifted.
    changed.sort(key=lambda pair: _labels(pair.before) == _labels(pair.after))
    return Preview(len(pairs), len(changed), _count(pairs, names), changed[:MOST_EXAMPLES], names)


def _sample(scope: RetagJob) -> list[Review]:
    """Spread evenly over the ids in scope, and all of them if there are few."""
    last = scopes.last_review_id()
    ids = scopes.ids_between(scope, 0, last, SAMPLE_SIZE + 1)
    if len(ids) > SAMPLE_SIZE:
        first, last = ids[0] - 1, scopes.reviews(scope).only("pk").latest("pk").pk
        edges = [first + (last - first) * step // _SLICES for step in range(_SLICES + 1)]
        spread = [
            pk
            for low, high in pairwise(edges)
            for pk in scopes.ids_between(scope, low, high, SAMPLE_SIZE // _SLICES)
        ]
        ids = list(dict.fromkeys(spread + ids))[:SAMPLE_SIZE]
    chosen = paging.with_spans(Review.objects.filter(pk__in=ids).order_by("pk"))
    return list(chosen.prefetch_related("product__category__bundle"))


def _placed(spans: Sequence[Span]) -> list[tuple[int, int, str]]:
    return [(span.start, span.end, span.label) for span in spans]


def _labels(spans: Sequence[Span]) -> set[tuple[str, str]]:
    return {(span.aspect, span.polarity) for span in spans}


def _count(pairs: Sequence[Example], names: Mapping[str, str]) -> list[LabelChange]:
    before, after, kept = (Counter[tuple[str, str]]() for _ in range(3))
    for pair in pairs:
        old, new = _labels(pair.before), _labels(pair.after)
        before.update(old)
        after.update(new)
        kept.update(old & new)
    rows = [
        LabelChange(
            "#".join(key),
            names.get(key[0], key[0]),
            Polarity[key[1]],
            before[key],
            after[key],
            after[key] - kept[key],
            before[key] - kept[key],
        )
        for key in before | after
    ]
    return sorted(rows, key=lambda row: (-row.gained - row.lost, row.label))
