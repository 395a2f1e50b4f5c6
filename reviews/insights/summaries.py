"""What buyers praise and blame in a product, in claims that the counts support."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models.expressions import RawSQL

from nlp import Span
from reviews.catalog.counting import Count
from reviews.catalog.models import OVERALL_ASPECT, Polarity, Review, Status
from reviews.catalog.paging import with_spans
from reviews.catalog.privacy import mask
from reviews.insights.intervals import wilson

MIN_REVIEWS = 5
MIN_REVIEWS_TO_STAND_OUT = 3
MOST_CLAIMS_A_SIDE = 3
# Buyers praise far more readily than they blame, so a third of them is worth a warning.
WARNING_SHARE = 1 / 3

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
    split: Count

    @property
    def backers(self) -> int:
        return int(getattr(self.split, self.polarity))

    @property
    def strength(self) -> float:
        """How many reviews take this side, weighed by their share of those that could have."""
        return self.backers * wilson(self.backers, self.split.reviews)[0]

    @property
    def lead(self) -> float:
        """This side's share of all praise and blame, at the low end of its 95% interval."""
        return wilson(self.backers, self.split.positive + self.split.negative)[0]

    @property
    def is_divided(self) -> bool:
        return self.lead <= 1 / 2


# By product: the claims that this process last found quotes for, and the reviews that it chose.
_quoted: dict[int, tuple[tuple[Claim, ...], list[int]]] = {}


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
    best = [claim for claim in praised if claim.split.positive > claim.split.negative][:1]
    others = {code: count for code, count in counts.items() if not best or code != best[0].aspect}
    return best + _claims(others, Polarity.NEGATIVE, MIN_REVIEWS_TO_STAND_OUT)[:1]


def quotes(product_id: int, claims: Sequence[Claim]) -> dict[Claim, str]:
    """For each claim, masked words from one of the newest published reviews that back it."""
    if not claims:
        return {}
    # Choosing is the costly part, so the choice stands while the counts do. The reviews are
    # read afresh each time: one that was hidden, edited or corrected is never quoted as it was.
    known_claims, review_ids = _quoted.get(product_id, ((), []))
    best = _best_spans(product_id, claims, review_ids) if known_claims == tuple(claims) else {}
    if len(best) < len(claims):
        best = _best_spans(product_id, claims, _newest_backers(product_id, claims))
        _quoted[product_id] = tuple(claims), [review.pk for review, _ in best.values()]
    return {claim: mask(r.text)[span.start : span.end] for claim, (r, span) in best.items()}


def _newest_backers(product_id: int, claims: Sequence[Claim]) -> RawSQL:
    # Written out, as the ORM takes longer to build these subqueries than the database to run them.
    return RawSQL(
        "UNION ALL".join(_NEWEST_MENTIONS.format(polarity=c.polarity.value) for c in claims),
        [value for claim in claims for value in (product_id, claim.aspect, _QUOTE_CANDIDATES)],
    )


def _best_spans(
    product_id: int, claims: Sequence[Claim], review_ids: list[int] | RawSQL
) -> dict[Claim, tuple[Review, Span]]:
    found = defaultdict(list)
    for review in with_spans(Review.objects.filter(pk__in=review_ids)).order_by("-pk"):
        # Checked here: in SQL it tempts the planner to walk the product's whole index.
        if review.product_id == product_id and review.status == Status.PUBLISHED:
            for span in review.spans:
                found[span.aspect, span.polarity].append((review, span))
    return {
        claim: max(candidates, key=lambda candidate: _merit(*candidate))
        for claim in claims
        if (candidates := found[claim.aspect, claim.polarity.name])
    }


def _claims(counts: Mapping[str, Count], polarity: Polarity, least: int) -> list[Claim]:
    claims = [
        Claim(aspect, polarity, count)
        for aspect, count in counts.items()
        if aspect != OVERALL_ASPECT and getattr(count, polarity) >= least
    ]
    return sorted(claims, key=lambda claim: (-claim.strength, claim.aspect))


def _merit(review: Review, span: Span) -> tuple[float, ...]:
    """A good quote is a readable phrase that both the model and the buyer's stars vouch for."""
    stars_disagree = review.rating in ((1, 2) if span.polarity == "POSITIVE" else (5,))
    has_diacritics = not review.text[span.start : span.end].isascii()
    is_phrase = span.end - span.start in _QUOTE_LENGTHS
    return (is_phrase, not stars_disagree, has_diacritics, span.confidence)
