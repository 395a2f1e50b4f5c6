"""What each aspect costs in stars, with the other aspects held equal."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.db.models import IntegerField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from reviews.catalog import counting
from reviews.catalog.models import OVERALL_ASPECT, Mention
from reviews.catalog.selection import Selection
from reviews.catalog.templatetags.khenche import number
from reviews.insights.intervals import Z_95

MAX_REVIEWS = 3000
MIN_REVIEWS = 30
MIN_COMPLAINTS = 10

_ROUNDING_VARIANCE = 1 / 12  # stars are whole numbers, so no fit is closer than this
_MIN_SPREAD = 3  # about how many reviews must set a column apart from the others
_WIDEST = 4.0  # from five stars to one


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Cost:
    aspect: str
    name: str
    complaints: Selection
    count: int  # the size of `complaints`
    each: Estimate | None  # stars lost by a review that blames it; None from too few
    overall: Estimate | None  # stars lost by the average

    @property
    def is_clear(self) -> bool:
        return self.each is not None and self.each.low > 0

    @property
    def sentence(self) -> str:
        if self.each is None or self.overall is None:
            return _("Too few reviews with stars blame it to tell what it costs.")
        if not self.is_clear:
            return _("These complaints make no clear difference to the stars.")
        return _(
            "A review that complains about it gives %(each)s stars fewer, other things equal,"
            " which takes %(overall)s off your average."
        ) % {"each": number(self.each.value, 1), "overall": number(self.overall.value, 2)}


@dataclass(frozen=True)
class Ranking:
    costs: list[Cost]  # of every blamed aspect: the clear ones first, dearest first
    rated: Selection
    reviews: int  # how many of `rated` the estimate rests on
    is_partial: bool  # whether those are only the newest

    @property
    def clear(self) -> list[Cost]:
        return [cost for cost in self.costs if cost.is_clear]

    @property
    def unclear(self) -> list[Cost]:
        return [cost for cost in self.costs if not cost.is_clear]


def rank(selection: Selection, aspect_names: Mapping[str, str]) -> Ranking:
    """Filters on stars and opinions are set aside: they would decide the answer."""
    selection = selection.but(ratings=(), aspects=(), polarity="")
    rated = selection.but(ratings=(1, 2, 3, 4, 5))
    counts = counting.count_by(selection, "aspect")
    counts.pop(OVERALL_ASPECT, None)
    aspects = sorted(counts)
    stars, opinions, is_partial = _read(rated, aspects)
    opinions = _without_redundant_praise(opinions, len(aspects))
    losses = fit(stars, opinions) if len(stars) >= MIN_REVIEWS + opinions.shape[1] else {}
    costs = []
    for column, aspect in enumerate(aspects):
        if not counts[aspect].negative:
            continue
        each = losses.get(column)
        overall = each and Estimate(*(np.array(each) * opinions[:, column].mean()).tolist())
        complaints = selection.but(aspects=(aspect,), polarity="negative")
        name = aspect_names.get(aspect, aspect)
        costs.append(Cost(aspect, name, complaints, counts[aspect].negative, each, overall))
    costs.sort(key=lambda c: (-c.overall.value if c.overall and c.is_clear else 0, -c.count))
    return Ranking(costs, rated, len(stars), is_partial)


def fit(stars: np.ndarray, opinions: np.ndarray) -> dict[int, Estimate]:
    """The stars lost with each common column of 0s and 1s, by least squares, with 95% intervals.

    Complainers' stars vary more than others', so the errors are HC3, and never under the plain
    ones. The faint ridge gives a vast interval to columns that always come together.
    """
    design = np.column_stack([opinions, np.ones(len(stars))])
    inverse = np.linalg.inv(design.T @ design + 1e-6 * np.eye(design.shape[1]))
    weights = design @ inverse
    slopes = stars @ weights
    residuals = stars - design @ slopes
    leverage = np.minimum((weights * design).sum(axis=1), 0.99)
    robust = (residuals / (1 - leverage)) ** 2 @ weights**2
    noise = max(residuals @ residuals / (len(stars) - leverage.sum()), _ROUNDING_VARIANCE)
    errors = np.sqrt(np.maximum(robust, noise * inverse.diagonal()))
    estimates = {}
    for column, hits in enumerate(opinions.sum(axis=0)):
        if (smaller_side := min(hits, len(stars) - hits)) >= MIN_COMPLAINTS:
            margin = errors[column] * _t_95(smaller_side - 1)
            bounds = -slopes[column] + np.array([0, -margin, margin])
            estimates[column] = Estimate(*bounds.clip(-_WIDEST, _WIDEST).tolist())
    return estimates


def _without_redundant_praise(opinions: np.ndarray, aspects: int) -> np.ndarray:
    """Where all who do not blame an aspect praise it, blame can only be compared with praise."""
    design = np.column_stack([opinions, np.ones(len(opinions))])
    products = design.T @ design
    kept = [-1, *range(aspects), *range(2 * aspects, opinions.shape[1])]
    for column in range(aspects, 2 * aspects):
        overlap = products[kept, column]
        explained = overlap @ np.linalg.pinv(products[np.ix_(kept, kept)]) @ overlap
        if products[column, column] - explained >= _MIN_SPREAD:
            kept.append(column)
    return opinions[:, kept[1:]]


def _t_95(freedom: float) -> float:
    """Student's t by its Cornish-Fisher series, which spares the web process SciPy's import."""
    z = Z_95
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)


def _read(rated: Selection, aspects: list[str]) -> tuple[np.ndarray, np.ndarray, bool]:
    """The newest reviews' stars, and columns for each aspect's blame, its praise, and categories.

    Without the last, a category that gets fewer stars would make all its aspects look dear.
    """
    # A review that waits for its tags would pass for one without complaints.
    newest = rated.reviews().filter(tagging__priority=None).order_by("-recency", "-pk")
    found = list(newest.values_list("pk", "rating", "product__category")[: MAX_REVIEWS + 1])
    ids, stars, categories = np.array(found[:MAX_REVIEWS], dtype=int).reshape(-1, 3).T
    rows = {pk: row for row, pk in enumerate(ids.tolist())}
    opinions = np.zeros((len(rows), 2 * len(aspects)))
    columns = {aspect: column for column, aspect in enumerate(aspects)}
    mentions = Mention.objects.filter(review__in=list(rows)).exclude(aspect=OVERALL_ASPECT)
    # As numbers: converting each row's booleans costs more than the query.
    flags = (Cast(name, IntegerField()) for name in ("negative", "positive"))
    for pk, aspect, blamed, praised in mentions.values_list("review", "aspect", *flags):
        if aspect in columns:
            opinions[rows[pk], columns[aspect]] = blamed
            opinions[rows[pk], len(aspects) + columns[aspect]] = praised
    in_category = categories[:, None] == np.unique(categories)[1:]
    return stars.astype(float), np.hstack([opinions, in_category]), len(found) > MAX_REVIEWS
