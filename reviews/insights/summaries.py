"""What buyers praise and blame in a product, in claims that the counts support."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models.expressions import RawSQL

from nlp import Span
from reviews.catalog.counting import Count
from reviews.catalog.models import Polarity, Review
from reviews.catalog.privacy import mask
from reviews.insights.intervals import wilson

MIN_REVIEWS = 5
MIN_REVIEWS_TO_STAND_OUT = 3
MOST_CLAIMS_A_SIDE = 3
# Buyers praise far more readily than they blame, so a third of them is worth a warning.
WARNING_SHARE = 1 / 3
# A verdict on the product as a whole names no strength or fault: the stars already give it.
OVERALL_ASPECT = "GENERAL"

_QUOTE_CANDIDATES = 8
_QUOTE_LENGTHS = range(20, 101)
_NEWEST_MENTIONS = """
    SELECT review_id FROM (
        SELECT m.review_id FROM catalog_mention m JOIN catalog_review r ON r.id = m.review_id
        WHERE m.product_id = %s AND m.aspect = %s AND m.{polarity} AND r.status = 'published'
        ORDER BY m.recency DESC, m.review_id DESC LIMIT %s
    ) AS newest
"""


class Claim(NamedTuple):
    aspect: str
    polarity: Polarity
    count: Count

    @property
    def backers(self) -> int:
        return int(getattr(self.count, self.polarity))

    @property
    def strength(self) -> float:
        """How many reviews take this side, weighed by their share of those that could have."""
        return self.backers * wilson(self.backers, self.count.reviews)[0]

    @property
    def lead(self) -> float:
        """This side's share of all praise and blame, at the low end of its 95% interval."""
        return wilson(self.backers, self.count.positive + self.count.negative)[0]

    @property
    def is_divided(self) -> bool:
        return self.lead <= 1 / 2


def pros_and_cons(counts: Mapping[str, Count]) -> list[Claim]:
    """The pros and then the cons, strongest first. No aspect is both."""
    blamed = _claims(counts, Polarity.NEGATIVE, MIN_REVIEWS)
    praised = _claims(counts, Polarity.POSITIVE, MIN_REVIEWS)
    cons = [claim for claim in blamed if claim.lead > WARNING_SHARE]
    warned = {claim.aspect for claim in cons}
    pros = [claim for claim in praised if not claim.is_divided and claim.aspect not in warned]
    return pros[:MOST_CLAIMS_A_SIDE] + cons[:MOST_CLAIMS_A_SIDE]


def standouts(counts: Mapping[str, Count]) -> list[Claim]:
    """The most praised aspect and the most blamed other one, where there are such."""
    praised = _claims(counts, Polarity.POSITIVE, MIN_REVIEWS_TO_STAND_OUT)
    best = [claim for claim in praised if claim.count.positive > claim.count.negative][:1]
    others = {code: count for code, count in counts.items() if not best or code != best[0].aspect}
    return best + _claims(others, Polarity.NEGATIVE, MIN_REVIEWS_TO_STAND_OUT)[:1]


def quotes(product_id: int, claims: Sequence[Claim]) -> dict[Claim, str]:
    """For each claim, masked words from one of the newest published reviews that back it."""
    if not claims:
        return {}
    # Written out, as the ORM takes longer to build these subqueries than the database to run them.
    newest = RawSQL(
        "UNION ALL".join(_NEWEST_MENTIONS.format(polarity=c.polarity.value) for c in claims),
        [value for claim in claims for value in (product_id, claim.aspect, _QUOTE_CANDIDATES)],
    )
    rows = Review.objects.filter(pk__in=newest).values_list(
        "text",
        "rating",
        "text_version",
        "correction__text_version",
        "correction__spans",
        "tagging__spans",
    )
    wanted = {(claim.aspect, claim.polarity.name): claim for claim in claims}
    found: dict[Claim, list[tuple[tuple[float, ...], str, Span]]] = {}
    for text, rating, version, corrected_version, corrected, predicted in rows:
        for span in map(Span._make, corrected if corrected_version == version else predicted):
            if claim := wanted.get((span.aspect, span.polarity)):
                found.setdefault(claim, []).append((_merit(span, rating), text, span))
    best = {claim: max(found[claim]) for claim in claims if claim in found}
    return {claim: mask(text)[span.start : span.end] for claim, (_, text, span) in best.items()}


def _claims(counts: Mapping[str, Count], polarity: Polarity, least: int) -> list[Claim]:
    claims = [
        Claim(aspect, polarity, count)
        for aspect, count in counts.items()
        if aspect != OVERALL_ASPECT and getattr(count, polarity) >= least
    ]
    return sorted(claims, key=lambda claim: (-claim.strength, claim.aspect))


def _merit(span: Span, rating: int | None) -> tuple[float, ...]:
    """A good quote is a phrase long, and both the model and the buyer's stars vouch for it."""
    stars_disagree = rating in ((1, 2) if span.polarity == "POSITIVE" else (5,))
    return (span.end - span.start in _QUOTE_LENGTHS, not stars_disagree, span.confidence)
