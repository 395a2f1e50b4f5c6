"""What buyers praise and blame in a product, in claims that the counts support."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import connection

from nlp import Span
from reviews.catalog.counting import Count
from reviews.catalog.models import OVERALL_ASPECT, Polarity, Status
from reviews.catalog.privacy import mask
from reviews.insights.intervals import wilson

MIN_REVIEWS = 5
MIN_REVIEWS_TO_STAND_OUT = 3
MOST_CLAIMS_A_SIDE = 3
# Buyers praise far more readily than they blame, so a third of them is worth a warning.
WARNING_SHARE = 1 / 3

_QUOTE_CANDIDATES = 8
_QUOTE_LENGTHS = range(20, 101)
# Written out, as the ORM takes longer to build these than the database to run them.
_REVIEWS = """
    SELECT r.id, r.product_id, r.status, r.rating, r.text,
        CASE WHEN c.text_version = r.text_version THEN c.spans ELSE t.spans END
    FROM catalog_review r JOIN catalog_tagging t ON t.review_id = r.id
    LEFT JOIN catalog_correction c ON c.review_id = r.id
    WHERE r.id IN ({ids}) ORDER BY r.id DESC
"""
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


class _Quote(NamedTuple):
    review_id: int
    rating: int | None
    text: str
    span: Span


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
    best = {}
    if review_ids and known_claims == tuple(claims):
        best = _best_quotes(product_id, claims, ", ".join(["%s"] * len(review_ids)), review_ids)
    if len(best) < len(claims):
        newest = "UNION ALL".join(_NEWEST_MENTIONS.format(polarity=c.polarity) for c in claims)
        values = [value for c in claims for value in (product_id, c.aspect, _QUOTE_CANDIDATES)]
        best = _best_quotes(product_id, claims, newest, values)
        _quoted[product_id] = tuple(claims), [quote.review_id for quote in best.values()]
    return {claim: mask(q.text)[q.span.start : q.span.end] for claim, q in best.items()}


def _best_quotes(
    product_id: int, claims: Sequence[Claim], ids: str, values: Sequence[int | str]
) -> dict[Claim, _Quote]:
    """`ids` is the SQL for the reviews to choose from, and `values` its parameters."""
    with connection.cursor() as cursor:
        cursor.execute(_REVIEWS.format(ids=ids), values)
        rows = cursor.fetchall()
    found = defaultdict(list)
    for pk, product, status, rating, text, spans in rows:
        # Checked here: in SQL it tempts the planner to walk the product's whole index.
        if product == product_id and status == Status.PUBLISHED:
            for span in map(Span._make, json.loads(spans)):
                found[span.aspect, span.polarity].append(_Quote(pk, rating, text, span))
    return {
        claim: max(candidates, key=_merit)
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


def _merit(quote: _Quote) -> tuple[float, ...]:
    """A good quote is a readable phrase that both the model and the buyer's stars vouch for."""
    span = quote.span
    stars_disagree = quote.rating in ((1, 2) if span.polarity == "POSITIVE" else (5,))
    has_diacritics = not quote.text[span.start : span.end].isascii()
    is_phrase = span.end - span.start in _QUOTE_LENGTHS
    return (is_phrase, not stars_disagree, has_diacritics, span.confidence)
