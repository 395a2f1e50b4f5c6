"""Means with their uncertainty, and whether two of them differ by more than chance."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import hypot, sqrt
from statistics import NormalDist

from reviews.catalog.counting import Count
from reviews.insights.intervals import Z_95
from reviews.insights.stars import Stars

# Nothing is called better, worse, risen or fallen on fewer reviews than this.
FEWEST_FOR_A_CLAIM = 10
# On fewer than this, not even a tint or a “most blamed” is shown.
FEWEST_FOR_A_HINT = 4


@dataclass(frozen=True)
class Estimate:
    value: float
    n: int
    low: float
    high: float
    # Of the padded sample: see `_mean`.
    centre: float
    error: float

    @property
    def is_thin(self) -> bool:
        return self.n < FEWEST_FOR_A_CLAIM


def mean_stars(stars: Stars) -> Estimate | None:
    return _mean({star: n for star, n in stars.by_rating.items() if star}, 1, 5)


def net_sentiment(count: Count) -> Estimate | None:
    """Praising reviews less blaming ones, per hundred reviews.

    The counts do not say how many reviews do both. Taking the fewest possible leaves the value
    as it is, and can only widen the interval.
    """
    both = max(count.positive + count.negative - count.reviews, 0)
    praise, blame = count.positive - both, count.negative - both
    return _mean({100: praise, 0: count.reviews - praise - blame, -100: blame}, -100, 100)


def blame_share(count: Count) -> Estimate | None:
    return _mean({100: count.negative, 0: count.reviews - count.negative}, 0, 100)


def z_score(first: Estimate | None, second: Estimate | None) -> float:
    """How many standard errors the first lies above the second; 0 where either is too thin."""
    if first is None or second is None or first.is_thin or second.is_thin:
        return 0.0
    gap = first.centre - second.centre
    # Padding pulls a small sample towards the middle, which must not make a difference by itself.
    seen = first.value - second.value
    if gap * seen <= 0:
        return 0.0
    # Each error alone is too hopeful somewhere: the separate one for small samples far apart, the
    # pooled one for a small sample that varies more than a large one.
    error = max(hypot(first.error, second.error), _pooled_error(first, second))
    return min(gap, seen, key=abs) / error


def direction(first: Estimate | None, second: Estimate | None, *, among: int = 1) -> int:
    """1 or -1 if the first is clearly above or below, at 5% shared `among` comparisons; else 0."""
    z = z_score(first, second)
    if abs(z) < NormalDist().inv_cdf(1 - 0.025 / among):
        return 0
    return 1 if z > 0 else -1


def _pooled_error(first: Estimate, second: Estimate) -> float:
    """The error of their difference, if both padded samples came from one population."""
    a, b = first.n + 2, second.n + 2
    within = (a * first.error) ** 2 + (b * second.error) ** 2
    between = a * b / (a + b) * (first.centre - second.centre) ** 2
    return sqrt((within + between) / (a * b))


def _mean(counts: Mapping[int, int], lowest: int, highest: int) -> Estimate | None:
    """The interval comes from the sample padded with one score at each end of the scale.

    Otherwise three five-star reviews would show no spread, and so no doubt.
    """
    n = sum(counts.values())
    if not n:
        return None
    value = sum(score * count for score, count in counts.items()) / n
    padded = [*counts.items(), (lowest, 1), (highest, 1)]
    centre = sum(score * count for score, count in padded) / (n + 2)
    error = sqrt(sum(count * (score - centre) ** 2 for score, count in padded)) / (n + 2)
    low, high = max(centre - Z_95 * error, lowest), min(centre + Z_95 * error, highest)
    return Estimate(value, n, low, high, centre, error)
